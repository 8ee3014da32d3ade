//! Timings that others have published, from `published.json`, beside ours.

use hs_text::units;
use serde::Deserialize;

use crate::record::{Case, Machine};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::View;

/// The units of published figures, in the units of ours.
const UNITS: [(&str, f64, &str); 6] = [
    ("ms", 1e6, "ns"),
    ("s", 1e9, "ns"),
    ("min", 60e9, "ns"),
    ("h", 3600e9, "ns"),
    ("kB", 1e3, "bytes"),
    ("MB", 1e6, "bytes"),
];

#[derive(Deserialize)]
struct Source {
    title: String,
    credit: String,
    hardware: String,
    workload: String,
    n: u64,
    threads: Option<u32>,
    /// Operations and objects.
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    system: String,
    /// Our scheme that it stands beside, and the preset unless any will do.
    scheme: String,
    preset: Option<String>,
    /// With as many digits as were published.
    figures: Vec<String>,
    /// A part in which ours differs, and which may explain some of the gap.
    differs: Option<String>,
}

/// One table for each source, of the rows beside which this run has a case.
pub(crate) fn tables(view: &View) -> Vec<TextTable> {
    let sources: Vec<Source> =
        serde_json::from_str(include_str!("published.json")).expect("the tests read this file");
    sources.iter().map(|source| table(view, source)).filter(|t| !t.rows.is_empty()).collect()
}

fn table(view: &View, source: &Source) -> TextTable {
    let measures: Vec<_> = source.columns.iter().map(String::as_str).collect();
    let columns = [&["implementation", "hardware", "n"][..], &measures, &["what differs"]];
    let mut table = TextTable::new(&source.title, Facets::default(), &columns);
    for rows in source.rows.chunk_by(|a, b| (&a.scheme, &a.preset) == (&b.scheme, &b.preset)) {
        let Some(case) = nearest(view, source, &rows[0]) else { continue };
        let Some(time) = view.times(case).min_by_key(|time| time.threads) else { continue };
        for row in rows {
            let hardware = hardware(&source.hardware, source.threads);
            let head = [Cell::text(&row.system), hardware, Cell::count(source.n)];
            table.push_any(
                Facets::default(),
                head,
                row.figures.iter().map(|text| figure(text)).chain([Some(Cell::text(""))]),
            );
        }
        let Machine { cpu, level, .. } = view.results.machine_of(&time.machine);
        let cpu = level.map_or(cpu.clone(), |level| format!("{cpu}, HS_CPU={level}"));
        let head = [
            Cell::preset(view.preset(case)),
            hardware(&cpu, Some(time.threads)),
            Cell::count(case.n),
        ];
        let ours = measures.iter().map(|measure| {
            let median = view.time(case, time.threads, measure).map(Cell::median);
            median.or_else(|| view.bytes(case, measure).map(Cell::bytes))
        });
        let differs = rows[0].differs.as_deref().map(Cell::text);
        table.push_any(Facets::default(), head, ours.chain([differs]));
    }
    table.notes.push(Note::general(&source.credit));
    table
}

/// Our timed case whose n is nearest to the source's.
fn nearest<'a>(view: &View<'a>, source: &Source, row: &Row) -> Option<&'a Case> {
    let mut cases = view.cases(&source.workload);
    cases.retain(|case| {
        let is_preset = row.preset.as_ref().is_none_or(|preset| *preset == case.preset);
        case.scheme == row.scheme && is_preset && view.fewest_threads(case).is_some()
    });
    cases.into_iter().min_by_key(|case| case.n.abs_diff(source.n))
}

fn hardware(cpu: &str, threads: Option<u32>) -> Cell {
    Cell::text(cpu).aside(threads.map_or("threads not stated".into(), units::threads))
}

pub(super) fn figure(text: &str) -> Option<Cell> {
    let (number, name) = text.split_once(' ')?;
    let &(_, factor, unit) = UNITS.iter().find(|(known, ..)| *known == name)?;
    Some(Cell::number((number.parse::<f64>().ok()? * factor).round(), text.into()).unit(unit))
}
