//! What a query gives: all that a proof makes public, and the values that follow from it.

use hs_core::{
    Rejection,
    wire::{Integer, bounded},
};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use crate::{
    Query, Value,
    compile::quotient::Quotient,
    limits,
    query::{Compiled, Source},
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
    /// Rejects an answer that no table of the schema gives for its shape alone. **It does not
    /// show that the answer is true.**
    pub fn check_shape(&self, answer: &Answer) -> Result<(), hs_core::Error> {
        let Compiled { keys, terms, ranks, facts, .. } = &*self.0;
        let (groups, columns) = (&answer.groups, self.schema().columns());
        Rejection::ResultCount.unless(groups.len() == 1 || !keys.is_empty())?;
        Rejection::ResultCount.unless(groups.len() <= self.schema().rows())?;
        Rejection::ResultCount.unless(self.check_size(groups.len()).is_ok())?;
        // A key that stood twice could share its rows between two groups.
        Rejection::ResultOutOfRange.unless(groups.is_sorted_by(|a, b| a.key < b.key))?;

        let public: Vec<_> = terms.iter().filter(|term| term.public).collect();
        for group in groups {
            let found = [group.key.len(), group.sums.len(), group.ranks.len(), group.facts.len()];
            let expected = [keys.len(), public.len(), ranks.len(), facts.len()];
            Rejection::ResultCount.unless(found == expected)?;

            // A proof sees only the digits of a key or a rank, and only the residue of a sum.
            let key = keys.iter().zip(&group.key).all(|(&key, &cell)| columns[key].admits(cell));
            let mut cells = ranks.iter().zip(&group.ranks);
            let ranks =
                cells.all(|(rank, &cell)| cell.is_none() || columns[rank.column].admits(cell));
            let mut sums = public.iter().zip(&group.sums);
            let sums = sums.all(|(term, sum)| term.bounds.lo <= *sum && *sum <= term.bounds.hi);
            Rejection::ResultOutOfRange.unless(key && ranks && sums)?;
        }
        Ok(())
    }

    pub(crate) fn check_size(&self, groups: usize) -> Result<(), crate::Error> {
        crate::error::at_most(groups, limits::GROUPS, "groups")?;
        let gates = groups * self.0.groups.gates().len();
        crate::error::at_most(gates, limits::GROUP_GATES, "operations on sums over all groups")?;
        let what = "order statistics over all groups";
        crate::error::at_most(groups * self.0.ranks.len(), limits::RANKS, what)
    }

    /// The exact values of each group, or the error of [`Self::check_shape`].
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Row>, hs_core::Error> {
        self.check_shape(answer)?;
        Ok(answer.groups.iter().map(|group| self.0.row(group)).collect())
    }
}

impl Compiled {
    /// The sum of each term, if it is public.
    pub(crate) fn known_sums<'a>(
        &'a self,
        group: &'a Group,
    ) -> impl Iterator<Item = Option<&'a BigInt>> {
        let mut public = group.sums.iter();
        self.terms.iter().map(move |term| if term.public { public.next() } else { None })
    }

    fn row(&self, group: &Group) -> Row {
        let kind = |column: usize| &self.rows.schema.columns()[column].kind;
        // No value below reads a hidden sum, so 0 may stand in for it.
        let sums: Vec<_> = self.known_sums(group).map(|s| s.cloned().unwrap_or_default()).collect();
        let wires = self.groups.on_sums(&sums);
        let (claims, zeros) = group.facts.split_at(self.facts.len() - self.null_tests.len());
        let is_zero = |guard: &usize| match self.null_tests.iter().position(|test| test == guard) {
            Some(test) => zeros[test] != Some(false),
            None => wires[*guard].is_zero(),
        };

        let value = |source: &Source| match source {
            Source::Sums(Quotient { unit, top, bottom, root, guards }) => {
                if guards.iter().any(is_zero) || wires[*bottom].is_zero() {
                    return Value::Null;
                }
                let (top, bottom) = (&wires[*top] * unit.numer(), &wires[*bottom] * unit.denom());
                let number = BigRational::new(top, bottom);
                if *root { Value::Root(number) } else { Value::Number(number) }
            }
            Source::Rank(rank) => kind(self.ranks[*rank].column).value(group.ranks[*rank]),
            Source::Median(lower, upper) => match (group.ranks[*lower], group.ranks[*upper]) {
                (Some(a), Some(b)) => kind(self.ranks[*lower].column).midway(a, b),
                _ => Value::Null,
            },
        };
        let key = self.keys.iter().zip(&group.key).map(|(&column, &cell)| kind(column).value(cell));
        let aggregates = self.sources.iter().map(value).collect();
        Row { key: key.collect(), aggregates, claims: claims.to_vec() }
    }
}
