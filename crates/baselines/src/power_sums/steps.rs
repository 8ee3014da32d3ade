//! What a reading of a program yields: its weight vectors, and the arithmetic that finishes it.

use hs_core::{BigInt, Error, Program, wire::Integer};
use num_integer::Integer as _;
use serde::{Deserialize, Serialize};

pub(super) const NAME: &str = "power-sums";
pub(super) const MAX_VECTORS: usize = 4;
pub(super) const MAX_DEGREE: u32 = 64;

/// `(slot, weight)` by ascending slot. The weights are non-zero and coprime, and the first is positive.
pub(super) type Vector = Vec<(usize, i128)>;

#[derive(Default)]
pub(super) struct Plan {
    /// In the order of the witness.
    pub vectors: Vec<Vector>,
    pub steps: Steps,
}

/// How the outputs follow from the sums.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Steps {
    /// Each reads only earlier ones.
    steps: Vec<Step>,
    /// The step that gives each output.
    pub outputs: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    /// `constant + Σ c·sum(vector, power) + Σ c·step`.
    Linear { constant: Integer, sums: Vec<(Integer, usize, u32)>, steps: Vec<(Integer, usize)> },
    /// The product of two steps.
    Product(usize, usize),
}

/// Why a reading stops.
pub(super) enum Refusal {
    /// It needs more than [`MAX_VECTORS`]. Another reading may not.
    Vectors,
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Other(error) => error,
            Refusal::Vectors => unsupported(format!(
                "it proves sums of powers of single values under at most {MAX_VECTORS} sets of \
                 weights, not products of many different values, as in a covariance"
            )),
        }
    }
}

impl Plan {
    /// Writes a vector as `(factor, index)`, a multiple of one in the plan, unless it is zero.
    pub fn name(&mut self, mut vector: Vector) -> Result<Option<(i128, usize)>, Refusal> {
        vector.retain(|&(_, c)| c != 0);
        let Some(&(_, first)) = vector.first() else { return Ok(None) };
        let gcd = vector.iter().fold(0, |gcd, (_, c)| if gcd == 1 { 1 } else { c.gcd(&gcd) });
        let factor = gcd * first.signum();
        if factor != 1 {
            vector.iter_mut().for_each(|(_, c)| *c /= factor);
        }
        let index = match self.vectors.iter().position(|known| *known == vector) {
            Some(index) => index,
            None if self.vectors.len() == MAX_VECTORS => return Err(Refusal::Vectors),
            None => {
                self.vectors.push(vector);
                self.vectors.len() - 1
            }
        };
        Ok(Some((factor, index)))
    }

    /// Puts the vectors in ascending order.
    pub fn sort_vectors(&mut self) {
        let rank = |vector| self.vectors.iter().filter(|&other| other < vector).count();
        let ranks: Vec<_> = self.vectors.iter().map(rank).collect();
        for step in &mut self.steps.steps {
            if let Step::Linear { sums, .. } = step {
                sums.iter_mut().for_each(|(_, vector, _)| *vector = ranks[*vector]);
            }
        }
        self.vectors.sort_unstable();
    }
}

impl Steps {
    /// Adds the step `constant + Σ c·sum(vector, power) + Σ c·step`, and returns its number.
    pub fn linear(
        &mut self,
        constant: i128,
        sums: &[(i128, usize, u32)],
        steps: &[(i128, usize)],
    ) -> usize {
        let integer = |c: i128| Integer(c.into());
        self.steps.push(Step::Linear {
            constant: integer(constant),
            sums: sums.iter().map(|&(c, vector, power)| (integer(c), vector, power)).collect(),
            steps: steps.iter().map(|&(c, step)| (integer(c), step)).collect(),
        });
        self.steps.len() - 1
    }

    /// Adds the product of two steps, and returns its number.
    pub fn product(&mut self, left: usize, right: usize) -> usize {
        self.steps.push(Step::Product(left, right));
        self.steps.len() - 1
    }

    pub fn highest_power(&self) -> u32 {
        let sums = self.steps.iter().flat_map(|step| match step {
            Step::Linear { sums, .. } => &sums[..],
            Step::Product(..) => &[],
        });
        sums.map(|&(_, _, power)| power).max().unwrap_or(1)
    }

    /// The outputs, from `sum(vector, power)`. Only steps from a damaged file give `None`.
    pub fn finish<'a>(
        &self,
        sum: impl Fn(usize, u32) -> Option<&'a BigInt>,
    ) -> Option<Vec<BigInt>> {
        // A step multiplies at most `MAX_DEGREE` values of gates, and one sum.
        const MAX_BITS: u64 = (MAX_DEGREE as u64 + 1) * Program::MAX_BITS;
        let mut values: Vec<BigInt> = Vec::new();
        for step in &self.steps {
            let value = match step {
                Step::Product(left, right) => values.get(*left)? * values.get(*right)?,
                Step::Linear { constant, sums, steps } => {
                    let mut value = constant.0.clone();
                    for (c, vector, power) in sums {
                        value += &c.0 * sum(*vector, *power)?;
                    }
                    for (c, step) in steps {
                        value += &c.0 * values.get(*step)?;
                    }
                    value
                }
            };
            values.push((value.bits() <= MAX_BITS).then_some(value)?);
        }
        self.outputs.iter().map(|&step| values.get(step).cloned()).collect()
    }
}

/// Stops a reading that would take too long or too much memory.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    /// Counts `work` more steps, at a time when the reading keeps `kept` of at most `room` coefficients.
    pub fn charge(&mut self, work: usize, kept: usize, room: usize) -> Result<(), Error> {
        const MAX_WORK: usize = 1 << 27;
        self.0 = self.0.saturating_add(work);
        if self.0 > MAX_WORK || kept > room {
            return Err(Error::InvalidProgram(format!(
                "splitting it into sums takes more than {MAX_WORK} steps or {room} coefficients"
            )));
        }
        Ok(())
    }
}

/// `sum + a·b`, within `±(2^127 − 1)`.
pub(super) fn multiply_add(sum: i128, a: i128, b: i128) -> Result<i128, Error> {
    let result = a.checked_mul(b).and_then(|product| product.checked_add(sum));
    result
        .filter(|&result| result != i128::MIN)
        .ok_or_else(|| unsupported("a weight passes 127 bits".into()))
}

/// Adds `a·b` to the weight of `slot`, which no slot in `vector` is above.
pub(super) fn add_weight(vector: &mut Vector, slot: usize, a: i128, b: i128) -> Result<(), Error> {
    match vector.last_mut() {
        Some((last, weight)) if *last == slot => *weight = multiply_add(*weight, a, b)?,
        _ => vector.push((slot, multiply_add(0, a, b)?)),
    }
    Ok(())
}

fn unsupported(reason: String) -> Error {
    Error::Unsupported { scheme: NAME, reason }
}
