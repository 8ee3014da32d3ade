//! A circuit, compiled to run on many rows side by side, at the points `1…d` of a line in each.

use std::array::from_fn;

use hs_curve::{LANES, Multiplier, Scalar, ScalarLanes, traits::*};

use super::plan::{Points, machine_integer, schedule, short_bounds};
use crate::circuit::{Circuit, Gate};

pub(super) type Integers = [i64; LANES];

/// Where a wire is kept: the index of a register of either kind.
#[derive(Clone, Copy)]
enum Wire {
    Short(usize),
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
    /// At how many points each column is needed.
    columns: Vec<usize>,
    short: Vec<(ShortStep, usize)>,
    long: Vec<(LongStep<L>, Points)>,
    output: usize,
    /// `d`.
    points: usize,
}

/// One task's working space.
pub(super) struct Registers<L> {
    short: Vec<Integers>,
    long: Vec<L>,
    /// How far each column moves along its line from one point to the next.
    short_steps: Vec<Integers>,
    long_steps: Vec<L>,
    /// For each long step that goes on by differences, the last of each order from the first up.
    differences: Vec<Vec<L>>,
    /// Whether each column was set as integers.
    is_short: Vec<bool>,
    /// The sum so far at each of `1…d`.
    sums: Vec<L>,
}

impl<L: ScalarLanes> Summand<L> {
    /// `bounds` has the [bound](super::plan::bound_on_line) of each column that will be set as integers.
    pub fn new(circuit: &Circuit, bounds: &[Option<u128>], points: usize) -> Self {
        let is_short = Vec::from_iter(short_bounds(circuit, bounds).iter().map(Option::is_some));
        let columns = vec![0; bounds.len()];
        let mut summand = Self { columns, short: vec![], long: vec![], output: 0, points };
        let mut wires: Vec<Wire> = Vec::with_capacity(is_short.len());
        let gates = circuit.gates().iter().zip(schedule(circuit, &is_short, points)).zip(&is_short);
        for ((gate, points), &is_short) in gates {
            wires.push(match *gate {
                Gate::Input(c) => {
                    summand.columns[c] = summand.columns[c].max(points.needed);
                    if is_short { Wire::Short(c) } else { Wire::Long(c) }
                }
                _ if is_short => summand.push_short(gate, &wires, points.run),
                Gate::Product(left, right) => {
                    let [a, b] = [left, right].map(|at| summand.lengthen(wires[at], points.run));
                    Wire::Long(summand.push_long(LongStep::Product(a, b), points))
                }
                Gate::Linear(ref terms) => {
                    let terms = terms.iter().map(|&(c, at)| Term::new(c, wires[at])).collect();
                    Wire::Long(summand.push_long(LongStep::Linear(terms), points))
                }
            });
        }
        summand.output = summand.lengthen(wires[wires.len() - 1], points);
        summand
    }

    fn push_short(&mut self, gate: &Gate, wires: &[Wire], points: usize) -> Wire {
        let register = |at: usize| match wires[at] {
            Wire::Short(register) => register,
            Wire::Long(_) => unreachable!("a short gate has short operands"),
        };
        let term = |&(c, at)| (machine_integer(c).expect("the gate is short"), register(at));
        let step = match gate {
            Gate::Product(left, right) => ShortStep::Product(register(*left), register(*right)),
            Gate::Linear(terms) => ShortStep::Linear(terms.iter().map(term).collect()),
            Gate::Input(_) => unreachable!("an input is no step"),
        };
        self.short.push((step, points));
        Wire::Short(self.columns.len() + self.short.len() - 1)
    }

    fn push_long(&mut self, step: LongStep<L>, points: Points) -> usize {
        self.long.push((step, points));
        self.columns.len() + self.long.len() - 1
    }

    /// The long register of a wire of either kind, at this many points.
    fn lengthen(&mut self, wire: Wire, points: usize) -> usize {
        match wire {
            Wire::Long(at) => at,
            Wire::Short(_) => {
                let step = LongStep::Linear(vec![Term::new(Scalar::ONE, wire)]);
                self.push_long(step, Points { run: points, needed: points })
            }
        }
    }

    pub fn registers(&self) -> Registers<L> {
        let (zero, columns) = (L::splat(Scalar::ZERO), self.columns.len());
        let orders = |&(_, Points { run, needed }): &(_, _)| if run < needed { run - 1 } else { 0 };
        Registers {
            short: vec![[0; LANES]; columns + self.short.len()],
            long: vec![zero; columns + self.long.len()],
            short_steps: vec![[0; LANES]; columns],
            long_steps: vec![zero; columns],
            differences: self.long.iter().map(|step| vec![zero; orders(step)]).collect(),
            is_short: vec![false; columns],
            sums: vec![zero; self.points],
        }
    }

