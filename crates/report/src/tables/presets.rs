//! Tables that set whole presets side by side.

use crate::record::{Case, Preset};
use crate::table::{Cell, Facets, Table};
use crate::units;
use crate::view::{View, rung};

const COST_OPERATIONS: [&str; 5] = ["keygen", "sign", "eval", "verify", "verify_prepared"];
const COST_OBJECTS: [&str; 2] = ["signed_dataset", "proof"];

pub(crate) fn features(view: &View) -> Table {
    let words = ["preset", "security", "assumption", "security notion", "functions"];
    let flags = ["amortised verification", "many datasets", "composable", "post-quantum"];
    let mut table = Table::new("", Facets::default(), &[&words, &flags]);
    for (preset, name) in families(view) {
        let post_quantum = preset.post_quantum.map(|holds| holds && !preset.is_insecure());
        let words = [&preset.notion, &preset.function_class].map(|text| text.as_deref());
        let flags = [preset.amortised, preset.many_datasets, preset.composable, post_quantum]
            .map(|flag| flag.map(|flag| if flag { "yes" } else { "no" }));
        let stated = [Some(preset.assumption.as_str())].into_iter().chain(words).chain(flags);
        let head = [name, Cell::bits(preset.security_bits)];
        table.push_any(Facets::default(), head, stated.map(|text| text.map(Cell::text)));
    }
    table
}

/// Why each marked preset is marked.
pub(crate) fn warnings(view: &View) -> Table {
    let mut table = Table::new("Marked presets", Facets::default(), &[&["preset", "why"]]);
    for (preset, name) in families(view) {
        let reason = preset.insecure_reason.as_ref().or(preset.unreviewed.as_ref());
        table.push_any(Facets::default(), [name], [reason.map(Cell::text)]);
    }
    table
}

/// The first of each run of presets that differ only in name, with a cell that names them all.
fn families<'a>(view: &'a View) -> impl Iterator<Item = (&'a Preset, Cell)> {
    let alike = |a: &Preset, b: &Preset| Preset { preset: b.preset.clone(), ..a.clone() } == *b;
    view.presets.chunk_by(alike).map(|family| {
        let others: Vec<_> = family[1..].iter().map(|other| other.preset.as_str()).collect();
        let aside = (!others.is_empty()).then(|| format!("also {}", others.join(", ")));
        (&family[0], Cell { aside, ..Cell::preset(&family[0]) })
    })
}

/// Every preset on the reference case.
pub(crate) fn headline(view: &View) -> Option<Table> {
    let (workload, n, threads) = view.reference()?;
    let cases: Vec<_> = view.cases(workload).into_iter().filter(|case| case.n == n).collect();
    let title = format!("{workload}, n = {}, {}", units::count(n), units::threads(threads));
    Some(Table { title, ..costs(view, &cases, threads) })
}

/// The presets that rest on lattices, by rising security.
pub(crate) fn security_levels(view: &View, workload: &str) -> Option<Table> {
    let on_lattices = |preset: &Preset| {
        preset.post_quantum == Some(true) || preset.is_insecure() || rung(&preset.preset).is_some()
    };
    let n = view.reference_n(workload)?;
    let mut cases = view.cases(workload);
    cases.retain(|case| case.n == n && on_lattices(view.preset(case)));
    cases.sort_by_key(|case| security_bits(view, case));
    let threads = view.usual_threads(&cases)?;
    let title = format!("{workload}, n = {}, {}", units::count(n), units::threads(threads));
    Some(Table { title, facets: Facets::workload(workload), ..costs(view, &cases, threads) })
}

fn costs(view: &View, cases: &[&Case], threads: u32) -> Table {
    let columns = [&["preset", "security"][..], &COST_OPERATIONS, &COST_OBJECTS];
    let mut table = Table::new("", Facets::default(), &columns);
    for case in cases {
        let times = COST_OPERATIONS.map(|op| view.time(case, threads, op).map(Cell::median));
        let sizes = COST_OBJECTS.map(|object| view.bytes(case, object).map(Cell::bytes));
        let head = [Cell::preset(view.preset(case)), Cell::bits(security_bits(view, case))];
        table.push_any(Facets::default(), head, times.into_iter().chain(sizes));
    }
    table
}

fn security_bits(view: &View, case: &Case) -> u32 {
    match view.preset(case).security_bits {
        0 => 0,
        lowest => view.details(case).map_or(lowest, |details| details.security_bits),
    }
}

/// One sentence for each way in which a preset departs from a workload.
pub(crate) fn departures(view: &View, workload: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for case in view.sweeps(workload).flatten() {
        if let Some(note) = view.details(case).and_then(|details| details.note.as_ref()) {
            notes.push(format!("Under {}, {workload} {note}.", view.preset(case).label()));
        }
    }
    notes.dedup();
    notes
}

pub(crate) fn skipped(view: &View) -> Table {
    let mut table = Table::new("", Facets::default(), &[&["preset", "workload", "n", "reason"]]);
    let mut rows: Vec<_> = view.results.skipped.iter().collect();
    rows.sort_by_key(|row| (view.position(&row.case), &row.case));
    let alike = |a: &Case, b: &Case| a.preset_name() == b.preset_name() && a.workload == b.workload;
    for group in rows.chunk_by(|a, b| alike(&a.case, &b.case) && a.reason == b.reason) {
        let sizes: Vec<_> = group.iter().map(|row| units::count(row.case.n)).collect();
        let case = &group[0].case;
        let words = [&case.workload, &sizes.join("; "), &group[0].reason].map(Cell::text);
        table.push(Facets::default(), [Cell::preset(view.preset(case))].into_iter().chain(words));
    }
    table
}
