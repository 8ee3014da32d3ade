//! Residues in doubles, for moduli of up to 50 bits on processors with AVX2 and FMA.
//!
//! A double holds an integer exactly up to `2^53`, which is at least `8q`. A product `x·w` is its
//! rounded value `high` plus an error that a fused multiply-add gives exactly. With `k` the integer
//! nearest to an estimate of `x·w/q`, `high − k·q` is exact too, and the two add up to a residue.
//! See van der Hoeven, Lecerf and Quintin, "Modular SIMD arithmetic in Mathemagix" (2016).
//!
//! | value | magnitude |
//! |---|---|
//! | a product, whose factor `x` must be within `4q` | `0.63q` |
//! | after `shrink`, an inverse butterfly or a dot product | `0.63q` |
//! | after a forward butterfly | `0.63q` more than its `x` |
//!
//! The forward transform starts within `q`. It has at most two stages before it shrinks an `x`,
//! and two products after that leave `1.76q`. So no factor in its last three stages passes `3.6q`.

use std::arch::x86_64::*;

use super::lanes::Lanes;
use super::residues::Residues;
use super::x86::{Avx2, intrinsics};

/// Adding this to a double within `2^51` rounds it, and leaves the integer in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The bits of `w` and of `w/q`, for the centred residue `w`.
pub(super) fn multiplier(w: i64, q: i64) -> [i64; 2] {
    [w as f64, w as f64 / q as f64].map(|real| real.to_bits() as i64)
}

/// A modulus in each of four lanes. Vectors hold the bits of doubles.
#[derive(Clone, Copy)]
pub(super) struct Reals {
    lanes: Avx2,
    q: __m256d,
    reciprocal: __m256d,
}

impl Reals {
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn new(q: i64) -> Self {
        let [q, reciprocal] = [q as f64, 1.0 / q as f64];
        Self { lanes: Avx2::new(), q: _mm256_set1_pd(q), reciprocal: _mm256_set1_pd(reciprocal) }
    }

    intrinsics! {
        fn real(self, bits: __m256i) -> __m256d { _mm256_castsi256_pd(bits) }
        fn bits(self, reals: __m256d) -> __m256i { _mm256_castpd_si256(reals) }
        fn rounder(self) -> __m256d { _mm256_set1_pd(ROUNDER) }
        fn plus(self, a: __m256i, b: __m256i) -> __m256i {
            self.bits(_mm256_add_pd(self.real(a), self.real(b)))
        }
        fn minus(self, a: __m256i, b: __m256i) -> __m256i {
            self.bits(_mm256_sub_pd(self.real(a), self.real(b)))
        }
        // `x − k·q`, for the integer `k` nearest to `a·b`.
        fn remainder(self, x: __m256d, a: __m256d, b: __m256d) -> __m256i {
            let nearest = _mm256_sub_pd(_mm256_fmadd_pd(a, b, self.rounder()), self.rounder());
            self.bits(_mm256_fnmadd_pd(nearest, self.q, x))
        }
        // `a·b`, rounded, and the error of that.
        fn product(self, a: __m256i, b: __m256i) -> (__m256d, __m256i) {
            let high = _mm256_mul_pd(self.real(a), self.real(b));
            (high, self.bits(_mm256_fmsub_pd(self.real(a), self.real(b), high)))
        }
    }
}

impl Residues for Reals {
    type Lanes = Avx2;
    type Vector = __m256i;
    /// Slots are centred, so each term is within `0.6q`, and a total within `8q`.
    const LAZY_TERMS: usize = 12;

    #[inline(always)]
    fn lanes(self) -> Avx2 {
        self.lanes
    }

    #[inline(always)]
    fn lift(self, words: __m256i) -> __m256i {
        let rounder = self.bits(self.rounder());
        self.minus(self.lanes.add(words, rounder), rounder)
    }

    /// Up to `4q`, the error of the estimate is less than the `1/2q` between `x/q` and a half.
    #[inline(always)]
    fn centre(self, x: __m256i) -> __m256i {
        let rounder = self.bits(self.rounder());
        self.lanes.sub(self.plus(self.shrink(x), rounder), rounder)
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        self.plus(a, b)
    }

    #[inline(always)]
    fn mul(self, x: __m256i, [w, ratio]: [__m256i; 2]) -> __m256i {
        let (high, error) = self.product(x, w);
        self.plus(self.remainder(high, self.real(x), self.real(ratio)), error)
    }

    #[inline(always)]
    fn shrink(self, x: __m256i) -> __m256i {
        self.remainder(self.real(x), self.real(x), self.reciprocal)
    }

    #[inline(always)]
    fn butterfly<const FORWARD: bool>(self, [x, y]: [__m256i; 2], w: [__m256i; 2]) -> [__m256i; 2] {
        if FORWARD {
            let y = self.mul(y, w);
            [self.plus(x, y), self.minus(x, y)]
        } else {
            [self.shrink(self.plus(x, y)), self.mul(self.minus(x, y), w)]
        }
    }

    #[inline(always)]
    fn slot(self, x: __m256i) -> __m256i {
        self.shrink(x)
    }

    #[inline(always)]
    fn mul_add(self, [sum, errors]: [__m256i; 2], a: __m256i, b: __m256i) -> [__m256i; 2] {
        let (high, error) = self.product(a, b);
        [self.plus(sum, self.remainder(high, high, self.reciprocal)), self.plus(errors, error)]
    }

    #[inline(always)]
    fn settle(self, total: __m256i, [sum, errors]: [__m256i; 2], _: [[__m256i; 2]; 2]) -> __m256i {
        self.shrink(self.plus(self.plus(total, errors), sum))
    }
}
