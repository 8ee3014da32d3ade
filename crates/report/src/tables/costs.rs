//! Tables with a row for each preset, in one setting.

use hs_text::units;

use crate::estimate::Estimate;
use crate::record::{Case, Preset};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::{Setting, View};

/// It is about `verify` less `verify_prepared`, so it is left to the plots.
const OMITTED: &str = "prepare";

/// The columns of a table of costs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Times,
    Sizes,
    Both,
}

/// What `presets` cost, and why any of them has no figures.
pub(crate) fn costs(view: &View, setting: Setting, presets: &[&Preset], part: Part) -> TextTable {
    let Setting { workload, n, threads } = setting;
    let cases: Vec<_> = presets
        .iter()
        .map(|preset| Case::new(&preset.scheme, &preset.preset, workload, n))
        .collect();
    let is_timed = |op: &&str| cases.iter().any(|case| view.time(case, threads, op).is_some());
    let is_sized = |object: &&str| cases.iter().any(|case| view.bytes(case, object).is_some());
    let operations = view.operations.iter().copied().filter(is_timed);
    let operations: Vec<_> =
        operations.filter(|&op| op != OMITTED && part != Part::Sizes).collect();
    let objects = view.objects.iter().copied().filter(is_sized);
    let objects: Vec<_> = objects.filter(|_| part != Part::Times).collect();

    let columns = [&["preset", "security"][..], &operations, &objects];
    let mut table = TextTable::new(setting.to_string(), Facets::setting(setting), &columns);
    table.ranked = true;
    for (preset, case) in presets.iter().zip(&cases) {
        let times = operations.iter().map(|op| view.time(case, threads, op).map(Cell::median));
        let sizes = objects.iter().map(|object| view.bytes(case, object).map(Cell::bytes));
        let head = [Cell::preset(preset), Cell::bits(security_bits(view, case))];
        table.push_any(Facets::preset(preset), head, times.chain(sizes));
        let remarks = remarks(view, case, threads).into_iter();
        table.notes.extend(remarks.map(|remark| Note::on(preset, remark)));
    }
    table
}

/// Each time over its floor.
pub(crate) fn over_floor(view: &View, setting: Setting) -> TextTable {
    let columns = [&["preset"][..], &view.operations];
    let mut table = TextTable::new(setting.to_string(), Facets::setting(setting), &columns);
    for case in view.cases(setting.workload).into_iter().filter(|case| case.n == setting.n) {
        let cells = view.operations.iter().map(|operation| {
            let row = view.time(case, setting.threads, operation)?;
            let ratio = Estimate::of(row).over(row.median_ns / view.over_floor(row)?);
            Some(Cell::estimate(ratio, |ratio| format!("{}×", units::number(ratio))))
        });
        let preset = view.preset(case);
        if !table.push_any(Facets::preset(preset), [Cell::preset(preset)], cells) {
            table.notes.push(Note::on(preset, "no time with a floor in this setting"));
        }
    }
    table
}

fn security_bits(view: &View, case: &Case) -> u32 {
    match view.preset(case).security_bits {
        0 => 0,
        lowest => view.details(case).map_or(lowest, |details| details.security_bits),
    }
}

/// Why `case` has no times, or in what its times differ from the others'.
fn remarks(view: &View, case: &Case, threads: u32) -> Vec<String> {
    let Some(fewest) = view.fewest_threads(case) else {
        return vec![match view.refusal(case) {
            Some(reason) => format!("refused, since {reason}"),
            None => "not measured on this workload at this n".into(),
        }];
    };
    let Some(row) = view.times(case).find(|row| row.threads == threads) else {
        return vec![format!("timed on {}, not on {threads}", units::threads(fewest))];
    };
    let note = view.details(case).and_then(|details| details.note.clone());
    let machine = row.machine.as_ref().map(|machine| format!("timed on {machine}"));
    note.into_iter().chain(machine).collect()
}
