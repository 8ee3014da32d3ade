//! Redraws `results/` and the README's headline from `results/results.json`, measuring nothing.

use std::error::Error;
use std::fs;

use hs_benches::root;
use hs_report::{Report, replace_files};

fn main() -> Result<(), Box<dyn Error>> {
    let report = Report::from_files(&[root().join("results/results.json")])?;
    let readme = report.with_headline(&fs::read_to_string(root().join("README.md"))?)?;
    report.write(root().join("results"))?;
    Ok(replace_files(root(), &[("README.md".into(), readme)])?)
}
