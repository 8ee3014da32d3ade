//! A query on one table, as Rust values. Columns are indices into the [`Schema`](crate::Schema).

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
    /// The aggregates that a [`Formula`] may read. They stay hidden unless an output is one.
    pub aggregates: Vec<Aggregate>,
    /// All that the verifier learns of a group. With none, that is its keys and then `aggregates`.
    pub outputs: Vec<Formula>,
    /// The groups that count.
    pub having: Option<Formula>,
    /// The order of the groups.
    pub order_by: Vec<(Formula, Direction)>,
    /// How many of the first groups are left out.
    pub offset: u64,
    /// The most groups in the answer.
    pub limit: Option<u64>,
    /// Anything else that a proof must be bound to, such as the text that all this came from.
    pub context: Vec<u8>,
}

impl Select {
    /// Its outputs, written out if it has none.
    pub(crate) fn shown(&self) -> Vec<Formula> {
        if !self.outputs.is_empty() {
            return self.outputs.clone();
        }
        let keys = (0..self.group_by.len()).map(Formula::Key);
        keys.chain((0..self.aggregates.len()).map(Formula::Aggregate)).collect()
    }
}

/// How groups are sorted by one value. By default it ascends, with NULL last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Direction {
    /// Whether the greatest comes first.
    pub descending: bool,
    /// Whether NULL comes before all values.
    pub nulls_first: bool,
}

impl Direction {
    /// The order of two values, given which of them are NULL and how they compare if neither is.
    pub(crate) fn order(self, nulls: [bool; 2], values: Option<Ordering>) -> Ordering {
        let (order, reversed) = match values {
            Some(order) => (order, self.descending),
            None => (nulls[0].cmp(&nulls[1]), self.nulls_first),
        };
        if reversed { order.reverse() } else { order }
    }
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

    /// The comparison that holds just if this one does not.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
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

/// A constant, or a cell of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Value {
    /// SQL's NULL.
    Null,
    /// True or false.
    Bool(bool),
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

/// A value of one group. Only the value of a whole output reaches the verifier.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Formula {
    /// A constant.
    Constant(Value),
    /// This one of [`Select::group_by`].
    Key(usize),
    /// This one of [`Select::aggregates`].
    Aggregate(usize),
    /// This one of [`Select::outputs`]. An output may read only those before it.
    Output(usize),
    /// The sum, or NULL if any part is.
    Sum(Vec<Formula>),
    /// The product, or NULL if any factor is.
    Product(Vec<Formula>),
    /// One over a number, and NULL for 0.
    Reciprocal(Box<Formula>),
    /// A number to so many decimal places. A tie goes away from zero.
    Round(Box<Formula>, i32),
    /// Two values of one type, compared.
    Compare(Box<Formula>, Comparison, Box<Formula>),
    /// Whether it is NULL.
    IsNull(Box<Formula>),
    /// The opposite, and NULL for NULL.
    Not(Box<Formula>),
    /// `AND`, which is true of none.
    All(Vec<Formula>),
    /// `OR`, which is false of none.
    Any(Vec<Formula>),
}

pub(crate) fn fraction<S: Serializer>(
    number: &BigRational,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    (Integer(number.numer().clone()), Integer(number.denom().clone())).serialize(serializer)
}
