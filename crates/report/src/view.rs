//! One run, indexed and ordered for drawing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use hs_text::units;

use crate::Results;
use crate::estimate::Estimate;
use crate::record::{Case, Details, Floor, Level, Preset, Skipped, Time};
use crate::words::WORKLOADS;

const OPERATIONS: [&str; 6] = ["keygen", "sign", "eval", "verify", "prepare", "verify_prepared"];
const OBJECTS: [&str; 5] =
    ["signing_key", "evaluation_key", "verifying_key", "signed_dataset", "proof"];
/// The size at which the schemes have published figures.
const REFERENCE_N: u64 = 20;

/// What a table is of: a workload, an n and a number of threads.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub workload: &'a str,
    pub n: u64,
    pub threads: u32,
}

impl fmt::Display for Setting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (n, threads) = (units::count(self.n), units::threads(self.threads));
        write!(f, "{}, n = {n}, {threads}", self.workload)
    }
}

/// The cases of one preset on one workload, by rising n.
pub(crate) type Sweep<'a> = Vec<&'a Case>;

pub(crate) struct View<'a> {
    pub results: &'a Results,
    /// Every preset, with the schemes in the order of the file.
    pub presets: Vec<Preset>,
    pub workloads: Vec<&'a str>,
    pub operations: Vec<&'a str>,
    pub objects: Vec<&'a str>,
    /// Rising.
    pub threads: Vec<u32>,
    positions: BTreeMap<(&'a str, &'a str), usize>,
    sweeps: BTreeMap<&'a str, BTreeMap<usize, Sweep<'a>>>,
    times: BTreeMap<&'a Case, Vec<&'a Time>>,
    sizes: BTreeMap<(&'a Case, &'a str), u64>,
    details: BTreeMap<&'a Case, &'a Details>,
    floors: BTreeMap<(&'a Case, &'a str), &'a Floor>,
    refusals: BTreeMap<&'a Case, &'a Skipped>,
}

impl<'a> View<'a> {
    pub fn new(results: &'a Results) -> Self {
        let described: BTreeMap<_, _> = results.presets.iter().map(|p| (p.name(), p)).collect();
        let names = results.presets.iter().map(Preset::name);
        let mut names = distinct(names.chain(results.cases().map(Case::preset_name)));
        let schemes = distinct(names.iter().map(|&(scheme, _)| scheme));
        names.sort_by_key(|&(scheme, preset)| {
            (schemes.iter().position(|&s| s == scheme), rung(preset))
        });
        let describe = |name: &(&str, &str)| match described.get(name) {
            Some(&preset) => preset.clone(),
            None => undescribed(name.0, name.1),
        };
        let positions: BTreeMap<_, _> = names.iter().copied().zip(0..).collect();

        let timed = results.times.iter().map(|row| &row.case);
        let measured: BTreeSet<_> = timed.chain(results.sizes.iter().map(|s| &s.case)).collect();
        let mut sweeps = BTreeMap::<_, BTreeMap<_, Sweep>>::new();
        for case in measured {
            let of_workload = sweeps.entry(case.workload.as_str()).or_default();
            of_workload.entry(positions[&case.preset_name()]).or_default().push(case);
        }
        let mut times = BTreeMap::<_, Vec<_>>::new();
        for row in &results.times {
            times.entry(&row.case).or_default().push(row);
        }
        let threads: BTreeSet<_> = results.times.iter().map(|row| row.threads).collect();

        Self {
            results,
            presets: names.iter().map(describe).collect(),
            workloads: ordered(
                &WORKLOADS.map(|(name, _)| name),
                results.cases().map(|case| &case.workload),
            ),
            operations: ordered(&OPERATIONS, results.times.iter().map(|row| &row.operation)),
            objects: ordered(&OBJECTS, results.sizes.iter().map(|row| &row.object)),
            threads: threads.into_iter().collect(),
            positions,
            sweeps,
            times,
            sizes: results.sizes.iter().map(|row| (row.key(), row.bytes)).collect(),
            details: results.details.iter().map(|row| (&row.case, row)).collect(),
            floors: results.floors.iter().map(|row| ((&row.case, &*row.operation), row)).collect(),
            refusals: results.skipped.iter().map(|row| (&row.case, row)).collect(),
        }
    }

    /// The place in `presets` of the preset of one of this run's cases.
    pub fn position(&self, case: &Case) -> usize {
        self.positions[&case.preset_name()]
    }

    pub fn preset(&self, case: &Case) -> &Preset {
        &self.presets[self.position(case)]
    }

