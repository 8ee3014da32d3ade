//! `σᵢ = s·(Hᵢ + xᵢ·U)`.

use hs_core::progress::Stage;
use hs_curve::{FixedBase, G1Affine, SecretScalar, Weight, normalize};
use hs_lhs::Tag;
use rayon::prelude::*;

use crate::labels::{BASE, Labels};

/// The signature on each value. The secret multiplies in constant time. The values, which are not
/// secret, index a table of the multiples of `U`.
pub(crate) fn signatures(secret: &SecretScalar, labels: &Labels, values: &[i64]) -> Vec<Tag> {
    let weights: Vec<_> = values.iter().map(|&value| Weight::from(value)).collect();
    let bits = weights.iter().map(Weight::bits).max().unwrap_or(0);
    let multiples = FixedBase::<G1Affine>::new((*BASE).into(), values.len(), bits);

    let stage = Stage::start("signing", values.len() as u64);
    let share = values.len().div_ceil(rayon::current_num_threads()).clamp(1, 128);
    let batches = weights.par_chunks(share).enumerate().flat_map_iter(|(batch, weights)| {
        let messages = (batch * share..).zip(multiples.multiply_vartime(weights));
        let signed: Vec<_> = messages.map(|(i, value)| (labels.at(i) + value) * **secret).collect();
        stage.advance(weights.len() as u64);
        normalize(&signed).into_iter().map(Tag)
    });
    batches.collect()
}
