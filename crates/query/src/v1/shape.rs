//! What the query and the schema alone fix about every answer and its proof.

use hs_core::Rejection;
use num_bigint::BigInt;

use super::{Answer, Group, Query};
use crate::{Digits, Gate, Wire, compile::quotient::Quantity, limits};

/// The most groups times order statistics.
const RANKS: usize = 4096;

/// One digit of one of a query's keys.
#[derive(Clone, Copy, Debug)]
pub struct KeyDigit {
    /// The key's column.
    pub column: usize,
    /// The digit, from the least significant.
    pub position: u32,
    /// The key's place in `GROUP BY`.
    key: usize,
    digits: Digits,
}

impl KeyDigit {
    /// Its value in a group's [`key`](Group::key), or [`MISSING`](crate::MISSING).
    pub fn of(&self, key: &[Option<i64>]) -> usize {
        self.digits.at(key[self.key], self.position)
    }
}

impl Query {
    /// The digits that tell one group from another: each key's in turn, from its lowest.
    pub fn key_digits(&self) -> Vec<KeyDigit> {
        let of_key = |(key, &column): (usize, &usize)| {
            let digits = Digits::of(&self.schema().columns()[column]);
            (0..digits.count()).map(move |position| KeyDigit { column, position, key, digits })
        };
        self.keys().iter().enumerate().flat_map(of_key).collect()
    }

    /// A group's sum of each term, where the answer has it.
    pub(super) fn known_sums<'a>(&self, group: &'a Group) -> Vec<Option<&'a BigInt>> {
        let mut known = vec![None; self.tally.terms.len()];
        for (&term, sum) in self.public.iter().zip(&group.sums) {
            known[term] = Some(sum);
        }
        known
    }

    /// Arithmetic modulo any number above `2^bits` decides the answers as that of the integers does.
    pub fn bits(&self) -> u64 {
        let (tally, groups) = (&self.tally, &self.tally.groups.circuit);
        // Every wire whose sign is proved: those of the facts, and those that an outcome tests.
        let tested = self.facts.iter().flat_map(|fact| fact.guards.iter().chain([&fact.subject]));
        let mut tested: Vec<Wire> = tested.copied().collect();
        let mut roots = tested.clone();
        while !roots.is_empty() {
            let gates = groups.gates().iter().zip(groups.reach(roots));
            let subject = |(gate, reached)| match gate {
                &Gate::Input(Quantity::Outcome(_, wire)) if reached => Some(wire),
                _ => None,
            };
            roots = gates.filter_map(subject).collect();
            tested.extend(&roots);
        }
        let tested = tested.into_iter().map(|wire| groups.bounds(wire).bits());
        let sums = tally.terms.iter().map(|term| term.bounds.bits());
        let rows = self.schema().rows();
        let counts =
            tally.ranks.iter().map(|rank| (rank.position.share.denom() * rows + 1u8).bits());
        // Magnitudes below 2^m lie less than 2^(m+1) apart.
        tested.chain(sums).chain(counts).max().unwrap_or(0) + 1
    }

    /// The groups of an answer. It rejects one that no table of the schema gives for its shape
    /// alone, and **does not show that the answer is true**.
    pub fn groups(&self, answer: &Answer) -> Result<Vec<Group>, hs_core::Error> {
        let (tally, keys, count) = (&self.tally, self.keys(), answer.groups().len());
        Rejection::ResultCount.unless(count == 1 || !keys.is_empty())?;
        Rejection::ResultCount.unless(
            count <= self.schema().rows()
                && count.saturating_mul(tally.groups.circuit.gates().len()) <= limits::GROUP_GATES
                && count.saturating_mul(tally.ranks.len()) <= RANKS,
        )?;

        let admits = |column: usize, cell| self.schema().columns()[column].admits(cell);
        let checked = |group: Group| {
            let found = [group.key.len(), group.sums.len(), group.ranks.len(), group.facts.len()];
            let expected = [keys.len(), self.public.len(), tally.ranks.len(), self.facts.len()];
            Rejection::ResultCount.unless(found == expected)?;

            // A proof sees only the digits of a key or a rank, and only the residue of a sum.
            let key = keys.iter().zip(&group.key).all(|(&column, &cell)| admits(column, cell));
            let mut ranks = tally.ranks.iter().zip(&group.ranks);
            let ranks = ranks.all(|(rank, &cell)| cell.is_none() || admits(rank.column, cell));
            let mut sums = self.public.iter().zip(&group.sums);
            let sums = sums.all(|(&term, sum)| tally.terms[term].bounds.contains(sum));
            Rejection::ResultOutOfRange.unless(key && ranks && sums).map(|()| group)
        };
        let groups: Vec<_> = answer.groups().map(checked).collect::<Result<_, _>>()?;
        // A key that stood twice could share its rows between two groups.
        Rejection::ResultOutOfRange.unless(groups.is_sorted_by(|a, b| a.key < b.key))?;
        Ok(groups)
    }
}
