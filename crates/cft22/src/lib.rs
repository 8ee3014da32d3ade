//! The CFT22 homomorphic signature for polynomials.
