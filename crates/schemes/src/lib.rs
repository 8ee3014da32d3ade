//! The list of built-in homomorphic signature schemes.
