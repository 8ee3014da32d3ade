//! The modular operations that the transform is written in, and their version in words.

use super::lanes::Lanes;

/// Arithmetic on a vector of residues, in a form of its own that is only partly reduced.
pub(super) trait Residues: Copy {
    type Lanes: Lanes<Vector = Self::Vector>;
    type Vector: Copy;
    /// How many times `mul_add` may add to one sum.
    const LAZY_TERMS: usize;

    fn lanes(self) -> Self::Lanes;
    /// The form of signed words in `(−q, q)`.
    fn lift(self, words: Self::Vector) -> Self::Vector;
    /// The centred residues, as signed words.
    fn centre(self, x: Self::Vector) -> Self::Vector;
    /// `a + b`, for results of `lift` or `mul`.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `x·w`, for a [multiplier](super::Modulus::multiplier) `w`.
    fn mul(self, x: Self::Vector, w: [Self::Vector; 2]) -> Self::Vector;
    /// Reduces `x`, in a form whose forward butterflies do not.
    fn shrink(self, x: Self::Vector) -> Self::Vector;
    /// Forward, `x ± w·y`. Otherwise `x + y` and `w·(x − y)`.
    fn butterfly<const FORWARD: bool>(
        self,
        pair: [Self::Vector; 2],
        w: [Self::Vector; 2],
    ) -> [Self::Vector; 2];
    /// The output of a last forward butterfly, as `mul_add` takes it.
    fn slot(self, x: Self::Vector) -> Self::Vector;
    /// Adds a product of two slots to an unreduced sum, which starts as zero words.
    fn mul_add(self, sum: [Self::Vector; 2], a: Self::Vector, b: Self::Vector)
    -> [Self::Vector; 2];
    /// `total + sum`. The `weights` are the multipliers 1 and `2^word_bits`.
    fn settle(
        self,
        total: Self::Vector,
        sum: [Self::Vector; 2],
        weights: [[Self::Vector; 2]; 2],
    ) -> Self::Vector;

    #[inline(always)]
    fn splat(self, [w, ratio]: [i64; 2]) -> [Self::Vector; 2] {
        [self.lanes().splat(w), self.lanes().splat(ratio)]
    }
}

/// Residues as unsigned words below `2q`, or below `4q` between forward butterflies. That is as in
/// Harvey, "Faster arithmetic for number-theoretic transforms" (2014).
#[derive(Clone, Copy)]
pub(super) struct Unsigned<L: Lanes> {
    lanes: L,
    q: L::Vector,
    twice: L::Vector,
    half: L::Vector,
}

impl<L: Lanes> Unsigned<L> {
    #[inline(always)]
    pub fn new(lanes: L, q: i64) -> Self {
        Self { lanes, q: lanes.splat(q), twice: lanes.splat(2 * q), half: lanes.splat(q / 2) }
    }
}

impl<L: Lanes> Residues for Unsigned<L> {
    type Lanes = L;
    type Vector = L::Vector;
    /// Each product adds under `2^word_bits/16` to the high half of a double word.
    const LAZY_TERMS: usize = 15;

    #[inline(always)]
    fn lanes(self) -> L {
        self.lanes
    }

    #[inline(always)]
    fn lift(self, words: L::Vector) -> L::Vector {
        self.lanes.add(words, self.q)
    }

    #[inline(always)]
    fn centre(self, x: L::Vector) -> L::Vector {
        self.lanes.sub(self.lanes.reduce(self.add(x, self.half), self.q), self.half)
    }

    #[inline(always)]
    fn add(self, a: L::Vector, b: L::Vector) -> L::Vector {
        self.lanes.reduce(self.lanes.add(a, b), self.twice)
    }

    #[inline(always)]
    fn mul(self, x: L::Vector, w: [L::Vector; 2]) -> L::Vector {
        self.lanes.mul_shoup(x, w, self.q)
    }

    #[inline(always)]
    fn shrink(self, x: L::Vector) -> L::Vector {
        x
    }

    #[inline(always)]
    fn butterfly<const FORWARD: bool>(
        self,
        [x, y]: [L::Vector; 2],
        w: [L::Vector; 2],
    ) -> [L::Vector; 2] {
        let lanes = self.lanes;
        if FORWARD {
            let (x, y) = (lanes.reduce(x, self.twice), self.mul(y, w));
            [lanes.add(x, y), lanes.sub(lanes.add(x, self.twice), y)]
        } else {
            [self.add(x, y), self.mul(lanes.sub(lanes.add(x, self.twice), y), w)]
        }
    }

    #[inline(always)]
    fn slot(self, x: L::Vector) -> L::Vector {
        self.lanes.reduce(self.lanes.reduce(x, self.twice), self.q)
    }

    #[inline(always)]
    fn mul_add(self, sum: [L::Vector; 2], a: L::Vector, b: L::Vector) -> [L::Vector; 2] {
        self.lanes.mul_add(sum, a, b)
    }

    #[inline(always)]
    fn settle(
        self,
        total: L::Vector,
        sum: [L::Vector; 2],
        weights: [[L::Vector; 2]; 2],
    ) -> L::Vector {
        let [low, high] = self.lanes.carry(sum);
        self.add(total, self.add(self.mul(low, weights[0]), self.mul(high, weights[1])))
    }
}

/// Defines `fn name(modulus: &Modulus, arguments…)`, with the body compiled once for each kind of
/// [`Residues`], which it sees under the first parameter's name and type.
macro_rules! modular_kernel {
    (fn $name:ident($field:ident: $R:ident $(, $argument:ident: $type:ty)*) $body:block) => {
        fn $name(modulus: &$crate::kernels::Modulus $(, $argument: $type)*) {
            use $crate::kernels::residues::{Residues, Unsigned};
            #[inline(always)]
            fn generic<$R: Residues>($field: $R $(, $argument: $type)*) $body

            #[cfg(target_arch = "x86_64")]
            if modulus.is_real() {
                #[target_feature(enable = "avx2,fma")]
                fn in_reals(q: i64 $(, $argument: $type)*) {
                    generic($crate::kernels::reals::Reals::new(q) $(, $argument)*)
                }
                // SAFETY: only a modulus at the level of AVX2 is real, and that level has FMA.
                return unsafe { in_reals(modulus.q $(, $argument)*) };
            }
            $crate::kernels::simd::kernel! {
                fn in_words(lanes: L, q: i64 $(, $argument: $type)*) {
                    generic(Unsigned::new(lanes, q) $(, $argument)*)
                }
            }
            in_words(modulus.simd, modulus.q $(, $argument)*)
        }
    };
}
pub(super) use modular_kernel;
