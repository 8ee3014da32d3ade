//! The summand of a sum-check: a circuit on one row.

use hs_core::Error;
use hs_curve::{Scalar, traits::*};

use crate::secrets::{Party, Secret};

/// One step. Operands are the indices of earlier gates.
#[derive(Clone, Debug)]
pub(crate) enum Gate {
    /// The row's entry in the column with this number.
    Input(usize),
    /// `Σ coefficient·operand`.
    Linear(Vec<(Scalar, usize)>),
    Product(usize, usize),
}

/// A circuit whose output is its last gate. It has no constant term, so it is zero on padding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Circuit {
    gates: Vec<Gate>,
    degrees: Vec<usize>,
}

impl Circuit {
    /// Adds a gate, and returns its index.
    pub fn push(&mut self, gate: Gate) -> usize {
        self.degrees.push(match &gate {
            Gate::Input(_) => 1,
            Gate::Linear(terms) => {
                terms.iter().map(|term| self.degrees[term.1]).fold(0, usize::max)
            }
            Gate::Product(left, right) => self.degrees[*left].saturating_add(self.degrees[*right]),
        });
        self.gates.push(gate);
        self.gates.len() - 1
    }

    /// `c₀·(c₁·c₂ − c₃)`, on the columns `c`.
    pub fn weighted_difference() -> Self {
        let mut circuit = Self::default();
        let [weight, left, right, out] = [0, 1, 2, 3].map(|c| circuit.push(Gate::Input(c)));
        let product = circuit.push(Gate::Product(left, right));
        let terms = vec![(Scalar::ONE, product), (-Scalar::ONE, out)];
        let difference = circuit.push(Gate::Linear(terms));
        circuit.push(Gate::Product(weight, difference));
        circuit
    }

    /// The inner product of the first `pairs` columns with the next as many.
    pub fn inner_product(pairs: usize) -> Self {
        let mut circuit = Self::default();
        let product = |pair: usize| {
            let [left, right] = [pair, pairs + pair].map(|c| circuit.push(Gate::Input(c)));
            (Scalar::ONE, circuit.push(Gate::Product(left, right)))
        };
        let terms = (0..pairs).map(product).collect();
        circuit.push(Gate::Linear(terms));
        circuit
    }

    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The output's degree as if nothing cancelled, and at least 1.
    pub fn degree(&self) -> usize {
        self.degrees.last().map_or(1, |&degree| degree.max(1))
    }

    /// The degree of one gate, as if nothing cancelled.
    pub fn degree_of(&self, gate: usize) -> usize {
        self.degrees[gate]
    }

    /// The number of product gates.
    pub fn products(&self) -> usize {
        self.gates.iter().filter(|gate| matches!(gate, Gate::Product(..))).count()
    }

    /// The output on a row of secrets. Each product is one more secret.
    pub fn run(&self, party: &mut impl Party, row: &[Secret]) -> Result<Secret, Error> {
        let mut wires: Vec<Secret> = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            wires.push(match gate {
                Gate::Input(column) => row[*column],
                Gate::Linear(terms) => terms.iter().map(|&(c, operand)| wires[operand] * c).sum(),
                Gate::Product(left, right) => party.times(wires[*left], wires[*right])?,
            });
        }
        Ok(wires.pop().unwrap_or_default())
    }
}
