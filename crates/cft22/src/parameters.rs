//! The sizes that follow from the limits.

use hs_core::{Error, Limit, Limits, Program};
use hs_fc::check_key_size;

/// From two values up, a higher degree would make the key too large anyway.
const MAX_DEGREE: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    /// `n`, the most values in a dataset.
    pub slots: usize,
    /// `d`, the highest degree of a program.
    pub degree: usize,
    /// `m`, the most outputs of a program.
    pub outputs: usize,
    /// `N = n^d`, the number of positions that a monomial can have.
    pub positions: usize,
}

impl Parameters {
    pub fn new(limits: &Limits) -> Result<Self, Error> {
        let (slots, degree, outputs) = (limits.max_values(), limits.degree(), limits.outputs());
        let (n, d, m) = (slots as f64, f64::from(degree), outputs as f64);
        let positions = n.powf(d);
        let (g1, g2) = (positions * (2.0 * m + 1.0), positions * m + n * d);
        let blame = match degree {
            3.. => Limit::Degree,
            _ if m > positions => Limit::Outputs,
            _ => Limit::Values,
        };
        check_key_size(g1, g2, slots, degree as usize, blame)?;
        if degree > MAX_DEGREE {
            let reason = format!("cft22 goes up to {MAX_DEGREE}");
            return Err(Error::Unattainable { limit: Limit::Degree, reason });
        }
        Ok(Self { slots, degree: degree as usize, outputs, positions: slots.pow(degree) })
    }

    /// `n^δ`: the positions of degree `δ`, and the stride of factor `δ` within a position.
    pub fn stride(&self, degree: usize) -> usize {
        self.slots.pow(degree as u32)
    }

    /// The points in each output's part of the opening key: `j` from 2 to `2N`, less `N + 1`.
    pub fn cross_terms(&self) -> usize {
        2 * self.positions - 2
    }

    pub fn admit(&self, program: &Program) -> Result<(), Error> {
        Limit::Degree.check(program.degree().into(), self.degree as u64)?;
        Limit::Outputs.check(program.outputs().len() as u64, self.outputs as u64)
    }
}
