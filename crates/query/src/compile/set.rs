//! Sets of cells. Every test of one column is such a set, so a reversed range is just empty.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{
    Column, Comparison, Error, Kind, Value,
    value::{DAY, MICROSECONDS},
};

/// Half-open runs `start..end` of cells less the offset. They ascend, and no two touch.
pub(crate) type Runs = Vec<(u128, u128)>;

/// Some of the cells that one column admits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet {
    pub runs: Runs,
    pub missing: bool,
}

/// How many different values the column admits.
pub(crate) fn size(column: &Column) -> u128 {
    u128::from(column.span()) + 1
}

impl CellSet {
    /// The values that are in any of these runs, which may be empty or overlap.
    pub fn new(mut loose: Runs, missing: bool) -> Self {
        loose.retain(|(start, end)| start < end);
        loose.sort_unstable();
        let mut runs: Runs = Vec::with_capacity(loose.len());
        for (start, end) in loose {
            match runs.last_mut() {
                Some(last) if start <= last.1 => last.1 = last.1.max(end),
                _ => runs.push((start, end)),
            }
        }
        Self { runs, missing }
    }

    /// The cells of which the comparison with `constant` is `outcome`, and so is not NULL.
    pub fn comparing(
        column: &Column,
        comparison: Comparison,
        constant: &Value,
        outcome: bool,
    ) -> Result<Self, Error> {
        let Some((first_equal, first_greater)) = locate(column, constant)? else {
            return Ok(Self::default());
        };
        let parts = [
            (Ordering::Less, (0, first_equal)),
            (Ordering::Equal, (first_equal, first_greater)),
            (Ordering::Greater, (first_greater, size(column))),
        ];
        let kept = parts.into_iter().filter(|(order, _)| comparison.holds(*order) == outcome);
        Ok(Self::new(kept.map(|(_, run)| run).collect(), false))
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        let (mut runs, mut missing) = (Vec::new(), false);
        for set in sets {
            runs.extend(set.runs);
            missing |= set.missing;
        }
        Self::new(runs, missing)
    }

    pub fn complement(&self, column: &Column) -> Self {
        let starts = [0].into_iter().chain(self.runs.iter().map(|run| run.1));
        let ends = self.runs.iter().map(|run| run.0).chain([size(column)]);
        Self::new(starts.zip(ends).collect(), !self.missing)
    }
}

/// How many of the column's values are below `constant`, and how many are not above it.
/// Nothing is either, if it is NULL.
fn locate(column: &Column, constant: &Value) -> Result<Option<(u128, u128)>, Error> {
    let ratio =
        |numerator: BigInt, denominator: i64| BigRational::new(numerator, denominator.into());
    let in_cells = match (&column.kind, constant) {
        (_, Value::Null) => return Ok(None),
        (Kind::Number(scale), Value::Number(number)) => number * BigInt::from(10).pow(*scale),
        (Kind::Boolean, Value::Bool(truth)) => ratio((*truth).into(), 1),
        (Kind::Date, Value::Date(days)) => ratio((*days).into(), 1),
        (Kind::Date, Value::Timestamp(time)) => ratio((*time).into(), DAY * MICROSECONDS),
        (Kind::Timestamp, Value::Date(days)) => ratio(BigInt::from(*days) * DAY, 1),
        (Kind::Timestamp, Value::Timestamp(time)) => ratio((*time).into(), MICROSECONDS),
        (Kind::Category(labels), Value::Label(label)) => match labels.binary_search(label) {
            Ok(rank) => ratio(rank.into(), 1),
            // A label that the column lacks falls between two that it has.
            Err(next) => ratio(BigInt::from(2 * next) - 1, 2),
        },
        _ => return Err(Error::wrong_type(column, constant.noun())),
    };
    let clamp = |cell: BigInt| {
        let offset = (cell - column.min).clamp(BigInt::ZERO, size(column).into());
        u128::try_from(offset).expect("it was clamped to a u128")
    };
    Ok(Some((clamp(in_cells.ceil().to_integer()), clamp(in_cells.floor().to_integer() + 1))))
}
