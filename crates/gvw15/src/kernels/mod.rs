//! Word-size arithmetic, compiled for each instruction set and chosen at run time.
//!
//! Every kernel gives the same result on every instruction set.

// Vector instructions are called through `unsafe`, in `simd`, `residues`, `reals` and `x86` only.
#![allow(unsafe_code)]

mod gemm;
mod lanes;
mod modulus;
mod ntt;
mod passes;
#[cfg(target_arch = "x86_64")]
mod reals;
mod residues;
mod simd;
#[cfg(test)]
mod tests;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use gemm::{EXACT_BITS, integer_product, lower_triangular_product};
pub use modulus::Modulus;
pub use ntt::Ntt;
pub(crate) use passes::{extremes, split_digit, squared_norm, unpack};
#[cfg(test)]
pub(crate) use simd::FORCED;
pub use simd::Simd;
pub use words::Words;

/// A modulus of at most this many bits can use 52-bit vector multiplication, or doubles.
pub(crate) const NARROW_BITS: u32 = 50;
