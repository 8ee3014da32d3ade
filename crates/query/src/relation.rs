//! A statement in which every name has been looked up. `hs-sql` binds SQL to this.
//!
//! Each table, subquery in `FROM` and grouping of a statement is an *item*, with a number of its
//! own. An expression names a column by its item, so it means the same wherever it is moved to.

use std::{fmt, sync::Arc};

use num_rational::BigRational;
use serde::{Serialize, Serializer};

use crate::{Comparison, Direction, Field, PairStatistic, Statistic, Value, select::fraction};

/// One statement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Request {
    /// Its rows.
    pub block: Block,
    /// Their order. A key reads what an output may.
    pub order_by: Vec<(Expr, Direction)>,
    /// How many of the first rows are left out.
    pub offset: u64,
    /// The most rows in the answer.
    pub limit: Option<u64>,
}

/// One `SELECT`, whose rows have no order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Block {
    /// What is joined. With nothing, there is one row.
    pub from: Vec<Item>,
    /// `WHERE`, and the conditions of inner joins.
    pub filter: Option<Expr>,
    /// With one, the outputs read its item and none of `from`.
    pub grouping: Option<Grouping>,
    /// The columns of a row.
    pub outputs: Vec<Expr>,
}

/// One thing in `FROM`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    /// Its number, which is below [`ITEMS`](crate::limits::ITEMS).
    pub id: usize,
    /// Its rows.
    pub origin: Origin,
    /// The condition of `LEFT JOIN`, which reads this item and earlier ones.
    pub left_on: Option<Expr>,
}

/// Where an item's rows come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Origin {
    /// This one of the query's tables.
    Table(usize),
    /// The rows of all these blocks, which read no item outside them. There is at least one.
    Blocks(Vec<Block>),
}

/// `GROUP BY`. The columns of its item are its keys and then its aggregates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Grouping {
    /// The number of its item.
    pub id: usize,
    /// With none there is one group, even if no row counts.
    pub keys: Vec<Expr>,
    /// They stay hidden unless an output is one.
    pub aggregates: Vec<Aggregate>,
    /// The groups that count.
    pub having: Option<Expr>,
}

/// A function of the rows of a group. It skips those on which an argument is NULL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Aggregate {
    /// What it computes.
    pub measure: Measure,
    /// None, `x`, or `y` and `x`.
    pub arguments: Vec<Expr>,
    /// The rows that it takes, if not all.
    pub filter: Option<Expr>,
    /// Whether it takes each value once. Only [`Measure::Of`] may.
    pub distinct: bool,
}

/// What an [`Aggregate`] computes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Measure {
    /// `count(*)`
    CountRows,
    /// A statistic of one number. `Count` takes any value.
    Of(Statistic),
    /// A statistic of pairs.
    OfPairs(PairStatistic),
    /// The least value that this share of them does not exceed: `min` for 0, and `max` for 1.
    Quantile(#[serde(serialize_with = "fraction")] BigRational),
    /// The same, on the line between the two nearest values.
    Interpolated(#[serde(serialize_with = "fraction")] BigRational),
    /// The mean of the two middle values, or the lower of two labels.
    Median,
}

/// A value of one row, with SQL's rules for NULL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Expr {
    /// A constant.
    Constant(Value),
    /// An item, and one of its columns.
    Column(usize, usize),
    /// An operation on some operands.
    Apply(Op, Vec<Expr>),
    /// The one output of a block with at most one row, which may read the items around it.
    Subquery(Box<Block>),
}

/// The operations out of which all functions are made. Each gives NULL for a NULL operand, unless
/// it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Op {
    /// The sum of any numbers.
    Sum,
    /// Their product.
    Product,
    /// One over a number, and NULL for 0.
    Reciprocal,
    /// A number to so many decimal places. A tie goes away from zero.
    Round(i32),
    /// A number, rounded down.
    Floor,
    /// Two values of one type, compared.
    Compare(Comparison),
    /// Whether a value is NULL.
    IsNull,
    /// `NOT`
    Not,
    /// `AND`, which is true of none, and false if any is.
    All,
    /// `OR`, which is false of none, and true if any is.
    Any,
    /// Of a test, a value, a test, a value, …, and a last value: the one after the first true test.
    Case,
    /// A field of a date or a time.
    Field(Field),
    /// The microseconds from 1970 to a date or a time.
    Microseconds,
    /// The time so many microseconds after 1970 began.
    Timestamp,
    /// The date so many days after it.
    Date,
    /// The days from 1970 to the month that begins so many months after January of the year 0.
    MonthStart,
    /// A function of a public label.
    Labels(LabelFunction),
}

