//! Values of cells, and how they are written.

use std::{cmp::Ordering, fmt};

use hs_core::rng::hash;
use jiff::{SignedDuration, civil::DateTime};
use num_bigint::{BigInt, Sign};
use num_rational::BigRational;

use crate::{Kind, Number, Value};

/// In one second.
pub(crate) const MICROSECONDS: i64 = 1_000_000;
/// In seconds.
pub(crate) const DAY: i64 = 86_400;

impl Kind {
    /// The value of a cell that a column of this kind admits. Hidden text needs its
    /// [table](crate::Table::value).
    pub fn value(&self, cell: Option<i64>) -> Value {
        cell.map_or(Value::Null, |cell| match self {
            Self::Number(scale) => Value::Number(BigRational::new(cell.into(), ten_to(*scale))),
            Self::Category(labels) => {
                labels.get(cell as usize).map_or(Value::Null, |label| Value::Label(label.clone()))
            }
            Self::Text => Value::Null,
            Self::Boolean => Value::Bool(cell != 0),
            Self::Date => Value::Date(cell),
            Self::Timestamp => Value::Timestamp(cell.saturating_mul(MICROSECONDS)),
            Self::FineTimestamp => Value::Timestamp(cell),
        })
    }
}

impl Value {
    /// The number that it is, if it is one.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(fraction) => Some(fraction.clone().into()),
            Self::Root(square) => Some(Number::root(square.clone())),
            _ => None,
        }
    }

    /// The order of two values of one type. There is none if either is NULL.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let instant = |value: &Self| match *value {
            Self::Date(days) => Some(i128::from(days) * i128::from(DAY * MICROSECONDS)),
            Self::Timestamp(time) => Some(time.into()),
            _ => None,
        };
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => Some(left.cmp(right)),
            (Self::Label(left), Self::Label(right)) => Some(left.cmp(right)),
            (Self::Date(_) | Self::Timestamp(_), _) => Some(instant(self)?.cmp(&instant(other)?)),
            _ => Some(self.number()?.cmp(&other.number()?)),
        }
    }

    /// Its type in a plural noun, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Bool(_) => "truth values",
            Self::Number(_) => "numbers",
            Self::Root(_) => "square roots",
            Self::Label(_) => "labels",
            Self::Date(_) | Self::Timestamp(_) => "dates",
        }
    }
}

/// A number prints as a [`Number`] does, and a date in ISO 8601. **A label is written as it is**,
/// unescaped.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since_1970 = match self {
            Self::Null => return f.write_str("NULL"),
            Self::Bool(truth) => return truth.fmt(f),
            Self::Number(number) => return Number::from(number.clone()).fmt(f),
            Self::Root(square) => return Number::root(square.clone()).fmt(f),
            Self::Label(label) => return f.write_str(label),
            Self::Date(days) => SignedDuration::from_secs(days.saturating_mul(DAY)),
            Self::Timestamp(time) => SignedDuration::from_micros(*time),
        };
        match (self, DateTime::constant(1970, 1, 1, 0, 0, 0, 0).checked_add(since_1970)) {
            (_, Err(_)) => f.write_str("a date outside the years -9999 to 9999"),
            (Self::Date(_), Ok(time)) => write!(f, "{}", time.date()),
            (_, Ok(time)) => write!(f, "{time}"),
        }
    }
}

/// The bits of a [`label_number`].
pub const LABEL_BITS: u64 = 248;

/// What stands for a hidden label in a proof: its hash, which is the same in every table.
pub fn label_number(label: &str) -> BigInt {
    let digest = hash("hs 2 label", &[label.as_bytes()]);
    BigInt::from_bytes_le(Sign::Plus, &digest[..LABEL_BITS as usize / 8])
}

pub(crate) fn ten_to(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}
