//! One sum over several layers of rows that lie end to end, the longest first.
//!
//! A layer of `2^v` places starts at a multiple of that, so the first `v` rounds mix its rows with
//! no others, and a round's polynomial is the sum of the layers'. Each has a prover of its own, on
//! the machine that holds it. After those rounds it is one entry of the *tail*, which the lead has,
//! and which is short enough to need no tuning.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use hs_core::progress::Stage;
use hs_curve::{Scalar, traits::*};
use hs_query::crew::{Crew, Lost, joined};
use rayon::prelude::*;

use super::{
    Column, Rounds, Sum,
    batch::extended,
    powers_at,
    rounds::{BUDGET, prover_of},
};
use crate::circuit::Circuit;

/// Gives each column's value on a layer, from those of its own sum's columns and their point.
type Completion<'a> = Box<dyn Fn(&[Scalar], &[Scalar]) -> Vec<Scalar> + Send + 'a>;

/// Some rows that this machine holds.
pub(crate) struct Layer<'a> {
    /// The place of its first row.
    pub position: usize,
    pub variables: usize,
    /// The whole sum on these rows, which may do with fewer columns. Its `points` are ignored.
    pub sum: Sum<'a>,
    pub completed: Completion<'a>,
}

/// `Σ circuit(row)` over the layers of all machines.
pub(crate) struct Stack<'a> {
    pub circuit: &'a Circuit,
    /// How many columns it has.
    pub columns: usize,
    /// The column that has a number to the power of the place, padding included, and that number.
    pub powers: Option<(usize, Scalar)>,
    pub layers: Vec<Layer<'a>>,
    /// The machines that have layers.
    pub crew: Crew<'a>,
}

pub(super) struct Stacked<'a> {
    stack: Stack<'a>,
    /// The provers of the layers that are left.
    provers: Vec<Box<dyn Rounds + 'a>>,
    points: usize,
    /// The bound entries of every column, by their place in this round.
    tail: BTreeMap<usize, Vec<Scalar>>,
    point: Vec<Scalar>,
    /// Once this is set, all results are void.
    lost: &'a OnceLock<Lost>,
}

impl<'a> Stack<'a> {
    pub(super) fn rows(&self) -> usize {
        self.layers.iter().map(Layer::rows).sum()
    }

    /// Its prover, for polynomials at 1 up to `points`.
    pub(super) fn prover(
        self,
        points: usize,
        stage: &Arc<Stage>,
        lost: &'a OnceLock<Lost>,
    ) -> Stacked<'a> {
        let rows = self.rows() as u64;
        let prover = |layer: &Layer<'a>| {
            let points = points.min(layer.sum.circuit.degree() + 1);
            let budget = BUDGET as u64 * layer.rows() as u64 / rows;
            prover_of(Sum { points, ..layer.sum }, budget as usize, stage)
        };
        let (provers, tail) = (self.layers.iter().map(prover).collect(), BTreeMap::new());
        let mut stacked = Stacked { stack: self, provers, points, tail, point: vec![], lost };
        stacked.collect();
        stacked
    }
}

impl Layer<'_> {
    fn rows(&self) -> usize {
        self.sum.columns.iter().map(Column::rows).fold(1, usize::max)
    }
}

impl Stacked<'_> {
    /// Moves the layers whose variables are all bound to the tail.
    fn collect(&mut self) {
        let (bound, mut entries) = (self.point.len(), Vec::new());
        while let Some(layer) = self.stack.layers.iter().rposition(|it| it.variables == bound) {
            let (prover, layer) =
                (self.provers.swap_remove(layer), self.stack.layers.swap_remove(layer));
            entries
                .push((layer.position >> bound, (layer.completed)(&prover.values(), &self.point)));
        }
        let entries = unless_lost(self.lost, || self.stack.crew.gathered(entries, joined));
        self.tail.extend(entries.into_iter().flatten());
    }

    /// The tail's entries at one place.
    fn entry(&self, place: usize) -> Vec<Scalar> {
        let mut entry =
            self.tail.get(&place).cloned().unwrap_or(vec![Scalar::ZERO; self.stack.columns]);
        if let Some((column, base)) = self.stack.powers {
            let exponent = (place as u64) << self.point.len();
            entry[column] = powers_at(base, &self.point) * base.pow_vartime([exponent]);
        }
        entry
    }

    /// Each pair of places that the tail has an entry in: its number, its even entries, and the step to the odd ones.
    fn pairs(&self) -> Vec<(usize, Vec<Scalar>, Vec<Scalar>)> {
        let pair = |pair: usize| {
            let (even, odd) = (self.entry(2 * pair), self.entry(2 * pair + 1));
            let step = odd.iter().zip(&even).map(|(odd, even)| odd - even).collect();
            (pair, even, step)
        };
        BTreeSet::from_iter(self.tail.keys().map(|place| place / 2)).into_iter().map(pair).collect()
    }
}

impl Rounds for Stacked<'_> {
    fn polynomial(&mut self) -> Vec<Scalar> {
        let (points, zeros) = (self.points, || vec![Scalar::ZERO; self.points]);
        if self.lost.get().is_some() {
            return zeros();
        }
        let of_layers = self.provers.par_iter_mut().map(|it| extended(it.polynomial(), points));
        let own = of_layers.reduce(zeros, added);
        let total = unless_lost(self.lost, || self.stack.crew.gathered(own, added));

        let circuit = self.stack.circuit;
        let of_tail = self.pairs().into_par_iter().filter(|_| self.stack.crew.leads());
        let of_tail = of_tail.map(|(_, mut row, step)| {
            let next = |_| {
                row.iter_mut().zip(&step).for_each(|(entry, step)| *entry += step);
                circuit.evaluate(&row)
            };
            (0..points).map(next).collect()
        });
        added(total.unwrap_or_else(zeros), of_tail.reduce(zeros, added))
    }

    fn bind(&mut self, challenge: Scalar) {
        if self.lost.get().is_some() {
            return;
        }
        let bound = |(pair, even, step): (usize, Vec<Scalar>, Vec<Scalar>)| {
            (pair, even.iter().zip(step).map(|(even, step)| even + step * challenge).collect())
        };
        self.tail = self.pairs().into_iter().map(bound).collect();
        self.provers.iter_mut().for_each(|prover| prover.bind(challenge));
        self.point.push(challenge);
        self.collect();
    }

    fn values(&self) -> Vec<Scalar> {
        self.entry(0)
    }
}

/// The outcome of an exchange, unless it or an earlier one has failed.
pub(super) fn unless_lost<T>(
    lost: &OnceLock<Lost>,
    exchange: impl FnOnce() -> Result<T, Lost>,
) -> Option<T> {
    lost.get().is_none().then(exchange)?.map_err(|error| lost.set(error)).ok()
}

fn added(mut sums: Vec<Scalar>, more: Vec<Scalar>) -> Vec<Scalar> {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
    sums
}
