//! Constants: decimal numbers, labels and dates.

use hs_query::{BigRational, Value};
use jiff::{
    SignedDuration, Span,
    civil::{Date, DateTime},
};
use num_bigint::BigInt;
use sqlparser::ast::{self, Expr, Spanned};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, error::over_limit, limits};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const NOT_A_DATE: &str = "is not a date of the form 2024-12-31";
const NOT_A_TIME: &str = "is not a time of the form 2024-12-31 23:59:00, with no time zone";

pub(crate) fn literal(source: &Expr, literal: &ast::Value) -> Result<Value, Error> {
    match literal {
        ast::Value::Null => Ok(Value::Null),
        ast::Value::Boolean(truth) => Ok(Value::Bool(*truth)),
        ast::Value::Number(text, false) => number(source, text).map(Value::Number),
        ast::Value::SingleQuotedString(text) => Ok(Value::Label(text.nfc().collect())),
        _ => Err(Error::not_served("this kind of constant", source)),
    }
}

pub(crate) fn number(source: &Expr, text: &str) -> Result<BigRational, Error> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().unwrap_or(i32::MAX);
    if whole.len() + fraction.len() + exponent.unsigned_abs() as usize > limits::DIGITS {
        return Err(Error::at(
            source.span().start,
            over_limit("digits in a constant", limits::DIGITS),
        ));
    }
    let digits = format!("{whole}{fraction}").parse::<BigInt>();
    let digits = digits.map_err(|_| Error::misused(source, "is not a decimal number"))?;
    Ok(BigRational::from(BigInt::from(10)).pow(exponent - fraction.len() as i32) * digits)
}

/// The date in `text`, which may have a time only `with_time`.
pub(crate) fn moment(source: &Expr, text: &str, with_time: bool) -> Result<Value, Error> {
    let fault = || Error::misused(source, if with_time { NOT_A_TIME } else { NOT_A_DATE });
    // jiff would drop an offset from UTC, and a time after a date.
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let plain = date.bytes().all(|c| c.is_ascii_digit() || c == b'-')
        && date.len() == "2024-12-31".len()
        && time.bytes().all(|c| c.is_ascii_digit() || b":.".contains(&c));
    if !plain || !(with_time || time.is_empty()) {
        return Err(fault());
    }
    if !with_time {
        let since =
            DateTime::from(text.parse::<Date>().map_err(|_| fault())?).duration_since(EPOCH);
        return Ok(Value::Date(since.as_hours() / 24));
    }
    let time: DateTime = text.parse().map_err(|_| fault())?;
    Ok(Value::Timestamp(time.duration_since(EPOCH).as_micros() as i64))
}

/// The time so many `months` and then `microseconds` after `start`, if the calendar has it.
pub(crate) fn moved(start: &Value, months: i64, microseconds: i64) -> Option<Value> {
    let start = match *start {
        Value::Date(days) => SignedDuration::from_hours(24 * days),
        Value::Timestamp(time) => SignedDuration::from_micros(time),
        _ => return None,
    };
    let later =
        EPOCH.checked_add(start).ok()?.checked_add(Span::new().try_months(months).ok()?).ok()?;
    let end = later.checked_add(SignedDuration::from_micros(microseconds)).ok()?;
    Some(Value::Timestamp(end.duration_since(EPOCH).as_micros() as i64))
}
