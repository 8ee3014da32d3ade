//! Writing programs.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{Gate, Program};
use crate::Error;

/// A value in the [`Builder`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    builder: u32,
    gate: u32,
}

/// Collects gates. Its steps cannot fail; [`Builder::build`] reports any fault.
#[derive(Debug)]
pub struct Builder {
    id: u32,
    gates: Vec<Gate>,
    size: usize,
    fault: Option<&'static str>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// An empty builder.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), gates: vec![], size: 0, fault: None }
    }

    /// The dataset's value at `slot`, from 0.
    pub fn input(&mut self, slot: usize) -> Wire {
        if slot == usize::MAX {
            self.fault = Some("no dataset has this many values");
        }
        self.push(Gate::Input(slot))
    }

    /// A constant.
    pub fn constant(&mut self, value: i64) -> Wire {
        self.linear([], value)
    }

    /// `constant + Σ coefficient·wire`.
    pub fn linear(&mut self, terms: impl IntoIterator<Item = (i64, Wire)>, constant: i64) -> Wire {
        let terms = terms.into_iter().filter(|&(coefficient, _)| coefficient != 0);
        let terms: Vec<_> = terms.map(|(c, wire)| (c, self.index(wire))).collect();
        self.size += terms.len();
        self.push(Gate::Linear { terms, constant })
    }

    /// The sum of any number of wires.
    pub fn sum(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        self.linear(wires.into_iter().map(|wire| (1, wire)), 0)
    }

    /// `left + right`.
    pub fn add(&mut self, left: Wire, right: Wire) -> Wire {
        self.sum([left, right])
    }

    /// `left − right`.
    pub fn sub(&mut self, left: Wire, right: Wire) -> Wire {
        self.linear([(1, left), (-1, right)], 0)
    }

    /// `factor·wire`.
    pub fn scale(&mut self, factor: i64, wire: Wire) -> Wire {
        self.linear([(factor, wire)], 0)
    }

    /// `left·right`. A product with a [`constant`](Self::constant) becomes a scaling.
    pub fn mul(&mut self, left: Wire, right: Wire) -> Wire {
        let operands = (self.index(left), self.index(right));
        for (factor, other) in [(operands.0, right), (operands.1, left)] {
            if let Some(Gate::Linear { terms, constant }) = self.gates.get(factor)
                && terms.is_empty()
            {
                return self.scale(*constant, other);
            }
        }
        self.push(Gate::Product(operands.0, operands.1))
    }

    /// `base^exponent`, by squaring and multiplying.
    pub fn pow(&mut self, base: Wire, exponent: u32) -> Wire {
        if exponent == 0 {
            return self.constant(1);
        }
        (0..exponent.ilog2()).rev().fold(base, |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// The program with these outputs, without the gates that feed none of them.
    ///
    /// It refuses a program over [`Program::MAX_SIZE`], and one whose outputs are all constant.
    pub fn build(mut self, outputs: impl IntoIterator<Item = Wire>) -> Result<Program, Error> {
        let outputs: Vec<_> = outputs.into_iter().map(|wire| self.index(wire)).collect();
        check_size(self.size + outputs.len())?;
        if let Some(fault) = self.fault.or(outputs.is_empty().then_some("it has no output")) {
            return Err(Error::InvalidProgram(fault.into()));
        }

        let mut live = vec![false; self.gates.len()];
        outputs.iter().for_each(|&output| live[output] = true);
        let mut slots = Vec::new();
        for (index, gate) in self.gates.iter().enumerate().rev() {
            match gate {
                _ if !live[index] => {}
                Gate::Input(slot) => slots.push(*slot),
                _ => gate.operands().for_each(|operand| live[operand] = true),
            }
        }
        slots.sort_unstable();
        slots.dedup();

        let mut gates: Vec<_> = slots.iter().map(|&slot| Gate::Input(slot)).collect();
        let mut moved = vec![0; live.len()];
        for (index, gate) in self.gates.into_iter().enumerate().filter(|&(index, _)| live[index]) {
            moved[index] = gates.len();
            match gate {
                Gate::Input(slot) => moved[index] = slots.partition_point(|&other| other < slot),
                Gate::Product(left, right) => gates.push(Gate::Product(moved[left], moved[right])),
                Gate::Linear { mut terms, constant } => {
                    terms.iter_mut().for_each(|(_, operand)| *operand = moved[*operand]);
                    gates.push(Gate::Linear { terms, constant });
                }
            }
        }
        Program::new(gates, outputs.into_iter().map(|output| moved[output]).collect(), slots)
    }

    fn index(&mut self, wire: Wire) -> usize {
        if wire.builder != self.id {
            self.fault = Some("a wire comes from another builder");
        }
        wire.gate as usize
    }

    fn push(&mut self, gate: Gate) -> Wire {
        let wire = Wire { builder: self.id, gate: self.gates.len() as u32 };
        self.size += 1;
        // Past the limit `build` will refuse, so nothing more needs keeping.
        if self.size <= Program::MAX_SIZE {
            self.gates.push(gate);
        }
        wire
    }
}

pub(super) fn check_size(size: usize) -> Result<(), Error> {
    if size > Program::MAX_SIZE {
        let limit = Program::MAX_SIZE;
        return Err(Error::InvalidProgram(format!("it has more than {limit} gates and terms")));
    }
    Ok(())
}
