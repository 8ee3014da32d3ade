//! A program regrouped into sums that can be streamed, and the estimate of its noise.
//!
//! A wire takes megabytes, so only those that are shared and costly are stored. The rest are made
//! when their sum needs them. Regrouping never changes a `V`: that depends on the program's gates
//! and the parameters alone.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use hs_core::program::Gate;
use hs_core::{Error, Limit, Program};

use crate::MAX_WORKING_BYTES;
use crate::parameters::Shape;

/// A shared wire of at most this many terms in all is made again at each use.
const CHEAP_TERMS: usize = 4;
/// Products nest at most this deeply between stored wires, which bounds the recursion.
const MAX_NESTING: usize = 16;
/// A longer sum is stored and not rescaled, so that planning takes linear time.
const MAX_RESCALED_TERMS: usize = 64;
/// Estimates stop here, far above any budget, and so stay finite.
const HUGE: f64 = 1e100;

#[derive(Clone, Debug)]
pub(super) enum Source {
    Input(usize),
    Stored(usize),
    /// `first·second`, where `first` is the operand that is decomposed.
    Product(Box<[Sum; 2]>),
    Square(Box<Sum>),
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    /// A residue modulo `q`.
    pub coefficient: i64,
    pub source: Source,
    /// The noise of the term, in units of `σ`.
    noise: f64,
    /// The one slot that the term depends on, if it has only one.
    only_slot: Option<usize>,
}

/// `constant + Σ terms`.
#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub constant: i64,
    pub terms: Vec<Term>,
    /// Terms here and in all operands.
    size: usize,
    nesting: usize,
}

impl Sum {
    fn of(source: Source, noise: f64, only_slot: Option<usize>) -> Self {
        let operands = source.operands();
        Self {
            constant: 0,
            size: 1 + operands.iter().map(|sum| sum.size).sum::<usize>(),
            nesting: operands.iter().map(|sum| sum.nesting + 1).max().unwrap_or(0),
            terms: vec![Term { coefficient: 1, source, noise: noise.min(HUGE), only_slot }],
        }
    }

    /// Noise adds up, but for terms of different single slots: those signatures are independent,
    /// so their variances add.
    fn noise(&self) -> f64 {
        let mut terms: Vec<_> =
            self.terms.iter().map(|term| (term.only_slot, term.noise)).collect();
        terms.sort_by_key(|&(slot, _)| slot);
        let (mut dependent, mut variance) = (0.0, 0.0);
        for group in terms.chunk_by(|a, b| a.0 == b.0) {
            let noise: f64 = group.iter().map(|&(_, noise)| noise).sum();
            match group[0].0 {
                Some(_) => variance += noise * noise,
                None => dependent = noise,
            }
        }
        dependent + f64::sqrt(variance)
    }

    fn only_slot(&self) -> Option<usize> {
        let first = self.terms.first()?.only_slot;
        first.filter(|_| self.terms.iter().all(|term| term.only_slot == first))
    }

    fn for_each_source(&self, visit: &mut impl FnMut(&Source)) {
        for term in &self.terms {
            visit(&term.source);
            term.source.operands().iter().for_each(|sum| sum.for_each_source(visit));
        }
    }
}

impl Source {
    fn operands(&self) -> &[Sum] {
        match self {
            Self::Input(_) | Self::Stored(_) => &[],
            Self::Product(operands) => &operands[..],
            Self::Square(operand) => std::slice::from_ref(operand),
        }
    }
}

/// The degree of each gate, as if no terms cancelled.
pub(crate) fn gate_degrees(program: &Program, of_slot: impl Fn(usize) -> u32) -> Vec<u32> {
    let mut degrees: Vec<u32> = Vec::with_capacity(program.gates().len());
    for gate in program.gates() {
        degrees.push(match *gate {
            Gate::Input(slot) => of_slot(slot),
            Gate::Linear { .. } => gate.operands().map(|at| degrees[at]).max().unwrap_or(0),
            Gate::Product(left, right) => degrees[left].saturating_add(degrees[right]),
        });
    }
    degrees
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// Each stored wire, with the earlier ones that are not needed after it.
    pub(super) stored: Vec<(Sum, Vec<usize>)>,
    pub(super) outputs: Vec<Sum>,
}

