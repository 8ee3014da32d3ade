//! From a function's text to the programs that are proved, and from their outputs to the result.

mod call;
mod expression;
mod lower;
mod parse;
mod plan;
mod statistic;
mod summed;
#[cfg(test)]
mod tests;

pub use self::call::Call;
pub use self::parse::Function;
pub use self::plan::{Figure, Finish, Weights};
