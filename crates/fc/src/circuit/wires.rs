//! The server's side: the values on a circuit's wires.

use hs_curve::{Scalar, traits::*};

use super::{Circuit, Polynomial, Source};

/// The values of every layer but the last.
#[derive(Debug)]
pub struct Wires {
    /// `n`, the stride of a position.
    slots: usize,
    layers: Vec<Vec<Scalar>>,
}

impl Wires {
    pub(super) fn new(circuit: &Circuit, x: &[Scalar]) -> Self {
        let mut wires = Self { slots: circuit.slots, layers: vec![x.to_vec()] };
        for layer in &circuit.layers[..circuit.layers.len() - 1] {
            wires.layers.push(layer.iter().map(|polynomial| wires.evaluate(polynomial)).collect());
        }
        wires
    }

    /// The values of layer `h`.
    pub fn layer(&self, h: usize) -> &[Scalar] {
        &self.layers[h]
    }

    /// The two vectors that terms from `source` multiply. A linear term's second is just 1.
    pub fn factors(&self, source: Source) -> (&[Scalar], &[Scalar]) {
        match source {
            Source::Linear(g) => (&self.layers[g], &[Scalar::ONE]),
            Source::Quadratic(g, h) => (&self.layers[g], &self.layers[h]),
        }
    }

    /// The indices in those two vectors of the term at `position`.
    pub fn indices(&self, source: Source, position: usize) -> (usize, usize) {
        match source {
            Source::Linear(_) => (position, 0),
            Source::Quadratic(..) => (position / self.slots, position % self.slots),
        }
    }

    /// Every product of the two factors, at `i·stride + j`.
    pub fn tensor(&self, source: Source, stride: usize) -> Vec<Scalar> {
        let (left, right) = self.factors(source);
        let mut tensor = vec![Scalar::ZERO; (left.len() - 1) * stride + right.len()];
        for (row, x) in tensor.chunks_mut(stride).zip(left) {
            row.iter_mut().zip(right).for_each(|(out, y)| *out = x * y);
        }
        tensor
    }

    /// The value of every term from `source`, at its position.
    pub fn terms(&self, source: Source) -> Vec<Scalar> {
        match source {
            Source::Linear(g) => self.layers[g].clone(),
            Source::Quadratic(..) => self.tensor(source, self.slots),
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
}
