//! The verifier's equations. The steps are those of BCFL23 in `docs/schemes/pairing.md`.
//!
//! Each step fixes one kind of point, given those before it. From the signed `X₀`, steps 1 to 3 fix
//! the products that layer 1 reads, step 4 fixes its `Y`, and step 5 its `X`. So it goes on to the
//! last layer, whose `Y` the verifier computes from the result.

use std::collections::BTreeMap;

use hs_curve::{G1Projective, G2Affine, PairingCheck, Scalar, traits::*};
use hs_fc::{
    Opening,
    circuit::{Shape, commit_to_result},
};

use crate::plan::Plan;

/// The lengths of an opening's four lists in G1.
pub(crate) fn lengths(shape: &Shape) -> [usize; 4] {
    [3 * (shape.layers - 1), 2 * shape.rights.len(), shape.pairs.len(), shape.layers]
}

/// The points of an opening, by name.
struct Points<'a> {
    /// Layers 1, 2, …, less the last.
    inner: Vec<InnerLayer>,
    /// For each left factor `g`, `X̂_g = [Σ x^g_i·αᵢ]₂`.
    twins: BTreeMap<usize, G2Affine>,
    /// By layer.
    rights: BTreeMap<usize, RightFactor>,
    /// For each pair `(g, h)`, `Z_{g,h} = [Σ x^g_i·x^h_j·αᵢ·βⱼ]₁`.
    products: BTreeMap<(usize, usize), G1Projective>,
    /// For each layer from 1, `π^γ_h`: the cross terms of step 4.
    layer_cross_terms: &'a [G1Projective],
}

/// The wires of an inner layer `h`, committed twice.
struct InnerLayer {
    /// As the output of their polynomials: `Y_h = [Σ x^h_k·γ_k]₁`.
    output: G1Projective,
    /// As an input to later layers: `X_h = [Σ x^h_k·α_k]₁`.
    input: G1Projective,
    /// `π^α_h`, the cross terms of step 5.
    cross_terms: G1Projective,
}

/// The wires of a right factor `h`, committed in the second basis.
struct RightFactor {
    /// `X^β_h = [Σ x^h_i·βᵢ]₁`.
    commitment: G1Projective,
    /// `π^β_h`, the cross terms of step 2.
    cross_terms: G1Projective,
}

impl<'a> Points<'a> {
    /// `opening` has the lengths that `shape` calls for.
    fn new(shape: &Shape, opening: &'a Opening) -> Self {
        let [inner_len, rights_len, products_len, _] = lengths(shape);
        let (inner, rest) = opening.g1.split_at(inner_len);
        let (rights, rest) = rest.split_at(rights_len);
        let (products, layer_cross_terms) = rest.split_at(products_len);

        let inner = (inner.as_chunks().0.iter()).map(|&[output, input, cross_terms]| InnerLayer {
            output,
            input,
            cross_terms,
        });
        let rights = (rights.as_chunks().0.iter())
            .map(|&[commitment, cross_terms]| RightFactor { commitment, cross_terms });
        Self {
            inner: inner.collect(),
            twins: shape.lefts.iter().copied().zip(opening.g2.iter().copied()).collect(),
            rights: shape.rights.iter().copied().zip(rights).collect(),
            products: shape.pairs.iter().copied().zip(products.iter().copied()).collect(),
            layer_cross_terms,
        }
    }
}

/// Adds the equations that hold if `commitment`, which is `X₀`, opens to `result`.
pub(crate) fn add_equations(
    plan: &Plan,
    commitment: G1Projective,
    opening: &Opening,
    result: &[Scalar],
    check: &mut PairingCheck,
) {
    let (g1, g2) = (G1Projective::generator(), G2Affine::generator());
    let Points { inner, twins, rights, products, layer_cross_terms } =
        Points::new(&plan.layers.shape(), opening);
    // `X₀, X₁, …`, by layer.
    let inputs: Vec<_> = [commitment].into_iter().chain(inner.iter().map(|h| h.input)).collect();

    // Step 1: `X̂_g` is `X_g` in G2.
    for (&g, &twin) in &twins {
        check.equation([(inputs[g], g2), (-g1, twin)]);
    }

    // Step 2: `X^β_h` holds the same wires as `X_h`.
    for (&h, right) in &rights {
        check.equation([
            (inputs[h], plan.alpha_to_beta.0),
            (-right.cross_terms, g2),
            (-right.commitment, plan.eta_beta.0),
        ]);
    }

    // Step 3: `Z_{g,h}` holds every product of a wire of `g` with a wire of `h`.
    for (&(g, h), &product) in &products {
        check.equation([(product, g2), (-rights[&h].commitment, twins[&g])]);
    }

    // Step 4: `Y_h` holds the layer's polynomials on those wires and products. The last `Y` is made
    // here from the result, which is what ties the proof to it.
    let last = commit_to_result(&plan.output_bases, result);
    let outputs = inner.iter().map(|layer| layer.output).chain([last]);
    for ((layer, &cross_terms), output) in plan.layers.iter().zip(layer_cross_terms).zip(outputs) {
        let evaluated = layer.evaluated(&inputs, &products);
        let claimed = output - layer.constants();
        check.equation(evaluated.chain([(-claimed, plan.eta_gamma.0), (-cross_terms, g2)]));
    }

    // Step 5: `X_h` holds the same wires as `Y_h`, so later layers read what this one computed.
    for layer in &inner {
        check.equation([
            (layer.output, plan.gamma_to_alpha.0),
            (-layer.cross_terms, g2),
            (-layer.input, plan.eta_alpha.0),
        ]);
    }
}
