//! What a succinct scheme must show for an answer to be true, free of any field or curve.
//!
//! 1. Each order statistic adds two terms, which count the cells on either side of its value.
//! 2. Each group's sum of each term becomes a step, which is known if the answer has it.
//! 3. Each group requires that it has rows, that its facts have their outcomes, and that its order
//!    statistics have their ranks.
//! 4. The row circuit is cut down to what the filter and the terms read.
//!
//! The cost ignores the rows. It is the groups times the gates of the group circuit, and for each
//! order statistic of each group, a few gates for each digit of its column and of the key.

use std::iter::repeat;

use hs_core::{envelope::digest, rng::hash};

use super::{
    Check, Group, Query, Step,
    conditions::Conditions,
    group::GroupConditions,
    tally::{Tally, filter::RowCircuit},
};
use crate::{
    Circuit, Error, Input, Wire,
    circuit::{ONE, ZERO},
    compile::set::CellSet,
};

/// An answer is true just if there are values for the hidden [`steps`](Self::steps) such that
///
/// 1. for **every possible key** and every term `a`, the sum of `filter·terms[a]` over the rows
///    with that key is the step [`sum`](Self::sum)`(g, a)` if the key is that of the answer's
///    group `g`, and 0 if it is not in the answer; and
/// 2. all [`checks`](Self::checks) hold.
///
/// All of it follows from the query and the answer, so its shape gives nothing away.
#[derive(Debug)]
pub struct Argument<'a> {
    query: &'a Query,
    answer: &'a [Group],
    circuit: Circuit<Input>,
    filter: Option<Wire>,
    terms: Vec<Wire>,
    conditions: Conditions,
}

impl Query {
    /// Reduces an answer, as [`Self::groups`] gave it, to sums and checks. It rejects one that
    /// contradicts itself.
    pub fn argument<'a>(&'a self, answer: &'a [Group]) -> Result<Argument<'a>, hs_core::Error> {
        let query = &self.tally;

        // Step 1.
        let mut rows = query.rows.clone();
        let mut terms: Vec<Wire> = query.terms.iter().map(|term| term.wire).collect();
        let counts = query.rank_terms(answer, &mut rows, &mut terms);
        let counts = counts.map_err(|error| hs_core::Error::InvalidProgram(error.to_string()))?;

        // Step 2.
        let mut conditions = Conditions::default();
        for group in answer {
            let sums = self.known_sums(group).into_iter().chain(repeat(None)).take(terms.len());
            conditions.steps.extend(sums.map(|sum| sum.cloned().map_or(Step::Hidden, Step::Known)));
        }

        // Step 3.
        for (index, group) in answer.iter().enumerate() {
            let first_sum = index * terms.len();
            if !query.keys.is_empty() {
                // Sums of 0 are true of a key that no row has, so this stops an invented group.
                conditions.require_zero(first_sum, false)?;
            }
            let mut of_group = GroupConditions::new(query, &mut conditions, first_sum);
            for (fact, &outcome) in self.facts.iter().zip(&group.facts) {
                of_group.fact(fact, outcome)?;
            }
            for ((rank, cell), &counts) in query.ranks.iter().zip(&group.ranks).zip(&counts) {
                if cell.is_some() {
                    of_group.rank(rank, counts)?
                } else {
                    of_group.no_rank(rank)?
                }
            }
        }

        // Step 4.
        let filter = Some(query.filter).filter(|&filter| filter != ONE);
        let (circuit, moved) = rows.gates.circuit.pruned(terms.iter().copied().chain(filter));
        let terms = terms.into_iter().map(|term| moved[term]).collect();
        let filter = filter.map(|filter| moved[filter]);
        Ok(Argument { query: self, answer, circuit, filter, terms, conditions })
    }
}

impl Tally {
    /// Adds, for each order statistic, a term that counts the cells below its claimed value and
    /// one for those not above it. Returns their indices, or `None` for a term that is 0.
    ///
    /// Each group has a value of its own, so a term is `Σ [the key is g's]·[x < m_g]` over the groups.
    fn rank_terms(
        &self,
        answer: &[Group],
        rows: &mut RowCircuit,
        terms: &mut Vec<Wire>,
    ) -> Result<Vec<[Option<usize>; 2]>, Error> {
        // The limit on order statistics over all groups bounds what follows.
        rows.gates.most_gates = usize::MAX;
        let columns = self.rows.schema.columns();
        let offset = |column: usize, cell: i64| u128::from(cell.abs_diff(columns[column].min));
        let mut members = Vec::new();
        for group in answer.iter().filter(|_| !self.ranks.is_empty()) {
            let mut member = ONE;
            for (&column, cell) in self.keys.iter().zip(&group.key) {
                let run = cell.map(|cell| (offset(column, cell), offset(column, cell) + 1));
                let equal =
                    rows.within(column, &CellSet::new(Vec::from_iter(run), cell.is_none()))?;
                member = rows.gates.mul(member, equal);
            }
            members.push(member);
        }

        let mut counts = vec![[None; 2]; self.ranks.len()];
        for (index, rank) in self.ranks.iter().enumerate() {
            for (inclusive, count) in (0..).zip(&mut counts[index]) {
                let mut summands = Vec::new();
                for (group, &member) in answer.iter().zip(&members) {
                    let Some(cell) = group.ranks[index] else { continue };
                    let before = vec![(0, offset(rank.column, cell) + inclusive)];
                    let before = rows.within(rank.column, &CellSet::new(before, false))?;
                    summands.push(rows.gates.mul(member, before));
                }
                let sum = rows.gates.sum(summands);
                let sum = rows.gates.boolean(sum);
                let term = rows.gates.mul(rank.passing, sum);
                if term != ZERO && !terms.contains(&term) {
                    terms.push(term);
                }
                *count = terms.iter().position(|&known| known == term);
            }
        }
        rows.gates.check()?;
        Ok(counts)
    }
}

impl Argument<'_> {
    /// The query.
    pub fn query(&self) -> &Query {
        self.query
    }

    /// The answer. Its keys strictly ascend and are within their columns' ranges.
    pub fn answer(&self) -> &[Group] {
        self.answer
    }

    /// The circuit on one row. It has at least one input, every gate feeds the filter or a term,
    /// and every wire is 0 where all strands are.
    pub fn circuit(&self) -> &Circuit<Input> {
        &self.circuit
    }

    /// The wire that is 1 on the rows that count and 0 on the others, unless all count.
    pub fn filter(&self) -> Option<Wire> {
        self.filter
    }

    /// The wires that each group sums. There is at least one, and each has a degree of at least 1.
    pub fn terms(&self) -> &[Wire] {
        &self.terms
    }

    /// The step that is a group's sum of a term. It is `Known` or `Hidden`.
    pub fn sum(&self, group: usize, term: usize) -> usize {
        group * self.terms.len() + term
    }

    /// The sums, and then the numbers that the checks need.
    pub fn steps(&self) -> &[Step] {
        &self.conditions.steps
    }

    /// What must be shown of the steps.
    pub fn checks(&self) -> &[Check] {
        &self.conditions.checks
    }

    /// A digest of the query, the whole answer and the row circuit, for a transcript.
    pub fn digest(&self) -> [u8; 32] {
        let (query, wires) = (self.query.digest(), digest(&(self.filter, &self.terms)));
        hash(
            "hs 1 argument",
            &[query.as_bytes(), &digest(&self.answer), &self.circuit.digest(), &wires],
        )
    }
}
