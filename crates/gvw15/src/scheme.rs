//! The presets, and the [`Scheme`] that joins the parts.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use hs_core::implement::{
    Abilities, Admitted, Certifying, Compact, KeyMaterial, Saved, Signing, Statement, find_preset,
};
use hs_core::{DatasetId, Description, Error, EvaluationKey, FunctionClass, Limits, Program};
use hs_core::{Proof, Scheme, Security, SignedDataset, SigningKey, VerifyingKey, rng::Seed};

use crate::{Certificate, Parameters, Precomputed, Public, Secret, Signature, Witness};
use crate::{SECURITY_BITS, TOY_FAULT, evaluate, keys, parameters, sign, verify};

/// The parameter sets of [`Gvw15`]. Those over a ring are derived from the key's limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `ring-128`: 128 bits, a salt for each dataset, and column proofs.
    #[default]
    Ring128,
    /// `ring-128-matrix`: like `ring-128`, with proofs `k` times larger that
    /// [`Gvw15::eval_further`] can go on from.
    Ring128Matrix,
    /// `ring-128-amortised`: 128 bits, a certified trapdoor for each dataset, and column proofs.
    /// One `prepare` serves every dataset. **Security is selective**, in the random oracle model:
    /// the data must be chosen independently of the verifying key.
    Ring128Amortised,
    /// `toy`: plain matrices of 16 rows modulo 2,601,023, with matrix proofs. **It is insecure.**
    Toy,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] =
        &[Self::Ring128, Self::Ring128Matrix, Self::Ring128Amortised, Self::Toy];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ring128 => "ring-128",
            Self::Ring128Matrix => "ring-128-matrix",
            Self::Ring128Amortised => "ring-128-amortised",
            Self::Toy => "toy",
        })
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_preset(Gvw15::NAME, Self::ALL, name)
    }
}

/// The scheme. Its keys follow [`Limits::noise_bits`] and [`Limits::range`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gvw15(Preset);

impl Gvw15 {
    /// The scheme for this preset.
    pub const fn new(preset: Preset) -> Self {
        Self(preset)
    }

    pub(crate) fn column_proofs(self) -> bool {
        matches!(self.0, Preset::Ring128 | Preset::Ring128Amortised)
    }

    pub(crate) fn amortised(self) -> bool {
        self.0 == Preset::Ring128Amortised
    }
}

impl Scheme for Gvw15 {
    const NAME: &'static str = "gvw15";
    const ABILITIES: Abilities<Self> = Abilities::NONE.compact().certifying();

    type Signing = Secret;
    type Evaluation = Parameters;
    type Verifying = Public;
    type Certificate = Certificate;
    type Signature = Signature;
    type Witness = Witness;
    type Precomputed = Precomputed;

    fn describe(&self) -> Description {
        let assumption = match self.0 {
            Preset::Toy => "SIS",
            Preset::Ring128 | Preset::Ring128Matrix => "Ring-SIS and Ring-LWE",
            Preset::Ring128Amortised => "Ring-SIS, Ring-LWE and ML-DSA-65",
        };
        let security = match self.0 {
            Preset::Toy => Security::Insecure(TOY_FAULT.into()),
            _ => Security::Bits(SECURITY_BITS),
        };
        let notion = match self.0 {
            Preset::Ring128Amortised => "selective unforgeability, in the random oracle model",
            _ => "adaptive unforgeability, in the random oracle model",
        };
        let mut description = Description::new(
            self.0.to_string(),
            FunctionClass::Circuits,
            security,
            assumption,
            notion,
        );
        description.amortised = self.amortised();
        description.composable = !self.column_proofs();
        description.post_quantum = self.0 != Preset::Toy;
        description.caveat =
            self.amortised().then(|| "only selective security, with a random oracle".into());
        description
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        parameters::limits_for(*self, program, range)
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        parameters::derive(*self, limits).map(drop)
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
        _: Admitted,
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
        statement: &Statement<'_>,
        precomputed: &Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        verify::check_proof(statement, precomputed, proof)
    }
}

impl Compact for Gvw15 {
    fn save(precomputed: &Precomputed) -> Option<Saved> {
        precomputed.save()
    }

    fn load(saved: &Saved) -> Result<Precomputed, Error> {
        Precomputed::load(saved)
    }
}

impl Certifying for Gvw15 {
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        verify::dataset_matrix(key, dataset, proof.certificate(), |_| Ok(()))
    }
}
