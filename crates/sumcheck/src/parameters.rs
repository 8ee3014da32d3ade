//! The sizes that follow from a key's limits and a dataset's length.

use hs_core::{Error, Limit, Limits};

/// A block has at most `2^14` rows, unless there would be too many blocks. An opening costs the
/// server a multiplication per row of a block, and a block costs the verifier one in G2.
const USUAL_VARIABLES: usize = 14;
/// At most `2^10` blocks keep the verifying key under 250 kB.
const MAX_BLOCK_VARIABLES: usize = 10;
/// The evaluation key is then 200 MB.
const MAX_VALUES: usize = 1 << 30;

/// The fewest variables whose points number at least `count`.
pub(crate) fn variables_for(count: usize) -> usize {
    (usize::BITS - count.saturating_sub(1).leading_zeros()) as usize
}

/// How a vector is cut into blocks. An entry's low bits are its place, and the rest its block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// `b`: a block has `2^b` places.
    pub variables: usize,
    /// The length of the vector.
    pub rows: usize,
}

impl Layout {
    /// The layout of the longest dataset that a key with these limits signs.
    pub fn of_key(limits: &Limits) -> Result<Self, Error> {
        let rows = limits.max_values();
        if rows > MAX_VALUES {
            let reason = format!("sumcheck goes up to {MAX_VALUES}");
            return Err(Error::Unattainable { limit: Limit::Values, reason });
        }
        let usual = variables_for(rows.max(limits.width())).min(USUAL_VARIABLES);
        let least = variables_for(rows).saturating_sub(MAX_BLOCK_VARIABLES);
        Ok(Self { variables: usual.max(least), rows })
    }

    /// The layout of `rows` entries under this key: one block that just holds them, if they fit.
    pub fn fitted(self, rows: usize) -> Self {
        Self { variables: self.variables.min(variables_for(rows)), rows }
    }

    /// The places in a block.
    pub fn block_len(self) -> usize {
        1 << self.variables
    }

    /// The number of blocks, the last of which may be part padding.
    pub fn blocks(self) -> usize {
        self.rows.div_ceil(self.block_len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_grow_only_to_keep_their_number_down() {
        let shape = |rows| {
            let layout = Layout::of_key(&Limits::new(rows, 0..=1))?;
            Ok::<_, Error>((layout.variables, layout.blocks()))
        };
        let sizes = [1, 20, 1 << 14, 100_000, 1 << 24, (1 << 24) + 1, MAX_VALUES];
        let expected = [(1, 1), (5, 1), (14, 1), (14, 7), (14, 1024), (15, 513), (20, 1024)];
        assert_eq!(sizes.map(|rows| shape(rows).unwrap()), expected);
        assert!(matches!(shape(MAX_VALUES + 1), Err(Error::Unattainable { .. })));
    }
}
