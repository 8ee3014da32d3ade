//! One results file: reading it and writing it.

mod check;
mod v1;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use check::DURATION_NS;

use crate::Error;
use crate::error::FORMAT;
use crate::record::{Case, Count, Details, Floor, Level, Machine, Preset, Size, Skipped, Time};
use crate::rounds::{Scatter, summarise};
use crate::view::View;
use crate::whole::whole_if_exact;

/// A complete run writes about 1 MB.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// The content of one `results.json`. Fields that this version does not know are ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    format: u64,
    /// `smoke`, `default`, `scale` or `instructions`.
    pub suite: String,
    /// The commit that was measured.
    pub commit: String,
    /// When the run began, in RFC 3339 and UTC.
    pub date: String,
    /// Where it ran.
    pub machine: Machine,
    /// Where merged shards ran, if elsewhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_machines: Vec<Machine>,
    /// P: the median time of one pairing in this run.
    #[serde(serialize_with = "whole_if_exact")]
    pub pairing_ns: f64,
    /// The parameter sets.
    pub presets: Vec<Preset>,
    /// The times.
    pub times: Vec<Time>,
    /// The sizes.
    pub sizes: Vec<Size>,
    /// The cases that a scheme refused.
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// Inputs, security and memory of each measured case.
    #[serde(default)]
    pub details: Vec<Details>,
    /// The unavoidable cost of operations.
    #[serde(default)]
    pub floors: Vec<Floor>,
    /// The instruction counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<Count>,
}

impl Results {
    /// A run with no rows yet.
    pub fn new(suite: &str, commit: &str, date: &str, machine: Machine, pairing_ns: f64) -> Self {
        Self {
            format: FORMAT,
            suite: suite.into(),
            commit: commit.into(),
            date: date.into(),
            machine,
            other_machines: Vec::new(),
            pairing_ns,
            presets: Vec::new(),
            times: Vec::new(),
            sizes: Vec::new(),
            skipped: Vec::new(),
            details: Vec::new(),
            floors: Vec::new(),
            instructions: Vec::new(),
        }
    }

    /// Gives each time that has rounds its median and its 95% interval.
    pub fn summarise_rounds(&mut self) {
        let scatter = Scatter::of(&self.times);
        self.times.iter_mut().for_each(|row| summarise(row, scatter));
    }

