//! What the server does.

use std::slice;

use hs_core::KeyInfo;
use hs_core::rng::{self, CryptoRng};
use hs_query::crew::Crew;
use hs_reader::Table;

use crate::answer::{Answer, Privacy};
use crate::backend::{self, Chosen};
use crate::error::{Error, Result};
use crate::expected::Expected;
use crate::plan::{Capacity, Outcome, Plan, Work};
use crate::proof::Proof;
use crate::question::Question;
use crate::signer::{SignedTable, describe};
use crate::stored::{Key, file};
use crate::tables::{About, Tables};
use crate::verifier::{Checker, VerifyingKey, verdict};
use crate::{kind, limits};

/// The public key with which a server derives proofs.
#[derive(Clone, Debug)]
pub struct EvaluationKey(pub(crate) Key);

file!(EvaluationKey, kind::EVALUATION_KEY, |backend: &Chosen, file| {
    backend.read_evaluation_key(file).map(EvaluationKey)
});

impl EvaluationKey {
    /// Its preset, limits and security.
    pub fn info(&self) -> &KeyInfo {
        &self.0.about
    }

    /// Whether it should hide the data and holds no verifying key, as in format version 1. Someone
    /// who has altered several of its points together can then switch the hiding off.
    pub fn lacks_verifying_key(&self) -> Result<bool> {
        let backend = backend::choose(self.scheme(), false)?;
        Ok(matches!(backend.privacy(), Privacy::Hiding)
            && backend.verifying_key(&self.0)?.is_none())
    }

    /// The verifying key that it holds, as a key that hides the data does.
    pub fn verifying_key(&self) -> Result<Option<VerifyingKey>> {
        Ok(backend::choose(self.scheme(), false)?.verifying_key(&self.0)?.map(VerifyingKey))
    }

    /// This key with the verifying key that it [lacks](Self::lacks_verifying_key), and so with
    /// every check of a new one.
    pub fn with_verifying_key(&self, key: &VerifyingKey) -> Result<EvaluationKey> {
        key.0.check_key(&self.0.header).map_err(Error::WrongKey)?;
        backend::choose(self.scheme(), false)?
            .with_verifying_key(&self.0, &key.0)
            .map(EvaluationKey)
    }

    /// Answers `question` about a signed table, with a proof.
    ///
    /// A key that hides the data holds its verifying key, and the proof is checked with that before
    /// it is returned: one that fails may show more than its answer.
    pub fn eval(&self, signed: &SignedTable, question: &Question) -> Result<(Proof, Answer)> {
        self.eval_with(signed, question, &mut rng::system())
    }

    /// As [`eval`](Self::eval), with this generator.
    pub fn eval_with(
        &self,
        signed: &SignedTable,
        question: &Question,
        rng: &mut dyn CryptoRng,
    ) -> Result<(Proof, Answer)> {
        self.eval_tables_with(&[signed], question, rng)
    }

    /// As [`eval`](Self::eval), for a query that names any of these tables by their datasets. All
    /// must be of this key, and the parts of a dataset may come in any order. The proof holds nothing of those that the query does not read.
    pub fn eval_tables(
        &self,
        signed: &[&SignedTable],
        question: &Question,
    ) -> Result<(Proof, Answer)> {
        self.eval_tables_with(signed, question, &mut rng::system())
    }

    /// As [`eval_tables`](Self::eval_tables), with this generator.
    pub fn eval_tables_with(
        &self,
        signed: &[&SignedTable],
        question: &Question,
        rng: &mut dyn CryptoRng,
    ) -> Result<(Proof, Answer)> {
        Server::of(signed).eval(slice::from_ref(self), question, rng)
    }
}

/// The signed parts that a server has, and how they make tables.
#[derive(Clone, Copy, Debug)]
pub struct Server<'a> {
    /// Those that this machine holds, in any order.
    pub signed: &'a [&'a SignedTable],
    /// Whose datasets make which table. Without them, each dataset is a table. Their pins are ignored.
    pub sources: Option<&'a Expected>,
    /// The machines that hold the other parts. Only the lead's `sources` count.
    pub crew: Crew<'a>,
}

