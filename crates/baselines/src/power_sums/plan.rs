//! Reading a program as a function of weighted power sums.
//!
//! A gate is *local* if it is a polynomial in at most one value. A product that is not local needs
//! the values of its factors, and so does each output. Such a value is a linear combination of
//! local gates and of earlier products, and its local part splits into one weighted sum per power.
//! Prover and verifier must find the same vectors in the same order, so this is part of the format.

use std::collections::{BTreeMap, HashMap};

use hs_core::{BigInt, Error, Limit, Program, Scheme, program::Gate};
use num_integer::Integer;

use super::PowerSums;

/// `(slot, weight)` by ascending slot. The weights are non-zero and coprime, and the first is positive.
pub(super) type Vector = Vec<(usize, i128)>;

pub(super) struct Plan {
    /// In order of first use.
    pub vectors: Vec<Vector>,
    pub steps: Steps,
}

/// How the outputs follow from the sums.
#[derive(Debug, Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    outputs: Vec<usize>,
}

#[derive(Debug)]
enum Step {
    /// `constant + Σ c·sum(vector, power) + Σ c·step`.
    Linear {
        constant: i128,
        sums: Vec<(i128, usize, u32)>,
        steps: Vec<(i128, usize)>,
    },
    Product(usize, usize),
}

impl Steps {
    pub fn highest_power(&self) -> u32 {
        let sums = self.steps.iter().flat_map(|step| match step {
            Step::Linear { sums, .. } => &sums[..],
            Step::Product(..) => &[],
        });
        sums.map(|&(_, _, power)| power).max().unwrap_or(1)
    }

    /// The outputs, from `sum(vector, power)`.
    pub fn finish<'a>(&self, sum: impl Fn(usize, u32) -> &'a BigInt) -> Vec<BigInt> {
        let mut values: Vec<BigInt> = Vec::new();
        for step in &self.steps {
            values.push(match step {
                Step::Product(left, right) => &values[*left] * &values[*right],
                Step::Linear { constant, sums, steps } => {
                    let sums = sums.iter().map(|&(c, vector, power)| sum(vector, power) * c);
                    sums.chain(steps.iter().map(|&(c, step)| &values[step] * c)).sum::<BigInt>()
                        + constant
                }
            });
        }
        self.outputs.iter().map(|&step| values[step].clone()).collect()
    }
}

/// A polynomial in the value at `slot`, or a constant if it has one coefficient.
#[derive(Clone, Copy)]
struct Local {
    slot: usize,
    /// Its coefficients, from the constant up, in the planner's arena.
    start: u32,
    len: u32,
}

struct Planner<'a> {
    gates: &'a [Gate],
    locals: Vec<Option<Local>>,
    arena: Vec<i128>,
    /// The step that gives each gate whose value is needed.
    known: HashMap<usize, usize>,
    work: usize,
    plan: Plan,
}

impl Plan {
    pub fn new(program: &Program, degree: u32) -> Result<Self, Error> {
        let gates = program.gates();
        let mut planner = Planner {
            gates,
            locals: Vec::with_capacity(gates.len()),
            // Every input shares the polynomial `x`.
            arena: vec![0, 1],
            known: HashMap::new(),
            work: 0,
            plan: Self { vectors: vec![], steps: Steps::default() },
        };
        for (index, gate) in gates.iter().enumerate() {
            let local = planner.local(gate)?;
            planner.locals.push(local);
            if let (None, &Gate::Product(left, right)) = (local, gate) {
                let product = Step::Product(planner.value(left)?, planner.value(right)?);
                planner.record(index, product);
            }
        }
        let outputs = program.outputs().iter().map(|&output| planner.value(output));
        planner.plan.steps.outputs = outputs.collect::<Result<_, _>>()?;
        Limit::Degree.check(planner.plan.steps.highest_power().into(), degree.into())?;
        Ok(planner.plan)
    }
}

