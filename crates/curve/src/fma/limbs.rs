//! Sixteen residues of a large prime, in signed limbs that doubles hold exactly.
//!
//! With `β = 2^BITS`, a residue is `Σ limb_i·β^i`. Sums and differences go limb by limb, with no
//! carry. A limb is *balanced* if it lies in `±β/2`.
//!
//! A product of two limbs is too long for a double, and two fused multiply-adds split it:
//!
//! 1. `high` starts at `1.5·2^52·β`, where doubles are `β` apart. So `a·b + high` adds the product
//!    rounded to a multiple of `β`.
//! 2. `a·b` less what was added is balanced, so it is exact. It joins `low`.
//!
//! That holds while a column's products add up to less than `2^51·β` in magnitude. The method is
//! that of Emmart, Zheng and Weems, "Faster Modular Exponentiation Using Double Precision Floating
//! Point Arithmetic on the GPU" (2018), with the high parts summed inside the first operation.

use super::reals::Reals;
use crate::LANES;

/// Adding this and taking it away again rounds to an integer, up to `2^51` in magnitude.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// A prime `p`, for residues of `N` limbs.
pub(super) struct Prime<const N: usize, const BITS: usize> {
    /// `p`, balanced.
    limbs: [f64; N],
    /// `−1/p mod β`, balanced.
    inverse: f64,
}

/// `N` limbs of `BITS` bits, least first.
#[derive(Clone, Copy)]
pub(super) struct Limbs<const N: usize, const BITS: usize>(pub [Reals; N]);

/// The balanced limbs of a number.
#[inline]
pub(super) const fn balanced<const N: usize, const BITS: usize>(words: &[u64]) -> [f64; N] {
    let (mut limbs, mut carry, mut i) = ([0.0; N], 0, 0);
    while i < N {
        let (word, bit) = (i * BITS / 64, i * BITS % 64);
        let above = if word + 1 < words.len() { words[word + 1] } else { 0 };
        let field = ((above as u128) << 64 | words[word] as u128) >> bit;
        let limb = (field as i64 & ((1 << BITS) - 1)) + carry;
        carry = (limb + (1 << (BITS - 1))) >> BITS;
        limbs[i] = (limb - (carry << BITS)) as f64;
        i += 1;
    }
    limbs
}

impl<const N: usize, const BITS: usize> Prime<N, BITS> {
    /// `inverse` is `−1/p mod 2^64`.
    pub const fn new(words: &[u64], inverse: u64) -> Self {
        Self { limbs: balanced::<N, BITS>(words), inverse: balanced::<1, BITS>(&[inverse])[0] }
    }
}

/// The sum of one column of products, as `high − Self::START + low`.
struct Column {
    high: Reals,
    low: Reals,
}

impl Column {
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn add_product(&mut self, a: Reals, b: Reals) {
        let high = a.mul_add(b, self.high);
        self.low = self.low.add(a.mul_add(b, self.high.sub(high))).pinned();
        self.high = high;
    }
}

impl<const N: usize, const BITS: usize> Limbs<N, BITS> {
    const BASE: f64 = (1_u64 << BITS) as f64;

