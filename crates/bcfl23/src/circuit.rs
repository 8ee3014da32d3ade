//! The layers multiplied out, and the shape of their opening.

use std::collections::{BTreeMap, BTreeSet};

use hs_core::{Error, Limit, Program};
use hs_curve::{Scalar, traits::*};
use hs_fc::Coefficients;
use serde::{Deserialize, Serialize};

use crate::{
    layering::{Form, Layering, Linear, Wire},
    parameters::Parameters,
};

/// The most products of two terms that one program may expand to.
const MAX_TERMS: usize = 1 << 25;

/// The layers that a group of terms reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Source {
    /// `x^g_i`, at position `i`.
    Linear(usize),
    /// `x^g_i·x^h_j` with `(g, i) ≤ (h, j)`, at position `i·n + j`.
    Quadratic(usize, usize),
}

/// The polynomial of one wire. No group of terms is all zero.
pub(crate) struct Polynomial {
    pub constant: Scalar,
    pub terms: BTreeMap<Source, Coefficients>,
}

/// The polynomials of layers 1, 2, …. The last layer is the outputs.
pub(crate) fn layers(
    parameters: Parameters,
    program: &Program,
) -> Result<Vec<Vec<Polynomial>>, Error> {
    Limit::Width.check(program.outputs().len() as u64, parameters.width as u64)?;
    let Layering { layers, products, .. } = Layering::new(program, parameters.width)?;

    let used = layers.iter().flatten().flat_map(|form| &*form.products);
    let sizes = used.map(|&(index, _)| products[index][0].len() * products[index][1].len());
    // A form with enough terms is kept as a flat array, which may be several times larger.
    let room = |size| Coefficients::capacity(parameters.slots.pow(2), size).max(size);
    if sizes.map(room).fold(0, usize::saturating_add) > MAX_TERMS {
        return Err(Error::InvalidProgram(format!(
            "it expands to more than {MAX_TERMS} monomials"
        )));
    }
    let expand = |form| multiply_out(form, &products, parameters.slots);
    Ok(layers.iter().map(|layer| layer.iter().map(expand).collect()).collect())
}

type Run<'a> = &'a [(Wire, Scalar)];

fn by_layer(linear: Run<'_>) -> impl Iterator<Item = (usize, Run<'_>)> {
    linear.chunk_by(|a, b| a.0.0 == b.0.0).map(|run| (run[0].0.0, run))
}

fn multiply_out(form: &Form, products: &[[Linear; 2]], n: usize) -> Polynomial {
    let mut terms = BTreeMap::new();
    for (layer, run) in by_layer(&form.linear) {
        let mut sum = Coefficients::new(n, run.len());
        run.iter().for_each(|&((_, i), c)| sum.add(i, c));
        terms.insert(Source::Linear(layer), sum.finish());
    }

    let mut blocks: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, c) in &*form.products {
        let [left, right] = &products[*index];
        for (left, right) in by_layer(left).flat_map(|l| by_layer(right).map(move |r| (l, r))) {
            let ((g, left), (h, right)) =
                if left.0 <= right.0 { (left, right) } else { (right, left) };
            blocks.entry((g, h)).or_default().push((c, left, right));
        }
    }
    for ((g, h), block) in blocks {
        let size = block.iter().map(|(_, left, right)| left.len() * right.len()).sum();
        let mut sum = Coefficients::new(n * n, size);
        for (c, left, right) in block {
            // A square takes each unordered pair of terms once.
            let square = std::ptr::eq(left, right);
            for (index, &((_, i), a)) in left.iter().enumerate() {
                let (mut factor, mut others) = (c * a, right);
                if square {
                    sum.add(i * n + i, factor * a);
                    (factor, others) = (factor.double(), &right[index + 1..]);
                }
                for &((_, j), b) in others {
                    sum.add(if g == h && j < i { j * n + i } else { i * n + j }, factor * b);
                }
            }
        }
        terms.insert(Source::Quadratic(g, h), sum.finish());
    }
    terms.retain(|_, sum| sum.iter().next().is_some());
    Polynomial { constant: form.constant, terms }
}

/// Which points an opening has. In G1: `Y_h`, `X_h` and `π^α_h` for each inner layer; `X^β_h` and
/// `π^β_h` for each right factor; `Z_{g,h}` for each pair; `π^γ_h` for each layer. In G2: `X̂_g` for
/// each left factor. Each list ascends.
#[derive(Debug)]
pub(crate) struct Shape {
    /// How many layers follow the inputs. All but the last are inner.
    pub layers: usize,
    /// Each `g` of a pair `(g, h)`.
    pub lefts: Vec<usize>,
    /// Each `h` of a pair `(g, h)`.
    pub rights: Vec<usize>,
    /// The pairs of layers whose wires are multiplied.
    pub pairs: Vec<(usize, usize)>,
}

impl Shape {
    pub fn of(layers: &[Vec<Polynomial>]) -> Self {
        let polynomials = layers.iter().flatten();
        Self::new(layers.len(), polynomials.flat_map(|wire| wire.terms.keys().copied()))
    }

    /// The shape for this many layers, whose terms read these sources.
    pub fn new(layers: usize, sources: impl Iterator<Item = Source>) -> Self {
        let pairs: BTreeSet<_> = sources
            .filter_map(|source| match source {
                Source::Linear(_) => None,
                Source::Quadratic(g, h) => Some((g, h)),
            })
            .collect();
        let (lefts, rights): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
        Self {
            layers,
            lefts: Vec::from_iter(lefts),
            rights: Vec::from_iter(rights),
            pairs: Vec::from_iter(pairs),
        }
    }

    /// The lengths of the four lists in G1.
    pub fn g1(&self) -> [usize; 4] {
        [3 * (self.layers - 1), 2 * self.rights.len(), self.pairs.len(), self.layers]
    }
}
