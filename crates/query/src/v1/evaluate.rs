//! The groups of a table, row by row.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Fact, Group, Query, tally::Tally};
use crate::{Error, Table, Wire, error::at_most, limits};

/// A group's sum of each term, and the cells that each order statistic takes.
type Totals = (Vec<BigInt>, Vec<Vec<i64>>);

impl Query {
    /// The true groups, for a verifier whose proof holds the table.
    pub fn evaluate(&self, table: &Table) -> Result<Vec<Group>, Error> {
        let public = |(key, (sums, cells)): (_, Totals)| {
            let wires = self.tally.groups.circuit.on_sums(&sums);
            let outcome = |fact: &Fact| {
                let defined = fact.guards.iter().all(|&guard| !wires[guard].is_zero());
                defined.then(|| fact.test.holds(&wires[fact.subject]) != fact.negated)
            };
            let ranks = self.tally.ranks.iter().zip(cells).map(|(rank, mut cells)| {
                let index = (!cells.is_empty()).then(|| rank.position.index(cells.len()))?;
                Some(*cells.select_nth_unstable(index).1)
            });
            Group {
                sums: self.public.iter().map(|&term| sums[term].clone()).collect(),
                ranks: ranks.collect(),
                facts: self.facts.iter().map(outcome).collect(),
                key,
            }
        };
        Ok(self.tally.totals(table)?.into_iter().map(public).collect())
    }
}

impl Tally {
    fn totals(&self, table: &Table) -> Result<BTreeMap<Vec<Option<i64>>, Totals>, Error> {
        if *table.schema() != self.rows.schema {
            return Err(Error::OtherSchema);
        }
        let nothing = || (vec![BigInt::ZERO; self.terms.len()], vec![vec![]; self.ranks.len()]);
        let mut groups = BTreeMap::from_iter(self.keys.is_empty().then(|| (vec![], nothing())));
        for row in 0..table.schema().rows() {
            let wires: Vec<BigInt> = self.rows.gates.circuit.run(|input, _| {
                let mut cell = [0];
                input.read(table, row, &mut cell);
                cell[0].into()
            });
            let holds = |wire: Wire| !wires[wire].is_zero();
            if !holds(self.filter) {
                continue;
            }
            let key = self.keys.iter().map(|&column| table.cells(column).get(row)).collect();
            let (sums, cells) = groups.entry(key).or_insert_with(nothing);
            sums.iter_mut().zip(&self.terms).for_each(|(sum, term)| *sum += &wires[term.wire]);
            for (cells, rank) in cells.iter_mut().zip(&self.ranks).filter(|it| holds(it.1.counted))
            {
                cells.push(table.cells(rank.column).values()[row]);
            }
            at_most(groups.len(), limits::GROUPS, "groups in an answer")?;
        }
        Ok(groups)
    }
}
