//! What is left of format version 1: its evaluation keys still prove, and its proofs of queries
//! still verify.

#[cfg(feature = "prover")]
mod keys;
mod query;

#[cfg(feature = "prover")]
pub(crate) use keys::{check_bases, require_auditable};
pub(crate) use query::replay;
