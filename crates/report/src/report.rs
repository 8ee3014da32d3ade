//! From results files to a folder of tables and plots.

use std::path::{Path, PathBuf};

use crate::merge::{Arranged, Overlap};
use crate::output::{remove_stale, replace_files};
use crate::plot::Medium;
use crate::record::Level;
use crate::view::View;
use crate::{
    Error, Results, figures, markdown, merge, page, payoff, plot, secrecy, spreadsheet, tex, words,
};

const SCALE_SUITE: &str = "scale";
const SCALE_FILE: &str = "scale/results.json";
const DUCKDB_SUITE: &str = "duckdb";
const DUCKDB_FILE: &str = "duckdb.json";
const SECRECY_FILE: &str = "secrecy.json";
const HEADLINE_START: &str = "<!-- headline:start -->";
const HEADLINE_END: &str = "<!-- headline:end -->";

/// Tables, plots and a page, drawn from one or more runs.
///
/// Runs of one commit are merged, and the rounds of those from one machine are pooled. Runs of
/// several commits are plotted over time, and the newest is drawn in full. Beside it are drawn the
/// newest run of the `scale` suite, that of any other project, and that of the suite `duckdb`, which
/// times TPC-H without a proof. Runs at different [levels](Level) are never merged: one level is
/// drawn in full, and of the others the headline.
#[derive(Clone, Debug)]
pub struct Report {
    /// One run for each commit, oldest first; never empty.
    history: Vec<Results>,
    /// The newest run at each other level.
    other_levels: Vec<Results>,
    scale: Option<Results>,
    /// DuckDB is no scheme, so its run is merged with no other.
    duckdb: Option<Results>,
    /// The newest run and `scale`, merged.
    all: Results,
    /// The timings of encryption, if they lie beside the results.
    secrecy: Option<secrecy::Run>,
}

/// What the page, the Markdown and the LaTeX are drawn from.
pub(crate) struct Sources<'a> {
    /// The newest run and the `scale` suite.
    pub all: &'a View<'a>,
    /// The newest run alone.
    pub main: &'a View<'a>,
    pub other_levels: &'a [View<'a>],
    pub duckdb: Option<&'a View<'a>>,
    /// Where and when each suite ran.
    pub provenance: &'a [String],
    pub links_secrecy: bool,
}

impl Report {
    /// Sorts and merges `runs`.
    ///
    /// # Errors
    ///
    /// There are no runs, or one contradicts itself.
    pub fn new(runs: Vec<Results>) -> Result<Self, Error> {
        Self::arrange(runs, None)
    }

    /// Draws the runs of `commit` in full, whatever their dates. All others are its history.
    ///
    /// # Errors
    ///
    /// As [`Report::new`], or no run's commit starts with `commit`.
    pub fn of_commit(runs: Vec<Results>, commit: &str) -> Result<Self, Error> {
        Self::arrange(runs, Some(commit))
    }

    /// The report that `folder` should hold once a complete suite has been measured as `run`.
    ///
    /// It keeps the folder's other suites, and its headlines at other levels. A file that cannot be
    /// read is passed to `warn` and left out, so that it does not cost the run.
    ///
    /// # Errors
    ///
    /// As [`Report::new`].
    pub fn updated(folder: &Path, run: Results, warn: impl Fn(Error)) -> Result<Self, Error> {
        let main = folder.join("results.json");
        let read = |path: PathBuf| Results::read(path).map_err(&warn).ok();
        let earlier = main.exists().then(|| read(main.clone())).flatten();
        let mut kept: Vec<_> = companions(&main).filter_map(read).collect();
        if let Some(earlier) = earlier {
            kept.retain(|companion| !is_superseded(companion, &earlier));
            kept.push(earlier);
        }
        kept.retain(|earlier| !is_superseded(earlier, &run));
        if place(&run) == Place::Main {
            let replaced = kept.iter_mut().filter(|earlier| place(earlier) == Place::Main);
            replaced.for_each(Results::cut_to_headline);
        }
        kept.push(run);
        Self::new(kept)
    }

