//! Reading uncompressed points several at a time, where the CPU has lanes for it.

use hs_core::cpu::Level;

use crate::{
    LANES, Point,
    field::{Coordinate, MODULUS},
};
#[cfg(target_arch = "x86_64")]
use crate::{fma, ifma};

/// Fills `points`, if they are all plainly finite and on the curve `y² = x³ + b`, and there is a
/// kernel for them at this level. Anything else is left to blst.
pub(crate) fn decode<P: Point>(
    level: Level,
    encodings: [&[u8]; LANES],
    b: &P::Field,
    points: &mut [P; LANES],
) -> bool {
    let enter_curve: fn(&mut [P; LANES], &P::Field) -> bool = match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 if ifma::is_available() => {
            |points, b| points.as_chunks_mut().0.iter_mut().all(|eight| ifma::enter_curve(eight, b))
        }
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 | Level::Avx2 => fma::enter_curve,
        _ => |_, _| false,
    };
    level > Level::Portable && read_integers(encodings, points) && enter_curve(points, b)
}

/// Copies the coordinates as they are written, not yet in Montgomery form.
fn read_integers<P: Point>(encodings: [&[u8]; LANES], points: &mut [P; LANES]) -> bool {
    for (point, bytes) in points.iter_mut().zip(encodings) {
        let (x, y) = point.xy_mut();
        // Big-endian throughout: the imaginary part comes first.
        let parts = x.parts_mut().iter_mut().rev().chain(y.parts_mut().iter_mut().rev());
        for (part, bytes) in parts.zip(bytes.as_chunks::<48>().0) {
            let words = bytes.as_chunks::<8>().0;
            part.l = std::array::from_fn(|i| u64::from_be_bytes(words[5 - i]));
            // A top word below that of `p` means a reduced coordinate and no flag.
            if part.l[5] >= MODULUS[5] {
                return false;
            }
        }
        // blst refuses (0, ±2), which is on the curve.
        if point.xy().0.is_zero() {
            return false;
        }
    }
    true
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use blstrs::G1Affine;
    use group::CurveAffine;

    use super::*;

    /// A kernel that declined every point would pass the other tests, through blst.
    #[test]
    fn every_vector_level_reads_sound_points_itself() {
        let generator = G1Affine::generator();
        let ((x, y), encoding) =
            (crate::point::sealed::Coordinates::xy(&generator), generator.to_uncompressed());
        let b = y.square().sub(&x.square().mul(x));
        for level in hs_core::cpu::levels().skip(1) {
            let mut points = [G1Affine::identity(); LANES];
            assert!(decode(level, [&encoding[..]; LANES], &b, &mut points), "{level:?}");
            assert_eq!(points, [generator; LANES]);
        }
    }
}
