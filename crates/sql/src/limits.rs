//! The most that a query's text may hold. [`hs_query::limits`] has those on what it computes.

/// Bytes of text.
pub const BYTES: usize = 65_536;
/// Levels of brackets, `CASE`, `NOT` and signs inside each other.
pub const NESTING: usize = 24;
/// Words and operators from one comma to the next, which bounds the depth of the syntax tree.
pub const CHAIN: usize = 1000;
/// Digits of a constant, with the zeros that its exponent stands for.
pub const DIGITS: usize = 500;
/// Outputs, and again keys of `ORDER BY`.
pub const OUTPUTS: usize = 512;
/// Bytes of outputs, `HAVING` and `ORDER BY`, with each alias and each subject of `IN` written out.
pub const WRITTEN_OUT: usize = 1 << 20;
/// Bits in the numbers that one output adds or multiplies, taken together.
pub const OUTPUT_BITS: usize = 32_768;
/// Terms in one output with its sums of square roots multiplied out. A quotient of two such sums
/// counts as their product.
pub const ROOT_TERMS: usize = 64;
/// Those terms times the bits of the output.
pub const ROOT_BITS: usize = 1 << 18;
