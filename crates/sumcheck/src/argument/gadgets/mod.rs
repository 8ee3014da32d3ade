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
//! | `tally` | Each group has the sums of its rows |
//! | `lookup` | A row has the numbers of the row with its key in another frame |
//! | `pairs` | A frame has just the pairs of a join |
//! | `order` | One row comes before another |
//! | `cut` | Which rows a filter, `OFFSET` and `LIMIT` leave |
//! | `rank` | A cell is an order statistic of its group |
//! | `output` | A row of the answer has its outputs |

pub(super) mod cut;
mod distinct;
mod floor;
mod integer;
pub(super) mod lookup;
pub(crate) mod matching;
pub(super) mod order;
pub(super) mod output;
pub(super) mod pairs;
mod range;
mod rank;
mod sign;
pub(super) mod tally;
mod zero;

pub(crate) use integer::Int;
