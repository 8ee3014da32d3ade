//! The rows of a results file. Each field has the name that it has in the JSON.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::whole::{whole_each, whole_if_exact, whole_if_some};

/// The value of `HS_CPU`: the widest kernels that a run could use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// No vector extension.
    Portable,
    /// AVX2.
    Avx2,
    /// AVX-512, with IFMA where the processor has it.
    Avx512,
}

impl Level {
    pub(crate) const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// Whether both are known, and are not the same.
    pub(crate) fn differ(a: Option<Self>, b: Option<Self>) -> bool {
        a.zip(b).is_some_and(|(a, b)| a != b)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The computer that a run measured.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's model name, and its widest vector extension.
    pub cpu: String,
    /// How many threads could run at once.
    pub cores: u32,
    /// The compiler's version.
    pub rustc: String,
    /// The level that the run used, which may be below what the processor has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
}

impl Machine {
    /// Describes a computer.
    pub fn new(cpu: &str, cores: u32, rustc: &str) -> Self {
        Self { cpu: cpu.into(), cores, rustc: rustc.into(), level: None }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.cores == 1 { "" } else { "s" };
        write!(f, "{}, {} core{plural}, {}", self.cpu, self.cores, self.rustc)?;
        self.level.map_or(Ok(()), |level| write!(f, ", HS_CPU={level}"))
    }
}

/// What a parameter set says of itself. `None` means that it does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Preset {
    /// The scheme's name.
    pub scheme: String,
    /// The parameter set's name.
    pub preset: String,
    /// The lowest estimate over the measured cases, or 0 for an insecure preset.
    pub security_bits: u32,
    /// The hardness assumption.
    pub assumption: String,
    /// The security notion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notion: Option<String>,
    /// The functions that it can prove.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_class: Option<String>,
    /// Why it is insecure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insecure_reason: Option<String>,
    /// Present for a variant of our own that nobody has reviewed: what it rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreviewed: Option<String>,
    /// Whether a proof can be shorter than the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub succinct: Option<bool>,
    /// Whether one `prepare` speeds up verification for every dataset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amortised: Option<bool>,
    /// Whether one key signs many datasets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub many_datasets: Option<bool>,
    /// Whether a result can be the input of a further evaluation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub composable: Option<bool>,
    /// Whether no quantum attack on its assumption is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_quantum: Option<bool>,
    /// Whether a verifier learns nothing of the data but the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hiding: Option<bool>,
    /// Any other warning that goes with its name, such as a weaker notion of security.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// How a native library under it was compiled, where that changes its times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
}

impl Preset {
    /// A description with only the required fields.
    pub fn new(scheme: &str, preset: &str, security_bits: u32, assumption: &str) -> Self {
        let (scheme, preset, assumption) = (scheme.into(), preset.into(), assumption.into());
        Self { scheme, preset, security_bits, assumption, ..Self::default() }
    }

    pub(crate) fn is_insecure(&self) -> bool {
        self.security_bits == 0
    }

    pub(crate) fn is_succinct(&self) -> bool {
        self.succinct.unwrap_or(true)
    }

    pub(crate) fn name(&self) -> (&str, &str) {
        (&self.scheme, &self.preset)
    }

    pub(crate) fn is_post_quantum(&self) -> Option<bool> {
        if self.is_insecure() { Some(false) } else { self.post_quantum }
    }

    /// The warning that follows the name wherever it appears.
    pub(crate) fn mark(&self) -> Option<String> {
        if self.is_insecure() {
            return Some("insecure".into());
        }
        let unreviewed = self.unreviewed.as_ref().map(|_| "ours, unreviewed");
        let marks: Vec<_> = unreviewed.into_iter().chain(self.caveat.as_deref()).collect();
        (!marks.is_empty()).then(|| marks.join("; "))
    }

    /// `scheme/preset`, and its warning if it has one.
    pub fn label(&self) -> String {
        let mark = self.mark().map(|mark| format!(" ({mark})")).unwrap_or_default();
        format!("{}/{}{mark}", self.scheme, self.preset)
    }
}

/// One preset on one workload at one size, written `scheme/preset/workload/n`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    /// The scheme's name.
    pub scheme: String,
    /// The parameter set's name.
    pub preset: String,
    /// The workload's name.
    pub workload: String,
    /// The workload's size: values in a column, or the depth of `deep`.
    pub n: u64,
}

impl Case {
    /// Names a case.
    pub fn new(scheme: &str, preset: &str, workload: &str, n: u64) -> Self {
        Self { scheme: scheme.into(), preset: preset.into(), workload: workload.into(), n }
    }

    pub(crate) fn preset_name(&self) -> (&str, &str) {
        (&self.scheme, &self.preset)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.scheme, self.preset, self.workload, self.n)
    }
}

