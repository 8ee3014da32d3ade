//! The type of a column. It is public, so it holds no facts about the cells.

use std::ops::RangeInclusive;

use crate::{
    Error,
    value::{DAY, MICROSECONDS},
};

/// 0001-01-01 and 9999-12-31, which tables use for "always" and "never", in days since 1970.
const FIRST_DAY: i64 = -719_162;
const LAST_DAY: i64 = 2_932_896;

/// What the integers of a column stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A decimal number times `10^scale`, with this scale.
    Number(u32),
    /// A rank among these public labels, which ascend by code point.
    Category(Vec<String>),
    /// A rank among the [labels of the cells](crate::Cells::labels), which stay hidden. The
    /// column's range is `0..=0`, and it has no steps.
    Text,
    /// 0 for false and 1 for true.
    Boolean,
    /// Days since 1970-01-01.
    Date,
    /// Seconds since 1970-01-01 00:00:00, in no time zone.
    Timestamp,
    /// Microseconds since then.
    FineTimestamp,
}

impl Kind {
    /// The kind in a plural noun, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "numbers",
            Self::Category(_) | Self::Text => "labels",
            Self::Boolean => "truth values",
            Self::Date | Self::Timestamp | Self::FineTimestamp => "dates",
        }
    }

    /// For dates and times, the microseconds that 1 stands for.
    pub fn tick(&self) -> Option<i64> {
        match self {
            Self::Date => Some(DAY * MICROSECONDS),
            Self::Timestamp => Some(MICROSECONDS),
            Self::FineTimestamp => Some(1),
            _ => None,
        }
    }
}

/// The description of one column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The name.
    pub name: String,
    /// What its integers stand for.
    pub kind: Kind,
    /// No cell is less.
    pub min: i64,
    /// No cell is greater.
    pub max: i64,
    /// Whether its digits are signed, which comparing, grouping and ranking need, but for text.
    pub steps: bool,
    /// Whether a cell may be missing.
    pub nullable: bool,
    /// Whether it is a key: no two rows have one cell. A join on a key is faster.
    pub unique: bool,
    /// Whether the [fields](crate::Field) of its dates are signed, so that reading one is free.
    pub calendar: bool,
}

impl Column {
    /// A column with steps and no missing cell, whose integers are in `range`. The range is
    /// public, so never take it from the exact extremes: see [`Self::covering`].
    pub fn new(name: impl Into<String>, kind: Kind, range: RangeInclusive<i64>) -> Self {
        let (min, max) = range.into_inner();
        let (steps, calendar) = (kind != Kind::Text, kind.tick().is_some());
        Self { name: name.into(), kind, min, max, steps, nullable: false, unique: false, calendar }
    }

    /// The column of this type that holds these cells. Numbers take 32 bits if they all fit, and
    /// otherwise 64, and dates run from the year 1 to 9999. It is nullable if a cell is missing.
    pub fn covering(name: impl Into<String>, kind: Kind, cells: &crate::Cells) -> Self {
        let range = match &kind {
            Kind::Number(_) if cells.values().iter().all(|&cell| i32::try_from(cell).is_ok()) => {
                i32::MIN.into()..=i32::MAX.into()
            }
            Kind::Number(_) => i64::MIN..=i64::MAX,
            Kind::Category(labels) => 0..=(labels.len() as i64 - 1).max(0),
            Kind::Text => 0..=0,
            Kind::Boolean => 0..=1,
            Kind::Date => FIRST_DAY..=LAST_DAY,
            Kind::Timestamp => FIRST_DAY * DAY..=(LAST_DAY + 1) * DAY - 1,
            Kind::FineTimestamp => {
                FIRST_DAY * DAY * MICROSECONDS..=(LAST_DAY + 1) * DAY * MICROSECONDS - 1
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
}

pub(crate) fn hex_digits(value: u64) -> u32 {
    (value | 1).ilog2() / 4 + 1
}
