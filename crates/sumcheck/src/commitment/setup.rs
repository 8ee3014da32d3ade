//! The trapdoor, and the keys that follow from it.

use hs_core::{progress::Stage, rng::Seed};
use hs_curve::{
    FixedBase, G1Affine, G2Affine, PointTable, Scalar, SecretScalar, normalize, traits::*,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{CheckingKey, OpeningKey};
use crate::multilinear::eq;

/// The secrets with which the signer commits in the exponent.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub(crate) struct Trapdoor {
    /// Multiplies every blind.
    pub h: SecretScalar,
    /// The point at which vectors are evaluated.
    pub tau: Vec<SecretScalar>,
}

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

    let opening = OpeningKey { trapdoor: PointTable::new(&normalize(&in_g1)), bases };
    (trapdoor, opening, CheckingKey(PointTable::new(&normalize(&in_g2))))
}

impl Trapdoor {
    /// The exponents of the basis for `2^variables` entries.
    pub fn basis(&self, variables: usize) -> Zeroizing<Vec<Scalar>> {
        let last = &self.tau[self.tau.len() - variables..];
        Zeroizing::new(eq(&Zeroizing::new(Vec::from_iter(last.iter().map(|tau| **tau)))))
    }
}
