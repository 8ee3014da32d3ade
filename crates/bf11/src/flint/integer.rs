use flint3_sys as sys;
use hs_core::BigInt;

use super::{Z, release_pool_at_thread_exit};

/// Operations that `Z` lacks. Limbs are 64-bit words, least significant first.
pub(crate) trait Integer: Sized {
    fn from_limbs(limbs: &[u64]) -> Self;

    fn from_big(value: &BigInt) -> Self;

    /// The absolute value, padded to at least `len` limbs.
    fn into_limbs(self, len: usize) -> Vec<u64>;

    /// The absolute value.
    fn to_big(&self) -> BigInt;

    fn product_of(factors: &[u64]) -> Self;

    fn shifted_left(self, bits: u64) -> Self;

    /// The square root of the absolute value, rounded down.
    fn floor_sqrt(self) -> Self;

    /// The inverse modulo `modulus`, if it exists and `modulus` is above 1.
    fn inverse_mod(&self, modulus: &Self) -> Option<Self>;

    /// One Miller-Rabin round, to base 2.
    fn is_strong_probable_prime(&self) -> bool;

    /// The Baillie-PSW test, which no known composite passes.
    fn is_probable_prime(&self) -> bool;
}

/// The FLINT integer inside `z`. It is initialised, and FLINT's functions leave it so.
pub(super) fn raw(z: &mut Z) -> *mut sys::fmpz {
    // SAFETY: nothing in this module clears the integer or writes it except through FLINT.
    unsafe { z.get_fmpz() }
}

impl Integer for Z {
    fn from_limbs(limbs: &[u64]) -> Self {
        release_pool_at_thread_exit();
        let mut z = Z::default();
        if !limbs.is_empty() {
            // SAFETY: it reads `limbs.len()` words, which must be at least one.
            unsafe { sys::fmpz_set_ui_array(raw(&mut z), limbs.as_ptr(), limbs.len() as i64) };
        }
        z
    }

    fn from_big(value: &BigInt) -> Self {
        let magnitude = Z::from_limbs(&value.magnitude().to_u64_digits());
        if *value < BigInt::ZERO { magnitude * -1 } else { magnitude }
    }

    fn into_limbs(self, len: usize) -> Vec<u64> {
        let mut limbs = vec![0; len.max(self.bits().div_ceil(64) as usize).max(1)];
        // SAFETY: the integer is not negative and fits the words, of which there is at least one.
        unsafe {
            sys::fmpz_get_ui_array(limbs.as_mut_ptr(), limbs.len() as i64, raw(&mut self.abs()));
        }
        limbs
    }

    fn to_big(&self) -> BigInt {
        let limbs = self.clone().into_limbs(0).into_iter().chain([0]);
        BigInt::from_signed_bytes_le(&limbs.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    fn product_of(factors: &[u64]) -> Self {
        match factors.split_at(factors.len() / 2) {
            (low, high) if low.len() >= 8 => Z::product_of(low) * Z::product_of(high),
            _ => factors.iter().fold(Z::from_limbs(&[1]), |mut product, &factor| {
                product *= factor;
                product
            }),
        }
    }

    fn shifted_left(mut self, bits: u64) -> Self {
        let z = raw(&mut self);
        // SAFETY: FLINT lets the output alias the input.
        unsafe { sys::fmpz_mul_2exp(z, z, bits) };
        self
    }

    fn floor_sqrt(self) -> Self {
        let mut root = Z::default();
        // SAFETY: the argument is not negative.
        unsafe { sys::fmpz_sqrt(raw(&mut root), raw(&mut self.abs())) };
        root
    }

    fn inverse_mod(&self, modulus: &Self) -> Option<Self> {
        let (mut inverse, mut value, mut modulus) = (Z::default(), self.clone(), modulus.clone());
        let exists = modulus > 1
            // SAFETY: the modulus is not zero.
            && unsafe { sys::fmpz_invmod(raw(&mut inverse), raw(&mut value), raw(&mut modulus)) } != 0;
        exists.then_some(inverse)
    }

    fn is_strong_probable_prime(&self) -> bool {
        let (mut n, mut base) = (self.clone(), Z::from(2));
        // SAFETY: it is defined for every integer.
        unsafe { sys::fmpz_is_strong_probabprime(raw(&mut n), raw(&mut base)) != 0 }
    }

    fn is_probable_prime(&self) -> bool {
        // SAFETY: it is defined for every integer.
        unsafe { sys::fmpz_is_probabprime(raw(&mut self.clone())) != 0 }
    }
}