    /// One sweep for each preset that was measured on `workload`. None is empty.
    pub fn sweeps(&self, workload: &str) -> impl Iterator<Item = &Sweep<'a>> + use<'_, 'a> {
        self.sweeps.get(workload).into_iter().flat_map(BTreeMap::values)
    }

    /// The measured cases of `workload`, by n and then by preset.
    pub fn cases(&self, workload: &str) -> Vec<&'a Case> {
        let mut cases: Vec<_> = self.sweeps(workload).flatten().copied().collect();
        cases.sort_by_key(|case| case.n);
        cases
    }

    pub fn time(&self, case: &Case, threads: u32, operation: &str) -> Option<&'a Time> {
        self.times(case).find(|row| row.threads == threads && row.operation == operation)
    }

    pub fn times(&self, case: &Case) -> impl Iterator<Item = &'a Time> + use<'_, 'a> {
        self.times.get(case).into_iter().flatten().copied()
    }

    pub fn bytes(&self, case: &Case, object: &str) -> Option<u64> {
        self.sizes.get(&(case, object)).copied()
    }

    pub fn details(&self, case: &Case) -> Option<&'a Details> {
        self.details.get(case).copied()
    }

    /// The fewest threads that any operation of `case` was measured on.
    pub fn fewest_threads(&self, case: &Case) -> Option<u32> {
        self.times(case).map(|row| row.threads).min()
    }

    /// The time of `row` in P.
    pub fn in_pairings(&self, row: &Time) -> Estimate {
        Estimate::of(row).over(self.results.pairing_ns_of(row))
    }

    /// The level of `row`, if it is not that of the main run.
    pub fn other_level(&self, row: &Time) -> Option<Level> {
        let level = self.results.machine_of(&row.machine).level;
        level.filter(|_| Level::differ(level, self.results.machine.level))
    }

    /// The median of `row` over its floor, with the floor split evenly among the threads.
    pub fn over_floor(&self, row: &Time) -> Option<f64> {
        let floor = self.floors.get(&(&row.case, &row.operation))?.total_ns();
        (floor > 0.0).then(|| row.median_ns * f64::from(row.threads) / floor)
    }

    /// The bytes that a verifier would download in place of the proof of `case`: the least proof
    /// of a preset that sends the data.
    pub fn sent_bytes(&self, case: &Case) -> Option<u64> {
        let senders = self.presets.iter().filter(|preset| !preset.is_succinct());
        let cases = senders.map(|p| Case::new(&p.scheme, &p.preset, &case.workload, case.n));
        cases.filter_map(|sent| self.bytes(&sent, "proof")).min()
    }

    /// The setting that a summary shows.
    pub fn reference(&self) -> Option<Setting<'a>> {
        self.workloads.iter().find_map(|workload| self.reference_of(workload))
    }

    /// The reference n of `workload`, on the fewest threads that it was timed on.
    pub fn reference_of(&self, workload: &'a str) -> Option<Setting<'a>> {
        let cases = self.cases(workload);
        let n = reference_n(&cases)?;
        let cases = cases.into_iter().filter(|case| case.n == n);
        let threads = cases.filter_map(|case| self.fewest_threads(case)).min()?;
        Some(Setting { workload, n, threads })
    }

    /// Every n of `workload` that was measured or refused.
    pub fn sizes_tried(&self, workload: &str) -> BTreeSet<u64> {
        let refused = self.refusals.keys().copied().filter(|case| case.workload == workload);
        self.cases(workload).into_iter().chain(refused).map(|case| case.n).collect()
    }

    /// The scheme's reason for refusing `case`.
    pub fn refusal(&self, case: &Case) -> Option<&'a str> {
        self.refusals.get(case).map(|row| row.reason.as_str())
    }

    /// One preset for each scheme. It is secure, on the reference case and unmarked, as far as the
    /// scheme allows, and of those the one with the most cases.
    pub fn representatives(&self) -> Vec<&Preset> {
        let reference = self.reference();
        let merit = |preset: &&Preset| {
            let position = self.positions[&preset.name()];
            let sweeps = self.sweeps.values().filter_map(|sweeps| sweeps.get(&position));
            let cases: Vec<_> = sweeps.flatten().collect();
            let is_in_summary = reference.is_some_and(|Setting { workload, n, .. }| {
                cases.iter().any(|case| case.workload == workload && case.n == n)
            });
            let is_unmarked = preset.mark().is_none();
            (!preset.is_insecure(), is_in_summary, is_unmarked, cases.len(), Reverse(position))
        };
        let schemes = self.presets.chunk_by(|a, b| a.scheme == b.scheme);
        schemes.filter_map(|presets| presets.iter().max_by_key(merit)).collect()
    }

    /// The thread count on which most of `cases` were timed; of equals, the lowest.
    pub fn usual_threads(&self, cases: &[&Case]) -> Option<u32> {
        let rows = |threads: u32| {
            let all = cases.iter().flat_map(|case| self.times(case));
            all.filter(|row| row.threads == threads).count()
        };
        self.threads.iter().copied().max_by_key(|&threads| (rows(threads), Reverse(threads)))
    }
}

/// The n at which to compare `cases`: 20 if it is among them, or else the largest of the commonest.
pub(crate) fn reference_n(cases: &[&Case]) -> Option<u64> {
    let mut counts = BTreeMap::<u64, usize>::new();
    for case in cases {
        *counts.entry(case.n).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(n, count)| (n == REFERENCE_N, count, n)).map(|(n, _)| n)
}

/// The number in a preset named `n64`, `n128` and so on, by which such presets are ordered.
fn rung(preset: &str) -> Option<u32> {
    preset.strip_prefix('n')?.parse().ok().filter(|&degree| degree > 0)
}

/// A preset that has rows and no description claims no security.
fn undescribed(scheme: &str, preset: &str) -> Preset {
    let mut preset = Preset::new(scheme, preset, 0, "not stated");
    preset.insecure_reason = Some("the results file does not describe it".into());
    preset
}

/// Drops repeats and keeps the order.
fn distinct<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.filter(|&item| seen.insert(item)).collect()
}

/// The distinct `names`: first those in `usual`, in that order, and then the rest.
fn ordered<'a>(usual: &[&str], names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut names = distinct(names.map(String::as_str));
    names.sort_by_key(|name| usual.iter().position(|usual| usual == name).unwrap_or(usual.len()));
    names
}
