//! Estimates of what a sum costs, which choose how it is made. No result depends on them.

use crate::{Point, Weight, affine::jacobian_cost};

/// The bits in the widest window.
const WIDEST: u32 = 17;

/// How weights are cut into digits.
pub(super) struct Windows {
    pub count: u32,
    pub width: u32,
}

impl Windows {
    /// Real data often has a few long weights among short ones, or few different weights. The first
    /// leaves high windows almost empty, and the second most buckets, so both are counted.
    pub fn best<P: Point>(weights: &[Weight]) -> Self {
        // How many weights have at least each length.
        let mut reaching = [0; Weight::MAX_BITS as usize + 1];
        weights.iter().for_each(|weight| reaching[weight.bits() as usize] += 1);
        (1..reaching.len()).rev().for_each(|bits| reaching[bits - 1] += reaching[bits]);
        let bits = reaching.iter().rposition(|&count| count > 0).unwrap_or(0).max(1) as u32;
        let different = count_different(weights);

        let window = |start: u32, width: u32| {
            // Only the top window is not halved by signs.
            let buckets = 1 << if start + width < bits { width - 1 } else { bits - start };
            let points = reaching[start as usize];
            let sorting = weights.len() / 16;
            sorting + points + Weighing::of::<P>(buckets, points.min(different)).least()
        };
        let cost = |&width: &u32| -> usize {
            (0..bits).step_by(width as usize).map(|start| window(start, width)).sum()
        };
        let widest = WIDEST.min(weights.len().max(1).ilog2() + 2);
        let width = (1..=widest).min_by_key(cost).unwrap_or(1);
        Self { count: bits.div_ceil(width), width }
    }
}

/// About how many different magnitudes there are, by a hash of their low words.
fn count_different(weights: &[Weight]) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let bits = weights.len().max(1).ilog2() + 3;
    let mut seen = vec![0_u8; 1 << (bits - 3)];
    for weight in weights {
        let hash = weight.magnitude()[0].wrapping_mul(GOLDEN_RATIO) >> (64 - bits);
        seen[hash as usize / 8] |= 1 << (hash % 8);
    }
    seen.iter().map(|byte| byte.count_ones() as usize).sum()
}

/// What step 4 costs either way, in affine additions.
pub(super) struct Weighing {
    running: usize,
    halved: usize,
}

impl Weighing {
    /// For this many buckets, of which at most `full` hold a point.
    pub fn of<P: Point>(buckets: usize, full: usize) -> Self {
        /// The inversions of two more windows, in Jacobian additions.
        const INVERSIONS: usize = 100;
        let running = |buckets: usize| 2 * jacobian_cost::<P>() * buckets;
        // A full bucket saved one addition in step 3, and takes two now. An empty one is only sorted.
        let additions = buckets.min(full) + buckets / 8;
        let rest = 2 * running(buckets.isqrt()) + INVERSIONS * jacobian_cost::<P>();
        Self { running: running(buckets), halved: additions + rest }
    }

    pub fn is_better_halved(&self) -> bool {
        self.halved < self.running
    }

    fn least(&self) -> usize {
        self.running.min(self.halved)
    }
}

#[cfg(test)]
mod tests {
    use blstrs::G1Affine;

    use super::*;

    #[test]
    fn few_different_weights_share_one_window_whatever_an_outlier_needs() {
        let mut weights = Vec::from_iter((0..100_000).map(|k| Weight::from(k % 300 * 200)));
        weights[0] = Weight::from(1 << 21);
        assert_eq!(Windows::best::<G1Affine>(&weights).width, 17);
    }
}
