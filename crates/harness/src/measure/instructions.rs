//! Counts instructions with valgrind's callgrind. Unlike a time, a count does not depend on what
//! else the machine is doing.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use hs_report::Results;
use hs_report::record::Count;
use hs_text::units;

use super::meter::COUNTED;
use super::process::Process;
use super::selection::Job;
use super::worker::Outcome;
use super::{Failure, host, say, tally};

/// Adds a count for each operation of each of `jobs` to `results`, and prints them.
pub(super) fn count(results: &mut Results, jobs: &[Job]) -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    let dumps = |index: usize| folder.path().join(index.to_string());
    let jobs: Vec<_> = jobs.iter().enumerate().collect();
    for together in jobs.chunks(host::cores()) {
        let start = |&(index, job): &(usize, &Job)| {
            Process::start(callgrind(&dumps(index))?, index, job.case())
        };
        let processes = together.iter().map(start).collect::<Result<Vec<_>, _>>()?;
        for (&(index, job), mut process) in together.iter().zip(processes) {
            let mut outcome: Outcome = process.reply()?;
            if let Outcome::Ready(ready) = &mut outcome {
                // That would be valgrind's own.
                ready.peak_memory_bytes = None;
            }
            let Some(ready) = tally::add_case(results, job, &outcome) else { continue };
            say(&format!("{}, {}, n = {}", job.entry.record().label(), job.task.name(), job.n));
            // Callgrind numbers its dumps from 1.
            for (dump, operation) in (1..).zip(&ready.operations) {
                let instructions = total(&dumps(index).with_extension(format!("{dump}")))?;
                say(&format!("    {} {}", operation.name(), units::count(instructions)));
                results.instructions.push(Count::new(job.case(), operation.name(), instructions));
            }
        }
    }
    Ok(())
}

/// Runs this program so that each call of [`COUNTED`], and nothing else, is counted and dumped.
fn callgrind(dumps: &Path) -> Result<Command, Failure> {
    let mut out = OsString::from("--callgrind-out-file=");
    out.push(dumps);
    let mut command = Command::new("valgrind");
    command.args([
        "--tool=callgrind",
        "--quiet",
        "--sigill-diagnostics=yes",
        "--collect-atstart=no",
    ]);
    command.args(["toggle-collect", "dump-after"].map(|option| format!("--{option}={COUNTED}")));
    command.arg(out).arg(env::current_exe()?);
    Ok(command)
}

fn total(dump: &Path) -> Result<u64, Failure> {
    let missed = || format!("callgrind did not see {COUNTED}: build without stripping symbols");
    let text = fs::read_to_string(dump).map_err(|_| missed())?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals: ")?.trim().parse().ok());
    Ok(total.filter(|&total| total > 0).ok_or_else(missed)?)
}
