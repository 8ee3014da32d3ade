//! A query as its asker states it. Columns are indices into the [`Schema`](crate::Schema).
//!
//! These types serialise so that a proof can be bound to them. The names of their fields and
//! variants are thus part of the format of proofs.

use std::cmp::Ordering;

use hs_core::wire::Integer;
use num_rational::BigRational;
use serde::{Serialize, Serializer};

/// An aggregate query, with SQL's rules for NULL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Select {
    /// The rows that count.
    pub filter: Option<Predicate>,
    /// The columns of a group's key. With none there is one group, even if no row counts.
    pub group_by: Vec<usize>,
    /// The aggregates whose values the verifier learns, with the sums behind them.
    pub aggregates: Vec<Aggregate>,
    /// The comparisons of which the verifier learns only the outcome.
    pub claims: Vec<PrivateClaim>,
    /// Anything else that a proof must be bound to, such as the text that all this came from.
    pub context: Vec<u8>,
}

/// How two values are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Whether it holds of a left side that is ordered so against the right.
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// The same comparison with its sides swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::NotEqual => self,
        }
    }
}

/// A constant, or the value of a key or an aggregate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Value {
    /// SQL's NULL.
    Null,
    /// An exact number.
    Number(#[serde(serialize_with = "fraction")] BigRational),
    /// The square root of this number's magnitude, with its sign. No column is compared with one.
    Root(#[serde(serialize_with = "fraction")] BigRational),
    /// A label, which is compared by code point.
    Label(String),
    /// Days since 1970-01-01.
    Date(i64),
    /// Microseconds since 1970-01-01 00:00:00.
    Timestamp(i64),
}

/// A test of one row, which is true, false or NULL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Predicate {
    /// A column against a constant of its type.
    Compare(usize, Comparison, Value),
    /// Whether a column's cell is missing.
    IsNull(usize),
    /// The opposite, and NULL for NULL.
    Not(Box<Predicate>),
    /// `AND`, which is true of none.
    All(Vec<Predicate>),
    /// `OR`, which is false of none.
    Any(Vec<Predicate>),
}

/// A number computed from one row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Expression {
    /// SQL's NULL.
    Null,
    /// An exact constant.
    Constant(#[serde(serialize_with = "fraction")] BigRational),
    /// A column of numbers, or any column that is only counted.
    Column(usize),
    /// The sum, or NULL if any part is.
    Sum(Vec<Expression>),
    /// The product, or NULL if any factor is.
    Product(Vec<Expression>),
    /// The expression of the first test that is true, and otherwise the last.
    Case(Vec<(Predicate, Expression)>, Box<Expression>),
}

/// A function of the rows of a group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Aggregate {
    /// What it computes.
    pub function: Function,
    /// The rows that it takes, if not all.
    pub filter: Option<Predicate>,
}

impl From<Function> for Aggregate {
    fn from(function: Function) -> Self {
        Self { function, filter: None }
    }
}

/// What an [`Aggregate`] computes. It skips rows on which an argument is NULL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Function {
    /// `count(*)`
    CountRows,
    /// A statistic of one number.
    Of(Statistic, Expression),
    /// A statistic of pairs `(y, x)`.
    OfPairs(PairStatistic, Expression, Expression),
    /// The least cell of a column that this share of them, from 0 to 1, does not exceed. The
    /// share 0 gives `min`, and 1 gives `max`.
    Quantile(usize, #[serde(serialize_with = "fraction")] BigRational),
    /// The mean of a column's two middle cells, or the lower of two labels.
    Median(usize),
}

/// A statistic of one number, named as in SQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub enum Statistic {
    Count,
    Sum,
    Avg,
    VarSamp,
    VarPop,
    StddevSamp,
    StddevPop,
}

/// A statistic of pairs `(y, x)`, named as in SQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub enum PairStatistic {
    CovarSamp,
    CovarPop,
    Corr,
    RegrSlope,
    RegrIntercept,
    RegrR2,
}

/// One side of a [`PrivateClaim`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Formula {
    /// A constant. Only an order statistic is compared with one that is not a number.
    Constant(Value),
    /// An aggregate, which stays hidden.
    Aggregate(Box<Aggregate>),
    /// The sum, or NULL if any part is.
    Sum(Vec<Formula>),
    /// The product, or NULL if any factor is.
    Product(Vec<Formula>),
    /// One over a number, and NULL for 0.
    Reciprocal(Box<Formula>),
}

/// A comparison of aggregates that reveals only whether it is true, false or NULL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PrivateClaim {
    /// The left side.
    pub left: Formula,
    /// How the sides are compared.
    pub comparison: Comparison,
    /// The right side.
    pub right: Formula,
}

fn fraction<S: Serializer>(number: &BigRational, serializer: S) -> Result<S::Ok, S::Error> {
    (Integer(number.numer().clone()), Integer(number.denom().clone())).serialize(serializer)
}