/// A function of text, which both parties apply to every public label.
#[derive(Clone)]
pub struct LabelFunction {
    identity: (&'static str, Vec<Value>),
    apply: Arc<dyn Fn(&str) -> Value + Send + Sync>,
}

impl LabelFunction {
    /// `name` and `constants` must decide `apply`, which gives labels, truth values or integers.
    pub fn new(
        name: &'static str,
        constants: Vec<Value>,
        apply: impl Fn(&str) -> Value + Send + Sync + 'static,
    ) -> Self {
        Self { identity: (name, constants), apply: Arc::new(apply) }
    }

    /// Its value on one label.
    pub fn of(&self, label: &str) -> Value {
        (self.apply)(label)
    }
}

impl PartialEq for LabelFunction {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for LabelFunction {}

impl fmt::Debug for LabelFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(f)
    }
}

impl Serialize for LabelFunction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.identity.serialize(serializer)
    }
}

/// Some items, with a bit for each.
pub type Items = u128;

/// The set of one item. One past the limit is in no set, and compiling refuses it.
pub fn only(item: usize) -> Items {
    u32::try_from(item).ok().and_then(|item| 1u128.checked_shl(item)).unwrap_or(0)
}

impl Op {
    /// It on these operands.
    pub fn of(self, operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Apply(self, operands.into_iter().collect())
    }
}

impl Expr {
    /// The items that it reads from outside itself.
    pub fn items(&self) -> Items {
        match self {
            Self::Constant(_) => 0,
            Self::Column(item, _) => only(*item),
            Self::Apply(_, operands) => items_of(operands),
            Self::Subquery(block) => block.outer_items(),
        }
    }

    /// The number of its parts, itself included.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Apply(_, operands) => operands.iter().map(Self::size).sum(),
            Self::Subquery(block) => block.size(),
            _ => 0,
        }
    }

    /// The levels of operations in it. Those in a subquery are not counted.
    pub fn depth(&self) -> usize {
        let Self::Apply(_, operands) = self else { return 0 };
        1 + operands.iter().map(Self::depth).fold(0, usize::max)
    }

    /// Replaces each largest part for which `replacement` gives something, in subqueries too.
    pub fn replace(&mut self, replacement: &mut impl FnMut(&Self) -> Option<Self>) {
        match (replacement(self), self) {
            (Some(new), own) => *own = new,
            (_, Self::Apply(_, operands)) => {
                operands.iter_mut().for_each(|it| it.replace(replacement))
            }
            (_, Self::Subquery(block)) => block.replace(replacement),
            _ => {}
        }
    }
}

/// The items that any of these reads.
pub fn items_of<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Items {
    expressions.into_iter().fold(0, |items, expr| items | expr.items())
}

impl Aggregate {
    /// Its arguments and its filter.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().chain(&self.filter)
    }
}

impl Block {
    /// The items of its `from`.
    pub fn own_items(&self) -> Items {
        self.from.iter().fold(0, |items, item| items | only(item.id))
    }

    /// The items that it reads from outside itself.
    pub fn outer_items(&self) -> Items {
        let own = self.own_items() | self.grouping.as_ref().map_or(0, |it| only(it.id));
        self.blocks().fold(items_of(self.expressions()), |all, it| all | it.outer_items()) & !own
    }

    /// The number of its parts.
    pub fn size(&self) -> usize {
        self.expressions().map(Expr::size).chain(self.blocks().map(Self::size)).sum()
    }

    fn blocks(&self) -> impl Iterator<Item = &Self> {
        self.from.iter().flat_map(|item| match &item.origin {
            Origin::Blocks(blocks) => &blocks[..],
            Origin::Table(_) => &[],
        })
    }

    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let grouped =
            self.grouping.iter().flat_map(|Grouping { keys, aggregates, having, .. }| {
                keys.iter().chain(aggregates.iter().flat_map(Aggregate::expressions)).chain(having)
            });
        let joins = self.from.iter().flat_map(|item| &item.left_on);
        joins.chain(&self.filter).chain(grouped).chain(&self.outputs)
    }

    fn replace(&mut self, replacement: &mut impl FnMut(&Expr) -> Option<Expr>) {
        let grouped =
            self.grouping.iter_mut().flat_map(|Grouping { keys, aggregates, having, .. }| {
                let arguments = aggregates
                    .iter_mut()
                    .flat_map(|it| it.arguments.iter_mut().chain(&mut it.filter));
                keys.iter_mut().chain(arguments).chain(having)
            });
        let joins = self.from.iter_mut().flat_map(|item| &mut item.left_on);
        let all = joins.chain(&mut self.filter).chain(grouped).chain(&mut self.outputs);
        all.for_each(|expr| expr.replace(replacement));
    }
}
