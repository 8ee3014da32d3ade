//! A function, from its text to the sums that are proved, and from those to its value.
//!
//! 1. [`Function`] parses a statistic's name or a polynomial into a list of sums.
//! 2. [`Call`] chooses its columns and weights.
//! 3. On a table, the sums become a query (`summed`) or programs (`lower`).
//! 4. [`Finish`] turns the proved sums into the value, in exact arithmetic.

mod call;
mod expression;
mod finish;
mod fraction;
mod lower;
mod parse;
mod statistic;
mod summed;
#[cfg(all(test, feature = "full"))]
mod tests;
mod weights;

pub use self::call::Call;
pub use self::finish::Finish;
#[cfg(feature = "full")]
pub use self::finish::{Fraction, StoredWeights};
#[cfg(feature = "full")]
pub use self::fraction::unit;
pub use self::parse::Function;
pub use self::weights::{Weights, WeightsSummary};
