//! The report's plots, each computed from a [`View`].

use std::collections::BTreeMap;

use crate::plot::{Figure, Horizontal, Line, Panel, Style, Unit};
use crate::record::{Case, Preset};
use crate::table::Facets;
use crate::text::slug;
use crate::units;
use crate::view::{View, rung};

/// What a panel shows of each case.
#[derive(Clone, Copy)]
enum Measure<'a> {
    Time(&'a str, u32),
    Size(&'a str),
}

/// The cases along one line, each with its place on the horizontal axis.
struct Path<'a> {
    style: Style,
    cases: Vec<(f64, &'a Case)>,
}

/// Draws figures. All of them style a preset alike, since `all` holds every preset of the report.
pub(crate) struct Figures<'a> {
    pub all: &'a View<'a>,
}

impl Figures<'_> {
    /// The README's plot: the operations that recur, and the proof.
    pub fn headline(&self, view: &View) -> Option<Figure> {
        let (workload, _, threads) = view.reference()?;
        let times = ["sign", "eval", "verify"].map(|operation| Measure::Time(operation, threads));
        let panels =
            self.against_n(view, workload, times.into_iter().chain([Measure::Size("proof")]));
        let title =
            format!("{workload}: median time on {}, and proof size", units::threads(threads));
        Figure::new("headline".into(), title, Facets::default(), panels)
    }

    pub fn times(&self, view: &View, workload: &str, threads: u32) -> Option<Figure> {
        let name = format!("time-{}-t{threads}", slug(workload));
        let title = format!("{workload}: median time on {}", units::threads(threads));
        let panels = self.against_n(view, workload, operations(view, threads));
        Figure::new(name, title, Facets::workload(workload).on(threads), panels)
    }

    pub fn sizes(&self, view: &View, workload: &str) -> Option<Figure> {
        let name = format!("size-{}", slug(workload));
        let panels = self.against_n(view, workload, objects(view));
        Figure::new(name, format!("{workload}: bytes"), Facets::workload(workload), panels)
    }

    /// Times and sizes of both suites together, if `scale` goes further on `workload`.
    pub fn scale(&self, main: &View, scale: &View, workload: &str) -> Option<Figure> {
        let largest = |view: &View| view.cases(workload).last().map(|case| case.n);
        if largest(scale) <= largest(main) {
            return None;
        }
        let threads = scale.usual_threads(&scale.cases(workload))?;
        let measures = operations(self.all, threads).chain(objects(self.all));
        let mut panels = self.against_n(self.all, workload, measures);
        for panel in &mut panels {
            // The presets that stop early would only crowd the left edge.
            panel.lines.retain(|line| line.points.last().map(|p| p.0 as u64) > largest(main));
        }
        let title =
            format!("{workload} at scale: median time on {}, and bytes", units::threads(threads));
        Figure::new(format!("scale-{}", slug(workload)), title, Facets::workload(workload), panels)
    }

    /// For each scheme with presets `n16`, `n32`, …: every operation and object against N.
    pub fn ladders(&self, workload: &str) -> Vec<Figure> {
        let view = self.all;
        let mut ladders = BTreeMap::<(&str, u64), Vec<(f64, &Case)>>::new();
        for &case in view.sweeps(workload).flatten() {
            if let Some(degree) = rung(&case.preset) {
                ladders.entry((&case.scheme, case.n)).or_default().push((degree.into(), case));
            }
        }
        let mut ladders: Vec<_> =
            ladders.into_iter().filter(|(_, rungs)| rungs.len() > 1).collect();
        let reference = view.reference_n(workload);
        ladders.sort_by_key(|&((scheme, n), ref rungs)| {
            (scheme, std::cmp::Reverse(rungs.len()), Some(n) != reference)
        });
        ladders.dedup_by_key(|((scheme, _), _)| *scheme);

        let figure = |((scheme, n), rungs): ((&str, u64), Vec<(f64, &Case)>)| {
            let cases: Vec<_> = rungs.iter().map(|&(_, case)| case).collect();
            let threads = view.usual_threads(&cases)?;
            let weakest =
                cases.iter().map(|case| view.preset(case)).min_by_key(|p| p.security_bits)?;
            let family = Preset { preset: "*".into(), ..weakest.clone() };
            let style = Style::of(&family, &view.presets);
            let name = format!("ring-degree-{}-{}", slug(scheme), slug(workload));
            let title = format!(
                "{} against N: {workload}, n = {n}, {}",
                style.label,
                units::threads(threads)
            );
            let measures = operations(view, threads).chain(objects(view));
            let paths = [Path { style, cases: rungs }];
            let panels = measures.map(|measure| panel(view, "ring degree N", measure, &paths));
            Figure::new(name, title, Facets::workload(workload), panels.collect())
        };
        ladders.into_iter().filter_map(figure).collect()
    }

    /// The reference case of the newest run over `runs`, in P or as measured.
    pub fn history(&self, runs: &[View], workload: &str, unit: Unit) -> Option<Figure> {
        let [_, .., newest] = runs else { return None };
        let n = newest.reference_n(workload)?;
        let cases: Vec<_> = newest.cases(workload).into_iter().filter(|c| c.n == n).collect();
        let threads = newest.usual_threads(&cases)?;
        let commits = Horizontal::Commits(runs.iter().map(|r| r.results.short_commit()).collect());
        let in_pairings = matches!(unit, Unit::Pairings);
        let panel = |&operation: &&str| {
            let line = |&case: &&Case| {
                let point = |(i, run): (usize, &View)| {
                    let row = run.time(case, threads, operation)?;
                    Some((i as f64, if in_pairings { run.pairings(row) } else { row.median_ns }))
                };
                let points = runs.iter().enumerate().filter_map(point).collect();
                Line { style: self.style(case), points }
            };
            Panel {
                title: operation.into(),
                facets: Facets::operation(operation),
                horizontal: commits.clone(),
                unit,
                lines: cases.iter().map(line).collect(),
            }
        };
        let (name, scale) =
            if in_pairings { ("history", "in P") } else { ("history-ms", "by the clock") };
        let title =
            format!("{workload}, n = {n}: median time on {}, {scale}", units::threads(threads));
        let panels = newest.operations.iter().map(panel).collect();
        Figure::new(format!("{name}-{}", slug(workload)), title, Facets::workload(workload), panels)
    }

    fn style(&self, case: &Case) -> Style {
        Style::of(self.all.preset(case), &self.all.presets)
    }

    fn against_n<'m>(
        &self,
        view: &View,
        workload: &str,
        measures: impl Iterator<Item = Measure<'m>>,
    ) -> Vec<Panel> {
        let paths = view.sweeps(workload).map(|sweep| Path {
            style: self.style(sweep[0]),
            cases: sweep.iter().map(|&case| (case.n as f64, case)).collect(),
        });
        let paths: Vec<_> = paths.collect();
        let axis = if workload == "deep" { "depth n" } else { "n" };
        measures.map(|measure| panel(view, axis, measure, &paths)).collect()
    }
}

