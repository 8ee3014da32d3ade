//! Scalars side by side, in five limbs of 52 bits. Like the coordinates in `field`, they stay
//! fully reduced and in blst's Montgomery form.
#![allow(clippy::needless_range_loop)] // Iterator adaptors would not inherit the target features.

use std::{arch::x86_64::*, mem::transmute};

use blstrs::Scalar;

use crate::{
    LANES, Multiplier, ScalarLanes,
    weight::ORDER,
    wide::{ORDER_INVERSE, Words, scalar, words},
};

const MASK: u64 = (1 << 52) - 1;
const R: [u64; 5] = split(&ORDER);

/// Eight scalars: one vector for each limb.
type Eight = [__m512i; 5];

/// Only `with_lanes` names this type, once it has seen that the CPU has the features.
#[derive(Clone, Copy)]
pub struct Scalars([Eight; 2]);

/// Calls a function of this file that needs the features.
macro_rules! detected {
    ($call:expr) => {
        // SAFETY: `Scalars` is in use, so the features were detected.
        unsafe { $call }
    };
}

impl ScalarLanes for Scalars {
    #[inline]
    fn load(scalars: &[Scalar; LANES]) -> Self {
        detected!(load(scalars))
    }

    #[inline]
    fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Self {
        detected!(scaled(multiplier, integers))
    }

    fn store(&self) -> [Scalar; LANES] {
        // SAFETY: both types are 80 plain words.
        let limbs = unsafe { transmute::<[Eight; 2], [[[u64; 8]; 5]; 2]>(self.0) };
        std::array::from_fn(|lane| {
            let limb = |i: usize| limbs[lane / 8][i][lane % 8];
            scalar(std::array::from_fn(|i| limb(i) >> (12 * i) | limb(i + 1) << (52 - 12 * i)))
        })
    }

    #[inline]
    fn add(&self, other: &Self) -> Self {
        detected!(add(self, other))
    }

    #[inline]
    fn sub(&self, other: &Self) -> Self {
        detected!(sub(self, other))
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        detected!(mul(self, other))
    }

    #[inline]
    fn unzip(&self, next: &Self) -> [Self; 2] {
        detected!(unzip(self, next))
    }
}

const fn split(w: &Words) -> [u64; 5] {
    [
        w[0] & MASK,
        (w[0] >> 52 | w[1] << 12) & MASK,
        (w[1] >> 40 | w[2] << 24) & MASK,
        (w[2] >> 28 | w[3] << 36) & MASK,
        w[3] >> 16,
    ]
}

#[inline]
#[target_feature(enable = "avx512f")]
fn splat(word: u64) -> __m512i {
    _mm512_set1_epi64(word as i64)
}

/// The even and the odd words of `a` followed by `b`.
#[inline]
#[target_feature(enable = "avx512f")]
fn deal(a: __m512i, b: __m512i) -> [__m512i; 2] {
    let even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
    let odd = _mm512_add_epi64(even, splat(1));
    [_mm512_permutex2var_epi64(a, even, b), _mm512_permutex2var_epi64(a, odd, b)]
}

#[target_feature(enable = "avx512f")]
fn unzip(first: &Scalars, next: &Scalars) -> [Scalars; 2] {
    let (mut even, mut odd) = (*first, *next);
    for (half, Scalars([a, b])) in [first, next].into_iter().enumerate() {
        for i in 0..5 {
            [even.0[half][i], odd.0[half][i]] = deal(a[i], b[i]);
        }
    }
    [even, odd]
}

#[target_feature(enable = "avx512f")]
fn load(scalars: &[Scalar; LANES]) -> Scalars {
    // SAFETY: both types are 64 plain words.
    let rows = unsafe { transmute::<[Words; LANES], [[__m512i; 4]; 2]>(scalars.map(words)) };
    let mut out = [[splat(0); 5]; 2];
    for half in 0..2 {
        // Dealing twice sorts the words by their place in a scalar.
        let [a, b, c, d] = rows[half];
        let ([even_low, odd_low], [even_high, odd_high]) = (deal(a, b), deal(c, d));
        let ([w0, w2], [w1, w3]) = (deal(even_low, even_high), deal(odd_low, odd_high));
        out[half] = [
            w0,
            _mm512_or_si512(_mm512_srli_epi64::<52>(w0), _mm512_slli_epi64::<12>(w1)),
            _mm512_or_si512(_mm512_srli_epi64::<40>(w1), _mm512_slli_epi64::<24>(w2)),
            _mm512_or_si512(_mm512_srli_epi64::<28>(w2), _mm512_slli_epi64::<36>(w3)),
            _mm512_srli_epi64::<16>(w3),
        ];
        for i in 0..4 {
            out[half][i] = _mm512_and_si512(out[half][i], splat(MASK));
        }
    }
    Scalars(out)
}

