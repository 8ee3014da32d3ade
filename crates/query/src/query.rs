//! A compiled query.

use std::sync::Arc;

use hs_core::{Fingerprint, envelope::digest, rng::hash, wire::Integer};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};
use serde::Serialize;

use crate::{
    Bounds, Circuit, Schema, Shape, Value, Wire,
    compile::{
        filter::RowCircuit,
        quotient::{Quantity, Quotient, Sign},
    },
};

/// A [`Select`](crate::Select) compiled for one [`Schema`]. Its size ignores the number of rows,
/// and it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) compiled: Arc<Compiled>,
    shape: Arc<Shape>,
    digest: Fingerprint,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    /// The row circuit, still open: an order statistic adds terms once its value is known.
    pub rows: RowCircuit,
    pub groups: Circuit<Quantity>,
    pub filter: Wire,
    pub keys: Vec<usize>,
    /// Never empty. With keys, the first is `live`.
    pub terms: Vec<Term>,
    pub ranks: Vec<Rank>,
    /// One for each aggregate.
    pub origins: Vec<Origin>,
    /// The claims, and then that each of `null_tests` is zero.
    pub facts: Vec<Fact>,
    /// The guards of aggregates that read a hidden sum.
    pub null_tests: Vec<Wire>,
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
pub(crate) enum Origin {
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
    pub(crate) fn new(compiled: Compiled, context: &[u8]) -> Self {
        let (shape, digest) = (Shape::of(&compiled).into(), compiled.hash(context).into());
        Self { compiled: compiled.into(), shape, digest }
    }

    /// The schema that it was compiled for.
    pub fn schema(&self) -> &Schema {
        &self.compiled.rows.schema
    }

    /// The columns of a group's key.
    pub fn keys(&self) -> &[usize] {
        &self.compiled.keys
    }

    /// A digest of the schema, of both circuits with all that is read from them, and of the
    /// [`context`](crate::Select::context).
    pub fn digest(&self) -> Fingerprint {
        self.digest
    }

    /// What its answers and their proofs look like.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// A bound on the bits of an aggregate's value, as a fraction.
    pub fn value_bits(&self, aggregate: usize) -> u64 {
        match &self.compiled.origins[aggregate] {
            Origin::Sums(Quotient { unit, top, bottom, .. }) => {
                let [top, bottom] =
                    [top, bottom].map(|&wire| self.compiled.groups.bounds(wire).bits());
                unit.numer().bits() + unit.denom().bits() + top + bottom
            }
            Origin::Rank(_) | Origin::Median(..) => 256,
        }
    }

    /// Whether an aggregate's value is a square root.
    pub fn is_root(&self, aggregate: usize) -> bool {
        matches!(self.compiled.origins[aggregate], Origin::Sums(Quotient { root: true, .. }))
    }
}

impl Compiled {
    fn hash(&self, context: &[u8]) -> [u8; 32] {
        let ratio = |r: &BigRational| (Integer(r.numer().clone()), Integer(r.denom().clone()));
        let terms: Vec<_> = self.terms.iter().map(|term| (term.wire, term.public)).collect();
        let rank =
            |r: &Rank| (r.column, ratio(&r.position.share), r.position.past, r.passing, r.count);
        let ranks: Vec<_> = self.ranks.iter().map(rank).collect();
        let origins = self.origins.iter().map(|origin| match origin {
            Origin::Sums(q) => digest(&(ratio(&q.unit), q.top, q.bottom, q.root, &q.guards)),
            Origin::Rank(rank) => digest(&[rank]),
            Origin::Median(lower, upper) => digest(&[lower, upper]),
        });
        let parts: [&[u8]; 6] = [
            &digest(&self.rows.schema),
            &self.rows.gates.circuit.digest(),
            &self.groups.digest(),
            &digest(&(self.filter, &self.keys, terms, ranks, &self.facts)),
            &origins.flatten().collect::<Vec<u8>>(),
            context,
        ];
        hash("hs 1 query", &parts)
    }
}
