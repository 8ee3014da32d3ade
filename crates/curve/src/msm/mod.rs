//! Multi-scalar multiplication: Pippenger's buckets, each summed by batch-affine addition.
//!
//! 1. Cut each weight into signed digits of `w` bits. Only as many windows are used as the longest
//!    weight needs, so 8-bit data costs a small part of what full scalars do.
//! 2. In each window, sort the points into a bucket for each magnitude of digit, negating those
//!    whose digit is negative.
//! 3. Sum all buckets side by side, so that their additions share inversions and stay affine.
//! 4. Weigh the buckets with a running sum from the top: `Σ k·B_k = Σ_k (B_k + B_{k+1} + …)`. That
//!    takes two Jacobian additions for each. So many buckets are weighed as a sum of their own, in
//!    two windows of half the width.
//! 5. Join the windows from the top, with `w` doublings between two.
//!
//! For `n` points and weights of `b` bits that is `b/w` windows, each of about `n + 2^(w−1)` affine
//! additions, and `w` is chosen to make the total least. The method is from Pippenger, "On the
//! Evaluation of Powers and Monomials" (1980), in the form of Bernstein, Doumen, Lange and
//! Oosterwijk, "Faster Batch Forgery Identification" (2012), section 4.

mod costs;

use std::{borrow::Cow, collections::HashMap, iter::repeat_n};

use blstrs::Scalar;
use group::Group;
use rayon::prelude::*;

use self::costs::{Weighing, Windows};
use crate::{
    Point, Weight,
    affine::{Adder, gather, jacobian_cost},
    straus::straus_vartime,
    wide::words,
};

/// Below this many points, buckets do not pay.
const FEWEST_FOR_BUCKETS: usize = 16;
/// Sums that go side by side: few enough for the L2 cache, and enough to hide the inversions.
const BATCH: usize = 1024;
/// The terms that one task takes at most.
const MOST_PER_TASK: usize = 1 << 17;

/// `Σ weights[i]·points[i]`. The identity, repeated points and an empty sum are all fine.
///
/// # Panics
///
/// If the slices differ in length.
pub fn msm_vartime<P: Point>(points: &[P], weights: &[Weight]) -> P::Curve {
    assert_eq!(points.len(), weights.len(), "one weight per point");
    let share = share(points.len(), |k| weights[k]);
    points.par_chunks(share).zip(weights.par_chunks(share)).map(|(p, w)| by_windows(p, w)).sum()
}

/// As [`msm_vartime`], for scalars that often repeat: the points of each are added up first, so a
/// repeat costs one addition.
pub fn msm_repeating_vartime<P: Point>(points: &[P], scalars: &[Scalar]) -> P::Curve {
    assert_eq!(points.len(), scalars.len(), "one scalar per point");
    // Each scalar gets a number from 1 up, and so a bucket. The number 0 stands for zero.
    let (mut numbers, mut distinct) = (HashMap::from([([0; 4], 0)]), Vec::new());
    let number = |&scalar: &Scalar| {
        *numbers.entry(words(scalar)).or_insert_with(|| {
            distinct.push(Weight::from(scalar));
            distinct.len() as i32
        })
    };
    let (mut picks, mut sizes) = sort_by_magnitude(&Vec::from_iter(scalars.iter().map(number)));

    let (mut buckets, mut points) = (Buckets::new(), Cow::Borrowed(points));
    while sizes.iter().map(|size| size / 2).sum::<usize>() >= FEWEST_FOR_BUCKETS / 2 {
        points = Cow::Owned(buckets.sum_pieces(&points, &mut picks, &mut sizes));
    }
    let weights =
        distinct.iter().rev().zip(sizes).flat_map(|(&weight, size)| repeat_n(weight, size));
    let mut sums = Vec::new();
    gather(&mut sums, &points, &picks);
    msm_vartime(&sums, &weights.collect::<Vec<_>>())
}

/// How many of `count` terms one task takes: an even split.
///
/// Fewer points cost more each. So if a sample of the weights has many windows, threads share
/// those instead.
pub(crate) fn share(count: usize, weight: impl Fn(usize) -> Weight) -> usize {
    let is_long = (0..count).step_by(count / 8 + 1).any(|k| weight(k).bits() > 128);
    let threads = if is_long { 1 } else { rayon::current_num_threads() };
    count.div_ceil(count.div_ceil(MOST_PER_TASK).max(1).next_multiple_of(threads)).max(64)
}

pub(crate) fn by_windows<P: Point>(points: &[P], weights: &[Weight]) -> P::Curve {
    if points.len() < FEWEST_FOR_BUCKETS {
        let terms: Vec<_> = points.iter().map(P::to_curve).zip(weights.iter().copied()).collect();
        return straus_vartime(&terms);
    }
    let Windows { count: windows, width } = Windows::best::<P>(weights);
    // Step 1. The top digit takes in the carry that would need a window of its own.
    let digits = |&window: &u32| -> Vec<_> {
        let carry = |w: &Weight| if window + 1 == windows { w.digit(windows, width) } else { 0 };
        weights.iter().map(|w| w.digit(window, width) + (carry(w) << width)).collect()
    };
    // With few points, it takes several windows to fill a batch.
    let share = (windows as usize).div_ceil(rayon::current_num_threads());
    let (all, together) = (Vec::from_iter(0..windows), (4 * BATCH / points.len()).clamp(1, share));
    let some = |buckets: &mut Buckets<P>, some: &[u32]| {
        buckets.weighted_sums(points, &Vec::from_iter(some.iter().map(digits)))
    };
    let sums: Vec<_> =
        all.par_chunks(together).map_init(Buckets::new, some).flatten_iter().collect();
    join(&sums, width)
}

