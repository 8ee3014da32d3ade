//! The commitment's key. Throughout, `i < n`, `k < ℓ` and `p < N`.

use hs_core::{Error, Limits, progress::Stage, rng::Seed};
use hs_curve::{FixedBase, G1Affine, G2Affine, PointTable, Scalar, SecretScalar, traits::*};
use hs_fc::{Setup, geometric_runs, in_subgroup, tabulate};
use serde::{Deserialize, Serialize};

use crate::{CubicCommitment, parameters::Parameters};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct OpeningKey {
    /// `[α^(p+1)]₁`, the basis in which a layer, or the products of two, is an input.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) alpha: PointTable<G1Affine>,
    /// `[α^(n·i)]₂`, the spaced basis of a left factor.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) twins: PointTable<G2Affine>,
    /// `[γ_p·α^(n·i) + δ_p·α^(i+1)]₁`, which ties the spaced basis to that of an input.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) to_spaced: PointTable<G1Affine>,
    /// `[γ_e·α^(k+1) + δ_e·β^(k+1)]₁`, which ties the basis of an input to that of an output.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) to_input: PointTable<G1Affine>,
    /// `[β^(k+1)]₁`, the basis in which a layer is an output.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) outputs: PointTable<G1Affine>,
    /// `[β^(k+1)·α^(2N+1)]₁`. No point of the key has a higher power of `α`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) degree: PointTable<G1Affine>,
    /// For each `k`, `[β^(k+1)·α^j]₁` for `2 ≤ j ≤ 2N`, never `j = N + 1`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) cross: PointTable<G1Affine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckingKey {
    /// `[β^(k+1)]₁`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) outputs: PointTable<G1Affine>,
    /// `[γ_p]₂`, `[δ_p]₂`, `[γ_e]₂`, `[δ_e]₂`, `[α^(N+1)]₂` and `[α^(2N+1)]₂`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) fixed: PointTable<G2Affine>,
    /// `[β^(k+1)·α^(N−p)]₂` at `k·N + p`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) monomials: PointTable<G2Affine>,
}

impl OpeningKey {
    /// Refuses tables of other sizes than the limits call for, whose indices would name other points.
    pub(crate) fn check_lengths(&self, parameters: Parameters) -> Result<(), Error> {
        let Parameters { slots, width, positions } = parameters;
        self.alpha.check_len(positions)?;
        self.twins.check_len(slots)?;
        self.to_spaced.check_len(slots)?;
        self.to_input.check_len(width)?;
        self.outputs.check_len(width)?;
        self.degree.check_len(width)?;
        self.cross.check_len(width * parameters.cross_terms())
    }
}

impl CheckingKey {
    /// As [`OpeningKey::check_lengths`].
    pub(crate) fn check_lengths(&self, parameters: Parameters) -> Result<(), Error> {
        self.outputs.check_len(parameters.width)?;
        self.fixed.check_len(FIXED)?;
        self.monomials.check_len(parameters.width * parameters.positions)
    }
}

/// The points in [`CheckingKey::fixed`].
const FIXED: usize = 6;

/// Six independent secrets.
pub(crate) struct Trapdoor {
    pub alpha: SecretScalar,
    pub beta: SecretScalar,
    pub gamma_p: SecretScalar,
    pub delta_p: SecretScalar,
    pub gamma_e: SecretScalar,
    pub delta_e: SecretScalar,
}

impl Trapdoor {
    pub fn new(seed: &Seed) -> Self {
        let [alpha, beta, gamma_p, delta_p, gamma_e, delta_e] =
            std::array::from_fn(|index| SecretScalar::derive(seed, "bfl26 trapdoor", index));
        Self { alpha, beta, gamma_p, delta_p, gamma_e, delta_e }
    }

    /// `α^j`.
    pub fn alpha_to(&self, j: usize) -> Scalar {
        self.alpha.pow_vartime([j as u64])
    }

    /// `β^(k+1)`, the base of wire `k`.
    pub fn wire(&self, k: usize) -> Scalar {
        self.beta.pow_vartime([k as u64 + 1])
    }
}

pub(crate) fn setup(limits: &Limits, seed: &Seed) -> Result<Setup<CubicCommitment>, Error> {
    let parameters = Parameters::new(limits)?;
    let Parameters { slots: n, width, positions } = parameters;
    let trapdoor = Trapdoor::new(seed);
    let Trapdoor { alpha, gamma_p, delta_p, gamma_e, delta_e, .. } = &trapdoor;
    let (alpha_to, wire) = (|j| trapdoor.alpha_to(j), |k| trapdoor.wire(k));
    let top = 2 * positions + 1;

    let count = width * positions + n + FIXED;
    let g2 = FixedBase::generator(count).reporting(Stage::start("keys in G2", count as u64));
    let twins = tabulate(&g2, n, |i| alpha_to(n * i));
    let fixed = tabulate(&g2, FIXED, |index| {
        [**gamma_p, **delta_p, **gamma_e, **delta_e, alpha_to(positions + 1), alpha_to(top)][index]
    });
    let down = alpha.inverse();
    let monomials =
        geometric_runs(&g2, width, positions, |k, p| (wire(k) * alpha_to(positions - p), *down));
    drop(g2);

    let count = positions + n + width * (parameters.cross_terms() + 3);
    let g1 = FixedBase::generator(count).reporting(Stage::start("keys in G1", count as u64));
    let opening = OpeningKey {
        alpha: geometric_runs(&g1, 1, positions, |_, p| (alpha_to(p + 1), **alpha)),
        twins,
        to_spaced: tabulate(&g1, n, |i| **gamma_p * alpha_to(n * i) + **delta_p * alpha_to(i + 1)),
        to_input: tabulate(&g1, width, |k| **gamma_e * alpha_to(k + 1) + **delta_e * wire(k)),
        outputs: tabulate(&g1, width, wire),
        degree: tabulate(&g1, width, |k| wire(k) * alpha_to(top)),
        // Two runs for each wire, on either side of the withheld power: from 2, and from N + 2.
        cross: geometric_runs(&g1, 2 * width, positions - 1, |run, step| {
            (wire(run / 2) * alpha_to(2 + run % 2 * positions + step), **alpha)
        }),
    };
    let bases = PointTable::new(&opening.alpha.select(&Vec::from_iter(0..limits.max_values()))?);
    let checking = CheckingKey { outputs: opening.outputs.clone(), fixed, monomials };
    Ok(Setup { bases: vec![bases], opening, checking })
}
