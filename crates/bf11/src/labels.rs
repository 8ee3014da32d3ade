//! The labels `αᵢ ∈ Z_q` that tie each signature to its dataset and slot.

use hs_core::{DatasetId, Error, Fingerprint, rng, wire::ByteArray};
use serde::{Deserialize, Serialize};

use crate::{
    circuit::Arithmetic,
    flint::{Integer, Z},
    keys::Ideals,
};

/// The 256 bits that are fresh in each signing. They travel in every proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Salt(pub(crate) ByteArray<32>);

/// The labels of one signing.
pub(crate) struct Labels<'a> {
    key: [u8; 32],
    q: &'a Z,
}

impl<'a> Labels<'a> {
    pub fn new(ideals: &'a Ideals, key: Fingerprint, dataset: &DatasetId, salt: &Salt) -> Self {
        let key = rng::hash("hs 1 bf11 labels", &[&dataset.digest(crate::NAME, key), &salt.0.0]);
        Self { key, q: ideals.labels.prime() }
    }

    /// Hashes to two more limbs than `q` has, which leaves a bias below 2⁻¹²⁸.
    pub fn at(&self, slot: usize) -> Z {
        let mut bytes = vec![0; 8 * (self.q.bits().div_ceil(64) as usize + 2)];
        let mut hasher = blake3::Hasher::new_keyed(&self.key);
        hasher.update(&(slot as u64).to_le_bytes()).finalize_xof().fill(&mut bytes);
        let limbs: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        Z::from_limbs(&limbs) % self.q
    }
}

/// Sums stay unreduced, since the products and the final comparison reduce them.
impl Arithmetic for Labels<'_> {
    type Element = Z;

    fn input(&self, slot: usize) -> Result<Z, Error> {
        Ok(self.at(slot))
    }

    fn constant(&self, value: i64) -> Z {
        value.into()
    }

    fn add_multiple(&self, sum: &mut Z, factor: i64, term: &Z) {
        *sum += term * factor;
    }

    fn product(&self, left: &Z, right: &Z) -> Z {
        left * right % self.q
    }
}
