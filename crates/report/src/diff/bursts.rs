//! Tells a slowdown from noise in times that have no interval, each sampled in one burst.
//!
//! Samples taken within one second agree far better than two runs do: on a shared machine, a row
//! can be 60% slower with no change to the code. But noise strikes rows one by one, and a change
//! to the code strikes an operation at every size. So the noise is measured between neighbouring
//! rows, and a group of `m` rows must move together by that noise over `√m`.

use std::collections::BTreeMap;

use crate::record::Time;
use crate::view::View;

/// The least rise that counts, however quiet the machine.
pub(super) const TOLERANCE: f64 = 1.25;
/// For normal noise, both are about 4.7 standard deviations of a difference between neighbours,
/// which a run of some thousand rows does not reach by chance.
const TYPICAL_MULTIPLE: f64 = 7.0;
const TAIL_MULTIPLE: f64 = 3.0;
/// A change below this, in P, is within the noise of the timer and the caches.
pub(super) const NEGLIGIBLE_PAIRINGS: f64 = 0.002;

/// The ways in which rows are grouped: what one change to the code is likely to strike.
const GROUPINGS: [fn(&Time) -> [&str; 4]; 4] = [
    |row| [&row.case.scheme, &row.case.preset, &row.case.workload, &row.operation],
    |row| [&row.case.scheme, "", "", &row.operation],
    |row| [&row.case.scheme, &row.case.preset, "", ""],
    |row| [&row.case.scheme, "", "", if row.threads == 1 { "serial" } else { "parallel" }],
];

/// One row's times over the pairings that were timed beside it.
#[derive(Clone, Copy)]
pub(super) struct Local {
    fastest: f64,
    pub median: f64,
}

impl Local {
    fn of(view: &View, row: &Time) -> Self {
        let pairing_ns = view.results.pairing_ns_of(row) * row.drift.unwrap_or(1.0);
        Self { fastest: row.min_ns / pairing_ns, median: row.median_ns / pairing_ns }
    }
}

/// One measurement in both runs.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub row: &'a Time,
    pub old: Local,
    pub new: Local,
}

impl<'a> Pair<'a> {
    pub fn new((old, before): (&View, &Time), (new, row): (&View, &'a Time)) -> Self {
        Self { row, old: Local::of(old, before), new: Local::of(new, row) }
    }

    fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }

    /// A slower program moves its fastest sample as well as its median.
    fn rise(&self) -> f64 {
        (self.new.median / self.old.median).min(self.new.fastest / self.old.fastest)
    }

    fn is_beyond_its_spread(&self) -> bool {
        self.rise() > TOLERANCE
            && self.new.fastest > self.old.median
            && self.new.median - self.old.median > NEGLIGIBLE_PAIRINGS
    }
}

/// How much the logarithm of the change differs between neighbouring rows.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    /// The median difference.
    typical: f64,
    /// The 90th percentile, which shows a machine that is mostly calm and sometimes not.
    tail: f64,
}

impl Noise {
    /// Neighbours are one operation of one preset and workload at two sizes or, in a run with only
    /// one size, on two thread counts.
    pub fn between(pairs: &[Pair]) -> Self {
        let change = |i: usize| (pairs[i].new.median / pairs[i].old.median).ln();
        let (mut across_sizes, mut across_threads) = (Vec::new(), Vec::new());
        for mut series in groups(pairs, GROUPINGS[0]) {
            series.sort_by_key(|&i| (pairs[i].row.threads, pairs[i].row.case.n));
            for (&a, &b) in series.iter().zip(&series[1..]) {
                let same_threads = pairs[a].row.threads == pairs[b].row.threads;
                let list = if same_threads { &mut across_sizes } else { &mut across_threads };
                list.push((change(a) - change(b)).abs());
            }
        }
        let mut gaps = if across_sizes.is_empty() { across_threads } else { across_sizes };
        Self { typical: percentile(&mut gaps, 50), tail: percentile(&mut gaps, 90) }
    }

    /// The rise from which `rows` rows together count as slower.
    pub fn threshold(self, rows: usize) -> f64 {
        let rows = rows as f64;
        let by_typical = TYPICAL_MULTIPLE * self.typical / rows.sqrt();
        by_typical.max(TAIL_MULTIPLE * self.tail / rows).exp().max(TOLERANCE)
    }
}

/// The pairs that have become slower or faster.
pub(super) fn changed<'a>(pairs: &[Pair<'a>], noise: Noise) -> Vec<Pair<'a>> {
    let reversed: Vec<_> = pairs.iter().map(|pair| pair.reversed()).collect();
    let (slower, faster) = (slower(pairs, noise), slower(&reversed, noise));
    (0..pairs.len()).filter(|&i| slower[i] || faster[i]).map(|i| pairs[i]).collect()
}

/// For each pair, whether it has slowed down, alone or with a group.
fn slower(pairs: &[Pair], noise: Noise) -> Vec<bool> {
    let alone = (0..pairs.len()).map(|i| vec![i]);
    let mut verdicts = vec![false; pairs.len()];
    for group in alone.chain(GROUPINGS.into_iter().flat_map(|key| groups(pairs, key))) {
        let mut rises: Vec<_> = group.iter().map(|&i| pairs[i].rise()).collect();
        if percentile(&mut rises, 50) > noise.threshold(group.len()) {
            group.into_iter().for_each(|i| verdicts[i] = pairs[i].is_beyond_its_spread());
        }
    }
    verdicts
}

fn groups(pairs: &[Pair], key: fn(&Time) -> [&str; 4]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (i, pair) in pairs.iter().enumerate() {
        groups.entry(key(pair.row)).or_default().push(i);
    }
    groups.into_values().collect()
}

/// The value at or just below a percentile, or 0 if there are none.
fn percentile(values: &mut [f64], percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0.0)
}
