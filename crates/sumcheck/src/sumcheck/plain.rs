//! The prover's rounds as a textbook has them, for tests and benchmarks to compare with.

use hs_curve::Scalar;

use super::{Column, Rounds};
use crate::circuit::{Circuit, Gate};

/// Every column as scalars, padding included.
pub(crate) struct Plain<'a> {
    circuit: &'a Circuit,
    tables: Vec<Vec<Scalar>>,
}

impl<'a> Plain<'a> {
    pub fn new(circuit: &'a Circuit, columns: &[Column<'_>], rounds: usize) -> Self {
        Self {
            circuit,
            tables: columns.iter().map(|column| column.scalars(0..1 << rounds)).collect(),
        }
    }

    /// The circuit on the line through one pair of rows, at `t`.
    fn summand(&self, pair: usize, t: Scalar, wires: &mut Vec<Scalar>) -> Scalar {
        wires.clear();
        for gate in self.circuit.gates() {
            wires.push(match gate {
                Gate::Input(column) => between(&self.tables[*column][2 * pair..], t),
                Gate::Linear(terms) => terms.iter().map(|&(c, at)| c * wires[at]).sum(),
                Gate::Product(left, right) => wires[*left] * wires[*right],
            });
        }
        wires[wires.len() - 1]
    }
}

fn between(pair: &[Scalar], t: Scalar) -> Scalar {
    pair[0] + t * (pair[1] - pair[0])
}

impl Rounds for Plain<'_> {
    fn polynomial(&mut self) -> Vec<Scalar> {
        let (pairs, mut wires) = (self.tables[0].len() / 2, Vec::new());
        let sum = |t| (0..pairs).map(|pair| self.summand(pair, t, &mut wires)).sum();
        (1..=self.circuit.degree() as u64).map(Scalar::from).map(sum).collect()
    }

    fn bind(&mut self, challenge: Scalar) {
        for table in &mut self.tables {
            *table = table.chunks(2).map(|pair| between(pair, challenge)).collect();
        }
    }

    fn values(&self) -> Vec<Scalar> {
        self.tables.iter().map(|table| table[0]).collect()
    }
}
