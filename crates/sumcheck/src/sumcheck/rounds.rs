//! The prover's rounds, in parallel and with no work on padding.
//!
//! After `k` rounds a column has one *bound* entry for each `2^k` rows. Bound entries are scalars,
//! many times the size of the data, so the early rounds work them out again from the columns'
//! sources. They are kept from the first round in which they are no larger than those and fit a
//! budget, and each later round halves them as it reads them.

use std::array::from_fn;

use hs_core::{cpu, progress::Stage};
use hs_curve::{LANES, LaneWork, Multiplier, Scalar, ScalarLanes, WideSum, traits::*, with_lanes};
use rayon::prelude::*;

use super::{
    Column, Rounds,
    column::Entries,
    plan::bound_on_line,
    summand::{Registers, Summand},
};
use crate::{
    circuit::Circuit,
    multilinear::{eq, multipliers},
};

/// The most bytes of bound entries that are kept.
const BUDGET: usize = 1 << 28;
/// So few bytes are kept whatever the size of the sources.
const SMALL: usize = 1 << 16;
/// A *batch* is [`LANES`] entries of every column. One task takes this many, an even number.
const TILE: usize = 32;

/// The prover for `Σ_rows circuit(row of the columns)`.
pub(crate) fn prover<'a>(circuit: &'a Circuit, columns: &'a [Column<'a>]) -> Box<dyn Rounds + 'a> {
    with_lanes(cpu::level(), Start { circuit, columns, budget: BUDGET })
}

struct Start<'a> {
    circuit: &'a Circuit,
    columns: &'a [Column<'a>],
    budget: usize,
}

impl<'a> LaneWork for Start<'a> {
    type Output = Box<dyn Rounds + 'a>;

    fn run<L: ScalarLanes>(self) -> Self::Output {
        let Self { circuit, columns, budget } = self;
        let rows = columns.iter().map(Column::rows).fold(1, usize::max);
        Box::new(Tuned::<L> {
            circuit,
            columns,
            rows,
            budget,
            point: vec![],
            kept: None,
            stage: Stage::start("proving", 2 * rows as u64),
        })
    }
}

struct Tuned<'a, L> {
    circuit: &'a Circuit,
    columns: &'a [Column<'a>],
    rows: usize,
    budget: usize,
    /// The challenges so far.
    point: Vec<Scalar>,
    /// The entries as they were before the last challenge: by tile, by pair of batches, and by column.
    kept: Option<Vec<Vec<L>>>,
    stage: Stage,
}

impl<L: ScalarLanes> Rounds for Tuned<'_, L> {
    fn polynomial(&mut self) -> Vec<Scalar> {
        let (degree, width) = (self.circuit.degree(), self.columns.len());
        let bound = |column: &Column<'_>| match column {
            Column::Short(_, bound) if self.point.is_empty() => bound_on_line(*bound, degree),
            _ => None,
        };
        let bounds: Vec<_> = self.columns.iter().map(bound).collect();
        let (summand, reader) = (Summand::<L>::new(self.circuit, &bounds), Reader::new(self));

        let entries = self.rows.div_ceil(1 << self.point.len());
        let batches = entries.div_ceil(LANES).next_multiple_of(2);
        let sources: usize = self.columns.iter().map(Column::bytes).sum();
        let fits = batches * width * size_of::<L>() <= self.budget.min(sources.max(SMALL));
        let keep = self.kept.is_some() || (fits && !self.point.is_empty());

        let tile = |(registers, scratch): &mut (Registers<L>, Vec<i64>), index: usize| {
            let batches = index * TILE..batches.min((index + 1) * TILE);
            let mut kept = Vec::with_capacity(if keep { batches.len() * width } else { 0 });
            for batch in batches.clone().step_by(2) {
                for (c, column) in self.columns.iter().enumerate() {
                    if let (Column::Short(entries, _), Some(_)) = (column, bounds[c]) {
                        let mut pairs = [[0; 2]; LANES];
                        entries.read(batch * LANES, pairs.as_flattened_mut());
                        registers.set_short(c, &pairs);
                        continue;
                    }
                    let first = reader.read(c, batch, scratch);
                    let next = reader.read(c, batch + 1, scratch);
                    registers.set_long(c, &first, &next);
                    if keep {
                        kept.extend([first, next]);
                    }
                }
                summand.accumulate(registers);
            }
            self.stage.advance((batches.len() * LANES) as u64);
            (registers.take_totals(), kept)
        };
        let tiles = (0..batches.div_ceil(TILE)).into_par_iter();
        let (totals, kept): (Vec<_>, Vec<_>) =
            tiles.map_init(|| (summand.registers(), vec![]), tile).unzip();
        self.kept = keep.then_some(kept);
        (0..degree).map(|t| totals.iter().map(|totals| totals[t]).sum()).collect()
    }

    fn bind(&mut self, challenge: Scalar) {
        self.point.push(challenge);
    }

    fn values(&self) -> Vec<Scalar> {
        let reader = Reader::new(self);
        (0..self.columns.len()).map(|c| reader.read(c, 0, &mut vec![]).store()[0]).collect()
    }
}

/// Gives the bound entries of one round.
struct Reader<'a, L> {
    columns: &'a [Column<'a>],
    kept: Option<&'a [Vec<L>]>,
    /// The challenges so far, each in every lane.
    challenges: Vec<L>,
    /// `eq(i, the challenges)`, unless entries are kept.
    weights: Vec<Multiplier>,
}

