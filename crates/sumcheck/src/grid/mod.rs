//! The linearly homomorphic signature on a grid of commitments: strands by blocks.
//!
//! The tag of block `j` of strand `s` is `Λ_{s,j} = z·(v·M_{s,j} + w_j·H_s)`. The monomial
//! `z·w_j·H_s` occurs in that tag only, so a sum of tags verifies only with the verifier's own
//! weights `c_s·L_j`. Checking it costs the strands read plus the blocks, not their product.

#[cfg(feature = "prover")]
mod sign;

use hs_core::Error;
use hs_curve::{G1Affine, PairingCheck, Scalar, Weight, msm_vartime, normalize};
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

/// A sum of signed commitments with the weights `c_s·L_j`.
pub(crate) struct Combination {
    /// Each strand that is read, with its `c_s`.
    pub strands: Vec<(usize, Scalar)>,
    /// `L_j`, for exactly the certified number of blocks.
    pub blocks: Vec<Scalar>,
    /// `M`.
    pub commitment: G1Affine,
    /// `Λ`.
    pub tag: G1Affine,
}

impl Combination {
    /// Sends `M` and `Λ`. The prover has `held`, in the order of `strands`, and gets the blind of `M`.
    pub fn send(
        party: &mut impl Party,
        strands: Vec<(usize, Scalar)>,
        blocks: &[Scalar],
        held: Option<&[SignedStrand]>,
    ) -> Result<(Self, Option<Scalar>), Error> {
        let sums = held.map(|held| {
            let by_block = |&(_, c): &(usize, Scalar)| blocks.iter().map(move |weight| c * weight);
            let weights: Vec<_> = strands.iter().flat_map(by_block).collect();
            let blinds: Vec<_> = held.iter().flat_map(|strand| &strand.blinds).copied().collect();
            let blind = dot(&weights, &blinds);

            let weights: Vec<_> = weights.into_iter().map(Weight::from).collect();
            let sum = |part: fn(&SignedStrand) -> &[G1Affine]| {
                msm_vartime(&Vec::from_iter(held.iter().flat_map(part).copied()), &weights)
            };
            (rayon::join(|| sum(|s| &s.commitments), || sum(|s| &s.tags)), blind)
        });
        let (points, blind) = sums.unzip();
        let (commitment, tag) = points.unzip();
        let (commitment, tag) = (party.send(commitment)?, party.send(tag)?);
        Ok((Self { strands, blocks: blocks.to_vec(), commitment, tag }, blind))
    }

    /// Adds `e(Λ, Z) = e(M, V) + e(Σ c_s·H_s, Σ L_j·W_j)`.
    pub fn require_signed(
        &self,
        check: &mut PairingCheck,
        key: &DatasetVerifier<'_>,
    ) -> Result<(), Error> {
        let (labels, weights): (Vec<_>, Vec<_>) =
            self.strands.par_iter().map(|&(s, c)| (label(s), Weight::from(c))).unzip();
        let label = msm_vartime(&normalize::<G1Affine>(&labels), &weights);
        let blocks: Vec<_> = self.blocks.iter().map(|&weight| weight.into()).collect();
        key.require_grid(check, self.tag.into(), self.commitment.into(), label, &blocks)
    }
}