    fn arrange(runs: Vec<Results>, commit: Option<&str>) -> Result<Self, Error> {
        runs.iter().try_for_each(Results::check).map_err(Error::Invalid)?;
        let (mut main, mut scale, mut duckdb) = (Vec::new(), Vec::new(), Vec::new());
        for run in runs {
            match place(&run) {
                Place::Main => main.push(run),
                Place::Scale => scale.push(run),
                Place::Duckdb => duckdb.push(run),
            }
        }
        if main.is_empty() {
            main = std::mem::take(&mut scale);
        }
        if main.is_empty() && !duckdb.is_empty() {
            let fault = "DuckDB's times are drawn only beside a results.json of the schemes";
            return Err(Error::Invalid(fault.into()));
        }
        let duckdb = duckdb.into_iter().max_by(|a, b| a.date.cmp(&b.date));
        let Arranged { history, other_levels } = match commit {
            Some(commit) => merge::of_commit(main, commit)?,
            None => merge::newest(main).ok_or(Error::Invalid("there are none".into()))?,
        };
        let scale = merge::newest(scale).and_then(|mut scale| scale.history.pop());
        let newest = &history[history.len() - 1];
        let mut all = newest.clone();
        if let Some(scale) = &scale {
            merge::absorb(&mut all, scale.clone(), Overlap::Replace);
            // Where both suites measured a case, the main one's row stands.
            merge::absorb(&mut all, newest.clone(), Overlap::Replace);
        }
        // Files within the limits can exceed them together.
        all.check().map_err(Error::Invalid)?;
        Ok(Self { history, other_levels, scale, duckdb, all, secrecy: None })
    }

    /// Reads results files, and with each `results.json` the `scale/results.json`, the
    /// `duckdb.json` and the `levels/LEVEL.json` of other levels beside it.
    /// A `secrecy.json` beside them adds `secrecy.html` to [`files`](Self::files).
    ///
    /// # Errors
    ///
    /// As [`Results::read`] and [`Report::new`].
    pub fn from_files(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let report = Self::new(Self::read_runs(paths)?)?;
        let mut beside = paths.iter().map(|path| path.as_ref().with_file_name(SECRECY_FILE));
        let secrecy = beside.find(|path| path.exists()).map(|path| secrecy::Run::read(&path));
        Ok(Self { secrecy: secrecy.transpose()?, ..report })
    }

