//! Sets of cells. Every test of one column is such a set, so a reversed range is just empty.

use std::{cmp::Ordering, collections::BTreeMap, hash::Hash};

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{
    Bounds, Column, Comparison, Digits, Error, Input, MISSING, Schema, Wire,
    circuit::{Builder, ONE, ZERO},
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

    /// The cells of which a comparison with a constant is `outcome`. Those from `equal[0]` up to
    /// but not including `equal[1]` are equal to the constant.
    pub fn comparing(
        column: &Column,
        equal: [BigInt; 2],
        comparison: Comparison,
        outcome: bool,
    ) -> Self {
        let [first_equal, first_greater] = equal.map(|cell| {
            let offset = (cell - column.min).clamp(BigInt::ZERO, size(column).into());
            u128::try_from(offset).expect("it was clamped to a u128")
        });
        let parts = [
            (Ordering::Less, (0, first_equal)),
            (Ordering::Equal, (first_equal, first_greater)),
            (Ordering::Greater, (first_greater, size(column))),
        ];
        let kept = parts.into_iter().filter(|(order, _)| comparison.holds(*order) == outcome);
        Self::new(kept.map(|(_, run)| run).collect(), false)
    }

    /// The cells that are in `every` set, or else those that are in any.
    pub fn joined(sets: Vec<Self>, every: bool, column: &Column) -> Self {
        match every {
            true => Self::union(sets.iter().map(|set| set.complement(column))).complement(column),
            false => Self::union(sets),
        }
    }

    fn union(sets: impl IntoIterator<Item = Self>) -> Self {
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

/// The first integer that is not below `number`, and the first that is above it.
pub(crate) fn equal_to(number: &BigRational) -> [BigInt; 2] {
    [number.ceil().to_integer(), number.floor().to_integer() + 1]
}

impl<I: Clone + Eq + Hash + From<Input>> Builder<I> {
    /// 1 where `column` has a cell.
    pub fn present(&mut self, schema: &Schema, column: usize) -> Result<Wire, Error> {
        if !schema.column(column)?.nullable {
            return Ok(ONE);
        }
        Ok(self.input(Input::Present(column).into(), Bounds::new(0, 1)))
    }

    /// 1 where a column's cell is in `set`. Its degree is at most the column's digits.
    pub fn within(&mut self, schema: &Schema, index: usize, set: &CellSet) -> Result<Wire, Error> {
        let column = schema.column(index)?;
        let (values, missing) = (size(column), set.missing && column.nullable);
        if set.runs.is_empty() || set.runs == [(0, values)] {
            let present = self.present(schema, index)?;
            return Ok(match (set.runs.is_empty(), missing) {
                (true, false) => ZERO,
                (true, true) => {
                    let absent = self.sub(ONE, present);
                    self.boolean(absent)
                }
                (false, false) => present,
                (false, true) => ONE,
            });
        }
        // No cell is above the range, so a run that ends with the range may go on for free.
        let digits = Digits::of(schema.stepped(index)?).count();
        let stretch = |end: u128| if end == values { 1 << (4 * digits) } else { end };
        let runs: Runs = set.runs.iter().map(|&(start, end)| (start, stretch(end))).collect();
        Ok(self.by_digits(index, digits - 1, &runs, missing))
    }

    /// 1 where the number that the digits from `position` down spell is in `runs`.
    ///
    /// Each value of the leading digit leaves a set for the lower ones. For `x ≥ 0x35` that gives
    /// `[x₁ ≥ 4] + [x₁ = 3]·[x₀ ≥ 5]`. At most one summand is 1.
    fn by_digits(&mut self, column: usize, position: u32, runs: &Runs, missing: bool) -> Wire {
        let unit = 1u128 << (4 * position);
        let everything = vec![(0, unit)];
        let mut digits_by_rest = BTreeMap::<Runs, u32>::new();
        if missing {
            digits_by_rest.insert(everything.clone(), 1 << MISSING);
        }
        for digit in 0..16 {
            let (low, high) = (digit * unit, (digit + 1) * unit);
            let inside = runs.iter().filter(|(start, end)| *start < high && low < *end);
            let rest: Runs =
                inside.map(|&(start, end)| (start.max(low) - low, end.min(high) - low)).collect();
            if !rest.is_empty() {
                *digits_by_rest.entry(rest).or_default() |= 1 << digit;
            }
        }

        let mut summands = Vec::new();
        for (rest, set) in digits_by_rest {
            let here = self.input(Input::Digit { column, position, set }.into(), Bounds::new(0, 1));
            let lower = match rest == everything {
                true => ONE,
                false => self.by_digits(column, position - 1, &rest, false),
            };
            summands.push(self.mul(here, lower));
        }
        let sum = self.sum(summands);
        self.boolean(sum)
    }
}
