//! What a query gives: all that a proof makes public, and the values that follow from it.

use hs_core::wire::{Integer, bounded};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::{
    Query, Shape, Value,
    compile::quotient::Quotient,
    limits,
    query::{Compiled, Origin},
};

/// The result of a [`Query`]. [`Query::rows`] turns it into values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer {
    /// The groups that have rows, in the order of their keys, a missing cell first. A query
    /// without keys has exactly one.
    #[serde(deserialize_with = "bounded::<_, _, { limits::GROUPS }>")]
    pub groups: Vec<Group>,
}

/// What is public about one group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Group {
    /// Its cell in each of the query's [`keys`](Query::keys).
    pub key: Vec<Option<i64>>,
    /// Each public sum.
    pub sums: Vec<BigInt>,
    /// Each order statistic, as a cell of its column.
    pub ranks: Vec<Option<i64>>,
    /// The outcome of each claim, and then whether each hidden count behind a `SUM` is zero.
    pub facts: Vec<Option<bool>>,
}

/// An aggregate has at most six sums.
const MOST: usize = 6 * limits::AGGREGATES + 1;

#[derive(Serialize, Deserialize)]
struct Stored(
    #[serde(deserialize_with = "bounded::<_, _, { limits::KEYS }>")] Vec<Option<i64>>,
    #[serde(deserialize_with = "bounded::<_, _, MOST>")] Vec<Integer>,
    #[serde(deserialize_with = "bounded::<_, _, MOST>")] Vec<Option<i64>>,
    #[serde(deserialize_with = "bounded::<_, _, MOST>")] Vec<Option<bool>>,
);

impl From<Stored> for Group {
    fn from(Stored(key, sums, ranks, facts): Stored) -> Self {
        Self { key, sums: sums.into_iter().map(|sum| sum.0).collect(), ranks, facts }
    }
}

impl From<Group> for Stored {
    fn from(Group { key, sums, ranks, facts }: Group) -> Self {
        Self(key, sums.into_iter().map(Integer).collect(), ranks, facts)
    }
}

/// The values of one group.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// One for each column of [`Select::group_by`](crate::Select::group_by).
    pub key: Vec<Value>,
    /// One for each of [`Select::aggregates`](crate::Select::aggregates).
    pub aggregates: Vec<Value>,
    /// One for each of [`Select::claims`](crate::Select::claims).
    pub claims: Vec<Option<bool>>,
}

impl Query {
    /// The exact values of each group, or the error of [`Self::check_shape`].
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Row>, hs_core::Error> {
        self.check_shape(answer)?;
        Ok(answer.groups.iter().map(|group| self.compiled.row(self.shape(), group)).collect())
    }
}

impl Compiled {
    fn row(&self, shape: &Shape, group: &Group) -> Row {
        let kind = |column: usize| &self.rows.schema.columns()[column].kind;
        // No value below reads a hidden sum, so 0 may stand in for it.
        let sums: Vec<_> =
            shape.known_sums(group).into_iter().map(|s| s.cloned().unwrap_or_default()).collect();
        let wires = self.groups.on_sums(&sums);
        let (claims, zeros) = group.facts.split_at(self.facts.len() - self.null_tests.len());
        let is_zero = |guard: &usize| match self.null_tests.iter().position(|test| test == guard) {
            Some(test) => zeros[test] != Some(false),
            None => wires[*guard].is_zero(),
        };

        let value = |origin: &Origin| match origin {
            Origin::Sums(Quotient { unit, top, bottom, root, guards }) => {
                if guards.iter().any(is_zero) || wires[*bottom].is_zero() {
                    return Value::Null;
                }
                let (top, bottom) = (&wires[*top] * unit.numer(), &wires[*bottom] * unit.denom());
                let number = BigRational::new(top, bottom);
                if *root { Value::Root(number) } else { Value::Number(number) }
            }
            Origin::Rank(rank) => kind(self.ranks[*rank].column).value(group.ranks[*rank]),
            Origin::Median(lower, upper) => match (group.ranks[*lower], group.ranks[*upper]) {
                (Some(a), Some(b)) => kind(self.ranks[*lower].column).midway(a, b),
                _ => Value::Null,
            },
        };
        let key = self.keys.iter().zip(&group.key).map(|(&column, &cell)| kind(column).value(cell));
        let aggregates = self.origins.iter().map(value).collect();
        Row { key: key.collect(), aggregates, claims: claims.to_vec() }
    }
}
