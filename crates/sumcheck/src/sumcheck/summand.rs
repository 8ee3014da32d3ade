//! A circuit, compiled to run on many rows side by side.
//!
//! A gate whose value is known to fit 63 bits runs in machine integers. That holds for most gates
//! in the first round, before any challenge has mixed into the columns.

use std::array::from_fn;

use hs_curve::{LANES, Multiplier, Scalar, ScalarLanes, Weight, traits::*};

use crate::circuit::{Circuit, Gate};

pub(super) type Integers = [i64; LANES];

/// Where a wire is kept: the index of a register of either kind.
#[derive(Clone, Copy)]
enum Wire {
    /// With a bound on its magnitude.
    Short(usize, u128),
    Long(usize),
}

enum ShortStep {
    Linear(Vec<(i64, usize)>),
    Product(usize, usize),
}

enum Term<L> {
    Plus(usize),
    Minus(usize),
    Times(L, usize),
    /// A multiple of a short register.
    Scaled(Multiplier, usize),
}

enum LongStep<L> {
    Linear(Vec<Term<L>>),
    Product(usize, usize),
}

/// The first registers of each kind are the columns, and each step fills the next one.
pub(super) struct Summand<L> {
    columns: usize,
    short: Vec<ShortStep>,
    long: Vec<LongStep<L>>,
    output: usize,
    degree: usize,
}

/// One task's working space.
pub(super) struct Registers<L> {
    short: Vec<Integers>,
    long: Vec<L>,
    /// How far each column moves along its line from one point to the next.
    short_steps: Vec<Integers>,
    long_steps: Vec<L>,
    /// Whether each column was set as integers.
    is_short: Vec<bool>,
    /// The sum so far at each of `1…d`.
    sums: Vec<L>,
}

/// The bound of a column along a line, if it fits a machine integer: for `t` up to the degree `d`,
/// `|(1 − t)·even + t·odd| ≤ (2d − 1)·bound`, and a step is at most `2·bound`.
pub(super) fn bound_on_line(bound: u64, degree: usize) -> Option<u128> {
    fitting(u128::from(bound) * (2 * degree as u128 - 1).max(2))
}

fn fitting(bound: u128) -> Option<u128> {
    (bound <= i64::MAX as u128).then_some(bound)
}

fn machine_integer(scalar: Scalar) -> Option<i64> {
    let weight = Weight::from(scalar);
    let sign = if weight.is_negative() { -1 } else { 1 };
    (weight.bits() < 64).then(|| sign * weight.magnitude()[0] as i64)
}

impl<L: ScalarLanes> Summand<L> {
    /// `bounds` has the [`bound_on_line`] of each column that will be set as integers.
    pub fn new(circuit: &Circuit, bounds: &[Option<u128>]) -> Self {
        let (columns, degree) = (bounds.len(), circuit.degree());
        let mut summand = Self { columns, short: vec![], long: vec![], output: 0, degree };
        let mut wires: Vec<Wire> = Vec::with_capacity(circuit.gates().len());
        for gate in circuit.gates() {
            wires.push(match *gate {
                Gate::Input(c) => bounds[c].map_or(Wire::Long(c), |bound| Wire::Short(c, bound)),
                Gate::Product(left, right) => summand.product(wires[left], wires[right]),
                Gate::Linear(ref terms) => {
                    summand.linear(&Vec::from_iter(terms.iter().map(|&(c, at)| (c, wires[at]))))
                }
            });
        }
        summand.output = summand.lengthen(wires.pop().expect("a circuit has an output"));
        summand
    }

    fn push_short(&mut self, step: ShortStep, bound: u128) -> Wire {
        self.short.push(step);
        Wire::Short(self.columns + self.short.len() - 1, bound)
    }

    fn push_long(&mut self, step: LongStep<L>) -> usize {
        self.long.push(step);
        self.columns + self.long.len() - 1
    }

    /// The long register of a wire of either kind.
    fn lengthen(&mut self, wire: Wire) -> usize {
        match wire {
            Wire::Long(at) => at,
            Wire::Short(at, _) => {
                self.push_long(LongStep::Linear(vec![Term::Scaled(Scalar::ONE.into(), at)]))
            }
        }
    }

    fn product(&mut self, left: Wire, right: Wire) -> Wire {
        if let (Wire::Short(a, a_bound), Wire::Short(b, b_bound)) = (left, right)
            && let Some(bound) = fitting(a_bound * b_bound)
        {
            return self.push_short(ShortStep::Product(a, b), bound);
        }
        let step = LongStep::Product(self.lengthen(left), self.lengthen(right));
        Wire::Long(self.push_long(step))
    }