impl Plan {
    /// Plans `program`, and refuses it if it is over the noise budget or needs too much memory.
    pub fn admit(
        shape: &Shape,
        program: &Program,
        range: &RangeInclusive<i64>,
    ) -> Result<Self, Error> {
        let plan = Self::new(shape, program, range, |_| 1);
        let (noise, budget) = (plan.noise(), shape.noise_budget);
        if noise > budget as f64 {
            let (needed, allowed) = (noise.log2().ceil() as u64, u64::from(budget.ilog2()));
            return Err(Error::OverLimit {
                limit: Limit::Noise,
                needed: needed.max(allowed + 1),
                allowed,
            });
        }
        plan.check_memory(shape)?;
        Ok(plan)
    }

    /// Plans `program` for inputs of these degrees. The noise estimate takes them to be fresh.
    pub fn new(
        shape: &Shape,
        program: &Program,
        range: &RangeInclusive<i64>,
        slot_degree: impl Fn(usize) -> u32,
    ) -> Self {
        let operands = |gate: &Gate| match *gate {
            Gate::Product(left, right) if left == right => vec![left],
            _ => gate.operands().collect(),
        };
        let mut uses = vec![0; program.gates().len()];
        let reads = program.gates().iter().flat_map(operands);
        reads.chain(program.outputs().iter().copied()).for_each(|gate| uses[gate] += 1);
        let degrees = gate_degrees(program, slot_degree);

        let mut planner = Planner { shape, uses, sums: vec![], bounds: vec![], stored: vec![] };
        for (index, gate) in program.gates().iter().enumerate() {
            let mut sum = match *gate {
                Gate::Input(slot) => Sum::of(Source::Input(slot), 1.0, Some(slot)),
                Gate::Linear { ref terms, constant } => planner.linear(terms, constant),
                // The first operand's noise is multiplied by a value and the second's by `γ`,
                // so the deeper one goes first.
                Gate::Product(a, b) if degrees[a] < degrees[b] => planner.product(b, a),
                Gate::Product(a, b) => planner.product(a, b),
            };
            if sum.nesting >= MAX_NESTING || (planner.uses[index] > 1 && sum.size > CHEAP_TERMS) {
                sum = planner.store(sum);
            }
            planner.sums.push(sum);
            planner.bounds.push(interval(gate, &planner.bounds, range));
        }
        let outputs: Vec<_> = program.outputs().iter().map(|&gate| planner.read(gate)).collect();

        let mut last_use = vec![0; planner.stored.len()];
        for (step, sum) in planner.stored.iter().chain(&outputs).enumerate() {
            sum.for_each_source(&mut |source| {
                if let Source::Stored(index) = *source {
                    last_use[index] = step;
                }
            });
        }
        let mut stored: Vec<_> = planner.stored.into_iter().map(|sum| (sum, vec![])).collect();
        for (index, step) in last_use.into_iter().enumerate() {
            if let Some((_, freed)) = stored.get_mut(step) {
                freed.push(index);
            }
        }
        Self { stored, outputs }
    }

    /// The largest noise of an output, in units of `σ`.
    pub fn noise(&self) -> f64 {
        self.outputs.iter().map(Sum::noise).fold(0.0, f64::max)
    }

    /// The slots that are read more than once.
    pub fn reread_slots(&self) -> impl Iterator<Item = usize> {
        let mut reads = BTreeMap::<usize, usize>::new();
        for sum in self.stored.iter().map(|(sum, _)| sum).chain(&self.outputs) {
            sum.for_each_source(&mut |source| {
                if let Source::Input(slot) = *source {
                    *reads.entry(slot).or_default() += 1;
                }
            });
        }
        reads.into_iter().filter(|&(_, count)| count > 1).map(|(slot, _)| slot)
    }

    /// The number of terms to evaluate.
    pub fn steps(&self) -> u64 {
        self.stored.iter().map(|(sum, _)| sum).chain(&self.outputs).map(|sum| sum.size as u64).sum()
    }

    pub fn check_memory(&self, shape: &Shape) -> Result<(), Error> {
        let (mut live, mut peak) = (0, 0);
        for (_, freed) in &self.stored {
            peak = peak.max(live + 1);
            live = live + 1 - freed.len() as u64;
        }
        let column_bytes = 8 * ((shape.height() + shape.rank()) * shape.degree) as u64;
        let columns =
            peak * shape.width() as u64 + (self.outputs.len() * shape.proof_columns()) as u64;
        if columns * column_bytes > MAX_WORKING_BYTES {
            return Err(Error::InvalidProgram(format!(
                "its outputs and shared wires would take {} MB at once, and the limit is {} MB",
                columns * column_bytes / 1_000_000,
                MAX_WORKING_BYTES / 1_000_000
            )));
        }
        Ok(())
    }
}

