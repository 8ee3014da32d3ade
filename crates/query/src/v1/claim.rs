//! A private claim as the sign of one polynomial in hidden sums.
//!
//! Each side is a quotient, and their difference is compared with 0. So `avg(x) ≥ 3.5` becomes
//! `2·Σx − 7·n ≥ 0`, and is NULL if `n` is 0. A quantile is compared through the number of cells on
//! one side of the constant, so that its own value never enters.

use std::collections::BTreeSet;

use num_traits::{One, Signed, Zero};

use super::{
    Fact,
    split::{Claim, Side, TOO_NEW},
    tally::{Origin, Tally, aggregate::position, filter::comparing},
};
use crate::{
    Aggregate, Comparison, Error, Function, Value, Wire,
    circuit::{ONE, ZERO, small},
    compile::quotient::{Quotient, Sign},
    error::nested,
};

impl Tally {
    pub(super) fn claim(&mut self, claim: &Claim) -> Result<Fact, Error> {
        let Claim(left, comparison, right) = claim;
        let sides = [(left, *comparison, right), (right, comparison.mirrored(), left)];
        for (one, comparison, other) in sides {
            if let (Side::Aggregate(aggregate), Side::Constant(constant)) = (one, other)
                && let Some(fact) = self.quantile_claim(aggregate, comparison, constant)?
            {
                return Ok(fact);
            }
        }

        let (mut left, mut right) = (self.side(left, 0)?, self.side(right, 0)?);
        if left.root || right.root {
            // Roots are ordered as the numbers under them are.
            left = Quotient { root: false, ..self.groups.under_root(left)? };
            right = Quotient { root: false, ..self.groups.under_root(right)? };
        }
        let Quotient { top, bottom, guards, .. } = self.groups.plus(left, right.negated())?;
        // `top·bottom` has the sign of `top/bottom`, and does not show that of `bottom`.
        let signless = matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            || !self.groups.circuit.bounds(bottom).lo.is_negative();
        let difference = if signless { top } else { self.groups.mul(top, bottom) };
        Ok(self.against_zero(difference, *comparison, guards))
    }

    /// The fact that `wire` compares so with 0.
    pub(super) fn against_zero(
        &mut self,
        wire: Wire,
        comparison: Comparison,
        guards: BTreeSet<Wire>,
    ) -> Fact {
        let (subject, test, negated) = match comparison {
            Comparison::Equal => (wire, Sign::Zero, false),
            Comparison::NotEqual => (wire, Sign::Zero, true),
            Comparison::AtLeast => (wire, Sign::NotNegative, false),
            Comparison::Less => (wire, Sign::NotNegative, true),
            Comparison::AtMost => (self.groups.scale(-1, wire), Sign::NotNegative, false),
            Comparison::Greater => (self.groups.scale(-1, wire), Sign::NotNegative, true),
        };
        let guards = guards.into_iter().filter(|&guard| self.may_be_zero(guard)).collect();
        Fact { subject, test, negated, guards }
    }

    /// Compares a quantile with a constant by counting the cells on one side of the constant.
    fn quantile_claim(
        &mut self,
        aggregate: &Aggregate,
        comparison: Comparison,
        constant: &Value,
    ) -> Result<Option<Fact>, Error> {
        let Function::Quantile(column, share) = &aggregate.function else { return Ok(None) };
        let (position, filter) = (position(share)?, aggregate.filter.as_ref());
        let (count, passing) = (self.cells_of(*column, filter)?.count, self.rows.passing(filter)?);
        let guards = [if *constant == Value::Null { ZERO } else { count }].into();

        // Not negative just if the quantile is beyond all cells that are `side` of the constant.
        let beyond = |tally: &mut Self, side: Comparison| -> Result<Wire, Error> {
            let description = tally.rows.schema.stepped(*column)?;
            let cells = comparing(description, side, constant, true)?;
            let cells = tally.rows.within(*column, &cells)?;
            let term = tally.rows.gates.mul(passing, cells);
            let before = tally.total(term);
            let [by_count, by_before, offset] = position.beyond();
            Ok(tally.groups.linear([(by_count, count), (by_before, before), (offset, ONE)]))
        };
        let (wire, comparison) = match comparison {
            Comparison::AtLeast | Comparison::Less => (beyond(self, Comparison::Less)?, comparison),
            Comparison::Greater => (beyond(self, Comparison::AtMost)?, Comparison::AtLeast),
            Comparison::AtMost => (beyond(self, Comparison::AtMost)?, Comparison::Less),
            Comparison::Equal | Comparison::NotEqual => {
                // It is equal when it is at least the constant and not above: one test of the two.
                let tests = [beyond(self, Comparison::Less)?, beyond(self, Comparison::AtMost)?];
                let passed = tests.map(|wire| self.groups.outcome(Sign::NotNegative, wire));
                let passed = self.groups.sum(passed);
                (self.groups.sub(passed, ONE), comparison)
            }
        };
        Ok(Some(self.against_zero(wire, comparison, guards)))
    }

    fn side(&mut self, side: &Side, depth: usize) -> Result<Quotient, Error> {
        let depth = nested(depth)?;
        match side {
            Side::Constant(Value::Null) => Ok(Quotient::new(One::one(), ZERO, ONE, &[ZERO])),
            Side::Constant(Value::Number(value)) => Ok(Quotient::constant(small(value.clone())?)),
            Side::Constant(_) => Err(TOO_NEW),
            Side::Aggregate(aggregate) => match self.aggregate(aggregate)? {
                Origin::Sums(quotient) => Ok(quotient),
                Origin::Rank(_) | Origin::Median(..) => Err(TOO_NEW),
            },
            Side::Sum(parts) => {
                parts.iter().try_fold(Quotient::constant(Zero::zero()), |sum, part| {
                    let part = self.side(part, depth)?;
                    self.groups.plus(sum, part)
                })
            }
            Side::Product(factors) => {
                factors.iter().try_fold(Quotient::constant(One::one()), |product, factor| {
                    let factor = self.side(factor, depth)?;
                    self.groups.times(product, factor)
                })
            }
            Side::Reciprocal(inner) => Ok(self.side(inner, depth)?.reciprocal()),
        }
    }
}
