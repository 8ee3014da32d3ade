//! Signing: `Uᵢ` is a preimage of `Vᵢ − xᵢ·G`.

use hs_core::implement::Signing;
use hs_core::{SigningKey, progress::Stage, rng::Seed, wire::ByteArray};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::Gvw15;
use crate::certificate::{Binding, Certificate, Labels};
use crate::keys::Signer;
use crate::packed::Packed;
use crate::trapdoor::Trapdoor;

/// The signature on one value: a short `m × rk` matrix `U` with `A·U + x·G = V`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Signature(pub(crate) Packed);

pub(crate) fn sign(
    key: &SigningKey<Gvw15>,
    signing: &Signing,
    values: &[i64],
) -> (Certificate, Vec<Signature>) {
    let (parameters, seed) = (&key.material().parameters, signing.seed());
    let progress = Stage::start("signing", values.len() as u64);
    let fresh;
    let (trapdoor, certificate) = match &key.material().signer {
        Signer::Salted(trapdoor) => {
            (&**trapdoor, Certificate(Binding::Salted(ByteArray(seed.bytes("salt")))))
        }
        Signer::Amortised(certifier) => {
            let public;
            (fresh, _, public) = Trapdoor::generate(parameters, seed);
            (&fresh, certifier.certify(key.fingerprint(), signing.dataset(), public))
        }
    };
    let labels = Labels::of(key.fingerprint(), signing.dataset(), &certificate);
    let sampling = Zeroizing::new(seed.bytes::<32>("sampling"));
    let signatures = values.par_iter().enumerate().map(|(slot, &x)| {
        let mut target = labels.get(parameters, slot);
        parameters.add_gadget(&mut target, parameters.ring().modulus().mul(x, -1));
        let seed = Seed::derive("hs 1 gvw15 slot", &[&*sampling, &(slot as u64).to_le_bytes()]);
        let u = trapdoor.preimage(&target, &seed);
        progress.advance(1);
        Signature(Packed::new(parameters.ring(), &u))
    });
    (certificate, signatures.collect())
}
