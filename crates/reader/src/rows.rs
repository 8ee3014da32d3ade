//! Splitting text into rows.
//!
//! `csv-core` reads each cell. Driving it cell by cell shows each one's source, so that a stray
//! quote, which it would forgive, does not swallow the rows after it.

use csv_core::{ReadFieldResult, Terminator};

use crate::amount::is_amount;
use crate::error::Error;
use crate::limits::MAX_ROW_BYTES;
use crate::options::{Delimiter, Options};
use crate::row::{Role, Row};
use crate::text::Text;

/// How many rows the delimiter and the header are worked out from.
pub const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Dialect<'a> {
    pub delimiter: Delimiter,
    pub quote: Option<u8>,
    /// Whether the first line is such as `sep=;`.
    pub is_declared: bool,
    pub options: &'a Options,
}

/// The first rows of content.
pub struct Sample {
    pub rows: Vec<Row>,
    /// A fault in the quoting, which another delimiter might not meet.
    pub cut_short_by: Option<Error>,
}

/// A pass over the text from its start.
pub struct Rows<'a, 'input> {
    text: &'a mut Text<'input>,
    splitter: Splitter<'a>,
    is_last_pass: bool,
    at: usize,
    line: usize,
    row: Row,
}

impl<'a, 'input> Rows<'a, 'input> {
    pub fn new(text: &'a mut Text<'input>, dialect: &Dialect<'a>) -> Self {
        let splitter = Splitter::new(*dialect);
        Rows { text, splitter, is_last_pass: false, at: 0, line: 1, row: Row::default() }
    }

    /// A pass that lets go of the text behind it.
    pub fn last_pass(text: &'a mut Text<'input>, dialect: &Dialect<'a>) -> Self {
        Rows { is_last_pass: true, ..Rows::new(text, dialect) }
    }

    pub fn next(&mut self) -> Result<Option<&Row>, Error> {
        if self.is_last_pass {
            self.text.forget_before(self.at);
        }
        let ahead = self.text.ahead(self.at)?;
        if ahead.is_empty() {
            return Ok(None);
        }
        self.row.line = self.line;
        let (bytes, lines) = self.splitter.split(ahead, &mut self.row)?;
        self.at += bytes;
        self.line += lines;
        Ok(Some(&self.row))
    }

    pub fn sample(mut self) -> Result<Sample, Error> {
        let mut sample = Sample { rows: Vec::new(), cut_short_by: None };
        let mut bytes = 0;
        while sample.rows.len() < SAMPLE_ROWS && bytes < 4 * MAX_ROW_BYTES {
            // An error of the stream is one under every delimiter.
            self.text.ahead(self.at)?;
            match self.next() {
                Ok(Some(row)) if row.role == Role::Content => {
                    bytes += row.text.len() + row.width();
                    sample.rows.push(row.clone());
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(error) => {
                    sample.cut_short_by = Some(error);
                    break;
                }
            }
        }
        Ok(sample)
    }
}

struct Splitter<'a> {
    dialect: Dialect<'a>,
    parser: csv_core::Reader,
    /// The cells of the current row, without their quotes.
    cells: Vec<u8>,
}

