//! The multilinear KZG commitment, with a blind on the commitment and on every quotient.
//!
//! A vector `v` of `2^m` entries uses the last `m` of the key's variables `τ₁…τ_b`. Its commitment
//! is `C = [ṽ(τ) + ρ·h]₁`. Dividing by one variable at a time gives
//! `ṽ(τ) − ṽ(r) = Σ (τ_k − r_k)·q̃_k(τ)`, and an opening commits to those quotients.

#[cfg(feature = "prover")]
mod audit;
#[cfg(feature = "prover")]
mod open;
#[cfg(feature = "prover")]
mod setup;

use hs_core::Error;
use hs_curve::{
    G1Affine, G1Projective, G2Affine, PairingCheck, PointTable, Scalar, Weight, msm_vartime,
    traits::*,
};
use serde::{Deserialize, Serialize};
#[cfg(feature = "prover")]
pub(crate) use setup::{Trapdoor, setup};

/// The server's points.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OpeningKey {
    /// `[h]₁`, then each `[τ_k]₁`.
    trapdoor: PointTable<G1Affine>,
    /// For each `m` from 0 to `b`, the `2^m` points `[eq(i, the last m of τ)]₁`.
    bases: PointTable<G1Affine>,
}

/// `[h]₂`, then each `[τ_k]₂`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct CheckingKey(PointTable<G2Affine>);

/// A committed vector, as its owner knows it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Opened {
    /// Its entries, one for each place of a block.
    pub vector: Vec<Scalar>,
    /// `ρ`.
    pub blind: Scalar,
}

impl Opened {
    /// Adds the vector under another commitment. The shorter of the two ignores the first variables.
    pub fn add(&mut self, other: &Self) {
        if self.vector.len() < other.vector.len() {
            let shorter = std::mem::replace(&mut self.vector, other.vector.clone());
            return self.add(&Self { vector: shorter, blind: other.blind });
        }
        self.blind += other.blind;
        let Some(repeats) = self.vector.len().checked_div(other.vector.len()) else { return };
        for (sums, entry) in self.vector.chunks_mut(repeats).zip(&other.vector) {
            sums.iter_mut().for_each(|sum| *sum += entry);
        }
    }
}

impl OpeningKey {
    /// Refuses a key whose tables are not those of this many variables.
    pub fn check_len(&self, variables: usize) -> Result<(), Error> {
        self.trapdoor.check_len(variables + 1)?;
        self.bases.check_len((2 << variables) - 1)
    }

    /// `[h]₁`.
    pub fn blinding_base(&self) -> Result<G1Affine, Error> {
        self.trapdoor.get(0)
    }

    /// The first `count` bases for vectors of `2^variables` entries.
    pub fn bases(&self, variables: usize, count: usize) -> Result<Vec<G1Affine>, Error> {
        self.bases.select(&Vec::from_iter(((1 << variables) - 1..).take(count)))
    }

    /// The commitment to `entries`, which zeros pad to `2^variables`.
    pub fn commit<T: Copy + Sync + Into<Weight>>(
        &self,
        variables: usize,
        entries: &[T],
        blind: Scalar,
    ) -> Result<G1Projective, Error> {
        let first = (1 << variables) - 1;
        let sum = self.bases.combine_vartime(entries, |i, &entry| (first + i, entry.into()))?;
        Ok(sum + self.blinding_base()? * blind)
    }
}

/// The points of the last `count` variables.
fn last<P: hs_curve::Point>(table: &PointTable<P>, count: usize) -> Result<Vec<P>, Error> {
    (table.len() - count..table.len()).map(|index| table.get(index)).collect()
}

impl CheckingKey {
    /// Refuses a key that is not that of this many variables.
    pub fn check_len(&self, variables: usize) -> Result<(), Error> {
        self.0.check_len(variables + 1)
    }

    /// Adds the equation by which `quotients` show that the vector under the commitment
    /// `Σ weight·point` is zero at `point`: `e(C, [1]₂) = Σ e(Q_k, [τ_k − r_k]₂) + e(Q', [h]₂)`.
    pub fn require_zero(
        &self,
        check: &mut PairingCheck,
        commitment: impl IntoIterator<Item = (G1Affine, Scalar)>,
        point: &[Scalar],
        quotients: &[G1Affine],
    ) -> Result<(), Error> {
        // Each `r_k` moves to the left side, where it multiplies in G1 and not in G2.
        let moved = quotients.iter().copied().zip(point.iter().copied());
        let terms = commitment.into_iter().chain(moved);
        let (points, weights): (Vec<_>, Vec<_>) = terms.map(|(p, w)| (p, Weight::from(w))).unzip();
        let left = (-msm_vartime(&points, &weights), G2Affine::generator());

        let mut keys = last(&self.0, point.len())?;
        keys.push(self.0.get(0)?);
        check.equation(quotients.iter().map(G1Affine::to_curve).zip(keys).chain([left]));
        Ok(())
    }
}
