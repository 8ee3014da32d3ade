//! The server's side.

use hs_core::{Error, Limits, Program};
use hs_curve::{G1Projective, Scalar, traits::*};
use hs_fc::{
    Coefficients, Opening,
    circuit::{Circuit, Polynomial, Source, Wires},
    commit,
};
use rayon::prelude::*;

use crate::{keys::OpeningKey, parameters::Parameters, v1};

/// In G1: `Y_h`, `X_h` and `π^α_h` for each inner layer; `X^β_h` and `π^β_h` for each right factor;
/// `Z_{g,h}` for each pair; `π^γ_h` for each layer. In G2: `X̂_g` for each left factor.
pub(crate) fn open(
    key: &OpeningKey,
    limits: &Limits,
    program: &Program,
    x: &[Scalar],
) -> Result<Opening, Error> {
    let parameters = Parameters::new(key.preset, limits)?;
    key.cross.check_len(parameters.width * parameters.cross_terms())?;
    let circuit = Circuit::new(program, parameters.slots, parameters.width)?;
    let (layers, shape, wires) = (circuit.layers(), circuit.shape(), circuit.run(x));

    let inner =
        (1..layers.len()).flat_map(|h| [&key.gamma, &key.alpha, &key.to_alpha].map(|t| (h, t)));
    let rights = shape.rights.iter().flat_map(|&h| [(h, &key.beta), (h, &key.to_beta)]);
    let switches: Vec<_> = inner.chain(rights).collect();
    let switches = switches.par_iter().map(|&(h, table)| commit(table, wires.layer(h)));
    let products = shape.pairs.par_iter().map(|&(g, h)| {
        commit(&key.products, &wires.tensor(Source::Quadratic(g, h), parameters.slots))
    });
    let crosses = layers.par_iter().map(|layer| {
        let sums = layer.par_iter().enumerate().map(|(k, polynomial)| {
            let (start, withheld) = (k * parameters.cross_terms(), parameters.withheld());
            cross_terms(parameters, &wires, polynomial).combine_except(&key.cross, start, withheld)
        });
        sums.sum::<Result<G1Projective, Error>>()
    });
    let twins =
        shape.lefts.par_iter().map(|&g| Ok(commit(&key.twins, wires.layer(g))?.to_affine()));
    Ok(Opening {
        g1: switches.chain(products).chain(crosses).collect::<Result<_, _>>()?,
        g2: twins.collect::<Result<_, Error>>()?,
    })
}

/// A term `c·x_i·y_j` adds `c·x_{i'}·y_{j'}` at the pair of ratios `(i → i', j → j')`, for all `i'`
/// and `j'`. What lands on the withheld pair is the wire's own value.
fn cross_terms(parameters: Parameters, wires: &Wires, polynomial: &Polynomial) -> Coefficients {
    let ratios = parameters.ratios();
    let size = |(&source, terms): (&Source, &Coefficients)| {
        let (left, right) = wires.factors(source);
        terms.iter().count() * left.len() * right.len()
    };
    let sizes: Vec<_> = polynomial.terms.iter().map(size).collect();
    let mut sums = Coefficients::new(ratios * ratios, sizes.iter().sum());

    for ((&source, terms), size) in polynomial.terms.iter().zip(sizes) {
        let terms = terms.iter().map(|(position, c)| (wires.indices(source, position), c));
        // The transforms of a correlation pay once several products land on each pair of ratios.
        if parameters.powers && size > 2 * ratios * ratios {
            v1::add_cross_terms(&mut sums, parameters, wires, source, terms);
            continue;
        }
        let columns = wires.factors(source).1.len();
        let tensor = wires.tensor(source, columns);
        for ((i, j), c) in terms {
            for (other_i, row) in tensor.chunks(columns).enumerate() {
                let start = parameters.ratio(i, other_i) * ratios;
                for (other_j, z) in row.iter().enumerate() {
                    sums.add(start + parameters.ratio(j, other_j), c * z);
                }
            }
        }
    }
    sums.finish()
}
