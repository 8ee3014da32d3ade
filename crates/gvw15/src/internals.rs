//! Parts of the scheme for this project's benchmarks and oracle tests. They are not a stable API.

pub use crate::kernels::{Aligned, Modulus, Ntt, Simd};
pub use crate::matrix::Matrix;
