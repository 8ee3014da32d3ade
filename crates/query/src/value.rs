//! Values of cells, and how they are written.

use std::{cmp::Ordering, fmt};

use jiff::{SignedDuration, civil::DateTime};
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{Kind, Number, Value};

/// In one second.
pub(crate) const MICROSECONDS: i64 = 1_000_000;
/// In seconds.
pub(crate) const DAY: i64 = 86_400;

impl Kind {
    /// The value of a cell that a column of this kind admits.
    pub fn value(&self, cell: Option<i64>) -> Value {
        cell.map_or(Value::Null, |cell| match self {
            Self::Number(scale) => Value::Number(BigRational::new(cell.into(), ten_to(*scale))),
            Self::Category(labels) => {
                labels.get(cell as usize).map_or(Value::Null, |label| Value::Label(label.clone()))
            }
            Self::Date => Value::Date(cell),
            Self::Timestamp => Value::Timestamp(cell.saturating_mul(MICROSECONDS)),
        })
    }

    /// The median of cells whose two middle ones are these.
    pub(crate) fn midway(&self, lower: i64, upper: i64) -> Value {
        match self {
            Self::Number(scale) => {
                Value::Number(BigRational::new(BigInt::from(lower) + upper, ten_to(*scale) * 2))
            }
            Self::Category(_) => self.value(Some(lower)),
            Self::Date => Value::Timestamp((lower + upper) * (DAY * MICROSECONDS / 2)),
            Self::Timestamp => Value::Timestamp((lower + upper) * (MICROSECONDS / 2)),
        }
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
            (Self::Label(left), Self::Label(right)) => Some(left.cmp(right)),
            (Self::Date(_) | Self::Timestamp(_), _) => Some(instant(self)?.cmp(&instant(other)?)),
            _ => Some(self.number()?.cmp(&other.number()?)),
        }
    }

    /// Its type in a plural noun, for messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Null => "NULL",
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

pub(crate) fn ten_to(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}
