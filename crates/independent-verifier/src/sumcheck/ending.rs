//! "The end of every proof", as "Parts" has it.

use bls12_381::Scalar;

use super::{
    Signing, eq,
    replay::{Finished, Replay},
};
use crate::{
    Checked,
    curve::{G1, G2, equation},
    require,
};

/// What an argument leaves to show.
pub struct Ending {
    /// For the dataset, or for each piece of each table.
    pub readings: Vec<Reading>,
    pub openings: Vec<Opening>,
}

/// The weights of one signing's commitments.
pub struct Reading {
    pub signing: usize,
    /// Pairs `(s, c_s)`. Those of one strand add up.
    pub strands: Vec<(usize, Scalar)>,
    /// The coordinates that give the `L_j` of the signed blocks.
    pub block: Vec<Scalar>,
    /// The opening that its `M` enters.
    pub opening: usize,
    /// `ω_p`.
    pub weight: Scalar,
}

/// The vector under `O + Σ ω_p·M` is `y_g` at `r`.
pub struct Opening {
    /// A signing that has its key.
    pub signing: usize,
    /// `r`.
    pub place: Vec<Scalar>,
    /// `O`, in which each piece's has its weight.
    pub offset: G1,
    /// `ŷ_g`.
    pub value: Scalar,
}

impl Ending {
    /// That of a proof about one signing.
    pub fn single(strands: Vec<(usize, Scalar)>, block: Vec<Scalar>, opening: Opening) -> Self {
        let reading = Reading { signing: 0, strands, block, opening: 0, weight: Scalar::one() };
        Self { readings: vec![reading], openings: vec![opening] }
    }

    pub fn check(mut self, mut replay: Replay, signings: &[Signing]) -> Checked {
        // Steps 1 to 5.
        let mut sums = Vec::new();
        for _ in &self.readings {
            sums.push((replay.read_point()?, replay.read_point()?));
        }
        let Finished { e, masks, quotients } = replay.finish(self.openings.len())?;

        // Step 6.
        for (reading, (commitment, tag)) in self.readings.iter().zip(sums) {
            let Signing { layout, lhs, .. } = &signings[reading.signing];
            let weights: Vec<_> = (0..layout.blocks()).map(|j| eq(j, &reading.block)).collect();
            lhs.verify_grid(tag, commitment, &reading.strands, &weights)?;
            self.openings[reading.opening].offset += commitment * reading.weight;
        }

        // Step 7. `[h]₂` is entry 0 of the key's table, so `[τ_k]₂` is entry `k`.
        let count: usize = self.openings.iter().map(|opening| opening.place.len() + 1).sum();
        require(quotients.len() == count, "length")?;
        let mut rest = &quotients[..];
        for (opening, mask) in self.openings.iter().zip(masks) {
            let Signing { key, layout, .. } = &signings[opening.signing];
            let [_info, key] = key.body().tuple()?;
            let trapdoor = key.field("commitment")?;
            let (m, b) = (opening.place.len(), layout.key_variables);
            let own;
            (own, rest) = rest.split_at(m + 1);
            let mut right = vec![(own[m], trapdoor.g2_at(0)?)];
            for (k, r_k) in (1..).zip(&opening.place) {
                let tau = trapdoor.g2_at(b - m + k)?;
                right.push((own[k - 1], tau - G2::generator() * r_k));
            }
            let left = opening.offset * e + mask - G1::generator() * opening.value;
            equation(&[(left, G2::generator())], &right, "opening")?;
        }
        Ok(())
    }
}
