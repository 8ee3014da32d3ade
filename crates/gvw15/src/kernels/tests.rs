//! Each kernel, on each instruction set, against a plain version in 128-bit integers.

use hs_core::rng::Rng;

use super::*;
use crate::testing::stream;

/// Each is `1 mod 4096`. The middle two are the last to fit, and the first not to fit, 52-bit words.
fn primes() -> [u64; 4] {
    let prime = |q: &u64| primal_check::miller_rabin(*q);
    let below = |bits: u32| (1..).map(|i| (1 << bits) + 1 - 4096 * i).find(prime).unwrap();
    let above = (1..).map(|i| (1 << NARROW_BITS) + 1 + 4096 * i).find(prime).unwrap();
    [12289, below(NARROW_BITS), above, below(62)]
}

/// Entries of magnitude up to `bound`, a quarter of them at the extremes.
fn entries(rng: &mut impl Rng, len: usize, bound: i64) -> Vec<i64> {
    let mut entry = || match rng.next_u32() % 8 {
        0 => bound,
        1 => -bound,
        _ => (rng.next_u64() % (2 * bound as u64 + 1)) as i64 - bound,
    };
    (0..len).map(|_| entry()).collect()
}

fn schoolbook_dot(modulus: &Modulus, left: &[i64], right: &[i64], degree: usize) -> Vec<i64> {
    let mut sum = vec![0; degree];
    for (a, b) in left.chunks(degree).zip(right.chunks(degree)) {
        for (i, j) in (0..degree).flat_map(|i| (0..degree).map(move |j| (i, j))) {
            let sign = if i + j < degree { 1 } else { -1 };
            sum[(i + j) % degree] += i128::from(sign * modulus.mul(a[i], b[j]));
        }
    }
    sum.into_iter().map(|x| modulus.centre(x)).collect()
}

#[test]
fn transformed_dot_products_match_schoolbook_ones() {
    let mut rng = stream(1);
    for q in primes() {
        for (degree, terms) in [(4, 1), (16, 15), (32, 16), (64, 64), (128, 3), (512, 1), (1024, 1)]
        {
            let [left, right] = [(); 2].map(|()| entries(&mut rng, degree * terms, q as i64 - 1));
            let plain = Modulus::new(q, Simd::PORTABLE).unwrap();
            let expected = schoolbook_dot(&plain, &left, &right, degree);
            for simd in Simd::available() {
                let ntt = Ntt::new(degree, Modulus::new(q, simd).unwrap()).unwrap();
                let [a, b] = [&left, &right].map(|run| {
                    let mut slots = vec![0; run.len()];
                    for (from, to) in run.chunks(degree).zip(slots.chunks_mut(degree)) {
                        ntt.forward(from, to);
                    }
                    slots
                });
                let mut sum = vec![0; degree];
                ntt.dot(&a, &b, &mut sum);
                let (mut factor, mut slots) = (sum.clone(), vec![0; degree]);
                ntt.make_factor(&mut factor);
                ntt.forward(&expected, &mut slots);
                let [mut first, mut second] = [vec![0; degree], vec![0; degree]];
                ntt.dot(&factor, &a[..degree], &mut first);
                ntt.dot(&slots, &a[..degree], &mut second);
                assert_eq!(first, second, "{simd:?}, q = {q}, N = {degree}");
                ntt.inverse(&mut sum);
                assert_eq!(sum, expected, "{simd:?}, q = {q}, N = {degree}");
            }
        }
    }
}

#[test]
fn the_largest_slots_do_not_overflow_a_lazy_sum() {
    for (q, simd) in
        primes().into_iter().flat_map(|q| Simd::available().into_iter().map(move |s| (q, s)))
    {
        let modulus = Modulus::new(q, simd).unwrap();
        let ntt = Ntt::new(32, modulus).unwrap();
        // Every slot of a constant is that constant: the largest unsigned, then the largest centred.
        for constant in [-1, q as i64 / 2, q as i64 / 2 - 1] {
            let (mut polynomial, mut slots, mut sum) = ([0; 32], [0; 32], [0; 32]);
            polynomial[0] = constant;
            ntt.forward(&polynomial, &mut slots);
            ntt.dot(&slots.repeat(47), &slots.repeat(47), &mut sum);
            let expected = modulus.mul(47, modulus.mul(constant, constant));
            assert_eq!(sum, [expected; 32], "{simd:?}, q = {q}");
        }
    }
}

#[test]
fn scaled_sums_match_wide_integers() {
    let mut rng = stream(2);
    for q in primes() {
        let [mut sum, mut terms] = [(); 2].map(|()| entries(&mut rng, 203, q as i64 - 1));
        // Either side of where a centred residue wraps around.
        sum[..4].copy_from_slice(&[1, 1, -1, -1].map(|sign| sign * (q as i64 / 2)));
        terms[..4].copy_from_slice(&[0, 1, 0, -1]);
        for c in [0, 1, -1, 255, q as i64 / 2, i64::MIN] {
            for simd in Simd::available() {
                let (modulus, mut found) = (Modulus::new(q, simd).unwrap(), sum.clone());
                modulus.add_scaled(&mut found, c, &terms);
                for ((found, &sum), &term) in found.into_iter().zip(&sum).zip(&terms) {
                    assert_eq!(found, modulus.add(sum, modulus.mul(c, term)), "{simd:?}");
                }
            }
        }
    }
}

