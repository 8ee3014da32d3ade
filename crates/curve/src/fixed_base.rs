//! Many multiples of one point, from a table of its shifted small multiples.
//!
//! 1. Once, tabulate `k·2^(w·j)·base` for each window `j` of `w` bits and each digit `k`.
//! 2. Cut each weight into signed digits. Its multiple is the sum of one entry from each window,
//!    with no doubling.
//! 3. Take a batch of weights through the windows side by side, so that their additions share an
//!    inversion.
//!
//! For `n` weights of `b` bits that is `(b/w + 1)·(n + 2^(w−1))` affine additions, and `w` is chosen
//! to make it least. The source is Brickell, Gordon, McCurley and Wilson, "Fast Exponentiation with
//! Precomputation" (1992).

use std::fmt;

use blstrs::Scalar;
use group::Group;
use hs_core::progress::Stage;
use rayon::prelude::*;

use crate::{
    Point, PointTable, Weight,
    affine::{Adder, gather, normalize},
};

/// Multiplications done side by side, sharing one inversion per window.
const BATCH: usize = 512;

/// `k·2^(width·w)·base` for every window `w` and every digit `k` from 1 to `2^(width−1)`.
/// A multiplication is then one batch-affine addition per window.
pub struct FixedBase<P: Point> {
    /// The bits in one window.
    width: u32,
    /// The bits in the longest weight that it takes.
    bits: u32,
    /// For each window, its multiples from digit 1 up.
    windows: Vec<Vec<P>>,
    stage: Stage,
}

impl<P: Point> FixedBase<P> {
    /// Sized for about `count` multiplications of `base` by weights of at most `bits` bits.
    pub fn new(base: P::Curve, count: usize, bits: u32) -> Self {
        let cost = |width: &u32| (bits / width + 1) as usize * (count + (1 << (width - 1)));
        // Wider tables lose more to cache misses than they save.
        let width = (1..=15).min_by_key(cost).unwrap_or(1);

        // Step 1.
        let windows = (bits / width + 1) as usize;
        let doubled = std::iter::successors(Some(base), |point| Some(point.double()));
        let doubled = normalize::<P>(&doubled.take(windows * width as usize).collect::<Vec<_>>());
        let windows = doubled.par_chunks(width as usize).map(small_multiples).collect();
        Self { width, bits, windows, stage: Stage::silent() }
    }

    /// Sized for about `count` multiplications of the generator by any scalars.
    pub fn generator(count: usize) -> Self {
        Self::new(P::Curve::generator(), count, Weight::MAX_BITS)
    }

    /// Advances `stage` by one step per multiplication, and finishes it when dropped.
    #[must_use]
    pub fn reporting(mut self, stage: Stage) -> Self {
        self.stage = stage;
        self
    }

    /// `weight·base` for each weight, on this thread. Batches of hundreds are fastest.
    ///
    /// # Panics
    ///
    /// If a weight has more bits than the table was made for.
    pub fn multiply_vartime(&self, weights: &[Weight]) -> Vec<P> {
        assert!(weights.iter().all(|weight| weight.bits() <= self.bits), "a weight is too long");
        let (mut adder, mut terms) = (Adder::default(), Vec::new());
        let mut digits = zeroize::Zeroizing::new(Vec::with_capacity(weights.len()));
        let mut sums = vec![P::identity(); weights.len()];
        for (window, multiples) in (0..).zip(&self.windows) {
            // Step 2.
            digits.clear();
            digits.extend(weights.iter().map(|weight| weight.digit(window, self.width)));
            terms.clear();
            gather(&mut terms, multiples, &digits);
            // Step 3.
            adder.add_assign_vartime(&mut sums, &terms);
        }
        self.stage.advance(weights.len() as u64);
        sums
    }

    /// The table of `len` multiples, in parallel. `scalars(start)` yields the scalars from index
    /// `start` on, so that they are never all in memory.
    ///
    /// # Panics
    ///
    /// If the scalars run out, or are too long for the table.
    pub fn table_vartime<I: IntoIterator<Item = Scalar>>(
        &self,
        len: usize,
        scalars: impl Fn(usize) -> I + Sync,
    ) -> PointTable<P> {
        let batches = len.div_ceil(BATCH).max(1).next_multiple_of(rayon::current_num_threads());
        PointTable::from_batches(len, len.div_ceil(batches).max(32), |start, count| {
            let mut weights = zeroize::Zeroizing::new(Vec::with_capacity(count));
            weights.extend(scalars(start).into_iter().take(count).map(Weight::from));
            assert_eq!(weights.len(), count, "one scalar per point");
            self.multiply_vartime(&weights)
        })
    }
}

/// `1·p, 2·p, …, 2^(w−1)·p` from `p, 2·p, 4·p, …, 2^(w−1)·p`.
fn small_multiples<P: Point>(doubled: &[P]) -> Vec<P> {
    let mut multiples = Vec::with_capacity(1 << (doubled.len() - 1));
    multiples.push(doubled[0]);
    let mut adder = Adder::default();
    for pair in doubled.windows(2) {
        // With `1·p … known·p` at hand, add `known·p` to each but the last. `2·known·p` is given.
        let known = multiples.len();
        multiples.resize(2 * known - 1, pair[0]);
        let (low, high) = multiples.split_at_mut(known);
        for (sums, terms) in high.chunks_mut(BATCH).zip(low.chunks(BATCH)) {
            adder.add_assign_vartime(sums, terms);
        }
        multiples.push(pair[1]);
    }
    multiples
}

/// The base may be secret.
impl<P: Point> Drop for FixedBase<P> {
    fn drop(&mut self) {
        for window in &mut self.windows {
            window.fill(P::identity());
            zeroize::optimization_barrier(window.as_slice());
        }
    }
}

impl<P: Point> fmt::Debug for FixedBase<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FixedBase").field("width", &self.width).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use blstrs::{G1Affine, G2Affine};
    use ff::Field;
    use group::Curve;

    use super::*;
    use crate::signed;

    fn matches_plain_multiplication<P: Point>(sizes: &[usize]) {
        let mut rng = hs_core::rng::seeded(1);
        let half = Scalar::from(2).invert().unwrap();
        let mut scalars = vec![Scalar::ZERO, Scalar::ONE, -Scalar::ONE, half, -half];
        scalars.extend((0..70).map(|_| Scalar::random(&mut rng)));
        for &size in sizes {
            let table = FixedBase::<P>::generator(size)
                .table_vartime(scalars.len(), |start| scalars[start..].to_vec());
            for (index, scalar) in scalars.iter().enumerate() {
                assert_eq!(table.get(index).unwrap(), (P::generator() * scalar).to_affine());
            }
        }

        let base = P::Curve::random(&mut rng);
        let short: Vec<_> = (-255..=255).collect();
        let weights: Vec<_> = short.iter().map(|&k| Weight::from(k)).collect();
        let products = FixedBase::<P>::new(base, 20, 8).multiply_vartime(&weights);
        assert!(short.iter().zip(products).all(|(&k, p)| p.to_curve() == base * signed(k)));
    }

    #[test]
    fn tables_match_plain_multiplication() {
        matches_plain_multiplication::<G1Affine>(&[0, 1, 100, 100_000]);
        matches_plain_multiplication::<G2Affine>(&[1, 1000]);
    }
}
