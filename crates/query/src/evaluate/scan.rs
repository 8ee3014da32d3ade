//! Running a frame's circuit, a gate at a time on a batch of rows.

use std::{collections::HashMap, ops::Range, sync::Arc};

use num_bigint::BigInt;
use num_traits::Signed;
use rayon::prelude::*;

use super::{
    Solution,
    vector::{Lane, NONE, Vector, in_lane},
};
use crate::{
    Gate, Input, Wire,
    plan::{Quantity, Rows, Sign},
};

/// The most rows in a batch, which keeps a small circuit's wires in the first caches.
const BATCH: usize = 1024;
/// The batches that are worked out side by side.
const WINDOW: usize = 64;

/// The rows of a batch.
#[derive(Clone)]
enum Picked<'a> {
    Run(Range<usize>),
    Listed(&'a [usize]),
}

impl Picked<'_> {
    fn rows(&self) -> impl Iterator<Item = usize> {
        let (run, listed) = match self {
            Self::Run(run) => (run.clone(), &[][..]),
            Self::Listed(rows) => (0..0, *rows),
        };
        run.chain(listed.iter().copied())
    }

    /// The same rows, as runs.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let (run, listed) = match self {
            Self::Run(run) => (Some(run.clone()), &[][..]),
            Self::Listed(rows) => (None, *rows),
        };
        run.into_iter().chain(listed.iter().map(|&row| row..row + 1))
    }

    fn count(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Listed(rows) => rows.len(),
        }
    }
}

impl Solution<'_> {
    /// Hands `visit` the first row of each batch and the `roots` on it, in order.
    pub(super) fn scan(
        &self,
        frame: usize,
        roots: &[Wire],
        rows: Range<usize>,
        mut visit: impl FnMut(usize, Vec<Vector>),
    ) {
        let cone = self.cone(frame, roots);
        let batch = batch_for(&cone);
        let firsts = Vec::from_iter((rows.start..rows.end.max(rows.start + 1)).step_by(batch));
        for window in firsts.chunks(WINDOW) {
            let run = |&first: &usize| {
                self.run(frame, &cone, roots, &Picked::Run(first..rows.end.min(first + batch)))
            };
            let batches: Vec<_> = window.par_iter().map(run).collect();
            window.iter().zip(batches).for_each(|(&first, values)| visit(first, values));
        }
    }

    /// The `roots` on every row of a frame.
    pub fn columns(&self, frame: usize, roots: &[Wire]) -> Vec<Vector> {
        self.columns_in(frame, roots, 0..self.frames[frame].rows)
    }

    pub(super) fn columns_in(
        &self,
        frame: usize,
        roots: &[Wire],
        rows: Range<usize>,
    ) -> Vec<Vector> {
        let mut all = None;
        self.scan(frame, roots, rows, |_, more| all = Some(joined(all.take(), more)));
        all.expect("there is a first batch")
    }

    /// The `roots` on these rows of a frame.
    pub fn columns_at(&self, frame: usize, roots: &[Wire], rows: &[usize]) -> Vec<Vector> {
        let cone = self.cone(frame, roots);
        let run = |rows| self.run(frame, &cone, roots, &Picked::Listed(rows));
        let batches: Vec<_> = rows.par_chunks(batch_for(&cone)).map(run).collect();
        let all = batches.into_iter().fold(None, |all, more| Some(joined(all, more)));
        all.unwrap_or_else(|| run(&[]))
    }

    fn cone(&self, frame: usize, roots: &[Wire]) -> Vec<Wire> {
        self.plan.frames[frame].cone(roots.iter().copied(), |_| false)
    }

    fn run(&self, frame: usize, cone: &[Wire], roots: &[Wire], rows: &Picked<'_>) -> Vec<Vector> {
        let (circuit, mut known) =
            (self.plan.frames[frame].circuit(), HashMap::with_capacity(cone.len()));
        for &wire in cone {
            let bits = |wire: &Wire| circuit.bounds(*wire).bits();
            let values = match &circuit.gates()[wire] {
                Gate::Linear(terms) => in_lane!(bits(&wire), linear(terms, &known, rows.count())),
                Gate::Product(left, right) => {
                    in_lane!(bits(&wire), product(&known[left], &known[right]))
                }
                Gate::Input(Quantity::Outcome(test, of)) => {
                    in_lane!(bits(of), outcome(*test, &known[of]))
                }
                Gate::Input(Quantity::Floor(top, bottom)) => {
                    in_lane!(bits(top).max(bits(bottom)), floor(&known[top], &known[bottom]))
                }
                Gate::Input(Quantity::FloorRoot(square)) => Vector::Big(
                    BigInt::of(&known[square]).iter().map(|it| it.abs().sqrt()).collect(),
                ),
                Gate::Input(input) => self.read(frame, wire, input, rows),
            };
            known.insert(wire, values);
        }
        roots.iter().map(|root| known[root].clone()).collect()
    }

    fn read(&self, frame: usize, wire: Wire, input: &Quantity, rows: &Picked<'_>) -> Vector {
        if let Some(values) = self.frames[frame].inputs.get(&wire) {
            return values.taken(rows.rows());
        }
        match (input, &self.plan.frames[frame].rows) {
            (Quantity::One, _) => Vector::Short(vec![1; rows.count()]),
            (_, Rows::Table) => self.read_table(frame, input, rows),
            (Quantity::RowNumber, _) => Vector::Short(rows.rows().map(|row| row as i64).collect()),
            (Quantity::Listed, Rows::Listed(list)) => {
                Vector::Big(rows.rows().map(|row| list[row].0.clone()).collect())
            }
            _ => unreachable!("an input from another frame is prepared before it is read"),
        }
    }

    fn read_table(&self, table: usize, input: &Quantity, rows: &Picked<'_>) -> Vector {
        let (holding, parts) = (&self.tables[table], self.tables[table].parts());
        let runs = rows.runs().flat_map(|run| holding.split(run));
        match input {
            Quantity::Signed(Input::Value(column))
                if let Some(labels) = self.labels.get(&(table, *column)) =>
            {
                let codes = runs.flat_map(|(part, rows)| {
                    let (cells, start) = (parts[part].table.cells(*column), labels.starts[part]);
                    rows.map(move |row| cells.get(row).map_or(NONE, |rank| start + rank as u32))
                });
                Vector::Coded(codes.collect(), Arc::clone(&labels.numbers))
            }
            Quantity::Signed(input) => {
                let (mut values, mut done) = (vec![0; rows.count()], 0);
                for (part, rows) in runs {
                    input.read(parts[part].table, rows.start, &mut values[done..][..rows.len()]);
                    done += rows.len();
                }
                Vector::Short(values)
            }
            Quantity::RowNumber => {
                let numbers = |(part, rows): (usize, Range<usize>)| {
                    rows.map(move |row| (parts[part].first + row) as i64)
                };
                Vector::Short(runs.flat_map(numbers).collect())
            }
            _ => unreachable!("an input from another frame is prepared before it is read"),
        }
    }
}