    /// Reads and checks a results file.
    ///
    /// # Errors
    ///
    /// The file is unreadable, empty, damaged, from a newer version, or over a limit: 32 MiB, 256
    /// presets, 128 workloads or thread counts, and 16 operations or objects.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut results: Self = read_json(path)?;
        v1::infer_levels(&mut results);
        if results.cases().next().is_none() {
            return Err(Error::Empty { path: path.into() });
        }
        results.check().map_err(|reason| Error::Damaged { path: path.into(), reason })?;
        Ok(results)
    }

    /// The file's text, with one row to a line so that version control shows what changed.
    pub fn to_json(&self) -> String {
        let compact = serde_json::to_string(self).expect("the keys are all strings");
        // A quote inside a string is escaped, so these patterns match only the structure.
        let mut text = compact.replace("{\"scheme\":", "\n{\"scheme\":");
        for list in ["presets", "times", "sizes", "skipped", "details", "floors", "instructions"] {
            text = text.replace(&format!(",\"{list}\":["), &format!(",\n\"{list}\":["));
        }
        text + "\n"
    }

    /// Keeps only the rows of the reference case.
    pub(crate) fn cut_to_headline(&mut self) {
        let Some(setting) = View::new(self).reference() else { return };
        let (workload, n, threads) = (setting.workload.to_owned(), setting.n, setting.threads);
        let is_headline = |case: &Case| case.workload == workload && case.n == n;
        self.times.retain(|row| is_headline(&row.case) && row.threads == threads);
        self.sizes.retain(|row| is_headline(&row.case));
        self.skipped.retain(|row| is_headline(&row.case));
        self.details.retain(|row| is_headline(&row.case));
        self.floors.clear();
        self.instructions.clear();
    }

    /// The case of every time, size, count and refusal, with repeats.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &Case> {
        let times = self.times.iter().map(|row| &row.case);
        let sizes = self.sizes.iter().map(|row| &row.case);
        let counts = self.instructions.iter().map(|row| &row.case);
        times.chain(sizes).chain(counts).chain(self.skipped.iter().map(|row| &row.case))
    }

    pub(crate) fn machines(&self) -> impl Iterator<Item = &Machine> {
        std::iter::once(&self.machine).chain(&self.other_machines)
    }

    /// The machine of a row that names `own`.
    pub(crate) fn machine_of<'a>(&'a self, own: &'a Option<Machine>) -> &'a Machine {
        own.as_ref().unwrap_or(&self.machine)
    }

    /// The level of the times. Instruction counts and sizes can join a run at any level.
    pub(crate) fn level(&self) -> Option<Level> {
        self.machine_of(&self.times.first()?.machine).level
    }

    /// Where each time and each count was taken. Counts have no number of threads.
    pub(crate) fn machine_of_each_row(&self) -> BTreeMap<(&Case, Option<u32>, &str), &Machine> {
        let times = self.times.iter().map(|r| (&r.case, Some(r.threads), &r.operation, &r.machine));
        let counts = self.instructions.iter().map(|r| (&r.case, None, &r.operation, &r.machine));
        let rows = times.chain(counts).map(|(case, threads, operation, own)| {
            ((case, threads, operation.as_str()), self.machine_of(own))
        });
        rows.collect()
    }

    /// The cases that `other` ran under the same name on values of another width.
    pub(crate) fn cases_with_other_data(&self, other: &Self) -> BTreeSet<&Case> {
        let bits: BTreeMap<_, _> = other.details.iter().map(|d| (&d.case, d.value_bits)).collect();
        let differs = |d: &&Details| bits.get(&d.case).is_some_and(|&bits| bits != d.value_bits);
        self.details.iter().filter(differs).map(|details| &details.case).collect()
    }

    /// The presets whose native library was compiled differently here and in `other`.
    pub(crate) fn presets_built_otherwise<'a, 'b>(
        &'a self,
        other: &'b Self,
    ) -> impl Iterator<Item = (&'a Preset, &'b Preset)> {
        self.presets.iter().filter_map(|here| {
            let there = other.presets.iter().find(|there| there.name() == here.name())?;
            (here.build.as_ref()? != there.build.as_ref()?).then_some((here, there))
        })
    }

    /// P in the run that `row` comes from.
    pub(crate) fn pairing_ns_of(&self, row: &Time) -> f64 {
        row.pairing_ns.unwrap_or(self.pairing_ns)
    }

    /// The commit as it is usually shown: a hash is cut to seven digits, and any suffix stays.
    pub(crate) fn short_commit(&self) -> String {
        let digits = self.commit.bytes().take_while(u8::is_ascii_hexdigit).count();
        format!("{}{}", &self.commit[..digits.min(7)], &self.commit[digits..])
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.format != FORMAT {
            return Err(format!("there is no format {}", self.format));
        }
        check::check(self)
    }
}

/// Reads a file of measurements, within the limit on its size and of a known format.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `format` field")]
    struct Header {
        format: u64,
    }

    let damaged = |reason: String| Error::Damaged { path: path.into(), reason };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Read { path: path.into(), cause })?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(damaged(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
    if json.trim_ascii().is_empty() {
        return Err(Error::Empty { path: path.into() });
    }

    // The format comes first: a newer file may differ in everything else.
    let Header { format } = serde_json::from_slice(json).map_err(|e| damaged(e.to_string()))?;
    if format > FORMAT {
        return Err(Error::Newer { path: path.into(), format });
    }
    serde_json::from_slice(json).map_err(|e| damaged(e.to_string()))
}
