//! Signatures on single values, and their combinations.

use hs_core::{Error, Rejection, Scheme, SignedDataset, envelope, progress::Stage, rng::Seed};
use hs_curve::{Compressed, G1Affine, G1Projective, PairingCheck, Weight, msm_vartime};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Certificate, PublicKey};

/// `Λ_i`. Decoding checks that it is on the curve. Its subgroup is checked with the dataset, and
/// that of any combination with the proof.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "Compressed<G1Affine>", into = "Compressed<G1Affine>")]
pub struct Tag(pub G1Affine);

impl TryFrom<Compressed<G1Affine>> for Tag {
    type Error = &'static str;

    fn try_from(bytes: Compressed<G1Affine>) -> Result<Self, Self::Error> {
        bytes.decode_on_curve().map(Self).map_err(|_| "a signature is not on the curve")
    }
}

impl From<Tag> for Compressed<G1Affine> {
    fn from(tag: Tag) -> Self {
        tag.0.into()
    }
}

/// The check of a whole signed dataset as one combination, with a 128-bit weight per slot that is
/// hashed from all of it.
#[derive(Debug)]
pub struct Batch<'a> {
    dataset: [u8; 32],
    certificate: &'a Certificate,
    tags: &'a [Tag],
    seed: Seed,
    weights: Vec<Weight>,
}

impl<'a> Batch<'a> {
    /// Draws the weights.
    pub fn new<S>(signed: &'a SignedDataset<S>) -> Self
    where
        S: Scheme<Certificate = Certificate, Signature = Tag>,
    {
        let (certificate, tags) = (signed.certificate(), signed.signatures());
        let dataset = signed.id().digest(S::NAME, signed.key_fingerprint());
        let contents = envelope::digest(&(signed.values(), certificate, tags));
        let seed = Seed::derive("hs 1 dataset check", &[&dataset, &contents]);
        let mut stream = seed.stream("weights", 0);
        let weights = tags.iter().map(|_| Weight::challenge(&mut stream)).collect();
        Self { dataset, certificate, tags, seed, weights }
    }

    /// The weight `ρ_i` of each slot.
    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    /// Checks the certificate and every tag, given `Σ ρ_i·H_i` and `Σ ρ_i·M_i`.
    pub fn check(
        &self,
        key: &PublicKey,
        label: G1Projective,
        message: &[G1Projective],
    ) -> Result<(), Error> {
        // A random combination would miss a component of small order too often.
        let stage = Stage::start("checking signatures", self.tags.len() as u64);
        let in_subgroup = |tag: &Tag| {
            stage.advance(1);
            tag.0.is_torsion_free().into()
        };
        Rejection::Element.unless(self.tags.par_iter().all(in_subgroup))?;

        let tags: Vec<_> = self.tags.iter().map(|tag| tag.0).collect();
        let (verifier, mut check) =
            (key.for_dataset(self.certificate)?, PairingCheck::new(&self.seed));
        verifier.require_signed(&mut check, msm_vartime(&tags, &self.weights), label, message)?;
        verifier.require_certified(&mut check, &self.dataset);
        verifier.conclude(check, &self.dataset)
    }
}
