//! The flags that settle what a table leaves open.

use hs_reader::{
    Delimiter, EmptyRows, Encoding, Lines, MAX_SCALE, Mark, Options, Percent, Quote, Selector,
};

/// How to read a table. Everything here is worked out from the file unless it is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct ReadFlags {
    /// The sheet of a workbook, if several have cells
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The file's encoding if it is not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// What separates cells: comma, semicolon, tab, space, whitespace or any one character
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,
    /// What encloses a cell
    #[arg(long, value_name = "KIND")]
    quote: Option<Quote>,
    /// The character that makes a quote or a delimiter plain text, usually '\'
    #[arg(long, value_name = "CHAR", value_parser = parse_escape)]
    escape: Option<u8>,
    /// The decimal mark; the other one may then group thousands
    #[arg(long, value_name = "MARK", alias = "decimal-mark")]
    decimal: Option<Mark>,
    /// The table has a row of column names, even if they look like numbers
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The table has no row of column names
    #[arg(long)]
    no_header: bool,
    /// Each row starts with its name, for which the header has no cell
    #[arg(long, conflicts_with = "no_header")]
    row_names: bool,
    /// Lines that are not data, such as units or totals: 2 or 1-3,40
    #[arg(long, value_name = "LINES", value_delimiter = ',')]
    skip_lines: Vec<Lines>,
    /// A word or a number that stands for a missing value, such as -9999; repeat for several
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    missing: Vec<String>,
    /// A cell that looks like a marker and is data, such as -9999 or NA; repeat for several
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    literal: Vec<String>,
    /// What 12% is worth
    #[arg(long, value_name = "AS")]
    percent: Option<Percent>,
    /// What a row with nothing in any cell is
    #[arg(long, value_name = "HOW")]
    empty_rows: Option<EmptyRows>,
    /// Rows that look like totals are data
    #[arg(long)]
    keep_totals: bool,
    /// Rows with too few cells lack only their last ones
    #[arg(long)]
    short_rows: bool,
    /// Round one column, or all, to this many decimal places, ties to even; repeat for several
    #[arg(long, value_name = "[COLUMN=]PLACES", value_parser = parse_round)]
    round: Vec<(Option<Selector>, u32)>,
    /// How dates are written, such as '%d/%m/%Y %H:%M'; repeat for columns that differ
    #[arg(long, value_name = "FORMAT")]
    date_format: Vec<String>,
}

fn parse_escape(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"backslash" => Ok(b'\\'),
        &[byte] => Ok(byte),
        _ => Err("use backslash, or one ASCII character"),
    }
}

/// A column's name may have an equals sign of its own.
fn parse_round(text: &str) -> Result<(Option<Selector>, u32), String> {
    let (column, places) = match text.rsplit_once('=') {
        Some((column, places)) => (Some(column.into()), places),
        None => (None, text),
    };
    match places.trim().parse() {
        Ok(places @ 0..=MAX_SCALE) => Ok((column, places)),
        _ => Err(format!("use 0 to {MAX_SCALE} places, as in --round price=2 or --round 2")),
    }
}

impl ReadFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.encoding = self.encoding;
        options.delimiter = self.delimiter;
        options.quote = self.quote;
        options.escape = self.escape;
        options.decimal = self.decimal;
        options.header = self.header;
        options.no_header = self.no_header;
        options.row_names = self.row_names;
        options.skip_lines = self.skip_lines.clone();
        options.missing_values = self.missing.clone();
        options.literals = self.literal.clone();
        options.percent = self.percent;
        options.empty_rows = self.empty_rows;
        options.keep_totals = self.keep_totals;
        options.short_rows = self.short_rows;
        for (column, places) in self.round.clone() {
            match column {
                Some(column) => options.round_columns.push((column, places)),
                None => options.round = Some(places),
            }
        }
        options.sheet = self.sheet.clone();
        options.date_formats = self.date_format.clone();
        options
    }
}
