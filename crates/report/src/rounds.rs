//! From the rounds of a time to its median and a 95% interval.
//!
//! Rounds lie far apart in a run, so they are treated as independent. Each then falls below the
//! true median as a fair coin falls heads, whatever the shape of the noise, and the binomial
//! distribution says which two of them enclose it: the 14th and the 27th of 40, or the 2nd and the
//! 9th of 10. Fewer than six rounds cannot reach 95% in that way, and borrow a [`Scatter`].

use crate::record::Time;

/// The chance that the true median lies beyond one end of the interval.
const TAIL: f64 = 0.025;

/// The middle of at least one value; of an even number, the midpoint of the middle two.
///
/// ```
/// assert_eq!(hs_report::median(&[9.0, 2.0, 1.0, 4.0]), 3.0);
/// ```
///
/// # Panics
///
/// There are no values.
pub fn median(values: &[f64]) -> f64 {
    let (values, last) = (sorted(values), values.len() - 1);
    f64::midpoint(values[last / 2], values[last.div_ceil(2)])
}

/// How far, as a logarithm, 95% of single rounds lie from their row's median in one run.
#[derive(Clone, Copy)]
pub(crate) struct Scatter(Option<f64>);

impl Scatter {
    /// From the rows that have enough rounds to know their median.
    pub fn of(rows: &[Time]) -> Self {
        let mut distances = Vec::new();
        for row in rows.iter().filter(|row| rank_from_each_end(row.rounds_ns.len()).is_some()) {
            let centre = median(&row.rounds_ns);
            distances.extend(row.rounds_ns.iter().map(|ns| (ns / centre).ln().abs()));
        }
        Self(sorted(&distances).get(distances.len() * 95 / 100).copied())
    }
}

/// Sets the median and the interval of a row from its rounds, if it has any.
pub(crate) fn summarise(row: &mut Time, Scatter(scatter): Scatter) {
    let rounds = sorted(&row.rounds_ns);
    let Some(last) = rounds.len().checked_sub(1) else { return };
    row.median_ns = median(&rounds);
    (row.low_ns, row.high_ns) = match (rank_from_each_end(rounds.len()), scatter) {
        (Some(rank), _) => (Some(rounds[rank]), Some(rounds[last - rank])),
        (None, Some(scatter)) => {
            let factor = (scatter / (rounds.len() as f64).sqrt()).exp();
            let low = (row.median_ns / factor).ceil().min(rounds[0]);
            let high = (row.median_ns * factor).ceil().max(rounds[last]);
            (Some(low), Some(high))
        }
        (None, None) => (None, None),
    };
}

/// Whether `row` has rounds, and too few for an interval of its own.
pub(crate) fn borrows_interval(row: &Time) -> bool {
    !row.rounds_ns.is_empty() && rank_from_each_end(row.rounds_ns.len()).is_none()
}

/// How many of `count` sorted rounds the interval leaves out at each end.
fn rank_from_each_end(count: usize) -> Option<usize> {
    // The chance that exactly `below` rounds are under the median, as a logarithm since 2^-count
    // would underflow.
    let mut log_chance = -(count as f64) * 2f64.ln();
    let mut cumulative = 0.0;
    let too_many = (0..=count).find(|&below| {
        cumulative += log_chance.exp();
        log_chance += ((count - below) as f64 / (below + 1) as f64).ln();
        cumulative > TAIL
    });
    too_many?.checked_sub(1)
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_match_the_tables_of_the_sign_test() {
        let ranks = [0, 5, 6, 8, 9, 10, 20, 40, 100, 2000].map(rank_from_each_end);
        let from_one = ranks.map(|rank| rank.map_or(0, |rank| rank + 1));
        assert_eq!(from_one, [0, 0, 1, 1, 2, 2, 6, 14, 40, 956]);
    }
}
