//! What the signer vouches for in one signing.

use hs_core::{Error, KeyInfo, rng::hash, wire::ByteArray};
use hs_curve::SecretScalar;
use hs_lhs::{PublicKey, SecretKey};
use serde::{Deserialize, Serialize};

/// The certified key of one signing, and its seal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    pub(crate) lhs: hs_lhs::Certificate,
    /// A digest of all that the server receives, by which it checks that on receipt. The blinds
    /// are among the parts, so nobody without them can test a guess of the data against it.
    pub(crate) seal: ByteArray<32>,
}

/// What was signed. The two kinds are certified under different tags, or a dataset whose name
/// spelt a manifest would pass for a table.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    /// A dataset of `Scheme`, by the digest of its identity.
    Dataset([u8; 32]),
    /// A table, by the digest of its identity and manifest.
    Table([u8; 32]),
}

impl Subject {
    /// The digest that the BLS signature covers.
    pub fn sealed(self, seal: &ByteArray<32>) -> [u8; 32] {
        match self {
            Self::Dataset(digest) => hash("hs 1 sumcheck dataset", &[&digest, &seal.0]),
            Self::Table(digest) => hash("hs 1 sumcheck table", &[&digest, &seal.0]),
        }
    }
}

/// The seal of the signed data that `parts` describe. It covers the evaluation key wherever the
/// fingerprint does, so a key that is passed off as one of format version 1 matches no seal.
pub(crate) fn seal(context: &str, key: &KeyInfo, parts: [&[u8]; 2]) -> [u8; 32] {
    match key.evaluation_digest() {
        Some(digest) => hash(context, &[parts[0], parts[1], digest.as_bytes()]),
        None => hash(context, &parts),
    }
}

impl Certificate {
    pub(crate) fn new(key: &SecretKey, z: &SecretScalar, subject: Subject, seal: [u8; 32]) -> Self {
        let seal = ByteArray(seal);
        Self { lhs: key.certify(z, &subject.sealed(&seal)), seal }
    }

    /// Refuses to prove from anything but what the signer sealed. Such a proof would fail, and how
    /// it fails would tell a verifier of the cells that were changed.
    pub(crate) fn require_seal(&self, at_hand: [u8; 32]) -> Result<(), Error> {
        if at_hand != self.seal.0 { Err(misfit()) } else { Ok(()) }
    }

    /// Checks that the signer issued it for `subject`.
    pub(crate) fn check(&self, key: &PublicKey, subject: Subject) -> Result<(), Error> {
        key.for_dataset(&self.lhs)?.check_certificate(&subject.sealed(&self.seal))
    }
}

pub(crate) fn misfit() -> Error {
    let fault = "the evaluation key does not fit the signed data, so one of them was altered; \
                 get both again from the signer";
    Error::Malformed(fault.into())
}
