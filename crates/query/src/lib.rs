//! Queries on signed tables, with no SQL and no curve.
//!
//! A [`Table`] is typed columns under a public [`Schema`]. A [`Select`] compiles to a [`Query`]
//! whose size ignores the number of rows. A [`TableScheme`] signs the table once, and proves the
//! [`Answer`] to any query. A query on several tables starts from a [`relation::Request`]. A table may
//! be [parts](TablePart) that were signed apart, and a [`crew`] of machines may hold them.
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
//! assert_eq!(format!("{}: {}", rows[0][0], rows[0][1]), "east: 10.75");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To implement a scheme, see [`TableScheme`] and [`implement`]. A succinct one proves a query's
//! [`plan`] about the table's [`Strands`].
#![forbid(unsafe_code)]

mod answer;
mod calendar;
mod circuit;
mod column;
mod compile;
pub mod crew;
mod error;
mod evaluate;
pub mod implement;
mod labels;
pub mod limits;
mod lower;
mod number;
mod parts;
pub mod plan;
mod query;
pub mod relation;
mod schema;
mod scheme;
mod select;
mod signed;
mod statistic;
mod strand;
mod table;
mod unfold;
pub mod v1;
mod value;
mod verifier;

pub use answer::Answer;
pub use calendar::Field;
pub use circuit::{Bounds, Circuit, Gate, Wire};
pub use column::{Column, Kind};
pub use error::{Error, Obstacle, Part};
pub use num_rational::BigRational;
pub use number::Number;
pub use parts::{HeldPart, Holding, ServedPart, TablePart};
pub use query::Query;
pub use schema::Schema;
pub use scheme::TableScheme;
pub use select::{
    Aggregate, Comparison, Direction, Expression, Formula, Function, PairStatistic, Predicate,
    Select, Statistic, Value,
};
pub use signed::{SignedTable, TableId, TableProof, kind, signing_fingerprint};
pub use statistic::Sums;
pub use strand::{Digits, Input, LIVE, MISSING, Strands};
pub use table::{Cells, Table};
pub use value::{LABEL_BITS, label_number};
pub use verifier::TableVerifier;
