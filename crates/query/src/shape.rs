//! What the query and the schema alone fix about every answer and its proof.

use hs_core::Rejection;
use num_bigint::BigInt;

use crate::{
    Answer, Bounds, Digits, Error, Gate, Group, Query, Strands, Wire, circuit::ONE,
    compile::quotient::Quantity, error::at_most, limits, query::Compiled,
};

/// The layout, the lengths and the cost of a query's answers and proofs. It is worked out once,
/// when the query is compiled, and both parties read it.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The strands of the table.
    pub strands: Strands,
    /// The digits that tell one group from another: each key's in turn, from its lowest.
    pub key_digits: Vec<KeyDigit>,
    /// The column of each of a group's [`ranks`](Group::ranks).
    pub ranked: Vec<usize>,
    /// The highest degree in the strands that a proof can take.
    pub degree: u32,
    /// Arithmetic modulo any number above `2^bits` decides the answers as that of the integers
    /// does.
    pub bits: u64,
    /// One for each of a group's [`sums`](Group::sums).
    pub(crate) sums: Vec<PublicSum>,
    /// How many terms a group sums, in public or not, beside those of its order statistics.
    terms: usize,
    /// How many [`facts`](Group::facts) it has.
    facts: usize,
    /// How many gates its circuit has.
    group_gates: usize,
}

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

/// A sum that is part of the answer.
#[derive(Clone, Debug)]
pub(crate) struct PublicSum {
    pub term: usize,
    bounds: Bounds,
}

impl Shape {
    pub(crate) fn of(query: &Compiled) -> Self {
        let strands = Strands::of(&query.rows.schema);
        let mut key_digits = Vec::new();
        for (key, &column) in query.keys.iter().enumerate() {
            let digits = strands.digits(column);
            let digit = |position| KeyDigit { column, position, key, digits };
            key_digits.extend((0..digits.count()).map(digit));
        }
        let public = query.terms.iter().enumerate().filter(|(_, term)| term.public);
        let sums = public.map(|(term, it)| PublicSum { term, bounds: it.bounds.clone() });
        Self {
            degree: degree(query, &strands, key_digits.len() as u64),
            bits: bits(query),
            ranked: query.ranks.iter().map(|rank| rank.column).collect(),
            sums: sums.collect(),
            terms: query.terms.len(),
            facts: query.facts.len(),
            group_gates: query.groups.gates().len(),
            strands,
            key_digits,
        }
    }

    /// A group's sum of each term, where the answer has it.
    pub(crate) fn known_sums<'a>(&self, group: &'a Group) -> Vec<Option<&'a BigInt>> {
        let mut known = vec![None; self.terms];
        for (public, sum) in self.sums.iter().zip(&group.sums) {
            known[public.term] = Some(sum);
        }
        known
    }

    /// Refuses an answer of so many groups, if it is past the [`limits`].
    pub(crate) fn check_size(&self, groups: usize) -> Result<(), Error> {
        at_most(groups, limits::GROUPS, "groups")?;
        let gates = groups * self.group_gates;
        at_most(gates, limits::GROUP_GATES, "operations on sums over all groups")?;
        at_most(groups * self.ranked.len(), limits::RANKS, "order statistics over all groups")
    }
}

/// That of the filter, times a weight for each digit of the key, times the highest term.
fn degree(query: &Compiled, strands: &Strands, key_digits: u64) -> u32 {
    let degree = |wire: Wire| u64::from(query.rows.gates.circuit.degree(wire));
    let factor = |wire: Wire| if wire == ONE { 0 } else { degree(wire) };
    let terms = query.terms.iter().map(|term| degree(term.wire));
    // The terms of an order statistic test a row's key again, and compare its cell.
    let ranks = query.ranks.iter().map(|rank| {
        factor(rank.passing) + key_digits + u64::from(strands.digits(rank.column).count())
    });
    let total = factor(query.filter) + key_digits + terms.chain(ranks).max().unwrap_or(0);
    total.try_into().unwrap_or(u32::MAX)
}

fn bits(Compiled { rows, groups, terms, ranks, facts, .. }: &Compiled) -> u64 {
    // Every wire whose sign is proved: those of the facts, and those that an outcome tests.
    let mut tested: Vec<Wire> =
        facts.iter().flat_map(|fact| fact.guards.iter().chain([&fact.subject])).copied().collect();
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
    let sums = terms.iter().map(|term| term.bounds.bits());
    let rows = rows.schema.rows();
    let counts = ranks.iter().map(|rank| (rank.position.share.denom() * rows + 1u8).bits());
    // Magnitudes below 2^m lie less than 2^(m+1) apart.
    tested.chain(sums).chain(counts).max().unwrap_or(0) + 1
}

impl Query {
    /// Rejects an answer that no table of the schema gives for its shape alone. **It does not
    /// show that the answer is true.**
    pub fn check_shape(&self, answer: &Answer) -> Result<(), hs_core::Error> {
        let (shape, keys, groups) = (self.shape(), self.keys(), &answer.groups);
        Rejection::ResultCount.unless(groups.len() == 1 || !keys.is_empty())?;
        Rejection::ResultCount.unless(groups.len() <= self.schema().rows())?;
        Rejection::ResultCount.unless(shape.check_size(groups.len()).is_ok())?;
        // A key that stood twice could share its rows between two groups.
        Rejection::ResultOutOfRange.unless(groups.is_sorted_by(|a, b| a.key < b.key))?;

        let admits = |column: usize, cell| self.schema().columns()[column].admits(cell);
        for group in groups {
            let found = [group.key.len(), group.sums.len(), group.ranks.len(), group.facts.len()];
            let expected = [keys.len(), shape.sums.len(), shape.ranked.len(), shape.facts];
            Rejection::ResultCount.unless(found == expected)?;

            // A proof sees only the digits of a key or a rank, and only the residue of a sum.
            let key = keys.iter().zip(&group.key).all(|(&column, &cell)| admits(column, cell));
            let mut ranks = shape.ranked.iter().zip(&group.ranks);
            let ranks = ranks.all(|(&column, &cell)| cell.is_none() || admits(column, cell));
            let mut sums = shape.sums.iter().map(|public| &public.bounds).zip(&group.sums);
            let sums = sums.all(|(bounds, sum)| bounds.lo <= *sum && *sum <= bounds.hi);
            Rejection::ResultOutOfRange.unless(key && ranks && sums)?;
        }
        Ok(())
    }
}
