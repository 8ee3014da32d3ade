//! The points that are hashed to G1.

use std::sync::LazyLock;

use hs_core::{DatasetId, Fingerprint, Scheme, progress::Stage, wire::ByteArray};
use hs_curve::{G1Affine, G1Projective, normalize, traits::*};
use rayon::prelude::*;

use crate::Bfkw09;

/// `U`, which carries the values.
pub(crate) static BASE: LazyLock<G1Affine> = LazyLock::new(|| {
    const DOMAIN: &[u8] = b"HS-V01-BFKW09-BASE-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    G1Projective::hash_to_curve(&[], DOMAIN, &[]).to_affine()
});

/// The labels of one signing.
pub(crate) struct Labels {
    /// The dataset's digest, and then the salt.
    pub identifier: Vec<u8>,
}

impl Labels {
    pub fn new(key: Fingerprint, dataset: &DatasetId, salt: &ByteArray<32>) -> Self {
        Self { identifier: [dataset.digest(Bfkw09::NAME, key), salt.0].concat() }
    }

    /// `Hᵢ`. It is one hash of all its parts. Were it a hash of the dataset plus one of the slot,
    /// three signatures would make a fourth.
    pub fn at(&self, slot: usize) -> G1Projective {
        const DOMAIN: &[u8] = b"HS-V01-BFKW09-LABEL-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
        let message = [&self.identifier[..], &(slot as u64).to_be_bytes()].concat();
        G1Projective::hash_to_curve(&message, DOMAIN, &[])
    }

    /// `Hᵢ` for each of `slots`.
    pub fn all(&self, slots: &[usize]) -> Vec<G1Affine> {
        let stage = Stage::start("labelling slots", slots.len() as u64);
        let labels = slots.par_iter().map(|&slot| {
            stage.advance(1);
            self.at(slot)
        });
        normalize(&labels.collect::<Vec<_>>())
    }
}