/// Step 5: makes room below the higher windows, and adds the next.
fn join<G: Group>(sums: &[G], width: u32) -> G {
    let shifted = |sum: G| (0..width).fold(sum, |sum, _| sum.double());
    sums.iter().rev().copied().reduce(|higher, sum| shifted(higher) + sum).unwrap_or(G::identity())
}

/// Scratch space that a task's windows share.
struct Buckets<P: Point> {
    adder: Adder<P>,
    picks: Vec<i32>,
    terms: Vec<P>,
}

impl<P: Point> Buckets<P> {
    fn new() -> Self {
        Self { adder: Adder::default(), picks: vec![], terms: vec![] }
    }

    /// `Σ digits[i]·points[i]`, for the digits of each window.
    fn weighted_sums(&mut self, points: &[P], windows: &[Vec<i32>]) -> Vec<P::Curve> {
        // Step 2, with the buckets of one window after those of another.
        let (picks, by_window): (Vec<_>, Vec<_>) =
            windows.iter().map(|digits| sort_by_magnitude(digits)).unzip();
        let (mut picks, mut sizes) = (picks.concat(), by_window.concat());
        // Step 3, until a further pass would save less than its inversion costs.
        let (mut points, fewest_pairs) = (Cow::Borrowed(points), 8 + 8 / jacobian_cost::<P>());
        while sizes.iter().map(|size| size / 2).sum::<usize>() >= fewest_pairs {
            points = Cow::Owned(self.sum_pieces(&points, &mut picks, &mut sizes));
        }
        // Step 4.
        let (mut later_picks, mut later_sizes) = (&picks[..], &sizes[..]);
        let weigh = |buckets: usize| {
            let (picks, sizes);
            (sizes, later_sizes) = later_sizes.split_at(buckets);
            (picks, later_picks) = later_picks.split_at(sizes.iter().sum());
            if Weighing::of::<P>(buckets, picks.len()).is_better_halved() {
                self.weigh_in_halves(&points, picks, sizes)
            } else {
                self.weigh_running(&points, picks, sizes)
            }
        };
        by_window.iter().map(Vec::len).map(weigh).collect()
    }

    /// Cuts each bucket into pieces, and returns their sums, to which `picks` and `sizes` then refer.
    fn sum_pieces(&mut self, points: &[P], picks: &mut Vec<i32>, sizes: &mut [usize]) -> Vec<P> {
        // Long pieces save passes, as long as there are enough of them to fill a batch.
        let longest = (2 * picks.len() / BATCH).clamp(2, 32);
        let (mut pieces, mut rest) = (Vec::with_capacity(sizes.len()), &picks[..]);
        for size in sizes {
            let bucket;
            (bucket, rest) = rest.split_at(*size);
            let before = pieces.len();
            pieces.extend(bucket.chunks(longest));
            *size = pieces.len() - before;
        }
        // The longest go first, so the pieces that still have a point to add are a prefix.
        let (order, _) = sort_by_magnitude(&Vec::from_iter(pieces.iter().map(|p| p.len() as i32)));
        let piece = |&number: &i32| pieces[number as usize - 1];
        let mut sums = Vec::with_capacity(pieces.len());
        for batch in order.chunks(BATCH) {
            let first = sums.len();
            for step in 0..piece(&batch[0]).len() {
                self.picks.clear();
                self.picks.extend(batch.iter().map_while(|number| piece(number).get(step)));
                if step == 0 {
                    gather(&mut sums, points, &self.picks);
                } else {
                    self.terms.clear();
                    gather(&mut self.terms, points, &self.picks);
                    let sums = &mut sums[first..][..self.terms.len()];
                    self.adder.add_assign_vartime(sums, &self.terms);
                }
            }
        }
        picks.truncate(order.len());
        (1..).zip(order).for_each(|(pick, number)| picks[number as usize - 1] = pick);
        sums
    }

    /// `running` is the sum of all buckets so far, and is added once for each.
    fn weigh_running(&mut self, points: &[P], picks: &[i32], sizes: &[usize]) -> P::Curve {
        self.terms.clear();
        gather(&mut self.terms, points, picks);
        let (mut running, mut total) = (P::Curve::identity(), P::Curve::identity());
        let mut sums = self.terms.iter();
        for &size in sizes {
            sums.by_ref().take(size).for_each(|sum| running += sum);
            total += running;
        }
        total
    }