/// Bounds on a gate's value, from those on earlier gates.
fn interval(gate: &Gate, bounds: &[[f64; 2]], range: &RangeInclusive<i64>) -> [f64; 2] {
    let ends = match *gate {
        Gate::Input(_) => [*range.start() as f64, *range.end() as f64],
        Gate::Linear { ref terms, constant } => {
            terms.iter().fold([constant as f64; 2], |[lo, hi], &(c, operand)| {
                let [a, b] = bounds[operand].map(|end| c as f64 * end);
                [lo + a.min(b), hi + a.max(b)]
            })
        }
        Gate::Product(left, right) => {
            let ([a, b], [c, d]) = (bounds[left], bounds[right]);
            let mut corners = [a * c, a * d, b * c, b * d];
            corners.sort_by(f64::total_cmp);
            [if left == right { corners[0].max(0.0) } else { corners[0] }, corners[3]]
        }
    };
    ends.map(|end| end.clamp(-HUGE, HUGE))
}

struct Planner<'a> {
    shape: &'a Shape,
    /// Reads of each gate that are still to come.
    uses: Vec<u32>,
    sums: Vec<Sum>,
    bounds: Vec<[f64; 2]>,
    stored: Vec<Sum>,
}

impl Planner<'_> {
    fn read(&mut self, gate: usize) -> Sum {
        self.uses[gate] -= 1;
        if self.uses[gate] == 0 {
            std::mem::take(&mut self.sums[gate])
        } else {
            self.sums[gate].clone()
        }
    }

    fn store(&mut self, sum: Sum) -> Sum {
        let reference = Sum::of(Source::Stored(self.stored.len()), sum.noise(), sum.only_slot());
        self.stored.push(sum);
        reference
    }

    fn reduce(&self, x: i128) -> i64 {
        (x % i128::from(self.shape.modulus)) as i64
    }

    fn linear(&mut self, terms: &[(i64, usize)], constant: i64) -> Sum {
        let mut total = Sum { constant: self.reduce(constant.into()), ..Sum::default() };
        for &(c, operand) in terms {
            let operand = self.read(operand);
            let mut part = self.scale(c, operand);
            if part.terms.len() > total.terms.len() {
                std::mem::swap(&mut part, &mut total);
            }
            total.constant = self.reduce(i128::from(total.constant) + i128::from(part.constant));
            total.terms.append(&mut part.terms);
            total.size += part.size;
            total.nesting = total.nesting.max(part.nesting);
        }
        total
    }

    fn scale(&mut self, c: i64, mut sum: Sum) -> Sum {
        if c.unsigned_abs() > self.shape.direct_limit() {
            // `U·G⁻¹(c·G)` is the product whose first operand is the constant `c`.
            let (noise, slot) = (self.shape.gadget_gain() as f64 * sum.noise(), sum.only_slot());
            let constant = Sum { constant: self.reduce(c.into()), ..Sum::default() };
            return Sum::of(Source::Product(Box::new([constant, sum])), noise, slot);
        }
        if c != 1 {
            if sum.terms.len() > MAX_RESCALED_TERMS {
                sum = self.store(sum);
            }
            sum.constant = self.reduce(i128::from(c) * i128::from(sum.constant));
            for term in &mut sum.terms {
                term.coefficient = self.reduce(i128::from(c) * i128::from(term.coefficient));
                term.noise = (term.noise * c.unsigned_abs() as f64).min(HUGE);
            }
        }
        sum
    }

    /// The noise is `|x₂|·ν₁ + γ·ν₂`.
    fn product(&mut self, first: usize, second: usize) -> Sum {
        let ([lo, hi], gamma) = (self.bounds[second], self.shape.gamma());
        let (magnitude, a) = (lo.abs().max(hi.abs()), self.read(first));
        let (noise, slot) = (a.noise(), a.only_slot());
        if first == second {
            return Sum::of(Source::Square(Box::new(a)), (magnitude + gamma) * noise, slot);
        }
        let b = self.read(second);
        let (noise, slot) =
            (magnitude * noise + gamma * b.noise(), slot.filter(|_| slot == b.only_slot()));
        Sum::of(Source::Product(Box::new([a, b])), noise, slot)
    }
}
