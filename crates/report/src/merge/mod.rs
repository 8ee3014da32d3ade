//! Sorts results files into shards of one run, a history of commits, and other projects' runs.

mod rows;

use std::collections::BTreeSet;

pub(crate) use rows::{Overlap, absorb};

use crate::Results;

/// Merges the files of each commit and returns one run for each, oldest first.
pub(crate) fn by_commit(mut files: Vec<Results>) -> Vec<Results> {
    files.sort_by(|a, b| a.date.cmp(&b.date));
    let mut runs: Vec<Results> = Vec::new();
    for file in files {
        match runs.iter_mut().find(|run| run.commit == file.commit) {
            // Two runs of a modified checkout may be of different code.
            Some(run) if run.commit.ends_with("-dirty") => absorb(run, file, Overlap::Replace),
            Some(run) => absorb(run, file, Overlap::Pool),
            None => runs.push(file),
        }
    }
    runs
}

/// The history of the project with the most cases, oldest first. The newest run of every other
/// project, such as an outside scheme's, joins the newest of that one.
pub(crate) fn with_guests(runs: Vec<Results>) -> Vec<Results> {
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
    let rows = |project: &Vec<Results>| project.iter().map(|run| run.cases().count()).max();
    projects.sort_by_key(|project| std::cmp::Reverse(rows(project)));

    let mut projects = projects.into_iter();
    let mut history = projects.next().unwrap_or_default();
    if let Some(newest) = history.last_mut() {
        for guest in projects.filter_map(|mut project| project.pop()) {
            newest.commit = format!("{} + {}", newest.short_commit(), guest.short_commit());
            absorb(newest, guest, Overlap::Replace);
        }
    }
    history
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
    !presets(a).is_disjoint(&presets(b)) && (of_a.is_subset(&of_b) || of_b.is_subset(&of_a))
}
