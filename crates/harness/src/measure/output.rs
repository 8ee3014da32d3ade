//! Where a run's report goes.

use std::fs;
use std::path::{Path, PathBuf};

use hs_report::{Report, Results, replace_files};

use super::Failure;
use super::settings::{Settings, Suite};

const README: &str = "README.md";
const COUNTS: &str = "instructions.json";

pub(super) struct Output<'a> {
    root: &'a Path,
    folder: PathBuf,
    /// The suite, if this run is one of the two that `results/` keeps.
    published: Option<Suite>,
}

impl<'a> Output<'a> {
    /// Chooses the folder, and checks that it can be written before any time is spent.
    pub fn open(
        root: &'a Path,
        settings: &Settings,
        has_every_preset: bool,
    ) -> Result<Self, Failure> {
        let suite = settings.suite();
        let is_complete = has_every_preset && settings.is_complete();
        let is_published = settings.out.is_none() && is_complete && suite != Suite::Smoke;
        let usual = Path::new(if is_published { "results" } else { "target/bench" });
        let folder = root.join(settings.out.as_deref().unwrap_or(usual));
        replace_files(&folder, &[])?;
        Ok(Self { root, folder, published: is_published.then_some(suite) })
    }

    /// Writes the report, and returns the path of its page.
    pub fn write(&self, results: Results) -> Result<PathBuf, Failure> {
        let is_scale_alone =
            self.published == Some(Suite::Scale) && !self.folder.join("results.json").exists();
        let folder = &if is_scale_alone { self.folder.join("scale") } else { self.folder.clone() };
        let report = match self.published {
            Some(_) => Report::updated(folder, results, |e| eprintln!("warning: not drawn: {e}")),
            None => Report::new(vec![results]),
        }?;
        report.write(folder)?;

        if self.published == Some(Suite::Default) {
            // A README that is missing, or has no headline block, is not ours to change.
            let readme = fs::read_to_string(self.root.join(README)).unwrap_or_default();
            if let Ok(readme) = report.with_headline(&readme) {
                replace_files(self.root, &[(README.into(), readme)])?;
            }
        }
        Ok(folder.join("index.html"))
    }

    /// Writes instruction counts, and returns the path of their file.
    pub fn write_counts(&self, results: &Results) -> Result<PathBuf, Failure> {
        replace_files(&self.folder, &[(COUNTS.into(), results.to_json())])?;
        Ok(self.folder.join(COUNTS))
    }
}
