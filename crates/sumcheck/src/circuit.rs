//! The summand of a sum-check: a circuit on one row.

use std::collections::{BTreeMap, BTreeSet};

use hs_curve::{Scalar, traits::*};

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

    /// The output on one row.
    pub fn evaluate(&self, row: &[Scalar]) -> Scalar {
        let mut wires: Vec<Scalar> = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            wires.push(match gate {
                Gate::Input(column) => row[*column],
                Gate::Linear(terms) => terms.iter().map(|&(c, operand)| wires[operand] * c).sum(),
                Gate::Product(left, right) => wires[*left] * wires[*right],
            });
        }
        wires.pop().unwrap_or_default()
    }

    /// A circuit whose output is this one's gate `output`, without the gates that are zero, mere
    /// multiples or unread. If the column `one` is given, it is right only where that is 1.
    pub fn simplified(&self, output: usize, one: Option<usize>) -> Self {
        let mut simple = Self::default();
        // Each gate as a multiple of a new one, or `None` for zero.
        let mut multiples: Vec<Option<(Scalar, usize)>> = Vec::new();
        for gate in &self.gates[..=output] {
            multiples.push(match gate {
                Gate::Input(_) => Some((Scalar::ONE, simple.push(gate.clone()))),
                Gate::Linear(terms) => {
                    let mut merged = BTreeMap::<usize, Scalar>::new();
                    for (coefficient, (factor, at)) in terms.iter().filter_map(|it| Some((it.0, multiples[it.1]?))) {
                        *merged.entry(at).or_default() += coefficient * factor;
                    }
                    let terms = merged.into_iter().filter(|term| term.1 != Scalar::ZERO);
                    match Vec::from_iter(terms.map(|(at, coefficient)| (coefficient, at))) {
                        terms if terms.len() > 1 => Some((Scalar::ONE, simple.push(Gate::Linear(terms)))),
                        terms => terms.first().copied(),
                    }
                }
                Gate::Product(left, right) => multiples[*left].zip(multiples[*right]).map(|((a, left), (b, right))| {
                    let is_one = |at: usize| matches!(simple.gates[at], Gate::Input(it) if Some(it) == one);
                    match (is_one(left), is_one(right)) {
                        (true, _) => (a * b, right),
                        (_, true) => (a * b, left),
                        _ => (a * b, simple.push(Gate::Product(left, right))),
                    }
                }),
            });
        }
        let output = match multiples[output] {
            Some((coefficient, at)) if coefficient == Scalar::ONE => at,
            multiple => simple.push(Gate::Linear(Vec::from_iter(multiple))),
        };
        simple.pruned(output)
    }

    /// The gates that `output` reads, and it last.
    fn pruned(&self, output: usize) -> Self {
        let operands = |at: usize| match &self.gates[at] {
            Gate::Input(_) => vec![],
            Gate::Linear(terms) => terms.iter().map(|term| term.1).collect(),
            Gate::Product(left, right) => vec![*left, *right],
        };
        let (mut kept, mut moved) = (Self::default(), vec![0; self.gates.len()]);
        for at in cone([output], operands) {
            moved[at] = kept.push(match &self.gates[at] {
                Gate::Input(column) => Gate::Input(*column),
                Gate::Linear(terms) => {
                    Gate::Linear(terms.iter().map(|&(c, it)| (c, moved[it])).collect())
                }
                Gate::Product(left, right) => Gate::Product(moved[*left], moved[*right]),
            });
        }
        kept
    }

    /// The same, with each column renamed to its place in `columns`, to which new ones are added.
    pub fn numbered(mut self, columns: &mut Vec<usize>) -> Self {
        for gate in &mut self.gates {
            if let Gate::Input(column) = gate {
                let place = columns.iter().position(|known| known == column);
                columns.extend(place.is_none().then_some(*column));
                *column = place.unwrap_or(columns.len() - 1);
            }
        }
        self
    }
}

/// The gates `roots` and all that they depend on, ascending.
pub(crate) fn cone(
    roots: impl IntoIterator<Item = usize>,
    operands: impl Fn(usize) -> Vec<usize>,
) -> Vec<usize> {
    let (mut pending, mut reached) = (Vec::from_iter(roots), BTreeSet::new());
    while let Some(gate) = pending.pop() {
        if reached.insert(gate) {
            pending.extend(operands(gate));
        }
    }
    reached.into_iter().collect()
}
