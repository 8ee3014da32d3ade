//! Conformance tests and measurement for any homomorphic signature scheme.

#[cfg(feature = "measure")]
pub mod measure;