    /// Adds the circuit's values at `1…d` along the lines that were set.
    pub fn accumulate(&self, registers: &mut Registers<L>) {
        for t in 0..self.points {
            for (column, &needed) in self.columns.iter().enumerate() {
                if (1..needed).contains(&t) {
                    registers.advance(column);
                }
            }
            self.run_short(t, &mut registers.short);
            self.run_long(t, registers);
            registers.sums[t].add_assign(&registers.long[self.output]);
        }
    }

    fn run_short(&self, t: usize, short: &mut [Integers]) {
        for (at, (step, points)) in (self.columns.len()..).zip(&self.short) {
            short[at] = match step {
                _ if t >= *points => continue,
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

    fn run_long(&self, t: usize, Registers { short, long, differences, .. }: &mut Registers<L>) {
        let steps = (self.columns.len()..).zip(&self.long).zip(differences);
        for ((at, (step, points)), differences) in steps {
            let (earlier, [out, ..]) = long.split_at_mut(at) else { continue };
            if t < points.run {
                // Each point gives one more order of differences, if the step keeps any.
                let known = differences.get_mut(..t).unwrap_or_default();
                if let Some(highest) = known.last_mut() {
                    *highest = *out;
                }
                step.run(short, earlier, out);
                take_differences(out, known);
            } else if t < points.needed {
                extend(out, differences);
            }
        }
    }
}

/// Updates the last difference of each order, for a new `value`. The highest order is new, and its
/// place holds the value before.
fn take_differences<L: ScalarLanes>(value: &L, differences: &mut [L]) {
    let [lower @ .., highest] = differences else { return };
    let mut newest = value.sub(highest);
    for difference in lower {
        std::mem::swap(difference, &mut newest);
        newest = difference.sub(&newest);
    }
    *highest = newest;
}

/// Moves a polynomial's `value` on by one point. Its highest difference is constant.
fn extend<L: ScalarLanes>(value: &mut L, differences: &mut [L]) {
    for order in (1..differences.len()).rev() {
        let (lower, higher) = differences.split_at_mut(order);
        lower[order - 1].add_assign(&higher[0]);
    }
    if let Some(first) = differences.first() {
        value.add_assign(first);
    }
}

impl<L: ScalarLanes> Term<L> {
    fn new(c: Scalar, wire: Wire) -> Self {
        match wire {
            Wire::Short(at) => Self::Scaled(c.into(), at),
            Wire::Long(at) if c == Scalar::ONE => Self::Plus(at),
            Wire::Long(at) if c == -Scalar::ONE => Self::Minus(at),
            Wire::Long(at) => Self::Times(L::splat(c), at),
        }
    }
}

impl<L: ScalarLanes> LongStep<L> {
    fn run(&self, short: &[Integers], long: &[L], out: &mut L) {
        let terms = match self {
            Self::Product(a, b) => return *out = long[*a].mul(&long[*b]),
            Self::Linear(terms) => terms,
        };
        // A sum of no terms is short, so there is a first one.
        *out = match &terms[0] {
            Term::Plus(at) => long[*at],
            Term::Minus(at) => L::splat(Scalar::ZERO).sub(&long[*at]),
            Term::Times(c, at) => c.mul(&long[*at]),
            Term::Scaled(c, at) => L::scaled(c, &short[*at]),
        };
        for term in &terms[1..] {
            match term {
                Term::Plus(at) => out.add_assign(&long[*at]),
                Term::Minus(at) => out.sub_assign(&long[*at]),
                Term::Times(c, at) => out.add_assign(&c.mul(&long[*at])),
                Term::Scaled(c, at) => out.add_assign(&L::scaled(c, &short[*at])),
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
        let [even, odd] = &first.unzip(next);
        (self.long[column], self.long_steps[column]) = (*odd, *odd);
        self.long_steps[column].sub_assign(even);
    }

    /// Moves a column one step along its lines.
    fn advance(&mut self, c: usize) {
        if self.is_short[c] {
            self.short[c] = from_fn(|i| self.short[c][i] + self.short_steps[c][i]);
        } else {
            self.long[c].add_assign(&self.long_steps[c]);
        }
    }

    /// The sums at `1…d` over all lanes, which start again from zero.
    pub fn take_totals(&mut self) -> Vec<Scalar> {
        let totals = self.sums.iter().map(|sum| sum.store().iter().sum()).collect();
        self.sums.fill(L::splat(Scalar::ZERO));
        totals
    }
}
