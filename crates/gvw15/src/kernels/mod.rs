//! Word-size arithmetic, compiled for each instruction set and chosen at run time.
//!
//! Every kernel gives the same result on every instruction set.

// Vector instructions are called through `unsafe`, in `simd` and `x86` only.
#![allow(unsafe_code)]

mod gemm;
mod modulus;
mod ntt;
mod passes;
mod simd;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use gemm::{EXACT_BITS, integer_product, lower_triangular_product};
pub use modulus::Modulus;
pub use ntt::Ntt;
pub(crate) use passes::{extremes, split_digit, squared_norm};
#[cfg(test)]
pub(crate) use simd::FORCED;
pub use simd::Simd;

/// A modulus of at most this many bits can use 52-bit vector multiplication.
pub(crate) const NARROW_BITS: u32 = 50;

/// Zeroed words that start on a cache line, so that no vector straddles two.
#[derive(Debug)]
pub struct Aligned {
    words: Vec<i64>,
    start: usize,
}

impl Aligned {
    const SLACK: usize = 7;

    /// A buffer of `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let words = vec![0; len + Self::SLACK];
        Self { start: words.as_ptr().align_offset(64).min(Self::SLACK), words }
    }
}

impl std::ops::Deref for Aligned {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.words[self.start..][..self.words.len() - Self::SLACK]
    }
}

impl std::ops::DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [i64] {
        let len = self.words.len() - Self::SLACK;
        &mut self.words[self.start..][..len]
    }
}

impl zeroize::Zeroize for Aligned {
    fn zeroize(&mut self) {
        self.words.as_mut_slice().zeroize();
    }
}
