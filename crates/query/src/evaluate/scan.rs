//! One pass over a table: a row circuit on batches of rows, a gate at a time, summed by group.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use num_bigint::BigInt;
use rayon::prelude::*;

use super::lane::Lane;
use crate::{Circuit, Error, Gate, Input, Table, Wire, error::at_most};

/// Rows in one thread's job.
const JOB: usize = 1 << 16;
/// The most rows in a batch, which keeps a small circuit's wires in the first caches.
const BATCH: usize = 256;
/// Up to this many possible keys, a row finds its group in an array.
const DENSE: u128 = 1 << 17;

pub(crate) type Key = Vec<Option<i64>>;

pub(crate) struct Scan<'a> {
    pub circuit: &'a Circuit<Input>,
    pub filter: Option<Wire>,
    pub keys: &'a [usize],
    pub most_groups: usize,
    pub terms: &'a [Wire],
    /// Columns whose cells are collected, each on the rows where a wire is 1.
    pub collect: &'a [(usize, Wire)],
}

/// What a scan finds in one group.
pub(crate) struct Totals<T = BigInt> {
    pub sums: Vec<T>,
    pub cells: Vec<Vec<i64>>,
}

impl Scan<'_> {
    /// The groups that have a row that passes the filter.
    pub fn run(&self, table: &Table) -> Result<BTreeMap<Key, Totals>, Error> {
        let bits =
            self.terms.iter().map(|&term| self.circuit.bounds(term).bits()).max().unwrap_or(0);
        match bits {
            ..64 => self.run_in::<i64>(table),
            _ if bits + u64::from(table.schema().rows().ilog2()) < 127 => {
                self.run_in::<i128>(table)
            }
            _ => self.run_in::<BigInt>(table),
        }
    }

    pub fn nothing<T: Clone + Default>(&self) -> Totals<T> {
        Totals {
            sums: vec![T::default(); self.terms.len()],
            cells: vec![vec![]; self.collect.len()],
        }
    }

    fn run_in<L: Lane>(&self, table: &Table) -> Result<BTreeMap<Key, Totals>, Error> {
        let rows = table.schema().rows();
        let jobs = (0..rows.div_ceil(JOB)).into_par_iter();
        let jobs = jobs.map(|job| self.job::<L>(table, job * JOB..rows.min((job + 1) * JOB)));
        jobs.try_reduce(BTreeMap::new, |mut all, more| {
            for (key, found) in more {
                let totals = all.entry(key).or_insert_with(|| self.nothing());
                totals.sums.iter_mut().zip(found.sums).for_each(|(sum, more)| *sum += more);
                totals.cells.iter_mut().zip(found.cells).for_each(|(all, more)| all.extend(more));
            }
            at_most(all.len(), self.most_groups, "groups in an answer")?;
            Ok(all)
        })
    }

    fn job<L: Lane>(
        &self,
        table: &Table,
        rows: Range<usize>,
    ) -> Result<BTreeMap<Key, Totals>, Error> {
        let gates = self.circuit.gates();
        let batch = ((1 << 20) / gates.len().max(1)).clamp(1, BATCH);
        let mut wires = vec![L::zero(); gates.len() * batch];
        let mut input = vec![0; batch];
        let mut groups = Groups::new(table, self.keys);
        let mut found: Vec<Totals<L::Total>> = Vec::new();
        // For each row of the batch that passes, its place there and its group.
        let mut passing = Vec::with_capacity(batch);

        for first in rows.clone().step_by(batch) {
            run_gates(gates, table, first, &mut input, &mut wires);
            let wire = |wire: Wire| &wires[wire * batch..][..batch];
            let places = 0..batch.min(rows.end - first);
            let places =
                places.filter(|&place| self.filter.is_none_or(|f| !wire(f)[place].is_zero()));
            passing.clear();
            passing.extend(places.map(|place| (place, groups.of(first + place))));
            found.resize_with(groups.keys.len(), || self.nothing());

            for (index, values) in self.terms.iter().map(|&term| wire(term)).enumerate() {
                for &(place, group) in &passing {
                    values[place].add_to(&mut found[group].sums[index]);
                }
            }
            for (index, &(column, counted)) in self.collect.iter().enumerate() {
                let (cells, counted) = (&table.cells(column).values()[first..], wire(counted));
                for &(place, group) in passing.iter().filter(|row| !counted[row.0].is_zero()) {
                    found[group].cells[index].push(cells[place]);
                }
            }
        }
        let exact = |Totals { sums, cells }: Totals<L::Total>| Totals {
            sums: sums.into_iter().map(Into::into).collect(),
            cells,
        };
        Ok(groups.keys.into_iter().zip(found.into_iter().map(exact)).collect())
    }
}

