//! One trait for homomorphic signatures.
//!
//! A signer signs a dataset of integers once. An untrusted server evaluates a [`Program`] on it and
//! derives a [`Proof`]. Anyone with the verifying key checks the result without the data.
//!
//! ```
//! use hs_core::{DatasetId, Error, Program, Scheme, rng};
//!
//! /// All three parties, for any scheme.
//! fn proved_sum<S: Scheme>(scheme: &S, values: &[i64]) -> Result<hs_core::BigInt, Error> {
//!     let program = Program::weighted_sum(&vec![1; values.len()])?;
//!     let limits = scheme.limits_for(&program, 0..=255)?;
//!     let keys = scheme.keygen(&limits, &mut rng::system())?;
//!     let signed = scheme.sign(&keys.signing, b"readings", values, &mut rng::system())?;
//!
//!     let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//!
//!     let dataset = DatasetId::new("readings", values.len());
//!     scheme.verify(&keys.verifying, &dataset, &program, &result, &proof)?;
//!     Ok(result[0].clone())
//! }
//!
//! assert_eq!(Program::variance(3)?.evaluate(&[1, 2, 3])?, [14.into(), 36.into()]);
//! # Ok::<(), Error>(())
//! ```
//!
//! **A scheme hides the data from verifiers only if its [`Description::hiding`] says so.** Other
//! proofs hold deterministic functions of the values, against which a verifier can test guesses.
//!
//! All that the parties exchange has an [`Encoding`]: keys, signed datasets, programs, results and
//! proofs. So has a [`Prepared`], from which a verifier can work without the key or the program.
//!
//! To implement a scheme, see [`Scheme`] and [`implement`].
#![forbid(unsafe_code)]

mod abilities;
pub mod cpu;
mod dataset;
mod description;
pub mod envelope;
mod error;
mod fingerprint;
pub mod implement;
mod keys;
mod limits;
mod open;
mod prepared;
pub mod program;
pub mod progress;
mod proof;
mod result;
pub mod rng;
mod scheme;
mod v1;
mod verifiable;
pub mod wire;

pub use dataset::{DatasetId, SignedDataset};
pub use description::{Description, FunctionClass, Security};
pub use envelope::Encoding;
pub use error::{Error, Rejection};
pub use fingerprint::Fingerprint;
pub use keys::{EvaluationKey, KeyInfo, Keys, SigningKey, VerifyingKey};
pub use limits::{Limit, Limits};
pub use num_bigint::BigInt;
pub use open::{OpenDataset, SignedValue};
pub use prepared::Prepared;
pub use program::Program;
pub use proof::Proof;
pub use scheme::Scheme;
pub use verifiable::Verifiable;
