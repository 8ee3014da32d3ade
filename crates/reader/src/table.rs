//! What the reader returns.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::request::Request;

/// The chosen columns. The reader returns at least one, all with the same rows. There is a
/// row unless the table [may be empty](crate::Request::may_be_empty).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// Numbers, hidden and public categories, dates and booleans, each in the order asked for.
    /// If [all](crate::Request::all) were asked for, they are in the order of the file.
    pub columns: Vec<Column>,
    /// Rows left out because a chosen cell was missing.
    pub skipped: usize,
    /// Rows of data that [`Options::skip_lines`](crate::Options::skip_lines) left out: every row
    /// below the header, whatever it holds, and any row above it that is shaped like data.
    pub left_out: usize,
    /// The fewest decimal places that a column of numbers was rounded to, if any was.
    pub rounded: Option<u32>,
    /// The line on which each row starts, from 1. In a sheet or a typed table it is the row's number.
    pub lines: Vec<usize>,
    /// What to tell the user, such as the form in which dates were read. None is a doubt. A note
    /// may quote the file, as an [`Error`] does.
    pub notes: Vec<String>,
}

/// One column, as an integer for each row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Column {
    /// As in the header, or `column 3`.
    pub name: String,
    /// A number is its value over `10^scale`. The reader takes the least scale that holds them all.
    pub scale: u32,
    /// The most decimal places that a cell is written with, trailing zeros included, but no more than
    /// it was rounded to. Unlike the scale, that does not follow from the values. It is 6 for times
    /// if one is written with a fraction of a second, even `.000`.
    pub written_places: u32,
    /// A value for each row, and 0 for NULL.
    pub values: Vec<i64>,
    /// What the values mean.
    pub kind: Kind,
    /// The rows that are NULL, from 0 and ascending.
    pub nulls: Vec<usize>,
    /// Whether NULLs were allowed, whether or not there are any.
    pub allows_nulls: bool,
    /// Whether the signer publishes its labels.
    pub has_public_labels: bool,
    /// The currency or percent sign that the numbers carry.
    pub unit: Option<String>,
}

/// What a column's values mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Decimals, at the column's scale.
    Number,
    /// Places in this list of labels, which are distinct, in NFC and ordered by code point.
    Category(Vec<String>),
    /// 0 for false and 1 for true.
    Boolean,
    /// Days since 1970-01-01.
    Date,
    /// Seconds since 1970-01-01 00:00:00, without leap seconds.
    DateTime,
    /// Microseconds since then, where some time is not a whole second.
    FineDateTime,
}

impl Column {
    /// A column of the numbers `values[i] / 10^scale`, none of them NULL.
    pub fn new(name: impl Into<String>, scale: u32, values: Vec<i64>) -> Column {
        let name = name.into();
        Column {
            name,
            scale,
            written_places: scale,
            values,
            kind: Kind::Number,
            nulls: Vec::new(),
            allows_nulls: false,
            has_public_labels: false,
            unit: None,
        }
    }

    /// The rows that are not NULL.
    pub(crate) fn present_rows(&self) -> impl Iterator<Item = usize> {
        let mut nulls = self.nulls.iter().peekable();
        (0..self.values.len()).filter(move |row| nulls.next_if_eq(&row).is_none())
    }
}

impl Table {
    /// A table that comes from no file. Its rows are those of the first column, on lines 1, 2, ….
    pub fn new(columns: Vec<Column>) -> Table {
        let lines = (1..=columns.first().map_or(0, |column| column.values.len())).collect();
        Table { columns, skipped: 0, left_out: 0, rounded: None, lines, notes: Vec::new() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn check_has_rows(&self, request: &Request) -> Result<(), Error> {
        match (self.rows(), self.skipped) {
            _ if request.may_be_empty => Ok(()),
            (0, 0) => Err(Error::NoRows),
            (0, skipped) => Err(Error::AllSkipped { skipped }),
            _ => Ok(()),
        }
    }

    /// The bits in the largest magnitude, and at least 1.
    pub fn value_bits(&self) -> u32 {
        let values = self.columns.iter().flat_map(|column| &column.values);
        values.map(|value| value.unsigned_abs()).fold(1, u64::max).ilog2() + 1
    }

    /// All values, one column after another.
    pub fn values(&self) -> Vec<i64> {
        self.columns.iter().flat_map(|column| &column.values).copied().collect()
    }
}
