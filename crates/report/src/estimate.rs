//! A figure with its uncertainty, and which figures cannot be told apart.

use serde::Serialize;

use crate::record::Time;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub low: f64,
    pub mid: f64,
    pub high: f64,
    /// Whether the ends are only the fastest and the slowest sample, for want of an interval.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rough: bool,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { low: value, mid: value, high: value, rough: false }
    }

    /// The median of `row` in nanoseconds.
    pub fn of(row: &Time) -> Self {
        let (low, high) = row.interval().unwrap_or((row.min_ns, row.max_ns));
        Self { low, mid: row.median_ns, high, rough: row.interval().is_none() }
    }

    /// The ends are added, which holds however the two errors are related.
    pub fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            mid: self.mid + other.mid,
            high: self.high + other.high,
            rough: self.rough || other.rough,
        }
    }

    pub fn over(self, divisor: f64) -> Self {
        Self { low: self.low / divisor, mid: self.mid / divisor, high: self.high / divisor, ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// Both ends, with a unit that they share named once: `5.90–6.20 ms`.
    pub fn range(self, format: impl Fn(f64) -> String) -> String {
        let (low, high) = (format(self.low), format(self.high));
        match (low.split_once(' '), high.split_once(' ')) {
            (Some((number, unit)), Some((_, same))) if unit == same => format!("{number}–{high}"),
            _ => format!("{low}–{high}"),
        }
    }

    /// The further end's distance from the middle, in percent and rounded up.
    pub fn margin(self) -> f64 {
        ((self.high - self.mid).max(self.mid - self.low) * 100.0 / self.mid).ceil()
    }
}

/// Letters for each estimate, such that two share a letter exactly if they overlap.
///
/// Overlap is not transitive, so an estimate can have several: of 1–3, 2–5 and 4–6, the first gets
/// `a`, the second `ab` and the third `b`.
pub(crate) fn tie_letters(estimates: &[Option<Estimate>]) -> Vec<String> {
    let mut ends: Vec<_> = estimates.iter().flatten().map(|estimate| estimate.high).collect();
    ends.sort_by(f64::total_cmp);
    let mut letters = vec![String::new(); estimates.len()];
    let (mut previous, mut groups) = (Vec::new(), 0);
    // Estimates that all overlap share the lowest of their upper ends.
    for end in ends {
        let holds_end = |&i: &usize| estimates[i].is_some_and(|e| e.overlaps(Estimate::exact(end)));
        let group: Vec<_> = (0..estimates.len()).filter(holds_end).collect();
        if group.len() > 1 && !group.iter().all(|i| previous.contains(i)) {
            let letter = char::from(b'a' + (groups % 26) as u8);
            let name = format!("{letter}{}", "'".repeat(groups / 26));
            group.iter().for_each(|&i| letters[i] += &name);
            (previous, groups) = (group, groups + 1);
        }
    }
    letters
}
