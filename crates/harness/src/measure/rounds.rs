//! Samples all cases in interleaved rounds.
//!
//! A machine changes speed over seconds and minutes. Rows that are each sampled in one burst would
//! differ by when they ran. So every case stays alive in its worker, and the run passes over them
//! many times in shuffled order, with one worker awake at a time.

use std::env;
use std::process::Command;
use std::time::Instant;

use hs_core::rng::{self, Rng};

use super::floor::Operation;
use super::process::Process;
use super::schedule::{Schedule, Share};
use super::selection::Job;
use super::settings::Settings;
use super::stopwatch::Timing;
use super::worker::{Outcome, Ready, Round, Visit};
use super::{Failure, host, say};

/// One operation of a case on one thread count.
pub(super) struct Row {
    pub threads: usize,
    pub operation: Operation,
    /// Each round, with the pairing that was timed beside it.
    pub rounds: Vec<(Timing, f64)>,
    share: Share,
}

/// All that one case gave.
pub(super) struct Sampled {
    pub outcome: Outcome,
    pub rows: Vec<Row>,
}

/// Measures `jobs`, and returns what each gave, in their order.
pub(super) fn sample(jobs: &[Job], settings: &Settings) -> Result<Vec<Sampled>, Failure> {
    // Each worker takes two pipes. If the system allows no more, starting one will say so.
    let _ = rlimit::increase_nofile_limit(2 * jobs.len() as u64 + 256);
    let (start, schedule) = (Instant::now(), Schedule::new(settings));
    let memory = host::available_bytes() / 2;
    // Where the workers do not all fit in memory they run in waves, and the headline in one.
    let mut order: Vec<_> = (0..jobs.len()).collect();
    order.sort_by_key(|&index| !jobs[index].is_headline());

    let (mut done, mut wave, mut held) = (Vec::new(), Vec::new(), 0);
    for (place, index) in (1..).zip(order) {
        let job = &jobs[index];
        let (label, seconds) = (job.entry.record().label(), start.elapsed().as_secs());
        let progress = format!("[{place}/{}, {seconds} s]", jobs.len());
        say(&format!("{progress} {label}, {}, n = {}", job.task.name(), job.n));

        let mut process = Process::start(Command::new(env::current_exe()?), index, job.case())?;
        let outcome: Outcome = process.reply()?;
        match &outcome {
            Outcome::Ready(ready) => {
                let encoded = || ready.facts.sizes.iter().map(|(_, bytes)| bytes).sum();
                held += ready.resident_bytes.unwrap_or_else(encoded);
                let rows = first_rows(job, ready, schedule);
                wave.push((index, process, Sampled { outcome, rows }));
            }
            Outcome::Refused(reason) => {
                say(&format!("    skipped: {reason}"));
                done.push((index, Sampled { outcome, rows: Vec::new() }));
            }
        }
        if held > memory || place == jobs.len() {
            later_passes(&mut wave, schedule, start)?;
            done.extend(wave.drain(..).map(|(index, _, sampled)| (index, sampled)));
            held = 0;
        }
    }
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, sampled)| sampled).collect())
}

/// The rows of a case after its first round, which shows how many more each can afford.
fn first_rows(job: &Job, ready: &Ready, schedule: Schedule) -> Vec<Row> {
    let mut rows = Vec::new();
    for (nth, &Round { threads, ref timings, pairing_ns }) in ready.first_rounds.iter().enumerate()
    {
        // The headline is on the fewest threads.
        let is_headline = job.is_headline() && nth == 0;
        rows.extend(timings.iter().map(|&(operation, timing)| Row {
            threads,
            operation,
            rounds: vec![(timing, pairing_ns)],
            share: schedule.share(is_headline, timing.median_ns * timing.samples as f64 / 1e9),
        }));
    }
    rows
}

fn later_passes(
    wave: &mut [(usize, Process, Sampled)],
    schedule: Schedule,
    start: Instant,
) -> Result<(), Failure> {
    let mut shuffle = rng::system();
    for pass in 1..schedule.passes {
        say(&format!(
            "[pass {} of {}, {} s]",
            pass + 1,
            schedule.passes,
            start.elapsed().as_secs()
        ));
        wave.sort_by_cached_key(|_| shuffle.next_u64());
        for (index, process, sampled) in wave.iter_mut() {
            for rows in sampled.rows.chunk_by_mut(|a, b| a.threads == b.threads) {
                let is_due = |row: &&mut Row| schedule.is_due(row.share, *index as u32, pass);
                visit(process, rows.iter_mut().filter(is_due).collect())?;
            }
        }
    }
    Ok(())
}

/// Adds a round to each of `rows`, which have one thread count.
fn visit(process: &mut Process, rows: Vec<&mut Row>) -> Result<(), Failure> {
    let Some(threads) = rows.first().map(|row| row.threads) else { return Ok(()) };
    let operations = rows.iter().map(|row| (row.operation, row.share.slice)).collect();
    let round = process.visit(&Visit { threads, operations })?;
    for (row, (_, timing)) in rows.into_iter().zip(round.timings) {
        row.rounds.push((timing, round.pairing_ns));
    }
    Ok(())
}
