//! What a results file must satisfy before it is drawn or compared.

use std::collections::BTreeSet;

use super::Results;
use crate::record::{Case, Count, Floor, Preset, Size, Time};

/// Bounds on a duration, a picosecond and thirty years, which keep every ratio finite.
pub(crate) const DURATION_NS: std::ops::RangeInclusive<f64> = 1e-3..=1e18;
const MAX_ROUNDS: usize = 10_000;

/// Names the first contradiction, or the first limit that `results` exceed.
pub(super) fn check(results: &Results) -> Result<(), String> {
    if !DURATION_NS.contains(&results.pairing_ns) {
        return Err(format!("pairing_ns is {:?}, which is no duration", results.pairing_ns));
    }
    if let Some(case) = results.cases().find(|case| case.n == 0) {
        return Err(format!("{case} has n = 0"));
    }
    check_variety(results)?;
    for row in &results.times {
        check_time(row).map_err(|fault| format!("{} of {} {fault}", row.operation, row.case))?;
    }
    if let Some((case, _, operation)) = first_repeat(results.times.iter().map(Time::key)) {
        return Err(format!("{operation} of {case} appears twice"));
    }
    let sizes = first_repeat(results.sizes.iter().map(Size::key));
    if let Some((case, name)) = sizes.or(first_repeat(results.instructions.iter().map(Count::key)))
    {
        return Err(format!("{name} of {case} appears twice"));
    }
    if let Some(row) = results.instructions.iter().find(|row| row.instructions == 0) {
        return Err(format!("{} of {} has no instructions", row.operation, row.case));
    }
    if let Some((scheme, preset)) = first_repeat(results.presets.iter().map(Preset::name)) {
        return Err(format!("{scheme}/{preset} is described twice"));
    }
    match results.floors.iter().find(|floor| !(0.0..=1e18).contains(&floor.total_ns())) {
        Some(Floor { operation, case, .. }) => {
            Err(format!("the floor under {operation} of {case} is no duration"))
        }
        None => Ok(()),
    }
}

/// A report grows with the product of these numbers, so a small file could ask for a vast one.
fn check_variety(results: &Results) -> Result<(), String> {
    let Results { presets, times, sizes, instructions, .. } = results;
    let presets = presets.iter().map(Preset::name).chain(results.cases().map(Case::preset_name));
    let counted = instructions.iter().map(|row| &row.operation);
    let variety = [
        ("presets", distinct(presets), 256),
        ("workloads", distinct(results.cases().map(|case| &case.workload)), 128),
        ("operations", distinct(times.iter().map(|row| &row.operation).chain(counted)), 16),
        ("objects", distinct(sizes.iter().map(|row| &row.object)), 16),
        ("thread counts", distinct(times.iter().map(|row| row.threads)), 128),
    ];
    match variety.into_iter().find(|&(_, found, limit)| found > limit) {
        Some((what, found, limit)) => Err(format!("it has {found} {what}; the limit is {limit}")),
        None => Ok(()),
    }
}

fn check_time(row: &Time) -> Result<(), String> {
    let optional = [row.pairing_ns, row.low_ns, row.high_ns].into_iter().flatten();
    let mut durations = [row.min_ns, row.median_ns, row.max_ns].into_iter().chain(optional);
    let samples = row.min_ns..=row.max_ns;
    let fault = if !durations.all(|ns| DURATION_NS.contains(&ns)) {
        "has a time that is zero, negative or absurdly long"
    } else if !samples.contains(&row.median_ns) {
        "has a median outside its minimum and maximum"
    } else if !row.rounds_ns.iter().all(|ns| samples.contains(ns)) {
        "has a round outside its minimum and maximum"
    } else if row.rounds_ns.len() > MAX_ROUNDS {
        return Err(format!("has more than {MAX_ROUNDS} rounds"));
    } else if row.low_ns.is_some() != row.high_ns.is_some() {
        "has half an interval"
    } else if row.interval().is_some_and(|(low, high)| !(low..=high).contains(&row.median_ns)) {
        "has a median outside its interval"
    } else if row.samples == 0 || row.threads == 0 {
        "has no samples or no threads"
    } else if row.drift.is_some_and(|drift| !(1e-6..=1e6).contains(&drift)) {
        "has an impossible drift"
    } else {
        return Ok(());
    };
    Err(fault.into())
}

fn distinct<K: Ord>(keys: impl Iterator<Item = K>) -> usize {
    keys.collect::<BTreeSet<_>>().len()
}

fn first_repeat<K: Ord + Copy>(mut keys: impl Iterator<Item = K>) -> Option<K> {
    let mut seen = BTreeSet::new();
    keys.find(|&key| !seen.insert(key))
}