impl<'a> Server<'a> {
    /// One machine with these parts, and no sources.
    pub fn of(signed: &'a [&'a SignedTable]) -> Server<'a> {
        Server { signed, sources: None, crew: Crew::Alone }
    }

    /// As [`EvaluationKey::eval`], with the `keys` of all signers. On several machines the lead calls
    /// this, while each worker calls [`assist`](Self::assist).
    pub fn eval(
        &self,
        keys: &[EvaluationKey],
        question: &Question,
        rng: &mut dyn CryptoRng,
    ) -> Result<(Proof, Answer)> {
        let (tables, plan, proof) = self.prove(keys, question, rng)?;
        let proof = proof.ok_or_else(|| Error::Undefined("a worker gets no proof".into()))?;
        let (backend, mut held) = (tables.backend()?, Vec::new());
        for key in keys.iter().filter(|key| key.scheme() == proof.scheme()) {
            held.extend(backend.verifying_key(&key.0)?);
        }
        if held.iter().any(|key| key.header.key == proof.key_fingerprint()) {
            let parts = Checker::new(&proof, &Vec::from_iter(&held))?.parts;
            backend.check(&proof, &parts, &plan.work).map_err(|error| match verdict(error) {
                Error::Invalid(reason) => Error::Altered(reason),
                error => error,
            })?;
        }
        if proof.manifest().schema.is_none()
            && let bytes = proof.encoded_len()
            && bytes > limits::PROOF_BYTES
        {
            let most = limits::PROOF_BYTES;
            return Err(Error::Limit(format!(
                "the proof has {bytes} bytes, and a verifier reads at most {most}"
            )));
        }
        let answer = plan.shown(&proof.said().outcome, backend.privacy(), &tables.manifests)?;
        Ok((proof, answer))
    }

    /// A worker's share of [`eval`](Self::eval), given the same keys and question.
    pub fn assist(
        &self,
        keys: &[EvaluationKey],
        question: &Question,
        rng: &mut dyn CryptoRng,
    ) -> Result<()> {
        self.prove(keys, question, rng).map(drop)
    }

    fn prove(
        &self,
        keys: &[EvaluationKey],
        question: &Question,
        rng: &mut dyn CryptoRng,
    ) -> Result<(Tables<'a>, Plan, Option<Proof>)> {
        let first =
            keys.first().ok_or_else(|| Error::Undefined("no evaluation key is given".into()))?;
        if let ([key], None) = (keys, self.sources) {
            let mut signed = self.signed.iter();
            signed.try_for_each(|it| it.0.check_key(&key.0.header)).map_err(Error::WrongKey)?;
        }
        let capacity =
            Capacity::of(first.info(), backend::choose(first.scheme(), false)?.privacy(), 1);
        let (tables, plan) = Tables::read_by(question, self, &capacity)?;
        let mut of_parts = Vec::new();
        for About { scheme, key, manifest, .. } in tables.parts.iter().map(|part| &part.about) {
            let found =
                keys.iter().find(|it| it.key_fingerprint() == *key && it.scheme() == scheme);
            let lacking = || Error::NoKey { dataset: manifest.dataset.clone(), key: *key };
            of_parts.push(&found.ok_or_else(lacking)?.0);
        }
        let proof = tables.backend()?.prove(&of_parts, &tables, &plan, rng)?;
        Ok((tables, plan, proof))
    }

    /// The tables and the plan of `question`, with no key at hand.
    pub(crate) fn planned(&self, question: &Question) -> Result<(Tables<'a>, Plan)> {
        Tables::read_by(question, self, &Capacity::ample(i64::MIN..=i64::MAX))
    }
}

impl Question {
    /// The answer on a table in the clear, with no scheme and no proof.
    pub fn answer(&self, dataset: &str, table: &Table) -> Result<Answer> {
        let (manifest, cells) = describe(dataset, table, &[], true)?;
        let plan = Plan::new(self, &[manifest], &Capacity::ample(i64::MIN..=i64::MAX))?;
        let outcome = match &plan.work {
            Work::Query(query) => Outcome::Rows(query.evaluate(&cells)?),
            work => Outcome::of_outputs(cells.run(work.program()?)?),
        };
        plan.answer(&outcome)
    }
}
