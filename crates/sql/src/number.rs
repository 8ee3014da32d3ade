//! Arithmetic on the values of aggregates.
//!
//! It is exact for fractions, and for products and quotients of square roots. Only a sum with a
//! root that is not rational is approximated, to far more digits than are printed.

use std::cmp::Ordering;

use hs_query::{BigRational, Value};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

/// Bits to which a root is approximated.
const PRECISION: u64 = 1024;
/// A sum of approximations that cancels this many bits is taken for 0.
const NOISE: u64 = PRECISION - 128;
/// Significant digits to which an approximation is printed.
const DIGITS: usize = 24;

#[derive(Clone, Debug)]
pub(crate) enum Number {
    Exact(BigRational),
    /// The root of this magnitude, with this sign. It is irrational.
    Root(BigRational),
    Near(BigRational),
}

impl Number {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Exact(number.clone())),
            Value::Root(square) => Some(Self::root(square.clone())),
            _ => None,
        }
    }

    fn root(square: BigRational) -> Self {
        let root = BigRational::new_raw(square.numer().abs().sqrt(), square.denom().sqrt());
        match root.pow(2) == square.abs() {
            true => Self::Exact(root * square.signum()),
            false => Self::Root(square),
        }
    }

    /// The square with the number's sign, if that is exact.
    fn square(&self) -> Option<BigRational> {
        match self {
            Self::Exact(number) => Some(number * number.abs()),
            Self::Root(square) => Some(square.clone()),
            Self::Near(_) => None,
        }
    }

    fn approximate(&self) -> BigRational {
        match self {
            Self::Exact(number) | Self::Near(number) => number.clone(),
            // √(a/b) = √(a·b) / b
            Self::Root(square) => {
                let root = ((square.numer().abs() * square.denom()) << (2 * PRECISION)).sqrt();
                BigRational::new(root * square.numer().signum(), square.denom() << PRECISION)
            }
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Self::Exact(a + b),
            (Self::Exact(zero), number) | (number, Self::Exact(zero)) if zero.is_zero() => {
                number.clone()
            }
            _ => {
                let first = self.approximate();
                let sum = &first + other.approximate();
                let cancelled = sum.abs() * (BigInt::from(1) << NOISE) <= first.abs();
                if cancelled { Self::Exact(Zero::zero()) } else { Self::Near(sum) }
            }
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::Exact(a * b);
        }
        match self.square().zip(other.square()) {
            Some((a, b)) => Self::root(a * b),
            None => Self::Near(self.approximate() * other.approximate()),
        }
    }

    /// Nothing for 0.
    pub fn reciprocal(&self) -> Option<Self> {
        match self {
            Self::Exact(number) | Self::Root(number) | Self::Near(number) if number.is_zero() => {
                None
            }
            Self::Exact(number) => Some(Self::Exact(number.recip())),
            Self::Root(square) => Some(Self::Root(square.recip())),
            Self::Near(number) => Some(Self::Near(number.recip())),
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return a.cmp(b);
        }
        match self.square().zip(other.square()) {
            Some((a, b)) => a.cmp(&b),
            None => self.plus(&Self::Near(-other.approximate())).approximate().cmp(&Zero::zero()),
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Exact(number) => Value::Number(number.clone()),
            Self::Root(square) => Value::Root(square.clone()),
            Self::Near(number) => {
                let length = |part: &BigInt| part.magnitude().to_string().len();
                let places =
                    (DIGITS + length(number.denom())).saturating_sub(length(number.numer()));
                let unit = BigInt::from(10).pow(places as u32);
                Value::Number((number * &unit).round() / unit)
            }
        }
    }
}

/// The order of two values of one type. There is none if either is NULL.
pub(crate) fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    let instant = |value: &Value| match *value {
        Value::Date(days) => Some(i128::from(days) * 86_400_000_000),
        Value::Timestamp(time) => Some(time.into()),
        _ => None,
    };
    match (left, right) {
        (Value::Label(left), Value::Label(right)) => Some(left.cmp(right)),
        (Value::Date(_) | Value::Timestamp(_), _) => Some(instant(left)?.cmp(&instant(right)?)),
        _ => Some(Number::of(left)?.compare(&Number::of(right)?)),
    }
}
