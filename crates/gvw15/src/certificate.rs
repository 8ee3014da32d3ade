//! What ties signatures to one signing of one dataset: a salt, or a certified matrix `A`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use hs_core::rng::{Seed, hash};
use hs_core::{DatasetId, Error, Fingerprint, Rejection, Scheme, wire::ByteArray};
use ml_dsa::{Keypair, MlDsa65, Signature, Signer, SigningKey, Verifier, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::circuit::Plan;
use crate::matrix::Matrix;
use crate::trapdoor::PackedPublic;
use crate::{Gvw15, Parameters};

const SIGNATURE_LEN: usize = 3309;

/// A fresh salt, or in the amortised mode the dataset's own matrix `A` with its ML-DSA signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Certificate(pub(crate) Binding);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Binding {
    Salted(ByteArray<32>),
    Amortised(PackedPublic, Box<ByteArray<SIGNATURE_LEN>>),
}

/// The matrices `Vᵢ` that signatures open.
pub(crate) struct Labels(Seed);

impl Labels {
    /// Those of the amortised mode, which serve every dataset.
    pub fn fixed(key: Fingerprint) -> Self {
        Self(Seed::derive("hs 1 gvw15 fixed labels", &[key.as_bytes()]))
    }

    pub fn of(key: Fingerprint, dataset: &DatasetId, certificate: &Certificate) -> Self {
        match &certificate.0 {
            Binding::Salted(salt) => {
                let identity = dataset.digest(Gvw15::NAME, key);
                Self(Seed::derive("hs 1 gvw15 salted labels", &[&identity, &salt.0]))
            }
            Binding::Amortised(..) => Self::fixed(key),
        }
    }

    pub fn get(&self, parameters: &Parameters, slot: usize) -> Matrix {
        let stream = self.0.stream("", slot as u64);
        parameters.ring().uniform(parameters.rank(), parameters.width(), stream)
    }

    /// [`Self::get`] for one run of `plan`. Expanding a label is slow, so those that it reads
    /// again are kept, as far as 16 MB go.
    pub fn for_run(&self, parameters: &Parameters, plan: &Plan) -> impl Fn(usize) -> Matrix + Sync {
        const KEPT_WORDS: usize = 1 << 21;
        let words = parameters.rank() * parameters.width() * parameters.ring().degree();
        let slots = plan.reread_slots().take(KEPT_WORDS / words);
        let kept: BTreeMap<_, _> = slots.map(|slot| (slot, OnceLock::new())).collect();
        move |slot| match kept.get(&slot) {
            Some(label) => label.get_or_init(|| self.get(parameters, slot)).clone(),
            None => self.get(parameters, slot),
        }
    }
}

/// The `t` of column proofs, if the key has them. It is never read from a proof: `t = 0` would
/// prove anything.
pub(crate) fn column_target(parameters: &Parameters, key: Fingerprint) -> Option<Matrix> {
    parameters.column_proofs().then(|| {
        let stream = Seed::derive("hs 1 gvw15 column target", &[key.as_bytes()]).stream("", 0);
        parameters.ring().uniform(parameters.rank(), 1, stream)
    })
}

fn message(key: Fingerprint, dataset: &DatasetId, matrix: &PackedPublic) -> [u8; 32] {
    let parts = [dataset.digest(Gvw15::NAME, key), hs_core::envelope::digest(matrix)];
    hash("hs 1 gvw15 certificate", &[&parts[0], &parts[1]])
}

/// The long-term secret of the amortised mode.
pub(crate) struct Certifier(Box<SigningKey<MlDsa65>>);

impl Certifier {
    pub fn new(seed: &ByteArray<32>) -> Self {
        Self(Box::new(SigningKey::from_seed((&seed.0).into())))
    }

    pub fn public_bytes(&self) -> ByteArray<{ CertifierKey::LEN }> {
        ByteArray(self.0.verifying_key().encode().into())
    }

    pub fn certify(
        &self,
        key: Fingerprint,
        dataset: &DatasetId,
        matrix: PackedPublic,
    ) -> Certificate {
        let signature = self.0.sign(&message(key, dataset, &matrix));
        Certificate(Binding::Amortised(matrix, Box::new(ByteArray(signature.encode().into()))))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CertifierKey(Box<VerifyingKey<MlDsa65>>);

impl CertifierKey {
    pub const LEN: usize = 1952;

    pub fn new(bytes: &ByteArray<{ Self::LEN }>) -> Self {
        Self(Box::new(VerifyingKey::decode((&bytes.0).into())))
    }

    pub fn to_bytes(&self) -> ByteArray<{ Self::LEN }> {
        ByteArray(self.0.encode().into())
    }

    /// The matrix that the signer certified for `dataset`.
    pub fn check<'a>(
        &self,
        key: Fingerprint,
        dataset: &DatasetId,
        certificate: &'a Certificate,
    ) -> Result<&'a PackedPublic, Error> {
        let Binding::Amortised(matrix, signature) = &certificate.0 else {
            return Err(Rejection::Certificate.into());
        };
        let signed = Signature::decode((&signature.0).into())
            .is_some_and(|s| self.0.verify(&message(key, dataset, matrix), &s).is_ok());
        Rejection::Certificate.unless(signed)?;
        Ok(matrix)
    }
}