    /// Each bucket's magnitude is `low + 2^width·high`.
    fn weigh_in_halves(&mut self, points: &[P], picks: &[i32], sizes: &[usize]) -> P::Curve {
        let width = sizes.len().ilog2().div_ceil(2);
        let (mut low, mut high) = (vec![0; points.len()], vec![0; points.len()]);
        let mut picks = picks.iter();
        for (magnitude, &size) in (1..=sizes.len() as i32).rev().zip(sizes) {
            for pick in picks.by_ref().take(size) {
                let (index, sign) = (pick.unsigned_abs() as usize - 1, pick.signum());
                low[index] = sign * (magnitude & ((1 << width) - 1));
                high[index] = sign * (magnitude >> width);
            }
        }
        join(&self.weighted_sums(points, &[low, high]), width)
    }
}

/// The non-zero digits by falling magnitude, as picks for [`gather`], and how many have each
/// magnitude, from the largest down to 1.
fn sort_by_magnitude(digits: &[i32]) -> (Vec<i32>, Vec<usize>) {
    let magnitudes = || digits.iter().map(|digit| digit.unsigned_abs() as usize);
    let largest = magnitudes().max().unwrap_or(0);
    // A counting sort: count each magnitude, find where its run starts, and deal the picks out.
    let mut sizes = vec![0; largest + 1];
    magnitudes().for_each(|magnitude| sizes[largest - magnitude] += 1);

    let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
    let mut next: Vec<_> = starts.collect();
    let mut order = vec![0; digits.len()];
    for (index, magnitude) in magnitudes().enumerate() {
        order[next[largest - magnitude]] = (index as i32 + 1) * digits[index].signum();
        next[largest - magnitude] += 1;
    }
    // The zero digits came last, and add nothing.
    order.truncate(digits.len() - sizes.pop().unwrap_or(0));
    (order, sizes)
}

#[cfg(test)]
mod tests {
    use blstrs::{G1Affine, G2Affine, Scalar};
    use ff::Field;
    use group::{Curve, CurveAffine};
    use hs_core::rng::{Rng, seeded};

    use super::*;
    use crate::signed;

    /// The points are small multiples of the generator, so many are equal, opposite or zero.
    fn matches_the_plain_sum<P: Point>(counts: &[usize]) {
        let mut rng = seeded(1);
        let pool: Vec<_> =
            (-20..=20).map(|k| (k, (P::generator() * signed(k)).to_affine())).collect();
        for (&count, bits) in counts.iter().flat_map(|c| [0, 1, 2, 9, 16, 64, 255].map(|b| (c, b)))
        {
            let (mut points, mut weights, mut exponent) = (vec![], vec![], Scalar::ZERO);
            for _ in 0..count {
                let (k, point) = pool[rng.next_u64() as usize % pool.len()];
                let scalar = match bits {
                    0 => Scalar::ZERO,
                    255 => Scalar::random(&mut rng),
                    _ => signed(rng.next_u64() as i64 >> (64 - bits)),
                };
                points.push(point);
                weights.push(Weight::from(scalar));
                exponent += signed(k) * scalar;
            }
            let expected = P::generator() * exponent;
            assert_eq!(msm_vartime(&points, &weights), expected, "{count} points, {bits} bits");
        }
    }

    #[test]
    fn sums_with_repeated_scalars_match_the_plain_sum() {
        let mut rng = seeded(1);
        let pool: Vec<_> =
            (-20..=20).map(|k| (G1Affine::generator() * signed(k)).to_affine()).collect();
        for (count, distinct) in [(0, 1), (5, 2), (40, 1), (300, 3), (300, 300), (3000, 40)] {
            let mut values: Vec<_> = (0..distinct).map(|_| Scalar::random(&mut rng)).collect();
            values.push(Scalar::ZERO);
            let mut pick = |len: usize| rng.next_u64() as usize % len;
            let term = |_| (pool[pick(pool.len())], values[pick(values.len())]);
            let (points, scalars): (Vec<_>, Vec<_>) = (0..count).map(term).unzip();
            let weights: Vec<_> = scalars.iter().map(|&scalar| Weight::from(scalar)).collect();
            assert_eq!(
                msm_repeating_vartime(&points, &scalars),
                msm_vartime(&points, &weights),
                "{count}"
            );
        }
    }

    /// Few points in many buckets, so that step 4 meets signs and buckets that step 3 left whole.
    #[test]
    fn sparse_buckets_are_weighed_in_halves() {
        let digits = [70_000, -70_000, -70_000, 1, -255, 256, 0, 65_536, -4097];
        let points: Vec<_> =
            (1..=9).map(|k| (G1Affine::generator() * signed(k)).to_affine()).collect();
        let exponent = (1..).zip(digits).map(|(k, digit)| k * i64::from(digit)).sum();
        let sum = Buckets::new().weighted_sums(&points, &[digits.into()])[0];
        assert_eq!(sum, G1Affine::generator() * signed(exponent));
    }

    #[test]
    fn sums_match_the_plain_sum() {
        matches_the_plain_sum::<G1Affine>(&[0, 1, 2, 15, 16, 17, 300, 9000]);
        matches_the_plain_sum::<G2Affine>(&[0, 1, 15, 16, 300]);
    }
}
