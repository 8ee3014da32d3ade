//! Tables of what presets can and cannot do.

use std::collections::BTreeMap;

use hs_text::units;

use crate::record::Case;
use crate::table::{Cell, Facets, Note, TextTable};
use crate::view::View;

/// What each scheme of this run is, and where it comes from, as far as `schemes.json` knows.
pub(crate) fn schemes(view: &View) -> TextTable {
    let mut known: BTreeMap<String, [String; 2]> =
        serde_json::from_str(include_str!("schemes.json")).expect("the tests read this file");
    let mut table = TextTable::new("", Facets::default(), &[&["scheme", "what it is", "source"]]);
    for (scheme, [what, source]) in
        view.presets.iter().filter_map(|p| known.remove_entry(&p.scheme))
    {
        table.push(Facets::default(), [scheme, what, source].map(Cell::text));
    }
    table
}

pub(crate) fn features(view: &View) -> TextTable {
    let words = ["preset", "security", "assumption", "security notion", "functions"];
    let flags = ["hides the data", "post-quantum", "amortised", "many datasets", "composable"];
    let mut table = TextTable::new("", Facets::default(), &[&words, &flags]);
    for preset in &view.presets {
        let words = [&preset.notion, &preset.function_class].map(|text| text.as_deref());
        let flags = [
            preset.hiding,
            preset.is_post_quantum(),
            preset.amortised,
            preset.many_datasets,
            preset.composable,
        ];
        let flags = flags.map(|flag| flag.map(|flag| if flag { "yes" } else { "no" }));
        let stated = [Some(preset.assumption.as_str())].into_iter().chain(words).chain(flags);
        let head = [Cell::preset(preset), Cell::bits(preset.security_bits)];
        table.push_any(Facets::preset(preset), head, stated.map(|text| text.map(Cell::text)));

        let why_marked = preset.insecure_reason.as_ref().or(preset.unreviewed.as_ref());
        let build = preset.build.as_ref().map(|build| format!("built with {build}"));
        let remarks = why_marked.cloned().into_iter().chain(build);
        table.notes.extend(remarks.map(|remark| Note::on(preset, remark)));
    }
    table
}

pub(crate) fn refusals(view: &View, workload: &str) -> TextTable {
    let mut table =
        TextTable::new(workload, Facets::workload(workload), &[&["preset", "n", "reason"]]);
    let mut rows: Vec<_> =
        view.results.skipped.iter().filter(|row| row.case.workload == workload).collect();
    rows.sort_by_key(|row| (view.position(&row.case), row.case.n));
    let alike = |a: &Case, b: &Case| a.preset_name() == b.preset_name();
    for group in rows.chunk_by(|a, b| alike(&a.case, &b.case) && a.reason == b.reason) {
        let sizes: Vec<_> = group.iter().map(|row| units::count(row.case.n)).collect();
        let preset = view.preset(&group[0].case);
        let cells = [preset.label(), sizes.join("; "), group[0].reason.clone()];
        table.push(Facets::preset(preset), cells.map(Cell::text));
    }
    table
}
