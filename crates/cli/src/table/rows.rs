//! Text as rows of trimmed cells, each with its line number.

use std::borrow::Cow;
use std::io::{Read, Take};

use anyhow::{Result, ensure};
use csv::StringRecord;

use super::number::is_number;
use super::options::Lines;
use crate::limits;

/// How many rows the delimiter and the header are worked out from.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which the row starts, from 1.
    pub line: usize,
    record: StringRecord,
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}')
}

impl Row {
    /// The cell, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        trimmed(self.record.get(column).unwrap_or(""))
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(trimmed)
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// The width without empty cells at the end.
    pub fn used_width(&self) -> usize {
        self.width() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn has_number(&self) -> bool {
        self.cells().any(is_number)
    }
}

/// Drops the spaces in `a, "b, c"`, which would keep the quotes from counting. Where the same
/// characters stand inside quotes, only a text cell changes.
pub fn close_up_quotes(text: &str, delimiter: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let mut closed = String::with_capacity(text.len());
    for piece in text.split_inclusive('"') {
        match piece.strip_suffix('"').map(|before| before.trim_end_matches(' ')) {
            Some(before) if before.ends_with([char::from(delimiter), '\n']) => {
                closed.extend([before, "\""]);
            }
            _ => closed.push_str(piece),
        }
    }
    closed.into()
}

/// The rows that hold anything and that the user did not leave out.
pub struct Rows<'a> {
    text: &'a str,
    reader: csv::Reader<Take<&'a [u8]>>,
    left_out: &'a [Lines],
    next_line: usize,
    row: Row,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: u8, left_out: &'a [Lines]) -> Rows<'a> {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = format.from_reader(text.as_bytes().take(0));
        Rows { text, reader, left_out, next_line: 1, row: Row::default() }
    }

    pub fn next(&mut self) -> Result<Option<&Row>> {
        loop {
            let start = self.reader.position().byte() as usize;
            let rest = &self.text.as_bytes()[start..];
            let blank = rest.iter().take_while(|byte| **byte == b'\n').count();
            let line = self.next_line + blank;
            // Without this, a quote that never closes would copy the rest of the file.
            let most = limits::ROW_BYTES;
            self.reader.get_mut().set_limit((blank + most + 2) as u64);
            if !self.reader.read_record(&mut self.row.record)? {
                return Ok(None);
            }
            let span = start + blank..self.reader.position().byte() as usize;
            ensure!(
                span.len() <= most + 1,
                "line {line}: a row may have {most} bytes; is a quote left open?"
            );
            let source = &self.text[span];
            self.next_line = line + source.bytes().filter(|byte| *byte == b'\n').count();
            self.row.line = line;
            if source.contains('"') {
                self.check_quotes(source)?;
            }
            if !self.is_padding(source) && !self.left_out.iter().any(|lines| lines.contains(line)) {
                return Ok(Some(&self.row));
            }
        }
    }

    /// The csv crate forgives a stray quote, and reads the rows after it into one cell.
    fn check_quotes(&self, source: &str) -> Result<()> {
        let mut rest = source;
        for (index, cell) in self.row.record.iter().enumerate() {
            let opens = rest.starts_with('"');
            let spelled = if opens { &format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell };
            if let Some(after) = rest.strip_prefix(spelled) {
                rest = after.get(1..).unwrap_or("");
                continue;
            }
            // Text after a closing quote, as in `"Big" Joe`, harms nothing on a single line.
            let one_line = !self.row.record.as_slice().contains('\n');
            ensure!(
                one_line && source.matches('"').count().is_multiple_of(2),
                "line {}, column {}: a quote is not closed where its cell ends; mend the file",
                self.row.line,
                index + 1
            );
            break;
        }
        Ok(())
    }

    /// An empty row or a Markdown fence. A lone `""` is how a one-column file spells a missing cell.
    fn is_padding(&self, source: &str) -> bool {
        let fence = self.row.width() == 1 && self.row.cell(0).starts_with("```");
        fence || (self.row.used_width() == 0 && source.trim_end() != "\"\"")
    }

    /// The first rows, and the error that cut them short if one did.
    pub fn sample(mut self) -> (Vec<Row>, Result<()>) {
        let mut rows = Vec::new();
        let mut bytes = 0;
        while rows.len() < SAMPLE_ROWS && bytes < 4 * limits::ROW_BYTES {
            match self.next() {
                Ok(Some(row)) => {
                    bytes += row.record.as_slice().len() + row.width();
                    rows.push(row.clone());
                }
                Ok(None) => break,
                Err(error) => return (rows, Err(error)),
            }
        }
        (rows, Ok(()))
    }
}
