//! Each fast path against a plain computation.

use hs_core::{BigInt, Limits, Program, Scheme, program::Builder, rng, wire::Bytes};
use qfall_math::{
    integer::{MatZ, PolyOverZ},
    traits::{Evaluate, GetCoefficient, MatrixSetEntry, SetCoefficient},
};

use super::{Fixture, coefficients, random_integer, random_poly, recode};
use crate::{
    NormBounds, Ring, Signature,
    coset::Reciprocal,
    flint::{Integer, Poly, Z},
    ideal::{Generator, Ideal, resultant},
};

fn to_qfall(s: &Poly) -> PolyOverZ {
    let mut poly = PolyOverZ::default();
    (0..s.degree()).for_each(|i| poly.set_coeff(i as u64, s.coefficient(i)).unwrap());
    poly
}

#[test]
fn products_match_qfall() {
    let mut rng = rng::seeded(1);
    for (n, bits) in [(1, 70), (2, 3), (16, 62), (16, 64), (64, 25), (64, 200), (512, 34)] {
        let (u, v) = (random_poly(n, bits, &mut rng), random_poly(n, 40, &mut rng));
        for (u, v) in [(&u, &v), (&u, &u), (&u, &Poly::zero(n))] {
            let full = to_qfall(u) * to_qfall(v);
            let at = |i: usize| -> Z { full.get_coeff(i as u64).unwrap() };
            let expected: Vec<Z> = (0..n).map(|i| at(i) - at(i + n)).collect();
            assert_eq!(coefficients(&u.product(v)), expected);
        }
    }
}

#[test]
fn words_at_the_edge_of_flints_inline_range_keep_their_values() {
    let words = [i64::MIN, -(1 << 62), 1 - (1 << 62), 0, (1 << 62) - 1, 1 << 62, i64::MAX];
    assert_eq!(coefficients(&Poly::from_words(&words).clone()), words.map(Z::from));
    for word in words {
        let mut sum = Poly::constant(1, word);
        sum.add_multiple(word, &Poly::constant(1, word));
        assert_eq!(sum.coefficient(0), Z::from_big(&(BigInt::from(word) * word + word)));
    }
}

#[test]
fn resultants_match_the_determinant_of_the_multiplication_matrix() {
    let mut rng = rng::seeded(2);
    for n in [2, 16, 32, 64, 128] {
        let g = random_poly(n, 8, &mut rng);
        let mut matrix = MatZ::new(n as u64, n as u64);
        for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
            let entry = g.coefficient(j) * if i + j < n { 1 } else { -1 };
            matrix.set_entry(i as u64, ((i + j) % n) as u64, entry).unwrap();
        }
        assert_eq!(resultant(g), matrix.det().unwrap());
    }
}

#[test]
fn a_generator_vanishes_at_its_root_and_divides_its_resultant() {
    for ring in Ring::all() {
        let mut rng = rng::seeded(3);
        let (g, (ideal, cofactor)) = std::iter::repeat_with(|| {
            let g = Generator::draw(ring, &ring.fft(), &mut rng)?;
            Some((g.to_poly(), Ideal::generated_by(ring, &g).ok()?))
        })
        .flatten()
        .next()
        .unwrap();
        let product = coefficients(&g.product(&cofactor));
        assert!(product[0] == *ideal.prime() && product[1..].iter().all(Z::is_zero));
        let value: Z = to_qfall(&g).evaluate(ideal.root());
        assert!((value % ideal.prime()).is_zero());
        assert!(ideal.prime().bits() <= ring.max_prime_bits());
    }
}

#[test]
fn fixed_point_fractions_match_exact_reduction() {
    let mut rng = rng::seeded(4);
    for bits in [64, 65, 155, 1024, 12_700] {
        let modulus = Z::ONE.shifted_left(bits) - random_integer(bits - 1, &mut rng).abs();
        let w = random_poly(16, bits + 5, &mut rng);
        let reciprocal = Reciprocal::new(&w, &modulus);
        for h in [Z::ZERO, Z::ONE, &modulus - 1, random_integer(bits, &mut rng).abs()] {
            for (w, &found) in coefficients(&w).iter().zip(&*reciprocal.fractions(h.clone())) {
                let exact = (&h * w % &modulus).shifted_left(64).div_floor(&modulus);
                let exact = exact.into_limbs(1)[0] as i64 as f64;
                assert!((found * 2f64.powi(64) - exact).abs() <= 1.0, "{bits} bits");
            }
        }
    }
}

