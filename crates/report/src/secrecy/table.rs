//! Tables as HTML that needs no script.

use crate::table::{Cell, Note, TextTable};
use crate::text::xml;

/// The table on one line, which is how it can stand in Markdown.
pub(super) fn html(table: &TextTable) -> String {
    let class = |column| if table.is_numeric(column) { " class=\"num\"" } else { "" };
    let headings = table.columns.iter().enumerate();
    let head: String = headings
        .map(|(i, name)| format!("<th scope=\"col\"{}>{}</th>", class(i), xml(name)))
        .collect();
    let cell = |(column, Cell { text, aside, .. }): (usize, &Cell)| {
        let asides = aside.iter().flat_map(|aside| aside.split("; "));
        let small: String = asides.map(|line| format!(" <small>{}</small>", xml(line))).collect();
        format!("<td{}><span>{}</span>{small}</td>", class(column), xml(text))
    };
    let row = |cells: &[Cell]| cells.iter().enumerate().map(cell).collect::<String>();
    let body: String =
        table.rows.iter().map(|(_, cells)| format!("<tr>{}</tr>", row(cells))).collect();
    let notes = Note::sentences(&table.all_notes());
    let notes: String =
        notes.iter().map(|note| format!("<p class=\"note\">{}</p>", xml(note))).collect();
    format!(
        "<figure><figcaption>{}</figcaption><table><thead><tr>{head}</tr></thead>\
         <tbody>{body}</tbody></table>{notes}</figure>",
        xml(&table.title)
    )
}
