//! Measures one case. Each case has a process to itself, so that its peak memory is its own and
//! nothing that one case computed can serve another.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::time::Duration;

use hs_core::{
    BigInt, DatasetId, Encoding, Error, Keys, Limits, Program, Proof, Scheme, SignedDataset, rng,
};
use hs_report::record::{Case, Size, Time};
use serde::{Deserialize, Serialize};

use super::stopwatch::{self, Effort, Timing};
use super::{Failure, Operation, host};

const DATASET: &[u8] = b"benchmark";

pub(super) struct Task {
    pub case: Case,
    pub program: Program,
    pub values: Vec<i64>,
    pub range: RangeInclusive<i64>,
    pub threads: Vec<usize>,
    pub effort: Effort,
    pub keygen_seeds: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Measured(Measured),
    Refused(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Measured {
    /// Each time, with the time of a pairing just before and after it.
    pub times: Vec<(Time, f64)>,
    pub sizes: Vec<Size>,
    pub limits: Limits,
    pub security_bits: u32,
    pub peak_memory_bytes: Option<u64>,
}

/// Why measuring ended early.
enum Stop {
    Refused(String),
    Failed(Failure),
}

impl From<Error> for Stop {
    /// An error that names a limit is a refusal. Any other is the scheme's fault. The workloads are
    /// well formed, so a scheme can call one invalid only for its size.
    fn from(error: Error) -> Self {
        match error {
            Error::OverLimit { .. }
            | Error::Unattainable { .. }
            | Error::KeyTooLarge { .. }
            | Error::ResultTooWide { .. }
            | Error::InvalidProgram(_)
            | Error::Unsupported { .. } => Self::Refused(error.to_string()),
            _ => Self::Failed(error.into()),
        }
    }
}

/// Once `eval` has given a proof, no error is an excuse.
fn accepted<T>(verdict: Result<T, Error>) -> Result<T, Stop> {
    verdict.map_err(|error| Stop::Failed(format!("an honest proof was rejected: {error}").into()))
}

pub(super) fn measure<S: Scheme>(scheme: &S, task: &Task) -> Result<Outcome, Failure> {
    match measure_all(scheme, task) {
        Ok(measured) => Ok(Outcome::Measured(measured)),
        Err(Stop::Refused(reason)) => Ok(Outcome::Refused(reason)),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

fn measure_all<S: Scheme>(scheme: &S, task: &Task) -> Result<Measured, Stop> {
    let limits = scheme.limits_for(&task.program, task.range.clone())?.allow_insecure();
    let expected = task.program.evaluate(&task.values)?;
    let mut pass = Pass { scheme, task, limits, expected, times: Vec::new(), last_pairing_ns: 0.0 };
    let mut facts = None;
    for &threads in &task.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Stop::Failed(error.into()))?;
        facts = Some(pool.install(|| pass.run())?);
    }
    let (sizes, security_bits) = facts.expect("there is at least one thread count");
    let Pass { times, limits, .. } = pass;
    Ok(Measured {
        times,
        sizes,
        limits,
        security_bits,
        peak_memory_bytes: host::peak_memory_bytes(),
    })
}

/// All six operations in turn. Each takes its input from the measured runs of the one before.
struct Pass<'a, S> {
    scheme: &'a S,
    task: &'a Task,
    limits: Limits,
    expected: Vec<BigInt>,
    times: Vec<(Time, f64)>,
    last_pairing_ns: f64,
}

impl<S: Scheme> Pass<'_, S> {
    /// Runs in the current thread pool. Returns the sizes and the key's security.
    fn run(&mut self) -> Result<(Vec<Size>, u32), Stop> {
        self.last_pairing_ns = host::pairing_ns();
        let keys = self.keygen()?;
        let signed = self.sign(&keys)?;
        let proof = self.eval(&keys, &signed)?;
        self.verify(&keys, &proof)?;
        let sizes = [
            ("signing_key", keys.signing.encoded_len()),
            ("evaluation_key", keys.evaluation.encoded_len()),
            ("verifying_key", keys.verifying.encoded_len()),
            ("signed_dataset", signed.encoded_len()),
            ("proof", proof.encoded_len()),
        ];
        let sizes = sizes.map(|(object, bytes)| Size::new(self.task.case.clone(), object, bytes));
        Ok((sizes.into(), keys.verifying.info().security().bits()))
    }

