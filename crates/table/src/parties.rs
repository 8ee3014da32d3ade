//! What the signer, the server and the verifier each do with their key.

use hs_core::envelope::Header;
use hs_core::wire::Bytes;
use hs_core::{Fingerprint, Limits};
use hs_reader::Table;
use hs_text::{counted, quoted};

use crate::answer::Answer;
use crate::error::{Error, Invalid, Result};
use crate::files::{
    EvaluationKey, Prepared, Proof, SignedTable, SigningKey, VerifyingKey, stored_whole,
};
use crate::kind;
use crate::manifest::{Heading, Manifest};
use crate::preset::{Preset, range_of_bits};
use crate::question::Question;
use crate::typed::Range;
use crate::whole::Whole;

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
    /// Signs `table` under the name `dataset`. Signing twice under one name is safe. **A column's
    /// labels become public.**
    pub fn sign(&self, dataset: &str, table: &Table) -> Result<SignedTable> {
        self.sign_within(dataset, table, &[])
    }

    /// As [`sign`](Self::sign), with these public ranges for some columns of a typed table. The
    /// range of any other is rounded outwards to a power of 16.
    pub fn sign_within(
        &self,
        dataset: &str,
        table: &Table,
        ranges: &[Range],
    ) -> Result<SignedTable> {
        let preset = Preset::of_scheme(self.scheme())?;
        let signed = match (preset.typed(), ranges) {
            (Some(typed), _) => typed.sign(&self.0, dataset, table, ranges),
            (None, []) => preset.backend.sign(&self.0, dataset, table),
            (None, _) => Err(Error::NeedsTables("a column is given a range".into())),
        };
        signed.map(SignedTable)
    }
}

impl EvaluationKey {
    /// Answers `question` about a signed table, with a proof.
    pub fn eval(&self, signed: &SignedTable, question: &Question) -> Result<(Proof, Answer)> {
        signed.0.check_key(&self.0.header).map_err(Error::WrongKey)?;
        let preset = Preset::of_scheme(self.scheme())?;
        let (proof, answer) = match preset.typed().filter(|_| signed.manifest().schema.is_some()) {
            Some(typed) => typed.eval(&self.0, &signed.0, question),
            None => preset.backend.eval(&self.0, &signed.0, question),
        }?;
        Ok((Proof(proof), answer))
    }
}

impl SignedTable {
    /// The limits of the smallest key of `preset` that would answer `question` about this table.
    pub fn limits_for(&self, preset: &Preset, question: &Question) -> Result<Limits> {
        let bits = match self.manifest().schema {
            Some(_) => 64,
            None => Preset::of_scheme(self.scheme())?.backend.value_bits(&self.0),
        };
        preset.limits_for_manifest(self.manifest(), question, range_of_bits(bits))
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
        let preset = Preset::of_scheme(self.scheme())?;
        match preset.typed().filter(|_| proof.manifest().schema.is_some()) {
            Some(typed) => typed.verify(&self.0, &proof.0, question),
            None => preset.backend.verify(&self.0, &proof.0, question),
        }
    }

    /// Does the work of [`verify`](Self::verify) that is the same for every table with the rows,
    /// columns and scales of `like`. For a query, or under a scheme for typed tables, there is none,
    /// and the result holds this key.
    pub fn prepare(&self, like: &Manifest, question: &Question) -> Result<Prepared> {
        let preset = Preset::of_scheme(self.scheme())?;
        let weights = match question {
            Question::Function(call) if !preset.is_typed() => {
                return preset.backend.prepare(&self.0, like, call).map(Prepared);
            }
            Question::Function(call) => call.weights().cloned(),
            Question::Query(_) => None,
        };
        let ending = match like.schema {
            Some(_) => question.work(like)?.1,
            None => question.programs(like, self.info().limits().range(), usize::MAX)?.1,
        };
        let whole = Whole {
            header: Header::new(self.scheme(), kind::TABLE_PREPARED, self.key_fingerprint()),
            columns: like.columns.clone(),
            rows: like.rows,
            claim: ending.claim(),
            weights,
            key: Bytes(self.to_bytes()),
        };
        Ok(Prepared(stored_whole(whole, self.info())))
    }
}

impl Prepared {
    /// Does the rest of [`VerifyingKey::verify`].
    pub fn verify(&self, proof: &Proof, expected: &Expected) -> Result<Answer> {
        expected.check(proof, &self.0.header)?;
        // With other rows or scales, the same programs would be another function.
        let Manifest { rows, columns, schema, .. } = proof.manifest();
        if (*rows, &columns[..]) != (self.rows(), self.columns()) {
            let (found, expected) = (shape(*rows, columns), shape(self.rows(), self.columns()));
            return Err(Invalid::Shape { found, expected }.into());
        }
        match (self.0.get_if::<Whole>(), schema) {
            (Some(whole), _) => {
                VerifyingKey::read(&whole.key.0[..])?.verify(proof, expected, &whole.question()?)
            }
            (None, None) => {
                Preset::of_scheme(self.scheme())?.backend.verify_prepared(&self.0, &proof.0)
            }
            (None, Some(_)) => {
                Err(Invalid::OtherQuestion("it is about a typed table".into()).into())
            }
        }
    }
}

/// `4 rows of "rain" (scale 1)`
fn shape(rows: usize, columns: &[Heading]) -> String {
    let column = |it: &Heading| format!("{} (scale {})", quoted(&it.name), it.scale);
    let columns: Vec<_> = columns.iter().map(column).collect();
    format!("{} of {}", counted(rows, "row"), columns.join(", "))
}
