//! The presets, and the [`Scheme`] that joins the parts.

use std::ops::RangeInclusive;

use hs_core::implement::{KeyMaterial, Signing, Statement};
use hs_core::{DatasetId, Description, Error, EvaluationKey, FunctionClass, Limits, Program};
use hs_core::{Proof, Scheme, Security, SignedDataset, SigningKey, VerifyingKey, rng::Seed};

use crate::{Certificate, Parameters, Precomputed, Public, Secret, Signature, Witness};
use crate::{SECURITY_BITS, TOY_FAULT, evaluate, keys, parameters, sign, verify};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Preset {
    Toy,
    Ring,
    Matrix,
    Amortised,
}

/// One preset of the scheme. The ring presets derive their parameters from the key's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gvw15(Preset);

impl Gvw15 {
    /// `toy`: plain matrices of 16 rows modulo 2,601,023, with matrix proofs. **It is insecure.**
    pub const fn toy() -> Self {
        Self(Preset::Toy)
    }

    /// `ring-128`: 128 bits, a salt for each dataset, and column proofs.
    pub const fn ring_128() -> Self {
        Self(Preset::Ring)
    }

    /// `ring-128-matrix`: like `ring-128`, with proofs `k` times larger that
    /// [`eval_further`](Self::eval_further) can go on from.
    pub const fn ring_128_matrix() -> Self {
        Self(Preset::Matrix)
    }

    /// `ring-128-amortised`: 128 bits, a certified trapdoor for each dataset, and column proofs.
    /// One `prepare` serves every dataset. Security is selective: the data must be chosen
    /// independently of the verifying key.
    pub const fn ring_128_amortised() -> Self {
        Self(Preset::Amortised)
    }

    /// Every preset.
    pub const fn presets() -> [Self; 4] {
        [Self::toy(), Self::ring_128(), Self::ring_128_matrix(), Self::ring_128_amortised()]
    }

    pub(crate) fn column_proofs(self) -> bool {
        matches!(self.0, Preset::Ring | Preset::Amortised)
    }

    pub(crate) fn amortised(self) -> bool {
        self.0 == Preset::Amortised
    }
}

impl Default for Gvw15 {
    fn default() -> Self {
        Self::ring_128()
    }
}

impl Scheme for Gvw15 {
    const NAME: &'static str = "gvw15";

    type Signing = Secret;
    type Evaluation = Parameters;
    type Verifying = Public;
    type Certificate = Certificate;
    type Signature = Signature;
    type Witness = Witness;
    type Precomputed = Precomputed;

    fn describe(&self) -> Description {
        let (name, assumption) = match self.0 {
            Preset::Toy => ("toy", "SIS"),
            Preset::Ring => ("ring-128", "Ring-SIS and Ring-LWE"),
            Preset::Matrix => ("ring-128-matrix", "Ring-SIS and Ring-LWE"),
            Preset::Amortised => ("ring-128-amortised", "Ring-SIS, Ring-LWE and ML-DSA-65"),
        };
        let security = match self.0 {
            Preset::Toy => Security::Insecure(TOY_FAULT.into()),
            _ => Security::Bits(SECURITY_BITS),
        };
        let notion = match self.0 {
            Preset::Amortised => "selective unforgeability",
            _ => "adaptive unforgeability, in the random oracle model",
        };
        let mut description =
            Description::new(name, FunctionClass::Circuits, security, assumption, notion);
        description.amortised = self.amortised();
        description.composable = !self.column_proofs();
        description.post_quantum = true;
        description
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        parameters::limits_for(*self, program, range)
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        rayon::scope(|_| keys::generate(*self, limits, seed))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Certificate, Vec<Signature>), Error> {
        Ok(sign::sign(key, signing, values))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
    ) -> Result<(), Error> {
        verify::check_signatures(key, signed)
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        evaluate::prove(key, signed, program)
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Precomputed, Error> {
        Precomputed::new(key, program)
    }

    fn check_proof(
        &self,
        statement: &Statement<'_, Self>,
        precomputed: &Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        verify::check_proof(statement, precomputed, proof)
    }

    fn check_certificate(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        verify::dataset_matrix(key, dataset, proof.certificate(), |_| Ok(()))
    }
}
