//! The two parties to an argument, and the steps that end every proof: the constraints on the
//! secrets are shown all at once, and one commitment is opened.

#[cfg(feature = "prover")]
mod prover;
mod verifier;

use hs_curve::{G1Affine, Scalar};
#[cfg(feature = "prover")]
pub(crate) use prover::Prover;
pub(crate) use verifier::{Replay, Replayed};

use crate::{commitment::Opened, grid::Combination, secrets::Secret};

/// Where an argument ends: the vector under `Σ M + Σ weight·point` is `value` at `point`.
pub(crate) struct Ending {
    /// Each `M`, with the number of its signing and the tag that shows it to be the signer's.
    pub signed: Vec<(usize, Combination)>,
    /// The prover's own commitments, each with its weight.
    pub advice: Vec<(G1Affine, Scalar)>,
    pub point: Vec<Scalar>,
    pub value: Secret,
    /// The vector, which only the prover has.
    pub opened: Option<Opened>,
}
