//! Each statistic as a quotient of polynomials in a count and a few sums.
//!
//! The formulas are written once, as gates of a group circuit. A query feeds them the sums of its
//! terms, and [`Statistic::of`] feeds them numbers. The order in which they make gates is part of
//! the format of proofs.

use std::convert::Infallible;

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::{
    Bounds, Number, PairStatistic, Statistic, Wire,
    circuit::{Builder, ONE},
    compile::quotient::{Quantity, Quotient, Sign},
};

/// One of a statistic's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    X,
    Y,
}

use Variable::{X, Y};

/// The sums over some rows, as wires, and the formulas that follow from them.
pub(crate) trait Moments {
    type Error;

    fn gates(&mut self) -> &mut Builder<Quantity>;
    /// The number of rows.
    fn count(&self) -> Wire;
    /// What a variable's wire is multiplied by to give the variable.
    fn unit(&self, of: Variable) -> BigRational;
    fn sum(&mut self, of: Variable) -> Result<Wire, Self::Error>;
    fn sum_of_products(&mut self, a: Variable, b: Variable) -> Result<Wire, Self::Error>;

    /// `n·Σab − Σa·Σb`, which is `n²` times the covariance, in the product of their units.
    fn comoment(&mut self, a: Variable, b: Variable) -> Result<Wire, Self::Error> {
        let (n, sum_a, sum_b) = (self.count(), self.sum(a)?, self.sum(b)?);
        let sum_ab = self.sum_of_products(a, b)?;
        let gates = self.gates();
        let (left, right) = (gates.mul(n, sum_ab), gates.mul(sum_a, sum_b));
        Ok(gates.sub(left, right))
    }

    /// `n²` times the variance, which is never negative.
    fn moment(&mut self, of: Variable) -> Result<Wire, Self::Error> {
        let moment = self.comoment(of, of)?;
        Ok(self.gates().natural(moment))
    }

    /// A comoment over `n·(n − 1)` for a sample, or over `n²` for a population.
    fn covariance(&mut self, comoment: Wire, unit: BigRational, sample: bool) -> Quotient {
        let (n, gates) = (self.count(), self.gates());
        let freedom = if sample { gates.sub(n, ONE) } else { n };
        let bottom = gates.mul(n, freedom);
        Quotient::new(unit, comoment, gates.natural(bottom), &[n, freedom])
    }

    fn statistic(&mut self, statistic: Statistic) -> Result<Quotient, Self::Error> {
        use Statistic::*;
        let (n, unit) = (self.count(), self.unit(X));
        Ok(match statistic {
            Count => Quotient::new(One::one(), n, ONE, &[]),
            Sum => Quotient::new(unit, self.sum(X)?, ONE, &[n]),
            Avg => Quotient::new(unit, self.sum(X)?, n, &[n]),
            VarSamp | VarPop | StddevSamp | StddevPop => {
                let (xx, sample) = (self.moment(X)?, matches!(statistic, VarSamp | StddevSamp));
                let variance = self.covariance(xx, unit.pow(2), sample);
                if matches!(statistic, VarSamp | VarPop) { variance } else { variance.rooted() }
            }
        })
    }

