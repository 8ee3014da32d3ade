//! The signer's commitments and tags.

use hs_core::progress::Stage;
use hs_curve::{
    FixedBase, G1Affine, G1Projective, Scalar, SecretScalar, Weight, normalize, traits::*,
};
use hs_lhs::{SecretKey, label};
use rayon::prelude::*;
use zeroize::Zeroizing;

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
        exponents.par_chunks(blocks.max(1)).enumerate().map(strand).unzip();
    (strands.0.concat(), strands.1.concat())
}

/// One point, to be multiplied by many scalars.
pub(crate) enum Multiples {
    Few(G1Projective),
    Many(FixedBase<G1Affine>),
}

impl Multiples {
    pub fn of(base: G1Projective, count: usize) -> Self {
        match count {
            ..FEWEST_FOR_A_TABLE => Self::Few(base),
            _ => Self::Many(FixedBase::new(base, count, Weight::MAX_BITS)),
        }
    }

    pub fn times(&self, scalars: &[Scalar]) -> Vec<G1Projective> {
        match self {
            Self::Few(base) => scalars.iter().map(|scalar| base * scalar).collect(),
            Self::Many(table) => {
                let weights = Zeroizing::new(Vec::from_iter(scalars.iter().map(|&s| s.into())));
                table.multiply_vartime(&weights).iter().map(G1Affine::to_curve).collect()
            }
        }
    }
}
