//! Runs the chosen cases and gathers their results.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, io};

use hs_report::record::{self, Details, Skipped, Time};
use hs_report::{Results, units};

use super::output::Output;
use super::selection::{Job, select};
use super::settings::Settings;
use super::stopwatch::Timing;
use super::worker::{Measured, Outcome, Task};
use super::{Case, Entry, Failure, Floor, Operation, Suite, host, workload};

/// Tells a copy of this program which of the selected cases it is to measure.
const WORKER: &str = "HS_BENCH_WORKER";

/// The presets to compare.
#[derive(Debug)]
pub struct Benchmark {
    root: PathBuf,
    entries: Vec<Entry>,
    has_every_preset: bool,
}

/// What the cases so far have given.
struct Run {
    results: Results,
    /// For each of `results.times`, a pairing timed beside it.
    pairings_ns: Vec<f64>,
    prices: HashMap<String, f64>,
}

impl Benchmark {
    /// A benchmark for the project in the folder `root`. A complete default or scale suite writes
    /// to `results` there, and any other run to `target/bench`. A relative `HS_BENCH_OUT` starts
    /// from `root` too.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), entries: Vec::new(), has_every_preset: true }
    }

    /// Says that this build lacks some presets, so that no run of it replaces `results`.
    #[must_use]
    pub fn incomplete(self) -> Self {
        Self { has_every_preset: false, ..self }
    }

    /// Adds a preset, in place of any with the same name.
    pub fn add(&mut self, entry: Entry) {
        self.entries.retain(|known| known.name() != entry.name());
        self.entries.push(entry);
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
        let jobs = select(&self.entries, &settings)?;
        let Ok(index) = env::var(WORKER) else { return self.supervise(&jobs, &settings) };
        let job = *jobs.get(index.parse::<usize>()?).ok_or("there is no such case")?;
        let outcome = (self.entries[job.entry].measure)(&self.task(job, &settings)?)?;
        Ok(writeln!(io::stdout(), "\n{}", serde_json::to_string(&outcome)?)?)
    }

    fn supervise(&self, jobs: &[Job], settings: &Settings) -> Result<(), Failure> {
        let (start, program) = (Instant::now(), env::current_exe()?);
        let output = Output::open(&self.root, settings, self.has_every_preset)?;
        let suite = settings.suite.unwrap_or(Suite::Default).name();
        let results = host::blank_results(suite, &self.root);
        let mut run = Run { results, pairings_ns: Vec::new(), prices: HashMap::new() };
        say("Medians in P, the time of one pairing; in brackets, over the operation's floor.");

        for (index, &job) in jobs.iter().enumerate() {
            let (entry, task) = (&self.entries[job.entry], self.task(job, settings)?);
            let preset = entry.record();
            let place = format!("[{}/{}, {} s]", index + 1, jobs.len(), start.elapsed().as_secs());
            say(&format!("{place} {}, {}, n = {}", preset.label(), task.case.workload, job.n));
            if !run.results.presets.contains(&preset) {
                run.results.presets.push(preset);
            }
            let mut worker = Command::new(&program);
            worker.arg("--bench").env(WORKER, index.to_string()).stderr(Stdio::inherit());
            match outcome_of(worker)
                .map_err(|e| format!("{}: {e}; nothing was written", task.case))?
            {
                Outcome::Measured(measured) => run.add(entry, job, task, measured)?,
                Outcome::Refused(reason) => {
                    say(&format!("    skipped: {reason}"));
                    run.results.skipped.push(Skipped::new(task.case, &reason));
                }
            }
        }

        let results = run.finish();
        let pairing = units::duration(results.pairing_ns);
        let page = output.write(results)?;
        say(&format!(
            "Took {} s; P = {pairing}. Open {}",
            start.elapsed().as_secs(),
            page.display()
        ));
        Ok(())
    }

    fn task(&self, Job { entry, workload, n }: Job, settings: &Settings) -> Result<Task, Failure> {
        let entry = &self.entries[entry];
        let (range, program) = (entry.range(workload), workload.program(n)?);
        let cores = host::cores();
        let usual =
            if cores == 1 || entry.is_giant(workload, n) { vec![cores] } else { vec![1, cores] };
        Ok(Task {
            case: record::Case::new(
                entry.scheme,
                &entry.description.preset,
                workload.name(),
                n as u64,
            ),
            program,
            values: workload::seeded("values", workload.values(n), &range),
            range,
            threads: settings.threads.clone().unwrap_or(usual),
            effort: settings.effort(),
            keygen_seeds: entry.keygen_seeds,
        })
    }
}

