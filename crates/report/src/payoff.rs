//! The verifier's whole cost: its time, and its downloads over a link.

use hs_text::units;
use serde::Serialize;

use crate::estimate::Estimate;
use crate::figures::{remarks, size_axis};
use crate::plot::{Figure, Line, Panel, Style, Unit};
use crate::record::Case;
use crate::table::Facets;
use crate::text::slug;
use crate::view::View;

/// The link and the number of queries under one key, where the reader cannot set them.
pub(crate) const MEGABITS_PER_SECOND: u32 = 10;
pub(crate) const QUERIES: u32 = 100;

/// How many powers of ten the reader's link can move a cost before its axis runs out of ticks.
const SPARE_DECADES: i32 = 8;

/// All that the cost at one n depends on, but for the reader's link.
#[derive(Serialize)]
pub(crate) struct Point {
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

/// The points of each preset on `workload`, by rising n.
pub(crate) fn lines(view: &View, workload: &str, threads: u32) -> Vec<(Style, Vec<Point>)> {
    let line = |sweep: &Vec<&Case>| {
        let points = sweep.iter().filter_map(|case| Point::of(view, case, threads));
        (Style::of(view.preset(sweep[0]), &view.presets), points.collect())
    };
    view.sweeps(workload).map(line).collect()
}

/// The cost against n for every preset, each query on a new dataset. It may have no lines.
pub(crate) fn full_figure(view: &View, workload: &str, threads: u32) -> Figure {
    let lines = lines(view, workload, threads).into_iter().map(|(style, points)| Line {
        style,
        points: points.iter().map(|point| (point.n as f64, point.cost())).collect(),
    });
    let panel = Panel::against(
        size_axis(workload),
        "cost of one query",
        Unit::Nanoseconds,
        lines.collect(),
    );
    Figure {
        name: format!("payoff-{}", slug(workload)),
        title: format!(
            "{workload}, {}: {QUERIES} queries on new datasets, at {MEGABITS_PER_SECOND} Mbit/s",
            units::threads(threads)
        ),
        facets: Facets::workload(workload).on(threads),
        panels: vec![Panel { spare_decades: SPARE_DECADES, ..panel }],
        notes: remarks(view, workload, threads),
    }
}

/// The same for one preset of each scheme.
pub(crate) fn figure(view: &View, workload: &str, threads: u32) -> Option<Figure> {
    full_figure(view, workload, threads).only(&view.representatives())
}

pub(crate) fn reference_figure(view: &View) -> Option<Figure> {
    view.reference().and_then(|setting| figure(view, setting.workload, setting.threads))
}
