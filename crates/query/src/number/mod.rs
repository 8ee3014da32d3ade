//! Exact results: fractions, square roots, and any arithmetic on them.
//!
//! Nothing is rounded until it is printed. A number that is rational is held as a fraction, so any
//! other is irrational and lies on no boundary between two roundings. Its digits and its order
//! therefore come from an interval around it, narrowed until both ends agree.

mod decimal;
mod roots;

use std::{
    cmp::Ordering,
    fmt,
    ops::{Add, Mul, Neg},
};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::{Serialize, Serializer};

use self::{decimal::Decimal, roots::RootSum};

/// Significant digits of a number whose decimal expansion does not end.
const DIGITS: u32 = 20;
/// Those of its [short](Number::short) form, and the fewest decimal places there.
const SHORT: (u32, u32) = (6, 2);

/// An exact number. It prints as a decimal: in full if that ends, and otherwise correctly rounded
/// to 20 significant digits, or to a whole number if that has more.
///
/// ```
/// use hs_query::{BigRational, Number};
///
/// let root = Number::root(BigRational::from_integer(2.into()));
/// assert_eq!(root.to_string(), "1.4142135623730950488");
/// assert_eq!(root.short(), "≈1.41421");
/// assert_eq!((&root * &root).to_string(), "2");
/// ```
///
/// A product of two sums of unlike roots has a term for each pair of theirs, so whoever takes
/// expressions from users must bound them.
#[derive(Clone, Debug)]
pub struct Number {
    top: RootSum,
    /// A divisor, if one is left. It has several terms, and the quotient is irrational.
    bottom: Option<Box<RootSum>>,
}

impl From<BigRational> for Number {
    fn from(fraction: BigRational) -> Self {
        Self { top: fraction.into(), bottom: None }
    }
}

impl Number {
    /// The square root of the magnitude of `square`, with its sign.
    pub fn root(square: BigRational) -> Self {
        Self { top: RootSum::root(square), bottom: None }
    }

    /// One over it, unless it is 0.
    pub fn reciprocal(&self) -> Option<Self> {
        if self.top.is_zero() {
            return None;
        }
        let one = RootSum::from(BigRational::one());
        Some(Self::quotient(self.scaled_by_bottom(&one), Some(self.top.clone())))
    }

    /// The number, if it is rational.
    pub fn rational(&self) -> Option<BigRational> {
        self.as_rational().cloned()
    }

    /// `numerator/denominator` in lowest terms, if it is rational.
    pub fn fraction(&self) -> Option<String> {
        self.as_rational().map(|number| format!("{}/{}", number.numer(), number.denom()))
    }

    /// Whether its printed digits differ from it, as those of a third do.
    pub fn is_rounded(&self) -> bool {
        self.exact().is_none()
    }

    /// The digits that it prints, with zeros added to make 20 significant ones.
    pub fn padded(&self) -> String {
        let places = self.exact().map_or(0, |exact| exact.places());
        self.rounded(DIGITS, places).to_string()
    }

    /// A form for a table that people read: in full if its digits end, and otherwise `≈` and six
    /// significant ones, with at least two decimal places.
    pub fn short(&self) -> String {
        match self.exact() {
            Some(exact) => exact.to_string(),
            None => format!("≈{}", self.rounded(SHORT.0, SHORT.1)),
        }
    }

    /// `top / bottom` for a divisor that is not 0, which is kept only where it must be.
    fn quotient(top: RootSum, bottom: Option<RootSum>) -> Self {
        let Some(bottom) = bottom else { return Self { top, bottom: None } };
        if let Some(reciprocal) = bottom.reciprocal_of_one_term() {
            return Self { top: top.times(&reciprocal), bottom: None };
        }
        match top.ratio(&bottom) {
            Some(ratio) => ratio.into(),
            None => Self { top, bottom: Some(bottom.into()) },
        }
    }

    fn scaled_by_bottom(&self, sum: &RootSum) -> RootSum {
        self.bottom.as_ref().map_or_else(|| sum.clone(), |bottom| sum.times(bottom))
    }

    fn common_bottom(&self, other: &Self) -> Option<RootSum> {
        match &self.bottom {
            Some(bottom) => Some(other.scaled_by_bottom(bottom)),
            None => other.bottom.as_deref().cloned(),
        }
    }

    fn as_rational(&self) -> Option<&BigRational> {
        self.top.as_rational().filter(|_| self.bottom.is_none())
    }

    /// Its square with its sign, if it is one fraction or one root.
    fn signed_square(&self) -> Option<BigRational> {
        self.top.signed_square().filter(|_| self.bottom.is_none())
    }

    fn exact(&self) -> Option<Decimal> {
        self.as_rational().and_then(Decimal::exact)
    }

    fn rounded(&self, digits: u32, least_places: u32) -> Decimal {
        self.settle(|number| Decimal::rounded(number, digits, least_places))
    }

    /// The value here of a function that is monotone, and steps only at rational numbers.
    fn settle<T: PartialEq>(&self, step: impl Fn(&BigRational) -> T) -> T {
        if let Some(number) = self.as_rational() {
            return step(number);
        }
        let mut bits = 128;
        loop {
            if let Some(mut values) =
                self.corners(bits).map(|it| Vec::from_iter(it.iter().map(&step)))
                && values.iter().all(|value| *value == values[0])
            {
                return values.swap_remove(0);
            }
            bits *= 2;
        }
    }

    /// Fractions, not in lowest terms, of which one is below the number and one above. There are
    /// none while so many `bits` leave the divisor's sign open.
    fn corners(&self, bits: u64) -> Option<[BigRational; 4]> {
        let [a, b] = self.top.enclosure(bits);
        let [c, d] = match &self.bottom {
            Some(bottom) => bottom.enclosure(bits),
            None => [0, 1].map(|_| BigInt::one() << bits),
        };
        let corners = [(&a, &c), (&a, &d), (&b, &c), (&b, &d)];
        (c.is_positive() || d.is_negative()).then(|| {
            corners.map(|(top, bottom)| BigRational::new_raw(top * bottom.signum(), bottom.abs()))
        })
    }
}

impl Add for &Number {
    type Output = Number;

    fn add(self, other: Self) -> Number {
        let top = other.scaled_by_bottom(&self.top).plus(self.scaled_by_bottom(&other.top));
        Number::quotient(top, self.common_bottom(other))
    }
}

impl Mul for &Number {
    type Output = Number;

    fn mul(self, other: Self) -> Number {
        Number::quotient(self.top.times(&other.top), self.common_bottom(other))
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self { top: self.top.negated(), ..self }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        // The first two cases only save time, which sorting many groups needs.
        if let (Some(a), Some(b)) = (self.as_rational(), other.as_rational()) {
            return a.cmp(b);
        }
        if let (Some(a), Some(b)) = (self.signed_square(), other.signed_square()) {
            return a.cmp(&b);
        }
        (self + &-other.clone()).settle(|difference| difference.numer().cmp(&Zero::zero()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = self.exact().unwrap_or_else(|| self.rounded(DIGITS, 0));
        // As for an integer, a width applies, and a precision does not cut digits off.
        let digits = decimal.to_string();
        f.pad_integral(!digits.starts_with('-'), "", digits.trim_start_matches('-'))
    }
}

/// The printed digits as a string, since a reader of JSON would round a number.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
