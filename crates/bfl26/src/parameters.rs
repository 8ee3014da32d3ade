//! The sizes that follow from the limits.

use hs_core::{Error, Limit, Limits};
use hs_fc::check_key_size;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    /// `n`: the most values, and at least `ℓ`, since a layer is the input of later ones.
    pub slots: usize,
    /// `ℓ`, the most wires in a layer.
    pub width: usize,
    /// `N = n²`, the number of positions that a term can have.
    pub positions: usize,
}

impl Parameters {
    pub fn new(limits: &Limits) -> Result<Self, Error> {
        let (slots, width) = (limits.max_values().max(limits.width()), limits.width());
        let (positions, wires) = ((slots as f64).powi(2), width as f64);
        let (g1, g2) = ((2.0 * wires + 1.0) * positions, wires * positions + slots as f64);
        let blame = if width > limits.max_values() { Limit::Width } else { Limit::Values };
        check_key_size(g1, g2, slots, 1, blame)?;
        Ok(Self { slots, width, positions: slots * slots })
    }

    /// The cross terms that the key holds for each wire: the powers of `α` from 2 to `2N`, less
    /// `N + 1`.
    pub fn cross_terms(&self) -> usize {
        2 * self.positions - 2
    }
}