    fn linear(&mut self, terms: &[(Scalar, Wire)]) -> Wire {
        let mut bound = 0;
        let short_term = |&(c, wire): &(Scalar, Wire)| {
            let (c, Wire::Short(at, of_wire)) = (machine_integer(c)?, wire) else { return None };
            bound = fitting(bound + u128::from(c.unsigned_abs()) * of_wire)?;
            Some((c, at))
        };
        if let Some(terms) = terms.iter().map(short_term).collect() {
            return self.push_short(ShortStep::Linear(terms), bound);
        }
        let long_term = |&(c, wire): &(Scalar, Wire)| match wire {
            Wire::Short(at, _) => Term::Scaled(c.into(), at),
            Wire::Long(at) if c == Scalar::ONE => Term::Plus(at),
            Wire::Long(at) if c == -Scalar::ONE => Term::Minus(at),
            Wire::Long(at) => Term::Times(L::splat(c), at),
        };
        Wire::Long(self.push_long(LongStep::Linear(terms.iter().map(long_term).collect())))
    }

    pub fn registers(&self) -> Registers<L> {
        let zero = L::splat(Scalar::ZERO);
        Registers {
            short: vec![[0; LANES]; self.columns + self.short.len()],
            long: vec![zero; self.columns + self.long.len()],
            short_steps: vec![[0; LANES]; self.columns],
            long_steps: vec![zero; self.columns],
            is_short: vec![false; self.columns],
            sums: vec![zero; self.degree],
        }
    }

    /// Adds the circuit's values at `1…d` along the lines that were set.
    pub fn accumulate(&self, registers: &mut Registers<L>) {
        for t in 0..self.degree {
            if t > 0 {
                registers.advance();
            }
            self.run_short(&mut registers.short);
            self.run_long(&registers.short, &mut registers.long);
            registers.sums[t] = registers.sums[t].add(&registers.long[self.output]);
        }
    }

    fn run_short(&self, short: &mut [Integers]) {
        for (at, step) in (self.columns..).zip(&self.short) {
            short[at] = match step {
                ShortStep::Product(a, b) => from_fn(|i| short[*a][i] * short[*b][i]),
                ShortStep::Linear(terms) => {
                    terms.iter().fold([0; LANES], |sum, &(c, at)| match c {
                        1 => from_fn(|i| sum[i] + short[at][i]),
                        _ => from_fn(|i| sum[i] + c * short[at][i]),
                    })
                }
            };
        }
    }

    fn run_long(&self, short: &[Integers], long: &mut [L]) {
        for (at, step) in (self.columns..).zip(&self.long) {
            let (earlier, [out, ..]) = long.split_at_mut(at) else { continue };
            match step {
                LongStep::Product(a, b) => *out = earlier[*a].mul(&earlier[*b]),
                LongStep::Linear(terms) => {
                    // A sum of no terms is short, so there is a first one.
                    *out = match &terms[0] {
                        Term::Plus(at) => earlier[*at],
                        Term::Minus(at) => L::splat(Scalar::ZERO).sub(&earlier[*at]),
                        Term::Times(c, at) => c.mul(&earlier[*at]),
                        Term::Scaled(c, at) => L::scaled(c, &short[*at]),
                    };
                    for term in &terms[1..] {
                        *out = match term {
                            Term::Plus(at) => out.add(&earlier[*at]),
                            Term::Minus(at) => out.sub(&earlier[*at]),
                            Term::Times(c, at) => out.add(&c.mul(&earlier[*at])),
                            Term::Scaled(c, at) => out.add(&L::scaled(c, &short[*at])),
                        };
                    }
                }
            }
        }
    }
}

impl<L: ScalarLanes> Registers<L> {
    /// Sets a column to the lines through these pairs of integers.
    pub fn set_short(&mut self, column: usize, pairs: &[[i64; 2]; LANES]) {
        self.short[column] = from_fn(|i| pairs[i][1]);
        self.short_steps[column] = from_fn(|i| pairs[i][1] - pairs[i][0]);
        self.is_short[column] = true;
    }

    /// Sets a column to the lines through the pairs of scalars in `first` and `next`.
    pub fn set_long(&mut self, column: usize, first: &L, next: &L) {
        let [even, odd] = first.unzip(next);
        (self.long[column], self.long_steps[column]) = (odd, odd.sub(&even));
    }

    /// Moves every column one step along its lines.
    fn advance(&mut self) {
        for (c, &is_short) in self.is_short.iter().enumerate() {
            if is_short {
                self.short[c] = from_fn(|i| self.short[c][i] + self.short_steps[c][i]);
            } else {
                self.long[c] = self.long[c].add(&self.long_steps[c]);
            }
        }
    }

    /// The sums at `1…d` over all lanes, which start again from zero.
    pub fn take_totals(&mut self) -> Vec<Scalar> {
        let totals = self.sums.iter().map(|sum| sum.store().iter().sum()).collect();
        self.sums.fill(L::splat(Scalar::ZERO));
        totals
    }
}
