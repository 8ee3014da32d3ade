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
//! The feature `measure` adds the benchmark and its report.
#![forbid(unsafe_code)]

pub mod conformance;
#[cfg(feature = "measure")]
pub mod measure;
