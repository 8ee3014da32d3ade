//! Which cases a run measures.

use hs_report::record;

use super::Failure;
use super::entry::Entry;
use super::family::{Family, Instance};
use super::host;
use super::pattern::Pattern;
use super::settings::{Settings, Suite};
use super::standard::VARIANCE;
use super::subject::{Stop, Subject};
use super::task::Task;

/// The size of the variance that the report opens with.
const HEADLINE_N: usize = 20;

/// One case to measure.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub entry: &'a Entry,
    pub task: &'a Task,
    pub n: usize,
}

impl Job<'_> {
    pub fn case(&self) -> record::Case {
        let [scheme, preset, workload] = self.names();
        record::Case::new(scheme, preset, workload, self.n as u64)
    }

    pub fn is_headline(&self) -> bool {
        (self.task.name(), self.n) == (VARIANCE, HEADLINE_N)
    }

    pub fn instance(&self, family: &Family, settings: &Settings) -> Result<Instance, Failure> {
        family.at(self.n, settings.bits.or(self.entry.bits(&family.name)))
    }

    /// Refuses a workload that cannot be built at this size.
    pub fn check(&self, settings: &Settings) -> Result<(), Failure> {
        match self.task {
            Task::Programs(family) => self.instance(family, settings).map(drop),
            Task::Tables(family) => Ok(family.at(self.n).map(drop)?),
        }
    }

    /// The case, ready to run. The outer error is the workload's, and the inner the scheme's.
    pub fn open(&self, settings: &Settings) -> Result<Result<Box<dyn Subject>, Stop>, Failure> {
        Ok(match self.task {
            Task::Programs(family) => self.entry.open(self.instance(family, settings)?),
            Task::Tables(family) => {
                let open = self.entry.open_table.as_ref().ok_or("the scheme signs no tables")?;
                open(family.at(self.n)?)
            }
        })
    }

    /// Rising.
    pub fn threads(&self, settings: &Settings) -> Vec<usize> {
        let cores = host::cores();
        let is_giant = self.entry.is_giant(self.task.name(), self.n);
        let usual = if is_giant {
            vec![cores]
        } else if cores == 1 || self.task.is_serial() {
            vec![1]
        } else {
            vec![1, cores]
        };
        settings.threads.clone().unwrap_or(usual)
    }

    fn names(&self) -> [&str; 3] {
        [self.entry.scheme, &self.entry.description.preset, self.task.name()]
    }
}

/// The cases that `settings` ask for, each once.
///
/// A pattern takes its matches in the suite that was named. With none there, or no suite named, it
/// takes those of every suite. Failing that, a pattern with a number for n runs at that n.
pub(super) fn select<'a>(
    entries: &'a [Entry],
    tasks: &'a [Task],
    settings: &Settings,
) -> Result<Vec<Job<'a>>, Failure> {
    let planned = |suite: Option<Suite>| planned(entries, tasks, suite);
    let Some(patterns) = &settings.only else {
        let suite = if settings.count { Suite::Smoke } else { settings.suite() };
        let jobs = planned(Some(suite));
        if jobs.is_empty() {
            return Err(format!("the {} suite has no cases", suite.name()).into());
        }
        return Ok(if settings.count { one_of_each_scheme(jobs) } else { jobs });
    };

    let mut jobs: Vec<Job> = Vec::new();
    for pattern in patterns.iter().filter(|pattern| !pattern.excludes) {
        let unplanned = pattern.size().into_iter().flat_map(|n| {
            let on = move |entry| served(entry, tasks).map(move |task| Job { entry, task, n });
            entries.iter().flat_map(on)
        });
        let matching = |mut jobs: Vec<Job<'a>>| {
            jobs.retain(|job| pattern.matches(job.names(), job.n));
            (!jobs.is_empty()).then_some(jobs)
        };
        let sources = [planned(settings.suite), planned(None), unplanned.collect()];
        let found = sources.into_iter().find_map(matching);
        for job in found.ok_or_else(|| unknown(pattern, entries, tasks))? {
            if !jobs.iter().any(|known| (known.names(), known.n) == (job.names(), job.n)) {
                jobs.push(job);
            }
        }
    }
    for pattern in patterns.iter().filter(|pattern| pattern.excludes) {
        jobs.retain(|job| !pattern.matches(job.names(), job.n));
    }
    if jobs.is_empty() {
        let patterns: Vec<_> =
            patterns.iter().filter(|p| p.excludes).map(|p| format!("!{p}")).collect();
        return Err(format!("HS_BENCH_ONLY: no case is left after {}", patterns.join(",")).into());
    }
    Ok(jobs)
}

/// The workloads of the kinds that a preset can run.
fn served<'a>(entry: &'a Entry, tasks: &'a [Task]) -> impl Iterator<Item = &'a Task> {
    tasks.iter().filter(|task| matches!(task, Task::Programs(_)) || entry.open_table.is_some())
}

/// The cases of one suite, or of all.
fn planned<'a>(entries: &'a [Entry], tasks: &'a [Task], suite: Option<Suite>) -> Vec<Job<'a>> {
    let is_wanted = |planned: Suite| suite.is_none_or(|suite| suite == planned);
    let mut jobs = Vec::new();
    for entry in entries {
        for task in served(entry, tasks) {
            let own = entry.plan.iter().filter(|case| case.workload == task.name());
            let cases = own.map(|case| (case.suite, case.n)).chain(task.plan().iter().copied());
            let sizes = cases.filter(|&(planned, _)| is_wanted(planned));
            jobs.extend(sizes.map(|(_, n)| Job { entry, task, n }));
        }
    }
    jobs
}

/// The first variance of each scheme, or its first case if it has none.
fn one_of_each_scheme(mut jobs: Vec<Job>) -> Vec<Job> {
    jobs.sort_by_key(|job| (job.entry.scheme, job.task.name() != VARIANCE));
    jobs.dedup_by_key(|job| job.entry.scheme);
    jobs
}

fn unknown(pattern: &Pattern, entries: &[Entry], tasks: &[Task]) -> String {
    let presets: Vec<_> = entries.iter().map(Entry::name).collect();
    let workloads: Vec<_> = tasks.iter().map(Task::name).collect();
    format!(
        "HS_BENCH_ONLY: {:?} matches no case\n  presets: {}\n  workloads: {}",
        pattern.to_string(),
        presets.join(", "),
        workloads.join(", "),
    )
}