impl<'a> Splitter<'a> {
    fn new(dialect: Dialect<'a>) -> Splitter<'a> {
        let mut parser = csv_core::ReaderBuilder::new()
            .delimiter(dialect.delimiter.byte())
            .terminator(Terminator::Any(b'\n'))
            .quoting(dialect.quote.is_some())
            .quote(dialect.quote.unwrap_or(b'"'))
            .escape(dialect.options.escape)
            .build();
        // An empty line first, or the parser would drop a byte order mark unseen.
        parser.read_field(b"\n", &mut [0]);
        Splitter { dialect, parser, cells: vec![0; MAX_ROW_BYTES + 2] }
    }

    /// Fills `row` from the start of `text`, and returns the bytes and the lines that it takes up.
    fn split(&mut self, text: &str, row: &mut Row) -> Result<(usize, usize), Error> {
        let input = &text.as_bytes()[..text.len().min(MAX_ROW_BYTES + 1)];
        let (length, quotes) = match self.read_cells(input, row) {
            Some(read) => read,
            None if input.len() < text.len() => return Err(Error::RowTooLong { line: row.line }),
            None => return Err(self.stray_quote(text, row.line, row.width() + 1)),
        };
        let source = &text[..length];
        row.text.clear();
        let cells = &self.cells[..row.ends.last().copied().unwrap_or(0)];
        row.text.push_str(str::from_utf8(cells).expect("only ASCII was taken out of UTF-8"));

        let lines = if quotes.any { source.matches('\n').count() } else { 1 };
        row.is_loosely_quoted = quotes.first_loose.is_some();
        row.may_have_escapes = quotes.any && self.may_have_escapes(source);
        if let Some(column) = quotes.first_loose {
            // Text after a closing quote harms nothing on a single line whose quotes pair up.
            let count = source.bytes().filter(|byte| Some(*byte) == self.dialect.quote).count();
            if lines > 1 || !count.is_multiple_of(2) {
                return Err(self.stray_quote(source, row.line, column));
            }
        }
        let swallows = lines > 1 && self.looks_like_rows(source, row.width());
        row.swallows_up_to = swallows.then_some(row.line + lines - 1);
        row.role = self.role(row, source);
        Ok((length, lines))
    }

    /// Reads up to the row's end and returns its length, or nothing if the input ends first.
    fn read_cells(&mut self, input: &[u8], row: &mut Row) -> Option<(usize, Quotes)> {
        let is_aligned = self.dialect.delimiter == Delimiter::Whitespace;
        let (mut read, mut written, mut quotes) = (0, 0, Quotes::default());
        row.ends.clear();
        loop {
            read += self.leading_spaces(&input[read..]);
            let rest = &input[read..];
            // The parser would skip an empty line, and aligned text has no empty last cell.
            if *rest.first()? == b'\n' && (read == 0 || is_aligned) {
                if row.ends.last() != Some(&written) {
                    row.ends.push(written);
                }
                self.parser.read_field(b"\n", &mut self.cells[written..]);
                return Some((read + 1, quotes));
            }
            let (outcome, taken, given) = self.parser.read_field(rest, &mut self.cells[written..]);
            let ReadFieldResult::Field { record_end } = outcome else { return None };
            let source = &rest[..taken - 1];
            (read, written) = (read + taken, written + given);
            if Some(rest[0]) == self.dialect.quote {
                quotes.any = true;
                if !self.closes_at_its_end(source) {
                    quotes.first_loose.get_or_insert(row.width() + 1);
                }
            } else if !record_end && self.ends_in_escape(source) {
                // The parser knows escapes only inside quotes. The cell goes on.
                self.cells[written - 1] = self.dialect.delimiter.byte();
                continue;
            }
            row.ends.push(written);
            if record_end {
                return Some((read, quotes));
            }
        }
    }

    /// The spaces that belong to no cell: those that align it, and those in `a, "b, c"`.
    fn leading_spaces(&self, rest: &[u8]) -> usize {
        if self.dialect.delimiter == Delimiter::Byte(b' ') {
            return 0;
        }
        let spaces = rest.iter().take_while(|byte| **byte == b' ').count();
        let opens_quote = rest.get(spaces).is_some_and(|next| Some(*next) == self.dialect.quote);
        if opens_quote || self.dialect.delimiter == Delimiter::Whitespace { spaces } else { 0 }
    }

    /// Whether the quote that opens a cell's source closes on its last byte.
    fn closes_at_its_end(&self, source: &[u8]) -> bool {
        let mut bytes = source[1..].iter();
        while let Some(&byte) = bytes.next() {
            if Some(byte) == self.dialect.options.escape {
                bytes.next();
            } else if byte == source[0] {
                match bytes.next() {
                    Some(&next) if next == byte => {}
                    after => return after.is_none(),
                }
            }
        }
        false
    }

    fn ends_in_escape(&self, source: &[u8]) -> bool {
        let Some(escape) = self.dialect.options.escape else { return false };
        source.iter().rev().take_while(|byte| **byte == escape).count() % 2 == 1
    }

    fn may_have_escapes(&self, source: &str) -> bool {
        let Some(quote) = self.dialect.quote else { return false };
        self.dialect.options.escape.is_none()
            && source.as_bytes().windows(2).any(|two| two == [b'\\', quote])
    }

    fn stray_quote(&self, source: &str, line: usize, column: usize) -> Error {
        if self.may_have_escapes(source.lines().next().unwrap_or(source)) {
            Error::EscapedQuote { line }
        } else {
            Error::StrayQuote { line, column }
        }
    }

    /// Whether two of the lines, split with no regard for quotes, have this width, and a number
    /// or a ditto mark.
    fn looks_like_rows(&self, source: &str, width: usize) -> bool {
        let is_aligned = self.dialect.delimiter == Delimiter::Whitespace;
        let is_row = |line: &&str| {
            let cells = line.split(char::from(self.dialect.delimiter.byte())).map(str::trim);
            let mut cells = cells.filter(|cell| !is_aligned || !cell.is_empty());
            cells.clone().count() == width && cells.any(|cell| cell == "\"" || is_amount(cell))
        };
        source.lines().filter(is_row).count() > 1
    }

    fn role(&self, row: &Row, source: &str) -> Role {
        let is_fence = row.width() == 1 && row.cell(0).starts_with("```");
        if is_fence || (self.dialect.is_declared && row.line == 1) {
            Role::Markup
        // A lone `""` is how a one-column file spells a missing cell.
        } else if row.used_width() == 0 && source.trim() != "\"\"" {
            Role::Empty
        } else if self.dialect.options.leaves_out(row.line) {
            Role::LeftOut
        } else {
            Role::Content
        }
    }
}

/// How the cells of a row are quoted.
#[derive(Default)]
struct Quotes {
    any: bool,
    /// The first column, from 1, that has text after its closing quote.
    first_loose: Option<usize>,
}
