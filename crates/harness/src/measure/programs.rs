//! The six operations of a [`Scheme`] on one program.

use hs_core::{
    BigInt, DatasetId, Encoding, Error, Keys, Limits, Prepared, Proof, Scheme, SignedDataset, rng,
};

use super::family::{Instance, width};
use super::floor::Operation;
use super::meter::Meter;
use super::stopwatch::Timing;
use super::subject::{Facts, IN_ORDER, Stop, Subject, accepted, keep_first};

const DATASET: &[u8] = b"benchmark";

pub(super) struct ProgramCase<S: Scheme> {
    scheme: S,
    instance: Instance,
    /// For a random search: how many seeds each round of key generation covers.
    keygen_seeds: Option<u32>,
    limits: Limits,
    expected: Vec<BigInt>,
    /// The seed of the next signing, so that none is repeated.
    signings: u64,
    keys: Option<Keys<S>>,
    signed: Option<SignedDataset<S>>,
    /// As a verifier gets it: decoded from these bytes.
    proof: Option<(Vec<u8>, Proof<S>)>,
    prepared: Option<Prepared<S>>,
}

impl<S: Scheme> ProgramCase<S> {
    pub fn new(scheme: S, instance: Instance, keygen_seeds: Option<u32>) -> Result<Self, Stop> {
        Ok(Self {
            limits: scheme.limits_for(&instance.program, instance.range.clone())?.allow_insecure(),
            expected: instance.program.evaluate(&instance.values)?,
            scheme,
            instance,
            keygen_seeds,
            signings: 0,
            keys: None,
            signed: None,
            proof: None,
            prepared: None,
        })
    }

    /// Every round goes through the same seeds, so that rounds differ only by the machine.
    fn keygen(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let meter = self.keygen_seeds.map_or(meter, |seeds| meter.at_least(seeds));
        let mut seeds = (0..u64::from(self.keygen_seeds.unwrap_or(1).max(1))).cycle();
        meter.run(
            || rng::seeded(seeds.next().unwrap_or(0)),
            |mut rng| self.scheme.keygen(&self.limits, &mut rng),
            |keys| keep_first(&mut self.keys, keys?),
        )
    }

    fn sign(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (key, values) = (&self.keys.as_ref().expect(IN_ORDER).signing, &self.instance.values);
        meter.run(
            || {
                self.signings += 1;
                rng::seeded(self.signings - 1)
            },
            |mut rng| self.scheme.sign(key, DATASET, values, &mut rng),
            |signed| keep_first(&mut self.signed, signed?),
        )
    }

    fn eval(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (dataset, program) = (self.dataset(), &self.instance.program);
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let check = |output: Result<(Vec<BigInt>, Proof<S>), Error>| {
            let (result, proof) = output?;
            if result != self.expected {
                let expected = &self.expected;
                let fault = format!("eval gave {result:?}, but the plain evaluator {expected:?}");
                return Err(Stop::Failed(fault.into()));
            }
            let bytes = proof.to_bytes();
            if self.proof.as_ref().is_none_or(|(verified, _)| *verified != bytes) {
                let proof = accepted(Proof::from_bytes(&bytes))?;
                accepted(self.scheme.verify(&keys.verifying, &dataset, program, &result, &proof))?;
                self.proof.get_or_insert((bytes, proof));
            }
            Ok(())
        };
        meter.run(|| (), |()| self.scheme.eval(&keys.evaluation, signed, program), check)
    }

    fn verify(&self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (dataset, program) = (self.dataset(), &self.instance.program);
        let (keys, (_, proof)) = self.keys.as_ref().zip(self.proof.as_ref()).expect(IN_ORDER);
        let verify =
            |()| self.scheme.verify(&keys.verifying, &dataset, program, &self.expected, proof);
        meter.run(|| (), verify, accepted)
    }

    fn prepare(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let key = &self.keys.as_ref().expect(IN_ORDER).verifying;
        meter.run(
            || (),
            |()| self.scheme.prepare(key, &self.instance.program),
            |prepared| keep_first(&mut self.prepared, accepted(prepared)?),
        )
    }

    fn verify_prepared(&self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (prepared, (_, proof)) =
            self.prepared.as_ref().zip(self.proof.as_ref()).expect(IN_ORDER);
        let dataset = self.dataset();
        let verify = |()| self.scheme.verify_prepared(prepared, &dataset, &self.expected, proof);
        meter.run(|| (), verify, accepted)
    }

    fn dataset(&self) -> DatasetId {
        DatasetId::new(DATASET, self.instance.values.len())
    }
}

impl<S: Scheme> Subject for ProgramCase<S> {
    fn operations(&self) -> &'static [Operation] {
        &Operation::ALL
    }

    fn run(&mut self, operation: Operation, meter: Meter) -> Result<Option<Timing>, Stop> {
        match operation {
            Operation::Keygen => self.keygen(meter),
            Operation::Sign => self.sign(meter),
            Operation::Eval => self.eval(meter),
            Operation::Verify => self.verify(meter),
            Operation::Prepare => self.prepare(meter),
            Operation::VerifyPrepared => self.verify_prepared(meter),
        }
    }

    fn forget(&mut self) {
        (self.keys, self.signed, self.proof, self.prepared) = (None, None, None, None);
        // Sizes then do not depend on how many samples there were.
        self.signings = 0;
    }

    fn facts(&self) -> Facts {
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let sizes = [
            ("signing_key", keys.signing.encoded_len()),
            ("evaluation_key", keys.evaluation.encoded_len()),
            ("verifying_key", keys.verifying.encoded_len()),
            ("signed_dataset", signed.encoded_len()),
            ("proof", self.proof.as_ref().expect(IN_ORDER).1.encoded_len()),
        ];
        Facts {
            sizes: sizes.map(|(object, bytes)| (object.into(), bytes)).into(),
            limits: self.limits.clone(),
            security_bits: keys.verifying.info().security().bits(),
            values: self.instance.values.len() as u64,
            value_bits: width(&self.instance.range),
            note: self.instance.note.clone(),
        }
    }
}
