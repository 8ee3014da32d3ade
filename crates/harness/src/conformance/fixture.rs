//! A key that serves a program, and honest runs under it.

use std::ops::RangeInclusive;

use hs_core::{BigInt, DatasetId, Error, Keys, Program, Proof, Scheme, SignedDataset, rng::seeded};

use super::{Failure, Outcome, ensure, programs};

pub(super) const NAME: &[u8] = b"conformance \xff\0";
/// Distinct, so that no two rows can stand in for each other.
pub(super) const VALUES: [i64; 3] = [2, -3, 5];
pub(super) const OTHER_VALUES: [i64; 3] = [-1, 4, 7];
pub(super) const RANGE: RangeInclusive<i64> = -7..=7;

pub(super) struct Fixture<'a, S: Scheme> {
    pub scheme: &'a S,
    pub program: Program,
    pub keys: Keys<S>,
}

pub(super) struct Run<S: Scheme> {
    pub signed: SignedDataset<S>,
    pub result: Vec<BigInt>,
    pub proof: Proof<S>,
}

impl<'a, S: Scheme> Fixture<'a, S> {
    /// The smallest key for `program` on `length` values in `range`, unless the scheme says that
    /// this is too much for it.
    pub fn fit(
        scheme: &'a S,
        program: &Program,
        length: usize,
        range: RangeInclusive<i64>,
        seed: u64,
    ) -> Outcome<Option<Self>> {
        let keys = scheme.limits_for(program, range).and_then(|limits| {
            let limits = limits.with_max_values(length).allow_insecure();
            let keys = scheme.keygen(&limits, &mut seeded(seed))?;
            scheme.prepare(&keys.verifying, program).map(|_| keys)
        });
        match keys {
            Ok(keys) => Ok(Some(Self { scheme, program: program.clone(), keys })),
            Err(Error::Unattainable { .. } | Error::ResultTooWide { .. }) => Ok(None),
            Err(Error::OverLimit { limit: hs_core::Limit::Noise, .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// A key for the richest of the standard programs on [`VALUES`] that the scheme serves.
    pub fn standard(scheme: &'a S, seed: u64) -> Outcome<Self> {
        for program in programs::standard(scheme.describe().class)? {
            if let Some(fixture) = Self::fit(scheme, &program, VALUES.len(), RANGE, seed)? {
                return Ok(fixture);
            }
        }
        Err(Failure("it serves no program on three small values".into()))
    }

    pub fn sign(&self, values: &[i64], seed: u64) -> Result<SignedDataset<S>, Error> {
        self.scheme.sign(&self.keys.signing, NAME, values, &mut seeded(seed))
    }

    /// Signs, checks, evaluates and verifies, and compares with the plain evaluator.
    pub fn run(&self, values: &[i64], seed: u64) -> Outcome<Run<S>> {
        let signed = self.sign(values, seed)?;
        self.scheme.check_dataset(&self.keys.verifying, signed.id(), &signed)?;
        let (result, proof) = self.scheme.eval(&self.keys.evaluation, &signed, &self.program)?;
        let expected = self.program.evaluate(values)?;
        ensure(result == expected, format_args!("got {result:?} in place of {expected:?}"))?;
        let verdict = self.verify(signed.id(), &result, &proof);
        verdict.map_err(|error| {
            Failure(format!("an honest proof of {:?} on {values:?} failed: {error}", self.program))
        })?;
        Ok(Run { signed, result, proof })
    }

    pub fn verify(&self, id: &DatasetId, result: &[BigInt], proof: &Proof<S>) -> Result<(), Error> {
        self.scheme.verify(&self.keys.verifying, id, &self.program, result, proof)
    }

    /// What a server gets past the verifier by evaluating `signed` as if it were sound.
    pub fn serve(&self, id: &DatasetId, signed: &SignedDataset<S>) -> Result<(), Error> {
        let (result, proof) = self.scheme.eval(&self.keys.evaluation, signed, &self.program)?;
        self.verify(id, &result, &proof)
    }
}
