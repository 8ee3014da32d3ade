//! The linearly homomorphic signature on a grid of commitments: strands by blocks.
//!
//! The tag of block `j` of strand `s` is `Λ_{s,j} = z·(v·M_{s,j} + w_j·H_s)`. The monomial
//! `z·w_j·H_s` occurs in that tag only, so a sum of tags verifies only with the verifier's own
//! weights `c_s·L_j`. Checking it costs the strands read plus the blocks, not their product.

use hs_core::{Error, progress::Stage};
use hs_curve::{
    FixedBase, G1Affine, G1Projective, PairingCheck, Scalar, SecretScalar, Weight, msm_vartime,
    normalize, traits::*,
};
use hs_lhs::{DatasetVerifier, SecretKey, label};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::{multilinear::dot, secrets::Party};

/// From this many multiplications of one point, a table of its multiples pays.
const FEWEST_FOR_A_TABLE: usize = 24;

/// The commitments and the tags, strand by strand, for the commitments' `exponents` in that order.
pub(crate) fn sign(
    key: &SecretKey,
    z: &SecretScalar,
    exponents: &[Scalar],
    blocks: usize,
) -> (Vec<G1Affine>, Vec<G1Affine>) {
    let stage = Stage::start("signing", exponents.len() as u64);
    let zv = z * key.v();
    let zw = Zeroizing::new(Vec::from_iter(key.w()[..blocks].iter().map(|w| **w * **z)));
    let generator = Multiples::of(G1Projective::generator(), 2 * exponents.len());

    let strand = |(s, exponents): (usize, &[Scalar])| {
        let of_commitments = Zeroizing::new(Vec::from_iter(exponents.iter().map(|m| m * *zv)));
        let of_commitments = generator.times(&of_commitments);
        let of_label = Multiples::of(label(s), blocks).times(&zw);
        let tags: Vec<_> = of_label.iter().zip(of_commitments).map(|(a, b)| a + b).collect();
        stage.advance(blocks as u64);
        (normalize(&generator.times(exponents)), normalize(&tags))
    };
    let strands: (Vec<Vec<_>>, Vec<Vec<_>>) =
        exponents.par_chunks(blocks).enumerate().map(strand).unzip();
    (strands.0.concat(), strands.1.concat())
}

/// One point, to be multiplied by many scalars.
enum Multiples {
    Few(G1Projective),
    Many(FixedBase<G1Affine>),
}

impl Multiples {
    fn of(base: G1Projective, count: usize) -> Self {
        match count {
            ..FEWEST_FOR_A_TABLE => Self::Few(base),
            _ => Self::Many(FixedBase::new(base, count, Weight::MAX_BITS)),
        }
    }

    fn times(&self, scalars: &[Scalar]) -> Vec<G1Projective> {
        match self {
            Self::Few(base) => scalars.iter().map(|scalar| base * scalar).collect(),
            Self::Many(table) => {
                let weights = Zeroizing::new(Vec::from_iter(scalars.iter().map(|&s| s.into())));
                table.multiply_vartime(&weights).iter().map(G1Affine::to_curve).collect()
            }
        }
    }
}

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
