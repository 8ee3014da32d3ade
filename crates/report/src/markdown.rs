//! The report as Markdown.

use crate::document::{Block, Document, MARKS, TITLE, provenance};
use crate::plot::Figure;
use crate::table::{Cell, Table};
use crate::tables::presets;
use crate::text::markdown as escaped;
use crate::view::View;

pub(crate) fn document(document: &Document) -> String {
    let mut parts = vec![format!("# {TITLE}")];
    parts.extend(document.provenance.iter().map(|line| escaped(line)));
    parts.push("[index.html](index.html) has the same tables, sortable, and the method.".into());
    for section in document.sections() {
        parts.push(format!("## {}\n\n{}", section.title, section.introduction));
        parts.extend(section.blocks.iter().filter_map(|block| match block {
            Block::Text(_, text) => Some(escaped(text)),
            Block::Table(content) => Some(table(content)),
            Block::Figure(figure) => Some(image(figure, "")),
            Block::Folded(..) => None,
        }));
    }
    parts.join("\n\n") + "\n"
}

/// The reference case's table, with what a reader must know to read it.
pub(crate) fn summary(view: &View) -> String {
    let mut parts: Vec<_> = presets::headline(view).iter().map(table).collect();
    let mut notes = vec![provenance(view.results)];
    if view.presets.iter().any(|preset| preset.is_insecure()) {
        notes.push(MARKS.into());
    }
    notes.extend(view.reference().into_iter().flat_map(|(w, ..)| presets::departures(view, w)));
    parts.push(notes.iter().map(|note| escaped(note)).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n") + "\n"
}

pub(crate) fn image(figure: &Figure, folder: &str) -> String {
    format!("![{}]({folder}{})", escaped(&figure.title), figure.path())
}

pub(crate) fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |cell: &Cell| match &cell.aside {
        Some(aside) => escaped(&format!("{} ({aside})", cell.text)),
        None => escaped(&cell.text),
    };
    let rule = |column| if table.is_numeric(column) { "--:" } else { "---" }.to_string();

    let mut lines = Vec::new();
    if !table.title.is_empty() {
        lines.push(format!("**{}**\n", escaped(table.title.trim())));
    }
    lines.push(row(table.columns.iter().map(|name| escaped(name)).collect()));
    lines.push(row((0..table.columns.len()).map(rule).collect()));
    lines.extend(table.rows.iter().map(|(_, cells)| row(cells.iter().map(cell).collect())));
    lines.join("\n")
}
