//! The vector operations that kernels are written in, and their plain version.

/// Operations on a vector of 64-bit words, which are read as unsigned unless stated.
///
/// Holding a value of the implementing type proves that the processor has its instructions.
pub(super) trait Lanes: Copy {
    type Vector: Copy;
    const WIDTH: usize;
    /// Rows of a matrix product's tile: as many as keep its accumulators in registers.
    const TILE_ROWS: usize;

    fn splat(self, word: i64) -> Self::Vector;
    fn load(self, words: &[i64]) -> Self::Vector;
    fn store(self, words: &mut [i64], vector: Self::Vector);
    /// Fills a vector with `words`, one for each of the blocks that [`Self::zip`] leaves in it.
    /// Their number is a power of two from 2 to `WIDTH`.
    fn repeat(self, words: &[i64]) -> Self::Vector;
    /// Two vectors hold `blocks` blocks, half of them in each. Gives the first halves of all in one
    /// vector, and their second halves in the same lanes of another.
    fn zip(self, a: Self::Vector, b: Self::Vector, blocks: usize) -> [Self::Vector; 2];
    /// The inverse of `zip`.
    fn unzip(self, a: Self::Vector, b: Self::Vector, blocks: usize) -> [Self::Vector; 2];
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `x mod m`, for `x < 2m` and `m < 2⁶³`.
    fn reduce(self, x: Self::Vector, m: Self::Vector) -> Self::Vector;
    /// A residue of `x·w` below `2q`, for any word `x` and `w = [w, ⌊w·2^word_bits/q⌋]`.
    fn mul_shoup(self, x: Self::Vector, w: [Self::Vector; 2], q: Self::Vector) -> Self::Vector;
    /// Adds `a·b` to a double word `[low, high]`.
    fn mul_add(self, sum: [Self::Vector; 2], a: Self::Vector, b: Self::Vector)
    -> [Self::Vector; 2];
    /// Moves any carries that `mul_add` left in the low word to the high one.
    #[inline(always)]
    fn carry(self, sum: [Self::Vector; 2]) -> [Self::Vector; 2] {
        sum
    }
    /// `sum + a·b` on the bits of doubles, rounded twice so that every level agrees.
    fn mul_add_reals(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Adds `a₀b₀ + a₁b₁` to each signed 32-bit half of `sum`, from the 16-bit parts of that half.
    fn mul_add_shorts(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Unpacks any number of leading groups of eight values. Returns the count of values, and the
    /// least and the greatest of them and zero.
    #[inline(always)]
    fn unpack_front(self, _bytes: &[u8], _bits: u32, _values: &mut [i64]) -> (usize, [i64; 2]) {
        (0, [0, 0])
    }
}

/// One word at a time, on any processor.
#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn widen(word: i64) -> u128 {
    u128::from(word as u64)
}

impl Lanes for Portable {
    type Vector = i64;
    const WIDTH: usize = 1;
    const TILE_ROWS: usize = 2;

    #[inline(always)]
    fn splat(self, word: i64) -> i64 {
        word
    }
    #[inline(always)]
    fn load(self, words: &[i64]) -> i64 {
        words[0]
    }
    #[inline(always)]
    fn store(self, words: &mut [i64], vector: i64) {
        words[0] = vector;
    }
    #[inline(always)]
    fn repeat(self, words: &[i64]) -> i64 {
        words[0]
    }
    #[inline(always)]
    fn zip(self, a: i64, b: i64, _: usize) -> [i64; 2] {
        [a, b]
    }
    #[inline(always)]
    fn unzip(self, a: i64, b: i64, _: usize) -> [i64; 2] {
        [a, b]
    }
    #[inline(always)]
    fn add(self, a: i64, b: i64) -> i64 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn sub(self, a: i64, b: i64) -> i64 {
        a.wrapping_sub(b)
    }
    #[inline(always)]
    fn reduce(self, x: i64, m: i64) -> i64 {
        (x as u64).min(x.wrapping_sub(m) as u64) as i64
    }
    #[inline(always)]
    fn mul_shoup(self, x: i64, [w, ratio]: [i64; 2], q: i64) -> i64 {
        let quotient = ((widen(x) * widen(ratio)) >> 64) as i64;
        x.wrapping_mul(w).wrapping_sub(quotient.wrapping_mul(q))
    }
    #[inline(always)]
    fn mul_add(self, [low, high]: [i64; 2], a: i64, b: i64) -> [i64; 2] {
        let sum = (widen(high) << 64 | widen(low)) + widen(a) * widen(b);
        [sum as i64, (sum >> 64) as i64]
    }
    #[inline(always)]
    fn mul_add_reals(self, sum: i64, a: i64, b: i64) -> i64 {
        let real = |bits: i64| f64::from_bits(bits as u64);
        (real(sum) + real(a) * real(b)).to_bits() as i64
    }
    #[inline(always)]
    fn mul_add_shorts(self, sum: i64, a: i64, b: i64) -> i64 {
        let product = |at: u32| i32::from((a >> at) as i16) * i32::from((b >> at) as i16);
        let half = |at: u32| (sum >> at) as i32 + product(at) + product(at + 16);
        i64::from(half(32)) << 32 | i64::from(half(0) as u32)
    }
}