impl<'a, L: ScalarLanes> Reader<'a, L> {
    fn new(rounds: &'a Tuned<'a, L>) -> Self {
        let kept = rounds.kept.as_deref();
        let weights = if kept.is_some() { vec![] } else { multipliers(&eq(&rounds.point)) };
        let challenges = rounds.point.iter().map(|&r| L::splat(r)).collect();
        Self { columns: rounds.columns, kept, challenges, weights }
    }

    /// One column's entries in one batch.
    fn read(&self, column: usize, batch: usize, scratch: &mut Vec<i64>) -> L {
        match (self.kept, &self.columns[column]) {
            (Some(tiles), _) => {
                let pairs = tiles.get(2 * batch / TILE).map_or(&[][..], |tile| tile.as_chunks().0);
                match pairs.get(batch % (TILE / 2) * self.columns.len() + column) {
                    Some([first, next]) => {
                        bind(first, next, &self.challenges[self.challenges.len() - 1])
                    }
                    None => L::splat(Scalar::ZERO),
                }
            }
            (None, Column::Short(entries, _)) => self.weigh(entries, batch, scratch),
            (None, Column::Long(entries)) => bind_all(entries, batch, &self.challenges),
        }
    }

    /// Binds all the variables so far at once, while the entries are still machine integers.
    fn weigh(&self, entries: &Entries<'_, i64>, batch: usize, scratch: &mut Vec<i64>) -> L {
        let run = self.weights.len();
        scratch.resize(LANES * run, 0);
        entries.read(batch * LANES * run, scratch);
        L::load(&from_fn(|i| WideSum::dot(&self.weights, &scratch[i * run..][..run])))
    }
}

/// Binds the variables so far one after another, depth first.
fn bind_all<L: ScalarLanes>(entries: &Entries<'_, Scalar>, batch: usize, challenges: &[L]) -> L {
    let Some((last, earlier)) = challenges.split_last() else {
        let mut scalars = [Scalar::ZERO; LANES];
        entries.read(batch * LANES, &mut scalars);
        return L::load(&scalars);
    };
    bind(&bind_all(entries, 2 * batch, earlier), &bind_all(entries, 2 * batch + 1, earlier), last)
}

/// `even + r·(odd − even)` for each pair of entries.
fn bind<L: ScalarLanes>(first: &L, next: &L, r: &L) -> L {
    let [even, odd] = &mut first.unzip(next);
    odd.sub_assign(even);
    let mut bound = r.mul(odd);
    bound.add_assign(even);
    bound
}

#[cfg(test)]
mod tests {
    use hs_core::rng::{Rng, seeded};

    use super::*;
    use crate::{circuit::Gate, parameters::variables_for, sumcheck::plain::Plain};

    /// Has gates that stay short, gates that overflow, and coefficients of every kind.
    fn mixed_circuit(coefficient: Scalar) -> Circuit {
        let mut circuit = Circuit::default();
        let [bit, small, wide, long] = [0, 1, 2, 3].map(|c| circuit.push(Gate::Input(c)));
        let (one, three) = (Scalar::ONE, Scalar::from(3));
        let nothing = circuit.push(Gate::Linear(vec![]));
        let short = circuit.push(Gate::Linear(vec![(one, bit), (-three, small), (one, nothing)]));
        let square = circuit.push(Gate::Product(short, short));
        let fourth = circuit.push(Gate::Product(square, square));
        let terms = vec![(-one, long), (one, wide), (coefficient, square), (three, long)];
        let sum = circuit.push(Gate::Linear(terms));
        let top = circuit.push(Gate::Linear(vec![(coefficient, sum), (-one, fourth)]));
        // More degrees leave `sum` and `top` points to reach by differences.
        let factor = circuit.push(Gate::Product(sum, long));
        circuit.push(Gate::Product(top, factor));
        circuit
    }

    #[test]
    fn tuned_rounds_match_plain_ones_at_every_budget_and_level() {
        let mut rng = seeded(1);
        for rows in [1, 2, 31, 32, 33, 511, 513, 2100] {
            let mut integers = |len, shift: u32| -> Vec<_> {
                (0..len).map(|_| rng.next_u64() as i64 >> shift).collect()
            };
            let (bits, small) = (integers(rows, 63), integers(rows / 2, 45));
            let wide = integers(rows, 0);
            let long: Vec<_> = (0..rows).map(|_| Scalar::random(&mut rng)).collect();
            let mut columns = Vec::from([&bits, &small, &wide].map(|c| Column::of_integers(c)));
            columns.push(Column::of_scalars(&long));
            let circuit = mixed_circuit(Scalar::random(&mut rng));

            // One round more than the rows need is all padding.
            let rounds = variables_for(rows) + rows % 2;
            let start = |budget| Start { circuit: &circuit, columns: &columns, budget };
            let mut tuned = Vec::from([0, BUDGET].map(|b| with_lanes(cpu::level(), start(b))));
            tuned.extend(cpu::levels().map(|level| with_lanes(level, start(20_000))));
            let mut plain = Plain::new(&circuit, &columns, rounds);
            for _ in 0..rounds {
                let (expected, challenge) = (plain.polynomial(), Scalar::random(&mut rng));
                plain.bind(challenge);
                for prover in &mut tuned {
                    assert_eq!(prover.polynomial(), expected, "{rows} rows");
                    prover.bind(challenge);
                }
            }
            assert!(tuned.iter().all(|prover| prover.values() == plain.values()), "{rows} rows");
        }
    }
}
