//! From results files to a folder of tables and plots.

use std::path::Path;

use crate::document::{Block, Document, Runs};
use crate::figures::Figures;
use crate::merge::Overlap;
use crate::output::{remove_stale_plots, replace_files};
use crate::view::View;
use crate::{Error, Results, markdown, merge, page, spreadsheet};

const SCALE_SUITE: &str = "scale";
const SCALE_FILE: &str = "scale/results.json";
const HEADLINE_START: &str = "<!-- headline:start -->";
const HEADLINE_END: &str = "<!-- headline:end -->";

/// Tables, plots and a page, drawn from one or more runs.
///
/// Runs of one commit are merged, and the rounds of those from one machine are pooled. Runs of
/// several commits are plotted over time, and the newest is drawn in full. Beside it are drawn the
/// newest run of the `scale` suite, and that of any other project.
#[derive(Clone, Debug)]
pub struct Report {
    /// One run for each commit, oldest first; never empty.
    history: Vec<Results>,
    scale: Option<Results>,
    /// The newest run and `scale`, merged.
    all: Results,
}

impl Report {
    /// Sorts and merges `runs`.
    ///
    /// # Errors
    ///
    /// There are no runs, or one contradicts itself.
    pub fn new(runs: Vec<Results>) -> Result<Self, Error> {
        Self::arrange(runs, |runs| Ok(merge::with_guests(runs)))
    }

    /// Draws the runs of `commit` in full, whatever their dates. All others are its history.
    ///
    /// # Errors
    ///
    /// As [`Report::new`], or no run's commit starts with `commit`.
    pub fn of_commit(runs: Vec<Results>, commit: &str) -> Result<Self, Error> {
        Self::arrange(runs, |mut runs| {
            let named = runs.iter().rposition(|run| run.commit.starts_with(commit));
            let named = named.ok_or_else(|| Error::NoSuchCommit(commit.into()))?;
            runs[named..].rotate_left(1);
            Ok(runs)
        })
    }

    /// `order` takes one run for each commit, oldest first, and puts the one to draw last.
    fn arrange(
        runs: Vec<Results>,
        order: impl FnOnce(Vec<Results>) -> Result<Vec<Results>, Error>,
    ) -> Result<Self, Error> {
        runs.iter().try_for_each(Results::check).map_err(Error::Invalid)?;
        let (mut scale, mut main): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| run.suite == SCALE_SUITE);
        if main.is_empty() {
            main = std::mem::take(&mut scale);
        }
        let history = order(merge::by_commit(main))?;
        let scale = merge::with_guests(merge::by_commit(scale)).pop();
        let newest = history.last().ok_or_else(|| Error::Invalid("there are none".into()))?;
        let mut all = newest.clone();
        if let Some(scale) = &scale {
            merge::absorb(&mut all, scale.clone(), Overlap::Replace);
            // Where both suites measured a case, the main one's row stands.
            merge::absorb(&mut all, newest.clone(), Overlap::Replace);
        }
        // Files within the limits can exceed them together.
        all.check().map_err(Error::Invalid)?;
        Ok(Self { history, scale, all })
    }

    /// Reads results files, and with each the `scale/results.json` beside it, if there is one.
    ///
    /// # Errors
    ///
    /// As [`Results::read`] and [`Report::new`].
    pub fn from_files(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::new(Self::read_runs(paths)?)
    }

    /// The runs that [`from_files`](Self::from_files) draws.
    ///
    /// # Errors
    ///
    /// As [`Results::read`].
    pub fn read_runs(paths: &[impl AsRef<Path>]) -> Result<Vec<Results>, Error> {
        let mut runs = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            runs.push(Results::read(path)?);
            let scale = path.with_file_name(SCALE_FILE);
            if path.ends_with("results.json") && scale.exists() {
                runs.push(Results::read(scale)?);
            }
        }
        Ok(runs)
    }

    /// Every file of the report, as relative path and content. The results files come last.
    pub fn files(&self) -> Vec<(String, String)> {
        let history: Vec<_> = self.history.iter().map(View::new).collect();
        let (scale, all) = (self.scale.as_ref().map(View::new), View::new(&self.all));
        let main = &history[history.len() - 1];
        let document =
            Document::new(&Runs { history: &history, main, scale: scale.as_ref(), all: &all });

        let headline = Figures { all: &all }.headline(main);
        let blocks = document.sections().flat_map(|section| &section.blocks);
        let figures = blocks.filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        });
        let mut files: Vec<_> = figures.chain(&headline).map(|f| (f.path(), f.to_svg())).collect();
        files.push(("index.html".into(), page::page(&document, &all)));
        files.push(("results.md".into(), markdown::document(&document)));
        files.push(("summary.md".into(), markdown::summary(main)));
        files.push(("results.csv".into(), spreadsheet::csv(main)));
        if let Some(scale) = &scale {
            files.push(("scale/results.csv".into(), spreadsheet::csv(scale)));
            files.push((SCALE_FILE.into(), scale.results.to_json()));
        }
        files.push(("results.json".into(), main.results.to_json()));
        files
    }

    /// Writes [`files`](Self::files) into `folder` as [`replace_files`] does, and removes the
    /// plots of an earlier report that this one does not have.
    ///
    /// # Errors
    ///
    /// The folder cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let files = self.files();
        replace_files(folder.as_ref(), &files)?;
        remove_stale_plots(folder.as_ref(), &files)
    }

    /// Returns `readme` with the headline table and plot between `<!-- headline:start -->` and
    /// `<!-- headline:end -->`. The plot is linked in the folder `results` beside the README.
    ///
    /// # Errors
    ///
    /// The two comments are missing or out of order.
    pub fn with_headline(&self, readme: &str) -> Result<String, Error> {
        let (before, rest) = readme.split_once(HEADLINE_START).ok_or(Error::NoHeadlineBlock)?;
        let (_, after) = rest.split_once(HEADLINE_END).ok_or(Error::NoHeadlineBlock)?;
        let main = View::new(&self.history[self.history.len() - 1]);
        let figure = Figures { all: &main }.headline(&main);
        let image = figure.map(|figure| format!("\n{}\n", markdown::image(&figure, "results/")));
        let (summary, image) = (markdown::summary(&main), image.unwrap_or_default());
        Ok(format!("{before}{HEADLINE_START}\n\n{summary}{image}\n{HEADLINE_END}{after}"))
    }
}
