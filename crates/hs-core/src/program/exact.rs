//! Exact results and the intervals that they lie in: in the narrowest of `i64`, `i128` and big
//! integers that suffices.

use std::{marker::PhantomData, ops::RangeInclusive};

use num_bigint::BigInt;
use num_traits::{CheckedAdd, CheckedMul};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Algebra, Program};
use crate::{Error, dataset::check_reach, wire::Integer};

/// The integers from `lo` to `hi`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    lo: BigInt,
    hi: BigInt,
}

impl Interval {
    /// The interval between two ends, in either order.
    pub fn new(one: BigInt, other: BigInt) -> Self {
        if one <= other { Self { lo: one, hi: other } } else { Self { lo: other, hi: one } }
    }

    /// The least member.
    pub fn lo(&self) -> &BigInt {
        &self.lo
    }

    /// The greatest member.
    pub fn hi(&self) -> &BigInt {
        &self.hi
    }

    /// Whether `value` is a member.
    pub fn contains(&self, value: &BigInt) -> bool {
        self.lo <= *value && *value <= self.hi
    }

    /// Refuses unless `hi − lo < modulus`, which is when a residue fixes at most one member.
    pub fn check_below(&self, modulus: &BigInt) -> Result<(), Error> {
        let span = &self.hi - &self.lo;
        if span >= *modulus {
            return Err(Error::ResultTooWide { bits: span.bits(), modulus_bits: modulus.bits() });
        }
        Ok(())
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (Integer(self.lo.clone()), Integer(self.hi.clone())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Interval {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Integer(lo), Integer(hi)) = Deserialize::deserialize(deserializer)?;
        Ok(Self::new(lo, hi))
    }
}

impl Program {
    /// The exact outputs on `values`, with no cryptography.
    pub fn evaluate(&self, values: &[i64]) -> Result<Vec<BigInt>, Error> {
        check_reach(self, values.len())?;
        let short = self.outputs_in::<i64>(values).or_else(|_| self.outputs_in::<i128>(values));
        Ok(short.or_else(|_| self.outputs_in::<BigInt>(values))?)
    }

    /// An interval for each output that holds it whenever all values are in `range`.
    pub fn intervals(&self, range: RangeInclusive<i64>) -> Result<Vec<Interval>, Error> {
        let short = self.bounds::<i64>(&range).or_else(|_| self.bounds::<i128>(&range));
        Ok(short.or_else(|_| self.bounds::<BigInt>(&range))?)
    }

    fn outputs_in<T: Number>(&self, values: &[i64]) -> Result<Vec<BigInt>, Overflow> {
        Ok(self.run(&mut Exact::<T>(values, PhantomData))?.into_iter().map(T::into).collect())
    }

    fn bounds<T: Number>(&self, range: &RangeInclusive<i64>) -> Result<Vec<Interval>, Overflow> {
        let bounds = self.run(&mut Bounds(T::from(*range.start()), T::from(*range.end())))?;
        Ok(bounds.into_iter().map(|(lo, hi)| Interval::new(lo.into(), hi.into())).collect())
    }
}

struct Overflow;

impl From<Overflow> for Error {
    fn from(_: Overflow) -> Self {
        Self::InvalidProgram(format!("its values can exceed {} bits", Program::MAX_BITS))
    }
}

trait Number: Clone + Ord + From<i64> + Into<BigInt> + CheckedAdd + CheckedMul {
    fn fits(&self) -> bool {
        true
    }

    fn plus(&self, other: &Self) -> Result<Self, Overflow> {
        self.checked_add(other).ok_or(Overflow)
    }

    fn times(&self, other: &Self) -> Result<Self, Overflow> {
        self.checked_mul(other).filter(Self::fits).ok_or(Overflow)
    }
}

impl Number for i64 {}

impl Number for i128 {}

impl Number for BigInt {
    fn fits(&self) -> bool {
        self.bits() <= Program::MAX_BITS
    }
}

struct Exact<'a, T>(&'a [i64], PhantomData<T>);

impl<T: Number> Algebra for Exact<'_, T> {
    type Value = T;
    type Error = Overflow;

    fn input(&mut self, slot: usize) -> Result<T, Overflow> {
        Ok(self.0[slot].into())
    }

    fn linear(&mut self, terms: &[(i64, &T)], constant: i64) -> Result<T, Overflow> {
        terms.iter().try_fold(T::from(constant), |sum, &(c, x)| sum.plus(&x.times(&c.into())?))
    }

    fn product(&mut self, left: &T, right: &T) -> Result<T, Overflow> {
        left.times(right)
    }
}

/// Interval arithmetic on pairs `(lo, hi)`, from the bounds of an input.
struct Bounds<T>(T, T);

impl<T: Number> Algebra for Bounds<T> {
    type Value = (T, T);
    type Error = Overflow;

    fn input(&mut self, _slot: usize) -> Result<(T, T), Overflow> {
        Ok((self.0.clone(), self.1.clone()))
    }

    fn linear(&mut self, terms: &[(i64, &(T, T))], constant: i64) -> Result<(T, T), Overflow> {
        terms.iter().try_fold((T::from(constant), T::from(constant)), |sum, &(c, (lo, hi))| {
            let (lo, hi) = if c < 0 { (hi, lo) } else { (lo, hi) };
            Ok((sum.0.plus(&lo.times(&c.into())?)?, sum.1.plus(&hi.times(&c.into())?)?))
        })
    }

    fn product(&mut self, (a, b): &(T, T), (c, d): &(T, T)) -> Result<(T, T), Overflow> {
        let mut corners = [a.times(c)?, a.times(d)?, b.times(c)?, b.times(d)?];
        corners.sort_unstable();
        let [lo, _, _, hi] = corners;
        Ok((lo, hi))
    }

    fn square(&mut self, value: &(T, T)) -> Result<(T, T), Overflow> {
        let (lo, hi) = self.product(value, value)?;
        Ok((lo.max(T::from(0)), hi))
    }
}
