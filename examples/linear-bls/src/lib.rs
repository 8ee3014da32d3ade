//! The linearly homomorphic signature NCS₁ of Boneh, Freeman, Katz and Waters, "Signing a Linear
//! Subspace: Signature Schemes for Network Coding" (PKC 2009), written against `hs-core`'s public
//! API. It is an example: short, untuned and unreviewed. `hs-bfkw09` is the one to use.
//!
//! The secret is `s` and the public key is `[s]₂`. `U` is a point hashed from nothing, and `Hᵢ` is
//! hashed from the dataset's identity, a fresh salt and the slot `i`.
//!
//! - Sign `xᵢ`: `σᵢ = s·(Hᵢ + xᵢ·U)`.
//! - Evaluate `y = k + Σ cᵢ·xᵢ`: `σ = Σ cᵢ·σᵢ`.
//! - Verify: `e(σ, [1]₂) = e(Σ cᵢ·Hᵢ + (y − k)·U, [s]₂)`.
#![forbid(unsafe_code)]

mod curve;

use blstrs::{G1Projective, G2Affine, G2Projective, Scalar, pairing};
use ff::Field;
use group::Group;
use hs_core::implement::{Admitted, KeyMaterial, Signing, Statement};
use hs_core::rng::Seed;
use hs_core::wire::ByteArray;
use hs_core::{
    DatasetId, Description, Error, EvaluationKey, Fingerprint, FunctionClass, Limits, Program,
    Proof, Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey,
};
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use curve::{combine, not_linear, order, point, scalar};

const SECURITY: Security = Security::Bits(100);

/// The scheme, which has one preset.
#[derive(Clone, Copy, Debug)]
pub struct LinearBls;

/// The bytes from which `s` is expanded.
#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Secret(ByteArray<32>);

type Salt = ByteArray<32>;
type Point = ByteArray<48>;

impl Scheme for LinearBls {
    const NAME: &'static str = "linear-bls";

    type Signing = Secret;
    type Evaluation = ();
    type Verifying = ByteArray<96>;
    type Certificate = Salt;
    type Signature = Point;
    /// One `σ` for each output.
    type Witness = Vec<Point>;
    /// No work can be done ahead, since every `Hᵢ` depends on the dataset.
    type Precomputed = (VerifyingKey<Self>, Program);

    fn describe(&self) -> Description {
        let (assumption, notion) = ("co-CDH*, random oracle", "adaptive unforgeability");
        let mut about =
            Description::new("default", FunctionClass::Linear, SECURITY, assumption, notion);
        about.unreviewed = true;
        about.caveat = Some("an example, which nobody has reviewed".into());
        about
    }

    fn check_parameters(&self, _: &Limits) -> Result<(), Error> {
        Ok(())
    }

    fn generate(&self, _: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let secret = Secret(ByteArray(seed.bytes("secret")));
        let public = ByteArray((G2Projective::generator() * secret.scalar()).to_compressed());
        // The equation fixes a result only modulo the order. Told so, hs-core refuses `y + order`.
        Ok(KeyMaterial::new(secret, (), public, SECURITY, Some(order())))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Salt, Vec<Point>), Error> {
        let salt = ByteArray(signing.seed().bytes("salt"));
        let label = labels(key.fingerprint(), signing.dataset(), &salt);
        let (s, u) = (key.material().scalar(), base());
        let sign = |(i, &x)| ByteArray(((label(i) + u * scalar(x)) * s).to_compressed());
        Ok((salt, values.iter().enumerate().map(sign).collect()))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let (label, u) = (labels(key.fingerprint(), signed.id(), signed.certificate()), base());
        let mut rows = signed.values().iter().zip(signed.signatures()).enumerate();
        rows.try_for_each(|(i, (&x, sigma))| check(key, label(i) + u * scalar(x), sigma))
    }

    fn prove(
        &self,
        _: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Vec<Point>, Error> {
        let sums = combine(program, G1Projective::identity(), |i| point(&signed.signatures()[i]))?;
        Ok(sums.iter().map(|sigma| ByteArray(sigma.to_compressed())).collect())
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error> {
        if program.degree() > 1 { Err(not_linear()) } else { Ok((key.clone(), program.clone())) }
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        (key, program): &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let Statement { dataset, result, .. } = statement;
        Rejection::Shape.unless(proof.witness().len() == result.len())?;
        let (label, u) = (labels(key.fingerprint(), dataset, proof.certificate()), base());
        let sums = combine(program, -u, |i| Ok(label(i)))?;
        let mut outputs = sums.iter().zip(*result).zip(proof.witness());
        outputs.try_for_each(|((sum, y), sigma)| check(key, sum + u * scalar(y.clone()), sigma))
    }
}

impl Secret {
    fn scalar(&self) -> Scalar {
        Scalar::random(&mut Seed::derive("linear-bls secret", &[&self.0.0]).stream("s", 0))
    }
}

/// `U`.
fn base() -> G1Projective {
    G1Projective::hash_to_curve(&[], b"linear-bls base", &[])
}

/// `i ↦ Hᵢ`.
fn labels(key: Fingerprint, dataset: &DatasetId, salt: &Salt) -> impl Fn(usize) -> G1Projective {
    let prefix = [dataset.digest(LinearBls::NAME, key), salt.0].concat();
    move |i| G1Projective::hash_to_curve(&(i as u64).to_le_bytes(), b"linear-bls label", &prefix)
}

/// Checks that `signature` is `s·message`.
fn check(
    key: &VerifyingKey<LinearBls>,
    message: G1Projective,
    signature: &Point,
) -> Result<(), Error> {
    let public = Option::<G2Affine>::from(G2Affine::from_compressed(&key.material().0));
    let public = public.filter(|&public| public != G2Projective::identity().into());
    let public = public.ok_or_else(|| Error::Malformed("the key is not a point of G2".into()))?;
    let left = pairing(&point(signature)?.into(), &G2Projective::generator().into());
    Rejection::Equation.unless(left == pairing(&message.into(), &public))
}
