//! The presets and workloads of a benchmark, and its entry point.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use hs_report::record::Level;
use hs_text::units;

use super::entry::Entry;
use super::family::Family;
use super::output::Output;
use super::process::WORKER;
use super::selection::{Job, select};
use super::settings::Settings;
use super::table_family::TableFamily;
use super::task::Task;
use super::{Failure, host, instructions, rounds, say, standard, tally, worker};

/// The presets to compare.
#[derive(Debug)]
pub struct Benchmark {
    root: PathBuf,
    entries: Vec<Entry>,
    tasks: Vec<Task>,
    has_every_preset: bool,
}

impl Benchmark {
    /// A benchmark for the project in the folder `root`. A complete default or scale suite writes
    /// to `results` there, and any other run to `target/bench`. A relative `HS_BENCH_OUT` starts
    /// from `root` too.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let tasks = standard::families().into_iter().map(Task::Programs);
        #[cfg(feature = "tables")]
        let tasks = tasks.chain(super::standard_tables::families().into_iter().map(Task::Tables));
        let tasks = tasks.collect();
        Self { root: root.into(), entries: Vec::new(), tasks, has_every_preset: true }
    }

    /// Says that this build lacks some presets or workloads, so that no run of it replaces
    /// `results`.
    #[must_use]
    pub fn incomplete(self) -> Self {
        Self { has_every_preset: false, ..self }
    }

    /// Adds a preset, in place of any with the same name.
    pub fn add(&mut self, entry: Entry) {
        self.entries.retain(|known| known.name() != entry.name());
        self.entries.push(entry);
    }

    /// Adds a workload of your own, which every preset then runs.
    pub fn add_family(&mut self, family: Family) {
        self.tasks.push(Task::Programs(family));
    }

    /// Adds a workload of your own, which every preset [with tables](Entry::with_tables) then runs.
    pub fn add_table_family(&mut self, family: TableFamily) {
        self.tasks.push(Task::Tables(family));
    }

    /// Measures what the `HS_BENCH_*` variables ask for, and writes the report. If a proof is
    /// rejected or a result is wrong, it fails and writes nothing.
    ///
    /// Call it from `main`, with the same entries every time: it starts this program again for
    /// each case. It does nothing unless [`is_cargo_bench`](super::is_cargo_bench).
    pub fn main(&self) -> ExitCode {
        if !host::is_cargo_bench() {
            eprintln!("This is a benchmark: run it with `cargo bench`, or pass `--bench`.");
            return ExitCode::SUCCESS;
        }
        match self.run() {
            Ok(()) => ExitCode::SUCCESS,
            Err(failure) => {
                eprintln!("error: {failure}");
                ExitCode::FAILURE
            }
        }
    }

    fn run(&self) -> Result<(), Failure> {
        let settings = Settings::from_env()?;
        self.check_names()?;
        self.entries.iter().try_for_each(|entry| entry.check(&self.tasks))?;
        let jobs = select(&self.entries, &self.tasks, &settings)?;
        let Ok(index) = env::var(WORKER) else { return self.supervise(&jobs, &settings) };

        let job = jobs.get(index.parse::<usize>()?).ok_or("there is no such case")?;
        let subject = job.open(&settings)?;
        if settings.count {
            worker::count(subject)
        } else {
            worker::time(subject, &job.threads(&settings))
        }
    }

    /// A workload's name must be one that `HS_BENCH_ONLY` can choose.
    fn check_names(&self) -> Result<(), Failure> {
        for (index, name) in self.tasks.iter().map(Task::name).enumerate() {
            let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            if name.is_empty() || !name.chars().all(is_plain) {
                return Err(format!(
                    "the workload {name:?} needs a name of letters, digits and -_."
                )
                .into());
            }
            if self.tasks[..index].iter().any(|earlier| earlier.name() == name) {
                return Err(format!("there are two workloads named {name:?}").into());
            }
        }
        Ok(())
    }

    fn supervise(&self, jobs: &[Job], settings: &Settings) -> Result<(), Failure> {
        let start = Instant::now();
        // A bad workload is found before any time is spent.
        jobs.iter().try_for_each(|job| job.check(settings))?;
        let output = Output::open(&self.root, settings, self.has_every_preset)?;

        if settings.count {
            let mut results = host::blank_results("instructions", &self.root);
            // The workers see valgrind's processor, which has no AVX-512.
            results.machine.level = results.machine.level.min(Some(Level::Avx2));
            instructions::count(&mut results, jobs)?;
            let file = output.write_counts(&results)?;
            say(&format!("Took {} s. Wrote {}", start.elapsed().as_secs(), file.display()));
            return Ok(());
        }
        let mut results = host::blank_results(settings.suite().name(), &self.root);
        tally::add_timed(&mut results, jobs, &rounds::sample(jobs, settings)?, settings)?;
        let pairing = units::duration(results.pairing_ns);
        let page = output.write(results)?;
        let seconds = start.elapsed().as_secs();
        say(&format!("Took {seconds} s; P = {pairing}. Open {}", page.display()));
        Ok(())
    }
}