    /// The same limbs in every lane.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn splat(limbs: &[f64; N]) -> Self {
        let mut out = [Reals::splat(0.0); N];
        for i in 0..N {
            out[i] = Reals::splat(limbs[i]);
        }
        Self(out)
    }

    /// These numbers, with limbs in `[0, β)`.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn load<const W: usize>(numbers: [&[u64; W]; LANES]) -> Self {
        Self(Reals::cut::<W, N, BITS>(numbers))
    }

    /// The words of numbers that are [`canonical`](Self::canonical).
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn store<const W: usize>(&self) -> [[u64; W]; LANES] {
        Reals::join::<W, N, BITS>(&self.0)
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn add(&self, other: &Self) -> Self {
        let mut out = [Reals::splat(0.0); N];
        for i in 0..N {
            out[i] = self.0[i].add(other.0[i]);
        }
        Self(out)
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn sub(&self, other: &Self) -> Self {
        let mut out = [Reals::splat(0.0); N];
        for i in 0..N {
            out[i] = self.0[i].sub(other.0[i]);
        }
        Self(out)
    }

    /// `self·other/β^N mod p`.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn mul(&self, other: &Self, prime: &Prime<N, BITS>) -> Self {
        self.montgomery(&other.0, prime)
    }

    /// `self·digits/β^DIGITS mod p`. The result is balanced, and within `p/2` of that quotient.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn montgomery<const DIGITS: usize>(
        &self,
        digits: &[Reals; DIGITS],
        prime: &Prime<N, BITS>,
    ) -> Self {
        let mut out = Self([Reals::splat(0.0); N]);
        self.by_columns(digits, prime, &mut out.0);
        out
    }

    /// Adds the multiple of `p` that clears the low columns, and keeps the high ones. That multiple's
    /// digits wait at the top of `out`, and each is used up before a limb takes its place.
    #[inline(never)]
    #[target_feature(enable = "avx2,fma")]
    fn by_columns<const DIGITS: usize>(
        &self,
        digits: &[Reals; DIGITS],
        prime: &Prime<N, BITS>,
        out: &mut [Reals; N],
    ) {
        let (start, inverse) = (Reals::splat(ROUNDER * Self::BASE), Reals::splat(prime.inverse));
        let (scale, offset) = (Reals::splat(1.0 / Self::BASE), Reals::splat(-ROUNDER));
        let (top, mut carry) = (N - DIGITS, Reals::splat(0.0));
        for k in 0..DIGITS {
            let mut column = Column { high: start, low: carry };
            column.add_product(digits[k], self.0[0]);
            for i in 0..k {
                column.add_product(digits[i], self.0[k - i]);
                column.add_product(out[top + i], Reals::splat(prime.limbs[k - i]));
            }
            let Column { high, low } = column;
            out[top + k] = low.mul_add(inverse, start.sub(low.mul_add(inverse, start)));
            // This is a multiple of `β`, so it is exact, and so is its sum with `high`.
            let cleared = out[top + k].mul_add(Reals::splat(prime.limbs[0]), low);
            carry = high.add(cleared).mul_add(scale, offset);
        }
        for k in DIGITS..DIGITS + N - 1 {
            let mut column = Column { high: start, low: carry };
            for i in (k + 1).saturating_sub(N)..DIGITS {
                column.add_product(digits[i], self.0[k - i]);
                column.add_product(out[top + i], Reals::splat(prime.limbs[k - i]));
            }
            let rounded = column.high.add(column.low);
            out[k - DIGITS] = column.low.sub(rounded.sub(column.high));
            carry = rounded.mul_add(scale, offset);
        }
        out[N - 1] = carry;
    }

    /// Takes away the multiple of `p` that is about nearest, judging by the top limb.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn centre(&mut self, prime: &Prime<N, BITS>) {
        let (rounder, scale) = (Reals::splat(ROUNDER), Reals::splat(-1.0 / prime.limbs[N - 1]));
        self.add_multiple(self.0[N - 1].mul_add(scale, rounder).sub(rounder), prime);
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn add_multiple(&mut self, times: Reals, prime: &Prime<N, BITS>) {
        for i in 0..N {
            self.0[i] = times.mul_add(Reals::splat(prime.limbs[i]), self.0[i]);
        }
    }

    /// Moves `carry·β` from limb `i` to the next.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn carry(&mut self, i: usize, carry: Reals) {
        self.0[i] = carry.mul_add(Reals::splat(-Self::BASE), self.0[i]);
        self.0[i + 1] = self.0[i + 1].add(carry);
    }

    /// Balances the limbs, and brings the value to little more than `p/2` in magnitude.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn shrink(&mut self, prime: &Prime<N, BITS>) {
        self.centre(prime);
        let (rounder, scale) = (Reals::splat(ROUNDER), Reals::splat(1.0 / Self::BASE));
        for i in 0..N - 1 {
            self.carry(i, self.0[i].mul_add(scale, rounder).sub(rounder));
        }
    }

    /// The residue in `[0, p)`, with limbs in `[0, β)`.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn canonical(mut self, prime: &Prime<N, BITS>) -> Self {
        self.centre(prime);
        // Horner's rule has the right sign: it is exact until no lower limb could change that.
        let mut value = self.0[N - 1];
        for i in (0..N - 1).rev() {
            value = value.mul_add(Reals::splat(Self::BASE), self.0[i]);
        }
        self.add_multiple(value.if_negative(1.0), prime);
        for i in 0..N - 1 {
            self.carry(i, self.0[i].mul(Reals::splat(1.0 / Self::BASE)).floor());
        }
        self
    }
}