    /// The runs that [`from_files`](Self::from_files) draws.
    ///
    /// # Errors
    ///
    /// As [`Results::read`].
    pub fn read_runs(paths: &[impl AsRef<Path>]) -> Result<Vec<Results>, Error> {
        let mut runs = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let run = Results::read(path)?;
            for companion in companions(path) {
                let companion = Results::read(companion)?;
                if !is_superseded(&companion, &run) {
                    runs.push(companion);
                }
            }
            runs.push(run);
        }
        Ok(runs)
    }

    /// Every file of the report, as relative path and content. The results files come first.
    pub fn files(&self) -> Vec<(String, String)> {
        self.draw(self.secrecy.as_ref())
    }

    fn draw(&self, secrecy: Option<&secrecy::Run>) -> Vec<(String, String)> {
        let history: Vec<_> = self.history.iter().map(View::new).collect();
        let other_levels: Vec<_> = self.other_levels.iter().map(View::new).collect();
        let (main, all) = (&history[history.len() - 1], &View::new(&self.all));
        let suites: Vec<_> = [main.results].into_iter().chain(&self.scale).collect();
        let provenance: Vec<_> = suites.iter().map(|run| words::provenance(run)).collect();
        let duckdb = self.duckdb.as_ref().map(View::new);
        let sources = Sources {
            all,
            main,
            other_levels: &other_levels,
            duckdb: duckdb.as_ref(),
            provenance: &provenance,
            links_secrecy: secrecy.is_some(),
        };

        // All else can be redrawn from these. `results.json` may replace a run of which the
        // others keep a part, so it is the last of them.
        let mut files = Vec::new();
        for run in &self.other_levels {
            files.extend(run.level().map(|level| (level_file(level), run.to_json())));
        }
        files.extend(self.scale.iter().map(|scale| (SCALE_FILE.into(), scale.to_json())));
        files.extend(self.duckdb.iter().map(|run| (DUCKDB_FILE.into(), run.to_json())));
        files.push(("results.json".into(), main.results.to_json()));

        let against_n = figures::against_n(all);
        let over_commits = figures::over_commits(all, &history);
        let opening = [figures::headline(all), payoff::reference_figure(all)];
        let figures = opening.iter().flatten().chain(&against_n).chain(&over_commits);
        files.extend(figures.map(|figure| (figure.path(), figure.to_svg(Medium::File))));
        files.extend(tex::files(&sources));
        files.push(("index.html".into(), page::to_html(&sources, against_n, over_commits)));
        files.push(("results.md".into(), markdown::document(&sources)));
        files.push(("summary.md".into(), markdown::summary(main, &other_levels)));
        files.push(("results.csv".into(), spreadsheet::csv(all, &suites)));
        if let Some(run) = secrecy {
            files.push(("secrecy.html".into(), secrecy::to_html(run, all, &provenance)));
        }
        files
    }

    /// Writes [`files`](Self::files) into `folder` as [`replace_files`] does, and removes the
    /// plots and LaTeX files of an earlier report that this one does not have. It draws
    /// `secrecy.html` only from a `secrecy.json` in `folder`.
    ///
    /// # Errors
    ///
    /// The folder cannot be written. Or its `secrecy.json` is damaged, and all the rest was written.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let path = folder.join(SECRECY_FILE);
        let secrecy = path.exists().then(|| secrecy::Run::read(&path)).transpose();
        let files = self.draw(secrecy.as_ref().ok().and_then(Option::as_ref));
        replace_files(folder, &files)?;
        remove_stale(folder, "plots", plot::SIGNATURE, &files)?;
        remove_stale(folder, "tex", tex::SIGNATURE, &files)?;
        secrecy.map(drop)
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
        let figure = figures::headline(&main);
        let image = figure.map(|figure| format!("\n{}\n", markdown::image(&figure, "results/")));
        let other_levels: Vec<_> = self.other_levels.iter().map(View::new).collect();
        let (summary, image) = (markdown::summary(&main, &other_levels), image.unwrap_or_default());
        Ok(format!("{before}{HEADLINE_START}\n\n{summary}{image}\n{HEADLINE_END}{after}"))
    }
}

/// Where a folder keeps a run.
#[derive(PartialEq)]
enum Place {
    Main,
    Scale,
    Duckdb,
}

fn place(run: &Results) -> Place {
    match run.suite.as_str() {
        SCALE_SUITE => Place::Scale,
        DUCKDB_SUITE => Place::Duckdb,
        _ => Place::Main,
    }
}

/// Whether a folder has one place for both. It keeps a main run for each level.
fn is_superseded(earlier: &Results, run: &Results) -> bool {
    place(earlier) == place(run)
        && (place(run) != Place::Main || !Level::differ(earlier.level(), run.level()))
}

fn level_file(level: Level) -> String {
    format!("levels/{level}.json")
}

/// The files of the `scale` suite, of DuckDB and of other levels that lie beside a `results.json`.
fn companions(path: &Path) -> impl Iterator<Item = PathBuf> {
    let names =
        Level::ALL.map(level_file).into_iter().chain([SCALE_FILE.into(), DUCKDB_FILE.into()]);
    let beside = names.map(|name| path.with_file_name(name));
    beside.filter(|companion| path.ends_with("results.json") && companion.exists())
}
