//! Run-time choice of an instruction set, and the vector operations that kernels are written in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Ifma,
}

/// An instruction set that this processor has. Results never depend on the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

#[cfg(test)]
thread_local! {
    /// Overrides [`Simd::best`] on this thread.
    pub(crate) static FORCED: std::cell::Cell<Option<Simd>> = const { std::cell::Cell::new(None) };
}

impl Simd {
    /// Plain Rust on single words.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// Every instruction set of this processor, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let vector = super::x86::levels();
        #[cfg(not(target_arch = "x86_64"))]
        let vector = [];
        [Level::Portable].into_iter().chain(vector).map(Self).collect()
    }

    /// The fastest instruction set of this processor.
    pub fn best() -> Self {
        #[cfg(test)]
        if let Some(forced) = FORCED.get() {
            return forced;
        }
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    /// A short name for tables.
    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub(super) fn level(self) -> Level {
        self.0
    }

    /// Words in one vector.
    pub(super) fn width(self) -> usize {
        self.describe().1
    }

    /// Bits of a word that multiplication reads.
    pub(super) fn word_bits(self) -> u32 {
        self.describe().2
    }

    /// Steps down from 52-bit multiplication if lazy residues, which reach `4q`, would not fit.
    pub(super) fn for_modulus(self, q: i64) -> Self {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Ifma if q >> super::NARROW_BITS != 0 => Self(Level::Avx512),
            _ => self,
        }
    }

    fn describe(self) -> (&'static str, usize, u32) {
        match self.0 {
            Level::Portable => ("portable", 1, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => ("avx2", 4, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => ("avx512", 8, 64),
            #[cfg(target_arch = "x86_64")]
            Level::Ifma => ("avx512-ifma", 8, 52),
        }
    }
}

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
    /// Repeats `words`, whose length is a power of two from 2 to `WIDTH`, to fill a vector.
    fn repeat(self, words: &[i64]) -> Self::Vector;
    /// The perfect shuffle `a₀ b₀ a₁ b₁ …` of two vectors.
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The inverse of `zip`.
    fn unzip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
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
    fn zip(self, a: i64, b: i64) -> [i64; 2] {
        [a, b]
    }
    #[inline(always)]
    fn unzip(self, a: i64, b: i64) -> [i64; 2] {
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

/// Defines `fn name(simd: Simd, arguments…)`, with the body compiled once per instruction set.
///
/// The body sees its [`Lanes`] under the first parameter's name and type. A body that ignores
/// them is left to the compiler's vectoriser.
macro_rules! kernel {
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($lanes:ident: $L:ident $(, $argument:ident: $type:ty)* $(,)?)
        $(-> $result:ty)? $body:block
    ) => {
        $(#[$attribute])*
        $visibility fn $name(simd: $crate::kernels::Simd $(, $argument: $type)*) $(-> $result)? {
            use $crate::kernels::simd::{Lanes, Level, Portable};
            #[inline(always)]
            fn body<$L: Lanes>($lanes: $L $(, $argument: $type)*) $(-> $result)? $body

            #[cfg(target_arch = "x86_64")]
            macro_rules! compiled_for {
                ($features:literal, $token:ty) => {{
                    #[target_feature(enable = $features)]
                    fn entry($($argument: $type),*) $(-> $result)? {
                        body(<$token>::new() $(, $argument)*)
                    }
                    // SAFETY: a `Simd` holds only a level whose features were detected.
                    unsafe { entry($($argument),*) }
                }};
            }
            match simd.level() {
                Level::Portable => body(Portable $(, $argument)*),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => compiled_for!("avx2", $crate::kernels::x86::Avx2),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => {
                    compiled_for!("avx512f,avx512dq,avx512bw", $crate::kernels::x86::Avx512<false>)
                }
                #[cfg(target_arch = "x86_64")]
                Level::Ifma => compiled_for!(
                    "avx512f,avx512dq,avx512bw,avx512ifma",
                    $crate::kernels::x86::Avx512<true>
                ),
            }
        }
    };
}
pub(super) use kernel;