/// Reduces a value in `[−r, r)` whose limbs may be loose and of either sign.
#[inline]
#[target_feature(enable = "avx512f")]
fn settle(mut limbs: Eight) -> Eight {
    let mut top = limbs[0];
    for i in 1..5 {
        top = _mm512_add_epi64(limbs[i], _mm512_srai_epi64::<52>(top));
    }
    let (negative, mut carry) = (_mm512_cmplt_epi64_mask(top, splat(0)), splat(0));
    for i in 0..5 {
        let limb = _mm512_mask_add_epi64(limbs[i], negative, limbs[i], splat(R[i]));
        let limb = _mm512_add_epi64(limb, carry);
        (limbs[i], carry) = (_mm512_and_si512(limb, splat(MASK)), _mm512_srai_epi64::<52>(limb));
    }
    limbs
}

#[target_feature(enable = "avx512f")]
fn add(a: &Scalars, b: &Scalars) -> Scalars {
    let mut out = a.0;
    for half in 0..2 {
        for i in 0..5 {
            let sum = _mm512_add_epi64(a.0[half][i], b.0[half][i]);
            out[half][i] = _mm512_sub_epi64(sum, splat(R[i]));
        }
        out[half] = settle(out[half]);
    }
    Scalars(out)
}

#[target_feature(enable = "avx512f")]
fn sub(a: &Scalars, b: &Scalars) -> Scalars {
    let mut out = a.0;
    for half in 0..2 {
        for i in 0..5 {
            out[half][i] = _mm512_sub_epi64(a.0[half][i], b.0[half][i]);
        }
        out[half] = settle(out[half]);
    }
    Scalars(out)
}

/// `a·digits/2^(52·N)`, where that quotient is below `r` before reduction. The two halves go in
/// step, so that one computes while the other waits for its multiplier.
#[inline]
#[target_feature(enable = "avx512f,avx512ifma")]
fn montgomery<const N: usize>(a: &[Eight; 2], digits: &[[__m512i; N]; 2]) -> Scalars {
    let zero = splat(0);
    let mut sums = [[zero; 5]; 2];
    for i in 0..N {
        for half in 0..2 {
            let [s0, s1, s2, s3, s4] = sums[half];
            let mut sum = [s0, s1, s2, s3, s4, zero];
            for j in 0..5 {
                sum[j] = _mm512_madd52lo_epu64(sum[j], a[half][j], digits[half][i]);
                sum[j + 1] = _mm512_madd52hi_epu64(sum[j + 1], a[half][j], digits[half][i]);
            }
            let clearing = _mm512_madd52lo_epu64(zero, sum[0], splat(ORDER_INVERSE & MASK));
            for j in 0..5 {
                sum[j] = _mm512_madd52lo_epu64(sum[j], splat(R[j]), clearing);
                sum[j + 1] = _mm512_madd52hi_epu64(sum[j + 1], splat(R[j]), clearing);
            }
            let [low, s1, s2, s3, s4, s5] = sum;
            sums[half] = [_mm512_add_epi64(s1, _mm512_srli_epi64::<52>(low)), s2, s3, s4, s5];
        }
    }
    for half in 0..2 {
        for j in 0..5 {
            sums[half][j] = _mm512_sub_epi64(sums[half][j], splat(R[j]));
        }
        sums[half] = settle(sums[half]);
    }
    Scalars(sums)
}

/// `a·b/2^256`. Five rounds divide by `2^260`, so `b` is first shifted up by 4 bits.
#[target_feature(enable = "avx512f,avx512ifma")]
fn mul(a: &Scalars, b: &Scalars) -> Scalars {
    let mut digits = b.0;
    for half in 0..2 {
        let mut below = splat(0);
        for i in 0..5 {
            // The multiplier ignores the bits above 52.
            let limb = b.0[half][i];
            digits[half][i] =
                _mm512_or_si512(_mm512_slli_epi64::<4>(limb), _mm512_srli_epi64::<48>(below));
            below = limb;
        }
    }
    montgomery(&a.0, &digits)
}

/// A multiplier carries `2^128`. Three rounds divide by `2^156`, so the integers are first shifted
/// up by 28 bits.
#[target_feature(enable = "avx512f,avx512ifma")]
fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Scalars {
    // SAFETY: both types are 16 plain words.
    let integers = unsafe { transmute::<[i64; LANES], [__m512i; 2]>(*integers) };
    let (plus, minus) = (split(&multiplier.0[0]), split(&multiplier.0[1]));
    let (mut factors, mut digits) = ([[splat(0); 5]; 2], [[splat(0); 3]; 2]);
    for half in 0..2 {
        let negative = _mm512_cmplt_epi64_mask(integers[half], splat(0));
        for j in 0..5 {
            factors[half][j] = _mm512_mask_blend_epi64(negative, splat(plus[j]), splat(minus[j]));
        }
        let magnitude = _mm512_abs_epi64(integers[half]);
        digits[half][0] = _mm512_slli_epi64::<28>(magnitude);
        digits[half][1] = _mm512_srli_epi64::<24>(magnitude);
    }
    montgomery(&factors, &digits)
}
