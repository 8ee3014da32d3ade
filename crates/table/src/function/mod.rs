//! From a function's text to the programs that are proved, and from their outputs to the result.

mod expression;
mod lower;
mod parse;
mod plan;
mod question;
mod statistic;
#[cfg(test)]
mod tests;

pub use self::parse::Function;
pub use self::plan::{Answer, Claim, Finish, Weights};
pub use self::question::Question;
