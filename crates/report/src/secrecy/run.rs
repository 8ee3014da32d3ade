//! `secrecy.json`, which `benches/secrecy` writes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::Error;
use crate::estimate::{Basis, Estimate};
use crate::results::{DURATION_NS, read_json};

/// A complete run has 42 cases.
const MAX_CASES: usize = 256;

/// The timings of homomorphic encryption.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Run {
    pub(super) date: String,
    pub(super) machine: Machine,
    pub(super) libraries: BTreeMap<String, String>,
    pub(super) rounds: u32,
    pub(super) pairing_ns: f64,
    pub(super) cases: Vec<Case>,
    times: Vec<Time>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Machine {
    pub cpu: String,
}

/// One scheme on a workload or, without one, on single operations.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct Name {
    pub scheme: String,
    /// The parameters, in words.
    pub preset: String,
    pub workload: Option<String>,
    pub n: Option<u64>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Case {
    #[serde(flatten)]
    pub name: Name,
    pub security_bits: u32,
    #[serde(default)]
    pub bytes: BTreeMap<String, u64>,
    pub slots: Option<u64>,
    pub expansion: Option<f64>,
    pub relative_error: Option<f64>,
    /// Why it was not run.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
struct Time {
    #[serde(flatten)]
    name: Name,
    operation: String,
    median_ns: f64,
    low_ns: Option<f64>,
    high_ns: Option<f64>,
}

impl Run {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let run: Self = read_json(path)?;
        let times = run.times.iter().flat_map(|row| [Some(row.median_ns), row.low_ns, row.high_ns]);
        let fault = if !times.flatten().chain([run.pairing_ns]).all(|t| DURATION_NS.contains(&t)) {
            "it has a time that is zero, negative or absurdly long".into()
        } else if run.cases.len() > MAX_CASES {
            format!("it has more than {MAX_CASES} cases")
        } else if run.cases.iter().any(|case| case.name.n == Some(0)) {
            "it has a case with n = 0".into()
        } else {
            return Ok(run);
        };
        Err(Error::Damaged { path: path.into(), reason: fault })
    }

    /// The time of one operation, in nanoseconds.
    pub(super) fn time(&self, case: &Case, operation: &str) -> Option<Estimate> {
        let is_wanted = |row: &&Time| row.name == case.name && row.operation == operation;
        let row = self.times.iter().find(is_wanted)?;
        let median = Estimate::exact(row.median_ns);
        Some(match row.low_ns.zip(row.high_ns) {
            Some((low, high)) => Estimate { low, high, ..median },
            None => Estimate { basis: Basis::Samples, ..median },
        })
    }
}
