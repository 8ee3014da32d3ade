//! Why a table was not read. Lines and columns count from 1.

use std::io;

use hs_text::{counted, quoted, quoted_list};

use crate::limits::{Limit, MAX_LABEL_BYTES, MAX_LABELS, MAX_ROW_BYTES, MAX_SCALE};
use crate::number::Mark;

/// Why a table was not read. A message may quote the file: pass it through [`hs_text::safe`]
/// before it reaches a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields mean")]
pub enum Error {
    #[error(transparent)]
    Io(io::Error),
    #[error("{0}")]
    BadOption(String),
    #[error("{}a table may have {most} {limit}", line.map_or(String::new(), |at| format!("line {at}: ")))]
    OverLimit { limit: Limit, most: u64, line: Option<usize> },

    #[error("the file is {kind}; save the table as CSV in UTF-8")]
    NotText { kind: &'static str },
    #[error("the file is damaged or cut short: it is not valid {encoding}")]
    CutShort { encoding: &'static str },
    #[error("the file is empty")]
    Empty,
    #[error("the table has no rows of data")]
    NoRows,
    #[error("no row is left: {} had a missing value", counted(*skipped, "row"))]
    AllSkipped { skipped: usize },

    #[error("line {line}: a row may have {MAX_ROW_BYTES} bytes; is a quote left open?")]
    RowTooLong { line: usize },
    #[error("line {line}, column {column}: a quote is not closed where its cell ends")]
    StrayQuote { line: usize, column: usize },
    #[error("line {line}: a backslash stands before a quote, and may be meant to escape it")]
    EscapedQuote { line: usize },
    #[error("line {line}: both commas and {other:?} could separate the cells")]
    TwoDelimiters { line: usize, other: char },
    #[error("line {line}, column 1: {} may be one number or several", quoted(text))]
    OneNumberOrSeveral { line: usize, text: String, separator: char },
    /// `cause` is what went wrong when each line was taken for one cell.
    #[error("{cause}; spaces seem to separate the cells")]
    SpacedColumns { cause: Box<Error> },
    #[error("line {line} has {} where the table has {expected}", counted(*cells, "cell"))]
    Width { line: usize, cells: usize, expected: usize },
    #[error("line {line} has {cells} cells, like the other rows, and the header has one fewer")]
    ShortHeader { line: usize, cells: usize },

    #[error("line {line}, column {column}: {} may be a column's name or data", quoted(text))]
    HeaderOrData { line: usize, column: usize, text: String },
    #[error("line {line}, column {column}: these {what} may be more of the header")]
    MoreHeader { line: usize, column: usize, what: &'static str },
    #[error("line {line} repeats the header")]
    RepeatedHeader { line: usize },
    #[error("line {line}, column {}: this looks like a totals row ({reason})", quoted(column))]
    Totals { line: usize, column: String, reason: String },

    #[error("none is chosen of the table's {} columns: {}", names.len(), listed(names))]
    NoneChosen { names: Vec<String> },
    #[error(transparent)]
    Column(#[from] hs_text::names::Error),

    #[error("line {line}, column {}: {} {fault}", quoted(column), quoted(text))]
    Cell { line: usize, column: String, text: String, fault: Fault },
}

/// What is wrong with one cell. `may_be_units` holds in a first row that has no number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields mean")]
pub enum Fault {
    #[error("is a missing value")]
    Missing { may_be_units: bool },
    #[error("is not a number")]
    NotANumber { may_be_units: bool },
    #[error("is not a number with the decimal mark \"{}\"", mark.symbol())]
    WrongMark { mark: Mark },
    #[error("has another decimal mark than line {other_line}")]
    MixedMarks { other_line: usize },
    #[error("is ambiguous: its \"{}\" may start a fraction or group thousands", mark.symbol())]
    AmbiguousMark { mark: Mark },
    #[error("is not in the unit of line {other_line}, which has {}", sign_or_none(other_unit))]
    MixedUnits { other_line: usize, other_unit: String },
    #[error("has more than {MAX_SCALE} decimal places")]
    TooFine,
    #[error("does not fit a 64-bit integer")]
    TooLarge,
    #[error(
        "does not fit a 64-bit integer at the {scale} decimal places that line {other_line} needs"
    )]
    TooLargeAtScale { scale: u32, other_line: usize },

    #[error("is one label too many: a column may have {MAX_LABELS}")]
    TooManyLabels,
    #[error("is too long: a label may have {MAX_LABEL_BYTES} bytes")]
    LabelTooLong,
    #[error("holds a character that was lost in decoding")]
    Undecodable,

    /// `fitting` is a usual format under which it would be a date.
    #[error("is not a date in ISO 8601")]
    NotIsoDate { fitting: Option<String> },
    #[error("is ambiguous: its day could be its month")]
    DayOrMonth { day_first: String, month_first: String },
    #[error("is not a date of the form {}", quoted(format))]
    NotInDateFormat { format: String },
    #[error("has a fraction of a second, and times are kept to the second")]
    FractionOfSecond,
    #[error("cannot be compared with line {other_line}: only one of them has an offset from UTC")]
    MixedOffsets { other_line: usize },
}

fn listed(names: &[String]) -> String {
    quoted_list(names.iter().map(String::as_str))
}

fn sign_or_none(unit: &str) -> String {
    if unit.is_empty() { "no sign".into() } else { quoted(unit) }
}

impl From<io::Error> for Error {
    /// Unwraps an error of ours that had to pass through [`io::Read`].
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(Error::Io)
    }
}

impl Limit {
    pub(crate) fn passed(self, most: impl TryInto<u64>, line: Option<usize>) -> Error {
        Error::OverLimit { limit: self, most: most.try_into().unwrap_or(u64::MAX), line }
    }
}
