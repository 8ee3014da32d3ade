//! One cell of a table whose columns have types.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use crate::number::{Decimal, Mark};

/// In nanoseconds.
pub const SECOND: i128 = 1_000_000_000;
/// In nanoseconds.
pub const DAY: i128 = 86_400 * SECOND;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    /// With the decimal places that it is written with.
    Number(Decimal, u32),
    /// A decimal of more than 38 significant digits, as far as a float shows it.
    Oversized(f64),
    Infinity {
        is_negative: bool,
    },
    Boolean(bool),
    Text(&'a str),
    /// Nanoseconds since 1970.
    Date(i128),
    DateTime(i128),
    /// Nanoseconds since midnight, or of a duration.
    Clock(i128),
}

impl Value<'_> {
    pub fn whole(number: impl Into<i128>) -> Value<'static> {
        Value::Number(Decimal::new(number.into(), 0), 0)
    }

    /// The shortest decimal that reads back as this float. pandas has NaN for a missing value.
    pub fn float(float: impl ryu::Float + Into<f64>) -> Value<'static> {
        let wide: f64 = float.into();
        match Decimal::parse(ryu::Buffer::new().format(float), Mark::Point) {
            Some(number) => Value::Number(number, number.places()),
            None if wide.is_nan() => Value::Null,
            None => Value::Infinity { is_negative: wide < 0.0 },
        }
    }
}

fn civil(nanoseconds: i128) -> Option<DateTime> {
    let seconds = i64::try_from(nanoseconds / SECOND).ok()?;
    let since = SignedDuration::new(seconds, (nanoseconds % SECOND) as i32);
    date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()
}

/// As a CSV file would have it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Value::Null => Ok(()),
            Value::Number(number, places) => {
                let zeros = places.saturating_sub(number.places()) as usize;
                let point = if zeros > 0 && number.places() == 0 { "." } else { "" };
                let zeros = if number.places() > 38 { 0 } else { zeros };
                write!(f, "{number}{point}{:0<zeros$}", "")
            }
            Value::Oversized(nearest) => write!(f, "{nearest:e}"),
            Value::Infinity { is_negative } => {
                f.write_str(if is_negative { "-inf" } else { "inf" })
            }
            Value::Boolean(truth) => write!(f, "{truth}"),
            Value::Text(text) => f.write_str(text),
            Value::Date(since) | Value::DateTime(since) => match civil(since) {
                Some(moment) if matches!(self, Value::Date(_)) => write!(f, "{}", moment.date()),
                Some(moment) => write!(f, "{} {}", moment.date(), moment.time()),
                None => write!(f, "day {}", since / DAY),
            },
            Value::Clock(nanoseconds) => {
                let sign = if nanoseconds < 0 { "-" } else { "" };
                let (seconds, rest) = (nanoseconds.abs() / SECOND, nanoseconds.abs() % SECOND);
                let fraction = Decimal::new(rest, -9).to_string();
                let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
                write!(f, "{sign}{hours:02}:{minutes:02}:{:02}{}", seconds % 60, &fraction[1..])
            }
        }
    }
}
