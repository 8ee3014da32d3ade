//! The BF11 homomorphic signature for polynomials (insecure at every size).
