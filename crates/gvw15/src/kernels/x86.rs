//! [`Lanes`] for AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::lanes::Lanes;

/// Defines methods whose bodies are intrinsics of the instruction set that `self` stands for.
macro_rules! intrinsics {
    ($(fn $name:ident($self:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($self $(, $argument: $type)*) $(-> $result)? {
            // SAFETY: `self` is made only where its features are enabled, and every pointer
            // comes from a slice that was just cut to the length of the access.
            unsafe { $body }
        }
    )*};
}
pub(super) use intrinsics;

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[target_feature(enable = "avx2")]
    pub(super) fn new() -> Self {
        Self(())
    }

    intrinsics! {
        fn mul_wide(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
            let (a1, b1) = (_mm256_shuffle_epi32::<0xb1>(a), _mm256_shuffle_epi32::<0xb1>(b));
            let low = _mm256_mul_epu32(a, b);
            let first = self.add(_mm256_mul_epu32(a1, b), _mm256_srli_epi64::<32>(low));
            let first_low = _mm256_and_si256(first, self.splat(0xffff_ffff));
            let second = self.add(_mm256_mul_epu32(a, b1), first_low);
            let carries = self.add(_mm256_srli_epi64::<32>(first), _mm256_srli_epi64::<32>(second));
            [
                _mm256_blend_epi32::<0xaa>(low, _mm256_slli_epi64::<32>(second)),
                self.add(_mm256_mul_epu32(a1, b1), carries),
            ]
        }
        fn mul_low(self, a: __m256i, b: __m256i) -> __m256i {
            let (a1, b1) = (_mm256_shuffle_epi32::<0xb1>(a), _mm256_shuffle_epi32::<0xb1>(b));
            let cross = self.add(_mm256_mul_epu32(a1, b), _mm256_mul_epu32(a, b1));
            self.add(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(cross))
        }
    }
}

impl Lanes for Avx2 {
    type Vector = __m256i;
    const WIDTH: usize = 4;
    const TILE_ROWS: usize = 2;

    intrinsics! {
        fn splat(self, word: i64) -> __m256i { _mm256_set1_epi64x(word) }
        fn load(self, words: &[i64]) -> __m256i { _mm256_loadu_si256(words[..4].as_ptr().cast()) }
        fn store(self, words: &mut [i64], vector: __m256i) {
            _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), vector)
        }
        fn repeat(self, words: &[i64]) -> __m256i {
            match words.len() {
                2 => _mm256_blend_epi32::<0xf0>(self.splat(words[0]), self.splat(words[1])),
                _ => self.load(words),
            }
        }
        fn zip(self, a: __m256i, b: __m256i, blocks: usize) -> [__m256i; 2] {
            match blocks {
                2 => [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
        fn sub(self, a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi64(a, b) }
        fn reduce(self, x: __m256i, m: __m256i) -> __m256i {
            let less = _mm256_castsi256_pd(self.sub(x, m));
            _mm256_castpd_si256(_mm256_blendv_pd(less, _mm256_castsi256_pd(x), less))
        }
        fn mul_add(self, sum: [__m256i; 2], a: __m256i, b: __m256i) -> [__m256i; 2] {
            let [low, high] = self.mul_wide(a, b);
            let (total, sign) = (self.add(sum[0], low), self.splat(i64::MIN));
            let wrapped =
                _mm256_cmpgt_epi64(_mm256_xor_si256(low, sign), _mm256_xor_si256(total, sign));
            [total, self.sub(self.add(sum[1], high), wrapped)]
        }
        fn mul_add_reals(self, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
            let product = _mm256_mul_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b));
            _mm256_castpd_si256(_mm256_add_pd(_mm256_castsi256_pd(sum), product))
        }
        fn mul_add_shorts(self, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
        }
        fn unpack_front(self, bytes: &[u8], bits: u32, values: &mut [i64]) -> (usize, [i64; 2]) {
            // Half a vector loads the 16 bytes from its first value on, and each lane picks eight.
            if !(1..=49).contains(&bits) {
                return (0, [0, 0]);
            }
            let starts = [0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * i64::from(bits));
            let loaded = [0, 2, 4, 6].map(|lane| starts[lane] as usize / 8);
            let skipped = [0, 1, 2, 3, 4, 5, 6, 7].map(|i| starts[i] / 8 - loaded[i / 2] as i64);
            let picks = skipped.map(|skip| skip * 0x0101_0101_0101_0101 + 0x0706_0504_0302_0100);
            let (down, mask) = (starts.map(|at| at % 8), self.splat((1 << bits) - 1));
            // With its sign flipped and under the exponent of `2^52`, a value compares as a double.
            let zero = self.splat(0x433 << 52 | 1 << (bits - 1));
            let (mut least, mut greatest) = (_mm256_castsi256_pd(zero), _mm256_castsi256_pd(zero));
            let (windows, mut done) = (bytes.windows(loaded[3] + 16).step_by(bits as usize), 0);
            for (group, window) in values.chunks_exact_mut(8).zip(windows) {
                for half in 0..2 {
                    let at = |pair: usize| window[loaded[2 * half + pair]..][..16].as_ptr().cast();
                    let words = _mm256_loadu2_m128i(at(1), at(0));
                    let words = _mm256_shuffle_epi8(words, self.load(&picks[4 * half..]));
                    let words = _mm256_srlv_epi64(words, self.load(&down[4 * half..]));
                    let raised = _mm256_xor_si256(_mm256_and_si256(words, mask), zero);
                    least = _mm256_min_pd(least, _mm256_castsi256_pd(raised));
                    greatest = _mm256_max_pd(greatest, _mm256_castsi256_pd(raised));
                    self.store(&mut group[4 * half..], self.sub(raised, zero));
                }
                done += 8;
            }
            let mut ends = [0; 8];
            self.store(&mut ends, self.sub(_mm256_castpd_si256(least), zero));
            self.store(&mut ends[4..], self.sub(_mm256_castpd_si256(greatest), zero));
            (done, [ends.into_iter().fold(0, i64::min), ends.into_iter().fold(0, i64::max)])
        }
    }

    #[inline(always)]
    fn unzip(self, a: __m256i, b: __m256i, blocks: usize) -> [__m256i; 2] {
        self.zip(a, b, blocks)
    }

    #[inline(always)]
    fn mul_shoup(self, x: __m256i, [w, ratio]: [__m256i; 2], q: __m256i) -> __m256i {
        self.sub(self.mul_low(x, w), self.mul_low(self.mul_wide(x, ratio)[1], q))
    }
}

