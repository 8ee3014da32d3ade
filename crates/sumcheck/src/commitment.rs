//! The multilinear KZG commitment, with a blind on the commitment and on every quotient.
//!
//! A vector `v` of `2^m` entries uses the last `m` of the key's variables `τ₁…τ_b`. Its commitment
//! is `C = [ṽ(τ) + ρ·h]₁`. Dividing by one variable at a time gives
//! `ṽ(τ) − ṽ(r) = Σ (τ_k − r_k)·q̃_k(τ)`, and an opening commits to those quotients.

use hs_core::{
    Error,
    progress::Stage,
    rng::{Seed, Stream},
};
use hs_curve::{
    FixedBase, G1Affine, G1Projective, G2Affine, PairingCheck, Scalar, SecretScalar, Table, Weight,
    msm_vartime, normalize, traits::*,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::multilinear::{dot, eq};

/// The secrets with which the signer commits in the exponent.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub(crate) struct Trapdoor {
    /// Multiplies every blind.
    pub h: SecretScalar,
    /// The point at which vectors are evaluated.
    pub tau: Vec<SecretScalar>,
}

/// The server's points.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OpeningKey {
    /// `[h]₁`, then each `[τ_k]₁`.
    trapdoor: Table<G1Affine>,
    /// For each `m` from 0 to `b`, the `2^m` points `[eq(i, the last m of τ)]₁`.
    bases: Table<G1Affine>,
}

/// `[h]₂`, then each `[τ_k]₂`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct CheckingKey(Table<G2Affine>);

/// Keys for vectors of up to `2^variables` entries.
pub(crate) fn setup(variables: usize, seed: &Seed) -> (Trapdoor, OpeningKey, CheckingKey) {
    let trapdoor = Trapdoor {
        h: SecretScalar::derive(seed, "sumcheck h", 0),
        tau: (0..variables).map(|k| SecretScalar::derive(seed, "sumcheck tau", k)).collect(),
    };
    let secrets: Vec<_> = [&trapdoor.h].into_iter().chain(&trapdoor.tau).collect();
    let in_g1: Vec<_> = secrets.par_iter().map(|&s| G1Affine::generator() * **s).collect();
    let in_g2: Vec<_> = secrets.par_iter().map(|&s| G2Affine::generator() * **s).collect();

    let count = (2 << variables) - 1;
    let mut exponents = Zeroizing::new(Vec::with_capacity(count));
    (0..=variables).for_each(|m| exponents.extend_from_slice(&trapdoor.basis(m)));
    let bases = FixedBase::generator(count)
        .reporting(Stage::start("keys in G1", count as u64))
        .table_vartime(count, |start| exponents[start..].iter().copied());

    let opening = OpeningKey { trapdoor: Table::new(&normalize(&in_g1)), bases };
    (trapdoor, opening, CheckingKey(Table::new(&normalize(&in_g2))))
}

impl Trapdoor {
    /// The exponents of the basis for `2^variables` entries.
    pub fn basis(&self, variables: usize) -> Zeroizing<Vec<Scalar>> {
        let last = &self.tau[self.tau.len() - variables..];
        Zeroizing::new(eq(&Zeroizing::new(Vec::from_iter(last.iter().map(|tau| **tau)))))
    }
}

/// A committed vector, as its owner knows it.
pub(crate) struct Opened {
    /// Its entries, one for each place of a block.
    pub vector: Vec<Scalar>,
    /// `ρ`.
    pub blind: Scalar,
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

    /// The quotients `Q_1…Q_m` at `point`, each under a blind from `coins`, and then the point
    /// `Q' = [ρ − Σ ρ_k·(τ_k − r_k)]₁`, which makes the blinds cancel.
    pub fn open(
        &self,
        Opened { mut vector, blind }: Opened,
        point: &[Scalar],
        coins: &mut Stream,
    ) -> Result<Vec<G1Projective>, Error> {
        let mut quotients = Vec::with_capacity(point.len());
        for r in point {
            let pairs = vector.as_chunks().0;
            let quotient: Vec<_> = pairs.iter().map(|[even, odd]| odd - even).collect();
            vector = pairs.iter().zip(&quotient).map(|([even, _], q)| even + q * r).collect();
            quotients.push(quotient);
        }
        let blinds: Vec<_> = point.iter().map(|_| Scalar::random(&mut *coins)).collect();
        let commit = |(quotient, &blind): (&Vec<Scalar>, &Scalar)| {
            // As `commit` does, but in one sum, since every entry is long.
            let terms = (quotient.len() - 1..).zip(quotient.iter().map(|&q| Weight::from(q)));
            let (indices, weights): (Vec<_>, Vec<_>) = terms.filter(|(_, q)| q.bits() > 0).unzip();
            let sum = msm_vartime(&self.bases.select(&indices)?, &weights);
            Ok(sum + self.blinding_base()? * blind)
        };
        let each = quotients.par_iter().zip(&blinds).with_max_len(1);
        let mut points = each.map(commit).collect::<Result<Vec<_>, Error>>()?;

        let mut bases = last(&self.trapdoor, point.len())?;
        let mut weights: Vec<_> = blinds.iter().map(|&blind| Weight::from(-blind)).collect();
        bases.push(G1Affine::generator());
        weights.push((blind + dot(&blinds, point)).into());
        points.push(msm_vartime(&bases, &weights));
        Ok(points)
    }
}

/// The points of the last `count` variables.
fn last<P: hs_curve::Point>(table: &Table<P>, count: usize) -> Result<Vec<P>, Error> {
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
