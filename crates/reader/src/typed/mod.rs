//! Tables whose columns have types, as Arrow holds them.
//!
//! Nothing is inferred here, and no value goes through text unless it is asked for as another type.
//! There are no titles and no totals, and a row's number stands for its line.

mod arrays;
mod choice;
mod column;
pub mod value;

use std::io;

use arrow_array::{ArrayRef, RecordBatchReader};

#[cfg(feature = "files")]
pub use self::arrays::plain;
use self::arrays::{Values, values};
pub use self::choice::Choice;
use self::choice::unlike_schema;
use self::column::Gatherer;
use self::value::Value;
use crate::error::{Error, Fault};
use crate::limits::{Limit, MAX_LABEL_BYTES, MAX_ROW_BYTES};
use crate::missing::Markers;
use crate::request::{Missing, Request};
use crate::table::Table;

/// The rows that are converted at a time.
pub const SLICE_ROWS: usize = 4096;

/// Reads the columns that `request` asks for from Arrow record batches.
///
/// Each column keeps its type and its NULLs, unless it is asked for as another type. A float is its
/// shortest decimal, and NaN is missing. The options that say how text is laid out do nothing.
pub fn read_arrow(batches: impl RecordBatchReader, request: &Request) -> Result<Table, Error> {
    request.check_without_sheets()?;
    let schema = batches.schema();
    let choice = Choice::new(&schema, request)?;
    let chosen = batches.map(|batch| choice.arrays(&batch.map_err(io::Error::other)?));
    read_arrays(chosen, &choice, request)
}

/// Each batch has the [arrays](Choice::arrays) of `choice`.
pub fn read_arrays(
    batches: impl Iterator<Item = Result<Vec<ArrayRef>, Error>>,
    choice: &Choice,
    request: &Request,
) -> Result<Table, Error> {
    let markers = Markers::new(&request.options)?;
    let columns = choice.columns.iter();
    let columns = columns.map(|it| Gatherer::new(it, request, &markers));
    let table = Table { notes: choice.notes.clone(), ..Table::new(Vec::new()) };
    let mut pass = Pass { request, columns: columns.collect(), table, rows: 0, text_bytes: 0 };
    for batch in batches {
        let arrays = batch?;
        let length = arrays[0].len();
        check_size(pass.rows.saturating_add(length), arrays.len(), request)?;
        for start in (0..length).step_by(SLICE_ROWS) {
            let rows = SLICE_ROWS.min(length - start);
            let slices: Vec<_> = arrays.iter().map(|array| array.slice(start, rows)).collect();
            let values = slices.iter().map(|slice| values(slice).ok_or_else(unlike_schema));
            pass.push(&values.collect::<Result<Vec<_>, _>>()?, rows)?;
        }
    }
    pass.finish()
}

/// Refuses a table of this size before its rows are read, as far as the size alone shows.
pub fn check_size(rows: usize, columns: usize, request: &Request) -> Result<(), Error> {
    let limits = request.limits;
    let keeps_all = request.missing != Missing::Skip && request.options.skip_lines.is_empty();
    if rows > limits.rows {
        Err(Limit::Rows.passed(limits.rows, None))
    } else if keeps_all && rows.saturating_mul(columns) > limits.values {
        Err(Limit::Values.passed(limits.values, None))
    } else {
        Ok(())
    }
}

/// The chosen values of the rows read so far.
struct Pass<'a> {
    request: &'a Request,
    columns: Vec<Gatherer<'a>>,
    /// Everything but the columns.
    table: Table,
    /// Skipped ones included.
    rows: usize,
    text_bytes: u64,
}

impl Pass<'_> {
    fn push(&mut self, columns: &[Values], rows: usize) -> Result<(), Error> {
        let Request { options, limits, .. } = self.request;
        let mut row = Vec::with_capacity(columns.len());
        for at in 0..rows {
            self.rows += 1;
            let line = self.rows;
            if options.leaves_out(line) {
                self.table.left_out += 1;
                continue;
            }
            row.clear();
            row.extend(columns.iter().map(|values| values(at)));
            self.count_text(&row, line)?;
            if self.is_skipped(&row, line)? {
                self.table.skipped += 1;
                continue;
            }
            if (self.table.rows() + 1) * row.len() > limits.values {
                return Err(Limit::Values.passed(limits.values, Some(line)));
            }
            for (column, value) in self.columns.iter_mut().zip(&row) {
                column.push(*value, line)?;
            }
            self.table.lines.push(line);
        }
        Ok(())
    }

    /// A dictionary holds a text once, and the work on it comes with every row.
    fn count_text(&mut self, row: &[Value], line: usize) -> Result<(), Error> {
        for (column, value) in self.columns.iter().zip(row) {
            let Value::Text(text) = value else { continue };
            if text.len() > MAX_ROW_BYTES {
                let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
                return Err(column.error(Fault::LabelTooLong, Value::Text(start), line));
            }
            self.text_bytes += text.len() as u64;
        }
        let most = self.request.limits.bytes;
        if self.text_bytes > most { Err(Error::UnpacksTooLarge { most }) } else { Ok(()) }
    }

    fn is_skipped(&self, row: &[Value], line: usize) -> Result<bool, Error> {
        if self.request.missing == Missing::Skip {
            for (column, value) in self.columns.iter().zip(row) {
                if column.is_lacking(*value, line)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn finish(self) -> Result<Table, Error> {
        let mut table = self.table;
        table.check_has_rows(self.request)?;
        for column in self.columns {
            column.finish(&mut table)?;
        }
        Ok(table)
    }
}
