//! `sumcheck` as a [`Scheme`].

use std::ops::RangeInclusive;

use hs_core::{
    BigInt, DatasetId, Description, Error, EvaluationKey, Fingerprint, Limits, Program, Proof,
    Rejection, Scheme, SignedDataset, SigningKey, VerifyingKey, envelope,
    implement::{Abilities, Admitted, Certifying, KeyMaterial, Signing, Statement},
    rng::Seed,
};

use crate::{
    Sumcheck,
    certificate::{Certificate, Subject},
    dataset::{self, STRAND, Signature},
    keys::{self, Server, Signer, Verifier},
    parameters::Layout,
    preset::NAME,
    program::{Instance, Knowledge, count_products},
    proof::{Prover, Replay, Replayed},
    transcript::{Context, Transcript},
    v1,
    witness::Witness,
};

impl Scheme for Sumcheck {
    const NAME: &'static str = NAME;
    const ABILITIES: Abilities<Self> = Abilities::NONE.certifying();

    type Signing = Signer;
    type Evaluation = Server;
    type Verifying = Verifier;
    type Certificate = Certificate;
    type Signature = Signature;
    type Witness = Witness;
    /// With the number of product gates. All other work depends on a proof's challenges.
    type Precomputed = (VerifyingKey<Self>, Program, usize);

    fn describe(&self) -> Description {
        self.about()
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
        Ok(dataset::sign(key, layout, subject, signing.seed(), values))
    }

    /// A verifying key is too short to recompute a commitment, so this goes by the seal.
    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let (values, certificate) = (signed.values(), signed.certificate());
        certificate.check(&key.material().lhs, subject(key.fingerprint(), signed.id()))?;
        let layout = key.material().layout(key.info().limits())?.fitted(values.len());
        let blocks = dataset::signed_blocks(layout, signed.signatures())?;
        Rejection::Equation.unless(dataset::seal(key.info(), values, &blocks) == certificate.seal.0)
    }

    fn prove(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Witness, Error> {
        let result = program.evaluate(signed.values())?;
        let (instance, knowledge, mut prover) = start(key, signed, program, &result)?;
        let blocks = Vec::from_iter(signed.signatures().iter().flatten().map(Box::as_ref));
        signed.certificate().require_seal(dataset::seal(key.info(), signed.values(), &blocks))?;
        let ending = instance.argue(&mut prover, Some(&knowledge))?;
        v1::check_bases(key, &ending)?;
        prover.finish(ending)
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<Self::Precomputed, Error> {
        key.material().layout(key.info().limits())?;
        Ok((key.clone(), program.clone(), count_products(program)))
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        (key, program, products): &Self::Precomputed,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        replay(key, statement.dataset, (program, *products), statement.result, proof)?.check()
    }
}

impl Certifying for Sumcheck {
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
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
    Context { key, signings: vec![(subject(key, dataset), certificate)], circuit, result }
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
    keys::audit(key, instance.variables())?;
    let context = context(key.fingerprint(), signed.id(), signed.certificate(), &instance);
    let transcript = Transcript::new(&context);

    // `eval` has no generator, so the coins are hashed from the secret blinds and from everything
    // that a message depends on. The certificate's own seal would not do: it is public, and the
    // data at hand may have been damaged since.
    let (held, tables) =
        rayon::join(|| dataset::seal(key.info(), values, &blocks), || envelope::digest(server));
    let coins =
        transcript.seed("hs 1 sumcheck coins", &[&envelope::digest(&blocks), &held, &tables]);

    let held = vec![dataset::strand(&blocks)?];
    let knowledge = instance.knowledge(&server.commitment, vec![values], held, &coins);
    Ok((instance, knowledge, Prover::new(vec![server], transcript, &coins)))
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
    let mut verifier = Replay::new(vec![key.material()], context, proof.witness())?;
    let ending = instance.argue(&mut verifier, None)?;
    verifier.finish(ending)
}
