//! Eight field elements side by side, in limbs of 52 bits.
//!
//! Values are fully reduced and in blst's Montgomery form, `a·2^384 mod p`, so moving them in and
//! out only regroups bits.
//!
//! A product is Montgomery's, one limb of the multiplier at a time: add that limb's multiple, add
//! the multiple of `p` that clears the lowest limb, and shift down. That is 264 IFMA instructions
//! for eight products. The layout is that of Gueron and Krasnov, "Accelerating Big Integer
//! Arithmetic Using Intel IFMA Extensions" (2016).
#![allow(clippy::needless_range_loop)] // Iterator adaptors would not inherit the target features.

use std::arch::x86_64::*;

use blst::blst_fp;

use crate::field::Coordinate;

pub const LANES: usize = 8;
const LIMBS: usize = 8;
const BITS: usize = 52;
const MASK: i64 = (1 << BITS) - 1;

/// The field's modulus, least limb first.
const P: [i64; LIMBS] = [
    0xe_ffff_ffff_aaab,
    0xf_eb15_3fff_fb9f,
    0x6_b0f6_241e_abff,
    0x1_2bf6_730d_2a0f,
    0x7_6477_4b84_f385,
    0x1_ba7b_6434_bacd,
    0x1_ea39_7fe6_9a4b,
    0x1_a011,
];
/// `−1/p mod 2^52`.
const P_INVERSE: i64 = 0x3_fffc_fffc_fffd;

type Limbs = [__m512i; LIMBS];

/// Eight elements of the field of degree `K`: the base field, or its extension by `i² = −1`.
#[derive(Clone, Copy)]
pub struct Lanes<const K: usize>([Limbs; K]);

