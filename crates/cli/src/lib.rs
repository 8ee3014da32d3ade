//! The `hs` command: verifiable statistics and SQL on tables.
//!
//! A signer signs a table, an untrusted server computes a statistic with a proof, and a verifier
//! checks it without the data. The command line is the interface; to do the same from Rust, use
//! `hs-table`.
//!
//! ```
//! use std::process::ExitCode;
//!
//! assert_eq!(hs_cli::run(["hs", "schemes"]), ExitCode::SUCCESS);
//! assert_eq!(hs_cli::run(["hs", "inspect", "no-such-file"]), ExitCode::from(2));
//! ```
#![forbid(unsafe_code)]

mod advice;
mod commands;
mod input;
mod launcher;
mod output;
mod progress;
mod reading;
mod terminal;
mod threads;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

pub use self::launcher::started_by;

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
    let _pool = threads::start();
    let run = || {
        hs_core::cpu::check()?;
        command.run()
    };
    match progress::with_bars(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::message(format_args!("error: {}", advice::explain(&error)));
            let is_invalid = matches!(error.downcast_ref(), Some(hs_table::Error::Invalid(_)));
            let is_verdict = is_invalid || error.is::<commands::Regression>();
            ExitCode::from(if is_verdict { 1 } else { 2 })
        }
    }
}
