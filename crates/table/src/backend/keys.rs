//! What a scheme does with keys, in whichever way it holds a table.

use std::io::Read;
use std::ops::RangeInclusive;

use hs_core::envelope::{self, Header, kind};
use hs_core::rng::CryptoRng;
use hs_core::{
    Encoding, EvaluationKey, Limits, Prepared, Program, Scheme, SigningKey, VerifyingKey,
};

use super::{Adapter, values};
use crate::error::Result;
use crate::proof::Proof;
use crate::stored::{Encoded, Key, stored_key};

pub trait Keyed {
    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits>;
    fn check_limits(&self, limits: &Limits) -> Result<()>;
    /// The signing, evaluation and verifying keys.
    fn keygen(&self, limits: &Limits, rng: &mut dyn CryptoRng) -> Result<[Key; 3]>;
    fn read_signing_key(&self, file: &mut dyn Read) -> Result<Key>;
    fn read_evaluation_key(&self, file: &mut dyn Read) -> Result<Key>;
    /// A digest that only the holder of this signing key can compute.
    fn secret(&self, signing: &Key) -> Result<[u8; 32]>;
    /// The verifying key that this evaluation key holds, if it holds one.
    fn verifying_key(&self, evaluation: &Key) -> Result<Option<Key>>;
    fn with_verifying_key(&self, evaluation: &Key, verifying: &Key) -> Result<Key>;

    fn prepare(&self, verifying: &Key, program: &Program) -> Result<Key>;
    fn read_prepared(&self, file: &[u8]) -> Result<Key>;
    /// Checks each witness with its prepared program, which has the given number of outputs.
    fn check_prepared(&self, programs: &[(usize, Key)], proof: &Proof) -> Result<()>;
}

fn stored_prepared<S: Scheme>(prepared: Prepared<S>) -> Key {
    let header = Header::new(S::NAME, kind::PREPARED, prepared.key_fingerprint());
    Key::new(header, prepared.key_info().clone(), Encoded(prepared))
}

impl<S: Scheme, Way> Keyed for Adapter<S, Way> {
    fn limits_for(&self, program: &Program, range: RangeInclusive<i64>) -> Result<Limits> {
        Ok(self.0.limits_for(program, range)?)
    }

    fn check_limits(&self, limits: &Limits) -> Result<()> {
        Ok(self.0.check_limits(limits)?)
    }

    fn keygen(&self, limits: &Limits, rng: &mut dyn CryptoRng) -> Result<[Key; 3]> {
        let keys = self.0.keygen(limits, rng)?;
        Ok([
            stored_key!(S::NAME, kind::SIGNING_KEY, keys.signing),
            stored_key!(S::NAME, kind::EVALUATION_KEY, keys.evaluation),
            stored_key!(S::NAME, kind::VERIFYING_KEY, keys.verifying),
        ])
    }

    fn read_signing_key(&self, file: &mut dyn Read) -> Result<Key> {
        Ok(stored_key!(S::NAME, kind::SIGNING_KEY, SigningKey::<S>::read_from(file)?))
    }

    fn read_evaluation_key(&self, file: &mut dyn Read) -> Result<Key> {
        Ok(stored_key!(S::NAME, kind::EVALUATION_KEY, EvaluationKey::<S>::read_from(file)?))
    }

    fn secret(&self, signing: &Key) -> Result<[u8; 32]> {
        Ok(envelope::digest(signing.open::<SigningKey<S>>()?.material()))
    }

    fn verifying_key(&self, evaluation: &Key) -> Result<Option<Key>> {
        let held = evaluation.open::<EvaluationKey<S>>()?.verifying_key();
        Ok(held.map(|key| stored_key!(S::NAME, kind::VERIFYING_KEY, key.clone())))
    }

    fn with_verifying_key(&self, evaluation: &Key, verifying: &Key) -> Result<Key> {
        let joined =
            evaluation.open::<EvaluationKey<S>>()?.clone().with_verifying_key(verifying.open()?)?;
        Ok(stored_key!(S::NAME, kind::EVALUATION_KEY, joined))
    }

    fn prepare(&self, verifying: &Key, program: &Program) -> Result<Key> {
        Ok(stored_prepared(self.0.prepare(verifying.open::<VerifyingKey<S>>()?, program)?))
    }

    fn read_prepared(&self, file: &[u8]) -> Result<Key> {
        Ok(stored_prepared(Prepared::<S>::from_bytes(file)?))
    }

    fn check_prepared(&self, programs: &[(usize, Key)], proof: &Proof) -> Result<()> {
        let outputs: Vec<_> = programs.iter().map(|(outputs, _)| *outputs).collect();
        values::check_each::<S>(proof, &outputs, |index, dataset, sums, part| {
            self.0.verify_prepared(programs[index].1.open()?, dataset, sums, part)
        })
    }
}
