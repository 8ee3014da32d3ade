//! Single passes over coefficients.

use hs_lattice::packing;

use super::simd::kernel;

kernel! {
    /// Does what [`packing::unpack_into`] does, and returns the [`extremes`] of `values`.
    pub(crate) fn unpack(lanes: L, bytes: &[u8], bits: u32, values: &mut [i64]) -> Option<[i64; 2]> {
        let (done, [least, greatest]) = lanes.unpack_front(bytes, bits, values);
        let rest = &mut values[done..];
        packing::unpack_into(&bytes[done / 8 * bits as usize..], bits, rest).ok()?;
        Some(widen([least, greatest], rest))
    }
}

kernel! {
    /// Divides each of `rest` by `2^log_base`, rounding to the nearest integer and a tie to the
    /// even one, and writes the remainders to `digits`.
    pub(crate) fn split_digit(_lanes: L, log_base: u32, rest: &mut [i64], digits: &mut [i64]) {
        let (below_half, mask) = ((1 << (log_base - 1)) - 1, (1 << log_base) - 1);
        // AVX2 shifts only unsigned words, so values are raised by `2^62` first.
        let shifted = |word: i64| (word as u64 >> log_base) as i64;
        for (rest, digit) in rest.iter_mut().zip(digits) {
            let nudge = below_half + (shifted(*rest) & 1);
            let raised = *rest + nudge + (1 << 62);
            (*rest, *digit) = (shifted(raised) - shifted(1 << 62), (raised & mask) - nudge);
        }
    }
}

kernel! {
    /// The least and the greatest of zero and `values`.
    pub(crate) fn extremes(_lanes: L, values: &[i64]) -> [i64; 2] {
        widen([0, 0], values)
    }
}

#[inline(always)]
fn widen([mut least, mut greatest]: [i64; 2], values: &[i64]) -> [i64; 2] {
    for &value in values {
        (least, greatest) = (value.min(least), value.max(greatest));
    }
    [least, greatest]
}

/// `sum + Σ valuesᵢ²`, or `u128::MAX` if that is larger.
#[inline]
pub(crate) fn squared_norm(sum: u128, values: &[i64]) -> u128 {
    values.iter().fold(sum, |sum, value| {
        let magnitude = u128::from(value.unsigned_abs());
        sum.saturating_add(magnitude * magnitude)
    })
}
