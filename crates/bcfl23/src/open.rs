//! The server's side.

use hs_core::{Error, Limits, Program};
use hs_curve::{G1Projective, Point, Scalar, Table, Weight, traits::*};
use hs_fc::{Coefficients, Opening};
use rayon::prelude::*;

use crate::{
    circuit::{self, Polynomial, Shape, Source},
    keys::OpeningKey,
    parameters::Parameters,
};

/// The points of [`Shape`], in its order.
pub(crate) fn open(
    key: &OpeningKey,
    limits: &Limits,
    program: &Program,
    x: &[Scalar],
) -> Result<Opening, Error> {
    let parameters = Parameters::new(key.preset, limits)?;
    key.cross.check_len(parameters.width * parameters.cross_terms())?;
    let layers = circuit::layers(parameters, program)?;
    let shape = Shape::of(&layers);

    let mut wires = Wires { parameters, layers: vec![x.to_vec()] };
    for layer in &layers[..layers.len() - 1] {
        wires.layers.push(layer.iter().map(|polynomial| wires.evaluate(polynomial)).collect());
    }

    let inner =
        (1..layers.len()).flat_map(|h| [&key.gamma, &key.alpha, &key.to_alpha].map(|t| (h, t)));
    let rights = shape.rights.iter().flat_map(|&h| [(h, &key.beta), (h, &key.to_beta)]);
    let switches: Vec<_> = inner.chain(rights).collect();
    let switches = switches.par_iter().map(|&(h, table)| commit(table, &wires.layers[h]));
    let products = shape.pairs.par_iter().map(|&(g, h)| {
        commit(&key.products, &wires.tensor(Source::Quadratic(g, h), parameters.slots))
    });
    let crosses = layers.par_iter().map(|layer| {
        let sums = layer.par_iter().enumerate().map(|(k, polynomial)| {
            let (start, withheld) = (k * parameters.cross_terms(), parameters.withheld());
            wires.cross_terms(polynomial).combine_except(&key.cross, start, withheld)
        });
        sums.sum::<Result<G1Projective, Error>>()
    });
    let twins =
        shape.lefts.par_iter().map(|&g| Ok(commit(&key.twins, &wires.layers[g])?.to_affine()));
    Ok(Opening {
        g1: switches.chain(products).chain(crosses).collect::<Result<_, _>>()?,
        g2: twins.collect::<Result<_, Error>>()?,
    })
}

fn commit<P: Point>(bases: &Table<P>, values: &[Scalar]) -> Result<P::Curve, Error> {
    bases.combine_vartime(values, |i, &value| (i, Weight::from(value)))
}

/// The values of every layer but the last.
struct Wires {
    parameters: Parameters,
    layers: Vec<Vec<Scalar>>,
}

impl Wires {
    /// The two vectors that terms from `source` multiply. A linear term's second is just 1.
    fn factors(&self, source: Source) -> (&[Scalar], &[Scalar]) {
        match source {
            Source::Linear(g) => (&self.layers[g], &[Scalar::ONE]),
            Source::Quadratic(g, h) => (&self.layers[g], &self.layers[h]),
        }
    }

    /// The indices in those two vectors of the term at `position`.
    fn indices(&self, source: Source, position: usize) -> (usize, usize) {
        match source {
            Source::Linear(_) => (position, 0),
            Source::Quadratic(..) => {
                (position / self.parameters.slots, position % self.parameters.slots)
            }
        }
    }

    fn evaluate(&self, polynomial: &Polynomial) -> Scalar {
        polynomial.terms.iter().fold(polynomial.constant, |sum, (&source, terms)| {
            let (left, right) = self.factors(source);
            terms.iter().fold(sum, |sum, (position, c)| {
                let (i, j) = self.indices(source, position);
                sum + c * left[i] * right[j]
            })
        })
    }

    /// Every product of the two factors, at `i·stride + j`.
    fn tensor(&self, source: Source, stride: usize) -> Vec<Scalar> {
        let (left, right) = self.factors(source);
        let mut tensor = vec![Scalar::ZERO; (left.len() - 1) * stride + right.len()];
        for (row, x) in tensor.chunks_mut(stride).zip(left) {
            row.iter_mut().zip(right).for_each(|(out, y)| *out = x * y);
        }
        tensor
    }

    /// A term `c·x_i·y_j` adds `c·x_{i'}·y_{j'}` at the pair of ratios `(i → i', j → j')`, for
    /// all `i'` and `j'`. What lands on the withheld pair is the wire's own value.
    fn cross_terms(&self, polynomial: &Polynomial) -> Coefficients {
        let (parameters, ratios) = (self.parameters, self.parameters.ratios());
        let size = |(&source, terms): (&Source, &Coefficients)| {
            let (left, right) = self.factors(source);
            terms.iter().count() * left.len() * right.len()
        };
        let sizes: Vec<_> = polynomial.terms.iter().map(size).collect();
        let mut sums = Coefficients::new(ratios * ratios, sizes.iter().sum());

        for ((&source, terms), size) in polynomial.terms.iter().zip(sizes) {
            let terms = terms.iter().map(|(position, c)| (self.indices(source, position), c));
            // Ratios named by differences make the sum a correlation, whose transforms pay once
            // several products land on each pair of ratios.
            if parameters.powers && size > 2 * ratios * ratios {
                let mut f = Coefficients::new(usize::MAX, 0);
                terms.for_each(|((i, j), c)| f.add(i * ratios + j, c));
                sums.add_correlation(
                    &f.finish(),
                    &self.tensor(source, ratios),
                    parameters.withheld(),
                );
                continue;
            }
            let columns = self.factors(source).1.len();
            let tensor = self.tensor(source, columns);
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
}
