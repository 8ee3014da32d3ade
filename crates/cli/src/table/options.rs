//! The flags that settle what a table leaves open.

use std::str::FromStr;

use super::number::Mark;
use crate::limits;

/// How to read a table. Everything here is worked out from the file unless it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Options {
    /// What separates cells: comma, semicolon, tab, space or any one character
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    pub delimiter: Option<u8>,
    /// The decimal mark; the other one may then group thousands
    #[arg(long, value_name = "MARK", alias = "decimal-mark")]
    pub decimal: Option<Mark>,
    /// The table has a row of column names, even if they look like numbers
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,
    /// The table has no row of column names
    #[arg(long)]
    pub no_header: bool,
    /// Lines that are not data, such as units or totals: 2 or 1-3,40
    #[arg(long, value_name = "LINES", value_delimiter = ',')]
    pub skip_lines: Vec<Lines>,
    /// Rows that look like totals are data
    #[arg(long)]
    pub keep_totals: bool,
    /// Rows with too few cells lack only their last ones
    #[arg(long)]
    pub short_rows: bool,
    /// Round to this many decimal places, ties to even
    #[arg(long, value_name = "PLACES")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(limits::SCALE)))]
    pub round: Option<u32>,
}

fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"comma" => Ok(b','),
        b"semicolon" => Ok(b';'),
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n.+-".contains(&byte) => Ok(byte),
        _ => Err("use comma, semicolon, tab, space, or one character that no number contains"),
    }
}

/// A run of line numbers, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    first: usize,
    last: usize,
}

impl Lines {
    pub const FIRST: Lines = Lines { first: 1, last: 1 };

    pub fn contains(self, line: usize) -> bool {
        (self.first..=self.last).contains(&line)
    }
}

impl FromStr for Lines {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Lines, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(Lines { first, last }),
            _ => Err("use a line number from 1, or a range such as 1-3"),
        }
    }
}
