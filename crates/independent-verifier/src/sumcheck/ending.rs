//! "The end of every proof".

use bls12_381::Scalar;

use super::{
    Layout, eq,
    replay::{Finished, Replay},
};
use crate::{
    Checked,
    curve::{G1, G2, equation},
    file::Item,
    lhs::Lhs,
    require,
};

/// What an argument leaves to show: the vector under `O + Σ c_s·L_j·M_{s,j}` is `y` at `r`.
pub struct Ending {
    /// For the dataset, or for each table.
    pub readings: Vec<Reading>,
    /// `r`.
    pub place: Vec<Scalar>,
    /// `O`.
    pub offset: G1,
    /// `ŷ`.
    pub value: Scalar,
}

/// The weights of one signing's commitments.
pub struct Reading {
    /// Pairs `(s, c_s)`. Those of one strand add up.
    pub strands: Vec<(usize, Scalar)>,
    /// The coordinates that give the `L_j` of the signed blocks.
    pub block: Vec<Scalar>,
}

impl Ending {
    /// `trapdoor` is the verifying key's table `commitment`.
    pub fn check(&self, mut replay: Replay, signings: &[(Layout, Lhs)], trapdoor: Item) -> Checked {
        // Steps 1 to 5.
        let mut sums = Vec::new();
        for _ in signings {
            sums.push((replay.read_point()?, replay.read_point()?));
        }
        let Finished { e, mask, quotients } = replay.finish()?;

        // Step 6.
        for (index, (layout, lhs)) in signings.iter().enumerate() {
            let ((commitment, tag), reading) = (sums[index], &self.readings[index]);
            let weights: Vec<_> = (0..layout.blocks()).map(|j| eq(j, &reading.block)).collect();
            lhs.verify_grid(tag, commitment, &reading.strands, &weights)?;
        }

        // Step 7. `[h]₂` is entry 0 of the table, so `[τ_k]₂` is entry `k`.
        let (m, b) = (self.place.len(), signings[0].0.key_variables);
        require(quotients.len() == m + 1, "length")?;
        let mut right = vec![(quotients[m], trapdoor.g2_at(0)?)];
        for (k, r_k) in (1..).zip(&self.place) {
            let tau = trapdoor.g2_at(b - m + k)?;
            right.push((quotients[k - 1], tau - G2::generator() * r_k));
        }
        let commitment: G1 = sums.iter().map(|(commitment, _tag)| commitment).sum();
        let left = (commitment + self.offset) * e + mask - G1::generator() * self.value;
        equation(&[(left, G2::generator())], &right, "opening")
    }
}
