//! What a user should know about a table that was read.

use std::fmt;

use hs_text::{counted, quoted};
use serde::{Deserialize, Serialize};

/// A remark on how the file was read. It may quote the file, as an [`Error`](crate::Error) does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are a line from 1, a column's name and a cell's text")]
pub enum Note {
    /// Percentages are read as written: `12%` is 12.
    Percent { column: String },
    /// Times with offsets were converted to UTC.
    Utc { column: String },
    /// From this line on, what is not UTF-8 was read as Windows-1252.
    NotUtf8 { line: usize },
    /// A value such as -9999, far from all others, was read as a number.
    Sentinel { line: usize, column: String, text: String },
    /// A first line `0` above decimals was read as data. pandas names a column so.
    ZeroMayBeName { line: usize },
    /// A quoted cell holds lines that look like rows, as when `"` is a ditto mark.
    QuoteSpansRows { line: usize, last_line: usize },
    /// A label such as `NA` or `None` was kept as a label.
    LabelMayBeMissing { line: usize, column: String, text: String },
    /// Missing cells were to be kept, but rows in which every cell is empty are no rows.
    EmptyRows { line: usize, count: usize },
}

impl Note {
    /// Whether the values may not be those that the file's author meant.
    pub fn is_warning(&self) -> bool {
        !matches!(self, Note::Percent { .. } | Note::Utc { .. } | Note::NotUtf8 { .. })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::Percent { column } => {
                write!(f, "column {} has percentages, read as written: 12% is 12", quoted(column))
            }
            Note::Utc { column } => {
                write!(f, "the times in column {} were converted to UTC", quoted(column))
            }
            Note::NotUtf8 { line } => {
                write!(f, "line {line} is not UTF-8, and was read as Windows-1252")
            }
            Note::Sentinel { line, column, text } => write!(
                f,
                "line {line}, column {}: {} is far from all other values, and may stand for a \
                 missing one",
                quoted(column),
                quoted(text)
            ),
            Note::ZeroMayBeName { line } => {
                write!(f, "line {line}: \"0\" was read as data, but may be the column's name")
            }
            Note::QuoteSpansRows { line, last_line } => write!(
                f,
                "lines {line} to {last_line} look like rows, but quotes join them into one"
            ),
            Note::LabelMayBeMissing { line, column, text } => write!(
                f,
                "line {line}, column {}: {} was read as a label, but may stand for a missing one",
                quoted(column),
                quoted(text)
            ),
            Note::EmptyRows { line, count } => write!(
                f,
                "left out {} with nothing in any cell, the first on line {line}; a row counts once \
                 a cell holds something, such as NA",
                counted(*count, "row")
            ),
        }
    }
}
