//! The queries of TPC-H on one thread: `sumcheck` beside `plain`, DuckDB, and the figures that
//! others have published, which are in `tpch.json`.

use std::collections::BTreeMap;

use hs_text::units;
use serde::Deserialize;

use super::published::figure;
use crate::record::{Case, Time};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::View;
use crate::words;

const PROVER: &str = "sumcheck";
const PLAIN: &str = "plain";
const DUCKDB: &str = "duckdb";
/// The rows of `lineitem` at the scale factors 0.01 and 0.1.
const SMALL: u64 = 60_000;
const LARGE: u64 = 600_000;

const PLAIN_NOTE: &str = "Under plain, the verifier gets the signed tables and runs the query.";
const LARGE_CREDIT: &str = "TruthTable's figures are from another machine, on one thread \
    (arkworks-rs/truth-table, tt-results/tidy/tpch.csv). It verifies in 14 to 57 ms. It does not \
    hide the data, and involves no signature.";
const SMALL_CREDIT: &str = "The authors of TruthTable measured it and PoneglyphDB on another \
    machine, on one thread (arkworks-rs/truth-table, tt-results/tidy/tpch_pgn.csv). Only \
    PoneglyphDB hides the data, and neither involves a signature.";

#[derive(Deserialize)]
struct Published {
    system: String,
    n: u64,
    measure: String,
    /// By query, with as many digits as were published.
    figures: BTreeMap<u8, String>,
}

/// A figure for each query.
struct Series<'a> {
    heading: String,
    cell: Box<dyn Fn(u8) -> Option<Cell> + 'a>,
    /// Writes the geometric mean, in the unit of the cells.
    format: fn(f64) -> String,
}

/// The tables for which `view` has rows, each with a name for its file.
pub(crate) fn tables(view: &View, duckdb: Option<&View>) -> Vec<(&'static str, TextTable)> {
    let tables = [
        ("tpch-eval", eval(view, duckdb, LARGE, LARGE_CREDIT)),
        ("tpch-verify", verify(view)),
        ("tpch-eval-small", eval(view, duckdb, SMALL, SMALL_CREDIT)),
        ("tpch-growth", growth(view)),
    ];
    tables.into_iter().filter_map(|(name, table)| Some((name, table?))).collect()
}

fn eval(view: &View, duckdb: Option<&View>, n: u64, credit: &str) -> Option<TextTable> {
    let mut series = vec![
        times(PROVER, view, PROVER, n, "eval"),
        pairings("in P", view, n, "eval"),
        times(PLAIN, view, PLAIN, n, "eval"),
    ];
    series.extend(duckdb.map(|duckdb| times("DuckDB, no proof", duckdb, DUCKDB, n, "eval")));
    series.extend(published(n, "eval"));
    let mut table = table(view, &format!("eval at n = {}", units::count(n)), series)?;
    table.notes.extend(duckdb.and_then(method).map(Note::general));
    table.notes.push(Note::general(credit));
    Some(table)
}

fn verify(view: &View) -> Option<TextTable> {
    let mut series = vec![
        times("verify", view, PROVER, LARGE, "verify"),
        pairings("in P", view, LARGE, "verify"),
        times("plain's verify", view, PLAIN, LARGE, "verify"),
        proofs("proof", view, PROVER),
        proofs("plain's proof", view, PLAIN),
    ];
    series.extend(published(LARGE, "proof"));
    let what = format!("verify and proof at n = {}", units::count(LARGE));
    let mut table = table(view, &what, series)?;
    table.notes.extend([PLAIN_NOTE, LARGE_CREDIT].map(Note::general));
    Some(table)
}

fn growth(view: &View) -> Option<TextTable> {
    let time = |operation| {
        move |case: &Case| view.time(case, 1, operation).map(|row| view.in_pairings(row).mid)
    };
    let series = vec![
        factors("eval", view, time("eval")),
        factors("verify", view, time("verify")),
        factors("proof", view, |case| Some(view.bytes(case, "proof")? as f64)),
        factors("peak memory", view, |case| Some(view.details(case)?.peak_memory_bytes? as f64)),
    ];
    let what = format!("growth from n = {} to {}", units::count(SMALL), units::count(LARGE));
    let mut table = table(view, &what, series)?;
    let memory = "Peak memory is that of one process that generates the tables, signs and proves.";
    table.notes.push(Note::general(memory));
    Some(table)
}

