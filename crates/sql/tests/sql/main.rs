//! SQL, from its text to its rows.

mod answers;
mod database;
mod duckdb;
mod everyday;
mod faults;
mod parts;
mod proofs;
mod random;
mod refusals;
mod text;
mod v1;
