//! What the schemes cost beside the published one that proves weighted sums alone.

use hs_text::units;

use super::ONE_PASS;
use crate::record::{Case, Preset};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::{Setting, View};

const BASELINE: &str = "bfkw09";
const LINEAR: &str = "weighted-sum";
/// The baseline's own function, and the simplest that it cannot prove.
const WORKLOADS: [&str; 2] = [LINEAR, "variance"];
const OBJECTS: [&str; 2] = ["verifying_key", "proof"];

/// The costs of `presets` as multiples of the baseline's, if that was measured. Insecure presets
/// and those that send the data are left out: neither offers what the baseline does.
pub(crate) fn table(view: &View, presets: &[&Preset]) -> Option<TextTable> {
    let Setting { n, threads, .. } = view.reference_of(LINEAR)?;
    let base = view.cases(LINEAR).into_iter().find(|c| c.scheme == BASELINE && c.n == n)?;
    let time = |case: &Case, step| view.time(case, threads, step);
    let times = |ratio| format!("{}×", units::number(ratio));

    let title = format!("n = {n}, {}, as multiples of {BASELINE}", units::threads(threads));
    let columns = [&["preset", "workload"][..], &ONE_PASS, &OBJECTS];
    let mut table = TextTable::new(title, Facets::default(), &columns);
    let is_rival = |p: &&&Preset| p.scheme != BASELINE && p.is_succinct() && !p.is_insecure();
    for workload in WORKLOADS {
        for preset in presets.iter().filter(is_rival) {
            let case = Case::new(&preset.scheme, &preset.preset, workload, n);
            let steps = ONE_PASS.map(|step| {
                let own = view.in_pairings(time(&case, step)?);
                Some(Cell::estimate(own.ratio(view.in_pairings(time(base, step)?)), times))
            });
            let objects = OBJECTS.map(|object| {
                let unit = view.bytes(base, object).filter(|&bytes| bytes > 0)?;
                let ratio = view.bytes(&case, object)? as f64 / unit as f64;
                Some(Cell::number(ratio, times(ratio)))
            });
            let head = [Cell::preset(preset), Cell::text(workload)];
            table.push_any(Facets::preset(preset), head, steps.into_iter().chain(objects));
        }
    }

    let steps = ONE_PASS.map(|step| time(base, step).map(Cell::median));
    let objects = OBJECTS.map(|object| view.bytes(base, object).map(Cell::bytes));
    let named = table.columns[2..].iter().zip(steps.into_iter().chain(objects));
    let costs: Vec<_> = named.filter_map(|(name, c)| Some(format!("{name} {}", c?.text))).collect();
    let (label, costs) = (view.preset(base).label(), costs.join(", "));
    table.notes.push(Note::general(format!("1× is {label} on the weighted sum: {costs}.")));
    Some(table).filter(|table| !table.rows.is_empty())
}
