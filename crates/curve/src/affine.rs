//! Affine addition in batches. One inversion serves the whole batch, which leaves about six field
//! multiplications per addition, against eleven for a mixed Jacobian one.

use crate::{
    Point,
    field::{Coordinate, invert_all},
};

/// Scratch space for batches of additions.
pub(crate) struct Adder<P: Point> {
    pending: Vec<(usize, bool)>,
    denominators: Vec<P::Field>,
    prefixes: Vec<P::Field>,
}

impl<P: Point> Adder<P> {
    pub fn new() -> Self {
        Self { pending: vec![], denominators: vec![], prefixes: vec![] }
    }

    /// `sums[i] += terms[i]`, for any points: equal, opposite or the identity.
    pub fn add_assign(&mut self, sums: &mut [P], terms: &[P]) {
        self.pending.clear();
        self.denominators.clear();
        for (index, (sum, term)) in sums.iter_mut().zip(terms).enumerate() {
            // Both curves have odd order, so only the identity has y = 0.
            let ((x1, y1), (x2, y2)) = (sum.xy(), term.xy());
            if y2.is_zero() {
                continue;
            }
            if y1.is_zero() {
                *sum = *term;
                continue;
            }
            let run = x2.sub(x1);
            if !run.is_zero() {
                self.pending.push((index, false));
                self.denominators.push(run);
            } else if y1 == y2 {
                self.pending.push((index, true));
                self.denominators.push(y1.add(y1));
            } else {
                *sum = P::identity();
            }
        }
        invert_all(&mut self.denominators, &mut self.prefixes);
        for (&(index, tangent), inverse) in self.pending.iter().zip(&self.denominators) {
            let ((x1, y1), (x2, y2)) = (sums[index].xy_mut(), terms[index].xy());
            let rise = if tangent {
                let square = x1.square();
                square.add(&square).add(&square)
            } else {
                y2.sub(y1)
            };
            let slope = rise.mul(inverse);
            *x1 = slope.square().sub(x1).sub(x2);
            *y1 = slope.mul(&x2.sub(x1)).sub(y2);
        }
    }
}

/// `point`, or its negative.
#[inline(always)]
pub(crate) fn with_sign<P: Point>(mut point: P, negative: bool) -> P {
    if negative {
        let (_, y) = point.xy_mut();
        *y = P::Field::default().sub(y);
    }
    point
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
        let points = [a, b, -a, a.double(), P::Curve::identity()];
        let (left, right): (Vec<_>, Vec<_>) =
            points.iter().flat_map(|&p| points.map(|q| (p, q))).unzip();

        let mut sums = normalize::<P>(&left);
        assert_eq!(sums, left.iter().map(Curve::to_affine).collect::<Vec<_>>());
        Adder::new().add_assign(&mut sums, &normalize::<P>(&right));
        let expected: Vec<_> = left.iter().zip(&right).map(|(&p, q)| (p + q).to_affine()).collect();
        assert_eq!(sums, expected);
    }

    #[test]
    fn batches_match_jacobian_addition_in_every_special_case() {
        matches_jacobian_addition::<G1Affine>();
        matches_jacobian_addition::<G2Affine>();
    }
}
