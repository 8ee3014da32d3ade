//! Scalars as short as they really are.

use blstrs::Scalar;
use hs_core::rng::Rng;

/// The group order, least limb first.
pub(crate) const ORDER: [u64; 4] =
    [0xffff_ffff_0000_0001, 0x53bd_a402_fffe_5bfe, 0x3339_d808_09a1_d805, 0x73ed_a753_299d_7d48];

/// A multiplier as a sign and a magnitude below `r/2`, so that −1 costs as little as 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    magnitude: [u64; 4],
    negative: bool,
}

impl Weight {
    /// The most bits in a magnitude.
    pub const MAX_BITS: u32 = 254;

    /// A uniform 128-bit weight, for joining equations.
    pub fn challenge(rng: &mut impl Rng) -> Self {
        Self { magnitude: [rng.next_u64(), rng.next_u64(), 0, 0], negative: false }
    }

    /// The weight of a wide machine integer.
    pub fn from_i128(value: i128) -> Self {
        let magnitude = value.unsigned_abs();
        Self { magnitude: [magnitude as u64, (magnitude >> 64) as u64, 0, 0], negative: value < 0 }
    }

    /// The bit length of the magnitude.
    #[inline]
    pub fn bits(&self) -> u32 {
        let top = self.magnitude.iter().rposition(|&limb| limb != 0);
        top.map_or(0, |limb| 64 * limb as u32 + self.magnitude[limb].ilog2() + 1)
    }

    /// Whether it is below zero.
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The magnitude, least limb first.
    pub fn magnitude(&self) -> &[u64; 4] {
        &self.magnitude
    }

    /// `count` bits of the magnitude, at most 32, from bit `start` up.
    #[inline]
    pub(crate) fn window(&self, start: u32, count: u32) -> u64 {
        let limb = |index: u32| u128::from(*self.magnitude.get(index as usize).unwrap_or(&0));
        let pair = limb(start / 64) | limb(start / 64 + 1) << 64;
        (pair >> (start % 64)) as u64 & ((1 << count) - 1)
    }

    /// Digit `index` in Booth's signed base `2^width`. Digits lie in `±2^(width−1)`, and
    /// `bits/width + 1` of them give the weight, sign included.
    #[inline]
    pub(crate) fn digit(&self, index: u32, width: u32) -> i32 {
        let bits = match index {
            0 => self.window(0, width) << 1,
            _ => self.window(index * width - 1, width + 1),
        } as i32;
        let digit = ((bits + 1) >> 1) - ((bits >> width) << width);
        if self.negative { -digit } else { digit }
    }
}

impl zeroize::DefaultIsZeroes for Weight {}

impl From<i64> for Weight {
    fn from(value: i64) -> Self {
        Self { magnitude: [value.unsigned_abs(), 0, 0, 0], negative: value < 0 }
    }
}

impl From<Scalar> for Weight {
    #[inline]
    fn from(scalar: Scalar) -> Self {
        let bytes = scalar.to_bytes_le();
        let limbs = bytes.as_chunks().0;
        let value: [u64; 4] = std::array::from_fn(|i| u64::from_le_bytes(limbs[i]));
        let mut borrow = false;
        let opposite: [u64; 4] = std::array::from_fn(|i| {
            let difference;
            (difference, borrow) = ORDER[i].borrowing_sub(value[i], borrow);
            difference
        });
        let negative = opposite.iter().rev().lt(value.iter().rev());
        Self { magnitude: if negative { opposite } else { value }, negative }
    }
}

impl From<Weight> for Scalar {
    fn from(weight: Weight) -> Self {
        let magnitude = Self::from_u64s_le(&weight.magnitude).expect("a magnitude is below r/2");
        if weight.negative { -magnitude } else { magnitude }
    }
}

#[cfg(test)]
mod tests {
    use ff::Field;

    use super::*;
    use crate::signed;

    #[test]
    fn digits_add_up_to_the_scalar_at_every_width() {
        let half = Scalar::from(2).invert().unwrap();
        let random = Scalar::random(&mut hs_core::rng::seeded(1));
        for scalar in [Scalar::ZERO, -Scalar::ONE, half, -half, random, signed(i64::MIN)] {
            let weight = Weight::from(scalar);
            assert!(weight.bits() <= Weight::MAX_BITS);
            assert_eq!(Scalar::from(weight), scalar);
            for width in 1..=20 {
                let digits = (0..=weight.bits() / width).rev().map(|i| weight.digit(i, width));
                let sum = digits.fold(Scalar::ZERO, |sum, digit| {
                    assert!(digit.unsigned_abs() <= 1 << (width - 1));
                    sum * Scalar::from(1 << width) + signed(digit.into())
                });
                assert_eq!(sum, scalar);
            }
        }
        assert_eq!(Weight::from(signed(-255)).bits(), 8);
    }
}
