//! Affine addition in batches.
//!
//! 1. Settle the sums with an identity or with opposite points, and sort the rest into chords and
//!    tangents.
//! 2. Invert the denominators of all their slopes at once, by the trick of Montgomery, "Speeding the
//!    Pollard and Elliptic Curve Methods of Factorization" (1987).
//! 3. With the slope `λ`, the sum is `x₃ = λ² − x₁ − x₂` and `y₃ = λ·(x₂ − x₃) − y₂`.
//!
//! Steps 2 and 3 take three field multiplications each, against eleven for a mixed Jacobian addition.

use hs_core::cpu::{self, Level};

use crate::{
    Point,
    field::{Coordinate, invert_all},
};
#[cfg(target_arch = "x86_64")]
use crate::{fma, ifma, ifma::prefetch};

/// Adds batches of points, and keeps its scratch space between them.
pub struct Adder<P: Point> {
    /// The indices of the sums of two points that differ, and of those that are equal.
    chords: Vec<usize>,
    tangents: Vec<usize>,
    /// `x₂ − x₁` for each chord and `2y` for each tangent, and then their inverses.
    denominators: Vec<P::Field>,
    /// The running products that inverting them needs.
    prefixes: Vec<P::Field>,
    #[cfg(target_arch = "x86_64")]
    lanes: (ifma::Scratch, fma::Scratch),
}

impl<P: Point> Default for Adder<P> {
    fn default() -> Self {
        Self {
            chords: vec![],
            tangents: vec![],
            denominators: vec![],
            prefixes: vec![],
            #[cfg(target_arch = "x86_64")]
            lanes: Default::default(),
        }
    }
}

impl<P: Point> Adder<P> {
    /// `sums[i] += terms[i]`, for any points: equal, opposite or the identity. Batches of about a
    /// thousand are fastest.
    pub fn add_assign_vartime(&mut self, sums: &mut [P], terms: &[P]) {
        self.add_at(cpu::level(), sums, terms);
    }

    fn add_at(&mut self, level: Level, sums: &mut [P], terms: &[P]) {
        self.classify(sums, terms);
        let is_done = match level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if ifma::is_available() => {
                ifma::add_chords(sums, terms, &self.chords, &mut self.lanes.0)
            }
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 | Level::Avx2 => {
                fma::add_chords(sums, terms, &self.chords, &mut self.lanes.1)
            }
            _ => false,
        };
        if is_done {
            self.chords.clear();
        }
        self.add_portably(sums, terms);
    }

    /// Step 1. Settles the sums that need no arithmetic, and lists the others.
    fn classify(&mut self, sums: &mut [P], terms: &[P]) {
        self.chords.clear();
        self.tangents.clear();
        for (index, (sum, term)) in sums.iter_mut().zip(terms).enumerate() {
            // Both curves have odd order, so only the identity has y = 0.
            let ((x1, y1), (x2, y2)) = (sum.xy(), term.xy());
            if y2.is_zero() {
                continue;
            } else if y1.is_zero() {
                *sum = *term;
            } else if !x1.equals(x2) {
                self.chords.push(index);
            } else if y1 == y2 {
                self.tangents.push(index);
            } else {
                *sum = P::identity();
            }
        }
    }

    fn add_portably(&mut self, sums: &mut [P], terms: &[P]) {
        // Step 2.
        self.denominators.clear();
        let runs = self.chords.iter().map(|&index| terms[index].xy().0.sub(sums[index].xy().0));
        self.denominators.extend(runs);
        let heights = self.tangents.iter().map(|&index| terms[index].xy().1);
        self.denominators.extend(heights.map(|y| y.add(y)));
        invert_all(&mut self.denominators, &mut self.prefixes);

        // Step 3. A tangent's slope is `3x²/2y`.
        let pending = self.chords.iter().chain(&self.tangents).zip(&self.denominators);
        for (k, (&index, inverse)) in pending.enumerate() {
            let ((x1, y1), (x2, y2)) = (sums[index].xy_mut(), terms[index].xy());
            let rise = if k < self.chords.len() {
                y2.sub(y1)
            } else {
                let square = x1.square();
                square.add(&square).add(&square)
            };
            let slope = rise.mul(inverse);
            *x1 = slope.square().sub(x1).sub(x2);
            *y1 = slope.mul(&x2.sub(x1)).sub(y2);
        }
    }
}

