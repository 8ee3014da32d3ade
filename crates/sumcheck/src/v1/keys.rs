//! Proving with an evaluation key of format version 1, which has no verifying key.
//!
//! Its fingerprint does not cover it, and it has no point of G2 to check its bases against. All that
//! vouches for them is the signer's commitments. Those fix `[h]₁`, since nobody else knows their
//! blinds. They fix the other bases only along the signed data, so those of the padding, for one,
//! can be altered together unnoticed. `EvaluationKey::with_verifying_key` closes the gap.

use hs_core::{Error, EvaluationKey};
use hs_curve::G1Projective;

use crate::{Sumcheck, certificate::misfit, proof::Ending};

/// Refuses to finish a proof under such a key unless its bases give the signer's commitment to the
/// vector that is about to be opened.
pub(crate) fn check_bases(key: &EvaluationKey<Sumcheck>, ending: &Ending) -> Result<(), Error> {
    if key.verifying_key().is_some() {
        return Ok(());
    }
    let opened = ending.opened.as_ref().expect("the prover has the vector");
    let bases = &key.material().commitment;
    let recomputed = bases.commit(ending.point.len(), &opened.vector, opened.blind)?;
    let advice: G1Projective = ending.advice.iter().map(|(point, weight)| point * weight).sum();
    let signed: G1Projective =
        ending.signed.iter().map(|(_, sum)| G1Projective::from(sum.commitment)).sum();
    if recomputed != advice + signed {
        return Err(misfit());
    }
    Ok(())
}
