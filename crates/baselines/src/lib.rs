//! Baselines for homomorphic signatures: a plain signature, and signed power sums.
