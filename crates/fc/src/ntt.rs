//! The cyclic number-theoretic transform modulo word-size primes.
//!
//! A product modulo `X^size − 1` takes three steps:
//!
//! 1. Split both factors down to their values at the roots of unity. A residue modulo `X^2m − t²`
//!    gives those modulo `X^m − t` and `X^m + t` by `m` Cooley-Tukey butterflies.
//! 2. Multiply value by value.
//! 3. Join the residues again, by Gentleman-Sande butterflies.
//!
//! Each of the three transforms costs `(size/2)·log₂ size` Montgomery multiplications. The values
//! stay in bit-reversed order, so nothing is permuted. The source is Pollard, "The Fast Fourier
//! Transform in a Finite Field" (1971).

use rayon::prelude::*;

/// The fewest scalar operations worth handing to another thread.
pub(crate) const SERIAL: usize = 4096;

/// The nine largest primes `c·2^30 + 1` below `2^62`, each with its least non-residue. They hold
/// a sum of `2^30` products of two 254-bit numbers.
pub(crate) static PRIMES: [Prime; 9] = [
    Prime::new(0x3fff_ffee_c000_0001, 3),
    Prime::new(0x3fff_ffee_0000_0001, 3),
    Prime::new(0x3fff_ffe8_8000_0001, 11),
    Prime::new(0x3fff_ffdb_4000_0001, 3),
    Prime::new(0x3fff_ffd9_c000_0001, 3),
    Prime::new(0x3fff_ffd7_4000_0001, 5),
    Prime::new(0x3fff_ffd0_c000_0001, 3),
    Prime::new(0x3fff_ffc1_c000_0001, 3),
    Prime::new(0x3fff_ffb9_4000_0001, 5),
];

/// Montgomery arithmetic with `R = 2^64`. Results are fully reduced.
pub(crate) struct Prime {
    p: u64,
    /// `1/p mod R`.
    inverse: u64,
    /// `R² mod p`.
    r_squared: u64,
    non_residue: u64,
}

impl Prime {
    /// Every prime is above `2^BITS`.
    pub const BITS: u32 = 61;

    const fn new(p: u64, non_residue: u64) -> Self {
        // p ≡ 1 modulo 2^30, and each Newton step doubles the correct bits.
        let inverse = 2_u64.wrapping_sub(p);
        let inverse = inverse.wrapping_mul(2_u64.wrapping_sub(p.wrapping_mul(inverse)));
        Self {
            p,
            inverse,
            r_squared: ((u128::MAX % p as u128 + 1) % p as u128) as u64,
            non_residue,
        }
    }

    pub fn value(&self) -> u64 {
        self.p
    }

    #[inline(always)]
    fn add(&self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.p))
    }

    #[inline(always)]
    pub fn sub(&self, a: u64, b: u64) -> u64 {
        let difference = a.wrapping_sub(b);
        difference.min(difference.wrapping_add(self.p))
    }

    /// `a·b/R`, for any `a` and a reduced `b`.
    #[inline(always)]
    pub fn mul(&self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let multiple = u128::from((product as u64).wrapping_mul(self.inverse)) * u128::from(self.p);
        self.sub((product >> 64) as u64, (multiple >> 64) as u64)
    }

    /// `a·R`.
    pub fn montgomery(&self, a: u64) -> u64 {
        self.mul(a, self.r_squared)
    }

    /// The residue of a number given least limb first.
    pub fn reduce(&self, limbs: &[u64]) -> u64 {
        limbs.iter().rev().fold(0, |high, limb| self.add(self.montgomery(high), limb % self.p))
    }

    /// The inverse, in and out of Montgomery form.
    pub fn invert(&self, a: u64) -> u64 {
        self.pow(a, self.p - 2)
    }

    fn pow(&self, base: u64, exponent: u64) -> u64 {
        (0..u64::BITS).rev().fold(self.montgomery(1), |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// The product modulo `X^size − 1`, where both have the same size, a power of two.
    pub fn cyclic_product(&self, mut a: Vec<u64>, mut b: Vec<u64>) -> Vec<u64> {
        let size = a.len();
        let root = self.pow(self.montgomery(self.non_residue), (self.p - 1) / size as u64);
        let (forward, backward) =
            rayon::join(|| self.twiddles(root, size), || self.twiddles(self.invert(root), size));
        // Step 1.
        rayon::join(|| self.forward(&mut a, &forward, 0), || self.forward(&mut b, &forward, 0));
        // Step 2. R²/size undoes two Montgomery products and the doubling at each backward level.
        let scale = self.montgomery(self.invert(self.montgomery(size as u64)));
        let pairs = a.par_iter_mut().zip(b).with_min_len(SERIAL);
        pairs.for_each(|(a, b)| *a = self.mul(self.mul(*a, b), scale));
        // Step 3.
        self.backward(&mut a, &backward, 0);
        a
    }

    /// Powers of a root of order `size` in bit-reversed order: block `k` of any level is a residue
    /// modulo `X^m − t[k]²`, and splits into blocks `2k` and `2k + 1`.
    fn twiddles(&self, root: u64, size: usize) -> Vec<u64> {
        let mut twiddles = vec![self.montgomery(1)];
        while twiddles.len() < size / 2 {
            let known = twiddles.len();
            let step = self.pow(root, (size / 4 / known) as u64);
            twiddles.extend_from_within(..);
            twiddles[known..].iter_mut().for_each(|t| *t = self.mul(*t, step));
        }
        twiddles
    }

    fn forward(&self, block: &mut [u64], twiddles: &[u64], k: usize) {
        let butterfly = |a, b, t| {
            let b = self.mul(b, t);
            (self.add(a, b), self.sub(a, b))
        };
        if block.len() <= SERIAL {
            return (0..block.len().ilog2()).for_each(|l| level(block, twiddles, k, l, butterfly));
        }
        level(block, twiddles, k, 0, butterfly);
        let (low, high) = block.split_at_mut(block.len() / 2);
        rayon::join(
            || self.forward(low, twiddles, 2 * k),
            || self.forward(high, twiddles, 2 * k + 1),
        );
    }

    fn backward(&self, block: &mut [u64], twiddles: &[u64], k: usize) {
        let butterfly = |a, b, t| (self.add(a, b), self.mul(self.sub(a, b), t));
        if block.len() <= SERIAL {
            let levels = (0..block.len().ilog2()).rev();
            return levels.for_each(|l| level(block, twiddles, k, l, butterfly));
        }
        let (low, high) = block.split_at_mut(block.len() / 2);
        rayon::join(
            || self.backward(low, twiddles, 2 * k),
            || self.backward(high, twiddles, 2 * k + 1),
        );
        level(block, twiddles, k, 0, butterfly);
    }
}

/// The butterflies `depth` levels below block `k`.
#[inline(always)]
fn level(
    block: &mut [u64],
    twiddles: &[u64],
    k: usize,
    depth: u32,
    butterfly: impl Fn(u64, u64, u64) -> (u64, u64),
) {
    let size = block.len() >> depth;
    for (part, &twiddle) in block.chunks_exact_mut(size).zip(&twiddles[k << depth..]) {
        let (low, high) = part.split_at_mut(size / 2);
        low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = butterfly(*a, *b, twiddle));
    }
}
