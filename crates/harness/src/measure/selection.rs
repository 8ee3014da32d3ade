//! Which cases a run measures.

use std::fmt;

use super::settings::Settings;
use super::{Entry, Failure, Suite, Workload};

/// One item of `HS_BENCH_ONLY`: scheme, preset, workload and n, any of which may be `*`.
#[derive(Debug)]
pub(super) struct Pattern([String; 4]);

impl Pattern {
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.trim().split('/').map(String::from).collect();
        let pattern = Self(parts.try_into().ok()?);
        (pattern.0[3] == "*" || pattern.size().is_some()).then_some(pattern)
    }

    fn size(&self) -> Option<usize> {
        self.0[3].parse().ok().filter(|&n| n > 0)
    }

    fn matches(&self, entry: &Entry, workload: Workload, n: usize) -> bool {
        let names = [entry.scheme, &entry.description.preset, workload.name()];
        self.0.iter().zip(names).all(|(part, name)| part == "*" || part == name)
            && self.size().is_none_or(|size| size == n)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("/"))
    }
}

/// One case to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Job {
    /// An index into the benchmark's entries.
    pub entry: usize,
    pub workload: Workload,
    pub n: usize,
}

/// The cases that `settings` ask for, each once.
///
/// A pattern takes its matches in the suite that was named. With none there, or no suite named, it
/// takes those of every suite. Failing that, a pattern with a number for n runs at that n.
pub(super) fn select(entries: &[Entry], settings: &Settings) -> Result<Vec<Job>, Failure> {
    let planned = |suite: Option<Suite>| {
        let of_entry = entries.iter().enumerate().flat_map(|(entry, Entry { plan, .. })| {
            let cases =
                plan.iter().filter(move |case| suite.is_none_or(|suite| suite == case.suite));
            cases.map(move |case| Job { entry, workload: case.workload, n: case.n })
        });
        of_entry.collect::<Vec<_>>()
    };
    let Some(patterns) = &settings.only else {
        let suite = settings.suite.unwrap_or(Suite::Default);
        let jobs = planned(Some(suite));
        let empty = || format!("the {} suite has no cases", suite.name()).into();
        return if jobs.is_empty() { Err(empty()) } else { Ok(jobs) };
    };

    let mut jobs = Vec::new();
    for pattern in patterns {
        let unplanned = pattern.size().into_iter().flat_map(|n| {
            let on = move |entry| Workload::ALL.map(|workload| Job { entry, workload, n });
            (0..entries.len()).flat_map(on)
        });
        let matching = |mut jobs: Vec<Job>| {
            jobs.retain(|job| pattern.matches(&entries[job.entry], job.workload, job.n));
            (!jobs.is_empty()).then_some(jobs)
        };
        let sources = [planned(settings.suite), planned(None), unplanned.collect()];
        for job in
            sources.into_iter().find_map(matching).ok_or_else(|| unknown(pattern, entries))?
        {
            if !jobs.contains(&job) {
                jobs.push(job);
            }
        }
    }
    Ok(jobs)
}

fn unknown(pattern: &Pattern, entries: &[Entry]) -> String {
    let presets: Vec<_> = entries.iter().map(Entry::name).collect();
    format!(
        "HS_BENCH_ONLY: {:?} matches no case\n  presets: {}\n  workloads: {}",
        pattern.to_string(),
        presets.join(", "),
        Workload::ALL.map(Workload::name).join(", "),
    )
}
