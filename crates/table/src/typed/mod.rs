//! Tables under a [`TableScheme`](hs_query::TableScheme), which signs typed columns and proves
//! queries.

mod backend;
mod convert;
pub mod files;
mod range;
pub mod steps;

pub use self::backend::TypedBackend;
pub use self::convert::convert;
pub use self::range::Range;
