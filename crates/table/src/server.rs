//! What the server does.

use hs_core::KeyInfo;
use hs_core::rng::{self, CryptoRng};
use hs_reader::Table;

use crate::answer::{Answer, Privacy};
use crate::backend::{self, Chosen};
use crate::error::{Error, Result};
use crate::plan::{Capacity, Outcome, Plan, Work};
use crate::proof::Proof;
use crate::question::Question;
use crate::signer::{SignedTable, describe};
use crate::stored::{Key, file};
use crate::tables::Tables;
use crate::verifier::{VerifyingKey, verdict};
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
    /// must be of this key. The proof holds nothing of those that the query does not read.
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
        let privacy = backend::choose(self.scheme(), false)?.privacy();
        let capacity = Capacity::of(self.info(), privacy, 1);
        let (tables, plan) = Tables::under(&self.0.header, &capacity, question, signed)?;
        let backend = backend::of(self.scheme(), tables.first().manifest())?;
        let proof = backend.prove(&self.0, &tables, &plan, rng)?;
        if let Some(key) = backend.verifying_key(&self.0)? {
            backend.check(&key, &proof, &plan.work).map_err(|error| match verdict(error) {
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
        let answer = plan.shown(&proof.said().outcome, backend.privacy(), proof.manifests())?;
        Ok((proof, answer))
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
