//! The bound on each output's norm, from running the program on norms.

use hs_core::{Error, Limit, Limits, Program, program::Algebra};

use crate::{
    flint::{Integer, Z},
    params::Ring,
    witness::MAX_OUTPUTS,
};

/// The most bits in the norm of any wire. This bounds the size of every integer in evaluation.
const MAX_NORM_BITS: u64 = 1 << 14;

/// The highest degree of a key. Each degree adds under 40 bits to the norm, so this leaves room
/// for the coefficients within [`MAX_NORM_BITS`].
pub(crate) const MAX_DEGREE: u32 = 256;

/// The largest Euclidean norm of each output's signature, for one program.
#[derive(Debug)]
pub struct NormBounds(pub(crate) Vec<Z>);

impl NormBounds {
    /// Refuses a program above the key's degree, or whose signatures would be too large.
    pub(crate) fn new(ring: Ring, limits: &Limits, program: &Program) -> Result<Self, Error> {
        Limit::Degree.check(program.degree().into(), limits.degree().into())?;
        Limit::Outputs.check(program.outputs().len() as u64, MAX_OUTPUTS as u64)?;
        let mut norms = Norms { degree: ring.degree() as u64, fresh: ring.fresh_bound() };
        program.run(&mut norms).map(Self)
    }
}

struct Norms {
    degree: u64,
    fresh: u64,
}

impl Algebra for Norms {
    type Value = Z;
    type Error = Error;

    fn input(&mut self, _slot: usize) -> Result<Z, Error> {
        Ok(Z::from_limbs(&[self.fresh]))
    }

    fn linear(&mut self, terms: &[(i64, &Z)], constant: i64) -> Result<Z, Error> {
        let mut sum = Z::from(constant.unsigned_abs());
        terms.iter().for_each(|&(factor, norm)| sum += norm * factor.unsigned_abs());
        within_limit(sum)
    }

    /// `‖u·v‖ ≤ √N·‖u‖·‖v‖`, taken to the next integer.
    fn product(&mut self, left: &Z, right: &Z) -> Result<Z, Error> {
        let product = left * right;
        within_limit((&product * &product * self.degree).floor_sqrt() + 1)
    }
}

fn within_limit(norm: Z) -> Result<Z, Error> {
    if norm.bits() > MAX_NORM_BITS {
        let reason = format!(
            "the program's signatures could exceed {MAX_NORM_BITS} bits a coefficient; \
             lower its degree or its coefficients"
        );
        return Err(Error::Unsupported { scheme: crate::NAME, reason });
    }
    Ok(norm)
}