    /// Keeps the keys of seed 0, so that sizes do not depend on how many samples there were. Only
    /// a random search uses other seeds, so two large keys are never in memory together.
    fn keygen(&mut self) -> Result<Keys<S>, Stop> {
        let Task { effort, keygen_seeds, .. } = *self.task;
        let over_seeds = |samples| Effort { samples, max_time: Duration::MAX, ..effort };
        let (kept, mut seeds) = (RefCell::new(None), 0..);
        let setup = || {
            let seed = keygen_seeds.and(seeds.next()).unwrap_or(0);
            if seed == 0 {
                kept.take();
            }
            (seed, rng::seeded(seed))
        };
        let timing = stopwatch::time(
            keygen_seeds.map_or(effort, over_seeds),
            setup,
            |(seed, mut rng)| (seed, self.scheme.keygen(&self.limits, &mut rng)),
            |(seed, keys)| keys.map(|keys| keep_first(&kept, seed, keys)),
        )?;
        self.record(Operation::Keygen, timing);
        Ok(kept.take().expect("seed 0 ran"))
    }

    fn sign(&mut self, keys: &Keys<S>) -> Result<SignedDataset<S>, Stop> {
        let Task { effort, values, .. } = self.task;
        let (kept, next_seed) = (RefCell::new(None), Cell::new(0));
        let timing = stopwatch::time(
            *effort,
            || next_seed.replace(next_seed.get() + 1),
            |seed| (seed, self.scheme.sign(&keys.signing, DATASET, values, &mut rng::seeded(seed))),
            |(seed, signed)| signed.map(|signed| keep_first(&kept, seed, signed)),
        )?;
        self.record(Operation::Sign, timing);
        Ok(kept.take().expect("seed 0 ran"))
    }

    /// Checks every sample's result and proof, and returns the first proof as a verifier would
    /// get it: decoded from its bytes.
    fn eval(&mut self, keys: &Keys<S>, signed: &SignedDataset<S>) -> Result<Proof<S>, Stop> {
        let Task { effort, program, values, .. } = self.task;
        let dataset = DatasetId::new(DATASET, values.len());
        let mut first: Option<(Vec<u8>, Proof<S>)> = None;
        let check = |output: Result<(Vec<BigInt>, Proof<S>), Error>| {
            let (result, proof) = output?;
            if result != self.expected {
                let expected = &self.expected;
                let fault = format!("eval gave {result:?}, but the plain evaluator {expected:?}");
                return Err(Stop::Failed(fault.into()));
            }
            let bytes = proof.to_bytes();
            if first.as_ref().is_none_or(|(verified, _)| *verified != bytes) {
                let proof = accepted(Proof::from_bytes(&bytes))?;
                accepted(self.scheme.verify(&keys.verifying, &dataset, program, &result, &proof))?;
                first.get_or_insert((bytes, proof));
            }
            Ok(())
        };
        let eval = |()| self.scheme.eval(&keys.evaluation, signed, program);
        let timing = stopwatch::time(*effort, || (), eval, check)?;
        self.record(Operation::Eval, timing);
        Ok(first.expect("there was a sample").1)
    }

    fn verify(&mut self, keys: &Keys<S>, proof: &Proof<S>) -> Result<(), Stop> {
        let Task { effort, program, values, .. } = self.task;
        let (scheme, key, result) = (self.scheme, &keys.verifying, self.expected.clone());
        let dataset = DatasetId::new(DATASET, values.len());

        let verify = |()| scheme.verify(key, &dataset, program, &result, proof);
        self.record(Operation::Verify, stopwatch::time(*effort, || (), verify, accepted)?);

        let mut prepared = None;
        let keep = |output| accepted(output).map(|output| prepared = Some(output));
        let prepare = |()| scheme.prepare(key, program);
        self.record(Operation::Prepare, stopwatch::time(*effort, || (), prepare, keep)?);

        let prepared = prepared.expect("there was a sample");
        let verify = |()| scheme.verify_prepared(&prepared, &dataset, &result, proof);
        self.record(Operation::VerifyPrepared, stopwatch::time(*effort, || (), verify, accepted)?);
        Ok(())
    }

    fn record(&mut self, operation: Operation, timing: Timing) {
        let before = std::mem::replace(&mut self.last_pairing_ns, host::pairing_ns());
        let ns = [timing.min_ns, timing.median_ns, timing.max_ns].map(f64::ceil);
        let threads = rayon::current_num_threads() as u32;
        let time = Time::new(self.task.case.clone(), threads, operation.name(), ns, timing.samples);
        self.times.push((time, f64::midpoint(before, self.last_pairing_ns)));
    }
}

fn keep_first<T>(kept: &RefCell<Option<T>>, seed: u64, output: T) {
    if seed == 0 {
        kept.replace(Some(output));
    }
}
