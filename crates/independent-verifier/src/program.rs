//! Programs, and what the common checks need to know of them.

use num_bigint::BigInt;

use crate::file::hash;

/// One step of a program. Operands are indices of earlier gates.
#[derive(Clone, Debug)]
pub enum Gate {
    /// The value at a slot.
    Input(usize),
    /// `constant + Σ coefficient·operand`.
    Linear {
        /// Pairs `(coefficient, operand)`.
        terms: Vec<(i64, usize)>,
        /// The constant term.
        constant: i64,
    },
    /// `left·right`.
    Product(usize, usize),
}

impl Gate {
    pub(crate) fn operands(&self) -> Vec<usize> {
        match self {
            Self::Input(_) => vec![],
            Self::Linear { terms, .. } => terms.iter().map(|term| term.1).collect(),
            Self::Product(left, right) => vec![*left, *right],
        }
    }
}

/// A circuit over the integers, in the form that `docs/formats.md` gives.
#[derive(Clone, Debug)]
pub struct Program {
    /// The inputs by ascending slot, then the other gates.
    pub gates: Vec<Gate>,
    /// The gate of each output.
    pub outputs: Vec<usize>,
}

/// `(lo, hi)`.
pub type Interval = (BigInt, BigInt);

/// The interval of `c·x`.
pub fn scaled(c: &BigInt, (lo, hi): &Interval) -> Interval {
    ((c * lo).min(c * hi), (c * lo).max(c * hi))
}

impl Program {
    pub(crate) fn is_well_formed(&self) -> bool {
        let mut gates = self.gates.iter().enumerate();
        gates.all(|(index, gate)| gate.operands().iter().all(|&operand| operand < index))
            && self.outputs.iter().all(|&output| output < self.gates.len())
            && self.slots().is_sorted_by(|a, b| a < b)
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.gates
            .iter()
            .filter_map(|gate| if let Gate::Input(slot) = gate { Some(*slot) } else { None })
    }

    pub(crate) fn digest(&self) -> [u8; 32] {
        let mut words = Vec::new();
        for gate in &self.gates {
            match gate {
                Gate::Input(slot) => words.extend([0, *slot as i64]),
                Gate::Linear { terms, constant } => {
                    words.extend([1, *constant, terms.len() as i64]);
                    words.extend(terms.iter().flat_map(|&(c, operand)| [c, operand as i64]));
                }
                Gate::Product(left, right) => words.extend([2, *left as i64, *right as i64]),
            }
        }
        let gates: Vec<u8> = words.into_iter().flat_map(i64::to_le_bytes).collect();
        let outputs = self.outputs.iter().flat_map(|&output| (output as u64).to_le_bytes());
        hash("hs 1 program", &[&gates, &outputs.collect::<Vec<u8>>()])
    }

    pub(crate) fn max_coefficient(&self) -> u64 {
        let coefficients = self.gates.iter().flat_map(|gate| match gate {
            Gate::Linear { terms, constant } => {
                terms.iter().map(|t| t.0).chain([*constant]).collect()
            }
            _ => vec![],
        });
        coefficients.map(i64::unsigned_abs).max().unwrap_or(0)
    }

    /// The value of each output, where `step` gives a gate's from those of all earlier gates.
    pub(crate) fn run<T: Clone>(&self, mut step: impl FnMut(&Gate, &mut [T]) -> T) -> Vec<T> {
        let mut values = Vec::new();
        for gate in &self.gates {
            let value = step(gate, &mut values);
            values.push(value);
        }
        self.outputs.iter().map(|&output| values[output].clone()).collect()
    }

    pub(crate) fn degree(&self) -> usize {
        let degrees = self.run(|gate, degrees: &mut [usize]| match gate {
            Gate::Input(_) => 1,
            Gate::Linear { terms, .. } => terms.iter().map(|t| degrees[t.1]).max().unwrap_or(0),
            Gate::Product(left, right) => degrees[*left].saturating_add(degrees[*right]),
        });
        degrees.into_iter().max().unwrap_or(0)
    }

    pub(crate) fn intervals(&self, input: impl Fn(usize) -> Interval) -> Vec<Interval> {
        self.run(|gate, intervals: &mut [Interval]| match gate {
            Gate::Input(slot) => input(*slot),
            Gate::Linear { terms, constant } => {
                let terms =
                    terms.iter().map(|&(c, operand)| scaled(&c.into(), &intervals[operand]));
                terms.fold(((*constant).into(), (*constant).into()), |a, b| (a.0 + b.0, a.1 + b.1))
            }
            Gate::Product(left, right) => {
                let (lo, hi) = &intervals[*left];
                let (a, b) = (scaled(lo, &intervals[*right]), scaled(hi, &intervals[*right]));
                let (lo, hi) = (a.0.min(b.0), a.1.max(b.1));
                (if left == right { lo.max(BigInt::ZERO) } else { lo }, hi)
            }
        })
    }

    /// Whether the outputs differ between two arbitrary 256-bit points.
    pub(crate) fn depends_on_data(&self) -> bool {
        let outputs_at = |point| {
            self.intervals(|slot| {
                let x = BigInt::from_signed_bytes_le(&hash(point, &[&slot.to_le_bytes()]));
                (x.clone(), x)
            })
        };
        outputs_at("one point") != outputs_at("another point")
    }
}
