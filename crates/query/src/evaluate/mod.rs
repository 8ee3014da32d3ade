//! Answering a query from the table itself.
//!
//! 1. One [`Scan`] runs the row circuit on every row. It adds up each group's terms, and collects
//!    the cells of its order statistics.
//! 2. In each group, the group circuit decides the claims, and a selection finds each rank.
//!
//! The cost is the rows times the gates of the row circuit, and 8 bytes for each collected cell.

mod lane;
mod scan;

use num_traits::Zero;

pub(crate) use self::scan::Scan;
use self::scan::{Key, Totals};
use crate::{
    Answer, Error, Group, Query, Shape, Table,
    circuit::ONE,
    query::{Compiled, Fact, Rank},
};

impl Query {
    /// The true answer. It refuses a table of another schema, and an answer past the
    /// [`limits`](crate::limits).
    pub fn evaluate(&self, table: &Table) -> Result<Answer, Error> {
        self.check_table(table)?;
        let Compiled { rows, filter, keys, terms, ranks, .. } = &*self.compiled;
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
            terms: &terms.iter().map(|term| moved[term.wire]).collect::<Vec<_>>(),
            collect: &pools.iter().map(|&(column, wire)| (column, moved[wire])).collect::<Vec<_>>(),
        };
        let mut found = scan.run(table)?;
        if keys.is_empty() {
            found.entry(vec![]).or_insert_with(|| scan.nothing());
        }
        self.shape().check_size(found.len())?;
        let groups = found
            .into_iter()
            .map(|(key, totals)| self.compiled.group(self.shape(), key, totals, &pools));
        Ok(Answer { groups: groups.collect() })
    }

    pub(crate) fn check_table(&self, table: &Table) -> Result<(), Error> {
        if table.schema() != self.schema() {
            return Err(Error::OtherSchema);
        }
        Ok(())
    }
}

impl Compiled {
    fn group(
        &self,
        shape: &Shape,
        key: Key,
        mut totals: Totals,
        pools: &[(usize, usize)],
    ) -> Group {
        let wires = if self.facts.is_empty() { vec![] } else { self.groups.on_sums(&totals.sums) };
        let outcome = |fact: &Fact| {
            let defined = fact.guards.iter().all(|&guard| !wires[guard].is_zero());
            defined.then(|| fact.test.holds(&wires[fact.subject]) != fact.negated)
        };
        let cell = |rank: &Rank| {
            let pool = pools.partition_point(|&pool| pool < (rank.column, rank.counted));
            let cells = &mut totals.cells[pool];
            let index = (!cells.is_empty()).then(|| rank.position.index(cells.len()))?;
            Some(*cells.select_nth_unstable(index).1)
        };
        let ranks = self.ranks.iter().map(cell).collect();
        let sums = shape.sums.iter().map(|public| std::mem::take(&mut totals.sums[public.term]));
        let facts = self.facts.iter().map(outcome).collect();
        Group { key, sums: sums.collect(), ranks, facts }
    }
}
