//! One row of trimmed cells.

use crate::amount::is_amount;
use crate::error::Fault;

/// What a row is to the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A title, the header or data.
    #[default]
    Content,
    /// Nothing in any cell.
    Empty,
    /// A Markdown fence, or a line that declares the delimiter.
    Markup,
    /// Content on a line that the user left out.
    LeftOut,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which the row starts, from 1.
    pub line: usize,
    pub role: Role,
    /// The last line, if quotes join lines that would each pass for a row like this one.
    pub swallows_up_to: Option<usize>,
    /// Whether its source has `\"` and no escape was given.
    pub may_have_escapes: bool,
    /// Whether text follows a closing quote, as in `"Big" Joe`.
    pub is_loosely_quoted: bool,
    /// The columns in which a sheet has a formula that gave no value, and why.
    pub failed_formulas: Vec<(usize, Fault)>,
    /// The cells, one after another.
    pub text: String,
    /// Where each cell ends in `text`.
    pub ends: Vec<usize>,
}

fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
        _ => cell.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}')
        }),
    }
}

impl Row {
    /// The cell, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        trimmed(&self.text[start..end])
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// The width without empty cells at the end.
    pub fn used_width(&self) -> usize {
        self.width() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn has_number(&self) -> bool {
        self.cells().any(is_amount)
    }

    /// Moves every cell one column to the right.
    pub fn indent(&mut self) {
        self.ends.insert(0, 0);
        self.failed_formulas.iter_mut().for_each(|(column, _)| *column += 1);
    }
}
