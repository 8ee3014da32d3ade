//! Conformance tests and measurement for any homomorphic signature scheme.

pub mod conformance;
#[cfg(feature = "measure")]
pub mod measure;
