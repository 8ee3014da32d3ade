//! Points of G1, with coordinates in eight limbs of 48 bits. That makes `2^384` the divisor of a
//! product, as it is for blst, so moving them in and out only regroups bits.
//!
//! In every product one factor is balanced and the other has limbs within `2^48`. A column is then
//! at most `8·(2^95 + 2^94)`, of the `2^99` that are allowed.

use blst::blst_fp;

use super::{
    is_available,
    limbs::{Limbs, Prime, balanced},
};
use crate::{
    LANES, Point,
    field::{Coordinate, MODULUS, R_SQUARED, invert_all},
};

const P: Prime<8, 48> = Prime::new(&MODULUS, 0x89f3_fffc_fffc_fffd);

type Lanes = Limbs<8, 48>;

/// Below this many chords, the sixteen chains cost more to invert than the lanes save.
const FEWEST_CHORDS: usize = 28;

/// For each group of sixteen, its denominators and the product of all before them.
#[derive(Default)]
pub struct Scratch(Vec<[Lanes; 2]>);

/// Whether these kernels can run here, on such points.
pub fn serves<P: Point>() -> bool {
    P::Field::default().parts().len() == 1 && is_available()
}

/// `sums[i] += terms[i]` at each of the distinct `indices`, where the two points must be finite and
/// differ in `x`. Returns whether it could, and otherwise does nothing.
pub fn add_chords<P: Point>(
    sums: &mut [P],
    terms: &[P],
    indices: &[usize],
    scratch: &mut Scratch,
) -> bool {
    let can = indices.len() >= FEWEST_CHORDS && serves::<P>();
    if can {
        // SAFETY: the features were just detected.
        unsafe { add(sums, terms, indices, &mut scratch.0) };
    }
    can
}

/// Takes coordinates below `p` into Montgomery form, and says whether all the points are on the
/// curve. It says no, too, if it cannot tell.
pub fn enter_curve<P: Point>(points: &mut [P; LANES], b: &P::Field) -> bool {
    // SAFETY: the features are detected first.
    serves::<P>() && unsafe { enter(points, &b.parts()[0]) }
}

/// The `x` of the points at these indices, or their `y`.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
fn load<P: Point, const Y: bool>(points: &[P], indices: &[usize; LANES]) -> Lanes {
    let mut numbers = [&MODULUS; LANES];
    for lane in 0..LANES {
        let (x, y) = points[indices[lane]].xy();
        numbers[lane] = &(if Y { y } else { x }).parts()[0].l;
    }
    Lanes::load(numbers)
}

/// Sets the points at these indices to canonical coordinates.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
fn store<P: Point>(points: &mut [P], indices: &[usize; LANES], x: &Lanes, y: &Lanes) {
    let (x, y) = (x.store(), y.store());
    for lane in 0..LANES {
        let (out_x, out_y) = points[indices[lane]].xy_mut();
        (out_x.parts_mut()[0].l, out_y.parts_mut()[0].l) = (x[lane], y[lane]);
    }
}

/// Steps 2 and 3 of [batch-affine addition](crate::affine).
#[target_feature(enable = "avx2,fma")]
fn add<P: Point>(sums: &mut [P], terms: &[P], indices: &[usize], scratch: &mut Vec<[Lanes; 2]>) {
    // A short last group repeats a chord, and so stores the same sum again.
    let (whole, rest) = indices.as_chunks::<LANES>();
    let last = rest.first().map(|first| std::array::from_fn(|i| *rest.get(i).unwrap_or(first)));
    let groups = whole.iter().chain(&last);

    // Step 2, with a chain of Montgomery's trick in each lane. Its start cancels.
    let mut product = Lanes::splat(&balanced::<8, 48>(&R_SQUARED.l));
    scratch.clear();
    for group in groups.clone() {
        let run = load::<P, false>(terms, group).sub(&load::<P, false>(sums, group));
        scratch.push([run, product]);
        product = product.mul(&run, &P);
    }
    let mut inverses = product.canonical(&P).store().map(|l| blst_fp { l });
    invert_all(&mut inverses, &mut Vec::with_capacity(LANES));
    let mut inverse = Lanes::load(inverses.each_ref().map(|inverse| &inverse.l));
    inverse.shrink(&P);

    // Step 3, from the last group back.
    for (group, [run, before]) in groups.rev().zip(scratch.iter().rev()) {
        let (x2, y2) = (load::<P, false>(terms, group), load::<P, true>(terms, group));
        let rise = y2.sub(&load::<P, true>(sums, group));
        let slope = rise.mul(&inverse.mul(before, &P), &P);
        inverse = inverse.mul(run, &P);
        let x3 = slope.mul(&slope, &P).sub(&x2).sub(&x2).add(run).canonical(&P);
        let y3 = slope.mul(&x2.sub(&x3), &P).sub(&y2).canonical(&P);
        store(sums, group, &x3, &y3);
    }
}

#[target_feature(enable = "avx2,fma")]
fn enter<P: Point>(points: &mut [P; LANES], b: &blst_fp) -> bool {
    let (all, factor) = (std::array::from_fn(|i| i), balanced::<8, 48>(&R_SQUARED.l));
    let x = load::<P, false>(points, &all).mul(&Lanes::splat(&factor), &P);
    let y = load::<P, true>(points, &all).mul(&Lanes::splat(&factor), &P);
    store(points, &all, &x.canonical(&P), &y.canonical(&P));
    let constant = y.mul(&y, &P).sub(&x.mul(&x, &P).mul(&x, &P));
    constant.canonical(&P).store() == [b.l; LANES]
}

#[cfg(test)]
mod tests {
    use hs_core::rng::{Rng, seeded};

    use super::*;

    #[target_feature(enable = "avx2,fma")]
    fn matches_blst() {
        let (mut rng, zero) = (seeded(1), blst_fp::default());
        // As raw words: 0, 1, p − 1, and limbs that are all extreme, unsigned or balanced.
        let one = blst_fp { l: [1, 0, 0, 0, 0, 0] };
        let ones = blst_fp { l: [!0, !0, !0, !0, !0, (1 << 60) - 1] };
        let halves =
            blst_fp { l: [1 << 47, 1 << 31, 1 << 63 | 1 << 15, 1 << 47, 1 << 31, 1 << 15] };
        let edges = [zero, one, zero.sub(&one), ones, halves, zero.sub(&halves)];
        let mut element = || match edges.get(rng.next_u32() as usize % 9) {
            Some(&edge) => edge,
            None => blst_fp { l: [0, 0, 0, 0, 0, 4].map(|shift| rng.next_u64() >> shift) },
        };
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| [(); LANES].map(|()| element()));
            let [x, y, mut z] = [&a, &b, &c].map(|all| Lanes::load(all.each_ref().map(|e| &e.l)));
            z.shrink(&P);
            let found = [x.sub(&y), x.sub(&y).mul(&z, &P), z.mul(&z, &P).sub(&x).sub(&x).add(&y)];
            let found = found.map(|lanes| lanes.canonical(&P).store::<6>());
            for i in 0..LANES {
                let (a, b, c) = (&a[i], &b[i], &c[i]);
                let plain = [a.sub(b), a.sub(b).mul(c), c.square().sub(a).sub(a).add(b)];
                assert_eq!(found.map(|numbers| numbers[i]), plain.map(|element| element.l));
            }
        }
    }

    #[test]
    fn lanes_match_blst_where_the_cpu_has_them() {
        if is_available() {
            // SAFETY: the features were just detected.
            unsafe { matches_blst() };
        }
    }
}
