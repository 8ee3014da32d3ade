//! The arithmetic of [reading points](crate::decode), for eight at a time.

use super::field::{LANES, Lanes};
use crate::{
    Point,
    field::{Coordinate, R_SQUARED},
};

/// Does what [`convert`] does. It says no, too, if it cannot tell.
pub fn enter_curve<P: Point>(points: &mut [P; LANES], b: &P::Field) -> bool {
    // SAFETY: the features are detected first.
    super::is_available()
        && unsafe {
            match b.parts().len() {
                1 => convert::<P, 1>(points, b),
                _ => convert::<P, 2>(points, b),
            }
        }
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
