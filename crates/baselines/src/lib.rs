//! What a user would pick instead of a general homomorphic signature.
//!
//! [`Plain`] signs the dataset and sends all of it. [`PowerSums`] signs each value's powers with a
//! linearly homomorphic signature, which is enough for a mean or a variance.
//!
//! ```
//! use hs_baselines::PowerSums;
//! use hs_core::{DatasetId, Limits, Program, Scheme, rng};
//!
//! // The keys do not grow with the limits.
//! let scheme = PowerSums::default();
//! let keys = scheme.keygen(&Limits::new(1 << 30, i64::MIN..=i64::MAX), &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"depths", &[-3, 1, 5], &mut rng::system())?;
//!
//! let program = Program::variance(3)?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//! scheme.verify(&keys.verifying, &DatasetId::new("depths", 3), &program, &result, &proof)?;
//! assert_eq!(result, [35.into(), 9.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod plain;
mod plain_table;
mod power_sums;

pub use plain::Plain;
pub use power_sums::PowerSums;
