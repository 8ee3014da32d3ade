//! The inputs of a frame's circuit, and rational expressions as its wires.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::Serialize;

use crate::{
    Bounds, Circuit, Error, Input, Wire,
    circuit::{Builder, ONE, ZERO, small},
};

/// An input of a frame's circuit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quantity {
    /// The number 1.
    One,
    /// The group's sum of this term.
    Sum(usize),
    /// 1 if an earlier wire passes the test, and otherwise 0.
    Outcome(Sign, Wire),
    /// This part of the key of a group or a pair.
    Key(usize),
    /// The value of this order statistic, or 0 if it has no rows to take.
    Rank(usize),
    /// An earlier wire over one that is always positive, rounded down.
    Floor(Wire, Wire),
    /// The square root of an earlier wire that is never negative, rounded down.
    FloorRoot(Wire),
    /// What the signer signed of a table's row.
    Signed(Input),
    /// The place of the row in its frame, from 0.
    RowNumber,
    /// The row's entry in its frame's public list.
    Listed,
    /// A wire of the row that this link finds, or 0 where the link is off.
    Pulled(usize, Wire),
    /// A wire of each of the many rows that this link sums. It stands in for them while a term is
    /// written, and no plan reads it.
    Folded(usize, Wire),
}

impl From<Input> for Quantity {
    fn from(input: Input) -> Self {
        Self::Signed(input)
    }
}

impl Quantity {
    /// The earlier wires of its own circuit that decide it.
    pub fn operands(&self) -> Vec<Wire> {
        match *self {
            Self::Outcome(_, wire) | Self::FloorRoot(wire) => vec![wire],
            Self::Floor(top, bottom) => vec![top, bottom],
            _ => vec![],
        }
    }
}

/// A test of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// It is 0.
    Zero,
    /// It is at least 0.
    NotNegative,
}

impl Sign {
    /// Whether `value` passes it.
    pub fn holds(self, value: &impl Signed) -> bool {
        match self {
            Self::Zero => value.is_zero(),
            Self::NotNegative => !value.is_negative(),
        }
    }
}

/// The number `unit·top/bottom`, or with `root` the square root of its magnitude, with its sign.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quotient {
    /// Never 0.
    pub unit: BigRational,
    pub top: Wire,
    /// Not 0 unless a guard is.
    pub bottom: Wire,
    pub root: bool,
    /// The number is NULL if any of these is 0.
    pub guards: BTreeSet<Wire>,
}

impl Quotient {
    pub fn new(unit: BigRational, top: Wire, bottom: Wire, guards: &[Wire]) -> Self {
        Self { unit, top, bottom, root: false, guards: guards.iter().copied().collect() }
    }

    pub fn constant(value: BigRational) -> Self {
        match value.is_zero() {
            true => Self::new(One::one(), ZERO, ONE, &[]),
            false => Self::new(value, ONE, ONE, &[]),
        }
    }

    pub fn negated(self) -> Self {
        Self { unit: -self.unit, ..self }
    }

    pub fn rooted(self) -> Self {
        Self { root: true, ..self }
    }

    pub fn reciprocal(mut self) -> Self {
        self.guards.insert(self.top);
        Self { unit: self.unit.recip(), top: self.bottom, bottom: self.top, ..self }
    }
}

impl Circuit<Quantity> {
    /// The value of every wire of a circuit that reads only sums.
    pub(crate) fn on_sums<T: Signed + Clone + From<BigInt>>(&self, sums: &[T]) -> Vec<T> {
        self.run(|quantity, wires: &[T]| match *quantity {
            Quantity::One => T::one(),
            Quantity::Sum(term) => sums[term].clone(),
            Quantity::Outcome(test, subject) => BigInt::from(test.holds(&wires[subject])).into(),
            _ => unreachable!("it reads only sums"),
        })
    }
}

impl Builder<Quantity> {
    pub(crate) fn outcome(&mut self, test: Sign, wire: Wire) -> Wire {
        self.input(Quantity::Outcome(test, wire), Bounds::new(0, 1))
    }

    /// `wire·|wire|`, which grows with `wire`.
    pub(crate) fn signed_square(&mut self, wire: Wire) -> Wire {
        let square = self.mul(wire, wire);
        let bounds = self.circuit.bounds(wire);
        let sign = if !bounds.lo.is_negative() {
            ONE
        } else if !bounds.hi.is_positive() {
            self.constant(-1)
        } else {
            let natural = self.outcome(Sign::NotNegative, wire);
            self.linear([(2.into(), natural), ((-1).into(), ONE)])
        };
        self.mul(sign, square)
    }

    /// The same number, written as a root.
    pub(crate) fn under_root(&mut self, number: Quotient) -> Result<Quotient, Error> {
        if number.root {
            return Ok(number);
        }
        let (top, bottom) = (self.signed_square(number.top), self.signed_square(number.bottom));
        let unit = small(&number.unit * number.unit.abs())?;
        Ok(Quotient { unit, top, bottom, ..number }.rooted())
    }

    pub(crate) fn times(&mut self, mut a: Quotient, mut b: Quotient) -> Result<Quotient, Error> {
        if a.root || b.root {
            (a, b) = (self.under_root(a)?, self.under_root(b)?);
        }
        let (top, bottom) = (self.mul(a.top, b.top), self.mul(a.bottom, b.bottom));
        let (unit, guards) = (small(a.unit * b.unit)?, &a.guards | &b.guards);
        Ok(Quotient { unit, top, bottom, root: a.root, guards })
    }

    /// The sum of two numbers that are not roots. Its unit is positive.
    pub(crate) fn plus(&mut self, a: Quotient, b: Quotient) -> Result<Quotient, Error> {
        if a.root || b.root {
            return Err(Error::SeveralRoots);
        }
        let (left, right, bottom) = match a.bottom == b.bottom {
            true => (a.top, b.top, a.bottom),
            false => {
                (self.mul(a.top, b.bottom), self.mul(b.top, a.bottom), self.mul(a.bottom, b.bottom))
            }
        };
        let (top, unit) = self.combine([(&a.unit, left), (&b.unit, right)])?;
        Ok(Quotient { unit, top, bottom, root: false, guards: &a.guards | &b.guards })
    }
}
