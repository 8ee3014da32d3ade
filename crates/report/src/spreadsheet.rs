//! Results as CSV, with a row for each time, size and refusal.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Results;
use crate::record::{Case, Level};
use crate::rounds::borrows_interval;
use crate::text::printable;
use crate::view::View;

#[derive(Default, Serialize)]
struct Row {
    scheme: String,
    preset: String,
    security_bits: u32,
    warning: Option<String>,
    workload: String,
    n: u64,
    /// An operation, an object, `peak_memory` or `skipped`.
    measure: String,
    threads: Option<u32>,
    median_ns: Option<String>,
    min_ns: Option<String>,
    max_ns: Option<String>,
    samples: Option<u64>,
    median_pairings: Option<String>,
    over_floor: Option<String>,
    bytes: Option<u64>,
    note: Option<String>,
    low_ns: Option<String>,
    high_ns: Option<String>,
    rounds: Option<usize>,
    /// Whether the interval comes from the scatter of other rows.
    interval_borrowed: Option<bool>,
    level: Option<Level>,
    suite: String,
}

fn escaped(text: &str) -> String {
    hs_text::spreadsheet(&printable(text))
}

/// Every row of `view`. Each case is put down to the first of `suites` that has it.
pub(crate) fn csv(view: &View, suites: &[&Results]) -> String {
    let cases = suites.iter().rev().flat_map(|run| run.cases().map(|case| (case, &run.suite)));
    let suite_of: BTreeMap<_, _> = cases.collect();
    let row = |case: &Case, measure: &str| Row {
        scheme: escaped(&case.scheme),
        preset: escaped(&case.preset),
        security_bits: view.preset(case).security_bits,
        warning: view.preset(case).mark().as_deref().map(escaped),
        suite: escaped(suite_of[case]),
        workload: escaped(&case.workload),
        n: case.n,
        measure: escaped(measure),
        note: view.details(case).and_then(|details| details.note.as_deref()).map(escaped),
        ..Row::default()
    };
    let results = view.results;
    let times = results.times.iter().map(|time| Row {
        threads: Some(time.threads),
        median_ns: Some(time.median_ns.to_string()),
        min_ns: Some(time.min_ns.to_string()),
        max_ns: Some(time.max_ns.to_string()),
        samples: Some(time.samples),
        low_ns: time.low_ns.map(|ns| ns.to_string()),
        high_ns: time.high_ns.map(|ns| ns.to_string()),
        rounds: Some(time.rounds_ns.len()).filter(|&rounds| rounds > 0),
        interval_borrowed: time.interval().map(|_| borrows_interval(time)),
        level: results.machine_of(&time.machine).level,
        median_pairings: Some(format!("{:.6}", view.in_pairings(time).mid)),
        over_floor: view.over_floor(time).map(|ratio| format!("{ratio:.3}")),
        ..row(&time.case, &time.operation)
    });
    let sizes =
        results.sizes.iter().map(|s| Row { bytes: Some(s.bytes), ..row(&s.case, &s.object) });
    let memory =
        view.workloads.iter().flat_map(|workload| view.cases(workload)).filter_map(|case| {
            Some(Row {
                bytes: Some(view.details(case)?.peak_memory_bytes?),
                ..row(case, "peak_memory")
            })
        });
    let skipped = results.skipped.iter();
    let skipped =
        skipped.map(|s| Row { note: Some(escaped(&s.reason)), ..row(&s.case, "skipped") });

    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in times.chain(sizes).chain(memory).chain(skipped) {
        writer.serialize(row).expect("flat rows of one type always fit in memory");
    }
    let bytes = writer.into_inner().expect("a vector takes any write");
    String::from_utf8(bytes).expect("every field is text")
}
