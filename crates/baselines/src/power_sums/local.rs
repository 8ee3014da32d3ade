//! The first reading of a program as a function of weighted power sums.
//!
//! A gate is *local* if it is a polynomial in at most one value. A product that is not local needs
//! the values of its factors, and so does each output. Such a value is a linear combination of
//! local gates and of earlier products, and its local part splits into one weighted sum per power.
//! Prover and verifier must find the same vectors in the same order, so this is part of the format.

use std::collections::{BTreeMap, HashMap};

use hs_core::{Error, Limit, Program, program::Gate};

use super::steps::{Budget, MAX_DEGREE, Plan, Refusal, Vector, add_weight, multiply_add};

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
    /// For each gate so far, its polynomial if it is local.
    locals: Vec<Option<Local>>,
    /// The coefficients of all those polynomials, end to end.
    arena: Vec<i128>,
    /// The step that gives each gate whose value is needed.
    known: HashMap<usize, usize>,
    budget: Budget,
    plan: Plan,
}

/// The plan, with its vectors in order of first use.
pub(super) fn read(program: &Program) -> Result<Plan, Refusal> {
    let gates = program.gates();
    let mut planner = Planner {
        gates,
        locals: Vec::with_capacity(gates.len()),
        // Every input shares the polynomial `x`.
        arena: vec![0, 1],
        known: HashMap::new(),
        budget: Budget::default(),
        plan: Plan::default(),
    };
    for (index, gate) in gates.iter().enumerate() {
        let local = planner.local(gate)?;
        planner.locals.push(local);
        if let (None, &Gate::Product(left, right)) = (local, gate) {
            let (left, right) = (planner.value(left)?, planner.value(right)?);
            planner.known.insert(index, planner.plan.steps.product(left, right));
        }
    }
    let outputs = program.outputs().iter().map(|&output| planner.value(output));
    planner.plan.steps.outputs = outputs.collect::<Result<_, _>>()?;
    Ok(planner.plan)
}

impl Planner<'_> {
    fn coefficients(&self, local: Local) -> std::ops::Range<usize> {
        local.start as usize..(local.start + local.len) as usize
    }

    fn charge(&mut self, work: usize) -> Result<(), Error> {
        const MAX_COEFFICIENTS: usize = 15_000_000;
        self.budget.charge(work, self.arena.len(), MAX_COEFFICIENTS)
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
                Limit::Degree.check(power as u64, MAX_DEGREE.into())?;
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
    fn value(&mut self, gate: usize) -> Result<usize, Refusal> {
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
                add_weight(vector, local.slot, factor, c)?;
            }
        }
        let mut sums = Vec::new();
        for (power, vector) in (1..).zip(by_power) {
            sums.extend(self.plan.name(vector)?.map(|(factor, vector)| (factor, vector, power)));
        }
        let step = self.plan.steps.linear(constant, &sums, &steps);
        self.known.insert(gate, step);
        Ok(step)
    }
}
