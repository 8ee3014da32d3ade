//! The BLS12-381 kernels.

use std::hint::black_box;

use blst::MultiPoint;
use blstrs::{G1Affine, G1Projective, G2Affine, Gt, Scalar};
use ff::Field;
use group::{Curve, CurveAffine, Group};
use hs_core::rng::{Rng, Seed, seeded};
use hs_curve::{Adder, FixedBase, PairingCheck, Point, PointTable, Weight, msm_vartime, normalize};

use super::{Kernels, Side};

const POINTS: usize = 100_000;

pub(super) fn run(kernels: &mut Kernels) {
    kernels.pair("G1 fixed-base batch, 100,000 points", Some(12.0), fixed_base::<G1Affine>);
    kernels.pair("G2 fixed-base batch, 100,000 points", Some(9.0), fixed_base::<G2Affine>);
    kernels.pair("Inversions to normalise 1,000 G1 points", None, inversions);
    kernels.pair("G1 MSM, 100,000 points, 16-bit scalars", Some(8.0), short_msm);
    kernels.pair("The same G1 MSM, beside 255-bit scalars", None, short_beside_full_msm);
    kernels.pair("G1 additions in a batch of 1,000", None, additions);
    kernels.pair("Pairing check, 5 equations of 2 terms", None, pairing_check);
}

fn scalars(count: usize) -> Vec<Scalar> {
    let mut rng = seeded(1);
    (0..count).map(|_| Scalar::random(&mut rng)).collect()
}

fn multiples<P: Point>(scalars: &[Scalar]) -> PointTable<P> {
    let base = FixedBase::generator(scalars.len());
    base.table_vartime(scalars.len(), |start| scalars[start..].iter().copied())
}

fn projective(count: usize) -> (Vec<G1Affine>, Vec<G1Projective>) {
    let points = multiples::<G1Affine>(&scalars(count)).points().expect("the table is sound");
    let projective = points.iter().map(G1Affine::to_curve).collect();
    (points, projective)
}

/// The tuned side also pays for its table, and for affine, encoded output.
fn fixed_base<P: Point>() -> (Side, Side) {
    let scalars = scalars(POINTS);
    let sample = &scalars[..100];
    let products = || sample.iter().map(|s| P::generator() * s).collect::<Vec<_>>();
    let table = multiples::<P>(sample).points().expect("the table is sound");
    assert_eq!(table, normalize::<P>(&products()));
    (
        Side::time("FixedBase::table_vartime", POINTS, || multiples::<P>(&scalars)),
        Side::time("blst's multiplication", sample.len(), products),
    )
}

fn inversions() -> (Side, Side) {
    let points: Vec<_> = projective(1000).1.iter().map(Group::double).collect();
    let separate = || points.iter().map(Curve::to_affine).collect::<Vec<_>>();
    assert_eq!(normalize::<G1Affine>(&points), separate());
    (
        Side::time("normalize", points.len(), || normalize::<G1Affine>(&points)),
        Side::time("blstrs's to_affine", points.len(), separate),
    )
}

/// blst skips the zero digits of a short scalar, so `multi_exp` too is far faster on these.
fn short_msm() -> (Side, Side) {
    msm(&short_scalars(), "blstrs's multi_exp")
}

fn short_beside_full_msm() -> (Side, Side) {
    msm(&scalars(POINTS), "blstrs's multi_exp on 255-bit scalars")
}

fn short_scalars() -> Vec<Scalar> {
    let mut rng = seeded(2);
    (0..POINTS).map(|_| Scalar::from(rng.next_u64() >> 48)).collect()
}

fn msm(for_library: &[Scalar], name: &str) -> (Side, Side) {
    let ((affine, projective), short) = (projective(POINTS), short_scalars());
    let tuned =
        || msm_vartime(&affine, &short.iter().map(|&s| Weight::from(s)).collect::<Vec<_>>());
    assert_eq!(tuned(), G1Projective::multi_exp(&projective, &short));
    let library = || G1Projective::multi_exp(&projective, for_library);
    (Side::time("msm_vartime", POINTS, tuned), Side::time(name, POINTS, library))
}

fn additions() -> (Side, Side) {
    let terms = projective(1000).0;
    let raw: Vec<_> = terms.iter().map(|point| *point.as_ref()).collect();
    let (mut sums, mut adder) = (vec![G1Affine::generator(); terms.len()], Adder::default());
    (
        Side::time("Adder", terms.len(), || adder.add_assign_vartime(&mut sums, &terms)),
        Side::time("blst's bulk addition", raw.len(), || raw.add()),
    )
}

/// `e([a]₁, [b]₂) = e([a·b]₁, [1]₂)`, five times.
fn pairing_check() -> (Side, Side) {
    let (g1, g2) = (G1Affine::generator(), G2Affine::generator());
    let equation = |s: &[Scalar]| [(g1 * s[0], (g2 * s[1]).to_affine()), (-g1 * (s[0] * s[1]), g2)];
    let equations: Vec<_> = scalars(10).chunks(2).map(equation).collect();
    let joined = || {
        let mut check = PairingCheck::new(&Seed::derive("benchmark", &[]));
        black_box(&equations).iter().for_each(|&terms| check.equation(terms));
        assert!(check.holds());
    };
    let separate = || {
        for terms in black_box(&equations) {
            let sum: Gt = terms.iter().map(|(p, q)| blstrs::pairing(&p.to_affine(), q)).sum();
            assert!(bool::from(sum.is_identity()));
        }
    };
    (Side::time("PairingCheck", 1, joined), Side::time("blstrs's pairing", 1, separate))
}
