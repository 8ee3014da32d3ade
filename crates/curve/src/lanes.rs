//! Sixteen scalars side by side, for loops that do the same arithmetic on many rows.

use std::array::from_fn;

use blstrs::Scalar;
use hs_core::cpu::Level;

use crate::{
    Multiplier, WideSum,
    wide::{Words, add, scalar, subtract, words},
};

/// The scalars in one [`ScalarLanes`].
pub const LANES: usize = 16;

/// Arithmetic on [`LANES`] scalars at once, lane by lane.
pub trait ScalarLanes: Copy + Send + Sync + 'static {
    /// These scalars.
    fn load(scalars: &[Scalar; LANES]) -> Self;
    /// `multiplier` times each integer.
    fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Self;
    /// The scalars.
    fn store(&self) -> [Scalar; LANES];
    /// The sums.
    fn add(&self, other: &Self) -> Self;
    /// The differences.
    fn sub(&self, other: &Self) -> Self;
    /// The products.
    fn mul(&self, other: &Self) -> Self;
    /// Of `self` followed by `next`, the scalars at even places and those at odd places.
    fn unzip(&self, next: &Self) -> [Self; 2];

    /// Adds in place, which can save a copy.
    fn add_assign(&mut self, other: &Self) {
        *self = self.add(other);
    }

    /// Subtracts in place.
    fn sub_assign(&mut self, other: &Self) {
        *self = self.sub(other);
    }

    /// One scalar in every lane.
    fn splat(scalar: Scalar) -> Self {
        Self::load(&[scalar; LANES])
    }
}

/// Work that is generic over the lanes, as a closure cannot be.
pub trait LaneWork {
    /// What it gives.
    type Output;
    /// Does the work with the lanes `L`.
    fn run<L: ScalarLanes>(self) -> Self::Output;
}

/// Does `work` with the fastest lanes up to `level` that are [allowed](hs_core::cpu::level) here.
pub fn with_lanes<W: LaneWork>(level: Level, work: W) -> W::Output {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 if crate::ifma::is_available() => work.run::<crate::ifma::Scalars>(),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 | Level::Avx2 if crate::fma::is_available() => {
            work.run::<crate::fma::Scalars>()
        }
        _ => work.run::<PortableLanes>(),
    }
}

/// The lanes that every CPU has.
#[derive(Clone, Copy, Debug)]
struct PortableLanes([Words; LANES]);

impl ScalarLanes for PortableLanes {
    fn load(scalars: &[Scalar; LANES]) -> Self {
        Self(scalars.map(words))
    }

    fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Self {
        Self(from_fn(|i| words(WideSum::dot(std::slice::from_ref(multiplier), &integers[i..=i]))))
    }

    fn store(&self) -> [Scalar; LANES] {
        self.0.map(scalar)
    }

    fn add(&self, other: &Self) -> Self {
        let mut sum = *self;
        sum.add_assign(other);
        sum
    }

    fn add_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a = add(a, b));
    }

    fn sub(&self, other: &Self) -> Self {
        let mut difference = *self;
        difference.sub_assign(other);
        difference
    }

    fn sub_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a = subtract(a, b));
    }

    fn mul(&self, other: &Self) -> Self {
        let mut products = self.store();
        for (product, &factor) in products.iter_mut().zip(&other.0) {
            *product *= scalar(factor);
        }
        Self::load(&products)
    }

    fn unzip(&self, next: &Self) -> [Self; 2] {
        let at = |place: usize| if place < LANES { self.0[place] } else { next.0[place - LANES] };
        [0, 1].map(|parity| Self(from_fn(|i| at(2 * i + parity))))
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use hs_core::rng::{Rng, seeded};

    use super::*;
    use crate::signed;

    struct MatchesBlst;

    impl LaneWork for MatchesBlst {
        type Output = ();

        fn run<L: ScalarLanes>(self) {
            let mut rng = seeded(1);
            // As raw words, where carries are extreme: 0, 1, r − 1 and a run of ones.
            let one = scalar([1, 0, 0, 0]);
            let edges = [Scalar::ZERO, one, -one, scalar([!0, !0, !0, (1 << 62) - 1])];
            for _ in 0..300 {
                let [a, b]: [[Scalar; LANES]; 2] = from_fn(|_| {
                    from_fn(|_| match edges.get(rng.next_u32() as usize % 8) {
                        Some(&edge) => edge,
                        None => Scalar::random(&mut rng),
                    })
                });
                let (x, y) = (L::load(&a), L::load(&b));
                assert_eq!(x.add(&y).store(), from_fn(|i| a[i] + b[i]));
                assert_eq!(x.sub(&y).store(), from_fn(|i| a[i] - b[i]));
                assert_eq!(x.mul(&y).store(), from_fn(|i| a[i] * b[i]));

                // Lanes may leave sums unreduced, and multiply those.
                let (mut sum, mut plain) = (x, a);
                for _ in 0..1 + rng.next_u32() % 20 {
                    (sum, plain) = (sum.add(&x), from_fn(|i| plain[i] + a[i]));
                }
                assert_eq!(sum.mul(&sum).store(), plain.map(|sum| sum.square()));

                let (both, [even, odd]) = ([a, b].concat(), x.unzip(&y));
                assert_eq!(even.store(), from_fn(|i| both[2 * i]));
                assert_eq!(odd.store(), from_fn(|i| both[2 * i + 1]));

                let mut integers = from_fn(|i| rng.next_u64() as i64 >> (4 * i));
                integers[..3].copy_from_slice(&[i64::MIN, i64::MAX, 0]);
                let scaled = L::scaled(&a[0].into(), &integers);
                assert_eq!(scaled.store(), integers.map(|integer| a[0] * signed(integer)));
            }
        }
    }

    #[test]
    fn lanes_match_blst_at_every_level() {
        hs_core::cpu::levels().for_each(|level| with_lanes(level, MatchesBlst));
    }
}
