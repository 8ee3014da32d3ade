//! The two parties to an argument, and the steps that end every proof: the constraints on the
//! secrets are shown all at once, and the commitments are opened.

#[cfg(feature = "prover")]
mod prover;
mod verifier;

use hs_curve::{G1Affine, Scalar};
#[cfg(feature = "prover")]
pub(crate) use prover::Prover;
pub(crate) use verifier::{Replay, Replayed};

use crate::{commitment::Opened, grid::Combination, secrets::Secret};

/// Where an argument ends.
pub(crate) struct Ending {
    /// For the dataset or for each table, the tags that show each `M` to be a signer's.
    pub signed: Vec<Combination>,
    /// At least one.
    pub openings: Vec<Opening>,
}

/// That the vector under `Σ weight·point` is `value` at `point`.
pub(crate) struct Opening {
    /// A signing under whose key that is.
    pub key: usize,
    /// Each `M`, and each of the prover's own commitments, with its weight.
    pub terms: Vec<(G1Affine, Scalar)>,
    pub point: Vec<Scalar>,
    pub value: Secret,
    /// The vector, which only the prover has.
    pub opened: Option<Opened>,
}

impl Ending {
    /// That of an argument about one signing, whose `M` is opened together with some `advice`.
    pub fn of_one(
        signed: Combination,
        mut advice: Vec<(G1Affine, Scalar)>,
        (point, value): (&[Scalar], Secret),
        opened: Option<Opened>,
    ) -> Self {
        advice.extend(signed.sums.iter().map(|sum| (sum.commitment, Scalar::from(1))));
        let opening = Opening { key: 0, terms: advice, point: point.to_vec(), value, opened };
        Self { signed: vec![signed], openings: vec![opening] }
    }
}
