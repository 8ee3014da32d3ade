//! The options that settle what a table leaves open.

use std::str::FromStr;

use hs_text::names::Selector;
use hs_text::quoted;

use crate::error::Error;
use crate::limits::MAX_SCALE;
use crate::moment;
use crate::number::Mark;

/// How to read a table. What is not given here is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The file's encoding in place of UTF-8, unless it starts with a byte order mark.
    pub encoding: Option<Encoding>,
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// What encloses a cell that holds a delimiter or a line end. Double quotes do if nothing is
    /// given, but then they may not join lines that look like rows.
    pub quote: Option<Quote>,
    /// The ASCII sign, usually `\`, that makes a quote or a delimiter after it plain text.
    pub escape: Option<u8>,
    /// The decimal mark. The other one may then group thousands.
    pub decimal: Option<Mark>,
    /// The table has a row of column names, even if they look like numbers.
    pub header: bool,
    /// The table has no row of column names.
    pub no_header: bool,
    /// Each row starts with its name, for which the header has no cell. That is column 1.
    pub row_names: bool,
    /// Lines that are not data. A row is left out if it starts on one.
    pub skip_lines: Vec<Lines>,
    /// More ways to write a missing cell. Words match in any ASCII case, and numbers by value.
    pub missing_values: Vec<String>,
    /// Cells that look like markers and are data. Labels match exactly, and numbers by value.
    pub literals: Vec<String>,
    /// What a percentage is worth.
    pub percent: Option<Percent>,
    /// Whether a row with nothing in any cell is a row. It must be said if missing cells are kept.
    pub empty_rows: Option<EmptyRows>,
    /// Rows that look like totals are data.
    pub keep_totals: bool,
    /// Rows with too few cells lack only their last ones.
    pub short_rows: bool,
    /// Round numbers to this many decimal places, ties to even.
    pub round: Option<u32>,
    /// The places for single columns of numbers, which override [`round`](Self::round).
    pub round_columns: Vec<(Selector, u32)>,
    /// How dates are written, as for `strptime`: `%d/%m/%Y %H:%M`. A column takes the one that fits.
    pub date_formats: Vec<String>,
    /// The name of the sheet to read. A workbook needs it if several sheets have cells.
    pub sheet: Option<String>,
}

/// What `12%` is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Percent {
    /// 12
    Points,
    /// 0.12
    Fraction,
}

/// What a row with nothing in any cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum EmptyRows {
    /// No row.
    Skip,
    /// A row of missing cells.
    Keep,
}

fn bad(text: &str) -> Error {
    Error::BadOption(text.to_owned())
}

impl Options {
    /// Refuses options that no table could satisfy.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.no_header && (self.header || self.row_names) {
            return Err(bad("the table is said both to have a header and to have none"));
        }
        let mut places = self.round_columns.iter().map(|(_, places)| *places).chain(self.round);
        if places.any(|places| places > MAX_SCALE) {
            return Err(Error::BadOption(format!("a number may have {MAX_SCALE} decimal places")));
        }
        let delimiter = self.delimiter.map(Delimiter::byte);
        let signs: Vec<u8> =
            [delimiter, self.quote_byte(), self.escape].into_iter().flatten().collect();
        let is_repeated = (1..signs.len()).any(|at| signs[..at].contains(&signs[at]));
        if is_repeated || !delimiter.into_iter().chain(self.escape).all(is_free) {
            return Err(bad(
                "the delimiter, the quote and the escape must be different ASCII signs",
            ));
        }
        match self.date_formats.iter().find(|format| !moment::is_readable(format)) {
            Some(format) => Err(Error::BadOption(format!(
                "no date can be read as {}: a format needs a day, a month and a year, and %z for \
                 an offset from UTC, as in %d/%m/%Y %H:%M %z",
                quoted(format)
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn quote_byte(&self) -> Option<u8> {
        match self.quote {
            None | Some(Quote::Double) => Some(b'"'),
            Some(Quote::Single) => Some(b'\''),
            Some(Quote::None) => None,
        }
    }

    pub(crate) fn leaves_out(&self, line: usize) -> bool {
        self.skip_lines.iter().any(|lines| (lines.first..=lines.last).contains(&line))
    }

    pub(crate) fn is_literal(&self, cell: &str) -> bool {
        self.literals.iter().any(|literal| literal.trim() == cell)
    }
}

/// Whether the byte is a character that no plain number and no line end contains.
fn is_free(byte: u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"\"\r\n.+-".contains(&byte)
}

/// A text encoding, parsed from a label of the WHATWG Encoding Standard such as `shift_jis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Encoding, Error> {
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Encoding).ok_or_else(|| {
            Error::BadOption(format!(
                "{} is no known encoding; use a label such as utf-8, utf-16le, windows-1251, \
                 macintosh, shift_jis or gbk",
                quoted(label)
            ))
        })
    }
}

/// What separates cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// One ASCII character that no number contains.
    Byte(u8),
    /// Any run of spaces and tabs. At either end of a line it separates nothing.
    Whitespace,
}

impl Delimiter {
    pub(crate) fn byte(self) -> u8 {
        match self {
            Delimiter::Byte(byte) => byte,
            Delimiter::Whitespace => b' ',
        }
    }
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Delimiter, Error> {
        Ok(Delimiter::Byte(match text.as_bytes() {
            b"whitespace" => return Ok(Delimiter::Whitespace),
            b"comma" => b',',
            b"semicolon" => b';',
            b"tab" | b"\\t" => b'\t',
            b"space" => b' ',
            &[byte] if is_free(byte) => byte,
            _ => {
                return Err(bad("use comma, semicolon, tab, space, whitespace, or one character \
                                that no number contains"));
            }
        }))
    }
}

/// What encloses a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Quote {
    /// `"a, b"`
    #[cfg_attr(feature = "clap", value(alias = "\""))]
    Double,
    /// `'a, b'`
    #[cfg_attr(feature = "clap", value(alias = "'"))]
    Single,
    /// Nothing does, and a quote is a character like any other.
    None,
}

/// A run of line numbers from 1, parsed from `2` or `1-3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    first: usize,
    last: usize,
}

impl FromStr for Lines {
    type Err = Error;

    fn from_str(text: &str) -> Result<Lines, Error> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(Lines { first, last }),
            _ => Err(bad("use a line number from 1, or a range such as 1-3")),
        }
    }
}
