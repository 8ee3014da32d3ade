//! Sorts results files into shards of one run, a history of commits, runs at other levels, and
//! other projects' runs.

mod rows;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use rows::{Overlap, absorb};

use crate::record::Level;
use crate::{Error, Results};

/// The runs that a report draws.
pub(crate) struct Arranged {
    /// One run for each commit, all at one level. The last is drawn in full.
    pub history: Vec<Results>,
    /// The newest run at each other level.
    pub other_levels: Vec<Results>,
}

/// Draws the newest run of the project with the most cases. The newest run of every other project,
/// such as an outside scheme's, joins it.
pub(crate) fn newest(files: Vec<Results>) -> Option<Arranged> {
    let mut projects = by_project(by_commit(files)).into_iter();
    let runs = projects.next()?;
    let level = level_to_draw(runs.iter());
    let mut arranged = at_level(runs, level);
    let newest = arranged.history.last_mut()?;
    for guest in projects.filter_map(|mut project| project.pop()) {
        newest.commit = format!("{} + {}", newest.short_commit(), guest.short_commit());
        absorb(newest, guest, Overlap::Replace);
    }
    Some(arranged)
}

/// Draws the run of `commit`, whatever its date.
pub(crate) fn of_commit(files: Vec<Results>, commit: &str) -> Result<Arranged, Error> {
    let runs = by_commit(files);
    let level = level_to_draw(runs.iter().filter(|run| run.commit.starts_with(commit)));
    let mut arranged = at_level(runs, level);
    let named = arranged.history.iter().rposition(|run| run.commit.starts_with(commit));
    let named = named.ok_or_else(|| Error::NoSuchCommit(commit.into()))?;
    arranged.history[named..].rotate_left(1);
    Ok(arranged)
}

/// Merges the files of each commit and level, and returns one run for each, oldest first.
fn by_commit(mut files: Vec<Results>) -> Vec<Results> {
    files.sort_by(|a, b| a.date.cmp(&b.date));
    let mut runs: Vec<Results> = Vec::new();
    for file in files {
        let is_shard = |run: &&mut Results| {
            run.commit == file.commit && !Level::differ(run.level(), file.level())
        };
        match runs.iter_mut().find(is_shard) {
            // Two runs of a modified checkout may be of different code.
            Some(run) if run.commit.ends_with("-dirty") => absorb(run, file, Overlap::Replace),
            Some(run) => absorb(run, file, Overlap::Pool),
            None => runs.push(file),
        }
    }
    runs
}

/// The level of the fullest run of the newest commit. A run of one workload at one n, such as a
/// headline, decides only where all are such.
fn level_to_draw<'a>(runs: impl Iterator<Item = &'a Results> + Clone) -> Option<Level> {
    let is_wide = |run: &&Results| {
        run.cases().map(|case| (&case.workload, case.n)).collect::<BTreeSet<_>>().len() > 1
    };
    let newest = runs.clone().filter(is_wide).last().or(runs.clone().last())?;
    let of_commit = runs.filter(|run| run.commit == newest.commit);
    of_commit.max_by_key(|run| run.cases().count())?.level()
}

fn at_level(runs: Vec<Results>, level: Option<Level>) -> Arranged {
    let (others, history): (Vec<_>, _) =
        runs.into_iter().partition(|run| Level::differ(run.level(), level));
    let newest_of_each: BTreeMap<_, _> = others.into_iter().map(|run| (run.level(), run)).collect();
    Arranged { history, other_levels: newest_of_each.into_values().collect() }
}

/// The runs of each project, with the project that has the most cases first.
fn by_project(runs: Vec<Results>) -> Vec<Vec<Results>> {
    let mut projects: Vec<Vec<Results>> = Vec::new();
    for run in runs {
        let continues = |project: &&mut Vec<Results>| {
            project.iter().any(|earlier| are_of_one_project(earlier, &run))
        };
        match projects.iter_mut().find(continues) {
            Some(project) => project.push(run),
            None => projects.push(vec![run]),
        }
    }
    projects.sort_by_key(|project| Reverse(project.iter().map(|run| run.cases().count()).max()));
    projects
}

/// A later commit adds schemes and workloads, and a partial run leaves some out. Only another
/// project does both, or has no preset in common.
fn are_of_one_project(a: &Results, b: &Results) -> bool {
    fn presets(run: &Results) -> BTreeSet<(&str, &str)> {
        run.cases().map(|case| case.preset_name()).collect()
    }
    fn subjects(run: &Results) -> BTreeSet<(&str, &str)> {
        run.cases().map(|case| (case.scheme.as_str(), case.workload.as_str())).collect()
    }
    let (of_a, of_b) = (subjects(a), subjects(b));
    let overlap = !presets(a).is_disjoint(&presets(b));
    a.commit == b.commit || (overlap && (of_a.is_subset(&of_b) || of_b.is_subset(&of_a)))
}
