//! A dataset of `Scheme` as one signed strand.

use hs_core::{Error, KeyInfo, SigningKey, envelope, rng::Seed, wire::ByteArray};
use hs_curve::{Compressed, G1Affine, Scalar, WideSum, traits::*};
use hs_lhs::dataset_key;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{
    Sumcheck,
    certificate::{self, Certificate, Subject},
    grid::{self, SignedStrand},
    multilinear::multipliers,
    parameters::Layout,
    witness::decode_scalar,
};

/// The number of a dataset's only strand.
pub(crate) const STRAND: usize = 0;

/// What the signer gives for one block.
#[derive(Clone, Serialize, Deserialize)]
pub struct SignedBlock {
    /// `M`.
    pub(crate) commitment: Compressed<G1Affine>,
    /// `Λ`.
    pub(crate) tag: Compressed<G1Affine>,
    /// `ρ`, which is for the server alone.
    pub(crate) blind: ByteArray<32>,
}

impl std::fmt::Debug for SignedBlock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SignedBlock").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}

/// `Scheme` has a signature for each value. A block's travels with its first value.
pub(crate) type Signature = Option<Box<SignedBlock>>;

pub(crate) fn sign(
    key: &SigningKey<Sumcheck>,
    layout: Layout,
    subject: Subject,
    seed: &Seed,
    values: &[i64],
) -> (Certificate, Vec<Signature>) {
    let (info, key) = (key.info(), key.material());
    let blind = |j: usize| Scalar::random(&mut seed.stream("sumcheck blind", j as u64));
    let basis = Zeroizing::new(multipliers(&key.commitment.basis(layout.variables)));
    let exponent = |(j, block)| WideSum::dot(&basis, block) + blind(j) * *key.commitment.h;
    let blocks = values.par_chunks(layout.block_len()).enumerate();
    let exponents = Zeroizing::new(blocks.map(exponent).collect::<Vec<_>>());

    let z = dataset_key(seed);
    let (commitments, tags) = grid::sign(&key.lhs, &z, &exponents, layout.blocks());
    let block = |j: usize| SignedBlock {
        commitment: commitments[j].into(),
        tag: tags[j].into(),
        blind: ByteArray(blind(j).to_bytes_be()),
    };
    let blocks: Vec<_> = (0..layout.blocks()).map(block).collect();
    let seal = seal(info, values, &Vec::from_iter(&blocks));

    let mut signatures = vec![None; values.len()];
    for (first, block) in signatures.iter_mut().step_by(layout.block_len()).zip(blocks) {
        *first = Some(Box::new(block));
    }
    (Certificate::new(&key.lhs, &z, subject, seal), signatures)
}

/// The digest of all that the server holds.
pub(crate) fn seal(key: &KeyInfo, values: &[i64], blocks: &[&SignedBlock]) -> [u8; 32] {
    let values: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
    certificate::seal(
        "hs 1 sumcheck dataset seal",
        key,
        [values.as_flattened(), &envelope::digest(&blocks)],
    )
}

/// The blocks among `signatures`, if each is with a block's first value and nowhere else.
pub(crate) fn signed_blocks(
    layout: Layout,
    signatures: &[Signature],
) -> Result<Vec<&SignedBlock>, Error> {
    let blocks = signatures.chunks(layout.block_len()).map(|block| match block {
        [Some(first), rest @ ..] if rest.iter().all(Option::is_none) => Ok(&**first),
        _ => Err(Error::Malformed("a signature is not at the start of its block".into())),
    });
    blocks.collect()
}

/// Decodes a dataset's blocks.
pub(crate) fn strand(blocks: &[&SignedBlock]) -> Result<SignedStrand, Error> {
    let mut strand = SignedStrand::default();
    for block in blocks {
        // The verifier checks the subgroup of their sums.
        strand.commitments.push(block.commitment.decode_on_curve()?);
        strand.tags.push(block.tag.decode_on_curve()?);
        strand.blinds.push(decode_scalar(&block.blind.0)?);
    }
    Ok(strand)
}
