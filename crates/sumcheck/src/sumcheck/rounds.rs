//! The prover's rounds, in parallel and with no work on padding.
//!
//! After `k` rounds a column has one *bound* entry for each `2^k` rows. Bound entries are scalars,
//! many times the size of the data, so the early rounds work them out again from the columns'
//! sources. They are kept from the first round in which they are no larger than those and fit a
//! budget, and each later round halves them as it reads them.

use std::{array::from_fn, ops::Range, sync::Arc};

use hs_core::{cpu, progress::Stage};
use hs_curve::{LANES, LaneWork, Multiplier, Scalar, ScalarLanes, WideSum, traits::*, with_lanes};
use rayon::prelude::*;

use super::{
    Column, Rounds,
    batch::extended,
    column::{Entries, powers_at},
    plan::bound_on_line,
    summand::{Registers, Summand},
};
use crate::{
    circuit::Circuit,
    multilinear::{eq, multipliers, powers},
};

/// The most bytes of bound entries that are kept.
pub(super) const BUDGET: usize = 1 << 28;
/// So few bytes are kept whatever the size of the sources.
const SMALL: usize = 1 << 16;
/// A *batch* is [`LANES`] entries of every column. One task takes this many, an even number.
const TILE: usize = 32;

/// `Σ_rows circuit(row of the columns)`.
#[derive(Clone, Copy)]
pub(crate) struct Sum<'a> {
    pub circuit: &'a Circuit,
    /// If column 0 is 1 on every row: a circuit of lower degree that serves as well away from the padding.
    pub interior: Option<&'a Circuit>,
    pub columns: &'a [Column<'a>],
    /// A round's polynomial is wanted at 1 up to this.
    pub points: usize,
}

/// The prover for the sum of one circuit.
pub(crate) fn prover<'a>(circuit: &'a Circuit, columns: &'a [Column<'a>]) -> Box<dyn Rounds + 'a> {
    let rows = columns.iter().map(Column::rows).fold(1, usize::max);
    let sum = Sum { circuit, interior: None, columns, points: circuit.degree() };
    prover_of(sum, BUDGET, &Stage::start("proving", 2 * rows as u64).into())
}

/// It keeps at most `budget` bytes, and advances `stage` by about twice its rows.
pub(super) fn prover_of<'a>(
    sum: Sum<'a>,
    budget: usize,
    stage: &Arc<Stage>,
) -> Box<dyn Rounds + 'a> {
    with_lanes(cpu::level(), Start { sum, budget, stage: Arc::clone(stage) })
}

struct Start<'a> {
    sum: Sum<'a>,
    budget: usize,
    stage: Arc<Stage>,
}

impl<'a> LaneWork for Start<'a> {
    type Output = Box<dyn Rounds + 'a>;

    fn run<L: ScalarLanes>(self) -> Self::Output {
        let Self { sum, budget, stage } = self;
        let rows = sum.columns.iter().map(Column::rows).fold(1, usize::max);
        Box::new(Tuned::<L> { sum, rows, budget, point: vec![], kept: None, stage })
    }
}

struct Tuned<'a, L> {
    sum: Sum<'a>,
    rows: usize,
    budget: usize,
    /// The challenges so far.
    point: Vec<Scalar>,
    /// The entries as they were before the last challenge: by tile, by pair of batches, and by column.
    kept: Option<Vec<Vec<L>>>,
    stage: Arc<Stage>,
}

