//! Conformance tests and measurement for any homomorphic signature scheme.
