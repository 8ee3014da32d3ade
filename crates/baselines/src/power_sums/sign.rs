//! `Λᵢ = (z·v)·Hᵢ + Σ xᵢ^l·[z·w_l]₁`.

use hs_core::progress::Stage;
use hs_curve::{FixedBase, G1Affine, Scalar, SecretScalar, Weight, normalize, signed, traits::*};
use hs_lhs::{SecretKey, Tag, label};
use rayon::prelude::*;

/// The tags of `values` at the slots from `first` on. Secret scalars multiply in constant time.
/// The powers of the values, which are not secret, index tables of the points `[z·w_l]₁`.
pub(super) fn tags(key: &SecretKey, z: &SecretScalar, first: usize, values: &[i64]) -> Vec<Tag> {
    let bits = values.iter().map(|&value| Weight::from(value).bits()).max().unwrap_or(0);
    let table = |(l, w): (usize, &SecretScalar)| {
        let bits = bits.saturating_mul(l as u32 + 1).min(Weight::MAX_BITS);
        FixedBase::<G1Affine>::new(G1Affine::generator() * *(z * w), values.len(), bits)
    };
    let tables: Vec<_> = key.w().par_iter().enumerate().map(table).collect();
    let zv = z * key.v();

    let stage = Stage::start("signing", values.len() as u64);
    let share = values.len().div_ceil(rayon::current_num_threads()).clamp(1, 128);
    let batches = values.par_chunks(share).enumerate().flat_map_iter(|(batch, values)| {
        let slots = (first + batch * share..).take(values.len());
        let mut tags: Vec<_> = slots.map(|slot| label(slot) * *zv).collect();
        let mut powers = vec![Scalar::ONE; values.len()];
        for table in &tables {
            powers.iter_mut().zip(values).for_each(|(power, &value)| *power *= signed(value));
            let weights: Vec<_> = powers.iter().map(|&power| Weight::from(power)).collect();
            tags.iter_mut()
                .zip(table.multiply_vartime(&weights))
                .for_each(|(tag, term)| *tag += term);
        }
        stage.advance(values.len() as u64);
        normalize(&tags).into_iter().map(Tag)
    });
    batches.collect()
}
