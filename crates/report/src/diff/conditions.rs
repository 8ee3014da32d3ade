//! Says how the conditions of two runs differ, which can explain a change that the code does not.

use std::collections::{BTreeMap, BTreeSet};

use crate::Results;

/// One sentence for each difference in machines, builds or data.
pub(super) fn differences(old: &Results, new: &Results) -> Vec<String> {
    let mut notes = Vec::from_iter(machines(old, new));
    let mut builds = BTreeMap::<_, BTreeSet<_>>::new();
    for (before, after) in old.presets_built_otherwise(new) {
        builds.entry((&before.build, &after.build)).or_default().insert(after.scheme.as_str());
    }
    for ((before, after), schemes) in builds {
        let [before, after] = [before, after].map(|build| build.as_deref().unwrap_or_default());
        notes.push(format!("The builds differ: {} had {before}, and now {after}.", list(schemes)));
    }
    let other_data = old.cases_with_other_data(new);
    if let Some(case) = other_data.first() {
        let count = other_data.len();
        notes.push(format!(
            "Cases not compared, as their values differ in width: {count}, such as {case}."
        ));
    }
    notes
}

/// Goes row by row, since two runners can swap their schemes and leave the list of machines as it was.
fn machines(old: &Results, new: &Results) -> Option<String> {
    let before = old.machine_of_each_row();
    let mut moves = BTreeMap::<_, BTreeSet<_>>::new();
    for (row, to) in new.machine_of_each_row() {
        if let Some(from) = before.get(&row).filter(|&&from| from != to) {
            let (case, ..) = row;
            moves.entry((from.to_string(), to.to_string())).or_default().insert(&*case.scheme);
        }
    }
    let moves = moves
        .into_iter()
        .map(|((from, to), schemes)| format!("{} ran on {from}, and now on {to}", list(schemes)));
    let moves = moves.collect::<Vec<_>>().join("; ");
    (!moves.is_empty()).then(|| {
        format!(
            "The machines differ: {moves}. P evens out clock speed, but not vector width, caches \
             or the number of cores."
        )
    })
}

fn list(names: BTreeSet<&str>) -> String {
    Vec::from_iter(names).join(", ")
}
