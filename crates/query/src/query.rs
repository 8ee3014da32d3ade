//! A compiled query.

use std::sync::Arc;

use hs_core::{Fingerprint, envelope::digest, rng::hash, wire::Integer};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use serde::Serialize;

use crate::{
    Bounds, Circuit, Gate, Number, Schema, Value, Wire,
    circuit::ONE,
    compile::{
        filter::Rows,
        quotient::{Quantity, Quotient, Sign},
    },
};

/// A [`Select`](crate::Select) compiled for one [`Schema`]. Its size ignores the number of rows,
/// and it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Query(pub(crate) Arc<Compiled>);

#[derive(Debug)]
pub(crate) struct Compiled {
    /// The row circuit, still open: an order statistic adds terms once its value is known.
    pub rows: Rows,
    pub groups: Circuit<Quantity>,
    pub filter: Wire,
    pub keys: Vec<usize>,
    /// Never empty. With keys, the first is `live`.
    pub terms: Vec<Term>,
    pub ranks: Vec<Rank>,
    /// One for each aggregate.
    pub sources: Vec<Source>,
    /// The claims, and then that each of `null_tests` is zero.
    pub facts: Vec<Fact>,
    /// The guards of aggregates that read a hidden sum.
    pub null_tests: Vec<Wire>,
    pub digest: [u8; 32],
}

/// A wire of the row circuit that each group sums.
#[derive(Debug)]
pub(crate) struct Term {
    pub wire: Wire,
    /// Those of a sum.
    pub bounds: Bounds,
    pub public: bool,
    pub words: String,
}

/// Where an aggregate's value comes from.
#[derive(Debug)]
pub(crate) enum Source {
    Sums(Quotient),
    Rank(usize),
    Median(usize, usize),
}

/// A test of a wire of the group circuit, whose outcome is public.
#[derive(Debug, Serialize)]
pub(crate) struct Fact {
    pub subject: Wire,
    pub test: Sign,
    pub negated: bool,
    /// The outcome is NULL if any of these is 0.
    pub guards: Vec<Wire>,
}

/// An order statistic whose value is public.
#[derive(Debug)]
pub(crate) struct Rank {
    pub column: usize,
    pub position: Position,
    /// The aggregate's own filter, in the row circuit.
    pub passing: Wire,
    /// That filter, where the column has a cell.
    pub counted: Wire,
    /// The sum of `counted`, in the group circuit.
    pub count: Wire,
    pub words: String,
}

/// Among `n` cells, the `k`-th smallest for the least whole `k ≥ share·n`, or with `past` for the
/// least `k > share·n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub share: BigRational,
    pub past: bool,
}

impl Position {
    /// `[a, b, c]` such that `a·n + b·before + c ≥ 0` just if `before < k`: the cell is beyond
    /// the `before` smallest.
    pub fn beyond(&self) -> [BigInt; 3] {
        [self.share.numer().clone(), -self.share.denom(), (i32::from(self.past) - 1).into()]
    }

    /// `k − 1`, for an `n` of at least 1.
    pub fn index(&self, n: usize) -> usize {
        let [by_count, by_before, offset] = self.beyond();
        usize::try_from((by_count * n + offset) / -by_before).expect("it is below n")
    }

    pub fn words(&self) -> String {
        match (&self.share, self.past) {
            (share, _) if share.is_zero() => "the least value".into(),
            (share, _) if share.is_one() => "the greatest value".into(),
            (_, true) => "the upper middle value".into(),
            (share, _) if *share.denom() == 2.into() => "the lower middle value".into(),
            (share, _) => format!("the {} quantile", Value::Number(share.clone())),
        }
    }
}

impl Query {
    /// The schema that it was compiled for.
    pub fn schema(&self) -> &Schema {
        &self.0.rows.schema
    }

    /// The columns of a group's key.
    pub fn keys(&self) -> &[usize] {
        &self.0.keys
    }

    /// A digest of the schema, of both circuits with all that is read from them, and of the
    /// [`context`](crate::Select::context).
    pub fn digest(&self) -> Fingerprint {
        self.0.digest.into()
    }

    /// The highest degree in the strands that proving it can take.
    pub fn degree(&self) -> u32 {
        self.0.degree()
    }

    /// Arithmetic modulo any number above `2^bits` decides this query's answers as that of the
    /// integers does.
    pub fn bits(&self) -> u64 {
        let Compiled { groups, terms, ranks, facts, .. } = &*self.0;
        // Every wire whose sign is proved: those of the facts, and those that an outcome tests.
        let mut tested: Vec<Wire> = facts
            .iter()
            .flat_map(|fact| fact.guards.iter().chain([&fact.subject]))
            .copied()
            .collect();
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
        let rows = self.schema().rows();
        let counts = ranks.iter().map(|rank| (rank.position.share.denom() * rows + 1u8).bits());
        // Magnitudes below 2^m lie less than 2^(m+1) apart.
        tested.chain(sums).chain(counts).max().unwrap_or(0) + 1
    }

