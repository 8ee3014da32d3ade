//! One results file: reading it, checking it and writing it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::record::{Case, Details, Floor, Machine, Preset, Size, Skipped, Time, whole_if_exact};

/// The format that this version writes, and the newest that it reads.
pub(crate) const FORMAT: u64 = 1;
/// A complete run writes about 1 MB.
const MAX_FILE_BYTES: u64 = 32 << 20;
/// Bounds on a duration, a picosecond and thirty years, which keep every ratio finite.
const DURATION_NS: std::ops::RangeInclusive<f64> = 1e-3..=1e18;

/// The content of one `results.json`. Fields that this version does not know are ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    format: u64,
    /// `smoke`, `default` or `scale`.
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
        }
    }

    /// Reads and checks a results file.
    ///
    /// # Errors
    ///
    /// The file is unreadable, empty, damaged, larger than 32 MiB or from a newer version.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a `format` field")]
        struct Header {
            format: u64,
        }

        let path = path.as_ref();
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
        let results: Self = serde_json::from_slice(json).map_err(|e| damaged(e.to_string()))?;
        if results.cases().next().is_none() {
            return Err(Error::Empty { path: path.into() });
        }
        results.check().map_err(damaged)?;
        Ok(results)
    }

    /// The file's text, with one row to a line so that version control shows what changed.
    pub(crate) fn to_json(&self) -> String {
        let compact = serde_json::to_string(self).expect("the keys are all strings");
        // A quote inside a string is escaped, so these patterns match only the structure.
        let mut text = compact.replace("{\"scheme\":", "\n{\"scheme\":");
        for list in ["presets", "times", "sizes", "skipped", "details", "floors"] {
            text = text.replace(&format!(",\"{list}\":["), &format!(",\n\"{list}\":["));
        }
        text + "\n"
    }

    /// The case of every time, size and refusal, with repeats.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &Case> {
        let times = self.times.iter().map(|row| &row.case);
        let sizes = self.sizes.iter().map(|row| &row.case);
        times.chain(sizes).chain(self.skipped.iter().map(|row| &row.case))
    }

    pub(crate) fn machines(&self) -> impl Iterator<Item = &Machine> {
        std::iter::once(&self.machine).chain(&self.other_machines)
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

    /// Names the first contradiction.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.format != FORMAT {
            return Err(format!("there is no format {}", self.format));
        }
        if !DURATION_NS.contains(&self.pairing_ns) {
            return Err(format!("pairing_ns is {:?}, which is no duration", self.pairing_ns));
        }
        if let Some(case) = self.cases().find(|case| case.n == 0) {
            return Err(format!("{case} has n = 0"));
        }
        for row in &self.times {
            check_time(row)
                .map_err(|fault| format!("{} of {} {fault}", row.operation, row.case))?;
        }
        if let Some((case, _, operation)) = first_repeat(self.times.iter().map(Time::key)) {
            return Err(format!("{operation} of {case} appears twice"));
        }
        if let Some((case, object)) = first_repeat(self.sizes.iter().map(Size::key)) {
            return Err(format!("{object} of {case} appears twice"));
        }
        if let Some((scheme, preset)) = first_repeat(self.presets.iter().map(Preset::name)) {
            return Err(format!("{scheme}/{preset} is described twice"));
        }
        match self.floors.iter().find(|floor| !(0.0..=1e18).contains(&floor.total_ns())) {
            Some(Floor { operation, case, .. }) => {
                Err(format!("the floor under {operation} of {case} is no duration"))
            }
            None => Ok(()),
        }
    }
}

fn check_time(row: &Time) -> Result<(), &'static str> {
    let mut durations = [row.min_ns, row.median_ns, row.max_ns].into_iter().chain(row.pairing_ns);
    if !durations.all(|ns| DURATION_NS.contains(&ns)) {
        Err("has a time that is zero, negative or absurdly long")
    } else if !(row.min_ns..=row.max_ns).contains(&row.median_ns) {
        Err("has a median outside its minimum and maximum")
    } else if row.samples == 0 || row.threads == 0 {
        Err("has no samples or no threads")
    } else if row.drift.is_some_and(|drift| !(1e-6..=1e6).contains(&drift)) {
        Err("has an impossible drift")
    } else {
        Ok(())
    }
}

fn first_repeat<K: Ord + Copy>(mut keys: impl Iterator<Item = K>) -> Option<K> {
    let mut seen = BTreeSet::new();
    keys.find(|&key| !seen.insert(key))
}