/// How long one operation took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Time {
    /// What was measured.
    #[serde(flatten)]
    pub case: Case,
    /// The size of the thread pool.
    pub threads: u32,
    /// `keygen`, `sign`, `eval`, `verify`, `prepare` or `verify_prepared`.
    pub operation: String,
    /// The median of the rounds, or of the samples in a row without rounds.
    #[serde(serialize_with = "whole_if_exact")]
    pub median_ns: f64,
    /// The fastest sample.
    #[serde(serialize_with = "whole_if_exact")]
    pub min_ns: f64,
    /// The slowest sample.
    #[serde(serialize_with = "whole_if_exact")]
    pub max_ns: f64,
    /// How many samples there were.
    pub samples: u64,
    /// P for this row, where it was merged in from a run with another P.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairing_ns: Option<f64>,
    /// The pairings timed beside this row, over the run's P: above 1 while the machine was slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<f64>,
    /// The low end of a 95% interval for the median.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "whole_if_some")]
    pub low_ns: Option<f64>,
    /// The high end of that interval.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "whole_if_some")]
    pub high_ns: Option<f64>,
    /// The median sample of each round, in the order of the rounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "whole_each")]
    pub rounds_ns: Vec<f64>,
    /// The machine of this row, where it was merged in from a run on another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
}

impl Time {
    /// A row from the fastest, the median and the slowest sample, in nanoseconds.
    pub fn new(case: Case, threads: u32, operation: &str, ns: [f64; 3], samples: u64) -> Self {
        let [min_ns, median_ns, max_ns] = ns;
        Self {
            case,
            threads,
            operation: operation.into(),
            median_ns,
            min_ns,
            max_ns,
            samples,
            pairing_ns: None,
            drift: None,
            low_ns: None,
            high_ns: None,
            rounds_ns: Vec::new(),
            machine: None,
        }
    }

    pub(crate) fn key(&self) -> (&Case, u32, &str) {
        (&self.case, self.threads, &self.operation)
    }

    pub(crate) fn interval(&self) -> Option<(f64, f64)> {
        self.low_ns.zip(self.high_ns)
    }
}

/// How many instructions one operation ran, on one thread.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// What was measured.
    #[serde(flatten)]
    pub case: Case,
    /// As in [`Time`].
    pub operation: String,
    /// The count.
    pub instructions: u64,
    /// As in [`Time`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
}

impl Count {
    /// A row for one operation.
    pub fn new(case: Case, operation: &str, instructions: u64) -> Self {
        Self { case, operation: operation.into(), instructions, machine: None }
    }

    pub(crate) fn key(&self) -> (&Case, &str) {
        (&self.case, &self.operation)
    }
}

/// How many bytes the library writes for one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// What was measured.
    #[serde(flatten)]
    pub case: Case,
    /// `signing_key`, `evaluation_key`, `verifying_key`, `signed_dataset` or `proof`.
    pub object: String,
    /// Its length, envelope included.
    pub bytes: u64,
}

impl Size {
    /// A row for one object.
    pub fn new(case: Case, object: &str, bytes: u64) -> Self {
        Self { case, object: object.into(), bytes }
    }

    pub(crate) fn key(&self) -> (&Case, &str) {
        (&self.case, &self.object)
    }
}

/// A case that the scheme refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// What was refused.
    #[serde(flatten)]
    pub case: Case,
    /// The scheme's own error message.
    pub reason: String,
}

impl Skipped {
    /// A row for one refusal.
    pub fn new(case: Case, reason: &str) -> Self {
        Self { case, reason: reason.into() }
    }
}

/// The facts of a measured case that are neither times nor sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Details {
    /// What was measured.
    #[serde(flatten)]
    pub case: Case,
    /// How many values were signed.
    pub values: u64,
    /// How many bits a value has.
    pub value_bits: u32,
    /// The estimate for this case's key, or 0 if it is insecure.
    pub security_bits: u32,
    /// The most resident memory of the process that ran the case, where the system tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory_bytes: Option<u64>,
    /// How the case departs from its workload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Details {
    /// A row with only the required fields.
    pub fn new(case: Case, values: u64, value_bits: u32, security_bits: u32) -> Self {
        Self { case, values, value_bits, security_bits, peak_memory_bytes: None, note: None }
    }
}

/// What one operation cannot avoid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Floor {
    /// The case that it holds for.
    #[serde(flatten)]
    pub case: Case,
    /// The operation that it holds for.
    pub operation: String,
    /// The exponent `e` for which time should grow as `n^e`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_growth: Option<f64>,
    /// The primitives that the operation must run.
    pub primitives: Vec<Primitive>,
}

impl Floor {
    /// A floor with no primitives yet.
    pub fn new(case: Case, operation: &str) -> Self {
        Self { case, operation: operation.into(), expected_growth: None, primitives: Vec::new() }
    }

    /// The price of all the primitives on one thread, in nanoseconds.
    pub fn total_ns(&self) -> f64 {
        self.primitives.iter().map(|primitive| primitive.count * primitive.each_ns).sum()
    }
}

/// One term of a [`Floor`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Primitive {
    /// What it is.
    pub name: String,
    /// How many the operation needs.
    #[serde(serialize_with = "whole_if_exact")]
    pub count: f64,
    /// What one cost on one thread in the same run.
    pub each_ns: f64,
}

impl Primitive {
    /// `count` primitives at `each_ns` nanoseconds each.
    pub fn new(name: &str, count: f64, each_ns: f64) -> Self {
        Self { name: name.into(), count, each_ns }
    }
}