/// Fills `wires` with each gate's values on the `input.len()` rows from `first` on.
fn run_gates<L: Lane>(
    gates: &[Gate<Input>],
    table: &Table,
    first: usize,
    input: &mut [i64],
    wires: &mut [L],
) {
    let batch = input.len();
    for (index, gate) in gates.iter().enumerate() {
        let (earlier, out) = wires.split_at_mut(index * batch);
        let (wire, out) = (|wire: Wire| &earlier[wire * batch..][..batch], &mut out[..batch]);
        match gate {
            Gate::Input(form) => {
                form.read(table, first, input);
                out.iter_mut().zip(&*input).for_each(|(out, &value)| *out = value.into());
            }
            Gate::Linear(terms) => {
                out.fill(L::zero());
                for (coefficient, operand) in terms {
                    let coefficient = L::reduced(coefficient);
                    for (out, value) in out.iter_mut().zip(wire(*operand)) {
                        *out = out.plus(&coefficient.times(value));
                    }
                }
            }
            Gate::Product(left, right) => {
                for (out, (a, b)) in out.iter_mut().zip(wire(*left).iter().zip(wire(*right))) {
                    *out = a.times(b);
                }
            }
        }
    }
}

/// Numbers the groups in the order in which their rows turn up.
struct Groups<'a> {
    table: &'a Table,
    columns: &'a [usize],
    /// How many different cells each key can have.
    sizes: Vec<u128>,
    keys: Vec<Key>,
    /// For each possible key, its group's number plus 1, or 0. Empty if there are too many.
    dense: Vec<u32>,
    sparse: HashMap<Key, usize>,
    key: Key,
}

impl<'a> Groups<'a> {
    fn new(table: &'a Table, columns: &'a [usize]) -> Self {
        let sizes = columns
            .iter()
            .map(|&c| u128::from(table.cells(c).span(&table.schema().columns()[c])) + 2);
        let sizes: Vec<_> = sizes.collect();
        let possible = sizes.iter().copied().fold(1, u128::saturating_mul);
        let dense = vec![0; if possible <= DENSE { possible as usize } else { 0 }];
        Self { table, columns, sizes, keys: vec![], dense, sparse: HashMap::new(), key: vec![] }
    }

    #[inline]
    fn of(&mut self, row: usize) -> usize {
        let table = self.table;
        let cells = self.columns.iter().map(|&column| table.cells(column).get(row));
        if self.dense.is_empty() {
            self.key.clear();
            self.key.extend(cells);
            if let Some(&group) = self.sparse.get(&self.key) {
                return group;
            }
            self.sparse.insert(self.key.clone(), self.keys.len());
            self.keys.push(self.key.clone());
            return self.keys.len() - 1;
        }

        let mut slot = 0;
        let columns = table.schema().columns();
        for ((cell, &column), &size) in cells.clone().zip(self.columns).zip(&self.sizes) {
            let column = &columns[column];
            let place = cell.map_or(0, |value| value.abs_diff(column.min) + 1);
            slot = slot * size as usize + place as usize;
        }
        if self.dense[slot] == 0 {
            self.keys.push(cells.collect());
            self.dense[slot] = self.keys.len() as u32;
        }
        self.dense[slot] as usize - 1
    }
}
