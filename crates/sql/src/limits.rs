//! The most that a query's text may hold. [`hs_query::limits`] has those on what it computes.

/// Bytes of text.
pub const BYTES: usize = 65_536;
/// Levels of brackets, `CASE`, `NOT` and signs inside each other.
pub const NESTING: usize = 24;
/// Words and operators from one comma to the next, which bounds the depth of the syntax tree.
pub const CHAIN: usize = 1000;
/// Digits of a constant, with the zeros that its exponent stands for.
pub const DIGITS: usize = 500;
