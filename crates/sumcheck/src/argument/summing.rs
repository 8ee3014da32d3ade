//! Each frame's total as a sum that the server's prover can run.

use std::collections::HashMap;

use hs_curve::{Scalar, traits::*};
use hs_query::crew::Crew;
use rayon::prelude::*;

use super::{
    placement::{Piece, Placed},
    shape::{Challenge, Gate, Rows, Wire},
    witness::Witness,
};
use crate::{
    circuit::{self, Circuit, cone},
    sumcheck::{Column, Layer, Stack, Sum},
};

/// A frame's total.
pub(super) struct Total<'a> {
    witness: &'a Witness<'a>,
    placed: &'a Placed,
    /// The frame's columns that it reads, and the coefficients of those that are linear to the server.
    gates: Vec<Wire>,
    terms: HashMap<Wire, Vec<(Scalar, Wire)>>,
    /// Those that have no operands. The first is `live`.
    pub inputs: Vec<Wire>,
    /// On those inputs. All machines have the same.
    circuit: Circuit,
    /// The same on each own piece.
    fitted: Vec<Fitted<'a>>,
}

/// What only the server knows of a piece makes the circuit smaller, as digits that no cell needs are constants.
struct Fitted<'a> {
    piece: &'a Piece,
    circuit: Circuit,
    /// The same where all rows are real.
    interior: Option<Circuit>,
    /// The circuit's inputs. The first is `live`.
    wires: Vec<Wire>,
    columns: Vec<Column<'a>>,
    /// The columns that are multiples of `live`, and so need no sum-check of their own.
    constants: HashMap<Wire, Scalar>,
}

impl<'a> Total<'a> {
    /// `own` are the frame's pieces that this machine has.
    pub fn new(witness: &'a Witness<'a>, placed: &'a Placed, own: &[&'a Piece]) -> Self {
        let (shape, frame) = (witness.shape, &witness.shape.frames[placed.frame]);
        let operands = |wire: Wire| {
            let mut operands = shape.nodes[wire].gate.operands();
            operands.retain(|&operand| shape.frame_of(operand) == placed.frame);
            operands
        };
        let gates = cone([frame.total, frame.live], operands);
        let terms: HashMap<_, _> =
            gates.iter().filter_map(|&it| Some((it, witness.terms(it)?))).collect();
        let is_input = |wire: &Wire| !terms.contains_key(wire) && operands(*wire).is_empty();
        // `live` is the first column of its frame.
        let inputs = gates.iter().copied().filter(is_input).collect();

        let circuit = Circuit::default();
        let mut total = Self { witness, placed, gates, terms, inputs, circuit, fitted: vec![] };
        total.circuit = total.circuit(&HashMap::new(), 0).numbered(&mut total.inputs.clone());
        total.fitted =
            own.par_iter().enumerate().map(|(index, piece)| total.fitted(index, piece)).collect();
        total
    }

    /// Its circuit on the rows from `position` on, where some inputs are these multiples of `live`.
    fn circuit(&self, constants: &HashMap<Wire, Scalar>, position: usize) -> Circuit {
        let (shape, frame) = (self.witness.shape, &self.witness.shape.frames[self.placed.frame]);
        let (mut circuit, mut at) = (Circuit::default(), HashMap::new());
        for &wire in &self.gates {
            let gate = match (self.terms.get(&wire), constants.get(&wire), &shape.nodes[wire].gate)
            {
                (Some(terms), ..) => {
                    circuit::Gate::Linear(terms.iter().map(|(c, it)| (*c, at[it])).collect())
                }
                (_, Some(&constant), _) => circuit::Gate::Linear(vec![(constant, at[&frame.live])]),
                (.., Gate::Product(left, right)) => circuit::Gate::Product(at[left], at[right]),
                (.., Gate::RowPowers) => {
                    let first = self.witness.challenges.power(Challenge::Row, position as u64);
                    circuit::Gate::Linear(vec![(first, circuit.push(circuit::Gate::Input(wire)))])
                }
                _ => circuit::Gate::Input(wire),
            };
            at.insert(wire, circuit.push(gate));
        }
        circuit.simplified(at[&frame.total], None)
    }

    fn fitted(&self, index: usize, piece: &'a Piece) -> Fitted<'a> {
        let (witness, live) = (self.witness, self.inputs[0]);
        // Ones and row numbers go on past the real rows of a hidden frame.
        let counts =
            |&wire: &Wire| matches!(witness.shape.nodes[wire].gate, Gate::Ones | Gate::Numbers);
        let real = witness.column(live, index);
        let is_solid = real.constant() == Some(Scalar::ONE)
            && (real.rows() == piece.layout.rows || !self.inputs.iter().any(counts));
        let constant = |&wire: &Wire| Some((wire, witness.column(wire, index).constant()?));
        let constants =
            self.inputs[1..].par_iter().filter(|_| is_solid).filter_map(constant).collect();

        let mut wires = vec![live];
        let circuit = self.circuit(&constants, piece.position).numbered(&mut wires);
        let interior = is_solid.then(|| circuit.simplified(circuit.gates().len() - 1, Some(0)));
        let columns = wires.iter().map(|&wire| witness.column(wire, index)).collect();
        Fitted { piece, circuit, interior, wires, columns, constants }
    }

    pub fn stack(&self) -> Stack<'_> {
        let Self { witness, inputs, .. } = self;
        let is_powers = |&wire: &Wire| matches!(witness.shape.nodes[wire].gate, Gate::RowPowers);
        let base = witness.challenges.power(Challenge::Row, 1);
        let is_table = matches!(witness.shape.frames[self.placed.frame].rows, Rows::Table(..));
        Stack {
            circuit: &self.circuit,
            columns: inputs.len(),
            powers: inputs.iter().position(is_powers).map(|column| (column, base)),
            layers: (0..self.fitted.len()).map(|index| self.layer(index)).collect(),
            crew: if is_table { witness.knowledge.crew } else { Crew::Alone },
        }
    }

    fn layer(&self, index: usize) -> Layer<'_> {
        let Fitted { piece, circuit, interior, wires, columns, constants } = &self.fitted[index];
        let completed = move |values: &[Scalar], point: &[Scalar]| {
            let bound: HashMap<_, _> = wires.iter().zip(values).collect();
            let value = |wire: &Wire| match (bound.get(wire), constants.get(wire)) {
                (Some(value), _) => **value,
                (_, Some(constant)) => values[0] * constant,
                // A column that had the secret coefficient 0 was in no round.
                _ => self.witness.column(*wire, index).at(point),
            };
            self.inputs.par_iter().map(value).collect()
        };
        Layer {
            position: piece.position,
            variables: piece.rounds.len(),
            sum: Sum { circuit, interior: interior.as_ref(), columns, points: 0 },
            completed: Box::new(completed),
        }
    }
}
