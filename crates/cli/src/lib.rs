//! The `hs` command: verifiable statistics on CSV files.
//!
//! A signer signs a table, an untrusted server computes a statistic with a proof, and a verifier
//! checks it without the data. The command line is the interface; to use the schemes from Rust,
//! start at `hs-core`.
//!
//! ```
//! use std::process::ExitCode;
//!
//! assert_eq!(hs_cli::run(["hs", "schemes"]), ExitCode::SUCCESS);
//! assert_eq!(hs_cli::run(["hs", "inspect", "no-such-file"]), ExitCode::from(2));
//! ```
#![forbid(unsafe_code)]

mod atomic;
mod commands;
mod contents;
mod files;
mod function;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod input;
mod limits;
mod manifest;
mod presets;
mod progress;
mod protocol;
mod table;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Runs the command with these arguments, of which the first is the program's name.
///
/// The code is 0 for success, 1 for a proof that is not valid or a regression, and 2 otherwise.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let command = match commands::Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            let is_help = usage.print().is_ok() && !usage.use_stderr();
            return ExitCode::from(if is_help { 0 } else { 2 });
        }
    };
    match progress::with_bars(|| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::message(format_args!("error: {}", commands::explain(&error)));
            let is_verdict = error.is::<protocol::Invalid>() || error.is::<commands::Regression>();
            ExitCode::from(if is_verdict { 1 } else { 2 })
        }
    }
}

/// Property tests that take the same cases in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
