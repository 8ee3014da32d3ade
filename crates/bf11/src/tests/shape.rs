//! Signatures must be spherical and centred whatever the key and the coset, or they leak `g`.

use hs_core::{Limits, Scheme, rng};
use hs_lattice::Complex;

use super::{Fixture, coefficients};

/// Signatures from one coset, in units of `σ`.
fn samples(fixture: &Fixture, count: u64) -> Vec<Vec<f64>> {
    let sigma = fixture.scheme.ring.sigma();
    let scaled = |seed| {
        let s = coefficients(&fixture.with_residues(77, 123_456, seed));
        s.iter().map(|c| i64::try_from(c).unwrap() as f64 / sigma).collect()
    };
    (0..count).map(scaled).collect()
}

#[test]
fn coefficients_have_mean_zero_and_the_identity_as_covariance() {
    let samples = samples(&Fixture::new(16), 60_000);
    let mean = |f: &dyn Fn(&[f64]) -> f64| {
        samples.iter().map(|s| f(s)).sum::<f64>() / samples.len() as f64
    };
    let tolerance = 4.5 / (samples.len() as f64).sqrt();
    for i in 0..16 {
        assert!(mean(&|s| s[i]).abs() < tolerance, "mean of {i}");
        assert!((mean(&|s| s[i] * s[i]) - 1.0).abs() < tolerance * 2f64.sqrt(), "width of {i}");
        assert!((0..i).all(|j| mean(&|s| s[i] * s[j]).abs() < tolerance), "correlation of {i}");
    }
}

#[test]
fn every_slot_has_the_same_width() {
    for (n, count) in [(16, 60_000), (64, 10_000), (128, 2_000)] {
        let fixture = Fixture::new(n);
        let fft = fixture.scheme.ring.fft();
        let (mut slots, mut powers) = (vec![Complex::ZERO; n / 2], vec![0.0; n / 2]);
        for s in samples(&fixture, count) {
            fft.forward(&s, &mut slots);
            powers.iter_mut().zip(&slots).for_each(|(power, slot)| *power += slot.norm_sqr());
        }
        for power in powers {
            let variance = power / (n as f64 * count as f64);
            assert!((variance - 1.0).abs() < 4.5 / (count as f64).sqrt(), "N = {n}: {variance}");
        }
    }
}

/// Two signatures from one sampler stream would differ by far less than `σ`, and give away `g`.
#[test]
fn the_signatures_of_a_dataset_are_uncorrelated() {
    let fixture = Fixture::with_limits(64, Limits::new(200, -255..=255));
    let Fixture { scheme, keys, .. } = &fixture;
    let signed = scheme.sign(&keys.signing, b"same", &[1; 200], &mut rng::seeded(2)).unwrap();
    let s: Vec<_> = signed.signatures().iter().map(|s| fixture.unpack(s)).collect();
    let products = s.windows(2).map(|pair| i64::try_from(pair[0].dot(&pair[1])).unwrap() as f64);
    let score = products.sum::<f64>() / scheme.ring.sigma().powi(2) / (199.0 * 64f64).sqrt();
    assert!(score.abs() < 4.5, "{score}");
}