/// With `IFMA`, multiplication works on 52-bit words.
#[derive(Clone, Copy)]
pub(super) struct Avx512<const IFMA: bool>(());

const LOW_52: i64 = (1 << 52) - 1;

impl Avx512<false> {
    #[target_feature(enable = "avx512f,avx512dq,avx512bw")]
    pub(super) fn new() -> Self {
        Self(())
    }
}

impl Avx512<true> {
    #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512ifma")]
    pub(super) fn new() -> Self {
        Self(())
    }
}

impl<const IFMA: bool> Avx512<IFMA> {
    intrinsics! {
        fn mul_high(self, a: __m512i, b: __m512i) -> __m512i {
            // Shuffles, not shifts: the compiler turns the shifted form into scalar multiplications.
            let (a1, b1) = (_mm512_shuffle_epi32::<0xb1>(a), _mm512_shuffle_epi32::<0xb1>(b));
            let low = _mm512_srli_epi64::<32>(_mm512_mul_epu32(a, b));
            let first = self.add(_mm512_mul_epu32(a1, b), low);
            let second = self.add(_mm512_mul_epu32(a, b1), _mm512_maskz_mov_epi32(0x5555, first));
            let carries = self.add(_mm512_srli_epi64::<32>(first), _mm512_srli_epi64::<32>(second));
            self.add(_mm512_mul_epu32(a1, b1), carries)
        }
        fn pick(self, a: __m512i, b: __m512i, from: [i64; 8]) -> __m512i {
            _mm512_permutex2var_epi64(a, self.load(&from), b)
        }
    }
}

impl<const IFMA: bool> Lanes for Avx512<IFMA> {
    type Vector = __m512i;
    const WIDTH: usize = 8;
    const TILE_ROWS: usize = 4;

