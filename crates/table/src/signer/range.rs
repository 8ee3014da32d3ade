//! The public range that a signer declares for a column.

use std::ops::RangeInclusive;
use std::str::FromStr;

use hs_reader::{Column, Delimiter, Kind, Mark, Request};
use hs_text::quoted;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::function;

/// The least and the greatest value that a column may hold, which every proof shows. It parses
/// from `grade=0..4.0` or `day=2024-01-01..2024-12-31`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Range {
    /// The column's name.
    pub column: String,
    /// A number with a decimal point, or a date in ISO 8601.
    pub low: String,
    /// Likewise.
    pub high: String,
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Range> {
        let parts =
            text.rsplit_once('=').and_then(|(name, ends)| Some((name, ends.split_once("..")?)));
        let (column, (low, high)) =
            parts.ok_or_else(|| Error::Range("a range is written as grade=0..4.0".into()))?;
        Ok(Range { column: column.into(), low: low.into(), high: high.into() })
    }
}

impl Range {
    /// The integers of `column` that it holds.
    pub(super) fn of(&self, column: &Column) -> Result<RangeInclusive<i64>> {
        let fault =
            |why: &str| Error::Range(format!("the range of {} {why}", quoted(&column.name)));
        let (mut request, noun) = (Request::default(), "two numbers of 64 bits, as in 0..4.5");
        let noun = match column.kind {
            Kind::Category(_) => return Err(fault("cannot be given, as it is that of its labels")),
            Kind::Number => noun,
            Kind::Date | Kind::DateTime => {
                request.dates = vec!["end".into()];
                "two dates, as in 2024-01-01..2024-12-31"
            }
        };
        request.options.header = true;
        request.options.decimal = Some(Mark::Point);
        request.options.delimiter = Some(Delimiter::Byte(b'\t'));
        // Each end is read as a table of one cell, and measured in the column's own unit.
        let end = |text: &str| {
            let table = hs_reader::read(format!("end\n{text}\n").as_bytes(), &request).ok();
            match table.as_ref().map(|table| (&table.columns[0], &table.columns[0].values[..])) {
                Some((end, &[value])) => Ok(unit(end) / unit(column) * BigInt::from(value)),
                _ => Err(fault(&format!("must be {noun}"))),
            }
        };
        let (low, high) = (end(&self.low)?.ceil(), end(&self.high)?.floor());
        match low.to_i64().zip(high.to_i64()) {
            Some((low, high)) if low <= high => Ok(low..=high),
            Some(_) => Err(fault("is empty")),
            None => Err(fault("does not fit 64 bits at the column's scale")),
        }
    }
}

/// What 1 is worth in a column: a number, or seconds.
fn unit(column: &Column) -> BigRational {
    match column.kind {
        Kind::Date => BigInt::from(86_400).into(),
        _ => function::unit(column.scale),
    }
}