    fn pair_statistic(&mut self, statistic: PairStatistic) -> Result<Quotient, Self::Error> {
        let (n, unit_y, unit_x) = (self.count(), self.unit(Y), self.unit(X));
        let xy = self.comoment(Y, X)?;

        // Where a guard is a moment, no row at all makes it 0 too.
        Ok(match statistic {
            PairStatistic::CovarSamp => self.covariance(xy, unit_y * unit_x, true),
            PairStatistic::CovarPop => self.covariance(xy, unit_y * unit_x, false),
            PairStatistic::Corr => {
                let (yy, xx, gates) = (self.moment(Y)?, self.moment(X)?, self.gates());
                let (top, bottom) = (gates.signed_square(xy), gates.mul(yy, xx));
                Quotient::new((unit_y * unit_x).signum(), top, bottom, &[yy, xx]).rooted()
            }
            PairStatistic::RegrSlope => {
                let xx = self.moment(X)?;
                Quotient::new(unit_y / unit_x, xy, xx, &[xx])
            }
            PairStatistic::RegrIntercept => {
                // (Σy − slope·Σx) / n
                let xx = self.moment(X)?;
                let (sum_y, sum_x, gates) = (self.sum(Y)?, self.sum(X)?, self.gates());
                let (left, right) = (gates.mul(sum_y, xx), gates.mul(xy, sum_x));
                let (top, bottom) = (gates.sub(left, right), gates.mul(n, xx));
                Quotient::new(unit_y, top, bottom, &[xx])
            }
            PairStatistic::RegrR2 => {
                // A constant y is fitted perfectly. Then `xy` and `yy` are 0, and this is `xx/xx`.
                let (yy, xx, gates) = (self.moment(Y)?, self.moment(X)?, self.gates());
                let flat = gates.outcome(Sign::Zero, yy);
                let top = [gates.mul(xy, xy), gates.mul(flat, xx)];
                let (top, spread) = (gates.sum(top), gates.sum([yy, flat]));
                Quotient::new(One::one(), top, gates.mul(spread, xx), &[xx])
            }
        })
    }
}

/// Exact sums over some rows. Those that a statistic does not read may be left at 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    /// The number of rows.
    pub count: usize,
    /// `Σx`
    pub x: BigRational,
    /// `Σy`
    pub y: BigRational,
    /// `Σx²`
    pub xx: BigRational,
    /// `Σy²`
    pub yy: BigRational,
    /// `Σxy`
    pub xy: BigRational,
}

impl Statistic {
    /// The statistic of `x`. There is none where SQL gives NULL, or if the sums make a variance
    /// negative.
    pub fn of(self, sums: &Sums) -> Option<Number> {
        Given::value(sums, |given| given.statistic(self))
    }
}

impl PairStatistic {
    /// The statistic of `(y, x)`. There is none where SQL gives NULL, or if the sums make a
    /// variance negative.
    pub fn of(self, sums: &Sums) -> Option<Number> {
        Given::value(sums, |given| given.pair_statistic(self))
    }
}

/// A group circuit whose sums are those of a [`Sums`], in the order of its fields.
struct Given {
    gates: Builder<Quantity>,
    count: Wire,
}

impl Given {
    fn value(
        sums: &Sums,
        formula: impl FnOnce(&mut Self) -> Result<Quotient, Infallible>,
    ) -> Option<Number> {
        let mut gates = Builder::new(Quantity::One, Bounds::new(1, 1));
        let mut given = Self { count: gates.constant(sums.count), gates };
        let Ok(Quotient { unit, top, bottom, root, guards }) = formula(&mut given);

        let (circuit, Sums { x, y, xx, yy, xy, .. }) = (given.gates.circuit, sums);
        let wires = circuit.on_sums(&[x, y, xx, yy, xy].map(Clone::clone));
        let is_impossible = |(wire, value): (Wire, &BigRational)| {
            value.is_negative() && !circuit.bounds(wire).lo.is_negative()
        };
        let is_null = guards.iter().chain([&bottom]).any(|&guard| wires[guard].is_zero());
        if is_null || wires.iter().enumerate().any(is_impossible) {
            return None;
        }
        let number = unit * &wires[top] / &wires[bottom];
        Some(if root { Number::root(number) } else { number.into() })
    }

    /// The formulas ask of a wire's bounds only which signs it can have.
    fn input(&mut self, index: usize) -> Wire {
        self.gates.input(Quantity::Sum(index), Bounds::new(-1, 1))
    }
}

impl Moments for Given {
    type Error = Infallible;

    fn gates(&mut self) -> &mut Builder<Quantity> {
        &mut self.gates
    }

    fn count(&self) -> Wire {
        self.count
    }

    fn unit(&self, _: Variable) -> BigRational {
        One::one()
    }

    fn sum(&mut self, of: Variable) -> Result<Wire, Infallible> {
        Ok(self.input(of as usize))
    }

    fn sum_of_products(&mut self, a: Variable, b: Variable) -> Result<Wire, Infallible> {
        Ok(self.input(if a == b { 2 + a as usize } else { 4 }))
    }
}
