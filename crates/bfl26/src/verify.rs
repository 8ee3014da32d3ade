//! The verifier's equations. The steps are those of BFL26 in `docs/schemes/pairing.md`.
//!
//! From the signed `X₀`, step 1 fixes its `S`, step 2 its `Ŝ`, and step 3 the products that layer 1
//! reads. Steps 4 and 5 together fix that layer's `Y`, and step 6 its `X`. So it goes on to the last
//! layer, whose `Y` the verifier computes from the result.

use std::collections::BTreeMap;

use hs_curve::{Checked, G1Projective, G2Affine, Scalar, traits::*};
use hs_fc::{
    Opening,
    circuit::{Shape, commit_to_result},
};

use crate::plan::Plan;

/// Pairs whose pairings must add up to zero.
pub(crate) type Equation = Vec<(G1Projective, G2Affine)>;

/// The wires of an inner layer `h`, committed twice.
struct InnerLayer {
    /// As the output of their polynomials: `Y_h`.
    output: G1Projective,
    /// `D_h`, which is `Y_h` times the top power of `α`.
    lifted: G1Projective,
    /// As an input to later layers: `X_h`.
    input: G1Projective,
    /// `π^X_h`, which ties the two.
    link: G1Projective,
}

/// The wires of a left factor `g`, committed in the spaced basis.
struct LeftFactor {
    /// `S_g`.
    spaced: G1Projective,
    /// `π^S_g`, which ties it to `X_g`.
    link: G1Projective,
    /// `Ŝ_g`.
    twin: G2Affine,
}

/// The lengths of an opening's four lists in G1.
pub(crate) fn lengths(shape: &Shape) -> [usize; 4] {
    [4 * (shape.layers - 1), 2 * shape.lefts.len(), shape.pairs.len(), shape.layers]
}

/// For each step, the equations that hold if `commitment`, which is `X₀`, opens to `result`.
/// `opening` has the [`lengths`] of the plan's shape.
pub(crate) fn equations(
    plan: &Plan,
    commitment: G1Projective,
    opening: &Opening,
    result: &[Scalar],
) -> [Vec<Equation>; 6] {
    let shape = plan.layers.shape();
    let [inner_len, lefts_len, products_len, _] = lengths(&shape);
    let (inner, rest) = opening.g1.split_at(inner_len);
    let (lefts, rest) = rest.split_at(lefts_len);
    let (products, cross_terms) = rest.split_at(products_len);

    let inner: Vec<_> = (inner.as_chunks().0.iter())
        .map(|&[output, lifted, input, link]| InnerLayer { output, lifted, input, link })
        .collect();
    let lefts = (lefts.as_chunks().0.iter().zip(&opening.g2))
        .map(|(&[spaced, link], &twin)| LeftFactor { spaced, link, twin });
    let lefts: BTreeMap<_, _> = shape.lefts.into_iter().zip(lefts).collect();
    let products: BTreeMap<_, _> = shape.pairs.into_iter().zip(products.iter().copied()).collect();
    // `X₀, X₁, …`, and `Y₁, Y₂, …`. The last `Y` is made here, which ties the proof to the result.
    let inputs: Vec<_> = [commitment].into_iter().chain(inner.iter().map(|h| h.input)).collect();
    let outputs = inner.iter().map(|h| h.output);
    let outputs = outputs.chain([commit_to_result(&plan.output_bases, result)]);

    let (g1, g2) = (G1Projective::generator(), G2Affine::generator());
    let [Checked(gamma_p), Checked(delta_p)] = plan.to_spaced;
    let [Checked(gamma_e), Checked(delta_e)] = plan.to_input;

    // Step 1: `S_g` holds the same wires as `X_g`.
    let spaced = lefts
        .iter()
        .map(|(&g, left)| vec![(left.spaced, gamma_p), (inputs[g], delta_p), (-left.link, g2)]);

    // Step 2: `Ŝ_g` is `S_g` in G2.
    let twins = lefts.values().map(|left| vec![(left.spaced, g2), (-g1, left.twin)]);

    // Step 3: `Z_{g,h}` holds every product of a wire of `g` with a wire of `h`.
    let tensors = products.iter().map(|(&(g, h), &z)| vec![(z, g2), (-inputs[h], lefts[&g].twin)]);

    // Step 4: `Y_h` holds the layer's polynomials on those wires and products.
    let layers = plan.layers.iter().zip(outputs).zip(cross_terms).map(|((layer, output), &pi)| {
        let claimed = output - layer.constants();
        layer.evaluated(&inputs, &products).chain([(-pi, g2), (-claimed, plan.middle.0)]).collect()
    });

    // Step 5: `Y_h` has no power of `α` in it. Step 4 alone accepts one moved by a cross term.
    let degrees = inner.iter().map(|h| vec![(h.output, plan.top.0), (-h.lifted, g2)]);

    // Step 6: `X_h` holds the same wires as `Y_h`, so later layers read what this one computed.
    let links = inner.iter().map(|h| vec![(h.input, gamma_e), (h.output, delta_e), (-h.link, g2)]);

    [
        spaced.collect(),
        twins.collect(),
        tensors.collect(),
        layers.collect(),
        degrees.collect(),
        links.collect(),
    ]
}
