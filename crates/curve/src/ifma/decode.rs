//! Reading uncompressed points.

use blst::blst_fp;

use super::field::{LANES, Lanes};
use crate::{Point, field::Coordinate};

/// `2^768 mod p`, a product with which takes an integer into Montgomery form.
const R_SQUARED: blst_fp = blst_fp {
    l: [
        0xf4df_1f34_1c34_1746,
        0x0a76_e6a6_09d1_04f1,
        0x8de5_476c_4c95_b6d5,
        0x67eb_88a9_939d_83c0,
        0x9a79_3e85_b519_952d,
        0x1198_8fe5_92ca_e3aa,
    ],
};
/// The top word of `p`. A top word below it means a reduced coordinate and no flag.
const P_TOP: u64 = 0x1a01_11ea_397f_e69a;

/// The eight points, if they are all plainly finite and on the curve `y² = x³ + b`.
/// Anything unusual is left to blst.
pub fn decode<P: Point>(encodings: [&[u8]; LANES], b: &P::Field) -> Option<[P; LANES]> {
    if !super::is_available() {
        return None;
    }
    let mut points = [P::identity(); LANES];
    for (point, bytes) in points.iter_mut().zip(encodings) {
        let (x, y) = point.xy_mut();
        // Big-endian throughout: the imaginary part comes first.
        let parts = x.parts_mut().iter_mut().rev().chain(y.parts_mut().iter_mut().rev());
        for (part, bytes) in parts.zip(bytes.as_chunks::<48>().0) {
            let words = bytes.as_chunks::<8>().0;
            part.l = std::array::from_fn(|i| u64::from_be_bytes(words[5 - i]));
            if part.l[5] >= P_TOP {
                return None;
            }
        }
        // blst refuses (0, ±2), which is on the curve.
        if point.xy().0.is_zero() {
            return None;
        }
    }
    // SAFETY: the features were detected above.
    let on_curve = unsafe {
        match b.parts().len() {
            1 => convert::<P, 1>(&mut points, b),
            _ => convert::<P, 2>(&mut points, b),
        }
    };
    on_curve.then_some(points)
}

/// Takes the coordinates into Montgomery form, and says whether all are on the curve.
#[target_feature(enable = "avx512f,avx512ifma")]
fn convert<P: Point, const K: usize>(points: &mut [P; LANES], b: &P::Field) -> bool {
    let factor = Lanes::<1>::load([&R_SQUARED; LANES]);
    let x = Lanes::<K>::load(points.each_ref().map(|point| point.xy().0)).scale(&factor);
    let y = Lanes::<K>::load(points.each_ref().map(|point| point.xy().1)).scale(&factor);
    for ((point, x), y) in points.iter_mut().zip(x.store()).zip(y.store()) {
        let (out_x, out_y) = point.xy_mut();
        (*out_x, *out_y) = (x, y);
    }
    y.square().sub(&x.square().mul(&x)).equals(&Lanes::load([b; LANES]))
}
