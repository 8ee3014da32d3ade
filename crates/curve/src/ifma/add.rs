//! Steps 2 and 3 of [batch-affine addition](crate::affine), for eight chords at a time.
//!
//! It makes the same six multiplications for each addition, and each serves eight.

use super::{
    field::{LANES, Lanes},
    is_available,
};
use crate::{
    Point,
    field::{Coordinate, invert_all},
};

/// For each group of eight, its denominators and the product of all before them.
#[derive(Default)]
pub struct Scratch {
    g1: Vec<[Lanes<1>; 2]>,
    g2: Vec<[Lanes<2>; 2]>,
}

/// `sums[i] += terms[i]` at each of the distinct `indices`, where the two points must be finite and
/// differ in `x`. Returns whether it could, and otherwise does nothing.
pub fn add_chords<P: Point>(
    sums: &mut [P],
    terms: &[P],
    indices: &[usize],
    scratch: &mut Scratch,
) -> bool {
    if indices.len() < LANES || !is_available() {
        return false;
    }
    // SAFETY: the features were just detected.
    unsafe {
        match P::Field::default().parts().len() {
            1 => add(sums, terms, indices, &mut scratch.g1),
            _ => add(sums, terms, indices, &mut scratch.g2),
        }
    }
    true
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn add<P: Point, const K: usize>(
    sums: &mut [P],
    terms: &[P],
    indices: &[usize],
    scratch: &mut Vec<[Lanes<K>; 2]>,
) {
    // The last group is filled with repeats, which compute and store the same sum again.
    let groups = indices.chunks(LANES).map(|group| -> [usize; LANES] {
        std::array::from_fn(|lane| group[lane.min(group.len() - 1)])
    });
    let x = |points: &[P], group: [usize; LANES]| Lanes::<K>::load(group.map(|i| points[i].xy().0));
    let y = |points: &[P], group: [usize; LANES]| Lanes::<K>::load(group.map(|i| points[i].xy().1));

    // Step 2. Each lane is a chain of Montgomery's trick. Any non-zero start will do, since it cancels.
    let mut start = P::Field::default();
    start.parts_mut()[0].l[0] = 1;
    let mut product = Lanes::<K>::load([&start; LANES]);
    scratch.clear();
    for group in groups.clone() {
        let run = x(terms, group).sub(&x(sums, group));
        scratch.push([run, product]);
        product = product.mul(&run);
    }
    let mut inverses = product.store::<P::Field>();
    invert_all(&mut inverses, &mut Vec::with_capacity(LANES));
    let mut inverse = Lanes::<K>::load(inverses.each_ref());

    // Step 3, from the last group back. `inverse` is that of the product up to and with this
    // group, so times `before` it is the inverse of this group's own `run`.
    for (group, [run, before]) in groups.zip(&*scratch).rev() {
        let (x2, y2) = (x(terms, group), y(terms, group));
        let slope = y2.sub(&y(sums, group)).mul(&inverse.mul(before));
        inverse = inverse.mul(run);
        let x3 = slope.square().sub(&x2).sub(&x2.sub(run));
        let y3 = slope.mul(&x2.sub(&x3)).sub(&y2);
        for ((index, x3), y3) in group.into_iter().zip(x3.store()).zip(y3.store()) {
            let (x, y) = sums[index].xy_mut();
            (*x, *y) = (x3, y3);
        }
    }
}
