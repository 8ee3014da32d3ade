//! What the verifier does.
//!
//! 1. The proof must name the verifier's key, and the dataset that the verifier expects.
//! 2. The signer must vouch for the table's manifest, which came with the proof. Nothing that grows
//!    with its rows or its columns is done before that.
//! 3. The verifier plans its own question for that table.
//! 4. The scheme checks that the proof's outcome is that of the plan's work.
//! 5. The answer follows from the outcome.

use hs_core::Fingerprint;
use hs_core::KeyInfo;
use hs_core::envelope::Header;

use crate::answer::Answer;
use crate::backend::{self, Chosen};
use crate::error::{Error, Invalid, Result};
use crate::kind;
use crate::manifest::{Manifest, NameUse};
use crate::plan::{Capacity, Outcome, Plan};
use crate::proof::Proof;
use crate::question::Question;
use crate::stored::{Key, file};
use crate::wording::Wording;

/// The dataset that a verifier will accept.
#[derive(Clone, Debug)]
pub struct Expected {
    dataset: String,
    count: Option<usize>,
    fingerprint: Option<Fingerprint>,
}

impl Expected {
    /// The table that was signed under this name. A signing that says that it is
    /// [not the first](NameUse::Again) is refused.
    pub fn dataset(name: impl Into<String>) -> Expected {
        Expected { dataset: name.into(), count: None, fingerprint: None }
    }

    /// Only a table with this many rows. Two signings can have one count, so this pins neither.
    #[must_use]
    pub fn with_count(self, rows: impl Into<Option<usize>>) -> Expected {
        Expected { count: rows.into(), ..self }
    }

    /// Only the signing with this fingerprint.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: impl Into<Option<Fingerprint>>) -> Expected {
        Expected { fingerprint: fingerprint.into(), ..self }
    }

    /// Whether this leaves a server no other data to choose than that of the verified `manifest`.
    pub fn pins(&self, manifest: &Manifest) -> bool {
        self.fingerprint.is_some() || manifest.name_use == Some(NameUse::First)
    }

    /// Step 1.
    pub(crate) fn check(&self, proof: &Proof, key: &Header) -> Result<(), Invalid> {
        proof.0.check_key(key).map_err(Invalid::Key)?;
        let Manifest { dataset, rows, name_use, .. } = proof.manifest();
        if *dataset != self.dataset {
            return Err(Invalid::Dataset {
                found: dataset.clone(),
                expected: self.dataset.clone(),
            });
        }
        if let Some(expected) = self.count.filter(|count| count != rows) {
            return Err(Invalid::Count { found: *rows, expected });
        }
        match (self.fingerprint, proof.fingerprint()) {
            (Some(expected), found) if expected != found => {
                Err(Invalid::Version { found, expected })
            }
            (None, _) if *name_use == Some(NameUse::Again) => {
                Err(Invalid::SignedAgain(dataset.clone()))
            }
            _ => Ok(()),
        }
    }
}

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

    /// The answer to `question` about the `expected` dataset, if `proof` shows it. Success also
    /// vouches for [`Proof::manifest`]. A proof that fails gives [`Error::Invalid`].
    pub fn verify(
        &self,
        proof: &Proof,
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        expected.check(proof, &self.0.header)?;
        if let Question::Function(call) = question {
            call.check()?;
        }
        let backend = backend::of(proof.scheme(), proof.manifest())?;
        backend.authenticate(&self.0, proof, &proof.manifest().signed_name()).map_err(verdict)?;
        match self.plan_and_check(backend, proof, question) {
            Ok(plan) => {
                Ok(plan.answer(&proof.said().outcome)?.under(backend.privacy(), proof.manifest()))
            }
            Err(error @ Error::Invalid(_)) => Err(error),
            // The question does not fit the manifest. That is the verifier's slip only if the
            // manifest is the signer's.
            Err(error) if self.is_vouched_for(backend, proof) => Err(error),
            Err(error) => Err(Invalid::Manifest(error.into()).into()),
        }
    }

    /// Steps 3 and 4.
    fn plan_and_check(&self, backend: &Chosen, proof: &Proof, question: &Question) -> Result<Plan> {
        let capacity = Capacity::of(self.info(), backend.privacy(), proof.0.about.witnesses);
        let plan = Plan::new(question, &proof.said().sources, &capacity, Some(proof.said()))?;
        let checked = backend.check(&self.0, proof, &plan.work);
        checked.map_err(|error| explained(error, proof, &plan.wording()))?;
        Ok(plan)
    }

    /// Whether the manifest of a proof that passed step 2 is known to be the signer's.
    fn is_vouched_for(&self, backend: &Chosen, proof: &Proof) -> bool {
        // A certificate that is only a salt passes for any name. Then nothing binds the manifest but
        // a whole proof, so the one that the server says it made is checked.
        let answered = || proof.wording()?.question().ok();
        backend.authenticate(&self.0, proof, b"no manifest").is_err()
            || answered().is_some_and(|it| self.plan_and_check(backend, proof, &it).is_ok())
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
