use std::f64::consts::FRAC_1_SQRT_2;

use hs_lattice::{Coins, Complex, DiscreteGaussian, ETA, Error, Fft};

const SAMPLES: usize = 400_000;

/// Pearson's statistic as a standard score. `bins` gives each sample's bin, and `weights` is
/// proportional to the bins' probabilities. Bins that expect under 10 samples are pooled.
fn misfit(bins: impl Iterator<Item = usize>, weights: &[f64]) -> f64 {
    let mut counts = vec![0.0; weights.len()];
    bins.for_each(|bin| counts[bin] += 1.0);
    let scale = counts.iter().sum::<f64>() / weights.iter().sum::<f64>();
    let (mut cells, rare): (Vec<_>, Vec<_>) =
        counts.into_iter().zip(weights.iter().map(|w| w * scale)).partition(|c| c.1 >= 10.0);
    cells.push(rare.iter().fold((1.0, 1.0), |sum, c| (sum.0 + c.0, sum.1 + c.1)));
    let chi_squared: f64 = cells.iter().map(|(seen, due)| (seen - due).powi(2) / due).sum();
    let freedom = (cells.len() - 1) as f64;
    (chi_squared - freedom) / (2.0 * freedom).sqrt()
}

fn discrete_misfit(samples: impl Iterator<Item = i64>, sigma: f64, centre: f64) -> f64 {
    let reach = (8.0 * sigma) as i64 + 2;
    let low = centre as i64 - reach;
    let weights: Vec<f64> = (low..=low + 2 * reach)
        .map(|k| (-((k as f64 - centre) / sigma).powi(2) / 2.0).exp())
        .collect();
    misfit(samples.map(|k| (k - low) as usize), &weights)
}

fn normal_misfit(samples: impl Iterator<Item = f64>) -> f64 {
    let below = |bin: usize| libm::erfc((8.0 - bin as f64 / 16.0) * FRAC_1_SQRT_2);
    let weights: Vec<f64> = (0..256).map(|bin| below(bin + 1) - below(bin)).collect();
    misfit(samples.map(|x| ((x + 8.0) * 16.0) as usize), &weights)
}

fn draw(sigma: f64, centres: &[f64]) -> Vec<i64> {
    let (mut coins, mut out) = (Coins::new(crate::rng(sigma.to_bits())), vec![0; centres.len()]);
    DiscreteGaussian::new(sigma).unwrap().fill_around(&mut coins, centres, &mut out).unwrap();
    out
}

fn normals(count: usize) -> Vec<f64> {
    let mut out = vec![0.0; count];
    Coins::new(crate::rng(2)).fill_normal(&mut out);
    out
}

#[test]
fn samples_fit_the_discrete_gaussian_around_each_centre() {
    let centres = [0.0, 0.5, -0.5, -7.3, 1e12 + 0.125];
    for sigma in [0.3, 0.99, 1.0, ETA, 5.0, 57.6, 300.0] {
        let samples = draw(sigma, &centres.repeat(SAMPLES / 2));
        for (i, &centre) in centres.iter().enumerate() {
            let score = discrete_misfit(samples[i..].iter().step_by(5).copied(), sigma, centre);
            assert!(score < 5.0, "σ = {sigma}, c = {centre}: {score}");
        }
    }
}

#[test]
fn the_same_test_refuses_a_rounded_normal() {
    let rounded = normals(SAMPLES).into_iter().map(|x| (x * ETA).round() as i64);
    assert!(discrete_misfit(rounded, ETA, 0.0) > 10.0);
}

#[test]
fn wide_samples_have_the_right_shape_and_uniform_low_bits() {
    for sigma in [1048576.0, 3.3e6, 1e11, 2f64.powi(48)] {
        let mut samples = vec![0; SAMPLES];
        DiscreteGaussian::new(sigma).unwrap().fill(&mut Coins::new(crate::rng(3)), &mut samples);
        assert!(normal_misfit(samples.iter().map(|&k| k as f64 / sigma)) < 4.0, "σ = {sigma}");
        assert!(misfit(samples.iter().map(|&k| k as usize % 1024), &[1.0; 1024]) < 4.0);
    }
}

#[test]
fn neighbouring_samples_are_uncorrelated() {
    let samples = draw(ETA, &vec![0.0; SAMPLES]);
    for lag in [1, 2, 255, 256, 1024] {
        let sum: i64 = samples.iter().zip(&samples[lag..]).map(|(a, b)| a * b).sum();
        assert!((sum as f64).abs() < 4.0 * ETA * ETA * (SAMPLES as f64).sqrt(), "lag {lag}");
    }
}

#[test]
fn a_tiny_width_picks_the_nearest_integers() {
    for sigma in [1e-3, 1e-300] {
        assert_eq!(draw(sigma, &[0.49, -3.51, 8.0]), [0, -4, 8]);
        let ones: i64 = draw(sigma, &[0.5; 1000]).iter().sum();
        assert!((430..570).contains(&ones));
    }
}

#[test]
fn normals_fit_in_the_body_and_in_the_tail() {
    let samples = normals(10 * SAMPLES);
    assert!(normal_misfit(samples.iter().copied()) < 4.0);
    let due = libm::erfc(4.0 * FRAC_1_SQRT_2) * samples.len() as f64;
    let seen = samples.iter().filter(|x| x.abs() > 4.0).count() as f64;
    assert!((seen - due).abs() < 4.0 * due.sqrt());
}

#[test]
fn bad_widths_and_centres_are_refused() {
    for sigma in [0.0, -1.0, f64::NAN, f64::INFINITY, 3e14] {
        assert!(matches!(DiscreteGaussian::new(sigma), Err(Error::Width(_))));
    }
    let (gaussian, mut coins) = (DiscreteGaussian::new(ETA).unwrap(), Coins::new(crate::rng(4)));
    for centre in [f64::NAN, f64::NEG_INFINITY, 2f64.powi(51)] {
        let result = gaussian.fill_around(&mut coins, &[0.0, centre], &mut [0; 2]);
        assert_eq!(result, Err(Error::Centre));
    }
}

/// The schemes' known answers rest on these bits.
#[test]
fn seeded_output_is_the_same_everywhere() {
    let reals = normals(4096);
    let mut slots = vec![Complex::ZERO; 2048];
    Fft::new(4096).unwrap().forward(&reals, &mut slots);
    let centres: Vec<f64> = slots.iter().map(|slot| slot.re).collect();
    let digest = [0.5, ETA, 57.6, 1e6, 1e12]
        .into_iter()
        .flat_map(|sigma| draw(sigma, &centres))
        .map(|k| k as u64)
        .chain(centres.iter().map(|x| x.to_bits()))
        .fold(0u64, |digest, x| (digest.rotate_left(5) ^ x).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    assert_eq!(digest, 3299480568929004529);
}
