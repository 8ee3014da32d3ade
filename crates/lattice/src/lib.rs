//! What the lattice schemes share: discrete Gaussians, the negacyclic FFT, bit packing and
//! hardness estimates.
//!
//! ```
//! use hs_lattice::{Coins, DiscreteGaussian, ETA, packing};
//! # use rand_core::SeedableRng;
//! # let rng = chacha20::ChaCha20Rng::seed_from_u64(1);
//!
//! let mut coins = Coins::new(rng);
//! let mut rounded = [0; 3];
//! DiscreteGaussian::new(ETA)?.fill_around(&mut coins, &[0.5, -70.25, 1e3], &mut rounded)?;
//!
//! let mut bytes = Vec::new();
//! packing::pack(&rounded, 11, &mut bytes)?;
//! assert_eq!(bytes.len(), 5);
//! assert_eq!(packing::unpack::<i64>(&bytes, 11, 3)?, rounded);
//! # Ok::<(), hs_lattice::Error>(())
//! ```
//!
//! Every width is a standard deviation. All arithmetic is IEEE 754 binary64 in a fixed order, with
//! no fused operations and no calls to the platform's libm, so a seeded generator gives the same
//! output on every CPU.
//!
//! The samplers are variable-time: they reject, and they index tables with secret bits.

#![forbid(unsafe_code)]

mod coins;
mod error;
pub mod estimate;
mod fft;
mod gaussian;
mod normal;
pub mod packing;

pub use coins::Coins;
pub use error::Error;
pub use fft::{Complex, Fft};
pub use gaussian::DiscreteGaussian;

/// The width η that smooths the integers.
///
/// By Poisson summation, the mass of a Gaussian of this width on `c + Z` varies with `c` by a
/// factor within `1 ± 2·exp(−2π²η²)`, which is `1 ± 2⁻⁹¹`.
pub const ETA: f64 = 1.8;

/// The integer nearest to `x`, with ties to even, for `|x| < 2⁵¹`. Other inputs give an
/// unspecified integer.
///
/// Unlike [`f64::round`], it vectorises on every target.
#[inline]
pub fn round(x: f64) -> i64 {
    // Floats in [2⁵², 2⁵³) are the consecutive integers, so the sum rounds and its bits count.
    const OFFSET: f64 = (3u64 << 51) as f64;
    (x + OFFSET).to_bits().wrapping_sub(OFFSET.to_bits()) as i64
}
