//! The vectors that a sum-check runs over, read from their source a stretch at a time.

use std::ops::Range;

use hs_curve::{Multiplier, Scalar, WideSum, signed, traits::*};
use rayon::prelude::*;

use crate::{
    multilinear::{dot, eq, multipliers, powers},
    parameters::Layout,
};

/// The entries that are read at once, so that the work on them stays in the first cache.
const STRETCH: usize = 256;

/// Writes the entries from a row onwards. It is never asked for rows past the column's end.
type Source<'a, T> = Box<dyn Fn(usize, &mut [T]) + Send + Sync + 'a>;

/// One entry for each row, and zeros past the last.
pub(crate) struct Entries<'a, T> {
    rows: usize,
    source: Source<'a, T>,
}

impl<T: Copy + Default> Entries<'_, T> {
    /// Fills `out` with the entries from row `start`.
    pub fn read(&self, start: usize, out: &mut [T]) {
        let (real, padding) = out.split_at_mut(self.rows.saturating_sub(start).min(out.len()));
        if !real.is_empty() {
            (self.source)(start, real);
        }
        padding.fill(T::default());
    }

    fn stretch(&self, rows: Range<usize>) -> Vec<T> {
        let mut entries = vec![T::default(); rows.len()];
        self.read(rows.start, &mut entries);
        entries
    }

    fn constant(&self) -> Option<T>
    where
        T: PartialEq,
    {
        let first = self.stretch(0..1)[0];
        let stretch = |start: usize| self.stretch(start..self.rows.min(start + STRETCH));
        let mut stretches = (0..self.rows).step_by(STRETCH).map(stretch);
        stretches.all(|entries| entries.iter().all(|entry| *entry == first)).then_some(first)
    }
}

/// A vector of any kind.
pub(crate) enum Column<'a> {
    /// Machine integers, none larger in magnitude than the bound.
    Short(Entries<'a, i64>, u64),
    /// Scalars.
    Long(Entries<'a, Scalar>),
    /// This number to the power of the row, which padding does not end. It must only multiply others.
    Powers(Scalar),
}

impl<'a> Column<'a> {
    pub fn short(
        rows: usize,
        bound: u64,
        source: impl Fn(usize, &mut [i64]) + Send + Sync + 'a,
    ) -> Self {
        Self::Short(Entries { rows, source: Box::new(source) }, bound)
    }

    pub fn long(rows: usize, source: impl Fn(usize, &mut [Scalar]) + Send + Sync + 'a) -> Self {
        Self::Long(Entries { rows, source: Box::new(source) })
    }

    pub fn by_row(rows: usize, entry: impl Fn(usize) -> Scalar + Send + Sync + 'a) -> Self {
        Self::long(rows, move |start, out| {
            (start..).zip(out).for_each(|(row, out)| *out = entry(row))
        })
    }

    pub fn of_integers(entries: &'a [i64]) -> Self {
        let bound = entries.iter().map(|entry| entry.unsigned_abs()).fold(0, u64::max);
        Self::short(entries.len(), bound, copying(entries))
    }

    pub fn of_scalars(entries: &'a [Scalar]) -> Self {
        Self::long(entries.len(), copying(entries))
    }

    /// The size of its entries, were they all in memory.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Short(entries, _) => entries.rows * size_of::<i64>(),
            Self::Long(entries) => entries.rows * size_of::<Scalar>(),
            Self::Powers(_) => 0,
        }
    }

    /// The rows before the padding.
    pub fn rows(&self) -> usize {
        match self {
            Self::Short(entries, _) => entries.rows,
            Self::Long(entries) => entries.rows,
            Self::Powers(_) => 0,
        }
    }

    /// Its entries on these rows.
    pub fn scalars(&self, rows: Range<usize>) -> Vec<Scalar> {
        let scalar = |integer| match integer {
            0 => Scalar::ZERO,
            1 => Scalar::ONE,
            _ => signed(integer),
        };
        match self {
            Self::Short(entries, _) => entries.stretch(rows).into_iter().map(scalar).collect(),
            Self::Long(entries) => entries.stretch(rows),
            Self::Powers(base) => powers(*base).skip(rows.start).take(rows.len()).collect(),
        }
    }

    /// The entry that all its rows have, if there is one.
    pub fn constant(&self) -> Option<Scalar> {
        match self {
            Self::Short(entries, _) => entries.constant().map(signed),
            Self::Long(entries) => entries.constant(),
            Self::Powers(_) => None,
        }
    }

    /// The value of its multilinear extension.
    pub fn at(&self, point: &[Scalar]) -> Scalar {
        let (low, high) = point.split_at(point.len().min(STRETCH.ilog2() as usize));
        let (low, high) = (eq(low), eq(high));
        let ready = multipliers(&low);
        let stretch = |start: usize| match self {
            Self::Short(entries, _) => {
                WideSum::dot(&ready, &entries.stretch(start..start + low.len()))
            }
            _ => dot(&low, &self.scalars(start..start + low.len())),
        };
        (0..self.rows())
            .step_by(low.len())
            .zip(high)
            .map(|(start, weight)| stretch(start) * weight)
            .sum()
    }
}

/// The value of the multilinear extension of [`Column::Powers`].
pub(crate) fn powers_at(base: Scalar, point: &[Scalar]) -> Scalar {
    let squares = std::iter::successors(Some(base), |power| Some(power.square()));
    point.iter().zip(squares).map(|(r, power)| Scalar::ONE + (power - Scalar::ONE) * r).product()
}

fn copying<T: Copy + Sync>(entries: &[T]) -> impl Fn(usize, &mut [T]) + Send + Sync {
    |start, out| out.copy_from_slice(&entries[start..][..out.len()])
}

/// `Σ weight·by_block[j]·(block j of the column)` over the weighted columns: the one block that an
/// opening is about.
pub(crate) fn fold(
    columns: &[Column<'_>],
    weights: &[Scalar],
    layout: Layout,
    by_block: &[Scalar],
) -> Vec<Scalar> {
    let mut terms = Vec::new();
    for (column, weight) in columns.iter().zip(weights) {
        let blocks = (0..column.rows()).step_by(layout.block_len()).zip(by_block);
        terms.extend(blocks.map(|(start, of_block)| {
            let weight = weight * of_block;
            (column, start, weight, Multiplier::from(weight))
        }));
    }

    let mut folded = vec![Scalar::ZERO; layout.block_len()];
    folded.par_chunks_mut(STRETCH).enumerate().for_each(|(stretch, sums)| {
        let (place, len) = (stretch * STRETCH, sums.len());
        let (mut integers, mut scalars) = (vec![0; len], vec![Scalar::ZERO; len]);
        let mut wide = vec![WideSum::default(); len];
        for (column, start, weight, multiplier) in &terms {
            match column {
                Column::Short(entries, _) => {
                    entries.read(start + place, &mut integers);
                    wide.iter_mut().zip(&integers).for_each(|(sum, &x)| sum.add(multiplier, x));
                }
                Column::Powers(_) => unreachable!("it has no blocks"),
                Column::Long(entries) => {
                    entries.read(start + place, &mut scalars);
                    sums.iter_mut().zip(&scalars).for_each(|(sum, x)| *sum += weight * x);
                }
            }
        }
        sums.iter_mut().zip(wide).for_each(|(sum, wide)| *sum += wide.reduce());
    });
    folded
}
