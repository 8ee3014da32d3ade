//! The commitment's key.

use hs_core::{Error, Limits, progress::Stage, rng::Seed};
use hs_curve::{FixedBase, G1Affine, G2Affine, Point, PointTable, Scalar, SecretScalar, traits::*};
use hs_fc::{Setup, tabulate};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::{
    Preset,
    parameters::{Parameters, StoredPreset},
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct OpeningKey {
    pub(crate) preset: StoredPreset,
    /// `[αᵢ]₁`, the basis in which a layer is an input.
    pub(crate) alpha: PointTable<G1Affine>,
    /// `[αᵢ]₂`, the same basis in G2, for left factors.
    pub(crate) twins: PointTable<G2Affine>,
    /// `[βᵢ]₁`, the basis for right factors.
    pub(crate) beta: PointTable<G1Affine>,
    /// `[γ_k]₁`, the basis in which a layer is an output.
    pub(crate) gamma: PointTable<G1Affine>,
    /// `[αᵢ·βⱼ]₁` at `i·n + j`.
    pub(crate) products: PointTable<G1Affine>,
    /// For each `j`, `[Σ_{i≠j} η_β·βᵢ·αⱼ/αᵢ]₁`.
    pub(crate) to_beta: PointTable<G1Affine>,
    /// For each `j < ℓ`, `[Σ_{i≠j} η_α·αᵢ·γⱼ/γᵢ]₁`.
    pub(crate) to_alpha: PointTable<G1Affine>,
    /// For each `k`, `[η_γ·γ_k·(a ratio of α)·(a ratio of β)]₁`, never with both ratios 1.
    pub(crate) cross: PointTable<G1Affine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckingKey {
    pub(crate) preset: StoredPreset,
    /// `[γ_k]₁`, the basis in which a layer is an output.
    pub(crate) gamma: PointTable<G1Affine>,
    /// `[η_α]₂`, `[η_β]₂`, `[η_γ]₂`, `A` and `B`.
    pub(crate) fixed: PointTable<G2Affine>,
    /// `[η_γ·γ_k/αᵢ]₂` at `k·n + i`.
    pub(crate) linear: PointTable<G2Affine>,
    /// `[η_γ·γ_k/(αᵢ·βⱼ)]₂` at `k·n² + i·n + j`.
    pub(crate) quadratic: PointTable<G2Affine>,
}

type Secrets = Zeroizing<Vec<Scalar>>;

/// The trapdoor.
struct Trapdoor {
    alpha: Basis,
    beta: Basis,
    gamma: Basis,
    /// `η_α`, `η_β` and `η_γ`.
    eta: [SecretScalar; 3],
}

struct Basis {
    values: Secrets,
    inverses: Secrets,
}

impl Trapdoor {
    fn new(parameters: Parameters, seed: &Seed) -> Self {
        let basis = |label, len| {
            let values: Vec<_> = (0..len).map(|i| SecretScalar::derive(seed, label, i)).collect();
            Basis {
                inverses: Zeroizing::new(values.iter().map(|value| *value.inverse()).collect()),
                values: Zeroizing::new(values.iter().map(|value| **value).collect()),
            }
        };
        Self {
            alpha: basis("bcfl23 alpha", parameters.slots),
            beta: basis("bcfl23 beta", parameters.slots),
            gamma: basis("bcfl23 gamma", parameters.width),
            eta: [0, 1, 2].map(|i| SecretScalar::derive(seed, "bcfl23 eta", i)),
        }
    }
}

impl Basis {
    /// Every ratio of two members, at its name.
    fn ratios(&self, parameters: Parameters) -> Secrets {
        let mut ratios = Zeroizing::new(vec![Scalar::ZERO; parameters.ratios()]);
        for (from, inverse) in self.inverses.iter().enumerate() {
            for (to, value) in self.values.iter().enumerate() {
                ratios[parameters.ratio(from, to)] = value * inverse;
            }
        }
        ratios
    }

    /// `Σ η·to_i/self_i`, which moves a commitment from this basis to `to`, and the cross terms
    /// that it leaves for each member of this basis.
    fn switch(&self, to: &Self, eta: &Scalar) -> (Zeroizing<Scalar>, Secrets) {
        let sum = self.inverses.iter().zip(&*to.values).map(|(inverse, to)| to * inverse);
        let switch = Zeroizing::new(eta * sum.sum::<Scalar>());
        let cross = self.values.iter().zip(&*to.values).map(|(from, to)| from * *switch - eta * to);
        let cross = Zeroizing::new(cross.collect());
        (switch, cross)
    }
}

pub(crate) fn setup(preset: Preset, limits: &Limits, seed: &Seed) -> Result<Setup<Preset>, Error> {
    let preset = StoredPreset::from(preset);
    let parameters = Parameters::new(preset, limits)?;
    let (n, width) = (parameters.slots, parameters.width);
    let Trapdoor { alpha, beta, gamma, eta } = Trapdoor::new(parameters, seed);
    let (switch_a, to_alpha) = gamma.switch(&alpha, &eta[0]);
    let (switch_b, to_beta) = alpha.switch(&beta, &eta[1]);
    let scaled: Secrets =
        Zeroizing::new(gamma.values.iter().map(|gamma| gamma * *eta[2]).collect());

    let count = width * (n * n + n) + n + 5;
    let g2 = FixedBase::generator(count).reporting(Stage::start("keys in G2", count as u64));
    let twins = list(&g2, &alpha.values);
    let fixed = list(&g2, &*Zeroizing::new([*eta[0], *eta[1], *eta[2], *switch_a, *switch_b]));
    let linear = tabulate(&g2, width * n, |at| scaled[at / n] * alpha.inverses[at % n]);
    let quadratic = tabulate(&g2, width * n * n, |at| {
        scaled[at / n / n] * alpha.inverses[at / n % n] * beta.inverses[at % n]
    });
    drop(g2);

    let (per_wire, ratios) = (parameters.cross_terms(), parameters.ratios());
    let count = width * (per_wire + 2) + n * (n + 3) + limits.max_values();
    let g1 = FixedBase::generator(count).reporting(Stage::start("keys in G1", count as u64));
    let (alpha_ratios, beta_ratios) = (alpha.ratios(parameters), beta.ratios(parameters));
    let opening = OpeningKey {
        preset,
        alpha: list(&g1, &alpha.values),
        twins,
        beta: list(&g1, &beta.values),
        gamma: list(&g1, &gamma.values),
        products: tabulate(&g1, n * n, |at| alpha.values[at / n] * beta.values[at % n]),
        to_beta: list(&g1, &to_beta),
        to_alpha: list(&g1, &to_alpha),
        cross: tabulate(&g1, width * per_wire, |at| {
            let pair = at % per_wire + usize::from(at % per_wire >= parameters.withheld());
            scaled[at / per_wire] * alpha_ratios[pair / ratios] * beta_ratios[pair % ratios]
        }),
    };
    let checking = CheckingKey { preset, gamma: opening.gamma.clone(), fixed, linear, quadratic };
    Ok(Setup { bases: vec![list(&g1, &alpha.values[..limits.max_values()])], opening, checking })
}

fn list<P: Point>(base: &FixedBase<P>, scalars: &[Scalar]) -> PointTable<P> {
    tabulate(base, scalars.len(), |at| scalars[at])
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// A pair `(U, η·U)` in G1 is a forgery. Each withheld element, such as `η_γ·γ_k`, is one.
    #[test]
    fn no_published_point_is_another_times_an_eta() {
        let (seed, limits) = (Seed::derive("test", &[]), Limits::new(3, 0..=1));
        for preset in [Preset::Default, Preset::Square] {
            let Setup { bases, opening: key, checking } = setup(preset, &limits, &seed).unwrap();
            let plain = [&bases[0], &checking.gamma, &key.alpha, &key.beta, &key.gamma];
            let tables =
                plain.into_iter().chain([&key.products, &key.to_alpha, &key.to_beta, &key.cross]);
            let mut points: Vec<_> = tables.flat_map(|table| table.points().unwrap()).collect();
            points.push(G1Affine::generator());
            let published: HashSet<_> = points.iter().map(G1Affine::to_compressed).collect();
            let has = |point: hs_curve::G1Projective| published.contains(&point.to_compressed());

            let trapdoor = Trapdoor::new(Parameters::new(preset.into(), &limits).unwrap(), &seed);
            for eta in &trapdoor.eta {
                assert!(!points.iter().any(|point| has(point * **eta)), "{preset:?}");
            }
            // The test has the right trapdoor: a cross term beside the withheld one is there.
            let Trapdoor { alpha, gamma, eta, .. } = &trapdoor;
            let cross = *eta[2] * gamma.values[1] * alpha.values[1] * alpha.inverses[0];
            assert!(has(G1Affine::generator() * cross));
        }
    }
}