impl<const K: usize> Lanes<K> {
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn load<F: Coordinate>(elements: [&F; LANES]) -> Self {
        let mut parts = [[_mm512_setzero_si512(); LIMBS]; K];
        for k in 0..K {
            for lane in 0..LANES {
                let words: &[u64; 6] = &elements[lane].parts()[k].l;
                // SAFETY: the mask reads only the six words.
                parts[k][lane] = unsafe { _mm512_maskz_loadu_epi64(0x3f, words.as_ptr().cast()) };
            }
            parts[k] = regroup::<64, BITS>(&transpose(&parts[k]));
        }
        Self(parts)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn store<F: Coordinate>(&self) -> [F; LANES] {
        let mut elements = [F::default(); LANES];
        for k in 0..K {
            let rows = transpose(&regroup::<BITS, 64>(&self.0[k]));
            for lane in 0..LANES {
                let blst_fp { l: words } = &mut elements[lane].parts_mut()[k];
                // SAFETY: the mask writes only the six words.
                unsafe { _mm512_mask_storeu_epi64(words.as_mut_ptr().cast(), 0x3f, rows[lane]) };
            }
        }
        elements
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn sub(&self, other: &Self) -> Self {
        let mut out = *self;
        for k in 0..K {
            out.0[k] = sub(&self.0[k], &other.0[k]);
        }
        out
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn mul(&self, other: &Self) -> Self {
        let mut out = *self;
        match (&self.0[..], &other.0[..], &mut out.0[..]) {
            ([a, b], [c, d], [real, imaginary]) => {
                let (ac, bd) = (mul(a, c), mul(b, d));
                *real = sub(&ac, &bd);
                *imaginary = sub(&mul(&add(a, b), &add(c, d)), &add(&ac, &bd));
            }
            (a, b, product) => product[0] = mul(&a[0], &b[0]),
        }
        out
    }

    /// The product with elements of the base field.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn scale(&self, factor: &Lanes<1>) -> Self {
        let mut out = *self;
        for k in 0..K {
            out.0[k] = mul(&self.0[k], &factor.0[0]);
        }
        out
    }

    /// Whether all eight pairs are equal.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn equals(&self, other: &Self) -> bool {
        let mut differing = 0;
        for k in 0..K {
            for i in 0..LIMBS {
                differing |= _mm512_cmpneq_epi64_mask(self.0[k][i], other.0[k][i]);
            }
        }
        differing == 0
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn square(&self) -> Self {
        let mut out = *self;
        match (&self.0[..], &mut out.0[..]) {
            ([a, b], [real, imaginary]) => {
                *real = mul(&add(a, b), &sub(a, b));
                *imaginary = mul(&add(a, a), b);
            }
            (a, square) => square[0] = mul(&a[0], &a[0]),
        }
        out
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn transpose(rows: &Limbs) -> Limbs {
    let (mut pairs, mut columns) = (*rows, *rows);
    for i in [0, 2, 4, 6] {
        pairs[i] = _mm512_unpacklo_epi64(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_epi64(rows[i], rows[i + 1]);
    }
    let even = |a, b| _mm512_shuffle_i64x2::<0x88>(a, b);
    let odd = |a, b| _mm512_shuffle_i64x2::<0xdd>(a, b);
    for i in [0, 1] {
        let (a, b) = (even(pairs[i], pairs[i + 2]), even(pairs[i + 4], pairs[i + 6]));
        (columns[i], columns[i + 4]) = (even(a, b), odd(a, b));
        let (a, b) = (odd(pairs[i], pairs[i + 2]), odd(pairs[i + 4], pairs[i + 6]));
        (columns[i + 2], columns[i + 6]) = (even(a, b), odd(a, b));
    }
    columns
}

/// The same 384 bits in limbs of another width.
#[inline]
#[target_feature(enable = "avx512f")]
fn regroup<const FROM: usize, const TO: usize>(limbs: &Limbs) -> Limbs {
    let mut out = [_mm512_setzero_si512(); LIMBS];
    for to in 0..384_usize.div_ceil(TO) {
        for from in 0..384_usize.div_ceil(FROM) {
            let shift = (from * FROM) as i64 - (to * TO) as i64;
            if (0..TO as i64).contains(&shift) {
                out[to] = _mm512_or_si512(
                    out[to],
                    _mm512_sllv_epi64(limbs[from], _mm512_set1_epi64(shift)),
                );
            } else if (1..FROM as i64).contains(&-shift) {
                out[to] = _mm512_or_si512(
                    out[to],
                    _mm512_srlv_epi64(limbs[from], _mm512_set1_epi64(-shift)),
                );
            }
        }
        out[to] = _mm512_and_si512(out[to], _mm512_set1_epi64((u64::MAX >> (64 - TO)) as i64));
    }
    out
}

/// Moves carries, of either sign, up to the top limb.
#[inline]
#[target_feature(enable = "avx512f")]
fn carry(mut limbs: Limbs) -> Limbs {
    for i in 0..LIMBS - 1 {
        limbs[i + 1] = _mm512_add_epi64(limbs[i + 1], _mm512_srai_epi64::<52>(limbs[i]));
        limbs[i] = _mm512_and_si512(limbs[i], _mm512_set1_epi64(MASK));
    }
    limbs
}

/// Reduces a value in `[0, 2p)` whose limbs may be loose.
#[inline]
#[target_feature(enable = "avx512f")]
fn reduce(loose: Limbs) -> Limbs {
    let mut less = loose;
    for i in 0..LIMBS {
        less[i] = _mm512_sub_epi64(loose[i], _mm512_set1_epi64(P[i]));
    }
    let (kept, mut less) = (carry(loose), carry(less));
    let negative = _mm512_cmplt_epi64_mask(less[LIMBS - 1], _mm512_setzero_si512());
    for i in 0..LIMBS {
        less[i] = _mm512_mask_blend_epi64(negative, less[i], kept[i]);
    }
    less
}

#[inline]
#[target_feature(enable = "avx512f")]
fn add(a: &Limbs, b: &Limbs) -> Limbs {
    let mut sum = *a;
    for i in 0..LIMBS {
        sum[i] = _mm512_add_epi64(a[i], b[i]);
    }
    reduce(sum)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn sub(a: &Limbs, b: &Limbs) -> Limbs {
    let mut difference = *a;
    for i in 0..LIMBS {
        difference[i] = _mm512_add_epi64(_mm512_sub_epi64(a[i], b[i]), _mm512_set1_epi64(P[i]));
    }
    reduce(difference)
}

/// `a·b/2^384`. Eight Montgomery rounds divide by `2^416`, so `b` is first shifted up by 32 bits.
/// The result is below `p²/2^384 + p < 2p`, and no accumulator gathers more than 32 halves of 52 bits.
#[target_feature(enable = "avx512f,avx512ifma")]
fn mul(a: &Limbs, b: &Limbs) -> Limbs {
    let zero = _mm512_setzero_si512();
    let (mut sum, mut below) = ([zero; LIMBS + 1], zero);
    for i in 0..LIMBS {
        // The multiplier ignores the bits above 52.
        let digit = _mm512_or_si512(_mm512_slli_epi64::<32>(b[i]), _mm512_srli_epi64::<20>(below));
        below = b[i];
        for j in 0..LIMBS {
            sum[j] = _mm512_madd52lo_epu64(sum[j], a[j], digit);
            sum[j + 1] = _mm512_madd52hi_epu64(sum[j + 1], a[j], digit);
        }
        let factor = _mm512_madd52lo_epu64(zero, sum[0], _mm512_set1_epi64(P_INVERSE));
        for j in 0..LIMBS {
            sum[j] = _mm512_madd52lo_epu64(sum[j], _mm512_set1_epi64(P[j]), factor);
            sum[j + 1] = _mm512_madd52hi_epu64(sum[j + 1], _mm512_set1_epi64(P[j]), factor);
        }
        let [low, s1, s2, s3, s4, s5, s6, s7, s8] = sum;
        sum =
            [_mm512_add_epi64(s1, _mm512_srli_epi64::<52>(low)), s2, s3, s4, s5, s6, s7, s8, zero];
    }
    let [product @ .., _] = sum;
    reduce(product)
}

#[cfg(test)]
mod tests {
    use blst::blst_fp2;
    use hs_core::rng::{Rng, seeded};

    use super::*;

    #[target_feature(enable = "avx512f,avx512ifma")]
    fn matches_blst<F: Coordinate + std::fmt::Debug, const K: usize>() {
        let mut rng = seeded(1);
        // 0, 1, p − 1, runs of ones, and random words: as raw limbs, where carries are extreme.
        let one = blst_fp { l: [1, 0, 0, 0, 0, 0] };
        let ones = blst_fp { l: [!0, !0, !0, !0, !0, (1 << 60) - 1] };
        let mut part = || match rng.next_u32() % 8 {
            0 => blst_fp::default(),
            1 => one,
            2 => blst_fp::default().sub(&one),
            3 => ones,
            _ => blst_fp { l: [0, 0, 0, 0, 0, 4].map(|shift| rng.next_u64() >> shift) },
        };
        for _ in 0..300 {
            let [a, b] = [[F::default(); LANES]; 2].map(|mut elements| {
                elements.iter_mut().flat_map(F::parts_mut).for_each(|out| *out = part());
                elements
            });
            let (x, y) = (Lanes::<K>::load(a.each_ref()), Lanes::<K>::load(b.each_ref()));
            let plain = |op: fn(&F, &F) -> F| std::array::from_fn(|lane| op(&a[lane], &b[lane]));
            assert_eq!(x.sub(&y).store::<F>(), plain(F::sub));
            assert_eq!(x.mul(&y).store::<F>(), plain(F::mul));
            assert_eq!(x.square().store::<F>(), plain(|a, _| a.square()));
        }
    }

    /// Ignored, since a test cannot skip itself and must not pass without having run.
    #[test]
    #[ignore = "needs a CPU with AVX-512 IFMA"]
    fn lanes_match_blst() {
        assert!(crate::ifma::is_available(), "this CPU has no AVX-512 IFMA");
        // SAFETY: the features were just detected.
        unsafe {
            matches_blst::<blst_fp, 1>();
            matches_blst::<blst_fp2, 2>();
        }
    }
}
