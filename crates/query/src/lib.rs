//! Aggregate queries on signed tables, with no SQL and no curve.
//!
//! A [`Table`] is typed columns under a public [`Schema`]. A [`Select`] compiles to a [`Query`]
//! whose size ignores the number of rows. A [`TableScheme`] signs the table once, and proves the
//! [`Answer`] to any query.
//!
//! ```
//! use hs_query::{Cells, Column, Expression, Function, Kind, Query, Select, Statistic, Table};
//!
//! let labels = Kind::Category(vec!["east".into(), "west".into()]);
//! let (region, pay) = (Cells::from(vec![0, 1, 0]), Cells::from(vec![1050, 900, 1100]));
//! let table = Table::new(vec![
//!     (Column::covering("region", labels, &region), region),
//!     (Column::covering("pay", Kind::Number(2), &pay), pay),
//! ])?;
//!
//! // SELECT region, avg(pay) GROUP BY region
//! let average = Function::Of(Statistic::Avg, Expression::Column(1));
//! let select = Select { group_by: vec![0], aggregates: vec![average.into()], ..Select::default() };
//! let query = Query::compile(table.schema(), &select)?;
//!
//! let rows = query.rows(&query.evaluate(&table)?)?;
//! assert_eq!(format!("{}: {}", rows[0].key[0], rows[0].aggregates[0]), "east: 10.75");
//! assert_eq!(query.revealed(&[0])[0], "the number of rows, for each group");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To implement a scheme, see [`TableScheme`] and [`implement`]. A succinct one proves an
//! [`Argument`] about the table's [`Strands`].
#![forbid(unsafe_code)]

mod answer;
mod argument;
mod circuit;
mod compile;
mod error;
mod evaluate;
pub mod implement;
pub mod limits;
mod lower;
mod number;
mod query;
mod revealed;
mod schema;
mod scheme;
mod select;
mod shape;
mod signed;
mod statistic;
mod strand;
mod table;
mod value;
mod verifier;

pub use answer::{Answer, Group, Row};
pub use argument::{Argument, Check, Step};
pub use circuit::{Bounds, Circuit, Gate, Wire};
pub use error::{Error, Obstacle, Part};
pub use num_rational::BigRational;
pub use number::Number;
pub use query::Query;
pub use schema::{Column, Kind, Schema};
pub use scheme::TableScheme;
pub use select::{
    Aggregate, Comparison, Expression, Formula, Function, PairStatistic, Predicate, PrivateClaim,
    Select, Statistic, Value,
};
pub use shape::{KeyDigit, Shape};
pub use signed::{SignedTable, TableId, TableProof, kind};
pub use statistic::Sums;
pub use strand::{Digits, Input, LIVE, MISSING, Strands};
pub use table::{Cells, Table};
pub use verifier::TableVerifier;
