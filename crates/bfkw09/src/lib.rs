//! BFKW09: homomorphic signatures for linear functions, with one point of proof for each output.
//!
//! ```
//! use hs_bfkw09::Bfkw09;
//! use hs_core::{DatasetId, Limits, Program, Scheme, rng};
//!
//! let scheme = Bfkw09::default();
//! let keys = scheme.keygen(&Limits::new(1000, 0..=100), &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"stock", &[12, 7, 30], &mut rng::system())?;
//!
//! let worth = Program::weighted_sum(&[5, 20, 2])?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &worth)?;
//! scheme.verify(&keys.verifying, &DatasetId::new("stock", 3), &worth, &result, &proof)?;
//! assert_eq!(result, [260.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! After Boneh, Freeman, Katz and Waters, "Signing a Linear Subspace: Signature Schemes for Network
//! Coding", PKC 2009. This is its scheme NCS₁ (section 4), on the vectors that hold `xᵢ` and then
//! the `i`-th unit vector.
//!
//! # Equations
//!
//! The secret is `s`, and the verifying key is `[s]₂`. `U` is a fixed hash to G1, and `Hᵢ` is the
//! hash to G1 of the dataset's digest, a fresh salt and the slot `i`.
//!
//! - **Sign** `xᵢ`: `σᵢ = s·(Hᵢ + xᵢ·U)`.
//! - **Eval** each output `y = k + Σ cᵢ·xᵢ`: `σ = Σ cᵢ·σᵢ`.
//! - **Verify**: `e(σ, [1]₂) = e(Σ cᵢ·Hᵢ + (y − k)·U, [s]₂)`.
//!
//! `s·U` would add 1 to any result, and is never published. The labels differ for each signing, so
//! every verification hashes each slot that the program reads.
//!
//! # Deviations
//!
//! BLS12-381 has no known map from G2 to G1, which the paper's proof from co-CDH uses. So the
//! assumption is co-CDH*, in which `[s]₁` is given too. The paper's random identifier is here the
//! salt with the dataset's digest, and `U` is the same for every key.
#![forbid(unsafe_code)]

mod keys;
mod labels;
mod linear;
mod sign;
mod verify;

use std::ops::RangeInclusive;

use hs_core::{
    Description, Error, EvaluationKey, FunctionClass, Limits, Program, Proof, Scheme, Security,
    SignedDataset, SigningKey, VerifyingKey,
    implement::{Admitted, KeyMaterial, Signing, Statement},
    rng::Seed,
    wire::ByteArray,
};
use hs_curve::{Compressed, G1Affine, SECURITY_BITS, SecretScalar, normalize};
use hs_lhs::Tag;

use crate::{keys::PublicKey, labels::Labels, verify::Precomputed};

/// The scheme, whose one preset is `default`. It serves programs of degree 1, and its keys do not
/// grow with the limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bfkw09;

const SECURITY: Security = Security::Bits(SECURITY_BITS);

impl Scheme for Bfkw09 {
    const NAME: &'static str = "bfkw09";

    type Signing = SecretScalar;
    type Evaluation = ();
    type Verifying = PublicKey;
    /// The salt. It authenticates nothing by itself.
    type Certificate = ByteArray<32>;
    type Signature = Tag;
    /// `σ` for each output.
    type Witness = Vec<Compressed<G1Affine>>;
    type Precomputed = Precomputed;

    fn describe(&self) -> Description {
        let assumption = "co-CDH* on BLS12-381 and a random oracle";
        let (class, notion) = (FunctionClass::Linear, "adaptive unforgeability");
        Description::new("default", class, SECURITY, assumption, notion)
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        linear::check_degree(program)?;
        Ok(Limits::for_program(program, range))
    }

    fn check_parameters(&self, _: &Limits) -> Result<(), Error> {
        Ok(())
    }

    fn generate(&self, _: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let (secret, public) = keys::generate(seed);
        Ok(KeyMaterial::new(secret, (), public, SECURITY, Some(hs_curve::modulus())))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(ByteArray<32>, Vec<Tag>), Error> {
        let salt = ByteArray(signing.seed().bytes("bfkw09 salt"));
        let labels = Labels::new(key.fingerprint(), signing.dataset(), &salt);
        Ok((salt, sign::signatures(key.material(), &labels, values)))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        verify::check_signatures(key.material(), signed)
    }

    fn prove(
        &self,
        _: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Self::Witness, Error> {
        let read: Vec<_> = program.slots().iter().map(|&i| signed.signatures()[i].0).collect();
        let sums: Vec<_> = linear::forms(program)?.iter().map(|form| form.combine(&read)).collect();
        Ok(normalize::<G1Affine>(&sums).into_iter().map(Compressed::from).collect())
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Precomputed, Error> {
        Precomputed::new(key.material(), program)
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        precomputed: &Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        precomputed.check_proof(statement, proof)
    }
}
