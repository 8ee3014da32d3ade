//! Arithmetic circuits over the integers.
//!
//! ```
//! use hs_core::program::Builder;
//!
//! // x₀·x₁ + 3·x₂ − 1
//! let mut b = Builder::new();
//! let (x0, x1, x2) = (b.input(0), b.input(1), b.input(2));
//! let product = b.mul(x0, x1);
//! let y = b.linear([(1, product), (3, x2)], -1);
//! let program = b.build([y])?;
//!
//! assert_eq!(program.evaluate(&[2, 5, 10])?, [39.into()]);
//! assert_eq!((program.degree(), program.depth()), (2, 1));
//! # Ok::<(), hs_core::Error>(())
//! ```

mod algebra;
mod analysis;
mod builder;
mod encoding;
mod exact;

use std::{fmt, sync::Arc};

pub use algebra::Algebra;
pub use builder::{Builder, Wire};
pub use exact::Interval;

use crate::{Error, Fingerprint};

/// One step of a program. Operands are the indices of earlier gates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gate {
    /// The dataset's value at this slot.
    Input(usize),
    /// `constant + Σ coefficient·operand`.
    Linear {
        /// Pairs `(coefficient, operand)`. No coefficient is zero.
        terms: Vec<(i64, usize)>,
        /// The constant term.
        constant: i64,
    },
    /// The product of two operands.
    Product(usize, usize),
}

impl Gate {
    /// The gates that this one reads, with repeats.
    pub fn operands(&self) -> impl Iterator<Item = usize> {
        let (terms, factors) = match self {
            Self::Input(_) => (&[][..], None),
            Self::Linear { terms, .. } => (&terms[..], None),
            Self::Product(left, right) => (&[][..], Some([*left, *right])),
        };
        terms.iter().map(|&(_, operand)| operand).chain(factors.into_iter().flatten())
    }

    /// Hands `put` the 64-bit words that stand for this gate, in the digest and in the encoding.
    fn words(&self, mut put: impl FnMut(&[u64])) {
        match self {
            Self::Input(slot) => put(&[0, *slot as u64]),
            Self::Linear { terms, constant } => {
                put(&[1, *constant as u64, terms.len() as u64]);
                terms.iter().for_each(|&(c, operand)| put(&[c as u64, operand as u64]));
            }
            Self::Product(left, right) => put(&[2, *left as u64, *right as u64]),
        }
    }
}

/// An arithmetic circuit with integer constants and one or more outputs. It knows no scheme, and
/// is cheap to clone. At least one output depends on the data, and every gate feeds an output.
#[derive(Clone)]
pub struct Program(Arc<Circuit>);

struct Circuit {
    gates: Vec<Gate>,
    outputs: Vec<usize>,
    slots: Vec<usize>,
    facts: analysis::Facts,
}

impl Program {
    /// The most gates and terms in a program, counted together.
    pub const MAX_SIZE: usize = 1 << 26;

    /// The most bits in any intermediate value or interval bound.
    pub const MAX_BITS: u64 = 1 << 14;

    /// The one output `Σ weights[i]·xᵢ`.
    pub fn weighted_sum(weights: &[i64]) -> Result<Self, Error> {
        let mut b = Builder::new();
        let terms: Vec<_> = weights.iter().enumerate().map(|(i, &w)| (w, b.input(i))).collect();
        let sum = b.linear(terms, 0);
        b.build([sum])
    }

    /// The two outputs `Σ xᵢ²` and `(Σ xᵢ)²` over `n` values. The population variance is
    /// `(n·first − second) / n²`.
    pub fn variance(n: usize) -> Result<Self, Error> {
        builder::check_size(n.saturating_mul(4))?;
        let mut b = Builder::new();
        let x: Vec<_> = (0..n).map(|i| b.input(i)).collect();
        let squares: Vec<_> = x.iter().map(|&x| b.mul(x, x)).collect();
        let (sum_of_squares, sum) = (b.sum(squares), b.sum(x));
        let square_of_sum = b.mul(sum, sum);
        b.build([sum_of_squares, square_of_sum])
    }

    /// The gates in order of evaluation. The inputs come first, in the order of [`Self::slots`].
    pub fn gates(&self) -> &[Gate] {
        &self.0.gates
    }

    /// The gate of each output.
    pub fn outputs(&self) -> &[usize] {
        &self.0.outputs
    }

    /// The slots that it reads, ascending.
    pub fn slots(&self) -> &[usize] {
        &self.0.slots
    }

    /// The length of the shortest dataset that it runs on: one more than its last slot.
    pub fn inputs(&self) -> usize {
        self.slots().last().map_or(0, |slot| slot + 1)
    }

    /// The highest degree of an output, as if no terms cancelled. It saturates.
    pub fn degree(&self) -> u32 {
        self.0.facts.degree
    }

    /// The most products of two non-constant operands on any path.
    pub fn depth(&self) -> u32 {
        self.0.facts.depth
    }

    /// The largest absolute value of a coefficient or a constant term, and at least 1.
    pub fn max_coefficient(&self) -> u64 {
        self.0.facts.max_coefficient
    }

    /// A digest of the gates and outputs, the same in every release.
    pub fn digest(&self) -> Fingerprint {
        self.0.facts.digest
    }

    fn new(gates: Vec<Gate>, outputs: Vec<usize>, slots: Vec<usize>) -> Result<Self, Error> {
        let facts = analysis::Facts::of(&gates, &outputs);
        let program = Self(Arc::new(Circuit { gates, outputs, slots, facts }));
        if analysis::is_constant(&program) {
            return Err(Error::ConstantProgram);
        }
        Ok(program)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Program {}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("gates", &self.gates())
            .field("outputs", &self.outputs())
            .finish()
    }
}
