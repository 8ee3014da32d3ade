//! The plots of times and sizes, each computed from a [`View`].

use std::collections::{BTreeMap, BTreeSet};

use hs_text::units;

use crate::estimate::{Basis, Estimate};
use crate::plot::{Figure, Horizontal, Line, Panel, Style, Unit};
use crate::record::{Case, Level, Time};
use crate::table::{Facets, Note};
use crate::tables::ONE_PASS;
use crate::text::slug;
use crate::view::View;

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
    let times = ONE_PASS.map(|name| Measure::Time(name, threads));
    let measures = times.into_iter().chain(["verifying_key", "proof"].map(Measure::Size));
    let figure = Figure {
        name: format!("growth-{}", slug(workload)),
        title: format!("{workload}: median time on {}, and bytes", units::threads(threads)),
        facets: Facets::default(),
        panels: measures.map(|measure| panel(view, workload, measure)).collect(),
        notes: remarks(view, workload, threads),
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
                notes: remarks(view, workload, threads),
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
                    let panel =
                        Panel::against("", operation, unit, cases.iter().map(line).collect());
                    Panel { horizontal: commits.clone(), ..panel }
                };
                let rows =
                    cases.iter().flat_map(|case| runs.iter().flat_map(|run| run.times(case)));
                Figure {
                    name: format!("{name}-{}{suffix}", slug(workload)),
                    title: format!("{workload}, n = {n}: median time on {on}, {scale}"),
                    facets: Facets::workload(workload).on(threads),
                    panels: newest.operations.iter().map(panel).collect(),
                    notes: doubtful_bars(rows.filter(|row| row.threads == threads)),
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
        Some((i as f64, if in_pairings { run.in_pairings(row) } else { Estimate::of(row) }))
    };
    runs.iter().enumerate().filter_map(point).collect()
}

pub(crate) fn size_axis(workload: &str) -> &'static str {
    if workload == "deep" { "depth n" } else { "n" }
}

/// A note for each kind of bar among `rows` that is no 95% interval of its own row.
fn doubtful_bars<'a>(rows: impl Iterator<Item = &'a Time>) -> Vec<Note> {
    let bases: BTreeSet<_> = rows.map(|row| Estimate::of(row).basis).collect();
    let note = |basis| match basis {
        Basis::Own => None,
        Basis::Borrowed => Some("A time marked ‡ has few rounds, and borrows its bar from others."),
        Basis::Samples => Some("Where a time has no interval, its bar spans its samples."),
    };
    bases.into_iter().filter_map(note).map(Note::general).collect()
}

/// Why a line of times is missing or ends early, and which of its points differ from the rest.
pub(crate) fn remarks(view: &View, workload: &str, threads: u32) -> Vec<Note> {
    let rows = |case: &Case| view.times(case).filter(move |row| row.threads == threads);
    let all_rows: Vec<_> = view.cases(workload).into_iter().flat_map(rows).collect();
    let mut notes = doubtful_bars(all_rows.iter().copied());
    let mut elsewhere = BTreeMap::<Level, BTreeSet<u64>>::new();
    for row in all_rows {
        if let Some(level) = view.other_level(row) {
            elsewhere.entry(level).or_default().insert(row.case.n);
        }
    }
    notes.extend(elsewhere.into_iter().map(|(level, sizes)| {
        let sizes = listed(sizes);
        Note::general(format!("Times at n = {sizes} include some from a run with HS_CPU={level}."))
    }));
    let mut absent: Vec<_> = view.presets.iter().collect();
    for sweep in view.sweeps(workload) {
        let preset = view.preset(sweep[0]);
        absent.retain(|other| other.name() != preset.name());
        let missing = sweep.iter().filter(|case| rows(case).next().is_none());
        let missing = listed(missing.map(|case| case.n));
        if !missing.is_empty() {
            let on = units::threads(threads);
            notes.push(Note::on(preset, format!("not timed on {on} at n = {missing}")));
        }
    }
    notes.extend(absent.into_iter().map(|p| Note::on(p, "no figures for this workload")));
    notes
}

fn listed(sizes: impl IntoIterator<Item = u64>) -> String {
    sizes.into_iter().map(units::count).collect::<Vec<_>>().join("; ")
}

fn panel(view: &View, workload: &str, measure: Measure) -> Panel {
    let (title, unit) = match measure {
        Measure::Time(operation, _) => (operation, Unit::Nanoseconds),
        Measure::Size(object) => (object, Unit::Bytes),
        Measure::PeakMemory => ("peak memory", Unit::Bytes),
    };
    let value = |case: &Case| match measure {
        Measure::Time(operation, threads) => view.time(case, threads, operation).map(Estimate::of),
        Measure::Size(object) => Estimate::of_bytes(view.bytes(case, object)?),
        Measure::PeakMemory => Estimate::of_bytes(view.details(case)?.peak_memory_bytes?),
    };
    let lines = view.sweeps(workload).map(|sweep| Line {
        style: Style::of(view.preset(sweep[0]), &view.presets),
        points: sweep.iter().filter_map(|case| Some((case.n as f64, value(case)?))).collect(),
    });
    Panel::against(size_axis(workload), title, unit, lines.collect())
}