impl Planner<'_> {
    fn coefficients(&self, local: Local) -> std::ops::Range<usize> {
        local.start as usize..(local.start + local.len) as usize
    }

    fn charge(&mut self, work: usize) -> Result<(), Error> {
        const MAX_WORK: usize = 1 << 27;
        const MAX_COEFFICIENTS: usize = 15_000_000;
        self.work += work;
        if self.work > MAX_WORK || self.arena.len() > MAX_COEFFICIENTS {
            let reason = format!(
                "splitting it into sums takes more than {MAX_WORK} steps or {MAX_COEFFICIENTS} coefficients"
            );
            return Err(Error::InvalidProgram(reason));
        }
        Ok(())
    }

    /// The gate's polynomial, if it is local.
    fn local(&mut self, gate: &Gate) -> Result<Option<Local>, Error> {
        let (mut slot, mut longest) = (None, 1);
        for operand in gate.operands() {
            let Some(local) = self.locals[operand] else { return Ok(None) };
            if local.len > 1 && *slot.get_or_insert(local.slot) != local.slot {
                return Ok(None);
            }
            longest = longest.max(local.len);
        }
        let range =
            |this: &Self, gate: usize| this.locals[gate].map_or(0..0, |l| this.coefficients(l));
        let start = self.arena.len();
        match *gate {
            Gate::Input(slot) => return Ok(Some(Local { slot, start: 0, len: 2 })),
            Gate::Linear { ref terms, constant } => {
                self.charge(longest as usize * terms.len().max(1))?;
                self.arena.resize(start + longest as usize, 0);
                self.arena[start] = constant.into();
                for &(c, operand) in terms {
                    for (to, from) in (start..).zip(range(self, operand)) {
                        self.arena[to] = multiply_add(self.arena[to], c.into(), self.arena[from])?;
                    }
                }
            }
            Gate::Product(left, right) => {
                let (left, right) = (range(self, left), range(self, right));
                let power = left.len() + right.len() - 2;
                Limit::Degree.check(power as u64, PowerSums::MAX_DEGREE.into())?;
                self.charge(left.len() * right.len())?;
                self.arena.resize(start + power + 1, 0);
                for (first, a) in (start..).zip(left) {
                    for (to, b) in (first..).zip(right.clone()) {
                        self.arena[to] =
                            multiply_add(self.arena[to], self.arena[a], self.arena[b])?;
                    }
                }
            }
        }
        let len = (self.arena.len() - start) as u32;
        Ok(Some(Local { slot: slot.unwrap_or(0), start: start as u32, len }))
    }

    /// The step that gives the value of `gate`. Coefficients flow back from it through the linear
    /// gates, the latest first, so that each is visited once.
    fn value(&mut self, gate: usize) -> Result<usize, Error> {
        if let Some(&step) = self.known.get(&gate) {
            return Ok(step);
        }
        let (mut constant, mut steps, mut locals) = (0, Vec::new(), Vec::new());
        let mut pending = BTreeMap::from([(gate, 1_i128)]);
        while let Some((index, factor)) = pending.pop_last() {
            match (self.locals[index], &self.gates[index]) {
                (Some(local), _) => locals.push((factor, local)),
                (None, Gate::Linear { terms, constant: own }) => {
                    self.charge(terms.len())?;
                    constant = multiply_add(constant, factor, (*own).into())?;
                    for &(c, operand) in terms {
                        if let Some(local) = self.locals[operand] {
                            locals.push((multiply_add(0, factor, c.into())?, local));
                        } else {
                            let sum = pending.entry(operand).or_default();
                            *sum = multiply_add(*sum, factor, c.into())?;
                        }
                    }
                }
                (None, _) => steps.push((factor, self.known[&index])),
            }
        }

        locals.sort_by_key(|(_, local)| local.slot);
        let mut by_power: Vec<Vector> = Vec::new();
        for (factor, local) in locals {
            let coefficients = &self.arena[self.coefficients(local)];
            constant = multiply_add(constant, factor, coefficients[0])?;
            by_power.resize_with(by_power.len().max(coefficients.len() - 1), Vec::new);
            for (vector, &c) in
                by_power.iter_mut().zip(&coefficients[1..]).filter(|(_, c)| **c != 0)
            {
                match vector.last_mut() {
                    Some((slot, sum)) if *slot == local.slot => {
                        *sum = multiply_add(*sum, factor, c)?
                    }
                    _ => vector.push((local.slot, multiply_add(0, factor, c)?)),
                }
            }
        }
        let mut sums = Vec::new();
        for (power, vector) in (1..).zip(by_power) {
            sums.extend(self.name(vector)?.map(|(factor, vector)| (factor, vector, power)));
        }
        Ok(self.record(gate, Step::Linear { constant, sums, steps }))
    }

    /// Writes a vector as a multiple of one in the plan, unless it is zero.
    fn name(&mut self, mut vector: Vector) -> Result<Option<(i128, usize)>, Error> {
        vector.retain(|&(_, c)| c != 0);
        let Some(&(_, first)) = vector.first() else { return Ok(None) };
        let gcd = vector.iter().fold(0, |gcd, (_, c)| if gcd == 1 { 1 } else { c.gcd(&gcd) });
        let factor = gcd * first.signum();
        if factor != 1 {
            vector.iter_mut().for_each(|(_, c)| *c /= factor);
        }
        let vectors = &mut self.plan.vectors;
        let index = vectors.iter().position(|known| *known == vector).unwrap_or(vectors.len());
        if index == PowerSums::MAX_VECTORS {
            return Err(unsupported(format!(
                "it proves sums of powers of single values under at most {index} sets of weights, \
                 not products of many different values, as in a covariance"
            )));
        }
        if index == vectors.len() {
            vectors.push(vector);
        }
        Ok(Some((factor, index)))
    }

    fn record(&mut self, gate: usize, step: Step) -> usize {
        let steps = &mut self.plan.steps.steps;
        self.known.insert(gate, steps.len());
        steps.push(step);
        steps.len() - 1
    }
}

/// `sum + a·b`, within `±(2^127 − 1)`.
fn multiply_add(sum: i128, a: i128, b: i128) -> Result<i128, Error> {
    let result = a.checked_mul(b).and_then(|product| product.checked_add(sum));
    result
        .filter(|&result| result != i128::MIN)
        .ok_or_else(|| unsupported("a weight passes 127 bits".into()))
}

fn unsupported(reason: String) -> Error {
    Error::Unsupported { scheme: PowerSums::NAME, reason }
}
