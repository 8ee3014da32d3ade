//! What the signer, the server and the verifier each do with their key.

use hs_core::envelope::Header;
use hs_core::{Fingerprint, Limits};
use hs_reader::Table;

use crate::error::{Error, Invalid, Result};
use crate::files::{
    EvaluationKey, Prepared, Proof, SignedTable, SigningKey, VerifyingKey, backend,
};
use crate::function::{Answer, Question};
use crate::manifest::Manifest;
use crate::preset::{Preset, range_of_bits};

/// A key pair's three keys. Whoever generates them can forge results, so the signer should.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Keys {
    /// For the signer alone.
    pub signing: SigningKey,
    /// For the server.
    pub evaluation: EvaluationKey,
    /// For verifiers.
    pub verifying: VerifyingKey,
}

impl Keys {
    /// Generates keys from the system's randomness, or names the limit in the way.
    pub fn generate(preset: &Preset, limits: &Limits) -> Result<Keys> {
        let [signing, evaluation, verifying] = preset.backend.keygen(limits)?;
        Ok(Keys {
            signing: SigningKey(signing),
            evaluation: EvaluationKey(evaluation),
            verifying: VerifyingKey(verifying),
        })
    }
}

impl SigningKey {
    /// Signs `table` under the name `dataset`. Signing twice under one name is safe.
    pub fn sign(&self, dataset: &str, table: &Table) -> Result<SignedTable> {
        backend(self.scheme())?.sign(&self.0, dataset, table).map(SignedTable)
    }
}

impl EvaluationKey {
    /// Answers `question` about a signed table, with a proof.
    pub fn eval(&self, signed: &SignedTable, question: &Question) -> Result<(Proof, Answer)> {
        signed.0.check_key(&self.0.header).map_err(Error::WrongKey)?;
        let (proof, answer) = backend(self.scheme())?.eval(&self.0, &signed.0, question)?;
        Ok((Proof(proof), answer))
    }
}

impl SignedTable {
    /// The limits of the smallest key of `preset` that would answer `question` about this table.
    pub fn limits_for(&self, preset: &Preset, question: &Question) -> Result<Limits> {
        let range = range_of_bits(backend(self.scheme())?.value_bits(&self.0));
        preset.limits_for_manifest(self.manifest(), question, range)
    }
}

/// The dataset that a verifier will accept.
///
/// The columns, their scales and the counts travel in the proof. So if several tables were signed
/// under one name, the server chooses among them unless the verifier pins one.
#[derive(Clone, Debug)]
pub struct Expected {
    dataset: String,
    count: Option<usize>,
    fingerprint: Option<Fingerprint>,
}

impl Expected {
    /// Any version that was signed under this name.
    pub fn dataset(name: impl Into<String>) -> Expected {
        Expected { dataset: name.into(), count: None, fingerprint: None }
    }

    /// Only a version with this many rows.
    #[must_use]
    pub fn with_count(self, rows: impl Into<Option<usize>>) -> Expected {
        Expected { count: rows.into(), ..self }
    }

    /// Only the version with this [`SignedTable::fingerprint`].
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: impl Into<Option<Fingerprint>>) -> Expected {
        Expected { fingerprint: fingerprint.into(), ..self }
    }

    fn check(&self, proof: &Proof, key: &Header) -> Result<(), Invalid> {
        proof.0.check_key(key).map_err(Invalid::Key)?;
        let (Manifest { dataset, rows, .. }, found) = (proof.manifest(), proof.fingerprint());
        if *dataset != self.dataset {
            return Err(Invalid::Dataset {
                found: dataset.clone(),
                expected: self.dataset.clone(),
            });
        }
        if let Some(expected) = self.count.filter(|count| count != rows) {
            return Err(Invalid::Count { found: *rows, expected });
        }
        match self.fingerprint.filter(|expected| *expected != found) {
            Some(expected) => Err(Invalid::Version { found, expected }),
            None => Ok(()),
        }
    }
}

impl VerifyingKey {
    /// The answer to `question` about the `expected` dataset, if `proof` shows it. Success also
    /// vouches for [`Proof::manifest`]. A proof that fails gives [`Error::Invalid`].
    pub fn verify(
        &self,
        proof: &Proof,
        expected: &Expected,
        question: &Question,
    ) -> Result<Answer> {
        expected.check(proof, &self.0.header)?;
        backend(self.scheme())?.verify(&self.0, &proof.0, question)
    }

    /// Does the work of [`verify`](Self::verify) that is the same for every table with the rows,
    /// columns and scales of `like`.
    pub fn prepare(&self, like: &Manifest, question: &Question) -> Result<Prepared> {
        backend(self.scheme())?.prepare(&self.0, like, question).map(Prepared)
    }
}

impl Prepared {
    /// Does the rest of [`VerifyingKey::verify`].
    pub fn verify(&self, proof: &Proof, expected: &Expected) -> Result<Answer> {
        expected.check(proof, &self.0.header)?;
        backend(self.scheme())?.verify_prepared(&self.0, &proof.0)
    }
}
