//! What the verifier does.
//!
//! 1. The proof must name the verifier's key, and only datasets that the verifier expects, each once.
//! 2. The signer must vouch for each table's manifest, which came with the proof. Nothing that grows
//!    with their rows or their columns is done before that.
//! 3. The verifier plans its own question, which must read just those tables, in their order.
//! 4. The scheme checks that the proof's outcome is that of the plan's work.
//! 5. The answer follows from the outcome.

use hs_core::KeyInfo;

use crate::answer::Answer;
use crate::backend::{self, Chosen};
use crate::error::{Error, Invalid, Result};
use crate::expected::Expected;
use crate::kind;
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
    /// vouches for [`Proof::manifests`]. A proof that fails gives [`Error::Invalid`].
    pub fn verify(
        &self,
        proof: &Proof,
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        if matches!(question, Question::Function(_)) && expected.is_several() {
            return Err(Error::FunctionOfSeveral);
        }
        expected.check(proof, &self.0.header)?;
        if let Question::Function(call) = question {
            call.check()?;
        }
        let backend = backend::of(proof.scheme(), proof.manifest())?;
        backend.authenticate(&self.0, proof, &proof.signed_names()).map_err(verdict)?;
        match self.plan_and_check(backend, proof, &expected.absent_from(proof), question) {
            Ok(plan) => plan.shown(&proof.said().outcome, backend.privacy(), proof.manifests()),
            Err(error @ Error::Invalid(_)) => Err(error),
            // The question does not fit the manifests. That is the verifier's slip only if they are
            // the signer's.
            Err(error) if self.is_vouched_for(backend, proof) => Err(error),
            Err(error) => Err(Invalid::Manifest(error.into()).into()),
        }
    }

    /// Steps 3 and 4.
    fn plan_and_check(
        &self,
        backend: &Chosen,
        proof: &Proof,
        absent: &[&str],
        question: &Question,
    ) -> Result<Plan> {
        let capacity = Capacity::of(self.info(), backend.privacy(), proof.0.about.witnesses);
        let plan = Plan::for_proof(question, proof.said(), absent, &capacity)?;
        let checked = backend.check(&self.0, proof, &plan.work);
        checked.map_err(|error| explained(error, proof, &plan.wording()))?;
        Ok(plan)
    }

    /// Whether the manifests of a proof that passed step 2 are known to be the signer's.
    fn is_vouched_for(&self, backend: &Chosen, proof: &Proof) -> bool {
        // A certificate that is only a salt passes for any name. Then nothing binds the manifest but
        // a whole proof, so the one that the server says it made is checked.
        let false_names = vec![b"no manifest".to_vec(); proof.manifests().len()];
        let answered = || proof.wording()?.question().ok();
        backend.authenticate(&self.0, proof, &false_names).is_err()
            || answered().is_some_and(|it| self.plan_and_check(backend, proof, &[], &it).is_ok())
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
