//! `sumcheck` as a [`Scheme`].

use std::{fmt, ops::RangeInclusive, str::FromStr};

use hs_core::{
    BigInt, DatasetId, Description, Error, EvaluationKey, Fingerprint, FunctionClass, Limits,
    Program, Proof, Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey, envelope,
    implement::{KeyMaterial, Signing, Statement, find_preset},
    rng::Seed,
};
use hs_curve::SECURITY_BITS;

use crate::{
    certificate::{Certificate, Subject},
    dataset::{self, STRAND, Signature},
    keys::{self, Server, Signer, Verifier},
    parameters::Layout,
    program::{Instance, Knowledge, count_products},
    proof::{Prover, Replay, Replayed},
    transcript::{Context, Transcript},
    witness::Witness,
};

/// The scheme. Its keys follow [`Limits::max_values`]. They serve any program, and
/// [`Limits::width`] is the number of products up to which proofs are shortest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sumcheck(Preset);

/// The parameter sets of [`Sumcheck`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `default`, on BLS12-381.
    #[default]
    Default,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[Self::Default];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("default")
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_preset(Sumcheck::NAME, Self::ALL, name)
    }
}

impl Sumcheck {
    /// The scheme for this preset.
    pub const fn new(preset: Preset) -> Self {
        Self(preset)
    }
}

impl Scheme for Sumcheck {
    const NAME: &'static str = "sumcheck";

    type Signing = Signer;
    type Evaluation = Server;
    type Verifying = Verifier;
    type Certificate = Certificate;
    type Signature = Signature;
    type Witness = Witness;
    /// The number of product gates. All other work depends on a proof's challenges.
    type Precomputed = usize;

    fn describe(&self) -> Description {
        let mut description = Description::new(
            self.0.to_string(),
            FunctionClass::Any,
            Security::Bits(SECURITY_BITS),
            "generic groups on BLS12-381 and a random oracle",
            "adaptive unforgeability; zero knowledge towards verifiers",
        );
        description.hiding = true;
        description.caveat = Some("our own unreviewed composition".into());
        description
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits, Error> {
        Ok(Limits::for_program(program, range).with_width(count_products(program).max(1)))
    }

    fn generate(&self, limits: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let (signer, server, verifier) = keys::generate(limits, seed)?;
        let (security, modulus) = (self.describe().security, hs_curve::modulus());
        Ok(KeyMaterial::new(signer, server, verifier, security, Some(modulus)))
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        Layout::of_key(limits).map(drop)
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(Certificate, Vec<Signature>), Error> {
        let layout = key.material().layout(key.info().limits())?.fitted(values.len());
        let subject = subject(key.fingerprint(), signing.dataset());
        Ok(dataset::sign(key.material(), layout, subject, signing.seed(), values))
    }

    /// A verifying key is too short to recompute a commitment, so this goes by the seal.
    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
    ) -> Result<(), Error> {
        let (values, certificate) = (signed.values(), signed.certificate());
        certificate.check(&key.material().lhs, subject(key.fingerprint(), signed.id()))?;
        let layout = key.material().layout(key.info().limits())?.fitted(values.len());
        let blocks = dataset::signed_blocks(layout, signed.signatures())?;
        Rejection::Equation.unless(dataset::seal(values, &blocks) == certificate.seal.0)
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        let result = program.evaluate(signed.values())?;
        let (instance, knowledge, mut prover) = start(key, signed, program, &result)?;
        let claim = instance.argue(&mut prover, Some(&knowledge))?;
        prover.finish(claim)
    }

    fn precompute(&self, key: &VerifyingKey<Self>, program: &Program) -> Result<usize, Error> {
        key.material().layout(key.info().limits())?;
        Ok(count_products(program))
    }

    fn check_proof(
        &self,
        statement: &Statement<'_, Self>,
        &products: &usize,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let &Statement { key, dataset, program, result, .. } = statement;
        replay(key, dataset, (program, products), result, proof)?.check()
    }

    fn check_certificate(
        &self,
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        proof.certificate().check(&key.material().lhs, subject(key.fingerprint(), dataset))
    }
}

fn subject(key: Fingerprint, dataset: &DatasetId) -> Subject {
    Subject::Dataset(dataset.digest(Sumcheck::NAME, key))
}

fn context<'a>(
    key: Fingerprint,
    dataset: &DatasetId,
    certificate: &'a Certificate,
    instance: &Instance<'_>,
) -> Context<'a> {
    let (circuit, result) = instance.digests();
    Context { key, subject: subject(key, dataset), certificate, circuit, result }
}

/// All that the prover has before its first message.
pub(crate) fn start<'a>(
    key: &'a EvaluationKey<Sumcheck>,
    signed: &'a SignedDataset<Sumcheck>,
    program: &'a Program,
    result: &'a [BigInt],
) -> Result<(Instance<'a>, Knowledge<'a>, Prover<'a>), Error> {
    let (server, values) = (key.material(), signed.values());
    let layout = server.layout(key.info().limits())?;
    let blocks = dataset::signed_blocks(layout.fitted(values.len()), signed.signatures())?;
    let counted = (program, count_products(program));
    let instance = Instance::new(layout, counted, result, values.len(), |_| STRAND);
    let context = context(key.fingerprint(), signed.id(), signed.certificate(), &instance);
    let transcript = Transcript::new(&context);

    // `eval` has no generator, so the coins are hashed from the secret blinds and from everything
    // that a message depends on. The certificate's own seal would not do: it is public, and the
    // data at hand may have been damaged since.
    let (held, tables) =
        rayon::join(|| dataset::seal(values, &blocks), || envelope::digest(server));
    let coins =
        transcript.seed("hs 1 sumcheck coins", &[&envelope::digest(&blocks), &held, &tables]);

    let held = vec![dataset::strand(&blocks)?];
    let knowledge = instance.knowledge(&server.commitment, vec![values], held, &coins);
    Ok((instance, knowledge, Prover::new(server, transcript, &coins)))
}

/// Replays a proof about a program that has this many products.
pub(crate) fn replay<'a>(
    key: &'a VerifyingKey<Sumcheck>,
    dataset: &DatasetId,
    (program, products): (&Program, usize),
    result: &[BigInt],
    proof: &'a Proof<Sumcheck>,
) -> Result<Replayed<'a>, Error> {
    let layout = key.material().layout(key.info().limits())?;
    let length = dataset.length().filter(|&length| length <= layout.rows);
    let length = length.ok_or(Rejection::Certificate)?;
    let instance = Instance::new(layout, (program, products), result, length, |_| STRAND);
    let context = context(key.fingerprint(), dataset, proof.certificate(), &instance);
    let mut verifier = Replay::new(key.material(), context, proof.witness())?;
    let claim = instance.argue(&mut verifier, None)?;
    verifier.finish(claim)
}