    intrinsics! {
        fn splat(self, word: i64) -> __m512i { _mm512_set1_epi64(word) }
        fn load(self, words: &[i64]) -> __m512i { _mm512_loadu_epi64(words[..8].as_ptr()) }
        fn store(self, words: &mut [i64], vector: __m512i) {
            _mm512_storeu_epi64(words[..8].as_mut_ptr(), vector)
        }
        fn repeat(self, words: &[i64]) -> __m512i {
            match words.len() {
                2 => _mm512_broadcast_i64x2(_mm_loadu_si128(words.as_ptr().cast())),
                4 => _mm512_broadcast_i64x4(_mm256_loadu_si256(words.as_ptr().cast())),
                _ => self.load(words),
            }
        }
        fn add(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn sub(self, a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi64(a, b) }
        fn reduce(self, x: __m512i, m: __m512i) -> __m512i { _mm512_min_epu64(x, self.sub(x, m)) }
        fn mul_shoup(self, x: __m512i, w: [__m512i; 2], q: __m512i) -> __m512i {
            if IFMA {
                let zero = self.splat(0);
                let quotient = _mm512_madd52hi_epu64(zero, x, w[1]);
                let product = _mm512_madd52lo_epu64(zero, x, w[0]);
                let rest = _mm512_madd52lo_epu64(product, quotient, self.sub(zero, q));
                _mm512_and_si512(rest, self.splat(LOW_52))
            } else {
                self.sub(_mm512_mullo_epi64(x, w[0]), _mm512_mullo_epi64(self.mul_high(x, w[1]), q))
            }
        }
        fn mul_add(self, sum: [__m512i; 2], a: __m512i, b: __m512i) -> [__m512i; 2] {
            if IFMA {
                [_mm512_madd52lo_epu64(sum[0], a, b), _mm512_madd52hi_epu64(sum[1], a, b)]
            } else {
                let low = self.add(sum[0], _mm512_mullo_epi64(a, b));
                let high = self.add(sum[1], self.mul_high(a, b));
                let wrapped = _mm512_cmplt_epu64_mask(low, sum[0]);
                [low, _mm512_mask_add_epi64(high, wrapped, high, self.splat(1))]
            }
        }
        fn carry(self, sum: [__m512i; 2]) -> [__m512i; 2] {
            if IFMA {
                let high = self.add(sum[1], _mm512_srli_epi64::<52>(sum[0]));
                [_mm512_and_si512(sum[0], self.splat(LOW_52)), high]
            } else {
                sum
            }
        }
        fn mul_add_reals(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            let product = _mm512_mul_pd(_mm512_castsi512_pd(a), _mm512_castsi512_pd(b));
            _mm512_castpd_si512(_mm512_add_pd(_mm512_castsi512_pd(sum), product))
        }
        fn mul_add_shorts(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sum, _mm512_madd_epi16(a, b))
        }
        fn unpack_front(self, bytes: &[u8], bits: u32, values: &mut [i64]) -> (usize, [i64; 2]) {
            // Each lane gathers the four 16-bit pieces around its value, which hold up to 49 bits.
            if !(1..=49).contains(&bits) {
                return (0, [0, 0]);
            }
            let starts = [0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * i64::from(bits));
            let pieces = starts.map(|at| at / 16 * 0x1_0001_0001_0001 + 0x3_0002_0001_0000);
            let pieces = self.load(&pieces);
            let up = self.load(&starts.map(|at| 64 - i64::from(bits) - at % 16));
            let down = self.splat(64 - i64::from(bits));
            let (mut done, mut least, mut greatest) = (0, self.splat(0), self.splat(0));
            let windows = bytes.windows(64).step_by(bits as usize);
            for (group, window) in values.chunks_exact_mut(8).zip(windows) {
                let words = _mm512_loadu_epi8(window.as_ptr().cast());
                let words = _mm512_permutexvar_epi16(pieces, words);
                let words = _mm512_srav_epi64(_mm512_sllv_epi64(words, up), down);
                least = _mm512_min_epi64(least, words);
                greatest = _mm512_max_epi64(greatest, words);
                self.store(group, words);
                done += 8;
            }
            (done, [_mm512_reduce_min_epi64(least), _mm512_reduce_max_epi64(greatest)])
        }
    }

    /// The perfect shuffle `a₀ b₀ a₁ b₁ …` serves for any number of blocks.
    #[inline(always)]
    fn zip(self, a: __m512i, b: __m512i, _: usize) -> [__m512i; 2] {
        [self.pick(a, b, [0, 8, 1, 9, 2, 10, 3, 11]), self.pick(a, b, [4, 12, 5, 13, 6, 14, 7, 15])]
    }

    #[inline(always)]
    fn unzip(self, a: __m512i, b: __m512i, _: usize) -> [__m512i; 2] {
        [self.pick(a, b, [0, 2, 4, 6, 8, 10, 12, 14]), self.pick(a, b, [1, 3, 5, 7, 9, 11, 13, 15])]
    }
}