fn outcome_of(mut worker: Command) -> Result<Outcome, Failure> {
    let output = worker.output()?;
    if !output.status.success() {
        return Err(format!("the measurement failed ({})", output.status).into());
    }
    let printed = String::from_utf8_lossy(&output.stdout);
    Ok(serde_json::from_str(printed.lines().last().unwrap_or_default())?)
}

impl Run {
    fn add(
        &mut self,
        entry: &Entry,
        job: Job,
        task: Task,
        measured: Measured,
    ) -> Result<(), Failure> {
        let Measured { times, sizes, limits, security_bits, peak_memory_bytes } = measured;
        let Task { case: name, program, values, range, .. } = task;
        let value_bits = range.end().ilog2() + 1;
        let mut details =
            Details::new(name.clone(), values.len() as u64, value_bits, security_bits);
        details.peak_memory_bytes = peak_memory_bytes;
        if range != job.workload.range() {
            details.note = Some(format!("runs on {value_bits}-bit values"));
        }

        let Job { workload, n, .. } = job;
        let preset = name.preset.clone();
        let case = Case { scheme: entry.scheme, preset, workload, n, program, values, limits };
        let (state, prices) = (entry.floors, &mut self.prices);
        let floors = rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
            Operation::ALL.map(|operation| {
                let record = record::Floor::new(name.clone(), operation.name());
                let mut floor = Floor { record, prices };
                state(&case, operation, &mut floor);
                floor.record
            })
        });
        show(&times, &floors, &sizes, peak_memory_bytes);

        let is_stated = |f: &record::Floor| f.expected_growth.is_some() || !f.primitives.is_empty();
        self.results.floors.extend(floors.into_iter().filter(is_stated));
        self.results.details.push(details);
        self.results.sizes.extend(sizes);
        for (time, pairing_ns) in times {
            self.results.times.push(time);
            self.pairings_ns.push(pairing_ns);
        }
        Ok(())
    }

    /// Takes P from the pairings all through the run, and each preset's security from its keys.
    fn finish(self) -> Results {
        let Self { mut results, pairings_ns, .. } = self;
        if !pairings_ns.is_empty() {
            results.pairing_ns = Timing::of(pairings_ns.clone()).median_ns.round();
        }
        for (time, beside) in results.times.iter_mut().zip(pairings_ns) {
            time.drift = Some((beside / results.pairing_ns * 100.0).round() / 100.0);
        }
        for preset in results.presets.iter_mut().filter(|preset| preset.security_bits > 0) {
            let is_its =
                |d: &&Details| d.case.scheme == preset.scheme && d.case.preset == preset.preset;
            let lowest = results.details.iter().filter(is_its).map(|d| d.security_bits).min();
            preset.security_bits = lowest.unwrap_or(preset.security_bits);
        }
        results
    }
}

/// Prints one case: a line for each thread count, and one of bytes.
fn show(
    times: &[(Time, f64)],
    floors: &[record::Floor],
    sizes: &[record::Size],
    peak: Option<u64>,
) {
    let pairing_ns = Timing::of(times.iter().map(|&(_, beside)| beside).collect()).median_ns;
    for pass in times.chunk_by(|(a, _), (b, _)| a.threads == b.threads) {
        let figures = pass.iter().zip(floors).map(|((time, _), floor)| {
            let figure =
                format!("{} {} P", time.operation, units::number(time.median_ns / pairing_ns));
            let ratio = time.median_ns * f64::from(time.threads) / floor.total_ns();
            if ratio.is_finite() { format!("{figure} ({ratio:.1}×)") } else { figure }
        });
        say(&format!(
            "    threads {}: {}",
            pass[0].0.threads,
            figures.collect::<Vec<_>>().join(", ")
        ));
    }
    let sizes = sizes.iter().map(|size| (size.object.as_str(), size.bytes));
    let sizes = sizes.chain(peak.map(|bytes| ("peak memory", bytes)));
    let sizes: Vec<_> =
        sizes.map(|(name, bytes)| format!("{name} {}", units::bytes(bytes))).collect();
    say(&format!("    {}", sizes.join(", ")));
}

/// A closed pipe is no reason to lose a long run.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}