/// A row for each query that the first of `series` has, and a column for each series that has one
/// of those. Under them are each column's geometric mean and its worst.
fn table(view: &View, what: &str, mut series: Vec<Series>) -> Option<TextTable> {
    let queries: Vec<u8> = (1..=22).filter(|&query| (series[0].cell)(query).is_some()).collect();
    series.retain(|series| queries.iter().any(|&query| (series.cell)(query).is_some()));
    let prover = view.presets.iter().find(|preset| preset.scheme == PROVER)?;

    let title = format!("TPC-H under {}: {what}, 1 thread", prover.label());
    let headings: Vec<_> = series.iter().map(|series| series.heading.as_str()).collect();
    let mut table = TextTable::new(title, Facets::default(), &[&["query"], &headings]);
    for &query in &queries {
        let cells = series.iter().map(|series| (series.cell)(query));
        table.push_any(Facets::default(), [Cell::text(format!("Q{query}"))], cells);
    }
    if queries.len() > 1 {
        let (means, worst): (Vec<_>, Vec<_>) =
            series.iter().map(|series| summary(series, &queries).unzip()).unzip();
        table.push_any(Facets::default(), [Cell::text("geometric mean")], means);
        table.push_any(Facets::default(), [Cell::text("worst")], worst);
    }
    Some(table).filter(|table| !table.rows.is_empty())
}

/// The geometric mean and the worst. Each says so if it is of only some of `queries`.
fn summary(series: &Series, queries: &[u8]) -> Option<(Cell, Cell)> {
    let cells: Vec<_> = queries.iter().filter_map(|&query| (series.cell)(query)).collect();
    let values: Vec<_> = cells.iter().filter_map(|cell| cell.value).collect();
    let worst = values.iter().copied().reduce(f64::max)?;
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    let mean = (logarithms / values.len() as f64).exp();
    let cell = |value: f64| Cell {
        aside: (values.len() < queries.len()).then(|| format!("of {}", values.len())),
        unit: cells[0].unit,
        // The last bits of a logarithm differ between systems, and the report's files must not.
        ..Cell::number(significant(value), (series.format)(significant(value)))
    };
    Some((cell(mean), cell(worst)))
}

fn significant(value: f64) -> f64 {
    format!("{value:.5e}").parse().expect("it was written as a number")
}

fn case<'a>(view: &View<'a>, scheme: &str, query: u8, n: u64) -> Option<&'a Case> {
    let cases = view.cases(&format!("tpch-q{query}"));
    cases.into_iter().find(|case| case.scheme == scheme && case.n == n)
}

fn row<'a>(view: &View<'a>, scheme: &str, query: u8, n: u64, operation: &str) -> Option<&'a Time> {
    view.time(case(view, scheme, query, n)?, 1, operation)
}

fn times<'a>(heading: &str, view: &'a View, scheme: &'a str, n: u64, step: &'a str) -> Series<'a> {
    let cell = move |query| row(view, scheme, query, n, step).map(Cell::median);
    Series { heading: heading.into(), cell: Box::new(cell), format: units::duration }
}

fn pairings<'a>(heading: &str, view: &'a View, n: u64, step: &'a str) -> Series<'a> {
    let cell = move |query| {
        let pairings = view.in_pairings(row(view, PROVER, query, n, step)?).mid;
        Some(Cell::number(pairings, units::number(pairings)).unit("P"))
    };
    Series { heading: heading.into(), cell: Box::new(cell), format: units::number }
}

fn proofs<'a>(heading: &str, view: &'a View, scheme: &'a str) -> Series<'a> {
    let cell = move |query| view.bytes(case(view, scheme, query, LARGE)?, "proof").map(Cell::bytes);
    Series { heading: heading.into(), cell: Box::new(cell), format: bytes }
}

/// A figure of the prover at the large size, over the same at the small one.
fn factors<'a>(
    heading: &str,
    view: &'a View,
    figure: impl Fn(&Case) -> Option<f64> + 'a,
) -> Series<'a> {
    let format = |factor| format!("{}×", units::number(factor));
    let cell = move |query| {
        let at = |n| figure(case(view, PROVER, query, n)?).filter(|&figure| figure > 0.0);
        let factor = at(LARGE)? / at(SMALL)?;
        Some(Cell::number(factor, format(factor)))
    };
    Series { heading: heading.into(), cell: Box::new(cell), format }
}

fn published<'a>(n: u64, measure: &str) -> Vec<Series<'a>> {
    let all: Vec<Published> =
        serde_json::from_str(include_str!("tpch.json")).expect("the tests read this file");
    let series = |Published { system, measure, figures, .. }| {
        let is_proof = measure == "proof";
        Series {
            heading: format!("{system}{}, other machine", if is_proof { "'s proof" } else { "" }),
            cell: Box::new(move |query| figure(figures.get(&query)?)),
            format: if is_proof { bytes } else { units::duration },
        }
    };
    all.into_iter().filter(|it| it.n == n && it.measure == measure).map(series).collect()
}

fn bytes(bytes: f64) -> String {
    units::bytes(bytes.round() as u64)
}

/// How and where DuckDB ran, as its file says.
fn method(duckdb: &View) -> Option<String> {
    let details = duckdb.results.details.first()?;
    let (version, how) = (&details.case.preset, details.note.as_ref()?);
    Some(format!("DuckDB {version} ran {how}. {}", words::provenance(duckdb.results)))
}
