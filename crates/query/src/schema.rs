//! What a signed table says about itself, and a query is typed against. All of it is public.
//! [`Strands`](crate::Strands) says how a scheme lays the same columns out.

use std::{ops::RangeInclusive, sync::Arc};

use hs_core::wire::bounded;
use serde::{Deserialize, Serialize};

use crate::{Error, error::at_most, limits, value::DAY};

/// 0001-01-01 and 9999-12-31, which tables use for "always" and "never", in days since 1970.
const FIRST_DAY: i64 = -719_162;
const LAST_DAY: i64 = 2_932_896;

/// What the integers of a column stand for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A decimal number times `10^scale`, with this scale.
    Number(u32),
    /// A rank among these labels, which ascend by code point.
    Category(#[serde(deserialize_with = "bounded::<_, _, { limits::LABELS }>")] Vec<String>),
    /// Days since 1970-01-01.
    Date,
    /// Seconds since 1970-01-01 00:00:00, in no time zone.
    Timestamp,
}

impl Kind {
    /// The kind in a plural noun, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "numbers",
            Self::Category(_) => "labels",
            Self::Date | Self::Timestamp => "dates",
        }
    }
}

/// The description of one column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// The name.
    pub name: String,
    /// What its integers stand for.
    pub kind: Kind,
    /// No cell is less.
    pub min: i64,
    /// No cell is greater.
    pub max: i64,
    /// Whether it can be compared, grouped and ranked, which makes signing dearer.
    pub steps: bool,
    /// Whether a cell may be missing.
    pub nullable: bool,
}

impl Column {
    /// A column with steps and no missing cell, whose integers are in `range`. The range is
    /// public, so never take it from the exact extremes: see [`Self::covering`].
    pub fn new(name: impl Into<String>, kind: Kind, range: RangeInclusive<i64>) -> Self {
        let (min, max) = range.into_inner();
        Self { name: name.into(), kind, min, max, steps: true, nullable: false }
    }

    /// A column with steps for these cells, whose range says little about them. A category ranges
    /// over its labels. Any other range holds 0 and is rounded outwards to a power of 16, or to the
    /// end of the calendar.
    pub fn covering(name: impl Into<String>, kind: Kind, cells: &crate::Cells) -> Self {
        let range = match &kind {
            Kind::Category(labels) => 0..=(labels.len() as i64 - 1).max(0),
            _ => {
                let extremes = |(min, max): (i64, i64), &x: &i64| (min.min(x), max.max(x));
                let (min, max) = cells.values().iter().fold((0, 0), extremes);
                let (low, high) = (if min < 0 { !round_up(!min) } else { 0 }, round_up(max));
                let (first, last) = match kind {
                    Kind::Date => (FIRST_DAY, LAST_DAY),
                    Kind::Timestamp => (FIRST_DAY * DAY, (LAST_DAY + 1) * DAY - 1),
                    _ => (low, high),
                };
                let low = if min < first { low } else { low.max(first) };
                low..=if max > last { high } else { high.min(last) }
            }
        };
        Self { nullable: cells.missing().is_some(), ..Self::new(name, kind, range) }
    }

    /// Whether the column could hold this cell.
    pub fn admits(&self, cell: Option<i64>) -> bool {
        cell.map_or(self.nullable, |value| (self.min..=self.max).contains(&value))
    }

    /// The greatest cell less the least.
    pub(crate) fn span(&self) -> u64 {
        self.max.abs_diff(self.min)
    }

    pub(crate) fn fault(&self, reason: &'static str) -> Error {
        Error::BadColumn { column: self.name.clone(), reason }
    }

    fn check(&self) -> Result<(), Error> {
        let within = |bits: u32| -(1 << bits) <= self.min && self.max < 1 << bits;
        let fault = match &self.kind {
            _ if self.min > self.max => "its range is empty",
            Kind::Number(scale) => {
                return at_most(*scale as usize, limits::SCALE as usize, "decimal places");
            }
            Kind::Category(labels) if !labels.is_sorted_by(|a, b| a < b) => {
                "its labels do not strictly ascend"
            }
            Kind::Category(labels)
                if self.min != 0 || self.span() >= labels.len().max(1) as u64 =>
            {
                "its range is not that of its labels"
            }
            Kind::Category(labels) => return at_most(labels.len(), limits::LABELS, "labels"),
            Kind::Date if !within(24) => "its range is over 45,000 years from 1970",
            Kind::Timestamp if !within(40) => "its range is over 34,000 years from 1970",
            Kind::Date | Kind::Timestamp => return Ok(()),
        };
        Err(self.fault(fault))
    }
}

pub(crate) fn hex_digits(value: u64) -> u32 {
    (value | 1).ilog2() / 4 + 1
}

/// The least `16^k − 1` that is at least `value`, as far as an `i64` goes.
fn round_up(value: i64) -> i64 {
    (u64::MAX >> (64 - 4 * hex_digits(value as u64))).min(i64::MAX as u64) as i64
}

/// A table's columns and its number of rows. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Schema {
    columns: Arc<[Column]>,
    rows: usize,
}

#[derive(Serialize, Deserialize)]
struct Stored(
    #[serde(deserialize_with = "bounded::<_, _, { limits::COLUMNS }>")] Vec<Column>,
    usize,
);

impl From<Schema> for Stored {
    fn from(schema: Schema) -> Self {
        Self(schema.columns.to_vec(), schema.rows)
    }
}

impl TryFrom<Stored> for Schema {
    type Error = Error;

    fn try_from(Stored(columns, rows): Stored) -> Result<Self, Error> {
        Self::new(columns, rows)
    }
}

impl Schema {
    /// Refuses an empty table, one past the [`limits`], and a column that contradicts itself.
    pub fn new(columns: Vec<Column>, rows: usize) -> Result<Self, Error> {
        if rows == 0 || columns.is_empty() {
            return Err(Error::EmptyTable);
        }
        at_most(rows, limits::ROWS, "rows")?;
        at_most(columns.len(), limits::COLUMNS, "columns")?;
        columns.iter().try_for_each(Column::check)?;
        Ok(Self { columns: columns.into(), rows })
    }

    /// The columns. Everything else names one by its index here.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The number of rows, which is at least 1.
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn column(&self, index: usize) -> Result<&Column, Error> {
        self.columns.get(index).ok_or(Error::NoColumn(index))
    }

    /// A column that can be compared, grouped and ranked.
    pub(crate) fn stepped(&self, index: usize) -> Result<&Column, Error> {
        let column = self.column(index)?;
        if column.steps { Ok(column) } else { Err(Error::NoSteps(column.name.clone())) }
    }
}
