//! Every scheme behind one interface, so that a file can choose among them. Its tables are signed
//! value by value.

use std::io::Read;
use std::ops::RangeInclusive;

use hs_core::envelope::{Header, kind as core_kind};
use hs_core::{Encoding, EvaluationKey, Limits, Program, Scheme, SigningKey, VerifyingKey, rng};
use hs_reader::Table;
use hs_text::quoted;

use crate::answer::Answer;
use crate::error::Result;
use crate::function::Call;
use crate::kind;
use crate::manifest::Manifest;
use crate::programs::files::{Proved, Ready, Signed};
use crate::programs::steps;
use crate::question::Question;
use crate::stored::{Dataset, Key, Preparation, Signing, Stored};

/// Callers pass only objects of this scheme, and of the kind that each argument names.
pub trait Backend: Send + Sync {
    fn read_key(&self, kind: &str, file: &mut dyn Read) -> Result<Key>;
    fn read_signed(&self, file: &mut dyn Read) -> Result<Dataset>;
    fn read_proof(&self, file: &mut dyn Read) -> Result<Dataset>;
    fn read_prepared(&self, file: &mut dyn Read) -> Result<Stored<Preparation>>;
    /// Decodes one of `hs-core`'s other kinds, and returns its length.
    fn read_other(&self, kind: &str, file: &mut dyn Read) -> Result<u64>;

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits>;
    fn check_limits(&self, limits: &Limits) -> Result<()>;
    /// The bits in the largest magnitude of a signed table, and at least 1.
    fn value_bits(&self, signed: &Dataset) -> u32;
    /// The signing, evaluation and verifying keys.
    fn keygen(&self, limits: &Limits) -> Result<[Key; 3]>;
    fn sign(&self, key: &Key, dataset: &str, table: &Table) -> Result<Dataset>;
    fn eval(&self, key: &Key, signed: &Dataset, question: &Question) -> Result<(Dataset, Answer)>;
    fn verify(&self, key: &Key, proof: &Dataset, question: &Question) -> Result<Answer>;
    fn prepare(&self, key: &Key, like: &Manifest, asked: &Call) -> Result<Stored<Preparation>>;
    fn verify_prepared(&self, prepared: &Stored<Preparation>, proof: &Dataset) -> Result<Answer>;
}

/// Stores one of the three types of key, which share no trait.
macro_rules! stored_key {
    ($kind:expr, $key:expr) => {{
        let key = $key;
        Stored::new(Header::new(S::NAME, $kind, key.fingerprint()), key.info().clone(), key)
    }};
}

fn stored_signed<S: Scheme>(signed: Signed<S>) -> Dataset {
    let header = Header::new(S::NAME, kind::SIGNED_TABLE, signed.dataset.key_fingerprint());
    let (manifest, fingerprint) = (signed.manifest.clone(), signed.dataset.fingerprint());
    Stored::new(header, Signing { manifest, fingerprint, claim: None }, signed)
}

fn stored_proof<S: Scheme>(proof: Proved<S>) -> Dataset {
    let header = Header::new(S::NAME, kind::TABLE_PROOF, proof.proofs[0].key_fingerprint());
    let (manifest, fingerprint) = (proof.manifest.clone(), proof.proofs[0].fingerprint());
    Stored::new(header, Signing { manifest, fingerprint, claim: proof.claim.clone() }, proof)
}

fn stored_prepared<S: Scheme>(ready: Ready<S>) -> Stored<Preparation> {
    let first = &ready.programs[0].1;
    let about = Preparation {
        key: first.key_info().clone(),
        columns: ready.columns.clone(),
        rows: ready.finish.rows,
        question: ready.finish.claim(),
    };
    Stored::new(Header::new(S::NAME, kind::TABLE_PREPARED, first.key_fingerprint()), about, ready)
}

impl<S: Scheme> Backend for S {
    fn read_key(&self, kind: &str, file: &mut dyn Read) -> Result<Key> {
        Ok(match kind {
            kind::SIGNING_KEY => stored_key!(kind, SigningKey::<S>::read_from(file)?),
            kind::EVALUATION_KEY => stored_key!(kind, EvaluationKey::<S>::read_from(file)?),
            _ => stored_key!(kind, VerifyingKey::<S>::read_from(file)?),
        })
    }

    fn read_signed(&self, file: &mut dyn Read) -> Result<Dataset> {
        Ok(stored_signed(Signed::<S>::read_from(file)?))
    }

    fn read_proof(&self, file: &mut dyn Read) -> Result<Dataset> {
        Ok(stored_proof(Proved::<S>::read_from(file)?))
    }

    fn read_prepared(&self, file: &mut dyn Read) -> Result<Stored<Preparation>> {
        Ok(stored_prepared(Ready::<S>::read_from(file)?))
    }

    fn read_other(&self, kind: &str, file: &mut dyn Read) -> Result<u64> {
        Ok(match kind {
            core_kind::SIGNED_DATASET => {
                hs_core::SignedDataset::<S>::read_from(file)?.encoded_len()
            }
            core_kind::SIGNED_VALUE => hs_core::SignedValue::<S>::read_from(file)?.encoded_len(),
            core_kind::PROOF => hs_core::Proof::<S>::read_from(file)?.encoded_len(),
            core_kind::PREPARED => hs_core::Prepared::<S>::read_from(file)?.encoded_len(),
            _ => {
                let reason = format!("there is no kind of file {}", quoted(kind));
                return Err(hs_core::Error::Malformed(reason).into());
            }
        })
    }

    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits> {
        Ok(Scheme::limits_for(self, program, range)?)
    }

    fn check_limits(&self, limits: &Limits) -> Result<()> {
        Ok(Scheme::check_limits(self, limits)?)
    }

    fn value_bits(&self, signed: &Dataset) -> u32 {
        let values = signed.get::<Signed<S>>().dataset.values().iter();
        values.map(|value| value.unsigned_abs()).fold(1, u64::max).ilog2() + 1
    }

    fn keygen(&self, limits: &Limits) -> Result<[Key; 3]> {
        let keys = Scheme::keygen(self, limits, &mut rng::system())?;
        Ok([
            stored_key!(kind::SIGNING_KEY, keys.signing),
            stored_key!(kind::EVALUATION_KEY, keys.evaluation),
            stored_key!(kind::VERIFYING_KEY, keys.verifying),
        ])
    }

    fn sign(&self, key: &Key, dataset: &str, table: &Table) -> Result<Dataset> {
        steps::sign(self, key.get(), dataset, table).map(stored_signed)
    }

    fn eval(&self, key: &Key, signed: &Dataset, question: &Question) -> Result<(Dataset, Answer)> {
        let (proof, answer) = steps::eval(self, key.get(), signed.get(), question)?;
        Ok((stored_proof(proof), answer))
    }

    fn verify(&self, key: &Key, proof: &Dataset, question: &Question) -> Result<Answer> {
        steps::verify(self, key.get(), proof.get(), question)
    }

    fn prepare(&self, key: &Key, like: &Manifest, asked: &Call) -> Result<Stored<Preparation>> {
        steps::prepare(self, key.get(), like, asked).map(stored_prepared)
    }

    fn verify_prepared(&self, prepared: &Stored<Preparation>, proof: &Dataset) -> Result<Answer> {
        steps::verify_prepared(self, prepared.get(), proof.get())
    }
}