    /// A bound on the bits of an aggregate's value, as a fraction.
    pub fn value_bits(&self, aggregate: usize) -> u64 {
        match &self.0.sources[aggregate] {
            Source::Sums(Quotient { unit, top, bottom, .. }) => {
                let [top, bottom] = [top, bottom].map(|&wire| self.0.groups.bounds(wire).bits());
                unit.numer().bits() + unit.denom().bits() + top + bottom
            }
            Source::Rank(_) | Source::Median(..) => 256,
        }
    }

    /// Whether an aggregate's value is a square root.
    pub fn is_root(&self, aggregate: usize) -> bool {
        matches!(self.0.sources[aggregate], Source::Sums(Quotient { root: true, .. }))
    }

    /// In words, what a proof of a hiding scheme shows besides the groups' keys, the claims, and
    /// the values of the aggregates with the indices `shown`.
    pub fn revealed(&self, shown: &[usize]) -> Vec<String> {
        let Compiled { groups, terms, ranks, sources, null_tests, keys, filter, .. } = &*self.0;
        let term_of = |wire: Wire| match groups.gates()[wire] {
            Gate::Input(Quantity::Sum(term)) => Some(term),
            _ => None,
        };
        let (mut plain_terms, mut plain_ranks, mut plain_guards) = (vec![], vec![], vec![]);
        for source in shown.iter().filter_map(|&index| sources.get(index)) {
            match source {
                Source::Sums(quotient) if quotient.bottom == ONE => {
                    // A sum in thirds is printed rounded, and the proof has it exactly.
                    let is_exact = !Number::from(quotient.unit.clone()).is_rounded();
                    plain_terms.extend(term_of(quotient.top).filter(|_| is_exact));
                    plain_guards.extend(quotient.guards.iter().copied());
                }
                Source::Rank(rank) => plain_ranks.push(*rank),
                Source::Sums(_) | Source::Median(..) => {}
            }
        }

        let mut words = Vec::new();
        for (index, term) in terms.iter().enumerate() {
            let in_schema = term.wire == ONE && *filter == ONE && keys.is_empty();
            if term.public && !in_schema && !plain_terms.contains(&index) {
                words.push(term.words.clone());
            }
        }
        let guards = null_tests.iter().filter(|guard| !plain_guards.contains(guard));
        let counts = guards.filter_map(|&guard| term_of(guard));
        words.extend(counts.map(|term| format!("whether {} is zero", terms[term].words)));
        let ranks = ranks.iter().enumerate().filter(|(index, _)| !plain_ranks.contains(index));
        words.extend(ranks.map(|(_, rank)| rank.words.clone()));
        let each = if keys.is_empty() { "" } else { ", for each group" };
        words.into_iter().map(|words| words + each).collect()
    }
}

impl Compiled {
    pub fn degree(&self) -> u32 {
        let digits = |column: usize| u64::from(self.rows.schema.columns()[column].digits());
        let degree = |wire: Wire| u64::from(self.rows.gates.circuit.degree(wire));
        let factor = |wire: Wire| if wire == ONE { 0 } else { degree(wire) };
        let key: u64 = self.keys.iter().map(|&column| digits(column)).sum();
        let terms = self.terms.iter().map(|term| degree(term.wire));
        let ranks = self.ranks.iter().map(|rank| factor(rank.passing) + key + digits(rank.column));
        let total = factor(self.filter) + key + terms.chain(ranks).max().unwrap_or(0);
        total.try_into().unwrap_or(u32::MAX)
    }

    pub fn hash(&self, context: &[u8]) -> [u8; 32] {
        let ratio = |r: &BigRational| (Integer(r.numer().clone()), Integer(r.denom().clone()));
        let terms: Vec<_> = self.terms.iter().map(|term| (term.wire, term.public)).collect();
        let rank =
            |r: &Rank| (r.column, ratio(&r.position.share), r.position.past, r.passing, r.count);
        let ranks: Vec<_> = self.ranks.iter().map(rank).collect();
        let sources = self.sources.iter().map(|source| match source {
            Source::Sums(q) => digest(&(ratio(&q.unit), q.top, q.bottom, q.root, &q.guards)),
            Source::Rank(rank) => digest(&[rank]),
            Source::Median(lower, upper) => digest(&[lower, upper]),
        });
        let parts: [&[u8]; 6] = [
            &digest(&self.rows.schema),
            &self.rows.gates.circuit.digest(),
            &self.groups.digest(),
            &digest(&(self.filter, &self.keys, terms, ranks, &self.facts)),
            &sources.flatten().collect::<Vec<u8>>(),
            context,
        ];
        hash("hs 1 query", &parts)
    }
}
