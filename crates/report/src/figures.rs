//! The plots of times and sizes, each computed from a [`View`].

use hs_text::units;

use crate::estimate::Estimate;
use crate::plot::{Figure, Horizontal, Line, Panel, Style, Unit};
use crate::record::Case;
use crate::table::{Facets, Note};
use crate::text::slug;
use crate::view::View;
use crate::words;

/// What a panel shows of each case.
#[derive(Clone, Copy)]
enum Measure<'a> {
    Time(&'a str, u32),
    Size(&'a str),
    PeakMemory,
}

/// The README's plot.
pub(crate) fn headline(view: &View) -> Option<Figure> {
    let setting = view.reference()?;
    Some(Figure { name: "headline".into(), ..digest(view, setting.workload, setting.threads)? })
}

/// For one preset of each scheme, the operations of one pass and what the verifier downloads.
pub(crate) fn digest(view: &View, workload: &str, threads: u32) -> Option<Figure> {
    let times = ["keygen", "sign", "eval", "verify"].map(|name| Measure::Time(name, threads));
    let measures = times.into_iter().chain(["verifying_key", "proof"].map(Measure::Size));
    let figure = Figure {
        name: format!("growth-{}", slug(workload)),
        title: format!("{workload}: median time on {}, and bytes", units::threads(threads)),
        facets: Facets::default(),
        panels: measures.map(|measure| panel(view, workload, measure)).collect(),
        notes: untimed(view, workload, threads),
    };
    figure.only(&view.representatives())
}

/// For each workload, every operation on each number of threads, and every size.
pub(crate) fn against_n(view: &View) -> Vec<Figure> {
    let mut figures = Vec::new();
    for &workload in &view.workloads {
        for &threads in &view.threads {
            let measures = view.operations.iter().map(|name| Measure::Time(name, threads));
            figures.push(Figure {
                name: format!("time-{}-t{threads}", slug(workload)),
                title: format!("{workload}: median time on {}", units::threads(threads)),
                facets: Facets::workload(workload).on(threads),
                panels: measures.map(|measure| panel(view, workload, measure)).collect(),
                notes: untimed(view, workload, threads),
            });
        }
        let measures = view.objects.iter().map(|name| Measure::Size(name));
        figures.push(Figure {
            name: format!("size-{}", slug(workload)),
            title: format!("{workload}: bytes, on any number of threads"),
            facets: Facets::workload(workload),
            panels: measures
                .chain([Measure::PeakMemory])
                .map(|m| panel(view, workload, m))
                .collect(),
            notes: Vec::new(),
        });
    }
    figures.into_iter().filter_map(Figure::pruned).collect()
}

/// Each workload's reference case over `runs`, by the clock and in P. `all` styles the presets.
pub(crate) fn over_commits(all: &View, runs: &[View]) -> Vec<Figure> {
    let [_, .., newest] = runs else { return Vec::new() };
    let commits = Horizontal::Commits(runs.iter().map(|r| r.results.short_commit()).collect());
    let mut figures = Vec::new();
    for reference in newest.workloads.iter().filter_map(|workload| newest.reference_of(workload)) {
        let (workload, n) = (reference.workload, reference.n);
        let cases: Vec<_> = newest.cases(workload).into_iter().filter(|case| case.n == n).collect();
        let kinds = [
            (Unit::Nanoseconds, "history-ms", "by the clock"),
            (Unit::Pairings, "history", "in P"),
        ];
        for &threads in &newest.threads {
            let suffix =
                if threads == reference.threads { "".into() } else { format!("_t{threads}") };
            let on = units::threads(threads);
            figures.extend(kinds.map(|(unit, name, scale)| {
                let panel = |operation: &&str| {
                    let line = |case: &&Case| Line {
                        style: Style::of(all.preset(case), &all.presets),
                        points: history(runs, case, threads, operation, unit),
                    };
                    let lines = cases.iter().map(line).collect();
                    Panel {
                        title: words::heading(operation),
                        horizontal: commits.clone(),
                        unit,
                        lines,
                    }
                };
                Figure {
                    name: format!("{name}-{}{suffix}", slug(workload)),
                    title: format!("{workload}, n = {n}: median time on {on}, {scale}"),
                    facets: Facets::workload(workload).on(threads),
                    panels: newest.operations.iter().map(panel).collect(),
                    notes: Vec::new(),
                }
            }));
        }
    }
    figures.into_iter().filter_map(Figure::pruned).collect()
}

fn history(
    runs: &[View],
    case: &Case,
    threads: u32,
    name: &str,
    unit: Unit,
) -> Vec<(f64, Estimate)> {
    let point = |(i, run): (usize, &View)| {
        let row = run.time(case, threads, name)?;
        let in_pairings = matches!(unit, Unit::Pairings);
        let divisor = if in_pairings { run.results.pairing_ns_of(row) } else { 1.0 };
        Some((i as f64, Estimate::of(row).over(divisor)))
    };
    runs.iter().enumerate().filter_map(point).collect()
}

pub(crate) fn size_axis(workload: &str) -> &'static str {
    if workload == "deep" { "depth n" } else { "n" }
}

/// Why a line of times is missing or ends early, and whether its bars are intervals.
pub(crate) fn untimed(view: &View, workload: &str, threads: u32) -> Vec<Note> {
    let rows = |case: &Case| view.times(case).filter(move |row| row.threads == threads);
    let mut notes = Vec::new();
    if view.cases(workload).into_iter().flat_map(rows).any(|row| row.interval().is_none()) {
        notes.push(Note::general("Where a time has no interval, its bar spans its samples."));
    }
    let mut absent: Vec<_> = view.presets.iter().collect();
    for sweep in view.sweeps(workload) {
        let preset = view.preset(sweep[0]);
        absent.retain(|other| other.name() != preset.name());
        let missing = sweep.iter().filter(|case| rows(case).next().is_none());
        let missing: Vec<_> = missing.map(|case| units::count(case.n)).collect();
        if !missing.is_empty() {
            let (on, sizes) = (units::threads(threads), missing.join("; "));
            notes.push(Note::on(preset, format!("not timed on {on} at n = {sizes}")));
        }
    }
    notes.extend(absent.into_iter().map(|p| Note::on(p, "no figures for this workload")));
    notes
}

fn panel(view: &View, workload: &str, measure: Measure) -> Panel {
    let (title, unit) = match measure {
        Measure::Time(operation, _) => (operation, Unit::Nanoseconds),
        Measure::Size(object) => (object, Unit::Bytes),
        Measure::PeakMemory => ("peak memory", Unit::Bytes),
    };
    let exact = |bytes: u64| (bytes > 0).then(|| Estimate::exact(bytes as f64));
    let value = |case: &Case| match measure {
        Measure::Time(operation, threads) => view.time(case, threads, operation).map(Estimate::of),
        Measure::Size(object) => exact(view.bytes(case, object)?),
        Measure::PeakMemory => exact(view.details(case)?.peak_memory_bytes?),
    };
    let lines = view.sweeps(workload).map(|sweep| Line {
        style: Style::of(view.preset(sweep[0]), &view.presets),
        points: sweep.iter().filter_map(|case| Some((case.n as f64, value(case)?))).collect(),
    });
    Panel::against(size_axis(workload), title, unit, lines.collect())
}
