//! Batched BLS12-381 kernels over blstrs and blst, run in parallel on rayon's current pool.
//!
//! ```
//! use hs_curve::{FixedBase, G1Affine, Scalar, Weight, traits::*};
//!
//! // A table of [0]₁, [1]₁, …, [99]₁, and 3·[5]₁ − [7]₁ from it.
//! let base = FixedBase::<G1Affine>::generator(100);
//! let table = base.table_vartime(100, |start| (start as u64..).map(Scalar::from));
//! let sum = table.combine_vartime(&[(5, 3), (7, -1)], |_, &(i, w)| (i, Weight::from(w)))?;
//! assert_eq!(sum, G1Affine::generator() * Scalar::from(8));
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! Points are added and read many at a time with AVX-512 IFMA, and those of G1 with AVX2 too, as
//! far as [`hs_core::cpu`] allows.
//!
//! A function with `vartime` in its name branches, and reads memory, according to its scalars.

mod affine;
mod decode;
mod field;
mod fixed_base;
#[cfg(target_arch = "x86_64")]
mod fma;
#[cfg(target_arch = "x86_64")]
mod ifma;
mod lanes;
mod msm;
mod pairing;
mod point;
mod scalar;
mod straus;
mod table;
mod weight;
mod wide;
mod wire;

pub use affine::{Adder, normalize};
pub use blstrs::{G1Affine, G1Projective, G2Affine, G2Projective, Scalar};
pub use fixed_base::FixedBase;
pub use lanes::{LANES, LaneWork, ScalarLanes, with_lanes};
pub use msm::{msm_repeating_vartime, msm_vartime};
pub use pairing::PairingCheck;
pub use point::{Compressed, Point};
pub use scalar::{SecretScalar, lift, modulus, reduce, signed};
pub use table::PointTable;
pub use weight::Weight;
pub use wide::{Multiplier, WideSum};
pub use wire::{Checked, PublicScalar};

/// The traits that give points and scalars their methods.
pub mod traits {
    pub use ff::{BatchInvert, Field};
    pub use group::{Curve, CurveAffine, Group};
}

/// A conservative rating of BLS12-381, which was designed for 128 bits before the number field
/// sieve improved.
pub const SECURITY_BITS: u32 = 100;
