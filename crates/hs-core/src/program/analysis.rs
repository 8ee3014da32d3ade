//! What is worked out once, when a program is built.

use std::convert::Infallible;

use super::{Algebra, Gate, Program};
use crate::{
    Fingerprint,
    rng::{Rng, Seed, Stream, hash},
};

pub(super) struct Facts {
    pub degree: u32,
    pub depth: u32,
    pub max_coefficient: u64,
    pub digest: Fingerprint,
}

impl Facts {
    pub fn of(gates: &[Gate], outputs: &[usize]) -> Self {
        let mut levels: Vec<(u32, u32)> = Vec::with_capacity(gates.len());
        let mut max_coefficient = 1;
        let highest = |a: (u32, u32), b: (u32, u32)| (a.0.max(b.0), a.1.max(b.1));
        for gate in gates {
            levels.push(match gate {
                Gate::Input(_) => (1, 0),
                Gate::Linear { terms, constant } => {
                    let constants = terms.iter().map(|term| term.0).chain([*constant]);
                    max_coefficient =
                        constants.map(i64::unsigned_abs).fold(max_coefficient, u64::max);
                    gate.operands().map(|operand| levels[operand]).fold((0, 0), highest)
                }
                Gate::Product(left, right) => {
                    let (left, right) = (levels[*left], levels[*right]);
                    let step = u32::from(left.0 > 0 && right.0 > 0);
                    (left.0.saturating_add(right.0), left.1.max(right.1) + step)
                }
            });
        }
        let (degree, depth) = outputs.iter().map(|&output| levels[output]).fold((0, 0), highest);
        Self { degree, depth, max_coefficient, digest: digest(gates, outputs) }
    }
}

/// Hashes the gates, then the outputs, as 64-bit little-endian words.
fn digest(gates: &[Gate], outputs: &[usize]) -> Fingerprint {
    let mut bytes = Vec::new();
    for gate in gates {
        gate.words(|words| words.iter().for_each(|word| bytes.extend(word.to_le_bytes())));
    }
    let outputs: Vec<_> =
        outputs.iter().flat_map(|&output| (output as u64).to_le_bytes()).collect();
    hash("hs 1 program", &[&bytes, &outputs]).into()
}

/// Whether all outputs agree at pairs of hashed points, modulo hashed numbers.
///
/// One difference proves that an output is not constant, so a constant program never passes.
/// The moduli vary so that no fixed coefficient vanishes under all of them.
pub(super) fn is_constant(program: &Program) -> bool {
    const ROUNDS: u64 = 4;
    let seed = Seed::derive("hs 1 constant test", &[program.digest().as_bytes()]);
    (0..ROUNDS).all(|round| {
        let mut points = seed.stream("points", round);
        let modulus = i128::from(points.next_u64() >> 2 | 1 << 61 | 1);
        let mut residues = Residues { modulus, points };
        program.run(&mut residues) == program.run(&mut residues)
    })
}

struct Residues {
    modulus: i128,
    points: Stream,
}

impl Algebra for Residues {
    type Value = i64;
    type Error = Infallible;

    fn input(&mut self, _slot: usize) -> Result<i64, Infallible> {
        Ok((i128::from(self.points.next_u64()) % self.modulus) as i64)
    }

    fn linear(&mut self, terms: &[(i64, &i64)], constant: i64) -> Result<i64, Infallible> {
        let products = terms.iter().map(|&(c, &x)| i128::from(c) * i128::from(x));
        let sum = products.fold(i128::from(constant), |sum, term| (sum + term) % self.modulus);
        Ok(sum.rem_euclid(self.modulus) as i64)
    }

    fn product(&mut self, left: &i64, right: &i64) -> Result<i64, Infallible> {
        self.linear(&[(*left, right)], 0)
    }
}
