//! Sixteen doubles side by side. Four vectors go in step, which hides the latency of each.

use std::arch::{asm, x86_64::*};

use crate::LANES;

const VECTORS: usize = LANES / 4;
/// From here to twice as much, the low bits of a double are those of an integer.
const INTEGERS: f64 = (1_u64 << 52) as f64;

/// The same expression for each vector `v`.
macro_rules! each {
    ($v:ident => $vector:expr) => {{
        let mut out = [_mm256_setzero_pd(); VECTORS];
        for $v in 0..VECTORS {
            out[$v] = $vector;
        }
        Reals(out)
    }};
}

macro_rules! lanewise {
    ($($(#[$doc:meta])* fn $name:ident($($operand:ident),*) = $intrinsic:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        pub fn $name(self $(, $operand: Self)*) -> Self {
            each!(v => $intrinsic(self.0[v] $(, $operand.0[v])*))
        }
    )*};
}

#[derive(Clone, Copy)]
pub(super) struct Reals([__m256d; VECTORS]);

impl Reals {
    lanewise! {
        fn add(other) = _mm256_add_pd;
        fn sub(other) = _mm256_sub_pd;
        fn mul(other) = _mm256_mul_pd;
        /// `self·factor + term`, rounded once.
        fn mul_add(factor, term) = _mm256_fmadd_pd;
        fn floor() = _mm256_floor_pd;
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn splat(value: f64) -> Self {
        Self([_mm256_set1_pd(value); VECTORS])
    }

    /// The same, worked out here. Left alone, the compiler puts sums off and runs out of registers.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn pinned(mut self) -> Self {
        for v in 0..VECTORS {
            // SAFETY: it holds no instruction.
            unsafe {
                asm!("/* {0} */", inout(ymm_reg) self.0[v], options(nostack, preserves_flags))
            };
        }
        self
    }

    /// `value` where `self` is below zero, and zero elsewhere.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn if_negative(self, value: f64) -> Self {
        let (zero, value) = (_mm256_setzero_pd(), _mm256_set1_pd(value));
        each!(v => _mm256_and_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(self.0[v], zero), value))
    }

    /// Of `self` followed by `next`, the doubles at even places and those at odd places.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn unzip(self, next: Self) -> [Self; 2] {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, next.0);
        let (first, second) = ([a, c, e, g], [b, d, f, h]);
        [
            each!(v => _mm256_permute4x64_pd::<0xd8>(_mm256_unpacklo_pd(first[v], second[v]))),
            each!(v => _mm256_permute4x64_pd::<0xd8>(_mm256_unpackhi_pd(first[v], second[v]))),
        ]
    }

    /// The low halves of the integers, unsigned, and their high halves, signed.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn halves(integers: &[i64; LANES]) -> [Self; 2] {
        // SAFETY: both types are 16 plain words.
        let words = unsafe { std::mem::transmute::<[i64; LANES], [__m256i; VECTORS]>(*integers) };
        let (mask, sign) = (_mm256_set1_epi64x(0xffff_ffff), _mm256_set1_epi64x(i64::MIN));
        let low = each!(v => real(_mm256_and_si256(words[v], mask)));
        let raised = each!(v => real(_mm256_srli_epi64::<32>(_mm256_xor_si256(words[v], sign))));
        [low, raised.sub(Self::splat(f64::from(1_u32 << 31)))]
    }

    /// Cuts numbers of an even count `W` of words into `N` limbs of `bits` bits.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn cut<const W: usize, const N: usize, const BITS: usize>(
        numbers: [&[u64; W]; LANES],
    ) -> [Self; N] {
        let mut limbs = [Self::splat(0.0); N];
        for v in 0..VECTORS {
            let mut words = [_mm256_setzero_si256(); W];
            for pair in 0..W / 2 {
                let at = |lane: usize| numbers[4 * v + lane][2 * pair..][..2].as_ptr().cast();
                // SAFETY: each pointer is to two words.
                let (even, odd) = unsafe {
                    (_mm256_loadu2_m128i(at(2), at(0)), _mm256_loadu2_m128i(at(3), at(1)))
                };
                words[2 * pair] = _mm256_unpacklo_epi64(even, odd);
                words[2 * pair + 1] = _mm256_unpackhi_epi64(even, odd);
            }
            let mask = _mm256_set1_epi64x((1 << BITS) - 1);
            for i in 0..N {
                let (word, bit) = (i * BITS / 64, i * BITS % 64);
                let mut limb = shift_down(words[word], bit);
                if word + 1 < W {
                    limb = _mm256_or_si256(limb, shift_up(words[word + 1], 64 - bit));
                }
                limbs[i].0[v] = real(_mm256_and_si256(limb, mask));
            }
        }
        limbs
    }

    /// The inverse of [`Self::cut`].
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn join<const W: usize, const N: usize, const BITS: usize>(
        limbs: &[Self; N],
    ) -> [[u64; W]; LANES] {
        let mut numbers = [[0; W]; LANES];
        for v in 0..VECTORS {
            let mut words = [_mm256_setzero_si256(); W];
            for i in 0..N {
                let (limb, word, bit) = (integer(limbs[i].0[v]), i * BITS / 64, i * BITS % 64);
                words[word] = _mm256_or_si256(words[word], shift_up(limb, bit));
                if word + 1 < W {
                    words[word + 1] = shift_down(limb, 64 - bit);
                }
            }
            for pair in 0..W / 2 {
                let (low, high) = (words[2 * pair], words[2 * pair + 1]);
                let dealt = [_mm256_unpacklo_epi64(low, high), _mm256_unpackhi_epi64(low, high)];
                for lane in 0..4 {
                    let half = match lane / 2 {
                        0 => _mm256_castsi256_si128(dealt[lane % 2]),
                        _ => _mm256_extracti128_si256::<1>(dealt[lane % 2]),
                    };
                    let out = &mut numbers[4 * v + lane][2 * pair..][..2];
                    // SAFETY: the pointer is to two words.
                    unsafe { _mm_storeu_si128(out.as_mut_ptr().cast(), half) };
                }
            }
        }
        numbers
    }
}

/// Integers from 0 to `2^52`, as doubles.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn real(integers: __m256i) -> __m256d {
    let offset = _mm256_set1_pd(INTEGERS);
    _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(integers), offset), offset)
}

/// The inverse of [`real`].
#[inline]
#[target_feature(enable = "avx2,fma")]
fn integer(reals: __m256d) -> __m256i {
    let offset = _mm256_set1_pd(INTEGERS);
    _mm256_castpd_si256(_mm256_xor_pd(_mm256_add_pd(reals, offset), offset))
}

/// A shift by 64 gives zero, here and in [`shift_down`].
#[inline]
#[target_feature(enable = "avx2,fma")]
fn shift_up(words: __m256i, bits: usize) -> __m256i {
    _mm256_sllv_epi64(words, _mm256_set1_epi64x(bits as i64))
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn shift_down(words: __m256i, bits: usize) -> __m256i {
    _mm256_srlv_epi64(words, _mm256_set1_epi64x(bits as i64))
}
