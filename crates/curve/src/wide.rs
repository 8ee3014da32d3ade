//! Sums of scalars times machine integers, reduced once at the end.
//!
//! A term costs four word multiplications, where a product of two scalars costs thirty-two.

use blst::blst_fr;
use blstrs::Scalar;

use crate::weight::ORDER;

/// A scalar's words: least first, in Montgomery form, and below `r`.
pub(crate) type Words = [u64; 4];

/// `−1/r mod 2^64`.
pub(crate) const ORDER_INVERSE: u64 = 0xffff_fffe_ffff_ffff;

#[inline(always)]
pub(crate) fn words(scalar: Scalar) -> Words {
    blst_fr::from(scalar).l
}

#[inline(always)]
pub(crate) fn scalar(l: Words) -> Scalar {
    blst_fr { l }.into()
}

/// `a − b mod r`, for `a < 2r` and `b ≤ r` whose difference lies in `[−r, r)`.
#[inline(always)]
pub(crate) fn subtract(a: &Words, b: &Words) -> Words {
    let (mut out, mut borrow, mut carry) = ([0; 4], false, false);
    for i in 0..4 {
        (out[i], borrow) = a[i].borrowing_sub(b[i], borrow);
    }
    let mask = u64::from(borrow).wrapping_neg();
    for i in 0..4 {
        (out[i], carry) = out[i].carrying_add(ORDER[i] & mask, carry);
    }
    out
}

/// `a + b mod r`. The sum fits four words, since `r < 2^255`.
#[inline(always)]
pub(crate) fn add(a: &Words, b: &Words) -> Words {
    let (mut sum, mut carry) = ([0; 4], false);
    for i in 0..4 {
        (sum[i], carry) = a[i].carrying_add(b[i], carry);
    }
    subtract(&sum, &ORDER)
}

/// A scalar made ready to multiply machine integers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Multiplier(
    /// The scalar and its negative, times the `2^128` that [`WideSum::reduce`] divides by.
    pub(crate) [Words; 2],
);

impl From<Scalar> for Multiplier {
    fn from(value: Scalar) -> Self {
        /// `2^128` in Montgomery form, which is `2^384 mod r`.
        const SHIFT: Words = [
            0xcf2a_b21b_f81f_712d,
            0x9277_efb8_ac0a_600d,
            0x7abb_e568_7369_510a,
            0x2dbe_af1f_d484_3acb,
        ];
        let shifted = value * scalar(SHIFT);
        Self([words(shifted), words(-shifted)])
    }
}

impl zeroize::DefaultIsZeroes for Multiplier {}

/// `Σ multiplier·integer`, of fewer than `2^64` terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct WideSum([u64; 6]);

impl WideSum {
    /// `Σ multipliers[i]·integers[i]`, as far as both go.
    #[inline]
    pub fn dot(multipliers: &[Multiplier], integers: &[i64]) -> Scalar {
        let mut sum = Self::default();
        for (multiplier, &integer) in multipliers.iter().zip(integers) {
            sum.add(multiplier, integer);
        }
        sum.reduce()
    }

    /// Adds one term.
    #[inline(always)]
    pub fn add(&mut self, multiplier: &Multiplier, integer: i64) {
        let factor = &multiplier.0[usize::from(integer < 0)];
        self.add_at(0, factor, integer.unsigned_abs());
    }

    /// Adds `factor·word·2^(64·offset)`.
    #[inline(always)]
    fn add_at(&mut self, offset: usize, factor: &Words, word: u64) {
        let mut carry = 0;
        for (sum, part) in self.0[offset..].iter_mut().zip(factor) {
            (*sum, carry) = part.carrying_mul_add(word, *sum, carry);
        }
        for sum in &mut self.0[offset + 4..] {
            let overflow;
            (*sum, overflow) = sum.overflowing_add(carry);
            carry = overflow.into();
        }
    }

    /// The sum as a scalar.
    #[inline(always)]
    pub fn reduce(mut self) -> Scalar {
        // Two Montgomery steps clear the low words. The sum was below `2^127·r`, so what is left
        // is below `2r`.
        for offset in 0..2 {
            self.add_at(offset, &ORDER, self.0[offset].wrapping_mul(ORDER_INVERSE));
        }
        let [_, _, high @ ..] = self.0;
        scalar(subtract(&high, &ORDER))
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;
    use hs_core::rng::{Rng, seeded};

    use super::*;
    use crate::signed;

    #[test]
    fn wide_sums_match_sums_of_products() {
        let mut rng = seeded(1);
        for count in [0, 1, 2, 7, 3000] {
            for extreme in [None, Some(i64::MIN), Some(i64::MAX), Some(0)] {
                let mut scalars: Vec<_> = (0..count).map(|_| Scalar::random(&mut rng)).collect();
                scalars.extend([Scalar::ZERO, -Scalar::ONE].iter().take(count));
                let integers: Vec<_> =
                    scalars.iter().map(|_| extreme.unwrap_or(rng.next_u64() as i64)).collect();
                let plain: Scalar =
                    scalars.iter().zip(&integers).map(|(s, &i)| s * signed(i)).sum();
                let multipliers: Vec<_> = scalars.into_iter().map(Multiplier::from).collect();
                assert_eq!(WideSum::dot(&multipliers, &integers), plain);
            }
        }
    }
}
