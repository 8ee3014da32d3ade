//! A program as layers of quadratic polynomials, for commitments that prove one layer at a time.
//!
//! Layer 0 is the inputs. Each later layer is a few *wires*, each a quadratic polynomial in wires of
//! earlier layers, and the last is the outputs. The server [runs](Circuit::run) the circuit to get
//! its [`Wires`], and the verifier sums its coefficients into a [`CircuitPlan`]. "Layers" in
//! `docs/schemes/pairing.md` has the rules.

mod layering;
mod plan;
mod shape;
mod wires;

use std::collections::BTreeMap;

use hs_core::{Error, Limit, Program};
use hs_curve::{Scalar, traits::*};
use serde::{Deserialize, Serialize};

use self::layering::{Form, Layering, Linear, Wire};
pub use self::{
    plan::{CircuitPlan, LayerPlan, commit_to_result},
    shape::Shape,
    wires::Wires,
};
use crate::Coefficients;

/// The most products of two terms that one program may expand to.
const MAX_TERMS: usize = 1 << 25;

/// The layers that a group of terms reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// `x^g_i`, at position `i`.
    Linear(usize),
    /// `x^g_i·x^h_j` with `(g, i) ≤ (h, j)`, at position `i·n + j`.
    Quadratic(usize, usize),
}

/// The polynomial of one wire.
#[derive(Debug)]
pub struct Polynomial {
    /// Its constant term.
    pub constant: Scalar,
    /// Its other coefficients, by position. No group is all zero.
    pub terms: BTreeMap<Source, Coefficients>,
}

/// A program, cut into layers and multiplied out.
#[derive(Debug)]
pub struct Circuit {
    /// `n`, the stride of a position.
    slots: usize,
    layers: Vec<Vec<Polynomial>>,
}

impl Circuit {
    /// Cuts `program` into layers of at most `width` wires. `slots` is `n`, which neither `width`
    /// nor the program's inputs may exceed.
    pub fn new(program: &Program, slots: usize, width: usize) -> Result<Self, Error> {
        Limit::Width.check(program.outputs().len() as u64, width as u64)?;
        let Layering { layers, products, .. } = Layering::new(program, width)?;

        let used = layers.iter().flatten().flat_map(|form| &*form.products);
        let sizes = used.map(|&(index, _)| products[index][0].len() * products[index][1].len());
        // A form with enough terms is kept as a flat array, which may be several times larger.
        let room = |size| Coefficients::capacity(slots.pow(2), size).max(size);
        if sizes.map(room).fold(0, usize::saturating_add) > MAX_TERMS {
            let reason = format!("it expands to more than {MAX_TERMS} monomials");
            return Err(Error::InvalidProgram(reason));
        }
        let expand = |form| multiply_out(form, &products, slots);
        let layers = layers.iter().map(|layer| layer.iter().map(expand).collect()).collect();
        Ok(Self { slots, layers })
    }

    /// The polynomials of layers 1, 2, …. The last layer is the outputs.
    pub fn layers(&self) -> &[Vec<Polynomial>] {
        &self.layers
    }

    /// Which layers it multiplies.
    pub fn shape(&self) -> Shape {
        let polynomials = self.layers.iter().flatten();
        Shape::new(self.layers.len(), polynomials.flat_map(|wire| wire.terms.keys().copied()))
    }

    /// The values of every layer but the last, on the inputs `x`.
    pub fn run(&self, x: &[Scalar]) -> Wires {
        Wires::new(self, x)
    }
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
