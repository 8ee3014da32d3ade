//! The process that holds one case for a whole run, so that its peak memory is its own and nothing
//! that one case computed can serve another.
//!
//! It makes the case's keys, signatures and proof in a first round, and reports. Then it sleeps
//! until it reads a [`Visit`], and ends with its input. Messages are lines of JSON.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{self, Write};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use super::floor::Operation;
use super::meter::Meter;
use super::stopwatch::{Effort, Timing};
use super::subject::{Facts, Stop, Subject};
use super::{Failure, host};

/// Starts each reply, and so tells it from what a scheme prints.
pub(super) const REPLY: &str = "hs-bench-reply ";

/// The operations to sample on one thread count, each for at least some time.
#[derive(Serialize, Deserialize)]
pub(super) struct Visit {
    pub threads: usize,
    pub operations: Vec<(Operation, Duration)>,
}

/// What a visit gave.
#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    pub threads: usize,
    pub timings: Vec<(Operation, Timing)>,
    pub pairing_ns: f64,
}

/// The first reply.
#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Ready(Ready),
    Refused(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ready {
    pub operations: Vec<Operation>,
    /// One for each thread count, unless instructions were counted.
    pub first_rounds: Vec<Round>,
    pub facts: Facts,
    pub peak_memory_bytes: Option<u64>,
    /// What it holds while it sleeps.
    pub resident_bytes: Option<u64>,
}

struct Worker {
    subject: Box<dyn Subject>,
    pools: BTreeMap<usize, ThreadPool>,
}

/// Times the case on each of `threads`, and then as often as it is asked to.
pub(super) fn time(
    subject: Result<Box<dyn Subject>, Stop>,
    threads: &[usize],
) -> Result<(), Failure> {
    let first_rounds = |worker: &mut Worker| {
        let operations = worker.subject.operations().iter().map(|&op| (op, Duration::ZERO));
        let round = |&threads| {
            // Two large keys are never in memory together.
            worker.subject.forget();
            worker.visit(&Visit { threads, operations: operations.clone().collect() })
        };
        threads.iter().map(round).collect()
    };
    let Some(mut worker) = start(subject, first_rounds)? else { return Ok(()) };
    for line in io::stdin().lines() {
        match worker.visit(&serde_json::from_str(&line?)?) {
            Ok(round) => reply(&round)?,
            Err(Stop::Refused(why)) => return Err(format!("refused after a success: {why}").into()),
            Err(Stop::Failed(failure)) => return Err(failure),
        }
    }
    Ok(())
}

/// Runs each operation once, on one thread, for callgrind to count.
pub(super) fn count(subject: Result<Box<dyn Subject>, Stop>) -> Result<(), Failure> {
    let once_each = |worker: &mut Worker| {
        for &operation in worker.subject.operations() {
            worker.run(1, operation, Meter::Counter)?;
        }
        Ok(Vec::new())
    };
    start(subject, once_each).map(drop)
}

/// Sends the first reply. There is no worker if the scheme refused the case.
fn start(
    subject: Result<Box<dyn Subject>, Stop>,
    first_rounds: impl FnOnce(&mut Worker) -> Result<Vec<Round>, Stop>,
) -> Result<Option<Worker>, Failure> {
    let started = subject.and_then(|subject| {
        let mut worker = Worker { subject, pools: BTreeMap::new() };
        Ok((first_rounds(&mut worker)?, worker))
    });
    match started {
        Ok((first_rounds, worker)) => {
            reply(&Outcome::Ready(Ready {
                operations: worker.subject.operations().into(),
                first_rounds,
                facts: worker.subject.facts(),
                peak_memory_bytes: host::peak_memory_bytes(),
                resident_bytes: host::resident_bytes(),
            }))?;
            Ok(Some(worker))
        }
        Err(Stop::Refused(reason)) => reply(&Outcome::Refused(reason)).map(|()| None),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

impl Worker {
    fn visit(&mut self, &Visit { threads, ref operations }: &Visit) -> Result<Round, Stop> {
        let pairing_ns = host::pairing_ns();
        let mut timings = Vec::new();
        for &(operation, min_time) in operations {
            let timing = self.run(threads, operation, Meter::Clock(Effort::round(min_time)))?;
            timings.extend(timing.map(|timing| (operation, timing)));
        }
        Ok(Round { threads, timings, pairing_ns })
    }

    fn run(&mut self, threads: usize, op: Operation, meter: Meter) -> Result<Option<Timing>, Stop> {
        let pool = match self.pools.entry(threads) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build();
                place.insert(pool.map_err(|error| Stop::Failed(error.into()))?)
            }
        };
        pool.install(|| self.subject.run(op, meter))
    }
}

fn reply(message: &impl Serialize) -> Result<(), Failure> {
    Ok(writeln!(io::stdout(), "\n{REPLY}{}", serde_json::to_string(message)?)?)
}
