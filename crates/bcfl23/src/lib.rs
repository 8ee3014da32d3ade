//! The BCFL23 homomorphic signature for circuits of any depth.
