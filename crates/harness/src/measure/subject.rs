//! What a worker needs of the case that it measures.

use hs_core::{Error, Limits};
use serde::{Deserialize, Serialize};

use super::Failure;
use super::floor::Operation;
use super::meter::Meter;
use super::stopwatch::Timing;

pub(super) const IN_ORDER: &str = "an earlier operation has run";

/// One preset with one workload's data.
pub(super) trait Subject: Send {
    /// In an order in which each has its input from those before it.
    fn operations(&self) -> &'static [Operation];

    /// Runs one operation under `meter`, and checks every output. It keeps the first output as the
    /// input of later operations, and nothing else.
    fn run(&mut self, operation: Operation, meter: Meter) -> Result<Option<Timing>, Stop>;

    /// Drops all that was kept.
    fn forget(&mut self);

    /// Asked once every operation has run.
    fn facts(&self) -> Facts;
}

/// All that a case gives but its times.
#[derive(Serialize, Deserialize)]
pub(super) struct Facts {
    /// Each object's name and bytes.
    pub sizes: Vec<(String, u64)>,
    pub limits: Limits,
    pub security_bits: u32,
    pub values: u64,
    pub value_bits: u32,
    pub note: Option<String>,
}

/// Why measuring ended early.
pub(super) enum Stop {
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
pub(super) fn accepted<T>(verdict: Result<T, Error>) -> Result<T, Stop> {
    verdict.map_err(|error| Stop::Failed(format!("an honest proof was rejected: {error}").into()))
}

pub(super) fn keep_first<T>(kept: &mut Option<T>, output: T) -> Result<(), Stop> {
    kept.get_or_insert(output);
    Ok(())
}
