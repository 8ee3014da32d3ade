//! How many rounds each row gets, and in which passes of the run they fall.

use std::time::Duration;

use super::settings::{Settings, Suite};

const PASSES: u32 = 40;
/// The fewest rounds that give an interval by themselves.
const FEW_PASSES: u32 = 6;
/// The seconds that a row may take for each round that it would get if it were quick. A slower
/// row gets fewer rounds.
const HEADLINE_SECONDS: f64 = 0.4;
const USUAL_SECONDS: f64 = 0.1;
const SMOKE_SECONDS: f64 = 0.01;

/// The passes of one run. The first makes every case's inputs, and samples every row.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub passes: u32,
    is_smoke: bool,
    min_time: Duration,
}

/// One row's share of the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Share {
    rounds: u32,
    /// The least time to sample for in each round after the first.
    pub slice: Duration,
}

impl Schedule {
    pub fn new(settings: &Settings) -> Self {
        let is_smoke = settings.suite() == Suite::Smoke;
        let passes = settings.rounds.unwrap_or(if is_smoke { FEW_PASSES } else { PASSES });
        Self { passes, is_smoke, min_time: settings.min_time.unwrap_or_default() }
    }

    /// The share of a row of which one round takes `seconds`.
    pub fn share(self, is_headline: bool, seconds: f64) -> Share {
        let usual = (self.passes / 4).max(FEW_PASSES).min(self.passes);
        let (most, allowance) = match (self.is_smoke, is_headline) {
            (true, _) => (self.passes, SMOKE_SECONDS),
            (false, true) => (self.passes, HEADLINE_SECONDS),
            (false, false) => (usual, USUAL_SECONDS),
        };
        let affordable = ((f64::from(most) * allowance / seconds).ceil() as u32).clamp(1, most);
        let demanded = (self.min_time.as_secs_f64() / seconds).ceil() as u32;
        let rounds = affordable.max(demanded.min(self.passes));
        let remaining = self.min_time.saturating_sub(Duration::from_secs_f64(seconds));
        Share { rounds, slice: remaining / (rounds - 1).max(1) }
    }

    /// Whether a row is sampled in `pass`, from 1. Its rounds are spread evenly, and `phase`
    /// shifts them, so that the cases with few rounds do not all fall in the same passes.
    pub fn is_due(self, share: Share, phase: u32, pass: u32) -> bool {
        let later_passes = self.passes - 1;
        let done_by = |pass: u32| (pass * (share.rounds - 1) + phase % later_passes) / later_passes;
        done_by(pass) > done_by(pass - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headline_gets_the_most_rounds_and_slow_rows_fewer() {
        let schedule = Schedule::new(&Settings::default());
        let rounds = |headline| [0.001, 0.4, 12.0].map(|s| schedule.share(headline, s).rounds);
        assert_eq!((rounds(true), rounds(false)), ([40, 40, 2], [10, 3, 1]));
    }

    #[test]
    fn a_least_time_is_spread_over_the_rounds() {
        let min_time = Some(Duration::from_secs(40));
        let schedule = Schedule::new(&Settings { min_time, ..Settings::default() });
        assert_eq!(schedule.share(false, 1.0), Share { rounds: 40, slice: Duration::from_secs(1) });
        assert_eq!(
            schedule.share(false, 16.0),
            Share { rounds: 3, slice: Duration::from_secs(12) }
        );
    }

    #[test]
    fn every_row_gets_its_rounds_at_even_distances() {
        let schedule = Schedule::new(&Settings::default());
        for (rounds, phase) in (1..=40).flat_map(|rounds| [0, 17, 38, 999].map(|p| (rounds, p))) {
            let share = Share { rounds, slice: Duration::ZERO };
            let due: Vec<_> = (1..40).filter(|&pass| schedule.is_due(share, phase, pass)).collect();
            assert_eq!(due.len() as u32, rounds - 1);
            assert!(due.windows(2).all(|pair| pair[1] - pair[0] >= 39 / (rounds - 1)));
        }
    }
}
