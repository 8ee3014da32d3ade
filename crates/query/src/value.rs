//! Values of cells, and how they are written.

use std::fmt;

use jiff::{SignedDuration, civil::DateTime};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use crate::{Kind, Value};

/// In one second.
pub(crate) const MICROSECONDS: i64 = 1_000_000;
/// In seconds.
pub(crate) const DAY: i64 = 86_400;

/// Significant digits of a number whose decimal expansion does not end sooner.
const DIGITS: u32 = 20;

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

/// A number is exact if its decimal expansion ends, and otherwise correctly rounded to at least 20
/// significant digits. Dates are in ISO 8601. **A label is written as it is**, unescaped.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since_1970 = match self {
            Self::Null => return f.write_str("NULL"),
            Self::Number(number) => return f.write_str(&decimal(&(number * number.abs()))),
            Self::Root(square) => return f.write_str(&decimal(square)),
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

fn ten_to(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

/// The digits of the number that has the sign of `square`, and its magnitude for a square.
fn decimal(square: &BigRational) -> String {
    let (top, bottom) = (square.numer().abs(), square.denom());
    let rounded_down = |places: u32| (&top * ten_to(2 * places) / bottom).sqrt();
    let length = |n: BigInt| if n.is_zero() { 0 } else { n.to_string().len() as u32 };

    // If the expansion ends, then `bottom` is a square of twos and fives, so it does by here.
    let ends_by = (bottom.bits() / 2) as u32;
    let whole = rounded_down(ends_by);
    let exact = whole.pow(2) * bottom == &top * ten_to(2 * ends_by);
    let (digits, places) = if exact {
        (whole, ends_by)
    } else {
        let mut places = 0;
        while let missing @ 1.. = DIGITS.saturating_sub(length(rounded_down(places))) {
            places += missing;
        }
        ((rounded_down(places + 1) + 5) / 10, places)
    };

    let digits = format!("{digits:0>width$}", width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    let fraction = if exact { fraction.trim_end_matches('0') } else { fraction };
    let sign = if square.is_negative() { "-" } else { "" };
    format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
}
