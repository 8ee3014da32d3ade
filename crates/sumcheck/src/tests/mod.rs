//! Provers that cheat, and what a proof hides. They need the crate's inner parts.

mod cases;
mod cheat;
pub(crate) mod forge;
mod forgeries;
mod hiding;
mod hostile;
pub(crate) mod keys;
mod parts;
mod queries;
mod simulator;
pub(crate) mod sql;

hs_harness::conformance!(conformance, crate::Sumcheck::default());
hs_harness::table_conformance!(table_conformance, crate::Sumcheck::default());