fn batch_for(cone: &[Wire]) -> usize {
    ((1 << 18) / cone.len().max(1)).clamp(1, BATCH)
}

pub(super) fn joined(all: Option<Vec<Vector>>, more: Vec<Vector>) -> Vec<Vector> {
    let Some(mut all) = all else { return more };
    all.iter_mut().zip(more).for_each(|(all, more)| all.append(more));
    all
}

fn linear<L: Lane>(terms: &[(BigInt, Wire)], known: &HashMap<Wire, Vector>, rows: usize) -> Vector {
    let mut sums = vec![L::zero(); rows];
    for (coefficient, operand) in terms {
        let coefficient = L::reduced(coefficient);
        for (sum, value) in sums.iter_mut().zip(L::of(&known[operand]).iter()) {
            sum.grow(&coefficient.times(value));
        }
    }
    L::vector(sums)
}

fn product<L: Lane>(left: &Vector, right: &Vector) -> Vector {
    L::vector(L::of(left).iter().zip(L::of(right).iter()).map(|(a, b)| a.times(b)).collect())
}

fn outcome<L: Lane>(test: Sign, values: &Vector) -> Vector {
    Vector::Short(L::of(values).iter().map(|value| test.holds(value).into()).collect())
}

fn floor<L: Lane>(tops: &Vector, bottoms: &Vector) -> Vector {
    let divided = |(top, bottom): (&L, &L)| {
        if bottom.is_positive() { top.div_floor(bottom) } else { L::zero() }
    };
    L::vector(L::of(tops).iter().zip(L::of(bottoms).iter()).map(divided).collect())
}
