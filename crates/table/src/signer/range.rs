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
    /// The decimal places that its ends are written with, which are the least that its column of
    /// numbers gets.
    pub(super) fn places(&self) -> Result<u32> {
        let ends = self.ends(&hs_query::Kind::Number(0))?;
        Ok(ends.iter().map(|end| end.written_places).fold(0, u32::max))
    }

    /// The integers that it holds, in a column that is signed as `kind`.
    pub(super) fn of(&self, kind: &hs_query::Kind) -> Result<RangeInclusive<i64>> {
        let signed_unit = match kind {
            hs_query::Kind::Number(scale) => function::unit(*scale),
            _ => BigInt::from(kind.tick().unwrap_or(1)).into(),
        };
        let measured = |end: Column| unit(&end) / &signed_unit * BigInt::from(end.values[0]);
        let [low, high] = self.ends(kind)?.map(measured);
        match low.ceil().to_i64().zip(high.floor().to_i64()) {
            Some((low, high)) if low <= high => Ok(low..=high),
            Some(_) => Err(self.fault("is empty")),
            None => Err(self.fault("does not fit 64 bits at the column's scale")),
        }
    }

    /// Each end, read as a table of one cell.
    fn ends(&self, kind: &hs_query::Kind) -> Result<[Column; 2]> {
        let mut request = Request::default();
        let noun = match kind {
            hs_query::Kind::Number(_) => "two numbers of 64 bits, as in 0..4.5",
            _ if kind.tick().is_some() => {
                request.dates = vec!["end".into()];
                "two dates, as in 2024-01-01..2024-12-31"
            }
            _ => return Err(self.fault("cannot be given, as only numbers and dates have one")),
        };
        request.options.header = true;
        request.options.decimal = Some(Mark::Point);
        request.options.delimiter = Some(Delimiter::Byte(b'\t'));
        let end = |text: &str| {
            let table = hs_reader::read(format!("end\n{text}\n").as_bytes(), &request).ok();
            let end =
                table.and_then(|mut table| table.columns.pop()).filter(|it| it.values.len() == 1);
            end.ok_or_else(|| self.fault(&format!("must be {noun}")))
        };
        Ok([end(&self.low)?, end(&self.high)?])
    }

    fn fault(&self, why: &str) -> Error {
        Error::Range(format!("the range of {} {why}", quoted(&self.column)))
    }
}

/// What 1 is worth in a column as it was read: a number, or microseconds.
fn unit(column: &Column) -> BigRational {
    tick(column).map_or_else(|| function::unit(column.scale), |tick| BigInt::from(tick).into())
}

/// For a column of dates as it was read, the microseconds that 1 stands for.
pub(super) fn tick(column: &Column) -> Option<i64> {
    match column.kind {
        Kind::Date => hs_query::Kind::Date.tick(),
        Kind::DateTime => hs_query::Kind::Timestamp.tick(),
        Kind::FineDateTime => hs_query::Kind::FineTimestamp.tick(),
        _ => None,
    }
}