impl<P: Point> std::fmt::Debug for Adder<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Adder").finish_non_exhaustive()
    }
}

/// About how many additions in a batch cost as much as one Jacobian addition.
#[cfg_attr(not(target_arch = "x86_64"), allow(clippy::extra_unused_type_parameters))]
pub(crate) fn jacobian_cost<P: Point>() -> usize {
    #[cfg(target_arch = "x86_64")]
    if ifma::is_available() {
        return 6;
    } else if fma::serves::<P>() {
        return 4;
    }
    2
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
fn prefetch<T>(_value: &T) {}

/// Appends the picked points to `out`: `k` picks `points[k − 1]`, `−k` its negative, and 0 the
/// identity. The picks are scattered, so each is fetched some steps ahead.
pub(crate) fn gather<P: Point>(out: &mut Vec<P>, points: &[P], picks: &[i32]) {
    let picked = |pick: i32| points.get((pick.unsigned_abs() as usize).wrapping_sub(1));
    let first = out.len();
    out.extend(picks.iter().enumerate().map(|(index, &pick)| {
        if let Some(ahead) = picks.get(index + 16).and_then(|&pick| picked(pick)) {
            prefetch(ahead);
        }
        picked(pick).copied().unwrap_or_else(P::identity)
    }));
    for (point, _) in out[first..].iter_mut().zip(picks).filter(|(_, pick)| **pick < 0) {
        let (_, y) = point.xy_mut();
        *y = P::Field::default().sub(y);
    }
}

/// The affine forms of Jacobian points, with one inversion in all.
pub fn normalize<P: Point>(points: &[P::Curve]) -> Vec<P> {
    let finite = |point: &&P::Curve| !P::jacobian(point)[2].is_zero();
    let mut inverses: Vec<_> = points.iter().filter(finite).map(|p| *P::jacobian(p)[2]).collect();
    invert_all(&mut inverses, &mut Vec::new());

    let mut affine = vec![P::identity(); points.len()];
    let pairs = points.iter().zip(&mut affine).filter(|(point, _)| finite(point));
    for ((point, out), inverse) in pairs.zip(inverses) {
        let ([x, y, _], square) = (P::jacobian(point), inverse.square());
        let (out_x, out_y) = out.xy_mut();
        (*out_x, *out_y) = (x.mul(&square), y.mul(&square).mul(&inverse));
    }
    affine
}

#[cfg(test)]
mod tests {
    use blstrs::{G1Affine, G2Affine};
    use group::{Curve, Group};

    use super::*;

    fn matches_jacobian_addition<P: Point>() {
        let mut rng = hs_core::rng::seeded(1);
        let (a, b) = (P::Curve::random(&mut rng), P::Curve::random(&mut rng));
        let points = [a, b, -a, a.double(), a + b, a - b, b.double(), P::Curve::identity()];
        let (left, right): (Vec<_>, Vec<_>) =
            points.iter().flat_map(|&p| points.map(|q| (p, q))).unzip();

        let (firsts, terms) = (normalize::<P>(&left), normalize::<P>(&right));
        assert_eq!(firsts, left.iter().map(Curve::to_affine).collect::<Vec<_>>());
        let expected: Vec<_> = left.iter().zip(&right).map(|(&p, q)| (p + q).to_affine()).collect();
        let mut adder = Adder::default();
        // The lengths leave every remainder in a last group of lanes.
        for (level, len) in cpu::levels().flat_map(|level| (30..=64).map(move |len| (level, len))) {
            let mut sums = firsts[..len].to_vec();
            adder.add_at(level, &mut sums, &terms[..len]);
            assert_eq!(sums, expected[..len], "{level:?}");
        }
    }

    #[test]
    fn batches_match_jacobian_addition_in_every_special_case() {
        matches_jacobian_addition::<G1Affine>();
        matches_jacobian_addition::<G2Affine>();
    }
}
