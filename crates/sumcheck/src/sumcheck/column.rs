//! The vectors that a sum-check runs over, read from their source a stretch at a time.

use hs_curve::{Multiplier, Scalar, WideSum, traits::*};
use rayon::prelude::*;

use crate::parameters::Layout;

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
}

/// A vector of either kind.
pub(crate) enum Column<'a> {
    /// Machine integers, none larger in magnitude than the bound.
    Short(Entries<'a, i64>, u64),
    /// Scalars.
    Long(Entries<'a, Scalar>),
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
        }
    }

    /// The rows before the padding.
    pub fn rows(&self) -> usize {
        match self {
            Self::Short(entries, _) => entries.rows,
            Self::Long(entries) => entries.rows,
        }
    }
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
    /// The places that one task sums, whose sums stay in the first cache.
    const STRETCH: usize = 256;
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
