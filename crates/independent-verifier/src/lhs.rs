//! The linearly homomorphic signature, and a commitment signed with it.

use std::collections::BTreeMap;

use bls12_381::Scalar;
use num_bigint::BigInt;

use crate::{
    Case, Checked,
    curve::{G1, G2, equation, hash_to_g1, scalar},
    file::Item,
    require,
};

const SLOT_TAG: &str = "HS-V01-SLOT-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
const BLS_TAG: &str = "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";

/// `H_i`.
fn label(slot: usize) -> G1 {
    hash_to_g1(&(slot as u64).to_be_bytes(), SLOT_TAG)
}

/// The public key, with the `Z` that it certified for one dataset.
pub struct Lhs {
    v: G2,
    w: Vec<G2>,
    z: G2,
}

impl Lhs {
    pub fn certified(key: Item, certificate: Item, dataset: &[u8; 32]) -> Checked<Self> {
        let [z, sigma] = certificate.fields(["z", "bls"])?;
        let c = hash_to_g1(&[dataset, z.bytes()?].concat(), BLS_TAG);
        let z = z.g2()?;
        require(z != G2::identity(), "Z is the identity")?;
        equation(&[(sigma.g1()?, G2::generator())], &[(c, key.g2_at(0)?)], "certificate")?;
        let w = (2..key.bytes()?.len() / 192).map(|l| key.g2_at(l)).collect::<Checked<_>>()?;
        Ok(Self { v: key.g2_at(1)?, w, z })
    }

    /// `e(Λ, Z) = e(Σ c_i·H_i, V) + Σ e(M_l, W_l)`.
    pub fn verify(&self, tag: G1, weights: &[(usize, BigInt)], message: &[G1]) -> Checked {
        require(message.len() == self.w.len(), "length")?;
        let mut right = vec![(weights.iter().map(|(i, c)| label(*i) * scalar(c)).sum(), self.v)];
        right.extend(message.iter().copied().zip(self.w.iter().copied()));
        equation(&[(tag, self.z)], &right, "tag")
    }

    /// `e(Λ, Z) = e(M, V) + e(Σ c_s·H_s, Σ L_j·W_j)`, as `sumcheck` has it.
    pub fn verify_grid(
        &self,
        tag: G1,
        commitment: G1,
        strands: &[(usize, Scalar)],
        blocks: &[Scalar],
    ) -> Checked {
        let mut weights = BTreeMap::<usize, Scalar>::new();
        strands.iter().for_each(|(s, c)| *weights.entry(*s).or_default() += c);
        weights.retain(|_, c| *c != Scalar::zero());
        let labels = weights.iter().map(|(s, c)| label(*s) * c).sum();

        require(blocks.len() <= self.w.len(), "rows")?;
        let w = self.w.iter().zip(blocks).map(|(w, weight)| w * weight).sum();
        equation(&[(tag, self.z)], &[(commitment, self.v), (labels, w)], "tag")
    }
}

/// The witness of CFT22, BCFL23 or BFL26, whose commitment is to the slots that the program reads.
pub struct Opening {
    pub commitment: Vec<G1>,
    pub g1: Vec<G1>,
    pub g2: Vec<G2>,
}

impl Opening {
    pub fn authenticated(case: &Case) -> Checked<Self> {
        let [tag, commitment, g1, g2] = case.witness.fields(["tag", "commitment", "g1", "g2"])?;
        let commitment = commitment.list(Item::g1)?;
        let weights: Vec<_> = case.claim.program.slots().map(|slot| (slot, 1.into())).collect();
        case.lhs.verify(tag.g1()?, &weights, &commitment)?;
        Ok(Self { commitment, g1: g1.list(Item::g1)?, g2: g2.list(Item::g2)? })
    }
}
