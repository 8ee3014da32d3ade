//! The decimal digits of a fraction.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::value::ten_to;

/// `units / 10^places`, which prints with just so many places.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Decimal {
    units: BigInt,
    places: u32,
}

impl Decimal {
    /// A fraction in lowest terms in full, if its digits end.
    pub fn exact(number: &BigRational) -> Option<Self> {
        let twos = number.denom().trailing_zeros()? as u32;
        let (mut rest, mut fives) = (number.denom() >> twos, 0);
        while (&rest % 5u8).is_zero() {
            (rest, fives) = (rest / 5u8, fives + 1);
        }
        rest.is_one().then(|| Self::to_places(number, twos.max(fives)))
    }

    /// The nearest number with so many significant `digits`, or with `least_places` if that is
    /// more. The fraction need not be in lowest terms.
    pub fn rounded(number: &BigRational, digits: u32, least_places: u32) -> Self {
        let places = i64::from(digits) - 1 - exponent(number);
        Self::to_places(number, places.max(least_places.into()) as u32)
    }

    pub fn places(&self) -> u32 {
        self.places
    }

    fn to_places(number: &BigRational, places: u32) -> Self {
        let halves = number.numer().abs() * ten_to(places) * 2u8 / number.denom();
        Self { units: (halves + 1u8) / 2u8 * number.numer().signum(), places }
    }
}

/// The power of ten that the first digit stands for: 2 for 314, −1 for 0.5, and 0 for 0.
fn exponent(number: &BigRational) -> i64 {
    if number.is_zero() {
        return 0;
    }
    let (top, bottom) = (number.numer().magnitude().to_string(), number.denom().to_string());
    // With their first digits lined up, the quotient is below 1 just if the top is the lesser.
    let is_below_one = top.trim_end_matches('0') < bottom.trim_end_matches('0');
    top.len() as i64 - bottom.len() as i64 - i64::from(is_below_one)
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, places) = (self.units.magnitude().to_string(), self.places as usize);
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.units.is_negative() { "-" } else { "" };
        let point = if places == 0 { "" } else { "." };
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}
