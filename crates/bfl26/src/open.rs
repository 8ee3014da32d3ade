//! The server's side.
//!
//! Nearly all the work is each layer's `π`. For one wire, the scalar of `β^(k+1)·α^(N+1+d)` is
//! `Σ f_p·z_(p+d)`: a correlation, which a transform finds in quasi-linear time (lemma 5.14 of the
//! thesis). One MSM of at most `2N − 2` points a wire then gives `π`.

use hs_core::{Error, Limits, Program};
use hs_curve::{G1Affine, G1Projective, Scalar, Weight, msm_vartime, traits::*};
use hs_fc::{
    Coefficients, Opening,
    circuit::{Circuit, Polynomial, Source, Wires},
    commit,
};
use rayon::prelude::*;

use crate::{keys::OpeningKey, parameters::Parameters};

/// In G1: `Y_h`, `D_h`, `X_h` and `π^X_h` for each inner layer; `S_g` and `π^S_g` for each left
/// factor; `Z_{g,h}` for each pair; `π_h` for each layer. In G2: `Ŝ_g` for each left factor.
pub(crate) fn open(
    key: &OpeningKey,
    limits: &Limits,
    program: &Program,
    x: &[Scalar],
) -> Result<Opening, Error> {
    let parameters = Parameters::new(limits)?;
    key.check_lengths(parameters)?;
    let circuit = Circuit::new(program, parameters.slots, parameters.width)?;
    let (shape, wires) = (circuit.shape(), circuit.run(x));

    let inner = (1..shape.layers).into_par_iter().flat_map_iter(|h| {
        let tables = [&key.outputs, &key.degree, &key.alpha, &key.to_input];
        tables.map(|table| commit(table, wires.layer(h)))
    });
    let lefts = shape.lefts.par_iter().flat_map_iter(|&g| {
        let values = wires.layer(g);
        [spaced(key, parameters.slots, values), commit(&key.to_spaced, values)]
    });
    let products = (shape.pairs.par_iter())
        .map(|&(g, h)| commit(&key.alpha, &wires.terms(Source::Quadratic(g, h))));
    let crosses =
        circuit.layers().par_iter().map(|layer| cross_terms(key, parameters, &wires, layer));
    let twins =
        shape.lefts.par_iter().map(|&g| Ok(commit(&key.twins, wires.layer(g))?.to_affine()));
    Ok(Opening {
        g1: inner.chain(lefts).chain(products).chain(crosses).collect::<Result<_, _>>()?,
        g2: twins.collect::<Result<_, Error>>()?,
    })
}

/// `S = [Σ xᵢ·α^(n·i)]₁`. The first base is the generator, and `alpha` has the others.
fn spaced(key: &OpeningKey, n: usize, values: &[Scalar]) -> Result<G1Projective, Error> {
    let mut bases = vec![G1Affine::generator()];
    bases.extend(key.alpha.select(&Vec::from_iter((1..values.len()).map(|i| n * i - 1)))?);
    let weights: Vec<_> = values.iter().map(|&value| Weight::from(value)).collect();
    Ok(msm_vartime(&bases, &weights))
}

/// `π` for one layer.
fn cross_terms(
    key: &OpeningKey,
    parameters: Parameters,
    wires: &Wires,
    layer: &[Polynomial],
) -> Result<G1Projective, Error> {
    // Entry `N − 1 + q − p` of a correlation multiplies `α^(N+1+q−p)`. The middle one is the wire's
    // own value, at the withheld power.
    let middle = parameters.positions - 1;
    let correlate = |polynomial: &Polynomial| {
        let size = |(&source, f): (&Source, &Coefficients)| {
            let (left, right) = wires.factors(source);
            f.size().min(2) * left.len() * right.len()
        };
        let mut sums = Coefficients::new(2 * middle + 1, polynomial.terms.iter().map(size).sum());
        for (&source, f) in &polynomial.terms {
            sums.add_correlation(f, &wires.terms(source), middle);
        }
        sums.finish()
    };
    let terms = layer.par_iter().enumerate().flat_map_iter(|(k, polynomial)| {
        let start = k * parameters.cross_terms();
        let term = |(at, sum)| (start + at - usize::from(at > middle), Weight::from(sum));
        Vec::from_iter(correlate(polynomial).iter().filter(|&(at, _)| at != middle).map(term))
    });
    key.cross.combine_vartime(&terms.collect::<Vec<_>>(), |_, &term| term)
}
