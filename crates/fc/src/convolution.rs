//! Convolution of scalars as integers: by NTT modulo as many word-size primes as their real
//! length needs, which for small data is one.
//!
//! 1. Read each scalar as the integer of least magnitude, and bound the coefficients of the product.
//! 2. Take the product modulo enough primes to exceed that bound.
//! 3. Rebuild each coefficient from its residues by Garner's algorithm ("The Residue Number
//!    System", 1959), and reduce it into the scalar field.
//!
//! It costs three transforms of words for each prime: one prime for 8-bit data, nine at most.

use hs_curve::{Scalar, Weight, signed, traits::*};
use rayon::prelude::*;

use crate::ntt::{PRIMES, Prime, SERIAL};

/// The coefficients of the product of two polynomials.
pub(crate) fn convolve(a: &[Scalar], b: &[Scalar]) -> Vec<Scalar> {
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let (a, b) = (weights(a), weights(b));
    let len = a.len() + b.len() - 1;
    // Step 1. A coefficient is a sum of min(len) products, and a sign.
    let bits = longest(&a) + longest(&b) + a.len().min(b.len()).ilog2() + 2;
    let primes = &PRIMES[..bits.div_ceil(Prime::BITS) as usize];

    // Step 2. The cycle is long enough that nothing wraps around.
    let size = len.next_power_of_two();
    let products: Vec<_> = primes
        .iter()
        .map(|prime| prime.cyclic_product(residues(prime, &a, size), residues(prime, &b, size)))
        .collect();
    // Step 3.
    let garner = Garner::new(primes);
    let entries = (0..len).into_par_iter().with_min_len(SERIAL);
    entries.map(|at| garner.scalar(products.iter().map(|product| product[at]))).collect()
}

fn weights(scalars: &[Scalar]) -> Vec<Weight> {
    let weight = |&s| if s == Scalar::ZERO { Weight::default() } else { Weight::from(s) };
    scalars.par_iter().with_min_len(SERIAL).map(weight).collect()
}

fn longest(weights: &[Weight]) -> u32 {
    weights.par_iter().with_min_len(SERIAL).map(Weight::bits).max().unwrap_or(0)
}

fn residues(prime: &Prime, weights: &[Weight], size: usize) -> Vec<u64> {
    let residue = |weight: &Weight| {
        let magnitude = match *weight.magnitude() {
            [low, 0, 0, 0] if low < prime.value() => low,
            limbs => prime.reduce(&limbs),
        };
        if weight.is_negative() { prime.sub(0, magnitude) } else { magnitude }
    };
    let entries = (0..size).into_par_iter().with_min_len(SERIAL);
    entries.map(|at| weights.get(at).map_or(0, residue)).collect()
}

/// Garner's algorithm with balanced digits, which yields the integer of least magnitude.
struct Garner {
    primes: &'static [Prime],
    /// For each prime, the inverses of the earlier ones, in its Montgomery form.
    inverses: Vec<Vec<u64>>,
    /// The products of the first 1, 2, … primes.
    radices: Vec<Scalar>,
}

impl Garner {
    fn new(primes: &'static [Prime]) -> Self {
        let inverses = primes.iter().enumerate().map(|(i, prime)| {
            primes[..i]
                .iter()
                .map(|earlier| prime.invert(prime.montgomery(earlier.value())))
                .collect()
        });
        let radices = primes.iter().scan(Scalar::ONE, |product, prime| {
            *product *= Scalar::from(prime.value());
            Some(*product)
        });
        Self { primes, inverses: inverses.collect(), radices: radices.collect() }
    }

    fn scalar(&self, residues: impl Iterator<Item = u64>) -> Scalar {
        // The integer is `d₀ + d₁·p₀ + d₂·p₀·p₁ + …`. Modulo `pᵢ`, peel off the earlier digits.
        let mut digits = [0_i64; PRIMES.len()];
        for (i, (prime, mut residue)) in self.primes.iter().zip(residues).enumerate() {
            let p = prime.value() as i64;
            for (digit, &inverse) in digits.iter().zip(&self.inverses[i]) {
                residue = prime.mul(prime.sub(residue, digit.rem_euclid(p) as u64), inverse);
            }
            digits[i] = residue as i64 - if residue as i64 > p / 2 { p } else { 0 };
        }
        let higher = digits[1..self.primes.len()].iter().zip(&self.radices);
        higher.fold(signed(digits[0]), |sum, (&digit, radix)| sum + signed(digit) * radix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schoolbook(a: &[Scalar], b: &[Scalar]) -> Vec<Scalar> {
        let mut out = vec![Scalar::ZERO; a.len() + b.len() - 1];
        for (i, a) in a.iter().enumerate() {
            b.iter().enumerate().for_each(|(j, b)| out[i + j] += a * b);
        }
        out
    }

    #[test]
    fn extreme_entries_of_every_length_are_exact() {
        for bits in 0..=253 {
            let top = Scalar::from(2).pow_vartime([bits]) - Scalar::ONE;
            for (a, b) in [([top; 7], [top; 7]), ([top; 7], [-top; 7])] {
                assert_eq!(convolve(&a, &b), schoolbook(&a, &b), "{bits} bits");
            }
        }
    }

    #[test]
    fn random_entries_match_the_schoolbook_product() {
        let mut rng = hs_core::rng::seeded(1);
        for (left, right) in [(1, 1), (1, 2), (5, 4), (33, 32), (20_000, 3)] {
            let mut draw = |len| (0..len).map(|_| Scalar::random(&mut rng)).collect::<Vec<_>>();
            let (a, b) = (draw(left), draw(right));
            assert_eq!(convolve(&a, &b), schoolbook(&a, &b));
        }
    }
}
