//! Parts of the scheme for this project's benchmarks and oracle tests. They are not a stable API.

pub use crate::kernels::{Modulus, Ntt, Simd, Words};
pub use crate::matrix::Matrix;
