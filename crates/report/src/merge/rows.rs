//! Adds the rows of one results file to another.

use std::collections::{BTreeMap, BTreeSet};

use crate::Results;
use crate::record::{Count, Preset, Size, Time};
use crate::rounds::{Scatter, summarise};

/// What becomes of two times for one measurement.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlap {
    /// The added one stands.
    Replace,
    /// Their rounds are joined if the conditions were the same, and otherwise the added one stands.
    Pool,
}

/// Adds the rows of `shard` to `run`. Each keeps its own P and its own machine.
pub(crate) fn absorb(run: &mut Results, mut shard: Results, overlap: Overlap) {
    if run.times.is_empty() && !shard.times.is_empty() {
        // A file of instruction counts names neither the suite nor the P of the times that join it.
        (run.suite, run.pairing_ns) = (shard.suite.clone(), shard.pairing_ns);
    }
    for machine in shard.machines() {
        if !run.machines().any(|known| known == machine) {
            run.other_machines.push(machine.clone());
        }
    }
    for row in &mut shard.times {
        let pairing_ns = row.pairing_ns.unwrap_or(shard.pairing_ns);
        row.pairing_ns = (pairing_ns != run.pairing_ns).then_some(pairing_ns);
    }
    let timed_on = shard.times.iter_mut().map(|row| &mut row.machine);
    for own in timed_on.chain(shard.instructions.iter_mut().map(|row| &mut row.machine)) {
        let machine = own.take().unwrap_or_else(|| shard.machine.clone());
        *own = (machine != run.machine).then_some(machine);
    }

    // No row of a case survives if the shard refused that case, or gave it other data.
    let mut void: BTreeSet<_> = shard.skipped.iter().map(|row| row.case.clone()).collect();
    void.extend(run.cases_with_other_data(&shard).into_iter().cloned());
    run.times.retain(|row| !void.contains(&row.case));
    run.sizes.retain(|row| !void.contains(&row.case));
    run.floors.retain(|row| !void.contains(&row.case));
    if overlap == Overlap::Pool {
        pool(run, &mut shard);
    }

    let mentioned: BTreeSet<_> = shard.cases().cloned().collect();
    let times: BTreeSet<_> = shard.times.iter().map(Time::key).collect();
    let sizes: BTreeSet<_> = shard.sizes.iter().map(Size::key).collect();
    let counts: BTreeSet<_> = shard.instructions.iter().map(Count::key).collect();
    let floors: BTreeSet<_> = shard.floors.iter().map(|row| (&row.case, &row.operation)).collect();
    let described: BTreeSet<_> = shard.details.iter().map(|row| &row.case).collect();
    run.times.retain(|row| !times.contains(&row.key()));
    run.sizes.retain(|row| !sizes.contains(&row.key()));
    run.instructions.retain(|row| !counts.contains(&row.key()));
    run.floors.retain(|row| !floors.contains(&(&row.case, &row.operation)));
    run.skipped.retain(|row| !mentioned.contains(&row.case));
    run.details.retain(|row| !described.contains(&row.case) && !void.contains(&row.case));

    run.times.append(&mut shard.times);
    run.sizes.append(&mut shard.sizes);
    run.instructions.append(&mut shard.instructions);
    run.floors.append(&mut shard.floors);
    run.skipped.append(&mut shard.skipped);
    run.details.append(&mut shard.details);
    absorb_presets(&mut run.presets, shard.presets);
}

/// Gives each time of `shard` the rounds that `run` has of it, from the same machine and build.
fn pool(run: &Results, shard: &mut Results) {
    let rebuilt: BTreeSet<_> = run.presets_built_otherwise(shard).map(|(p, _)| p.name()).collect();
    let earlier: BTreeMap<_, _> = run.times.iter().map(|row| (row.key(), row)).collect();

    let mut pooled = Vec::new();
    for (index, row) in shard.times.iter_mut().enumerate() {
        let Some(&before) = earlier.get(&row.key()) else { continue };
        let both_have_rounds = !before.rounds_ns.is_empty() && !row.rounds_ns.is_empty();
        if !both_have_rounds
            || before.machine != row.machine
            || rebuilt.contains(&before.case.preset_name())
        {
            continue;
        }
        // A run that is given twice, alone or inside a merged file, must not count twice.
        if holds(before, row) {
            row.clone_from(before);
        } else if !holds(row, before) {
            join(row, before, run.pairing_ns);
            pooled.push(index);
        }
    }
    let scatter = Scatter::of(&shard.times);
    pooled.into_iter().for_each(|index| summarise(&mut shard.times[index], scatter));
}

fn holds(whole: &Time, part: &Time) -> bool {
    whole.rounds_ns.windows(part.rounds_ns.len()).any(|rounds| rounds == part.rounds_ns)
}

/// Puts the rounds of `before` ahead of those of `row`. P becomes the mean over all of them.
fn join(row: &mut Time, before: &Time, run_pairing_ns: f64) {
    let weighted =
        |row: &Time| row.pairing_ns.unwrap_or(run_pairing_ns) * row.rounds_ns.len() as f64;
    let total = weighted(before) + weighted(row);
    row.rounds_ns.splice(..0, before.rounds_ns.iter().copied());
    let pairing_ns = total / row.rounds_ns.len() as f64;
    row.pairing_ns = (pairing_ns != run_pairing_ns).then_some(pairing_ns);
    row.drift = None;
    row.min_ns = row.min_ns.min(before.min_ns);
    row.max_ns = row.max_ns.max(before.max_ns);
    row.samples = row.samples.saturating_add(before.samples);
}

/// Where two shards describe one preset, the weaker claim stands, with the warnings of both. The
/// longer list gives the order.
fn absorb_presets(presets: &mut Vec<Preset>, mut added: Vec<Preset>) {
    if added.len() > presets.len() {
        std::mem::swap(presets, &mut added);
    }
    for mut preset in added {
        let Some(known) = presets.iter_mut().find(|known| known.name() == preset.name()) else {
            presets.push(preset);
            continue;
        };
        if preset.security_bits < known.security_bits {
            std::mem::swap(known, &mut preset);
        }
        known.unreviewed = known.unreviewed.take().or(preset.unreviewed);
        known.caveat = known.caveat.take().or(preset.caveat);
    }
}
