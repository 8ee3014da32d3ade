//! The integers that a row circuit runs on.
//!
//! A circuit is a polynomial, so it commutes with reduction modulo `2^64` or `2^128`. Machine
//! integers may therefore wrap on the way, as long as the terms themselves fit.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

pub(super) trait Lane: Clone + From<i64> + Zero + Send + Sync {
    /// Holds the sum of a term over all rows.
    type Total: Clone + Default + Into<BigInt> + Send;

    fn reduced(value: &BigInt) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn add_to(&self, total: &mut Self::Total);
}

macro_rules! wrapping {
    ($lane:ty) => {
        impl Lane for $lane {
            type Total = i128;

            fn reduced(value: &BigInt) -> Self {
                let words = value.iter_u64_digits().take(2).rev();
                let magnitude = words.fold(0, |low, word| low << 64 | u128::from(word)) as Self;
                if value.is_negative() { magnitude.wrapping_neg() } else { magnitude }
            }

            #[inline]
            fn times(&self, other: &Self) -> Self {
                self.wrapping_mul(*other)
            }

            #[inline]
            fn plus(&self, other: &Self) -> Self {
                self.wrapping_add(*other)
            }

            #[inline]
            fn add_to(&self, total: &mut i128) {
                *total += i128::from(*self);
            }
        }
    };
}

wrapping!(i64);
wrapping!(i128);

impl Lane for BigInt {
    type Total = BigInt;

    fn reduced(value: &BigInt) -> Self {
        value.clone()
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn add_to(&self, total: &mut BigInt) {
        *total += self;
    }
}
