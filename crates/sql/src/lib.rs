//! SQL for signed tables.
//!
//! [`Statement::compile`] turns one `SELECT` into an [`hs_query::Query`], which any
//! [`TableScheme`](hs_query::TableScheme) proves. [`Statement::bind`] does so among several named
//! tables. [`Statement::rows`] turns the verified answer into the rows that DuckDB would give, but
//! exactly. What is not served is refused by name.
//!
//! ```
//! use hs_query::{Cells, Column, Kind, Table};
//! use hs_sql::{Cell, Statement};
//!
//! let (grade, credits) = (Cells::from(vec![40, 33, 37]), Cells::from(vec![3, 4, 2]));
//! let table = Table::new(vec![
//!     (Column::new("grade", Kind::Number(1), 0..=40), grade),
//!     (Column::covering("credits", Kind::Number(0), &credits), credits),
//! ])?;
//!
//! let sql = "SELECT sum(grade * credits) / sum(credits) >= 3.5 AS good FROM t";
//! let statement = Statement::compile(sql, "transcript", table.schema())?;
//! let answer = statement.query().evaluate(&table)?;
//! assert_eq!(statement.rows(&answer)?, [[Cell::Bool(true)]]);
//! assert!(statement.revealed().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod bind;
mod cell;
mod constant;
mod error;
mod functions;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
pub mod limits;
mod parse;
mod statement;
mod term;
mod tokens;
pub mod v1;

pub use cell::Cell;
pub use error::{Cause, Error};
pub use statement::{Heading, Source, Statement};

/// The text of a query on one line, without comments. It is the same query, so a line end inside
/// quotes stays.
///
/// This refuses what is wrong with `sql` before any table is known: its syntax or its size.
/// [`Statement::bind`] may still refuse what it asks for.
pub fn one_line(sql: &str) -> Result<String, Error> {
    let statements = tokens::Tokens::of(sql)?;
    statements.iter().try_for_each(|tokens| parse::parse(tokens).map(drop))?;
    Ok(tokens::Tokens::joined(&statements))
}
