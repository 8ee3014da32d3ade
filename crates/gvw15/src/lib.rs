//! GVW15, the leveled fully homomorphic signature of Gorbunov, Vaikuntanathan and Wichs, over plain
//! matrices and over the ring `R_q = Z_q[X]/(X^N + 1)`.
//!
//! ```
//! use hs_core::{DatasetId, Program, Scheme, rng};
//! use hs_gvw15::Gvw15;
//!
//! let (scheme, program) = (Gvw15::default(), Program::variance(3)?);
//! let keys = scheme.keygen(&scheme.limits_for(&program, 0..=255)?, &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"readings", &[1, 2, 3], &mut rng::system())?;
//!
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//! assert_eq!(result, [14.into(), 36.into()]);
//!
//! scheme.verify(&keys.verifying, &DatasetId::new("readings", 3), &program, &result, &proof)?;
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! # Equations
//!
//! The public matrix `A = [Ā | G − Ā·T]` has the short trapdoor `T`, where `G` is the gadget matrix.
//! Slot `i` of a dataset has a uniform label `Vᵢ`, and the signature on `xᵢ` is a short `Uᵢ` with
//!
//! ```text
//! A·Uᵢ + xᵢ·G = Vᵢ.
//! ```
//!
//! Sums of such equations hold again, and so do products, with `U = x₂·U₁ + U₂·G⁻¹(V₁)` and
//! `V = V₂·G⁻¹(V₁)`. The server runs a program on the `U` side, and the verifier on the `V` side.
//! Each gate makes `U` longer. The verifier bounds its norm by a budget fixed with the key, and a
//! program that could exceed the budget is refused before any work.
//!
//! # Deviations from the paper
//!
//! The paper is at <https://doi.org/10.1145/2746539.2746576>, and `SECURITY.md` says what has not
//! been checked. The ring instance, the samplers, the column proofs, the noise estimate and the
//! parameters are this project's own. Signing is variable-time, and proofs do not hide the data.

pub mod boolean;
mod certificate;
mod circuit;
mod evaluate;
mod gadget;
#[doc(hidden)]
pub mod internals;
mod kernels;
mod keys;
mod matrix;
mod packed;
mod parameters;
mod prepared;
mod ring;
mod scheme;
mod sign;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod trapdoor;
mod verify;

pub use evaluate::compose;
pub use hs_lattice::estimate::Hardness;
pub use parameters::Parameters;
pub use scheme::{Gvw15, Preset};

use crate::certificate::Certificate;
use crate::evaluate::Witness;
use crate::keys::{Public, Secret};
use crate::prepared::Precomputed;
use crate::sign::Signature;

/// Key generation refuses limits under which a signed dataset could be larger than this.
pub const MAX_DATASET_BYTES: u64 = 3_000_000_000;

/// A program is refused if its outputs and shared wires would take more memory than this at once.
pub const MAX_WORKING_BYTES: u64 = 1_000_000_000;

/// What every preset but `toy` reaches.
const SECURITY_BITS: u32 = 128;

const TOY_FAULT: &str = "the toy size has dimension 16, and a norm bound that lets anyone forge";
