//! Vectors as multilinear polynomials. A point's first coordinate is the lowest bit of an index.

use hs_curve::{Multiplier, Scalar, traits::*};
use rayon::prelude::*;

/// Entries that one parallel task takes at least.
pub(crate) const TASK: usize = 1 << 11;

/// `eq(i, point)` for every `i`, so that `ṽ(point)` is the dot product with `v`.
pub(crate) fn eq(point: &[Scalar]) -> Vec<Scalar> {
    let mut table = Vec::with_capacity(1 << point.len());
    table.push(Scalar::ONE);
    for x in point {
        for i in 0..table.len() {
            let with_bit = table[i] * x;
            table[i] -= with_bit;
            table.push(with_bit);
        }
    }
    table
}

/// The entries of [`eq`], each the product of two from tables of the square root of its length.
pub(crate) struct SplitEq {
    low: Vec<Scalar>,
    high: Vec<Scalar>,
}

impl SplitEq {
    pub fn new(point: &[Scalar]) -> Self {
        let (low, high) = point.split_at(point.len().div_ceil(2));
        Self { low: eq(low), high: eq(high) }
    }

    /// The first `len` entries.
    pub fn first(&self, len: usize) -> Vec<Scalar> {
        let (shift, mask) = (self.low.len().ilog2(), self.low.len() - 1);
        let entry = |i: usize| self.low[i & mask] * self.high[i >> shift];
        (0..len).into_par_iter().with_min_len(TASK).map(entry).collect()
    }

    /// `ṽ(point)`, where `v` is zero past its end.
    pub fn evaluate(&self, vector: &[Scalar]) -> Scalar {
        let runs = vector.par_chunks(self.low.len()).zip(&self.high);
        let runs = runs.with_min_len(TASK.div_ceil(self.low.len()));
        runs.map(|(run, high)| dot(run, &self.low) * high).sum()
    }
}

/// `Σ a_i·b_i`, as far as both go.
pub(crate) fn dot(a: &[Scalar], b: &[Scalar]) -> Scalar {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `1, x, x², …`
pub(crate) fn powers(x: Scalar) -> impl Iterator<Item = Scalar> {
    std::iter::successors(Some(Scalar::ONE), move |power| Some(power * x))
}

/// The scalars, ready to multiply machine integers.
pub(crate) fn multipliers(scalars: &[Scalar]) -> Vec<Multiplier> {
    scalars.iter().map(|&scalar| scalar.into()).collect()
}

/// The extensions of the columns that have 1 and `i` on each row `i` below `rows`, and 0 after.
pub(crate) fn counting_at(rows: usize, point: &[Scalar]) -> [Scalar; 2] {
    // After `k` coordinates, `all` is over every `i < 2^k`, and `some` over `i < rows mod 2^k`.
    let (mut all, mut some) = ([Scalar::ONE, Scalar::ZERO], [Scalar::ZERO; 2]);
    for (k, r) in point.iter().enumerate() {
        let joined = |low: [Scalar; 2], [ones, numbers]: [Scalar; 2]| {
            let high = [ones, numbers + ones * Scalar::from(1u64 << k)];
            [0, 1].map(|it| low[it] + (high[it] - low[it]) * r)
        };
        some = if rows >> k & 1 == 1 { joined(all, some) } else { joined(some, [Scalar::ZERO; 2]) };
        all = joined(all, all);
    }
    if rows >> point.len() == 0 { some } else { all }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_columns_have_the_extensions_of_their_entries() {
        let point = [3, 5, 7, 11].map(Scalar::from);
        for rows in 0..=16 {
            let numbers = Vec::from_iter((0..rows as u64).map(Scalar::from));
            let plain = [vec![Scalar::ONE; rows], numbers].map(|it| dot(&it, &eq(&point)[..rows]));
            assert_eq!(counting_at(rows, &point), plain, "{rows} rows");
        }
    }
}
