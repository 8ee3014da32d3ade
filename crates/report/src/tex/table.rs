//! Tables in booktabs.

use super::footnotes;
use crate::table::TextTable;
use crate::text::{clipped, latex};

/// A column of text wraps if a cell has more characters than this.
const LONG_TEXT: usize = 24;
/// TeX cannot measure a box much wider than a line of this many characters in every column.
const LONGEST_TEXT: usize = 600;

pub(super) fn source(name: &str, caption: &str, table: &TextTable) -> String {
    let lines = table.lines();
    let longest = |column: usize| {
        lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or_default()
    };
    let column = |column: usize| match longest(column) {
        _ if table.is_numeric(column) => "r".into(),
        ..=LONG_TEXT => "l".into(),
        // The root keeps both the rows of long prose low and the table narrow.
        length => {
            let width = (length.min(200) as f64).sqrt() * if column == 0 { 1.8 } else { 1.3 };
            format!(">{{\\raggedright\\arraybackslash}}p{{{width:.0}em}}")
        }
    };
    let columns: String = (0..table.columns.len()).map(column).collect();
    let row = |cells: &Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| latex(&clipped(cell, LONGEST_TEXT))).collect();
        cells.join(" & ") + " \\\\\n"
    };
    let has_prose = (1..table.columns.len()).any(|c| !table.is_numeric(c) && longest(c) > 60);
    let rows: Vec<_> = lines.iter().map(row).collect();
    format!(
        "\\begin{{table}}\n\\centering\\footnotesize\n\\caption{{{}}}\\label{{tab:{name}}}\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
         \\begin{{tabular}}{{@{{}}{columns}@{{}}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\
         \\end{{tabular}}}}\n{}\\end{{table}}\n",
        latex(caption),
        row(&table.columns),
        rows.join(if has_prose { "\\addlinespace\n" } else { "" }),
        footnotes(&table.all_notes()),
    )
}
