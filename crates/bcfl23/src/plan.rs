//! What the verifier works out once for a program.

use std::collections::BTreeMap;

use hs_core::{Error, Limits, Program};
use hs_curve::{Checked, G1Affine, G2Affine, G2Projective, normalize, traits::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    circuit::{self, Polynomial, Shape, Source},
    keys::CheckingKey,
    parameters::Parameters,
};

/// All that the equations need of the key and the program.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Plan {
    /// Layers 1, 2, …. The last is the outputs.
    pub(crate) layers: Vec<LayerPlan>,
    /// `[γ_k]₁` for each output `k`, with which the verifier commits to the result.
    pub(crate) output_bases: Vec<Checked<G1Affine>>,
    /// `[η_α]₂`, which guards a commitment in the basis `α`.
    pub(crate) eta_alpha: Checked<G2Affine>,
    /// `[η_β]₂`, which guards one in the basis `β`.
    pub(crate) eta_beta: Checked<G2Affine>,
    /// `[η_γ]₂`, which guards one in the basis `γ`.
    pub(crate) eta_gamma: Checked<G2Affine>,
    /// `A = [Σ η_α·α_k/γ_k]₂`, which moves a commitment from `γ` to `α`.
    pub(crate) gamma_to_alpha: Checked<G2Affine>,
    /// `B = [Σ η_β·βᵢ/αᵢ]₂`, which moves one from `α` to `β`.
    pub(crate) alpha_to_beta: Checked<G2Affine>,
}

/// The polynomials of one layer, summed over its wires `k`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LayerPlan {
    /// For a linear source, `Φ = Σ c·[η_γ·γ_k/αᵢ]₂` over its coefficients `c`. For a quadratic
    /// one, `Γ = Σ c·[η_γ·γ_k/(αᵢ·βⱼ)]₂`.
    pub coefficients: Vec<(Source, Checked<G2Affine>)>,
    /// `Θ = Σ c·[γ_k]₁` over the constant terms.
    pub constants: Checked<G1Affine>,
}

impl LayerPlan {
    fn new(key: &CheckingKey, n: usize, layer: &[Polynomial]) -> Result<Self, Error> {
        let mut sums = BTreeMap::new();
        for (k, polynomial) in layer.iter().enumerate() {
            for (&source, terms) in &polynomial.terms {
                *sums.entry(source).or_insert_with(G2Projective::identity) += match source {
                    Source::Linear(_) => terms.combine(&key.linear, k * n)?,
                    Source::Quadratic(..) => terms.combine(&key.quadratic, k * n * n)?,
                };
            }
        }
        let (sources, sums): (Vec<_>, Vec<_>) = sums.into_iter().unzip();
        let sums = normalize(&sums).into_iter().map(Checked);
        let constants = key.gamma.combine_vartime(layer, |k, wire| (k, wire.constant.into()))?;
        Ok(Self {
            coefficients: sources.into_iter().zip(sums).collect(),
            constants: Checked(constants.to_affine()),
        })
    }

    fn sources(&self) -> impl Iterator<Item = Source> {
        self.coefficients.iter().map(|&(source, _)| source)
    }
}

impl Plan {
    pub(crate) fn new(
        key: &CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self, Error> {
        let parameters = Parameters::new(key.preset, limits)?;
        key.quadratic.check_len(parameters.width * parameters.slots * parameters.slots)?;
        let layers = circuit::layers(parameters, program)?;
        let plans = layers.par_iter().map(|layer| LayerPlan::new(key, parameters.slots, layer));
        let output_bases = (0..program.outputs().len()).map(|k| key.gamma.get(k).map(Checked));
        let fixed = |index| key.fixed.get(index).map(Checked);
        Ok(Self {
            layers: plans.collect::<Result<_, _>>()?,
            output_bases: output_bases.collect::<Result<_, _>>()?,
            eta_alpha: fixed(0)?,
            eta_beta: fixed(1)?,
            eta_gamma: fixed(2)?,
            gamma_to_alpha: fixed(3)?,
            alpha_to_beta: fixed(4)?,
        })
    }

    /// Refuses a saved plan that would index outside a proof of its own shape.
    pub(crate) fn validated(self) -> Result<Self, Error> {
        let reads_earlier_layers = |(h, layer): (usize, &LayerPlan)| {
            layer.sources().all(|source| match source {
                Source::Linear(g) => g < h,
                Source::Quadratic(left, right) => left <= right && right < h,
            })
        };
        if self.layers.is_empty() || !(1..).zip(&self.layers).all(reads_earlier_layers) {
            return Err(Error::Malformed("the saved layers are not those of a circuit".into()));
        }
        Ok(self)
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::new(self.layers.len(), self.layers.iter().flat_map(LayerPlan::sources))
    }
}
