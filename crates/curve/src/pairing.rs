//! Many pairing equations in one check.
//!
//! 1. Scale each equation by its own random coefficient, and add them all up.
//! 2. Merge the terms that share a G2 point: `e(P, Q) + e(P', Q) = e(P + P', Q)`.
//! 3. Run one Miller loop over what is left, and one final exponentiation.
//!
//! A distinct G2 point then costs about a third of a pairing, and a term one short multiplication in
//! G1. This is the small exponents test of Bellare, Garay and Rabin, "Fast Batch Verification for
//! Modular Exponentiation and Digital Signatures" (1998).

use std::collections::HashMap;

use blst::blst_fp12;
use blstrs::{G1Affine, G1Projective, G2Affine};
use group::CurveAffine;
use hs_core::rng::{Seed, Stream};
use rayon::prelude::*;

use crate::{Weight, affine::normalize, straus::straus_vartime};

/// Equations `Σ e(P, Q) = 0`, joined by independent 128-bit coefficients.
///
/// Terms that share a `Q` are merged, and all share one Miller loop and one final exponentiation.
/// If any equation is false, the check holds with probability at most `2^−128` over the seed.
#[derive(Debug)]
pub struct PairingCheck {
    coefficients: Stream,
    /// By the encoding of `Q`.
    merged: HashMap<[u8; 96], (G2Affine, Terms)>,
}

type Terms = Vec<(G1Projective, Weight)>;

impl PairingCheck {
    /// No equations yet. `seed` must be hashed from every point that an adversary chooses, and
    /// from all that decides the others.
    pub fn new(seed: &Seed) -> Self {
        Self { coefficients: seed.stream("pairing coefficients", 0), merged: HashMap::new() }
    }

    /// Adds an equation. All points must be in their subgroups.
    pub fn equation(&mut self, terms: impl IntoIterator<Item = (G1Projective, G2Affine)>) {
        // Step 1. Only the ratios of the coefficients matter, so the first equation is left as it is.
        let coefficient = match self.merged.len() {
            0 => Weight::from(1),
            _ => Weight::challenge(&mut self.coefficients),
        };
        for (p, q) in terms {
            self.merged.entry(q.to_compressed()).or_insert((q, vec![])).1.push((p, coefficient));
        }
    }

    /// Whether every equation holds.
    #[must_use]
    pub fn holds(self) -> bool {
        // Step 2.
        let merged: Vec<_> = self.merged.into_values().collect();
        let sums: Vec<_> = merged.par_iter().map(|(_, terms)| straus_vartime(terms)).collect();

        // Step 3. blst's shared Miller loop cannot take the identity, which contributes nothing.
        let pairs = normalize::<G1Affine>(&sums).into_iter().zip(&merged);
        let (ps, qs): (Vec<_>, Vec<_>) = pairs
            .filter(|(p, (q, _))| !bool::from(p.is_identity() | q.is_identity()))
            .map(|(p, (q, _))| (*p.as_ref(), *q.as_ref()))
            .unzip();
        let share = ps.len().div_ceil(rayon::current_num_threads()).max(2);
        let loops = qs.par_chunks(share).zip(ps.par_chunks(share));
        let product =
            loops.map(|(qs, ps)| blst_fp12::miller_loop_n(qs, ps)).reduce_with(|a, b| a * b);
        // blst's default element is one.
        product.is_none_or(|product| product.final_exp() == blst_fp12::default())
    }
}

#[cfg(test)]
mod tests {
    use group::Curve;

    use super::*;
    use crate::signed;

    /// Equations over exponents: `(a, b)` stands for `e([a]₁, [b]₂)`.
    fn holds(equations: &[&[(i64, i64)]]) -> bool {
        let pair = |&(a, b): &(i64, i64)| {
            (G1Affine::generator() * signed(a), (G2Affine::generator() * signed(b)).to_affine())
        };
        let mut check = PairingCheck::new(&Seed::derive("test", &[]));
        equations.iter().for_each(|terms| check.equation(terms.iter().map(pair)));
        let separate = equations.iter().all(|terms| {
            let pairings = terms.iter().map(pair).map(|(p, q)| blstrs::pairing(&p.to_affine(), &q));
            bool::from(group::Group::is_identity(&pairings.sum::<blstrs::Gt>()))
        });
        assert_eq!(check.holds(), separate);
        separate
    }

    #[test]
    fn the_joined_check_agrees_with_separate_pairings() {
        assert!(holds(&[]));
        assert!(holds(&[&[(6, 1), (-2, 3)], &[(1, 3), (-3, 1)], &[(0, 5), (7, 0)]]));
        assert!(!holds(&[&[(6, 1), (-2, 3)], &[(1, 3), (-4, 1)]]));
        assert!(!holds(&[&[(0, 5)], &[(1, 1)]]));
        let many: Vec<_> = (1..=40).map(|k| (1, k)).chain([(-820, 1)]).collect();
        assert!(holds(&[&many]) && !holds(&[&many[1..]]));
    }

    #[test]
    fn errors_in_two_equations_do_not_cancel() {
        assert!(!holds(&[&[(1, 2)], &[(-1, 2)]]));
        assert!(!holds(&[&[(0, 1)], &[(1, 2)], &[(-1, 2)]]));
    }
}
