//! Answering a query from the table itself.
//!
//! 1. One [`Scan`] runs the row circuit on every row. It adds up each group's terms, and collects
//!    the cells of its order statistics, among which a selection finds each rank.
//! 2. The group circuit gives each group's outputs, and whether `HAVING` keeps it.
//! 3. The groups that it keeps are sorted, and cut by `OFFSET` and `LIMIT`.
//!
//! The cost is the rows times the gates of the row circuit, and 8 bytes for each collected cell.

mod cut;
mod lane;
mod scan;

use hs_core::rng::Rng;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rayon::prelude::*;

pub(crate) use self::scan::Scan;
use self::{cut::Ties, scan::Totals};
use crate::{
    Answer, Error, Kind, Query, Table, Value,
    circuit::ONE,
    compile::Tally,
    label_number, limits,
    plan::{Output, Plan, Quantity, Rank},
};

/// All that a server knows of a query's groups. **It is as secret as the table.**
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The groups that have rows, or the one group of a query without keys.
    pub groups: Vec<Group>,
    /// The group behind each row of the answer.
    pub shown: Vec<usize>,
}

/// One group.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Group {
    /// Its cell in each key.
    pub key: Vec<Option<i64>>,
    /// Its sum of each term.
    pub sums: Vec<BigInt>,
    /// Each of its order statistics, unless that has no cells to take.
    pub ranks: Vec<Option<Ranked>>,
    /// What became of it.
    pub fate: Fate,
    outputs: Vec<Value>,
    sort_keys: Vec<Value>,
}

/// The value of an order statistic.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    /// The cell.
    pub cell: i64,
    /// How many of the cells that it takes are less.
    pub below: usize,
    /// How many are not greater.
    pub at_most: usize,
}

/// What becomes of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    /// `HAVING` drops it.
    #[default]
    Dropped,
    /// `OFFSET` skips it.
    Before,
    /// It is in the answer.
    Shown,
    /// `LIMIT` cuts it off.
    After,
}

impl Solution {
    /// The answer that it gives.
    pub fn answer(&self) -> Answer {
        let rows = self.shown.iter().map(|&group| self.groups[group].outputs.clone());
        Answer::new(&rows.collect::<Vec<_>>())
    }
}

impl Query {
    /// A true answer. It refuses a table of another schema, and an answer past the
    /// [`limits`]. **Ties go by the groups' keys, hidden or not**, so a server
    /// calls [`evaluate_with`](Self::evaluate_with).
    pub fn evaluate(&self, table: &Table) -> Result<Answer, Error> {
        Ok(self.plan().solve(table, Ties::ByKey)?.answer())
    }

    /// A true answer, with the ties that `ORDER BY` leaves open settled at random.
    pub fn evaluate_with<R: Rng + ?Sized>(
        &self,
        table: &Table,
        rng: &mut R,
    ) -> Result<Answer, Error> {
        Ok(self.plan().solve(table, Ties::Random(&mut || rng.next_u64()))?.answer())
    }

    /// The groups of `table`, with ties settled as `rows` has them, as far as that is possible. So
    /// its [`answer`](Solution::answer) has those rows just if they are true.
    pub fn solve(&self, table: &Table, rows: &[Vec<Value>]) -> Result<Solution, Error> {
        self.plan().solve(table, Ties::As(rows))
    }
}

