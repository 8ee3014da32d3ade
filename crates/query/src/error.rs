//! Why a table or a query is refused.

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

    /// No scheme serves this.
    #[error("{0}")]
    NotServed(&'static str),

    /// The query is no [`Program`](hs_core::Program), so it needs a
    /// [`TableScheme`](crate::TableScheme).
    #[error("the query is not a polynomial in the table's cells: {0}")]
    NotAProgram(String),
}

fn name(column: &str) -> String {
    safe(&quoted(column))
}

/// Refuses more than `allowed` of `what`.
pub(crate) fn at_most(found: usize, allowed: usize, what: &'static str) -> Result<(), Error> {
    if found > allowed {
        return Err(Error::OverLimit { what, allowed: allowed as u64 });
    }
    Ok(())
}
