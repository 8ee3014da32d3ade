//! The verifier's whole cost: its time, and its downloads over a link.

use hs_text::units;
use serde::Serialize;

use crate::estimate::Estimate;
use crate::figures::{size_axis, untimed};
use crate::plot::{Figure, Line, Panel, Style, Unit};
use crate::record::{Case, Preset};
use crate::table::{Facets, Note};
use crate::text::slug;
use crate::view::View;

/// The link and the number of queries under one key, where the reader cannot set them.
pub(crate) const MEGABITS_PER_SECOND: u32 = 10;
pub(crate) const QUERIES: u32 = 100;

/// All that the cost depends on but for the reader's link, on one workload.
#[derive(Serialize)]
pub(crate) struct Payoff<'a> {
    facets: Facets,
    axis: &'static str,
    /// For each preset's label, its sizes by rising n.
    lines: Vec<(String, Vec<Point>)>,
    notes: Vec<Note>,
    #[serde(skip)]
    presets: Vec<&'a Preset>,
}

#[derive(Serialize)]
struct Point {
    n: u64,
    verify: Estimate,
    proof: u64,
    key: u64,
}

impl Point {
    fn of(view: &View, case: &Case, threads: u32) -> Option<Self> {
        Some(Self {
            n: case.n,
            verify: Estimate::of(view.time(case, threads, "verify")?),
            proof: view.bytes(case, "proof")?,
            key: view.bytes(case, "verifying_key")?,
        })
    }

    /// The nanoseconds of one query.
    fn cost(&self) -> Estimate {
        let bytes = self.proof as f64 + self.key as f64 / f64::from(QUERIES);
        let ns_per_byte = 8e3 / f64::from(MEGABITS_PER_SECOND);
        self.verify.plus(Estimate::exact(bytes * ns_per_byte))
    }
}

impl<'a> Payoff<'a> {
    pub fn new(view: &'a View, workload: &str, threads: u32) -> Self {
        let (mut lines, mut presets) = (Vec::new(), Vec::new());
        for sweep in view.sweeps(workload) {
            let points = sweep.iter().filter_map(|case| Point::of(view, case, threads));
            lines.push((view.preset(sweep[0]).label(), points.collect()));
            presets.push(view.preset(sweep[0]));
        }
        let (facets, notes) =
            (Facets::workload(workload).on(threads), untimed(view, workload, threads));
        Self { facets, axis: size_axis(workload), lines, notes, presets }
    }
}

/// The cost against n for one preset of each scheme, each query on a new dataset.
pub(crate) fn figure(view: &View, workload: &str, threads: u32) -> Option<Figure> {
    let Payoff { facets, axis, lines, notes, presets } = Payoff::new(view, workload, threads);
    let lines = lines.iter().zip(presets).map(|((_, points), preset)| Line {
        style: Style::of(preset, &view.presets),
        points: points.iter().map(|point| (point.n as f64, point.cost())).collect(),
    });
    let panel = Panel::against(axis, "cost of one query", Unit::Nanoseconds, lines.collect());
    let title = format!(
        "{workload}, {}: {QUERIES} queries on new datasets, at {MEGABITS_PER_SECOND} Mbit/s",
        units::threads(threads)
    );
    let name = format!("payoff-{}", slug(workload));
    Figure { name, title, facets, panels: vec![panel], notes }.only(&view.representatives())
}

pub(crate) fn reference_figure(view: &View) -> Option<Figure> {
    view.reference().and_then(|setting| figure(view, setting.workload, setting.threads))
}
