//! One ordinary signature on the whole dataset.

use ed25519_dalek::{self as ed25519, Signer};
use hs_core::{
    DatasetId, Description, Error, EvaluationKey, Fingerprint, FunctionClass, Limits, Program,
    Proof, Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey, envelope,
    implement::{Abilities, Admitted, Certifying, KeyMaterial, Signing, Statement},
    rng::{Seed, hash},
    wire::ByteArray,
};
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

/// `plain`: one Ed25519 signature on the dataset's identity and values. The proof is the whole
/// dataset, and the verifier recomputes. It shows the size at which the other schemes start to pay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plain;

#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(transparent)]
#[allow(missing_debug_implementations)]
pub struct Secret(pub(crate) ByteArray<32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    /// Tells two signings of the same values apart.
    pub(crate) salt: ByteArray<16>,
    pub(crate) signature: ByteArray<64>,
}

const SECURITY: Security = Security::Bits(128);

impl Scheme for Plain {
    const NAME: &'static str = "plain";
    const ABILITIES: Abilities<Self> = Abilities::NONE.certifying();

    type Signing = Secret;
    type Evaluation = ();
    type Verifying = ByteArray<32>;
    type Certificate = Certificate;
    type Signature = ();
    type Witness = Vec<i64>;
    type Precomputed = (ed25519::VerifyingKey, Program);

    fn describe(&self) -> Description {
        let assumption = "discrete logarithms on Curve25519; a random oracle";
        let notion = "adaptive unforgeability";
        let mut description =
            Description::new("default", FunctionClass::Any, SECURITY, assumption, notion);
        description.succinct = false;
        description
    }

    fn check_parameters(&self, _: &Limits) -> Result<(), Error> {
        Ok(())
    }

    fn generate(&self, _limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let secret = Secret(ByteArray(seed.bytes("plain secret")));
        let public = ed25519::SigningKey::from_bytes(&secret.0.0).verifying_key();
        Ok(KeyMaterial::new(secret, (), ByteArray(public.to_bytes()), SECURITY, None))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Certificate, Vec<()>), Error> {
        let salt = ByteArray(signing.seed().bytes("plain salt"));
        let message = message(key.fingerprint(), signing.dataset(), &salt, values);
        let signature = ed25519::SigningKey::from_bytes(&key.material().0.0).sign(&message);
        Ok((
            Certificate { salt, signature: ByteArray(signature.to_bytes()) },
            vec![(); values.len()],
        ))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        check(
            key.fingerprint(),
            &public_key(key)?,
            signed.id(),
            signed.certificate(),
            signed.values(),
        )
    }

    fn prove(
        &self,
        _key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        _program: &Program,
    ) -> Result<Vec<i64>, Error> {
        Ok(signed.values().to_vec())
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error> {
        Ok((public_key(key)?, program.clone()))
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        (public, program): &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        check(statement.key, public, statement.dataset, proof.certificate(), proof.witness())?;
        Rejection::Equation.unless(program.evaluate(proof.witness())? == statement.result)
    }
}

impl Certifying for Plain {
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        check(key.fingerprint(), &public_key(key)?, dataset, proof.certificate(), proof.witness())
    }
}

fn message(
    key: Fingerprint,
    dataset: &DatasetId,
    salt: &ByteArray<16>,
    values: &[i64],
) -> [u8; 32] {
    hash("hs 1 plain", &[&dataset.digest(Plain::NAME, key), &salt.0, &envelope::digest(&values)])
}

pub(crate) fn public_key(key: &VerifyingKey<Plain>) -> Result<ed25519::VerifyingKey, Error> {
    ed25519::VerifyingKey::from_bytes(&key.material().0)
        .map_err(|_| Error::Malformed("the key is not an Ed25519 point".into()))
}

fn check(
    key: Fingerprint,
    public: &ed25519::VerifyingKey,
    dataset: &DatasetId,
    Certificate { salt, signature }: &Certificate,
    values: &[i64],
) -> Result<(), Error> {
    let message = message(key, dataset, salt, values);
    let signature = ed25519::Signature::from_bytes(&signature.0);
    Rejection::Certificate.unless(public.verify_strict(&message, &signature).is_ok())
}
