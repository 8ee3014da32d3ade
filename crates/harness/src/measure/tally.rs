//! From what the workers gave to the rows of a results file.

use std::collections::HashMap;

use hs_report::record::{self, Details, Size, Skipped, Time};
use hs_report::{Results, median};
use hs_text::units;

use super::family::Family;
use super::floor::{Case, Floor, Operation};
use super::rounds::{Row, Sampled};
use super::selection::Job;
use super::settings::Settings;
use super::task::Task;
use super::worker::{Outcome, Ready};
use super::{Failure, say};

/// Adds the times, sizes and floors of every case to `results`, and prints them.
pub(super) fn add_timed(
    results: &mut Results,
    jobs: &[Job],
    sampled: &[Sampled],
    settings: &Settings,
) -> Result<(), Failure> {
    let rows = sampled.iter().flat_map(|case| &case.rows);
    let pairings: Vec<_> = rows.flat_map(|row| &row.rounds).map(|&(_, beside)| beside).collect();
    if !pairings.is_empty() {
        results.pairing_ns = median(&pairings).round();
    }

    say("Medians in P, the time of one pairing; in brackets, over the operation's floor.");
    let mut prices = HashMap::new();
    for (job, Sampled { outcome, rows }) in jobs.iter().zip(sampled) {
        let Some(ready) = add_case(results, job, outcome) else { continue };
        let times: Vec<_> = rows.iter().map(|row| time(job, row, results.pairing_ns)).collect();
        let floors = floors(job, ready, settings, &mut prices)?;
        show(job, ready, &times, &floors, results.pairing_ns);

        let sizes = ready.facts.sizes.iter();
        results.sizes.extend(sizes.map(|(object, bytes)| Size::new(job.case(), object, *bytes)));
        results.times.extend(times);
        results.floors.extend(floors);
    }
    results.summarise_rounds();
    Ok(())
}

/// Adds the case's preset, and its details or its refusal.
pub(super) fn add_case<'a>(
    results: &mut Results,
    job: &Job,
    outcome: &'a Outcome,
) -> Option<&'a Ready> {
    let record = job.entry.record();
    let is_its = |p: &record::Preset| p.scheme == record.scheme && p.preset == record.preset;
    let place = results.presets.iter().position(is_its).unwrap_or_else(|| {
        results.presets.push(record.clone());
        results.presets.len() - 1
    });
    let ready = match outcome {
        Outcome::Ready(ready) => ready,
        Outcome::Refused(reason) => {
            results.skipped.push(Skipped::new(job.case(), reason));
            return None;
        }
    };

    let facts = &ready.facts;
    let mut details = Details::new(job.case(), facts.values, facts.value_bits, facts.security_bits);
    (details.peak_memory_bytes, details.note) = (ready.peak_memory_bytes, facts.note.clone());
    results.details.push(details);
    // A secure preset claims what its weakest measured key does.
    let of_preset = |d: &&Details| d.case.scheme == record.scheme && d.case.preset == record.preset;
    let weakest = results.details.iter().filter(of_preset).map(|d| d.security_bits).min();
    results.presets[place].security_bits =
        weakest.filter(|_| record.security_bits > 0).unwrap_or(0);
    Some(ready)
}

fn time(job: &Job, row: &Row, pairing_ns: f64) -> Time {
    let (timings, pairings): (Vec<_>, Vec<_>) = row.rounds.iter().copied().unzip();
    let rounds_ns: Vec<_> = timings.iter().map(|timing| timing.median_ns.ceil()).collect();
    let fastest = timings.iter().map(|timing| timing.min_ns.ceil()).fold(f64::MAX, f64::min);
    let slowest = timings.iter().map(|timing| timing.max_ns.ceil()).fold(0.0, f64::max);
    let (ns, samples) = ([fastest, median(&rounds_ns), slowest], timings.iter().map(|t| t.samples));

    let mut time =
        Time::new(job.case(), row.threads as u32, row.operation.name(), ns, samples.sum());
    time.rounds_ns = rounds_ns;
    time.drift = Some((median(&pairings) / pairing_ns * 100.0).round() / 100.0);
    time
}

/// The floors that the entry states. They are counted for the standard programs only.
fn floors(
    job: &Job,
    ready: &Ready,
    settings: &Settings,
    prices: &mut HashMap<String, f64>,
) -> Result<Vec<record::Floor>, Failure> {
    let Task::Programs(family @ Family { is_standard: true, .. }) = job.task else {
        return Ok(Vec::new());
    };
    let (name, instance, state) = (job.case(), job.instance(family, settings)?, job.entry.floors);
    let case = Case {
        scheme: job.entry.scheme,
        preset: name.preset.clone(),
        workload: family.name.clone(),
        n: job.n,
        program: instance.program,
        values: instance.values,
        limits: ready.facts.limits.clone(),
    };
    let floors = rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        Operation::ALL.map(|operation| {
            let record = record::Floor::new(name.clone(), operation.name());
            let mut floor = Floor { record, prices };
            state(&case, operation, &mut floor);
            floor.record
        })
    });
    let is_stated = |f: &record::Floor| f.expected_growth.is_some() || !f.primitives.is_empty();
    Ok(floors.into_iter().filter(is_stated).collect())
}

/// Prints one case: a line for each thread count, and one of bytes.
fn show(job: &Job, ready: &Ready, times: &[Time], floors: &[record::Floor], pairing_ns: f64) {
    say(&format!("{}, {}, n = {}", job.entry.record().label(), job.task.name(), job.n));
    let figure = |time: &Time| {
        let figure = format!("{} {} P", time.operation, units::number(time.median_ns / pairing_ns));
        let floor = floors.iter().find(|floor| floor.operation == time.operation);
        match floor.map(record::Floor::total_ns).filter(|&ns| ns > 0.0) {
            Some(ns) => format!("{figure} ({:.1}×)", time.median_ns * f64::from(time.threads) / ns),
            None => figure,
        }
    };
    for rows in times.chunk_by(|a, b| a.threads == b.threads) {
        let figures: Vec<_> = rows.iter().map(figure).collect();
        say(&format!("    threads {}: {}", rows[0].threads, figures.join(", ")));
    }
    let sizes = ready.facts.sizes.iter().map(|(object, bytes)| (object.as_str(), *bytes));
    let sizes = sizes.chain(ready.peak_memory_bytes.map(|bytes| ("peak memory", bytes)));
    let sizes: Vec<_> =
        sizes.map(|(name, bytes)| format!("{name} {}", units::bytes(bytes))).collect();
    say(&format!("    {}", sizes.join(", ")));
}
