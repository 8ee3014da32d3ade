//! Encryption and signatures on the same workloads.

use hs_text::units;

use super::run::{self, Run};
use crate::estimate::Estimate;
use crate::plot::{Figure, Line, Panel, Style, Unit};
use crate::record::{Case, Preset};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::View;

const SIGNATURES: [&str; 2] = ["sumcheck", "plain"];

/// Each column's heading, its name under encryption, and its name under a signature.
const STEPS: [[&str; 3]; 4] = [
    ["owner makes keys", "keygen", "keygen"],
    ["owner encrypts or signs", "encrypt", "sign"],
    ["server evaluates", "eval", "eval"],
    ["recipient decrypts or verifies", "decrypt", "verify"],
];
const TRAFFIC: [[&str; 3]; 3] = [
    ["key to the server", "evaluation_key", "evaluation_key"],
    ["data to the server", "upload", "signed_dataset"],
    ["result from the server", "download", "proof"],
];

/// One scheme on one workload at one n.
pub(super) struct Row {
    preset: Preset,
    /// An encryption scheme's, in words.
    parameters: Option<String>,
    protects: &'static str,
    n: u64,
    /// Each step in nanoseconds, with the P of the run that timed it.
    steps: [Option<(Estimate, f64)>; 4],
    traffic: [Option<u64>; 3],
    relative_error: f64,
    reason: Option<String>,
}

impl Row {
    fn of_encryption(run: &Run, case: &run::Case, n: u64) -> Self {
        Self {
            preset: case.preset("encryption"),
            parameters: Some(case.name.preset.clone()),
            protects: if case.security_bits == 0 { "nothing" } else { "secrecy" },
            n,
            steps: STEPS.map(|[_, step, _]| Some((run.time(case, step)?, run.pairing_ns))),
            traffic: TRAFFIC.map(|[_, object, _]| case.bytes.get(object).copied()),
            relative_error: case.relative_error.unwrap_or(0.0),
            reason: case.reason.clone(),
        }
    }

    fn of_signature(view: &View, preset: &Preset, workload: &str, n: u64) -> Self {
        let case = Case::new(&preset.scheme, &preset.preset, workload, n);
        let time = |step| view.time(&case, 1, step);
        let timed = |row| (Estimate::of(row), view.results.pairing_ns_of(row));
        let absence = view.refusal(&case).unwrap_or("not timed on one thread at this n");
        Self {
            preset: preset.clone(),
            parameters: None,
            protects: "integrity",
            n,
            steps: STEPS.map(|[.., step]| time(step).map(timed)),
            traffic: TRAFFIC.map(|[.., object]| view.bytes(&case, object)),
            relative_error: 0.0,
            reason: time("eval").is_none().then(|| absence.into()),
        }
    }
}

/// Every encryption on `workload`, and the signatures at the same sizes, by rising n.
pub(super) fn rows(run: &Run, view: &View, workload: &str) -> Vec<Row> {
    let cases = run.cases.iter().filter(|case| case.name.workload.as_deref() == Some(workload));
    let mut rows: Vec<_> =
        cases.filter_map(|case| Some(Row::of_encryption(run, case, case.name.n?))).collect();
    for n in std::collections::BTreeSet::from_iter(rows.iter().map(|row| row.n)) {
        let presets = view.presets.iter().filter(|preset| SIGNATURES.contains(&&*preset.scheme));
        rows.extend(presets.map(|preset| Row::of_signature(view, preset, workload, n)));
    }
    rows.sort_by_key(|row| row.n);
    rows
}

/// One table for each n.
pub(super) fn tables(workload: &str, rows: &[Row]) -> Vec<TextTable> {
    let table = |rows: &[Row]| {
        let (steps, traffic) = (STEPS.map(|[name, ..]| name), TRAFFIC.map(|[name, ..]| name));
        let columns = [&["scheme", "protects", "security"][..], &steps, &traffic, &["error"]];
        let title = format!("{workload}, n = {}", units::count(rows[0].n));
        let mut table = TextTable::new(title, Facets::default(), &columns);
        for row in rows {
            if let Some(reason) = &row.reason {
                table.notes.push(Note::on(&row.preset, reason.trim_end_matches('.')));
                continue;
            }
            let time = |(ns, pairing_ns): (Estimate, f64)| {
                let (range, pairings) = (ns.range(units::duration), ns.mid / pairing_ns);
                let aside = format!("{range}; {}", Unit::Pairings.format(pairings));
                Cell::estimate(ns, units::duration).aside(aside)
            };
            let error = row.relative_error;
            let error = if error == 0.0 { "exact".into() } else { format!("{error:.1e}") };
            let name = Cell { aside: row.parameters.clone(), ..Cell::preset(&row.preset) };
            let head = [name, Cell::text(row.protects), Cell::bits(row.preset.security_bits)];
            let steps = row.steps.map(|step| step.map(time)).into_iter();
            let traffic = row.traffic.map(|bytes| bytes.map(Cell::bytes));
            let rest = steps.chain(traffic).chain([Some(Cell::number(row.relative_error, error))]);
            table.push_any(Facets::default(), head, rest);
        }
        table
    };
    rows.chunk_by(|a, b| a.n == b.n).map(table).collect()
}

/// The steps after key generation in P, and the traffic, against n. `presets` fixes the colours.
pub(super) fn figure(workload: &str, rows: &[Row], presets: &[Preset]) -> Option<Figure> {
    let panel = |title, unit, value: &dyn Fn(&Row) -> Option<Estimate>| {
        let line = |preset: &Preset| {
            let own = rows.iter().filter(|row| row.preset.name() == preset.name());
            let points = own.filter_map(|row| Some((row.n as f64, value(row)?))).collect();
            Line { style: Style::of(preset, presets), points }
        };
        Panel::against("n", title, unit, presets.iter().map(line).collect())
    };
    let steps = (1..STEPS.len()).map(|i| {
        panel(STEPS[i][0], Unit::Pairings, &|row| row.steps[i].map(|(ns, unit)| ns.over(unit)))
    });
    let traffic = (0..TRAFFIC.len())
        .map(|i| panel(TRAFFIC[i][0], Unit::Bytes, &|row| Estimate::of_bytes(row.traffic[i]?)));
    let title = format!("{workload}: median time in P, and bytes");
    let panels = steps.chain(traffic).collect();
    Figure { name: String::new(), title, facets: Facets::default(), panels, notes: vec![] }.pruned()
}

/// The preset of every row, once each.
pub(super) fn presets<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<Preset> {
    let mut presets: Vec<Preset> = Vec::new();
    for row in rows {
        if !presets.iter().any(|known| known.name() == row.preset.name()) {
            presets.push(row.preset.clone());
        }
    }
    presets
}
