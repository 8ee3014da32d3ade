//! Proving with an evaluation key of format version 1, which has no verifying key.
//!
//! Its fingerprint does not cover it, and it has no point of G2 to check its bases against. All that
//! vouches for them is the signer's commitments. Those fix `[h]₁`, since nobody else knows their
//! blinds. They fix the other bases only along the signed data, so someone who can guess part of
//! that can still alter a key unnoticed. `EvaluationKey::with_verifying_key` closes the gap.

use hs_core::{Error, EvaluationKey};
use hs_curve::G1Projective;

use crate::{Sumcheck, certificate::Certificate, proof::Ending};

/// Refuses to finish a proof unless the data was signed under a key of this version, and the key's
/// bases give the signer's commitment to the vector that is about to be opened. `seal` is that of
/// the data at hand.
pub(crate) fn check_against_signed(
    key: &EvaluationKey<Sumcheck>,
    certificate: &Certificate,
    seal: [u8; 32],
    ending: &Ending,
) -> Result<(), Error> {
    let opened = ending.opened.as_ref().expect("the prover has the vector");
    let bases = &key.material().commitment;
    let recomputed = bases.commit(ending.point.len(), &opened.vector, opened.blind)?;
    let advice: G1Projective = ending.advice.iter().map(|(point, weight)| point * weight).sum();
    if seal != certificate.seal.0 || recomputed != advice + ending.signed.commitment {
        let fault = "the evaluation key does not fit the signed data, so one of them was altered; \
                     get both again from the signer";
        return Err(Error::Malformed(fault.into()));
    }
    Ok(())
}
