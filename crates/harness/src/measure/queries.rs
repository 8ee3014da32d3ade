//! The four operations of a [`TableScheme`] on one query.

use hs_core::{Encoding, Error, Keys, Limits, rng};
use hs_query::{Answer, Query, SignedTable, TableProof, TableScheme};

use super::family::width;
use super::floor::Operation;
use super::meter::Meter;
use super::stopwatch::Timing;
use super::subject::{Facts, IN_ORDER, Stop, Subject, accepted, keep_first};
use super::table_family::TableInstance;

const NAME: &[u8] = b"benchmark";

pub(super) struct QueryCase<S: TableScheme> {
    scheme: S,
    instance: TableInstance,
    limits: Limits,
    expected: Answer,
    /// The seed of the next signing or proof, so that none is repeated.
    draws: u64,
    keys: Option<Keys<S>>,
    signed: Option<SignedTable<S>>,
    /// As a verifier gets it: decoded from its bytes.
    proof: Option<TableProof<S>>,
}

impl<S: TableScheme> QueryCase<S> {
    pub fn new(scheme: S, instance: TableInstance) -> Result<Self, Stop> {
        let expected = instance.query.evaluate(&instance.table);
        Ok(Self {
            // A table's schema takes the place of the key's range.
            limits: Limits::new(instance.table.schema().rows(), 0..=1).allow_insecure(),
            expected: expected.map_err(|error| Stop::Failed(error.into()))?,
            scheme,
            instance,
            draws: 0,
            keys: None,
            signed: None,
            proof: None,
        })
    }

    fn keygen(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        meter.run(
            || rng::seeded(0),
            |mut rng| self.scheme.keygen(&self.limits, &mut rng),
            |keys| keep_first(&mut self.keys, keys?),
        )
    }

    fn sign(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let key = &self.keys.as_ref().expect(IN_ORDER).signing;
        meter.run(
            || next_rng(&mut self.draws),
            |mut rng| self.scheme.sign_table(key, NAME, &self.instance.table, &mut rng),
            |signed| keep_first(&mut self.signed, signed?),
        )
    }

    fn eval(&mut self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let (scheme, query) = (&self.scheme, &self.instance.query);
        let check = |output: Result<(Answer, TableProof<S>), Error>| {
            let (answer, proof) = output?;
            if answer != self.expected {
                return Err(Stop::Failed("eval's answer is not the plain evaluator's".into()));
            }
            let proof = accepted(TableProof::from_bytes(&proof.to_bytes()))?;
            accepted(scheme.verify_query(&keys.verifying, NAME, query, &answer, &proof))?;
            keep_first(&mut self.proof, proof)
        };
        meter.run(
            || next_rng(&mut self.draws),
            |mut rng| scheme.eval_query(&keys.evaluation, signed, query, &mut rng),
            check,
        )
    }

    fn verify(&self, meter: Meter) -> Result<Option<Timing>, Stop> {
        let (keys, proof) = self.keys.as_ref().zip(self.proof.as_ref()).expect(IN_ORDER);
        let TableInstance { table, compile, .. } = &self.instance;
        let verify = |()| {
            let query: Query = compile(table.schema()).map_err(Error::InvalidProgram)?;
            self.scheme.verify_query(&keys.verifying, NAME, &query, &self.expected, proof)
        };
        meter.run(|| (), verify, accepted)
    }
}

impl<S: TableScheme> Subject for QueryCase<S> {
    fn operations(&self) -> &'static [Operation] {
        &[Operation::Keygen, Operation::Sign, Operation::Eval, Operation::Verify]
    }

    fn run(&mut self, operation: Operation, meter: Meter) -> Result<Option<Timing>, Stop> {
        match operation {
            Operation::Keygen => self.keygen(meter),
            Operation::Sign => self.sign(meter),
            Operation::Eval => self.eval(meter),
            Operation::Verify => self.verify(meter),
            Operation::Prepare | Operation::VerifyPrepared => unreachable!("it is not listed"),
        }
    }

    fn forget(&mut self) {
        (self.keys, self.signed, self.proof, self.draws) = (None, None, None, 0);
    }

    fn facts(&self) -> Facts {
        let (keys, signed) = self.keys.as_ref().zip(self.signed.as_ref()).expect(IN_ORDER);
        let sizes = [
            ("signing_key", keys.signing.encoded_len()),
            ("evaluation_key", keys.evaluation.encoded_len()),
            ("verifying_key", keys.verifying.encoded_len()),
            ("signed_dataset", signed.encoded_len()),
            ("proof", self.proof.as_ref().expect(IN_ORDER).encoded_len()),
        ];
        let schema = self.instance.table.schema();
        let widths = schema.columns().iter().map(|column| width(&(column.min..=column.max)));
        Facts {
            sizes: sizes.map(|(object, bytes)| (object.into(), bytes)).into(),
            limits: self.limits.clone(),
            security_bits: keys.verifying.info().security().bits(),
            values: schema.rows() as u64 * schema.columns().len() as u64,
            value_bits: widths.max().unwrap_or(1),
            note: None,
        }
    }
}

fn next_rng(draws: &mut u64) -> rng::Stream {
    *draws += 1;
    rng::seeded(*draws)
}
