//! The checks that show a server's points to be those of one trapdoor.
//!
//! Call the basis of `2^m` points *level `m`*, and let `τ` be the variable that it adds to the level
//! below. Entry `j` of that lower level splits into the entries `2j` and `2j + 1`, which are
//! `1 − τ` and `τ` times it. So:
//!
//! 1. Level 0 is the generator, each pair adds up to its parent, and the odd entries add up to `[τ]₁`.
//! 2. The top level and `[h]₁` are in the subgroup. By step 1, all other points are then too.
//! 3. Each odd entry is its parent times the `τ` of the verifying key, and `h` is that key's.

use hs_core::{
    Error,
    rng::{Rng, Seed, Stream},
};
use hs_curve::{G1Affine, G1Projective, G2Affine, PairingCheck, Weight, msm_vartime, traits::*};
use rayon::prelude::*;

use super::{CheckingKey, OpeningKey, last};

impl OpeningKey {
    fn level(&self, m: usize) -> Result<Vec<G1Affine>, Error> {
        self.bases.select(&Vec::from_iter((1 << m) - 1..(2 << m) - 1))
    }

    /// Step 1, up to level `top`.
    pub fn adds_up(&self, top: usize) -> Result<bool, Error> {
        let mut parents = self.level(0)?;
        let mut holds = parents == [G1Affine::generator()];
        for (m, tau) in (1..).zip(last(&self.trapdoor, top)?.into_iter().rev()) {
            let level = self.level(m)?;
            let pairs = level.as_chunks().0.par_iter();
            let splits = |([even, odd], parent): (&[G1Affine; 2], &G1Affine)| {
                even.to_curve() + odd == parent.to_curve()
            };
            holds &= pairs.clone().zip(&parents).all(splits);
            let odd_sum = pairs.fold(G1Projective::identity, |sum, [_, odd]| sum + odd);
            holds &= odd_sum.sum::<G1Projective>() == tau.to_curve();
            parents = level;
        }
        Ok(holds)
    }

    /// Step 2. A part of small order would pass every pairing, and no blind would cover it. With
    /// `[h]₁` the identity there would be no blinds at all.
    pub fn can_hide(&self, top: usize, seed: &Seed) -> Result<bool, Error> {
        let h = self.blinding_base()?;
        let blinds = h.is_torsion_free() & !h.is_identity();
        Ok(bool::from(blinds) && are_in_subgroup(&self.level(top)?, seed))
    }

    /// Step 3, with one random combination for each level.
    pub fn matches(&self, key: &CheckingKey, top: usize, seed: &Seed) -> Result<bool, Error> {
        let (h, taus) = (key.0.get(0)?, last(&key.0, top)?);
        if !taus.iter().chain([&h]).all(|point| point.is_torsion_free().into()) {
            return Ok(false);
        }
        let mut check = PairingCheck::new(seed);
        let mut require_multiple = |product: G1Projective, base, factor| {
            check.equation([(-product, G2Affine::generator()), (base, factor)]);
        };
        require_multiple(self.blinding_base()?.into(), G1Projective::generator(), h);

        let (mut parents, mut stream) = (self.level(0)?, seed.stream("levels", 0));
        for (m, tau) in (1..).zip(taus.into_iter().rev()) {
            let level = self.level(m)?;
            let odd = Vec::from_iter(level.iter().copied().skip(1).step_by(2));
            let weights = Vec::from_iter(odd.iter().map(|_| Weight::challenge(&mut stream)));
            require_multiple(msm_vartime(&odd, &weights), msm_vartime(&parents, &weights), tau);
            parents = level;
        }
        Ok(check.holds())
    }
}

/// Up to this many points, testing each is faster than testing sums.
const FEW: usize = 256;

/// Whether all are in the subgroup. `seed` must be hashed from them.
///
/// One random combination would miss a part of order 3 once in three times. The sum of a random
/// subset misses any part at most half the time, so this tests 128 such sums.
fn are_in_subgroup(points: &[G1Affine], seed: &Seed) -> bool {
    if points.len() <= FEW {
        return points.par_iter().all(|point| point.is_torsion_free().into());
    }
    let sums = |batch| eight_subset_sums(points, seed.stream("subsets", batch));
    (0..16).into_par_iter().flat_map_iter(sums).all(|sum| sum.to_affine().is_torsion_free().into())
}

/// One addition per point: each goes into the bucket of a random byte, and subset `k` is the
/// buckets whose bit `k` is set.
fn eight_subset_sums(points: &[G1Affine], mut coins: Stream) -> [G1Projective; 8] {
    let mut buckets = [G1Projective::identity(); 256];
    for point in points {
        buckets[coins.next_u32() as usize % 256] += point;
    }
    std::array::from_fn(|bit| (0..256).filter(|b| b >> bit & 1 == 1).map(|b| buckets[b]).sum())
}

#[cfg(test)]
mod tests {
    use hs_curve::normalize;

    use super::*;
    use crate::tests::keys::torsion;

    #[test]
    fn testing_sums_agrees_with_testing_each_point() {
        let (seed, generator) = (Seed::derive("test", &[]), G1Projective::generator());
        let multiples = std::iter::successors(Some(generator), |point| Some(point + generator));
        let mut points: Vec<_> = multiples.take(FEW + 1).collect();
        assert!(are_in_subgroup(&normalize(&points), &seed));
        points[FEW] += torsion();
        assert!(!are_in_subgroup(&normalize(&points), &seed));
        // The two parts cancel in the sum of all points.
        points[0] -= torsion();
        assert!(!are_in_subgroup(&normalize(&points), &seed));
    }
}
