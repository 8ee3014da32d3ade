//! Homomorphic signatures from additive functional commitments.
