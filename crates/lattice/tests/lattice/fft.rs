use hs_lattice::{Complex, Error, Fft, round};
use rand_core::Rng;

fn slots(fft: &Fft, coefficients: &[i64]) -> Vec<Complex> {
    let mut slots = vec![Complex::ZERO; fft.slots()];
    fft.forward_integers(coefficients, &mut slots);
    slots
}

#[test]
fn products_match_the_schoolbook() {
    let mut rng = crate::rng(1);
    for n in (0..=11).map(|log| 1 << log) {
        let fft = Fft::new(n).unwrap();
        let [a, b]: [Vec<i64>; 2] =
            [(); 2].map(|()| (0..n).map(|_| i64::from(rng.next_u32() as i16)).collect());
        let mut expected = vec![0; n];
        for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
            expected[(i + j) % n] += if i + j < n { a[i] * b[j] } else { -a[i] * b[j] };
        }
        let mut product: Vec<_> =
            slots(&fft, &a).iter().zip(slots(&fft, &b)).map(|(a, b)| a * b).collect();
        let mut found = vec![0.0; n];
        fft.inverse(&mut product, &mut found);
        assert!(found.iter().zip(expected).all(|(x, y)| (x - y as f64).abs() < 1e-3), "N = {n}");
    }
}

#[test]
fn slots_are_unscaled_values_at_the_roots() {
    let fft = Fft::new(8).unwrap();
    let mut values = [Complex::ZERO; 4];
    fft.forward(&[0.5, 0.0, 0.0, 0.0, 0.0, -3.0, 0.0, 0.0], &mut values);
    for (root, value) in slots(&fft, &[0, 1, 0, 0, 0, 0, 0, 0]).into_iter().zip(values) {
        assert!((root.powu(4) - Complex::I).norm_sqr() < 1e-28);
        assert!((0.5 - 3.0 * root.powu(5) - value).norm_sqr() < 1e-28);
    }
}

#[test]
fn other_degrees_are_refused() {
    for degree in [0, 3, 48, 1 << 21] {
        assert_eq!(Fft::new(degree).unwrap_err(), Error::Degree(degree));
    }
}

#[test]
fn rounding_matches_the_standard_library() {
    for x in [0.0, 0.49, 0.5, 1.5, 2.5, 1e9 + 0.7, 2f64.powi(51) - 0.25] {
        assert_eq!([round(x), round(-x)], [x, -x].map(|x| x.round_ties_even() as i64));
    }
}
