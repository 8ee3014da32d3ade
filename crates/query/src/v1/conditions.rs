//! What hidden sums must satisfy, as a list of steps and a list of checks.

use hs_core::Rejection;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::compile::quotient::Sign;

/// One number of an [`Argument`](super::Argument). Operands are the indices of earlier steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A number that the verifier knows.
    Known(BigInt),
    /// A number that only the prover knows.
    Hidden,
    /// `Σ coefficient·operand`.
    Linear(Vec<(BigInt, usize)>),
    /// The product of two operands, neither of which is `Known`.
    Product(usize, usize),
}

/// What must be shown of a step that is not `Known`. It is enough to show it modulo a number above
/// 2 to the query's [`bits`](super::Query::bits), if that is prime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// It is 0.
    Zero(usize),
    /// It is not 0.
    NotZero(usize),
    /// It is from 0 to `2^bits − 1`.
    NotNegative {
        /// The step.
        step: usize,
        /// At least 1.
        bits: u64,
    },
}

impl Check {
    /// Whether it holds over the integers, given the value of every step.
    pub fn holds(&self, values: &[BigInt]) -> bool {
        match *self {
            Self::Zero(step) => values[step].is_zero(),
            Self::NotZero(step) => !values[step].is_zero(),
            Self::NotNegative { step, bits } => {
                !values[step].is_negative() && values[step].bits() <= bits
            }
        }
    }
}

/// Collects steps and checks. What involves no hidden number it works out at once.
#[derive(Debug, Default)]
pub(super) struct Conditions {
    pub steps: Vec<Step>,
    pub checks: Vec<Check>,
}

impl Conditions {
    pub fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn known(&self, step: usize) -> Option<&BigInt> {
        if let Step::Known(value) = &self.steps[step] { Some(value) } else { None }
    }

    pub fn constant(&mut self, value: impl Into<BigInt>) -> usize {
        self.push(Step::Known(value.into()))
    }

    /// `constant + Σ coefficient·step`.
    pub fn affine(
        &mut self,
        mut terms: Vec<(BigInt, usize)>,
        constant: impl Into<BigInt>,
    ) -> usize {
        let mut constant = constant.into();
        terms.retain(|(coefficient, step)| match self.known(*step) {
            Some(value) => {
                constant += coefficient * value;
                false
            }
            None => !coefficient.is_zero(),
        });
        if terms.is_empty() {
            return self.constant(constant);
        }
        if !constant.is_zero() {
            terms.push((1.into(), self.constant(constant)));
        }
        self.push(Step::Linear(terms))
    }

    pub fn mul(&mut self, left: usize, right: usize) -> usize {
        match (self.known(left), self.known(right)) {
            (Some(factor), _) => self.affine(vec![(factor.clone(), right)], 0),
            (_, Some(factor)) => self.affine(vec![(factor.clone(), left)], 0),
            (None, None) => self.push(Step::Product(left, right)),
        }
    }

    pub fn require_zero(&mut self, step: usize, zero: bool) -> Result<(), hs_core::Error> {
        if let Some(value) = self.known(step) {
            return Rejection::Equation.unless(value.is_zero() == zero);
        }
        self.checks.push(if zero { Check::Zero(step) } else { Check::NotZero(step) });
        Ok(())
    }

    /// Requires that a step, which is never above `most`, is not negative.
    pub fn require_natural(&mut self, step: usize, most: &BigInt) -> Result<(), hs_core::Error> {
        if let Some(value) = self.known(step) {
            return Rejection::Equation.unless(!value.is_negative());
        }
        let bits = most.bits();
        self.checks.push(if most.is_positive() {
            Check::NotNegative { step, bits }
        } else {
            Check::Zero(step)
        });
        Ok(())
    }

    /// A step that is 1 if `step` passes `test` and otherwise 0, without showing which.
    /// The magnitude of `step` is below `2^bits`.
    pub fn outcome(&mut self, test: Sign, step: usize, bits: u64) -> Result<usize, hs_core::Error> {
        if let Some(value) = self.known(step) {
            return Ok(self.constant(test.holds(value)));
        }
        let bit = self.push(Step::Hidden);
        let square = self.mul(bit, bit);
        let excess = self.affine(vec![(1.into(), square), ((-1).into(), bit)], 0);
        self.require_zero(excess, true)?;

        let product = self.mul(bit, step);
        match test {
            // The bit 1 forces the step to 0, and the bit 0 forces it away from 0.
            Sign::Zero => {
                self.require_zero(product, true)?;
                let sum = self.affine(vec![(1.into(), step), (1.into(), bit)], 0);
                self.require_zero(sum, false)?;
            }
            // This is the step itself for the bit 1, and `−step − 1` for the bit 0.
            Sign::NotNegative => {
                let terms = vec![(2.into(), product), ((-1).into(), step), (1.into(), bit)];
                let folded = self.affine(terms, -1);
                self.require_natural(folded, &((BigInt::from(1) << bits) - 1))?;
            }
        }
        Ok(bit)
    }
}
