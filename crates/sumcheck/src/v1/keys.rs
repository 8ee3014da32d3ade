//! Proving with an evaluation key of format version 1, which has no verifying key.
//!
//! Its fingerprint does not cover it, and it has no point of G2 to check its bases against. All that
//! vouches for them is the signer's commitments. Those fix `[h]₁`, since nobody else knows their
//! blinds. They fix the other bases only along the signed data, so those of the padding, for one,
//! can be altered together unnoticed. `EvaluationKey::with_verifying_key` closes the gap.

use hs_core::{Error, EvaluationKey};
use hs_curve::G1Projective;

use crate::{
    Sumcheck,
    certificate::misfit,
    proof::{Ending, Opening},
};

/// Refuses to finish a proof under such a key unless its bases give the signer's commitment to the
/// vector that is about to be opened.
pub(crate) fn check_bases(key: &EvaluationKey<Sumcheck>, ending: &Ending) -> Result<(), Error> {
    if key.verifying_key().is_some() {
        return Ok(());
    }
    for Opening { terms, point, opened, .. } in &ending.openings {
        let opened = opened.as_ref().expect("the prover has the vector");
        let own = key.material().commitment.commit(point.len(), &opened.vector, opened.blind)?;
        if own != terms.iter().map(|(point, weight)| point * weight).sum::<G1Projective>() {
            return Err(misfit());
        }
    }
    Ok(())
}

/// Refuses such a key beside another signer's, whose rows it could give away.
pub(crate) fn require_auditable(key: &EvaluationKey<Sumcheck>) -> Result<(), Error> {
    let why = "an evaluation key of format version 1 cannot be checked in full, so it serves beside \
               other signers' keys only together with its verifying key";
    key.verifying_key().map(drop).ok_or_else(|| Error::Malformed(why.into()))
}
