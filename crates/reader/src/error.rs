//! Why a table was not read. Lines and columns count from 1.

use std::{fmt, io};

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
    Io(#[from] io::Error),
    #[error("{0}")]
    BadOption(String),
    #[error("{}a table may have {most} {limit}", line.map_or(String::new(), |at| format!("line {at}: ")))]
    OverLimit { limit: Limit, most: u64, line: Option<usize> },

    #[error("line 1 has zero bytes, as a binary file or text in UTF-16 does")]
    NotText,
    #[error("it is {what}, which cannot be read; {remedy}")]
    OtherFormat { what: &'static str, remedy: &'static str },
    #[error("the {format} data is damaged or cut short ({cause})")]
    Damaged { format: &'static str, cause: String },
    #[error("it unpacks to more than the limit of {most} bytes for a table")]
    UnpacksTooLarge { most: u64 },
    #[error("the file is empty")]
    Empty,
    #[error("the table has no rows of data")]
    NoRows,
    #[error("no row is left: {} had a missing value", counted(*skipped, "row"))]
    AllSkipped { skipped: usize },

    #[error("a sheet is named, and this is no workbook")]
    NotAWorkbook,
    #[error("{} sheets have cells: {}", names.len(), list(names))]
    SeveralSheets { names: Vec<String> },
    #[error("there is no sheet {}, only {}", quoted(wanted), list(names))]
    NoSuchSheet { wanted: String, names: Vec<String> },
    #[error("the sheet reaches to {corner}, past the limit of {most} {what}; delete stray cells")]
    SheetTooLarge { corner: String, most: u64, what: &'static str },

    #[error("line {line}: a row may have {MAX_ROW_BYTES} bytes; is a quote left open?")]
    RowTooLong { line: usize },
    #[error("line {line}, column {column}: a quote is not closed where its cell ends")]
    StrayQuote { line: usize, column: usize },
    #[error("lines {line} to {last_line} look like rows, but quotes join them into one")]
    QuoteSpansRows { line: usize, last_line: usize },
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
    #[error("line {line} has nothing in any cell, and may be a row of NULLs or no row")]
    EmptyRow { line: usize },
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

    #[error("none is chosen of the table's {} columns: {}", names.len(), list(names))]
    NoneChosen { names: Vec<String> },
    #[error(transparent)]
    Column(#[from] hs_text::names::Error),
    #[error("column {} has the type {found}, which cannot be signed", quoted(column))]
    ColumnType { column: String, found: String },
    #[error("column {} is to be rounded, and is not chosen as one of numbers", quoted(column))]
    NotRoundable { column: String },

    #[error("line {line}, column {}: {} {fault}", quoted(column), quoted(text))]
    Cell { line: usize, column: String, text: String, fault: Fault },
}

/// What is wrong with one cell. `may_be_units` holds in a first row that has no number. A column
/// fits once it is rounded to `fitting` places.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields mean")]
pub enum Fault {
    #[error("is a missing value")]
    Missing { may_be_units: bool },
    #[error("is not a number")]
    NotANumber { may_be_units: bool, column: Looks },
    #[error("may be data or stand for a missing value")]
    MayBeMissing,
    #[error("may be a label or a ditto mark")]
    MayBeDitto,
    #[error("is a percentage, which may count as points or as a fraction")]
    Percentage,
    #[error("is not a number with the decimal mark \"{}\"", mark.symbol())]
    WrongMark { mark: Mark },
    #[error("has another decimal mark than line {other_line}")]
    MixedMarks { other_line: usize },
    #[error("is ambiguous: its \"{}\" may start a fraction or group thousands", mark.symbol())]
    AmbiguousMark { mark: Mark },
    #[error("is not in the unit of line {other_line}, which has {}", sign_or_none(other_unit))]
    MixedUnits { other_line: usize, other_unit: String },
    #[error("has more than {MAX_SCALE} decimal places")]
    TooFine { fitting: u32 },
    #[error("does not fit a 64-bit integer")]
    TooLarge,
    #[error("has more than 38 significant digits")]
    TooManyDigits,
    #[error(
        "does not fit a 64-bit integer at the {scale} decimal places that line {other_line} needs"
    )]
    TooLargeAtScale { scale: u32, other_line: usize, fitting: u32 },

    #[error("is unlike the {among} that fill nearly all of its column")]
    Stray { among: Values },
    #[error("has a leading zero as a code does, in a column of numbers with fractions or units")]
    MayBeCode,

    #[error("is one label too many: a column may have {MAX_LABELS} public ones")]
    TooManyLabels,
    #[error("is neither true nor false")]
    NotABoolean,
    #[error("is too long: a label may have {MAX_LABEL_BYTES} bytes")]
    LabelTooLong,
    #[error("has a byte that is not valid in the encoding")]
    Undecodable,
    #[error("is a formula's error")]
    FormulaError,
    #[error("is a formula whose result was not saved")]
    NoResult,

    #[error("is not a date in a usual form")]
    NotADate,
    #[error("is not a date in the form of the cells above it, from line {other_line} on")]
    OtherDateForm { other_line: usize },
    /// Each of `formats` fits the whole column.
    #[error("is a date whose column leaves its form in doubt")]
    DateInDoubt { formats: Vec<String> },
    #[error("names a time zone, and has no offset from UTC")]
    NamedZone,
    #[error("has a sixtieth second, and times are kept without leap seconds")]
    SixtiethSecond,
    #[error("is finer than a microsecond, to which times are kept")]
    FractionOfSecond,
    #[error("is outside the years 1 to 9999")]
    OutsideCalendar,
    #[error("cannot be compared with line {other_line}: only one of them has an offset from UTC")]
    MixedOffsets { other_line: usize },
}

/// What most of a column's first cells look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Looks {
    Numbers,
    Dates,
    Labels,
}

/// A type other than labels that a column's cells may show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Values {
    Numbers,
    Booleans,
    Dates,
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Values::Numbers => "numbers",
            Values::Booleans => "booleans",
            Values::Dates => "dates",
        })
    }
}

fn list(names: &[String]) -> String {
    quoted_list(names.iter().map(String::as_str))
}

fn sign_or_none(unit: &str) -> String {
    if unit.is_empty() { "no sign".into() } else { quoted(unit) }
}

impl Fault {
    pub(crate) fn at(self, line: usize, column: &str, text: &str) -> Error {
        Error::Cell { line, column: column.to_owned(), text: text.to_owned(), fault: self }
    }
}

impl Limit {
    pub(crate) fn passed(self, most: impl TryInto<u64>, line: Option<usize>) -> Error {
        Error::OverLimit { limit: self, most: most.try_into().unwrap_or(u64::MAX), line }
    }
}
