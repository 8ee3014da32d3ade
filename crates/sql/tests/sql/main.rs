//! SQL, from its text to its rows.

mod answers;
mod duckdb;
mod proofs;
mod random;
mod refusals;
mod text;
mod v1;