impl<L: ScalarLanes> Tuned<'_, L> {
    /// The batches in this round, an even number.
    fn batches(&self) -> usize {
        self.rows.div_ceil(1 << self.point.len()).div_ceil(LANES).next_multiple_of(2)
    }

    /// The sum of `circuit` over these batches at so many `points`. With it come each tile's entries, if they are to be kept.
    fn sum_over(
        &self,
        circuit: &Circuit,
        points: usize,
        batches: Range<usize>,
        reader: &Reader<'_, L>,
        keep: bool,
    ) -> (Vec<Scalar>, Vec<Vec<L>>) {
        let columns = self.sum.columns;
        let bound = |column: &Column<'_>| match column {
            Column::Short(_, bound) if self.point.is_empty() => bound_on_line(*bound, points),
            _ => None,
        };
        let bounds: Vec<_> = columns.iter().map(bound).collect();
        let summand = Summand::<L>::new(circuit, &bounds, points);

        let tile = |(registers, scratch): &mut (Registers<L>, Vec<i64>), index: usize| {
            let batches = batches.start.max(index * TILE)..batches.end.min((index + 1) * TILE);
            let mut kept = Vec::with_capacity(if keep { batches.len() * columns.len() } else { 0 });
            for batch in batches.clone().step_by(2) {
                for (c, column) in columns.iter().enumerate() {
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
        let tiles = (batches.start / TILE..batches.end.div_ceil(TILE)).into_par_iter();
        let (totals, kept): (Vec<_>, Vec<_>) =
            tiles.map_init(|| (summand.registers(), vec![]), tile).unzip();
        ((0..points).map(|t| totals.iter().map(|totals| totals[t]).sum()).collect(), kept)
    }
}

impl<L: ScalarLanes> Rounds for Tuned<'_, L> {
    fn polynomial(&mut self) -> Vec<Scalar> {
        let (Sum { circuit, interior, columns, points }, batches) = (self.sum, self.batches());
        let sources: usize = columns.iter().map(Column::bytes).sum();
        let fits = batches * columns.len() * size_of::<L>() <= self.budget.min(sources.max(SMALL));
        let keep = self.kept.is_some() || (fits && !self.point.is_empty());

        // Only the last pair of batches has padding in it.
        let (reader, last) = (Reader::new(self), batches - 2);
        let interior = interior.filter(|_| last > 0);
        let (mut total, mut rest) =
            self.sum_over(circuit, points, interior.map_or(0, |_| last)..batches, &reader, keep);
        if let Some(interior) = interior {
            let (own, mut kept) =
                self.sum_over(interior, points.min(interior.degree() + 1), 0..last, &reader, keep);
            total.iter_mut().zip(extended(own, points)).for_each(|(total, own)| *total += own);
            kept.resize(batches.div_ceil(TILE), vec![]);
            kept[last / TILE].append(&mut rest[0]);
            rest = kept;
        }
        self.kept = keep.then_some(rest);
        total
    }

    fn bind(&mut self, challenge: Scalar) {
        self.point.push(challenge);
    }

    fn values(&self) -> Vec<Scalar> {
        let reader = Reader::new(self);
        (0..self.sum.columns.len()).map(|c| reader.read(c, 0, &mut vec![]).store()[0]).collect()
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
    /// The batches in which column 0 is known to be 1, and that batch.
    solid: (usize, L),
    /// For each column of powers, its batches in the first tile, and the factor of each tile.
    powers: Vec<Option<[Vec<L>; 2]>>,
}

impl<'a, L: ScalarLanes> Reader<'a, L> {
    fn new(rounds: &'a Tuned<'a, L>) -> Self {
        let kept = rounds.kept.as_deref();
        let weights = if kept.is_some() { vec![] } else { multipliers(&eq(&rounds.point)) };
        let challenges = rounds.point.iter().map(|&r| L::splat(r)).collect();
        let powers = |column: &Column<'_>| match *column {
            Column::Powers(base) => Some(bound_powers(base, &rounds.point, rounds.batches())),
            _ => None,
        };
        let columns = rounds.sum.columns;
        let solid = rounds.sum.interior.map_or(0, |_| (rounds.rows >> rounds.point.len()) / LANES);
        let (solid, powers) =
            ((solid, L::splat(Scalar::ONE)), columns.iter().map(powers).collect());
        Self { columns, kept, challenges, weights, solid, powers }
    }

    /// One column's entries in one batch.
    fn read(&self, column: usize, batch: usize, scratch: &mut Vec<i64>) -> L {
        match (self.kept, &self.columns[column]) {
            _ if column == 0 && batch < self.solid.0 => self.solid.1,
            (_, Column::Powers(_)) => {
                let [first, factors] = self.powers[column].as_ref().expect("they were made");
                first[batch % TILE].mul(&factors[batch / TILE])
            }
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

/// Once `point` is bound, the powers of `base` are a constant times those of `base^(2^k)`.
fn bound_powers<L: ScalarLanes>(base: Scalar, point: &[Scalar], batches: usize) -> [Vec<L>; 2] {
    let (constant, step) = (powers_at(base, point), point.iter().fold(base, |it, _| it.square()));
    let first: Vec<_> = powers(step).take(batches.min(TILE) * LANES + 1).collect();
    let factors = powers(first[first.len() - 1]).take(batches.div_ceil(TILE));
    [
        first.as_chunks().0.iter().map(L::load).collect(),
        factors.map(|it| L::splat(it * constant)).collect(),
    ]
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
        let [bit, small, wide, long] = [1, 2, 3, 4].map(|c| circuit.push(Gate::Input(c)));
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
        let [live, powers] = [0, 5].map(|c| circuit.push(Gate::Input(c)));
        [factor, live, live, powers]
            .into_iter()
            .fold(top, |it, by| circuit.push(Gate::Product(it, by)));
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
            columns.insert(0, Column::short(rows, 1, |_, out| out.fill(1)));
            columns.push(Column::Powers(Scalar::random(&mut rng)));
            let circuit = mixed_circuit(Scalar::random(&mut rng));

            // One round more than the rows need is all padding.
            let rounds = variables_for(rows) + rows % 2;
            let interior = circuit.simplified(circuit.gates().len() - 1, Some(0));
            let sum = Sum {
                circuit: &circuit,
                interior: Some(&interior),
                columns: &columns,
                points: circuit.degree(),
            };
            let start = |budget| Start { sum, budget, stage: Stage::silent().into() };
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