impl Tally {
    /// Step 1. It stops once it has found more than `most_groups`.
    pub fn groups_of(&self, table: &Table, most_groups: usize) -> Result<Vec<Group>, Error> {
        let Self { rows, filter, keys, terms, ranks, .. } = self;
        if *table.schema() != rows.schema {
            return Err(Error::OtherSchema);
        }
        let filter = Some(*filter).filter(|&filter| filter != ONE);
        // Order statistics of the same cells share one copy of them.
        let mut pools: Vec<_> = ranks.iter().map(|rank| (rank.column, rank.counted)).collect();
        pools.sort_unstable();
        pools.dedup();

        let roots = terms.iter().map(|term| term.wire).chain(pools.iter().map(|pool| pool.1));
        let (circuit, moved) = rows.gates.circuit.pruned(roots.chain(filter));
        let scan = Scan {
            circuit: &circuit,
            filter: filter.map(|filter| moved[filter]),
            keys,
            most_groups,
            terms: &terms.iter().map(|term| moved[term.wire]).collect::<Vec<_>>(),
            collect: &pools.iter().map(|&(column, wire)| (column, moved[wire])).collect::<Vec<_>>(),
        };
        let mut found = scan.run(table)?;
        if keys.is_empty() {
            found.entry(vec![]).or_insert_with(|| scan.nothing());
        }

        let group = |(key, Totals { sums, mut cells })| {
            let ranked = |rank: &Rank| {
                let pool = pools.partition_point(|&pool| pool < (rank.column, rank.counted));
                let cells: &mut Vec<i64> = &mut cells[pool];
                let index = (!cells.is_empty()).then(|| rank.position.index(cells.len()))?;
                let (lower, &mut cell, upper) = cells.select_nth_unstable(index);
                let equal = |cells: &[i64]| cells.iter().filter(|&&other| other == cell).count();
                Some(Ranked {
                    cell,
                    below: index - equal(lower),
                    at_most: index + 1 + equal(upper),
                })
            };
            Group { key, sums, ranks: ranks.iter().map(ranked).collect(), ..Group::default() }
        };
        Ok(found.into_iter().map(group).collect())
    }
}

impl Plan {
    fn solve(&self, table: &Table, ties: Ties<'_>) -> Result<Solution, Error> {
        let hides = self.may_hide_groups();
        let mut groups =
            self.tally.groups_of(table, if hides { usize::MAX } else { limits::GROUPS })?;
        if !hides {
            self.check_size(groups.len())?;
        }
        groups.par_iter_mut().with_min_len(64).for_each(|group| self.finish(group, Some(table)));
        let solution = self.cut(groups, ties);
        self.check_size(solution.shown.len()).map(|()| solution)
    }

    /// The answer of a query with no keys and no order statistics.
    pub(crate) fn answer_from_sums(&self, sums: Vec<BigInt>) -> Answer {
        let mut group = Group { sums, ..Group::default() };
        self.finish(&mut group, None);
        self.cut(vec![group], Ties::ByKey).answer()
    }

    /// What stands for a group's cell in one key: [`Quantity::Key`].
    pub fn key_number(&self, table: &Table, group: &Group, key: usize) -> BigInt {
        let column = self.keys()[key];
        match (&self.schema().columns()[column].kind, group.key[key]) {
            (Kind::Text, Some(rank)) => label_number(&table.cells(column).labels()[rank as usize]),
            (_, cell) => cell.unwrap_or(0).into(),
        }
    }

    /// Step 2. Only keys need the `table`.
    fn finish(&self, group: &mut Group, table: Option<&Table>) {
        let table = || table.expect("a query with keys has its table");
        let wires = self.group_circuit().run(|quantity, wires: &[BigInt]| match quantity {
            Quantity::Sum(term) => group.sums[term].clone(),
            Quantity::Key(key) => self.key_number(table(), group, key),
            Quantity::HasKey(key) => group.key[key].is_some().into(),
            Quantity::Rank(rank) => group.ranks[rank].map_or(0, |it| it.cell).into(),
            Quantity::Floor(top, bottom) => {
                wires[top].checked_div(&wires[bottom]).unwrap_or_default()
            }
            Quantity::FloorRoot(square) => wires[square].abs().sqrt(),
            Quantity::One | Quantity::Outcome(..) => unreachable!("the circuit works it out"),
        });
        if wires[self.having].is_one() {
            let key = |key: usize| table().value(self.keys()[key], group.key[key]);
            let value = |output: &Output| self.value(output, &wires, key);
            let outputs = self.outputs.iter().map(value).collect();
            let sort_keys = self.order.iter().map(|key| value(&key.value)).collect();
            (group.outputs, group.sort_keys, group.fate) = (outputs, sort_keys, Fate::After);
        }
        debug_assert!(wires[self.having].is_one() || wires[self.having].is_zero());
    }
}
