//! The fractional part of `h/g`, for an integer `h`.

use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::flint::{Integer, Poly, Z};

/// The coefficients of `1/g = w/pq` modulo 1, in fixed point with 128 more bits than `pq`.
///
/// Multiplying one by `h < pq` gives `(h·w mod pq)/pq` to within 2⁻¹¹⁶. Only three columns of that
/// product reach the leading bits of the fraction, so it takes linear time and no division.
pub(crate) struct Reciprocal {
    /// The limbs of `pq`. Each coefficient has two more, most significant first.
    len: usize,
    limbs: Zeroizing<Vec<u64>>,
}

impl Reciprocal {
    pub fn new(w: &Poly, modulus: &Z) -> Self {
        let len = modulus.bits().div_ceil(64) as usize;
        let mut limbs = Zeroizing::new(vec![0; w.degree() * (len + 2)]);
        limbs.par_chunks_mut(len + 2).enumerate().with_min_len(64).for_each(|(i, row)| {
            let scaled = (w.coefficient(i) % modulus).shifted_left(64 * row.len() as u64);
            row.copy_from_slice(&Zeroizing::new(scaled.div_floor(modulus).into_limbs(row.len())));
            row.reverse();
        });
        Self { len, limbs }
    }

    /// The coefficients of `h/g`, reduced to `[−1/2, 1/2]`, for `0 ≤ h < pq`.
    pub fn fractions(&self, h: Z) -> Zeroizing<Vec<f64>> {
        let h = Zeroizing::new(h.into_limbs(self.len));
        let fraction = |row: &[u64]| {
            let (mut high, mut middle, mut low) = (0_u64, 0_u128, 0_u128);
            for (&h, w) in h.iter().zip(row.windows(3)) {
                high = high.wrapping_add(h.wrapping_mul(w[0]));
                middle = middle.wrapping_add(u128::from(h) * u128::from(w[1]));
                low += (u128::from(h) * u128::from(w[2])) >> 64;
            }
            let leading = high.wrapping_add((middle.wrapping_add(low) >> 64) as u64);
            leading as i64 as f64 / (1_u128 << 64) as f64
        };
        Zeroizing::new(self.limbs.chunks_exact(self.len + 2).map(fraction).collect())
    }
}
