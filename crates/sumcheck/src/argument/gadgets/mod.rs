//! The gadgets. Each file has one's constraints, the advice that meets them, and its tests.
//!
//! | gadget | shows |
//! |---|---|
//! | `range` | A number is a bit, or has so many bits |
//! | `integer` | An equation over the integers, which may pass the field's order |
//! | `sign` | Whether an integer is negative |
//! | `zero` | Whether a number is zero |
//! | `floor` | A quotient or a square root, rounded down |
//! | `matching` | Two frames have the same sums for every key |
//! | `distinct` | No two rows have one key |
//! | `order` | One row comes before another |
//! | `cut` | Which groups `HAVING`, `OFFSET` and `LIMIT` leave |
//! | `rank` | A cell is an order statistic of its group |
//! | `output` | A row of the answer is that of its group |

pub(super) mod cut;
pub(super) mod distinct;
mod floor;
mod integer;
pub(crate) mod matching;
pub(super) mod order;
pub(super) mod output;
mod range;
pub(super) mod rank;
mod sign;
mod zero;

pub(crate) use integer::Int;
