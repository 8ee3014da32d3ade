//! Results as exact numbers, and their decimal digits.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

/// Significant digits of a result whose decimal expansion does not end sooner.
const DIGITS: u32 = 20;

pub fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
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

/// An exact result: a rational number or the square root of one. It prints as a decimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    negative: bool,
    /// The square of the value.
    square: BigRational,
}

impl From<BigRational> for Value {
    fn from(number: BigRational) -> Value {
        Value { negative: number.is_negative(), square: number.pow(2) }
    }
}

impl Value {
    /// `numerator / √radicand`, for a positive radicand.
    pub(crate) fn over_root(numerator: &BigRational, radicand: &BigRational) -> Value {
        Value { negative: numerator.is_negative(), square: numerator.pow(2) / radicand }
    }

    /// The root of a number that is not negative.
    pub(crate) fn root(square: BigRational) -> Value {
        Value { negative: false, square }
    }

    /// The value, if it is rational.
    pub fn rational(&self) -> Option<BigRational> {
        let root = |square: &BigInt| Some(square.sqrt()).filter(|root| root * root == *square);
        let (numerator, denominator) = (root(self.square.numer())?, root(self.square.denom())?);
        Some(BigRational::new_raw(if self.negative { -numerator } else { numerator }, denominator))
    }

    /// `num/den` in lowest terms, if the value is rational.
    pub fn fraction(&self) -> Option<String> {
        self.rational().map(|number| format!("{}/{}", number.numer(), number.denom()))
    }

    /// Whether the printed digits differ from the value, as those of a third do.
    pub fn is_rounded(&self) -> bool {
        let places = self.places();
        self.floor(places).pow(2) * self.square.denom()
            != self.square.numer() * power_of_ten(2 * places)
    }

    /// The magnitude times `10^places`, rounded down.
    fn floor(&self, places: u32) -> BigInt {
        (self.square.numer() * power_of_ten(2 * places) / self.square.denom()).sqrt()
    }

    /// The decimal places that show [`DIGITS`] significant digits.
    fn places(&self) -> u32 {
        if self.square.is_zero() {
            return DIGITS - 1;
        }
        let mut places = 0;
        while let missing @ 1.. = DIGITS.saturating_sub(digit_count(&self.floor(places))) {
            places += missing;
        }
        places
    }

    /// At least 20 significant digits and the whole integer part, correctly rounded.
    pub fn padded(&self) -> String {
        let places = self.places();
        let rounded: BigInt = (self.floor(places + 1) + 5) / 10;
        let places = places as usize;
        let digits = format!("{rounded:0>width$}", width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}{whole}{}{fraction}", if places == 0 { "" } else { "." })
    }
}

fn digit_count(number: &BigInt) -> u32 {
    if number.is_zero() { 0 } else { number.to_string().len() as u32 }
}

/// The same digits as [`Value::padded`], without zeros at the end of the fraction.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = self.padded();
        let short = text.trim_end_matches('0').trim_end_matches('.');
        f.write_str(if text.contains('.') { short } else { &text })
    }
}
