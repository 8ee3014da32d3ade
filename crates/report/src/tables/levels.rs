//! The reference case at each level of `HS_CPU`, in P.

use std::cmp::Reverse;

use hs_text::units;

use super::ONE_PASS;
use crate::estimate::Estimate;
use crate::record::{Case, Level, Preset};
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::View;
use crate::words;

/// Each step of `presets` in `main` and in `others`, with the widest level first. It is `None`
/// unless two levels have the case.
pub(crate) fn table(main: &View, others: &[View], presets: &[&Preset]) -> Option<TextTable> {
    let setting = main.reference()?;
    let pairings = |(level, run): &(Level, &View), preset: &Preset, operation: &str| {
        let case = Case::new(&preset.scheme, &preset.preset, setting.workload, setting.n);
        let row = run.time(&case, setting.threads, operation)?;
        let is_at_level = run.results.machine_of(&row.machine).level == Some(*level);
        is_at_level.then(|| run.in_pairings(row))
    };
    let runs = others.iter().chain([main]).filter_map(|run| Some((run.results.level()?, run)));
    let has_case = |run: &_| presets.iter().any(|preset| pairings(run, preset, "verify").is_some());
    let mut runs: Vec<_> = runs.filter(has_case).collect();
    runs.sort_by_key(|&(level, _)| Reverse(level));
    let [(_, widest), _, ..] = runs[..] else { return None };

    let columns = || ONE_PASS.into_iter().flat_map(|step| runs.iter().map(move |run| (step, run)));
    let title = format!("{setting}, in P at each level of HS_CPU");
    let mut table = TextTable::new(title, Facets::default(), &[&["preset"]]);
    table.columns.extend(columns().map(|(step, (level, _))| format!("{step}, {level}")));
    for preset in presets {
        let cell = |estimate: Estimate| Cell::estimate(estimate, units::number).unit("P");
        let cells = columns().map(|(step, run)| pairings(run, preset, step).map(cell));
        table.push_any(Facets::preset(preset), [Cell::preset(preset)], cells);
    }
    for (level, run) in &runs {
        table.notes.push(Note::general(format!("{level}: {}", words::provenance(run.results))));
    }
    if runs.iter().any(|(_, run)| run.results.commit != widest.results.commit) {
        let caution = "The commits differ, so a difference can also come from the code.";
        table.notes.push(Note::general(caution));
    }
    Some(table)
}
