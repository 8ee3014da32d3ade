//! Multi-scalar multiplication: Pippenger's buckets, each summed by batch-affine addition.
//!
//! 1. Cut each weight into signed digits of `w` bits. Only as many windows are used as the longest
//!    weight needs, so 8-bit data costs a small part of what full scalars do.
//! 2. In one window, sort the points into a bucket for each magnitude of digit, negating those
//!    whose digit is negative.
//! 3. Sum each bucket as a tree. All additions of one round are independent, so they share one
//!    inversion and stay affine.
//! 4. Weigh the buckets with a running sum from the top: `Σ k·B_k = Σ_k (B_k + B_{k+1} + …)`.
//! 5. Join the windows from the top, with `w` doublings between two.
//!
//! For `n` points and weights of `b` bits that is `b/w + 1` windows, each of `n` affine and `2^w`
//! Jacobian additions, and `w` is chosen to make the total least. The method is from Pippenger, "On
//! the Evaluation of Powers and Monomials" (1980), in the form of Bernstein, Doumen, Lange and
//! Oosterwijk, "Faster Batch Forgery Identification" (2012), section 4.

use group::Group;
use rayon::prelude::*;

use crate::{
    Point, Weight,
    affine::{Adder, gather, jacobian_cost},
    straus::straus_vartime,
};

/// Below this many points, buckets do not pay.
const FEWEST_FOR_BUCKETS: usize = 16;
/// Points gathered for one run of additions: few enough for the L2 cache, and enough to hide
/// the inversions.
const BATCH: usize = 4096;
/// The terms that one task takes at most.
const MOST_PER_TASK: usize = 1 << 16;

/// `Σ weights[i]·points[i]`. The identity, repeated points and an empty sum are all fine.
///
/// # Panics
///
/// If the slices differ in length.
pub fn msm_vartime<P: Point>(points: &[P], weights: &[Weight]) -> P::Curve {
    assert_eq!(points.len(), weights.len(), "one weight per point");
    // Fewer points cost more each. So where there are many windows, threads share those instead.
    let is_long = weights.iter().any(|weight| weight.bits() > 128);
    let share = if is_long { MOST_PER_TASK } else { share(points.len()) };
    points.par_chunks(share).zip(weights.par_chunks(share)).map(|(p, w)| by_windows(p, w)).sum()
}

/// How many of `count` terms one task takes: an even split.
pub(crate) fn share(count: usize) -> usize {
    let pieces =
        count.div_ceil(MOST_PER_TASK).max(1).next_multiple_of(rayon::current_num_threads());
    count.div_ceil(pieces).max(64)
}

pub(crate) fn by_windows<P: Point>(points: &[P], weights: &[Weight]) -> P::Curve {
    if points.len() < FEWEST_FOR_BUCKETS {
        let terms: Vec<_> = points.iter().map(P::to_curve).zip(weights.iter().copied()).collect();
        return straus_vartime(&terms);
    }
    // A window costs one addition per point, and two Jacobian ones per bucket.
    let bits = weights.iter().map(Weight::bits).max().unwrap_or(0);
    let cost =
        |width: &u32| (bits / width + 1) as usize * (points.len() + (jacobian_cost() << width));
    let width = (1..=16).min_by_key(cost).unwrap_or(1);

    let window = |buckets: &mut Buckets<P>, window| {
        // Step 1.
        let digits: Vec<_> = weights.iter().map(|weight| weight.digit(window, width)).collect();
        buckets.weighted_sum(points, &digits)
    };
    let sums: Vec<_> = (0..=bits / width).into_par_iter().map_init(Buckets::new, window).collect();
    // Step 5: make room below the higher windows, and add the next.
    let shifted = |sum: P::Curve| (0..width).fold(sum, |sum, _| sum.double());
    sums.into_iter().rfold(P::Curve::identity(), |higher, sum| shifted(higher) + sum)
}

/// Scratch space that a task's windows share.
struct Buckets<P: Point> {
    adder: Adder<P>,
    /// The points of some neighbouring buckets, one bucket after another.
    gathered: Vec<P>,
    /// In a round of step 3, the first half of each bucket, and then the sums.
    left: Vec<P>,
    /// The second half of each, padded with the identity.
    right: Vec<P>,
}

impl<P: Point> Buckets<P> {
    fn new() -> Self {
        Self { adder: Adder::default(), gathered: vec![], left: vec![], right: vec![] }
    }

    /// `Σ digits[i]·points[i]`.
    fn weighted_sum(&mut self, points: &[P], digits: &[i32]) -> P::Curve {
        // Step 2.
        let (order, mut sizes) = sort_by_magnitude(digits);
        let mut order = &order[..];

        let (mut running, mut total) = (P::Curve::identity(), P::Curve::identity());
        let mut rest = &mut sizes[..];
        while !rest.is_empty() {
            // Take the next buckets, until they hold a batch of points.
            let mut count = 0;
            let enough = rest.iter().position(|size| {
                count += size;
                count >= BATCH
            });
            let group;
            (group, rest) = rest.split_at_mut(enough.map_or(rest.len(), |last| last + 1));
            gather(&mut self.gathered, points, &order[..count]);
            order = &order[count..];
            // Step 3. It may leave a few points in a bucket, and says how many in `group`.
            self.sum_each(group);

            // Step 4. `running` is the sum of all buckets so far, and is added once for each.
            let mut sums = self.gathered.iter();
            for &size in group.iter() {
                sums.by_ref().take(size).for_each(|sum| running += sum);
                total += running;
            }
        }
        total
    }

    /// `gathered` holds runs of these sizes. Halves every run in each round, until a further round
    /// would save less than its inversion costs.
    fn sum_each(&mut self, sizes: &mut [usize]) {
        let fewest_pairs = 8 + 8 / jacobian_cost();
        while sizes.iter().map(|size| size / 2).sum::<usize>() >= fewest_pairs {
            self.left.clear();
            self.right.clear();
            let mut rest = &self.gathered[..];
            for size in sizes.iter_mut() {
                let (kept, run);
                (run, rest) = rest.split_at(*size);
                kept = size.div_ceil(2);
                self.left.extend_from_slice(&run[..kept]);
                self.right.extend_from_slice(&run[kept..]);
                self.right.resize(self.left.len(), P::identity());
                *size = kept;
            }
            for (left, right) in self.left.chunks_mut(BATCH / 4).zip(self.right.chunks(BATCH / 4)) {
                self.adder.add_assign_vartime(left, right);
            }
            std::mem::swap(&mut self.gathered, &mut self.left);
        }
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
    use group::Curve;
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
    fn sums_match_the_plain_sum() {
        matches_the_plain_sum::<G1Affine>(&[0, 1, 2, 15, 16, 17, 300, 9000]);
        matches_the_plain_sum::<G2Affine>(&[0, 1, 15, 16, 300]);
    }
}
