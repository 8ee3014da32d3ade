//! A program of degree 1 as a constant and weights for each output.
//!
//! The constant is the output at zero, and the weights are its derivatives there. So one pass
//! forwards finds every gate's value at zero, and one pass backwards from each output hands its
//! weight down to the inputs. Each costs a step for each operand that it meets.

use std::collections::BTreeMap;

use hs_core::{Error, Program, Scheme, program::Gate};
use hs_curve::{G1Affine, G1Projective, Scalar, Weight, msm_vartime, signed, traits::*};

use crate::Bfkw09;

/// The most steps that the passes backwards may take together.
const MAX_WORK: usize = 1 << 25;

/// `k + Σ cᵢ·xᵢ`, modulo `r`.
#[derive(Debug)]
pub(crate) struct Form {
    pub constant: Scalar,
    /// Indices into the program's slots, which may repeat, and the weight of each.
    inputs: Vec<usize>,
    weights: Vec<Weight>,
}

impl Form {
    /// `Σ cᵢ·Pᵢ`, given a point for each slot that the program reads.
    pub fn combine(&self, points: &[G1Affine]) -> G1Projective {
        let points: Vec<_> = self.inputs.iter().map(|&input| points[input]).collect();
        msm_vartime(&points, &self.weights)
    }
}

/// Refuses a program that multiplies values.
pub(crate) fn check_degree(program: &Program) -> Result<(), Error> {
    if program.degree() > 1 {
        let reason =
            format!("it proves only weighted sums, and this has degree {}", program.degree());
        return Err(Error::Unsupported { scheme: Bfkw09::NAME, reason });
    }
    Ok(())
}

/// The form of each output.
pub(crate) fn forms(program: &Program) -> Result<Vec<Form>, Error> {
    check_degree(program)?;
    let at_zero = at_zero(program);
    let mut work = 0;
    let form = |&output: &usize| {
        let mut form = Form { constant: at_zero[output], inputs: vec![], weights: vec![] };
        // Taken from the last, a gate has heard from all that read it.
        let mut pending = BTreeMap::new();
        let mut reached = vec![(output, Scalar::ONE)];
        loop {
            work += reached.len();
            if work > MAX_WORK {
                let reason = format!("finding its weights takes more than {MAX_WORK} steps");
                return Err(Error::InvalidProgram(reason));
            }
            for (gate, weight) in reached {
                // The inputs are the first gates, in the order of the slots.
                if gate < program.slots().len() {
                    form.inputs.push(gate);
                    form.weights.push(weight.into());
                } else {
                    *pending.entry(gate).or_insert(Scalar::ZERO) += weight;
                }
            }
            let Some((gate, weight)) = pending.pop_last() else { return Ok(form) };
            reached = operand_weights(&program.gates()[gate], weight, &at_zero);
        }
    };
    program.outputs().iter().map(form).collect()
}

/// Each gate's value when all inputs are zero.
fn at_zero(program: &Program) -> Vec<Scalar> {
    let mut values: Vec<Scalar> = Vec::with_capacity(program.gates().len());
    for gate in program.gates() {
        values.push(match *gate {
            Gate::Input(_) => Scalar::ZERO,
            Gate::Linear { ref terms, constant } => {
                terms.iter().fold(signed(constant), |sum, &(c, at)| sum + signed(c) * values[at])
            }
            Gate::Product(left, right) => values[left] * values[right],
        });
    }
    values
}

/// What a gate of this weight hands down to each of its operands.
fn operand_weights(gate: &Gate, weight: Scalar, at_zero: &[Scalar]) -> Vec<(usize, Scalar)> {
    match *gate {
        Gate::Input(_) => vec![],
        Gate::Linear { ref terms, .. } => {
            terms.iter().map(|&(c, operand)| (operand, weight * signed(c))).collect()
        }
        // One factor is a constant, and hands nothing on to an input.
        Gate::Product(left, right) => {
            vec![(left, weight * at_zero[right]), (right, weight * at_zero[left])]
        }
    }
}
