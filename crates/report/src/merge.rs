//! Sorts results files into shards of one run, runs of several commits, and the scale suite.

use std::collections::BTreeSet;

use crate::Results;
use crate::record::{Preset, Size, Time};

/// Merges the shards of each commit and returns one run for each, oldest first.
///
/// Files of different commits are history only if they have a preset in common. A file that
/// measures other presets altogether, as an outside scheme's does, joins the newest run.
pub(crate) fn by_commit(mut files: Vec<Results>) -> Vec<Results> {
    files.sort_by(|a, b| a.date.cmp(&b.date));
    let mut runs: Vec<Results> = Vec::new();
    for file in files {
        match runs.iter_mut().find(|run| run.commit == file.commit) {
            Some(run) => absorb(run, file),
            None => runs.push(file),
        }
    }
    let stands_alone = |run: &Results| {
        let own: BTreeSet<_> = run.cases().map(|case| case.preset_name()).collect();
        let others = runs.iter().filter(|other| other.commit != run.commit);
        !others.flat_map(Results::cases).any(|case| own.contains(&case.preset_name()))
    };
    let alone: Vec<bool> = runs.iter().map(stands_alone).collect();
    let (mut history, mut guests) = (Vec::new(), Vec::new());
    for (run, alone) in runs.into_iter().zip(alone) {
        if alone { guests.push(run) } else { history.push(run) }
    }
    for guest in guests {
        match history.last_mut() {
            Some(newest) => {
                newest.commit = format!("{} + {}", newest.short_commit(), guest.short_commit());
                absorb(newest, guest);
            }
            None => history.push(guest),
        }
    }
    history
}

/// Adds the rows of `shard` to `run`. They replace rows that measure the same thing, and keep
/// their own P.
pub(crate) fn absorb(run: &mut Results, mut shard: Results) {
    for machine in shard.machines() {
        if !run.machines().any(|known| known == machine) {
            run.other_machines.push(machine.clone());
        }
    }
    for row in &mut shard.times {
        let own = row.pairing_ns.unwrap_or(shard.pairing_ns);
        row.pairing_ns = (own != run.pairing_ns).then_some(own);
    }

    let refused: BTreeSet<_> = shard.skipped.iter().map(|row| row.case.clone()).collect();
    let mentioned: BTreeSet<_> = shard.cases().cloned().collect();
    let times: BTreeSet<_> = shard.times.iter().map(Time::key).collect();
    let sizes: BTreeSet<_> = shard.sizes.iter().map(Size::key).collect();
    let floors: BTreeSet<_> = shard.floors.iter().map(|row| (&row.case, &row.operation)).collect();
    run.times.retain(|row| !times.contains(&row.key()) && !refused.contains(&row.case));
    run.sizes.retain(|row| !sizes.contains(&row.key()) && !refused.contains(&row.case));
    run.floors.retain(|row| !floors.contains(&(&row.case, &row.operation)));
    run.skipped.retain(|row| !mentioned.contains(&row.case));
    run.details.retain(|row| !mentioned.contains(&row.case));

    run.times.append(&mut shard.times);
    run.sizes.append(&mut shard.sizes);
    run.floors.append(&mut shard.floors);
    run.skipped.append(&mut shard.skipped);
    run.details.append(&mut shard.details);
    for preset in shard.presets {
        absorb_preset(&mut run.presets, preset);
    }
}

/// Where two shards describe one preset, the weaker claim stands.
fn absorb_preset(presets: &mut Vec<Preset>, preset: Preset) {
    match presets.iter_mut().find(|known| known.name() == preset.name()) {
        Some(known) if preset.security_bits < known.security_bits => *known = preset,
        Some(_) => {}
        None => presets.push(preset),
    }
}
