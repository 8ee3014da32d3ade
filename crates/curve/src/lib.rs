//! Batched BLS12-381 kernels for homomorphic signatures.