#[test]
fn integer_products_match_schoolbook_ones() {
    let (q, mut rng) = (2_601_023, stream(3));
    // Either side of what 16-bit entries and 32-bit sums hold, then the largest residues.
    let bounds = [(32767, 1), (32768, 1), (32767, 900), (32767, 32767), (q / 2, q / 2)];
    for (rows, inner, columns) in [(1, 1, 1), (17, 71, 65), (3, 720, 33), (16, 2, 128)] {
        for (a, b) in bounds {
            let mut left = entries(&mut rng, rows * inner, a);
            let mut right = entries(&mut rng, inner * columns, b);
            left[..inner].fill(a);
            right.iter_mut().step_by(columns).for_each(|entry| *entry = b);
            for simd in Simd::available() {
                let modulus = Modulus::new(q as u64, simd).unwrap();
                let mut product = vec![0; rows * columns];
                integer_product(&modulus, &left, &right, columns, &mut product);
                for (at, found) in product.into_iter().enumerate() {
                    let term =
                        |l| left[at / columns * inner + l] * right[l * columns + at % columns];
                    let sum: i64 = (0..inner).map(term).sum();
                    assert_eq!(found, modulus.centre(sum.into()), "{simd:?}, {a}, {b}");
                }
            }
        }
    }
}

#[test]
fn triangular_products_match_sums_in_index_order_bit_for_bit() {
    let (size, columns, mut rng) = (37, 35, stream(4));
    let mut reals = |len| entries(&mut rng, len, 1 << 40).into_iter().map(|x| x as f64 / 7.0);
    let lower: Vec<f64> = (reals(size * size).enumerate())
        .map(|(at, x)| if at % size <= at / size { x } else { 0.0 })
        .collect();
    let right: Vec<f64> = reals(size * columns).collect();
    for simd in Simd::available() {
        let mut product = vec![0.0; size * columns];
        lower_triangular_product(simd, &lower, &right, columns, &mut product);
        for (at, found) in product.into_iter().enumerate() {
            let term = |l| lower[at / columns * size + l] * right[l * columns + at % columns];
            assert_eq!(found, (0..size).map(term).sum::<f64>(), "{simd:?}");
        }
    }
}

#[test]
fn digits_are_centred_and_ties_leave_an_even_quotient() {
    let values: Vec<i64> = (-70..70).chain(entries(&mut stream(5), 99, 1 << 61)).collect();
    for (simd, log_base) in Simd::available().into_iter().flat_map(|s| [(s, 1), (s, 5)]) {
        let (mut rest, mut digits) = (values.clone(), vec![0; values.len()]);
        split_digit(simd, log_base, &mut rest, &mut digits);
        let half = 1 << (log_base - 1);
        for ((&value, rest), digit) in values.iter().zip(rest).zip(digits) {
            assert_eq!(value, rest * 2 * half + digit);
            assert!(digit.abs() < half || (digit.abs() == half && rest % 2 == 0));
        }
        let expected = [values.iter().min(), values.iter().max()].map(|x| *x.unwrap());
        assert_eq!(extremes(simd, &values), expected);
    }
}

#[test]
fn unusable_moduli_and_degrees_are_refused() {
    for q in [0, 1, 2, 4095, 12289 * 12289, (1 << 62) + 135] {
        assert!(Modulus::new(q, Simd::best()).is_none(), "{q}");
    }
    for degree in [0, 2, 12, 4096] {
        assert!(Ntt::new(degree, Modulus::new(12289, Simd::best()).unwrap()).is_none(), "{degree}");
    }
}

#[test]
fn unpacking_matches_the_plain_reader_at_every_width() {
    let mut rng = stream(6);
    for (bits, count) in (1..=63).flat_map(|bits| [(bits, 5), (bits, 1003)]) {
        let mut values = entries(&mut rng, count, (1 << (bits - 1)) - 1);
        values[count / 2] = -1 << (bits - 1);
        let mut bytes = Vec::new();
        hs_lattice::packing::pack(&values, bits, &mut bytes).unwrap();
        for simd in Simd::available() {
            let mut found = vec![7; count];
            let ends = unpack(simd, &bytes, bits, &mut found);
            assert_eq!((ends, &found), (Some(extremes(Simd::PORTABLE, &values)), &values));
            assert_eq!(unpack(simd, &bytes[1..], bits, &mut found), None);
            assert_eq!(unpack(simd, &[&bytes[..], &[0; 70]].concat(), bits, &mut found), None);
            for bits in [0, 65, 255] {
                assert_eq!(unpack(simd, &bytes, bits, &mut found), None);
            }
        }
    }
}

#[test]
fn a_reused_buffer_is_aligned_and_can_be_zeroed() {
    Words::scratch(100_000).fill(7);
    let words = Words::zeros(90_000);
    assert_eq!((words.len(), words.as_ptr().align_offset(64)), (90_000, 0));
    assert!(words.iter().all(|&word| word == 0));
}
