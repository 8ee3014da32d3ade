//! Arithmetic on the fractions that stay outside a program.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// What 1 is worth in a column of this scale.
pub fn unit(scale: u32) -> BigRational {
    BigRational::new(BigInt::one(), BigInt::from(10).pow(scale))
}

/// Euclid's algorithm. Unlike the binary one of `num`, it ends in a few steps when one number is
/// small or both are small multiples of a large one.
pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (mut a, mut b) = (a.abs(), b.abs());
    while !b.is_zero() {
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    a
}

/// `a · b`, quickly if either is small.
pub fn product(a: &BigRational, b: &BigRational) -> BigRational {
    let (left, right) = (gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom()));
    let numerator = (a.numer() / &left) * (b.numer() / &right);
    BigRational::new_raw(numerator, (a.denom() / right) * (b.denom() / left))
}
