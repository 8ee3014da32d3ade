//! Tables of times, and of what follows from them.

use crate::record::{Case, Time};
use crate::table::{Cell, Facets, Table};
use crate::units;
use crate::view::{Sweep, View};

/// How many of the largest sizes a growth exponent is fitted to. Fixed costs rule the small ones.
const GROWTH_POINTS: usize = 3;

/// One row for each case and one column for each operation.
fn by_operation(
    view: &View,
    workload: &str,
    title: String,
    cell: impl Fn(&Case, &str) -> Option<Cell>,
) -> Table {
    let columns = [&["preset", "n"][..], &view.operations];
    let mut table = Table::new(title, Facets::workload(workload), &columns);
    for case in view.cases(workload) {
        let head = [Cell::preset(view.preset(case)), Cell::count(case.n)];
        table.push_any(Facets::n(case), head, view.operations.iter().map(|op| cell(case, op)));
    }
    table
}

/// Medians, each with its interval.
pub(crate) fn medians(view: &View, workload: &str, threads: u32) -> Table {
    let title = format!("{workload}, {}", units::threads(threads));
    let table = by_operation(view, workload, title, |case, operation| {
        view.time(case, threads, operation).map(|row| Cell::median(row).aside(spread(row)))
    });
    Table { facets: Facets::workload(workload).on(threads), ..table }
}

fn spread(row: &Time) -> String {
    if row.samples == 1 && row.interval().is_none() {
        return "1 sample".into();
    }
    let (low, high) = row.interval().unwrap_or((row.min_ns, row.max_ns));
    let (fastest, slowest) = (units::duration(low), units::duration(high));
    match fastest.split_once(' ') {
        Some((number, unit)) if slowest.ends_with(&format!(" {unit}")) => {
            format!("{number}–{slowest}")
        }
        _ => format!("{fastest}–{slowest}"),
    }
}

/// Everything known of each time, one to a row.
pub(crate) fn samples(view: &View, workload: &str, threads: u32) -> Table {
    let names = ["preset", "n", "operation"];
    let figures = ["median", "in P", "fastest", "slowest", "samples"];
    let title = format!("{workload}, {}", units::threads(threads));
    let mut table = Table::new(title, Facets::workload(workload).on(threads), &[&names, &figures]);
    for operation in &view.operations {
        for row in view.cases(workload).iter().filter_map(|c| view.time(c, threads, operation)) {
            let pairings = view.pairings(row);
            let figures = [
                Cell::median(row),
                Cell::number(pairings, units::number(pairings)),
                Cell::duration(row.min_ns),
                Cell::duration(row.max_ns),
                Cell::count(row.samples),
            ];
            push_time(&mut table, view, row, figures);
        }
    }
    table
}

fn push_time(table: &mut Table, view: &View, row: &Time, rest: impl IntoIterator<Item = Cell>) {
    let Time { case, operation, .. } = row;
    let facets = Facets { n: Some(case.n), ..Facets::operation(operation) };
    let head = [Cell::preset(view.preset(case)), Cell::count(case.n), Cell::text(operation)];
    table.push(facets, head.into_iter().chain(rest));
}

/// How many times faster each operation is on `threads` than on one thread.
pub(crate) fn thread_gain(view: &View, workload: &str, threads: u32) -> Table {
    let title = format!("{workload}, {} against 1", units::threads(threads));
    by_operation(view, workload, title, |case, operation| {
        let (one, many) = (view.time(case, 1, operation)?, view.time(case, threads, operation)?);
        let gain = Cell::ratio(view.pairings(one) / view.pairings(many));
        Some(gain.aside(format!("from {} P", units::number(view.pairings(one)))))
    })
}

/// Each time over its floor, on the fewest threads that were measured.
pub(crate) fn over_floor(view: &View, workload: &str) -> Table {
    by_operation(view, workload, workload.into(), |case, operation| {
        let row = view.time(case, view.fewest_threads(case)?, operation)?;
        let on =
            if row.threads == 1 { String::new() } else { format!(", {} threads", row.threads) };
        let cell = Cell::ratio(view.over_floor(row)?);
        Some(cell.aside(format!("{} P{on}", units::number(view.pairings(row)))))
    })
}

/// The primitives that make up each floor.
pub(crate) fn floor_terms(view: &View, workload: &str) -> Table {
    let columns = ["preset", "n", "operation", "floor", "primitives"];
    let mut table = Table::new(workload, Facets::workload(workload), &[&columns]);
    for case in view.cases(workload) {
        for row in view.times(case).filter(|row| Some(row.threads) == view.fewest_threads(case)) {
            let floor = view.floor(case, &row.operation);
            let Some(floor) = floor.filter(|floor| floor.total_ns() > 0.0) else { continue };
            let terms = floor.primitives.iter().map(|term| {
                let (count, each) = (units::count(term.count.round() as u64), term.each_ns);
                format!("{count} × {} at {}", term.name, units::duration(each))
            });
            let terms = Cell::text(terms.collect::<Vec<_>>().join("; "));
            push_time(&mut table, view, row, [Cell::duration(floor.total_ns()), terms]);
        }
    }
    table
}

/// The exponent `e` that best fits time = `c·n^e`, beside the one that the algorithm should have.
pub(crate) fn growth(view: &View, workload: &str) -> Table {
    let columns = [&["preset", "fitted to n ="][..], &view.operations];
    let mut table = Table::new(workload, Facets::workload(workload), &columns);
    for sweep in view.sweeps(workload) {
        let Some(threads) = view.usual_threads(sweep) else { continue };
        let timed = |case: &&Case| view.times(case).any(|row| row.threads == threads);
        let sweep: Sweep = sweep.iter().copied().filter(timed).collect();
        let top @ [first, .., last] = &sweep[sweep.len().saturating_sub(GROWTH_POINTS)..] else {
            continue;
        };
        let cells = view.operations.iter().map(|operation| {
            let rows = top.iter().filter_map(|case| view.time(case, threads, operation));
            let exponent = log_slope(rows.map(|row| (row.case.n as f64, view.pairings(row))))?;
            // Adding zero turns a rounded −0.00 into 0.00.
            let text = format!("{:.2}", (exponent * 100.0).round() / 100.0 + 0.0);
            let expected = view.floor(last, operation).and_then(|floor| floor.expected_growth);
            let aside = expected.map(|expected| format!("expected {expected}"));
            Some(Cell { aside, ..Cell::number(exponent, text) })
        });
        let range = format!("{} to {}", units::count(first.n), units::count(last.n));
        let range = Cell::number(last.n as f64, range).aside(units::threads(threads));
        table.push_any(Facets::default(), [Cell::preset(view.preset(last)), range], cells);
    }
    table
}

/// The least-squares slope of `ln y` against `ln x`.
fn log_slope(points: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let logs: Vec<_> = points.map(|(x, y)| (x.ln(), y.ln())).collect();
    let mean_x = logs.iter().map(|(x, _)| x).sum::<f64>() / logs.len() as f64;
    let variance: f64 = logs.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    let covariance: f64 = logs.iter().map(|(x, y)| (x - mean_x) * y).sum();
    (variance > 0.0).then(|| covariance / variance)
}
