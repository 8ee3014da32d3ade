//! `hs report` and `hs diff`

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hs_report::Results;

use crate::terminal::print_lines;

/// Draw the tables, the plots and the page from benchmark results
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hs report results/results.json --out report")]
pub struct Report {
    /// Shards of one run are merged; runs of several commits are also plotted over time
    #[arg(required = true, value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The commit to draw in full, in place of the newest; all others are its history
    #[arg(long, value_name = "HASH")]
    commit: Option<String>,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let runs = hs_report::Report::read_runs(&self.results).map_err(flat)?;
        let report = match &self.commit {
            Some(commit) => hs_report::Report::of_commit(runs, commit),
            None => hs_report::Report::new(runs),
        };
        report.and_then(|report| report.write(&self.out)).map_err(flat)?;
        print_lines([&*self.out.join("index.html").to_string_lossy()])
    }
}

/// Compare two benchmark runs; exit with 1 if the new one is slower or larger
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hs diff results/results.json new/results.json")]
pub struct Diff {
    /// The run to compare with
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The run to judge
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let old = Results::read(&self.old).map_err(flat)?;
        let new = Results::read(&self.new).map_err(flat)?;
        let diff = hs_report::Diff::between(&old, &new).map_err(flat)?;
        print_lines(diff.to_string().lines())?;
        ensure!(!diff.has_regression(), Regression);
        Ok(())
    }
}

/// These errors already quote their causes.
fn flat(error: hs_report::Error) -> anyhow::Error {
    anyhow::anyhow!("{error}")
}

/// The verdict of `hs diff` that exits with 1.
#[derive(Debug)]
pub struct Regression;

impl fmt::Display for Regression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the new run has a regression")
    }
}

impl std::error::Error for Regression {}
