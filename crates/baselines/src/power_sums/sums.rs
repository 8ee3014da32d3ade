//! Sums over one weight vector: of powers, of their bounds, and of labels.

use std::ops::RangeInclusive;

use hs_core::{BigInt, Error, program::Interval, progress::Stage};
use hs_curve::{G1Affine, G1Projective, Weight, msm_vartime, normalize};
use rayon::prelude::*;

/// The exact sum of `c·x^power` over pairs `(c, x)`, in machine words wherever they suffice.
fn power_sum(terms: impl Iterator<Item = (i128, i64)>, power: u32) -> BigInt {
    let (mut small, mut large) = (0_i128, BigInt::ZERO);
    for (c, x) in terms {
        match i128::from(x).checked_pow(power).and_then(|p| p.checked_mul(c)?.checked_add(small)) {
            Some(sum) => small = sum,
            None => large += BigInt::from(x).pow(power) * c,
        }
    }
    large + small
}

/// `Σ cᵢ·xᵢ^l` for `l` from 1 to `degree`.
pub(super) fn exact(
    vector: &[(usize, i128)],
    values: &[i64],
    degree: u32,
) -> impl Iterator<Item = BigInt> {
    (1..=degree).map(|power| power_sum(vector.iter().map(|&(slot, c)| (c, values[slot])), power))
}

/// The interval of each of those sums. Refuses one that a residue would not fix.
pub(super) fn intervals(
    vector: &[(usize, i128)],
    range: RangeInclusive<i64>,
    degree: u32,
) -> Result<Vec<Interval>, Error> {
    let total = |part: fn(i128) -> i128| power_sum(vector.iter().map(|&(_, c)| (part(c), 1)), 1);
    let (positive, negative) = (total(|c| c.max(0)), total(|c| c.min(0)));
    // A power is extreme at an end of the range, or at zero.
    let (min, max) = range.into_inner();
    let interval = |power| {
        let mut candidates = [min, max, 0.clamp(min, max)].map(|x| BigInt::from(x).pow(power));
        candidates.sort();
        let [lo, _, hi] = &candidates;
        let interval =
            Interval::new(&positive * lo + &negative * hi, &positive * hi + &negative * lo);
        interval.check_below(&hs_curve::modulus()).map(|()| interval)
    };
    (1..=degree).map(interval).collect()
}

/// `Σ weight·H_slot` over `(slot, weight) = term(k, &items[k])`.
pub(super) fn label<T: Sync>(
    items: &[T],
    term: impl Fn(usize, &T) -> (usize, Weight) + Sync,
) -> G1Projective {
    let stage = Stage::start("hashing labels", items.len() as u64);
    let share = items.len().div_ceil(rayon::current_num_threads()).clamp(1, 512);
    let sums = items.par_chunks(share).enumerate().map(|(batch, items)| {
        let terms = (batch * share..).zip(items).map(|(k, item)| term(k, item));
        let (labels, weights): (Vec<_>, Vec<_>) =
            terms.map(|(slot, weight)| (hs_lhs::label(slot), weight)).unzip();
        stage.advance(items.len() as u64);
        msm_vartime(&normalize::<G1Affine>(&labels), &weights)
    });
    sums.sum()
}
