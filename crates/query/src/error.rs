//! Why a table or a query is refused.

use std::fmt;

use hs_text::{quoted, safe};

/// A fault in a table or a query. A scheme's own failures are [`hs_core::Error`]s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The table or the query is past one of the [`limits`](crate::limits).
    #[error("over the limit of {allowed} {what}")]
    OverLimit {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        allowed: u64,
    },

    /// Another machine has failed.
    #[error(transparent)]
    Lost(#[from] crate::crew::Lost),

    /// The table has no row or no column.
    #[error("the table is empty")]
    EmptyTable,

    /// A column's description contradicts itself or its cells.
    #[error("column {}: {reason}", name(column))]
    BadColumn {
        /// The column's name.
        column: String,
        /// The contradiction.
        reason: &'static str,
    },

    /// A cell is outside its column's range.
    #[error("column {}: the cell in row {} is outside the column's range", name(column), row + 1)]
    OutOfRange {
        /// The column's name.
        column: String,
        /// The row, from 0.
        row: usize,
    },

    /// A column that is described as a key has one cell twice.
    #[error("column {} is no key: rows {} and {} are equal in it", name(column), rows[0] + 1, rows[1] + 1)]
    NotUnique {
        /// The column's name.
        column: String,
        /// The first two such rows, from 0.
        rows: [usize; 2],
    },

    /// The query reads a column past the last.
    #[error("the table has no column number {0}")]
    NoColumn(usize),

    /// A column is used as a type that it does not have.
    #[error("the column {} holds {holds}, and is used with {used_with}", name(column))]
    WrongType {
        /// The column's name.
        column: String,
        /// What it holds.
        holds: &'static str,
        /// What the query takes it for.
        used_with: &'static str,
    },

    /// A column without steps is compared, grouped or ranked.
    #[error("the column {} was signed for sums only, and cannot be compared or grouped", name(.0))]
    NoSteps(String),

    /// A quantile is asked for outside its column.
    #[error("a quantile's share must be from 0 to 1")]
    ShareOutOfRange,

    /// Hidden text is ordered.
    #[error(
        "the labels of {} are hidden, so a proof can tell them apart but not order them; use =, <> \
         or IN, order by something else under LIMIT, or sign the column with --public-category",
        name(.0)
    )]
    HiddenOrder(String),

    /// A function of text is applied to hidden text.
    #[error(
        "the labels of {} are hidden, so a proof cannot read their letters; use =, <> or IN, or \
         sign the column with --public-category",
        name(.0)
    )]
    HiddenText(String),

    /// An output adds to a square root, and is not rounded.
    #[error(
        "a standard deviation or a correlation with something added cannot be proved exactly \
         without showing its parts; put it in round(…, 6), or select the parts"
    )]
    UnroundedRoot,

    /// A formula has more square roots than a proof can take.
    #[error(
        "a proof can add a number to one standard deviation or correlation, or compare two, and \
         no more; put each in round(…, 6), or select the parts"
    )]
    SeveralRoots,

    /// A quotient of columns stands where a number must have a fixed scale.
    #[error(
        "a quotient of columns, an average or a root cannot be summed, ranked, grouped or joined \
         on exactly; put it in round(…, 6)"
    )]
    Inexact,

    /// A join would need room for every pair of rows, and there are too many.
    #[error(
        "a join or a subquery reads two sides together that have over {} pairs of rows, and no \
         signed columns make them equal; join on columns with =, or sign a key with --unique",
        crate::limits::PAIRS
    )]
    TooManyPairs,

    /// A join that pairs rows has more pairs than a proof has room for.
    #[error(
        "the join on {columns} repeats keys on both sides, and has over {capacity} rows before any \
         filter; join on more columns, or group one side by the key in a subquery first"
    )]
    JoinTooLarge {
        /// The names of its columns, in words.
        columns: String,
        /// The room.
        capacity: usize,
    },

    /// A formula does not fit the types of its parts, or names a part that the query lacks.
    #[error("{0}")]
    BadFormula(&'static str),

    /// The table is not the one that the query was compiled for.
    #[error("the query was compiled for another table's schema")]
    OtherSchema,

    /// The query is no [`Program`](hs_core::Program), so it needs a
    /// [`TableScheme`](crate::TableScheme).
    #[error("the query is not a polynomial in the table's cells: {0}")]
    NotAProgram(Obstacle),

    /// One of the other faults, in one part of a [`Select`](crate::Select).
    #[error("in {part}: {cause}")]
    In {
        /// Where it is.
        part: Part,
        /// The fault.
        cause: Box<Error>,
    },
}

impl Error {
    /// `column` is used with something that it does not hold.
    pub fn wrong_type(column: &crate::Column, used_with: &'static str) -> Self {
        Self::WrongType { column: column.name.clone(), holds: column.kind.noun(), used_with }
    }
}

/// A part of a [`Select`](crate::Select). Indices are from 0, and print from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// One of several statements.
    Statement(usize),
    /// Its `filter`, with its tables and their joins.
    Filter,
    /// One of its keys.
    Key(usize),
    /// One of its `aggregates`.
    Aggregate(usize),
    /// One of its `outputs`.
    Output(usize),
    /// Its `having`.
    Having,
    /// One of its `order_by`.
    Order(usize),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Statement(index) => write!(f, "statement {}", index + 1),
            Self::Key(index) => write!(f, "key {}", index + 1),
            Self::Filter => f.write_str("the filter"),
            Self::Aggregate(index) => write!(f, "aggregate {}", index + 1),
            Self::Output(index) => write!(f, "output {}", index + 1),
            Self::Having => f.write_str("the condition on groups"),
            Self::Order(index) => write!(f, "sort key {}", index + 1),
        }
    }
}

/// What keeps a query from being a [`Program`](hs_core::Program).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Obstacle {
    #[error("it has a join or a subquery, or lists rows")]
    Frames,
    #[error("it has groups")]
    Groups,
    #[error("it has a filter")]
    Filter,
    #[error("it has an order statistic")]
    OrderStatistic,
    #[error("it has a private claim")]
    Claim,
    #[error("it tests cells, or reads a column that may have missing ones")]
    TestsCells,
    #[error("it reads no cell")]
    NoCell,
    #[error("a constant is over 63 bits")]
    LongConstant,
    #[error("its program would be too large")]
    TooLarge,
}

pub(crate) fn name(column: &str) -> String {
    safe(&quoted(column))
}

/// Refuses more than `allowed` of `what`.
pub(crate) fn at_most(found: usize, allowed: usize, what: &'static str) -> Result<(), Error> {
    if found > allowed {
        return Err(Error::OverLimit { what, allowed: allowed as u64 });
    }
    Ok(())
}

/// The depth of a part of something at `depth`.
pub(crate) fn nested(depth: usize) -> Result<usize, Error> {
    at_most(depth + 1, crate::limits::NESTING, "levels of nesting")?;
    Ok(depth + 1)
}
