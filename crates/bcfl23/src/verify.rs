//! The verifier's side.

use std::collections::BTreeMap;

use hs_core::{Error, Limits, Program};
use hs_curve::{
    G1Affine, G1Projective, G2Affine, G2Projective, PairingCheck, Scalar, Weight, msm_vartime,
    normalize, traits::*,
};
use hs_fc::Opening;
use rayon::prelude::*;

use crate::{
    circuit::{self, Polynomial, Shape, Source},
    keys::CheckingKey,
    parameters::Parameters,
};

/// All that the equations need of the key and the program.
#[derive(Debug)]
pub struct Plan {
    shape: Shape,
    layers: Vec<LayerPlan>,
    /// `[γ_k]₁` for each output.
    gamma: Vec<G1Affine>,
    /// `[η_α]₂`, `[η_β]₂`, `[η_γ]₂`, `A` and `B`.
    fixed: [G2Affine; 5],
}

#[derive(Debug)]
struct LayerPlan {
    /// `Φ` for each linear source, and `Γ` for each quadratic one.
    sums: Vec<(Source, G2Affine)>,
    /// `Θ`.
    constants: G1Projective,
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
        Ok(Self {
            sums: sources.into_iter().zip(normalize(&sums)).collect(),
            constants: key.gamma.combine_vartime(layer, |k, wire| (k, wire.constant.into()))?,
        })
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
        let fixed = |index| key.fixed.get(index);
        Ok(Self {
            shape: Shape::of(&layers),
            layers: plans.collect::<Result<_, _>>()?,
            gamma: (0..program.outputs().len())
                .map(|k| key.gamma.get(k))
                .collect::<Result<_, _>>()?,
            fixed: [fixed(0)?, fixed(1)?, fixed(2)?, fixed(3)?, fixed(4)?],
        })
    }

    pub(crate) fn shape(&self) -> [usize; 3] {
        [1, self.shape.g1().iter().sum(), self.shape.lefts.len()]
    }

    pub(crate) fn require_opens(
        &self,
        commitment: G1Projective,
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        let (g1, g2, shape) = (G1Projective::generator(), G2Affine::generator(), &self.shape);
        let [eta_alpha, eta_beta, eta_gamma, a, b] = self.fixed;
        let mut rest = &opening.g1[..];
        let [inner, rights, products, crosses] = shape.g1().map(|len| {
            let list;
            (list, rest) = rest.split_at(len);
            list
        });
        let (inner, rights) = (inner.as_chunks::<3>().0, rights.as_chunks::<2>().0);

        let x = |h: usize| if h == 0 { commitment } else { inner[h - 1][1] };
        let twin = |g| opening.g2[shape.lefts.partition_point(|&other| other < g)];
        let x_beta = |h| rights[shape.rights.partition_point(|&other| other < h)][0];
        let z = |pair| products[shape.pairs.partition_point(|&other| other < pair)];

        for &g in &shape.lefts {
            check.equation([(x(g), g2), (-g1, twin(g))]);
        }
        for (&h, &[x_beta, pi]) in shape.rights.iter().zip(rights) {
            check.equation([(x(h), b), (-pi, g2), (-x_beta, eta_beta)]);
        }
        for &(g, h) in &shape.pairs {
            check.equation([(z((g, h)), g2), (-x_beta(h), twin(g))]);
        }

        let result: Vec<_> = result.iter().map(|&y| Weight::from(y)).collect();
        let ys = inner.iter().map(|[y, ..]| *y).chain([msm_vartime(&self.gamma, &result)]);
        for ((layer, &pi), y) in self.layers.iter().zip(crosses).zip(ys) {
            let terms = layer.sums.iter().map(|&(source, sum)| match source {
                Source::Linear(g) => (x(g), sum),
                Source::Quadratic(g, h) => (z((g, h)), sum),
            });
            check.equation(terms.chain([(layer.constants - y, eta_gamma), (-pi, g2)]));
        }
        for &[y, x, pi] in inner {
            check.equation([(y, a), (-pi, g2), (-x, eta_alpha)]);
        }
    }
}
