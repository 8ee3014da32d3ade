//! A linearly homomorphic signature on vectors of BLS12-381 points.
