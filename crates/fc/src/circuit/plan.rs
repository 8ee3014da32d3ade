//! The verifier's side: a circuit's coefficients, summed into a few points for each layer.

use std::collections::BTreeMap;

use hs_core::Error;
use hs_curve::{
    Checked, G1Affine, G1Projective, G2Affine, G2Projective, PointTable, Scalar, Weight,
    msm_vartime, normalize, traits::*,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Circuit, Polynomial, Shape, Source};

/// The sums of layers 1, 2, …. It does not grow with the dataset.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CircuitPlan(Vec<LayerPlan>);

/// The polynomials of one layer, summed over its wires.
#[derive(Debug, Serialize, Deserialize)]
pub struct LayerPlan {
    /// Each coefficient times its point of the key: `Φ` for a linear source, `Γ` for a quadratic one.
    coefficients: Vec<(Source, Checked<G2Affine>)>,
    /// `Θ`: each constant term times its wire's output base.
    constants: Checked<G1Affine>,
}

impl CircuitPlan {
    /// `monomials(k, source)` is the table with a point for each position of `source` in wire `k`,
    /// and the index of the first. `output_bases` has a point for each wire.
    pub fn new<'a>(
        circuit: &Circuit,
        monomials: impl Fn(usize, Source) -> (&'a PointTable<G2Affine>, usize) + Sync,
        output_bases: &PointTable<G1Affine>,
    ) -> Result<Self, Error> {
        let plan = |layer: &Vec<Polynomial>| {
            let mut sums = BTreeMap::new();
            for (k, polynomial) in layer.iter().enumerate() {
                for (&source, terms) in &polynomial.terms {
                    let (table, start) = monomials(k, source);
                    *sums.entry(source).or_insert_with(G2Projective::identity) +=
                        terms.combine(table, start)?;
                }
            }
            let (sources, sums): (Vec<_>, Vec<_>) = sums.into_iter().unzip();
            let sums = normalize(&sums).into_iter().map(Checked);
            let constants =
                output_bases.combine_vartime(layer, |k, wire| (k, wire.constant.into()))?;
            Ok(LayerPlan {
                coefficients: sources.into_iter().zip(sums).collect(),
                constants: Checked(constants.to_affine()),
            })
        };
        circuit.layers().par_iter().map(plan).collect::<Result<_, _>>().map(Self)
    }

    /// The layers in order. The last is the outputs.
    pub fn iter(&self) -> impl Iterator<Item = &LayerPlan> {
        self.0.iter()
    }

    /// The shape of the circuit that it was made from.
    pub fn shape(&self) -> Shape {
        Shape::new(self.0.len(), self.iter().flat_map(LayerPlan::sources))
    }

    /// Refuses saved layers that would index outside a proof of their own shape.
    pub fn check(&self) -> Result<(), Error> {
        let reads_earlier_layers = |(h, layer): (usize, &LayerPlan)| {
            layer.sources().all(|source| match source {
                Source::Linear(g) => g < h,
                Source::Quadratic(left, right) => left <= right && right < h,
            })
        };
        if self.0.is_empty() || !(1..).zip(&self.0).all(reads_earlier_layers) {
            return Err(Error::Malformed("the saved layers are not those of a circuit".into()));
        }
        Ok(())
    }
}

impl LayerPlan {
    /// The terms of `Σ e(X_g, Φ_g) + Σ e(Z_{g,h}, Γ_{g,h})`, given `X` for each earlier layer and
    /// `Z` for each pair.
    pub fn evaluated(
        &self,
        inputs: &[G1Projective],
        products: &BTreeMap<(usize, usize), G1Projective>,
    ) -> impl Iterator<Item = (G1Projective, G2Affine)> {
        self.coefficients.iter().map(|&(source, Checked(sum))| match source {
            Source::Linear(g) => (inputs[g], sum),
            Source::Quadratic(g, h) => (products[&(g, h)], sum),
        })
    }

    /// `Θ`.
    pub fn constants(&self) -> G1Affine {
        self.constants.0
    }

    fn sources(&self) -> impl Iterator<Item = Source> {
        self.coefficients.iter().map(|&(source, _)| source)
    }
}

/// The last layer's `Y`: each number of the result times its output base.
pub fn commit_to_result(bases: &[Checked<G1Affine>], result: &[Scalar]) -> G1Projective {
    let (bases, values): (Vec<_>, Vec<_>) =
        bases.iter().zip(result).map(|(base, &y)| (base.0, Weight::from(y))).unzip();
    msm_vartime(&bases, &values)
}
