//! What the verifier does.
//!
//! 1. The proof must name the verifier's keys, and only datasets that the verifier expects: each
//!    once and with a whole chain of parts, and all those of a table.
//! 2. The signer must vouch for the last manifest of each dataset, which came with the proof. Nothing
//!    that grows with their columns is done before that, and nothing ever that grows with unsigned
//!    rows faster than the proof does.
//! 3. The verifier plans its own question, which must read just those tables, in their order.
//! 4. The scheme checks that the proof's outcome is that of the plan's work, on every part.
//! 5. The answer follows from the outcome.

use std::slice;

use hs_core::KeyInfo;

use crate::answer::Answer;
use crate::backend::{self, Chosen, ProofPart};
use crate::chain;
use crate::error::{Error, Invalid, Result};
use crate::expected::Expected;
use crate::kind;
use crate::manifest::Manifest;
use crate::plan::{Capacity, Outcome, Plan};
use crate::proof::Proof;
use crate::question::Question;
use crate::stored::{Key, file};
use crate::wording::Wording;

/// The public key with which anyone checks results. It must reach them unaltered.
#[derive(Clone, Debug)]
pub struct VerifyingKey(pub(crate) Key);

file!(VerifyingKey, kind::VERIFYING_KEY, |backend: &Chosen, file| {
    backend.read_verifying_key(file).map(VerifyingKey)
});

impl VerifyingKey {
    /// Its preset, limits and security.
    pub fn info(&self) -> &KeyInfo {
        &self.0.about
    }

    /// The answer to `question` about the `expected` datasets, if `proof` shows it. Success also
    /// vouches for [`Proof::datasets`]. A proof that fails gives [`Error::Invalid`].
    pub fn verify(
        &self,
        proof: &Proof,
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        expected.verify(slice::from_ref(self), proof, question)
    }
}

impl Expected {
    /// As [`VerifyingKey::verify`], for datasets of the signers who have these `keys`.
    pub fn verify(
        &self,
        keys: &[VerifyingKey],
        proof: &Proof,
        question: &Question,
    ) -> Result<Answer> {
        if matches!(question, Question::Function(_)) && self.has_several_tables() {
            return Err(Error::FunctionOfSeveral);
        }
        self.check(proof, &Vec::from_iter(keys.iter().map(|key| &key.0.header)))?;
        if let Question::Function(call) = question {
            call.check()?;
        }
        let keys = Vec::from_iter(
            keys.iter().filter(|key| key.scheme() == proof.scheme()).map(|key| &key.0),
        );
        let checker = Checker::new(proof, &keys)?;
        let (Checker { backend, parts, .. }, mut end) = (&checker, 0);
        for dataset in proof.datasets() {
            end += dataset.parts;
            backend.authenticate(proof, end - 1, &parts[end - 1]).map_err(verdict)?;
        }
        match checker.plan_and_check(&self.absent_from(proof.datasets()), question) {
            Ok((plan, tables)) => plan.shown(&proof.said().outcome, backend.privacy(), &tables),
            Err(error @ Error::Invalid(_)) => Err(error),
            Err(Error::Parts(gap)) => Err(Invalid::Parts(gap).into()),
            // The question does not fit the manifests. That is the verifier's slip only if they are
            // the signer's.
            Err(error) if checker.is_vouched_for() => Err(error),
            Err(error) => Err(Invalid::Manifest(error.into()).into()),
        }
    }
}

/// A proof, with a verifying key for each of its parts.
pub struct Checker<'a> {
    proof: &'a Proof,
    pub backend: &'static Chosen,
    pub parts: Vec<ProofPart<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(proof: &'a Proof, keys: &[&'a Key]) -> Result<Checker<'a>> {
        let (chains, mut parts) = (&proof.said().chains, Vec::new());
        for (table, chains) in chains.chunk_by(|a, b| a.table == b.table).enumerate() {
            for chain in chains {
                let key = keys.iter().find(|key| key.header.key == chain.key);
                let key = *key.ok_or(Invalid::Signer { found: chain.key })?;
                for manifest in chain.parts() {
                    let manifest = manifest?;
                    parts.push(ProofPart {
                        table,
                        key,
                        name: manifest.signed_name(),
                        schema: manifest.schema,
                    });
                }
            }
        }
        Ok(Checker { proof, backend: backend::of(proof.scheme(), proof.manifest())?, parts })
    }

    /// Steps 3 and 4. Returns the plan and its tables.
    fn plan_and_check(
        &self,
        absent: &[&str],
        question: &Question,
    ) -> Result<(Plan, Vec<Manifest>)> {
        let Checker { proof, backend, parts } = self;
        let tables = chain::tables(&proof.said().chains, proof.datasets())?;
        let capacity =
            Capacity::of(&parts[0].key.about, backend.privacy(), proof.0.about.witnesses);
        let plan = Plan::for_proof(question, proof.said(), &tables, absent, &capacity)?;
        let checked = backend.check(proof, parts, &plan.work);
        checked.map_err(|error| explained(error, proof, &plan.wording()))?;
        Ok((plan, tables))
    }

    /// Whether the manifests of all parts are known to be their signers'.
    fn is_vouched_for(&self) -> bool {
        let passes = |(index, part): (usize, &ProofPart)| {
            self.backend.authenticate(self.proof, index, part).is_ok()
        };
        // A certificate that is only a salt passes for any name. Then nothing binds the manifest but
        // a whole proof, so the one that the server says it made is checked.
        let misnamed = ProofPart { name: b"no manifest".to_vec(), ..self.parts[0].clone() };
        let answered = || self.proof.wording()?.question().ok();
        match passes((0, &misnamed)) {
            true => answered().is_some_and(|it| self.plan_and_check(&[], &it).is_ok()),
            false => self.parts.iter().enumerate().all(passes),
        }
    }
}

/// A scheme's rejection is a verdict. Any other error is a refusal to judge.
pub fn verdict(error: Error) -> Error {
    match error {
        Error::Scheme(hs_core::Error::Rejected(rejection)) => Invalid::Rejected(rejection).into(),
        _ => error,
    }
}

/// As [`verdict`], and names the cause if `proof` says that it answers another question.
pub fn explained(error: Error, proof: &Proof, asked: &Wording) -> Error {
    let shows_sums = !matches!(proof.said().outcome, Outcome::Rows(_));
    match (verdict(error), proof.wording().and_then(|said| said.difference(asked, shows_sums))) {
        (Error::Invalid(_), Some(difference)) => Invalid::OtherQuestion(difference).into(),
        (error, _) => error,
    }
}