fn operations<'a>(view: &'a View, threads: u32) -> impl Iterator<Item = Measure<'a>> {
    view.operations.iter().map(move |operation| Measure::Time(operation, threads))
}

fn objects<'a>(view: &'a View) -> impl Iterator<Item = Measure<'a>> {
    view.objects.iter().map(|object| Measure::Size(object))
}

fn panel(view: &View, axis: &'static str, measure: Measure, paths: &[Path]) -> Panel {
    let (title, facets, unit) = match measure {
        Measure::Time(operation, _) => (operation, Facets::operation(operation), Unit::Nanoseconds),
        Measure::Size(object) => (object, Facets::default(), Unit::Bytes),
    };
    let value = |case: &Case| match measure {
        Measure::Time(operation, threads) => {
            view.time(case, threads, operation).map(|t| t.median_ns)
        }
        Measure::Size(object) => view.bytes(case, object).filter(|&b| b > 0).map(|b| b as f64),
    };
    let line = |path: &Path| Line {
        style: path.style.clone(),
        points: path.cases.iter().filter_map(|&(x, case)| Some((x, value(case)?))).collect(),
    };
    let lines = paths.iter().map(line).collect();
    Panel { title: title.into(), facets, horizontal: Horizontal::Log(axis), unit, lines }
}
