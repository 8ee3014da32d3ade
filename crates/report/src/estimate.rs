//! A figure with its uncertainty, and which figures cannot be told apart.

use serde::{Serialize, Serializer};

use crate::record::Time;
use crate::rounds::borrows_interval;

/// Where the ends of an estimate come from, from the best source to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The row's own rounds, or there is no uncertainty.
    Own,
    /// The scatter of other rows, since this one has too few rounds.
    Borrowed,
    /// The fastest and the slowest sample, for want of an interval.
    Samples,
}

impl Basis {
    /// Each mark, with the note that explains it.
    pub const MARKS: [(&str, &str); 2] = [
        (
            Self::Borrowed.mark(),
            "This time has too few rounds for an interval of its own. Its interval is borrowed \
             from the scatter of the run's other rows.",
        ),
        (
            Self::Samples.mark(),
            "This time has no interval. Its range is that of samples taken together, which \
             understates how far another run would differ.",
        ),
    ];

    pub const fn mark(self) -> &'static str {
        match self {
            Self::Own => "",
            Self::Borrowed => "‡",
            Self::Samples => "†",
        }
    }
}

impl Serialize for Basis {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (*self != Self::Own).then_some(self.mark()).serialize(out)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub low: f64,
    pub mid: f64,
    pub high: f64,
    pub basis: Basis,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { low: value, mid: value, high: value, basis: Basis::Own }
    }

    /// A size, unless it is zero and so has no place on a logarithmic axis.
    pub fn of_bytes(bytes: u64) -> Option<Self> {
        (bytes > 0).then(|| Self::exact(bytes as f64))
    }

    /// The median of `row` in nanoseconds.
    pub fn of(row: &Time) -> Self {
        let (basis, (low, high)) = match row.interval() {
            Some(ends) if borrows_interval(row) => (Basis::Borrowed, ends),
            Some(ends) => (Basis::Own, ends),
            None => (Basis::Samples, (row.min_ns, row.max_ns)),
        };
        Self { low, mid: row.median_ns, high, basis }
    }

    /// The ends are added, which holds however the two errors are related.
    pub fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            mid: self.mid + other.mid,
            high: self.high + other.high,
            basis: self.basis.max(other.basis),
        }
    }

    /// The ends are the extremes of the quotient, which likewise always holds.
    pub fn ratio(self, other: Self) -> Self {
        Self {
            low: self.low / other.high,
            mid: self.mid / other.mid,
            high: self.high / other.low,
            basis: self.basis.max(other.basis),
        }
    }

    pub fn over(self, divisor: f64) -> Self {
        Self { low: self.low / divisor, mid: self.mid / divisor, high: self.high / divisor, ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// Both ends, with a unit that they share named once, and any mark: `5.90–6.20 ms‡`.
    pub fn range(self, format: impl Fn(f64) -> String) -> String {
        let (low, high) = (format(self.low), format(self.high));
        let mark = self.basis.mark();
        match (low.split_once(' '), high.split_once(' ')) {
            (Some((number, unit)), Some((_, same))) if unit == same => {
                format!("{number}–{high}{mark}")
            }
            _ => format!("{low}–{high}{mark}"),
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