#[test]
fn signatures_pack_at_their_fewest_bits_and_read_back() {
    let (ring, mut rng) = (Ring::try_from(16).unwrap(), rng::seeded(5));
    for bits in 1..=200 {
        let edge = Z::ONE.shifted_left(bits - 1);
        for extreme in [&edge * -1, &edge - 1] {
            let mut expected = coefficients(&random_poly(16, bits, &mut rng));
            expected[bits as usize % 16] = extreme;
            let packed = Signature::pack(&Poly::from_integers(expected.clone()));
            assert_eq!(recode::<Bytes>(&packed).unwrap().0.len() as u64, 2 * bits);
            assert_eq!(coefficients(&packed.unpack(ring, bits).unwrap()), expected);
        }
    }
}

#[test]
fn the_norm_bounds_are_the_documented_ones() {
    let fresh: Vec<u64> = Ring::all().map(Ring::fresh_bound).collect();
    assert_eq!(fresh, [73893, 957426, 12205727, 153633517, 1913996524, 23643707224]);

    let mut b = Builder::new();
    let (x, y) = (b.input(0), b.input(1));
    let sum = b.linear([(3, x), (-2, y)], -7);
    let product = b.mul(sum, y);
    let program = b.build([sum, product]).unwrap();
    let NormBounds(bounds) =
        NormBounds::new(Ring::try_from(16).unwrap(), &Limits::new(2, 0..=1), &program).unwrap();
    assert_eq!(bounds, [5 * fresh[0] + 7, 4 * (5 * fresh[0] + 7) * fresh[0] + 1]);
}

#[test]
fn long_sums_split_across_threads_give_the_plain_sum() {
    let values: Vec<i64> = (0..700).map(|i| i * 37 % 256).collect();
    let Fixture { scheme, keys, .. } = Fixture::with_limits(32, Limits::new(700, -255..=255));
    let signed = scheme.sign(&keys.signing, b"long", &values, &mut rng::seeded(6)).unwrap();
    let mut b = Builder::new();
    let x: Vec<_> = (0..700).map(|i| b.input(i)).collect();
    let terms: Vec<_> = (1..700).map(|i| (i as i64 - 350, b.mul(x[i - 1], x[i]))).collect();
    let sum = b.linear(terms, 11);
    let program = b.build([sum]).unwrap();

    let unpack = |s: &Signature| s.unpack(scheme.ring, 64).unwrap();
    let s: Vec<Poly> = signed.signatures().iter().map(unpack).collect();
    let mut expected = Poly::constant(32, 11);
    (1..700).for_each(|i| expected.add_multiple(i as i64 - 350, &s[i - 1].product(&s[i])));

    let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
    assert_eq!(proof.witness().0, [Signature::pack(&expected)]);
    scheme.verify(&keys.verifying, signed.id(), &program, &result, &proof).unwrap();
}

#[test]
fn degree_three_and_wide_results_verify() {
    let mut b = Builder::new();
    let x: Vec<_> = (0..4).map(|i| b.input(i)).collect();
    let cubes: Vec<_> = x.iter().map(|&x| b.pow(x, 3)).collect();
    let (sum, constant, zero) = (b.sum(cubes), b.constant(-5), b.sub(x[0], x[0]));
    let scaled = b.linear([(i64::MIN, sum)], i64::MAX);
    let wide = b.scale(i64::MAX, scaled);
    let program: Program = b.build([sum, wide, constant, zero, x[1]]).unwrap();
    for ring_degree in [32, 64, 128] {
        let fixture = Fixture::new(ring_degree);
        let (result, witness) = fixture.eval(&program).unwrap();
        assert_eq!(result[0], BigInt::from(7 * 7 * 7 - 200 * 200 * 200 + 255 * 255 * 255));
        assert!(result[1].bits() > 128);
        fixture.verify(&program, &result, &witness).unwrap();
    }
}
