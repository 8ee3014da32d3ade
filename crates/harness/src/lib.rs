//! Conformance tests and measurement for any homomorphic signature scheme.
//!
//! One line in a scheme's tests, `hs_harness::conformance!(name, MyScheme::default());`, runs the
//! whole suite. Each check is also a function:
//!
//! ```
//! use hs_baselines::Plain;
//!
//! hs_harness::conformance::wrong_results(&Plain::default())?;
//! # Ok::<(), hs_harness::conformance::Failure>(())
//! ```
//!
//! The feature `measure` adds the benchmark and its report, and `tables` the standard workloads
//! of a scheme for tables.
#![forbid(unsafe_code)]

pub mod conformance;
#[cfg(any(feature = "measure", feature = "tables"))]
mod data;
#[cfg(feature = "measure")]
pub mod measure;
#[cfg(feature = "tables")]
pub mod tables;
