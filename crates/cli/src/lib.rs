//! Verifiable statistics on CSV files with homomorphic signatures.
