//! The linearly homomorphic signature on a grid of commitments: strands by blocks.
//!
//! The tag of block `j` of strand `s` is `Λ_{s,j} = z·(v·M_{s,j} + w_j·H_s)`. The monomial
//! `z·w_j·H_s` occurs in that tag only, so a sum of tags verifies only with the verifier's own
//! weights `c_s·L_j`. Checking it costs the strands read plus the blocks, not their product.

#[cfg(feature = "prover")]
mod sign;

use hs_core::Error;
use hs_curve::{G1Affine, G1Projective, PairingCheck, Scalar, Weight, msm_vartime, normalize};
use hs_lhs::{DatasetVerifier, label};
use rayon::prelude::*;
#[cfg(feature = "prover")]
pub(crate) use sign::{Multiples, sign};

use crate::{multilinear::dot, secrets::Party};

/// What the server holds of one strand: an entry for each block.
#[derive(Default)]
pub(crate) struct SignedStrand {
    pub commitments: Vec<G1Affine>,
    pub tags: Vec<G1Affine>,
    pub blinds: Vec<Scalar>,
}

/// The sums of signed commitments with the weights `c_s·L_j`, for the parts of one table.
pub(crate) struct Combination {
    /// Each strand that is read, with its `c_s`.
    pub strands: Vec<(usize, Scalar)>,
    /// One for each part that has rows.
    pub sums: Vec<SignedSum>,
}

/// That of one signing.
pub(crate) struct SignedSum {
    pub signing: usize,
    /// `L_j`, for exactly the certified number of blocks.
    pub blocks: Vec<Scalar>,
    /// `M`.
    pub commitment: G1Affine,
    /// `Λ`.
    pub tag: G1Affine,
}

/// `M` and `Λ`, and the blind of `M`. What is `held` is in the order of `strands`.
pub(crate) fn combine(
    held: &[SignedStrand],
    strands: &[(usize, Scalar)],
    blocks: &[Scalar],
) -> ([G1Projective; 2], Scalar) {
    let by_block = |&(_, c): &(usize, Scalar)| blocks.iter().map(move |weight| c * weight);
    let weights: Vec<_> = strands.iter().flat_map(by_block).collect();
    let blinds: Vec<_> = held.iter().flat_map(|strand| &strand.blinds).copied().collect();
    let blind = dot(&weights, &blinds);

    let weights: Vec<_> = weights.into_iter().map(Weight::from).collect();
    let sum = |part: fn(&SignedStrand) -> &[G1Affine]| {
        msm_vartime(&Vec::from_iter(held.iter().flat_map(part).copied()), &weights)
    };
    (rayon::join(|| sum(|s| &s.commitments), || sum(|s| &s.tags)).into(), blind)
}

impl SignedSum {
    /// Sends `M` and `Λ`, which are the prover's `points`.
    pub fn send(
        party: &mut impl Party,
        signing: usize,
        blocks: Vec<Scalar>,
        points: Option<[G1Projective; 2]>,
    ) -> Result<Self, Error> {
        let commitment = party.send(points.map(|points| points[0]))?;
        let tag = party.send(points.map(|points| points[1]))?;
        Ok(Self { signing, blocks, commitment, tag })
    }
}

impl Combination {
    /// Sends that of a lone signing. The prover has `held`, and gets the blind of `M`.
    pub fn send(
        party: &mut impl Party,
        strands: Vec<(usize, Scalar)>,
        blocks: &[Scalar],
        held: Option<&[SignedStrand]>,
    ) -> Result<(Self, Option<Scalar>), Error> {
        let (points, blind) = held.map(|held| combine(held, &strands, blocks)).unzip();
        let sum = SignedSum::send(party, 0, blocks.to_vec(), points)?;
        Ok((Self { strands, sums: vec![sum] }, blind))
    }

    /// Adds `e(Λ, Z) = e(M, V) + e(Σ c_s·H_s, Σ L_j·W_j)` for each signing, under its `key`.
    pub fn require_signed<'k>(
        &self,
        check: &mut PairingCheck,
        key: impl Fn(usize) -> &'k DatasetVerifier<'k>,
    ) -> Result<(), Error> {
        let (labels, weights): (Vec<_>, Vec<_>) =
            self.strands.par_iter().map(|&(s, c)| (label(s), Weight::from(c))).unzip();
        let label = msm_vartime(&normalize::<G1Affine>(&labels), &weights);
        self.sums.iter().try_for_each(|SignedSum { signing, blocks, commitment, tag }| {
            let blocks: Vec<_> = blocks.iter().map(|&weight| weight.into()).collect();
            key(*signing).require_grid(check, tag.into(), commitment.into(), label, &blocks)
        })
    }
}
