//! The shape of preimages. Short but skewed ones would pass every other test, and leak `T`.

use hs_lattice::{Complex, Fft};

use super::*;
use crate::kernels::Words;
use crate::testing::{WIDE_PRIME, ring, seed, stream, toy, width};

/// So small that a wrong mean in the perturbation shows.
fn tiny() -> Parameters {
    ring(4, 4073, 3)
}

/// `T`, and preimages of uniform targets from a sampler that `fault` has changed.
fn draw(parameters: &Parameters, count: usize, fault: fn(&mut Trapdoor)) -> (Matrix, Matrix) {
    let (mut trapdoor, t, public) = Trapdoor::generate(parameters, &seed(1));
    fault(&mut trapdoor);
    let ring = parameters.ring();
    let target = ring.uniform(parameters.rank(), count, stream(2));
    let u = trapdoor.preimage(&target, &seed(3));
    assert_eq!(ring.mul(&public.unpack(parameters).unwrap(), &ring.right(&u)), target);
    ((*t).clone(), u)
}

/// The correlation of the upper rows with `T` times the lower rows, in standard errors.
fn leak(parameters: &Parameters, t: &Matrix, u: &Matrix) -> f64 {
    let (upper, lower) = u.coefficients.split_at(t.rows * u.row_len());
    let lower =
        Matrix { rows: t.columns, columns: u.columns, coefficients: Words::concat(&[lower]) };
    let through = parameters.ring().mul(t, &parameters.ring().right(&lower));
    let products = upper.iter().zip(through.coefficients()).map(|(&a, &b)| a as f64 * b as f64);
    let error = width(upper) * width(through.coefficients()) * (upper.len() as f64).sqrt();
    products.sum::<f64>() / error
}

/// The worst gap, in standard errors, between `σ²·I` and the second moments of a column.
fn covariance_gap(matrix: &Matrix, sigma: f64) -> f64 {
    let degree = matrix.degree();
    let series: Vec<Vec<f64>> = (matrix.iter_rows())
        .flat_map(|row| (0..degree).map(move |i| row[i..].iter().step_by(degree)))
        .map(|values| values.map(|&x| x as f64 / sigma).collect())
        .collect();
    let (count, mut worst) = (matrix.columns as f64, 0f64);
    for (i, a) in series.iter().enumerate() {
        worst = worst.max(a.iter().sum::<f64>().abs() / count.sqrt());
        for (j, b) in series[..=i].iter().enumerate() {
            let moment = a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / count;
            let gap = if i == j { (moment - 1.0) / 2f64.sqrt() } else { moment };
            worst = worst.max(gap.abs() * count.sqrt());
        }
    }
    worst
}

/// The worst gap, in standard errors, between `σ` and the width of a row.
fn row_gap(u: &Matrix, sigma: f64) -> f64 {
    let error = (2.0 * u.row_len() as f64).sqrt().recip();
    u.iter_rows().map(|row| (width(row) / sigma - 1.0).abs() / error).fold(0.0, f64::max)
}

fn without_perturbation(trapdoor: &mut Trapdoor) {
    trapdoor.lower = DiscreteGaussian::new(1.0).unwrap();
    let zero = trapdoor.parameters.ring().zeros(trapdoor.parameters.shape().trapdoor_height(), 1);
    trapdoor.spread = Gram::new(trapdoor.parameters.ring(), &zero).cholesky(1.0, 0.0).unwrap();
}

/// A spherical perturbation, which leaves `T·z` visible on top of it.
fn without_covariance(trapdoor: &mut Trapdoor) {
    let (ring, shape) = (trapdoor.parameters.ring(), trapdoor.parameters.shape());
    let gram = Gram::new(ring, &ring.zeros(shape.trapdoor_height(), 1));
    trapdoor.spread = gram.cholesky(shape.sigma().powi(2), 0.0).unwrap();
}

#[test]
fn tiny_preimages_are_spherical_and_each_fault_shows() {
    let (parameters, count) = (tiny(), 30_000);
    let sigma = parameters.shape().sigma();
    let (t, u) = draw(&parameters, count, |_| {});
    assert!(leak(&parameters, &t, &u).abs() < 4.0 && covariance_gap(&u, sigma) < 4.5);

    let (t, u) = draw(&parameters, count, |trapdoor| trapdoor.mean_factor = 0.0);
    assert!(leak(&parameters, &t, &u) > 8.0);
    let (t, u) = draw(&parameters, count, |trapdoor| trapdoor.mean_factor *= -1.0);
    assert!(leak(&parameters, &t, &u) > 16.0);
    let (t, u) = draw(&parameters, count, without_perturbation);
    assert!(leak(&parameters, &t, &u) > 100.0 && covariance_gap(&u, sigma) > 50.0);
    assert!(covariance_gap(&draw(&parameters, count, without_covariance).1, sigma) > 8.0);
}

#[test]
fn toy_preimages_are_spherical_and_each_fault_shows() {
    let (parameters, count) = (toy(), 2000);
    let sigma = parameters.shape().sigma();
    let (t, u) = draw(&parameters, count, |_| {});
    assert!(leak(&parameters, &t, &u).abs() < 4.0 && row_gap(&u, sigma) < 4.5);
    assert!((width(u.coefficients()) / sigma - 1.0).abs() < 0.003);

    let (t, u) = draw(&parameters, count, |trapdoor| trapdoor.mean_factor = 0.0);
    assert!(leak(&parameters, &t, &u) > 8.0);
    assert!(row_gap(&draw(&parameters, count, without_covariance).1, sigma) > 6.0);
}

/// The worst gap, in standard errors, between `σ` and the width of a slot of an upper row.
fn slot_gap(u: &Matrix, sigma: f64) -> f64 {
    let fft = Fft::new(u.degree()).unwrap();
    let (mut slots, mut worst) = (vec![Complex::ZERO; fft.slots()], 0f64);
    for row in u.iter_rows().take(2) {
        let mut power = vec![0.0; fft.slots()];
        for entry in row.chunks(u.degree()) {
            fft.forward_integers(entry, &mut slots);
            power.iter_mut().zip(&slots).for_each(|(power, slot)| *power += slot.norm_sqr());
        }
        let widths = power.into_iter().map(|power| (power / row.len() as f64).sqrt() / sigma);
        let error = 0.5 / (u.columns as f64).sqrt();
        worst = widths.map(|width| (width - 1.0).abs() / error).fold(worst, f64::max);
    }
    worst
}

#[test]
fn full_size_preimages_have_the_same_width_in_each_row_and_slot() {
    let parameters = ring(2048, WIDE_PRIME, 7);
    let sigma = parameters.shape().sigma();
    let (t, u) = draw(&parameters, 150, |_| {});
    assert!(row_gap(&u, sigma) < 4.0 && slot_gap(&u, sigma) < 4.8);
    assert!(leak(&parameters, &t, &u).abs() < 4.0);
    assert!(slot_gap(&draw(&parameters, 150, without_covariance).1, sigma) > 6.0);
}

#[test]
fn gadget_preimages_are_spherical_whatever_the_top_digit() {
    for parameters in [tiny(), ring(4, 521, 3), ring(4, 12289, 1), ring(4, WIDE_PRIME, 12)] {
        let (ring, shape) = (parameters.ring(), parameters.shape());
        let mut target = ring.zeros(1, 10_000);
        // One fixed coset: an average over cosets would hide a wrong centre.
        target.coefficients.fill(shape.modulus as i64 / 3);
        let mut z = parameters.decompose(&target);
        Klein::new(shape).randomise(&mut Coins::new(stream(4)), &target, &mut z);
        assert_eq!(ring.mul(&parameters.gadget(1), &ring.right(&z)), target);
        assert!(covariance_gap(&z, shape.sigma_g()) < 4.5, "{shape:?}");
    }
}

#[test]
fn jobs_and_seeds_share_no_randomness() {
    let parameters = ring(256, WIDE_PRIME, 7);
    let (trapdoor, ..) = Trapdoor::generate(&parameters, &seed(1));
    let zero = parameters.ring().zeros(1, 2);
    let [u, other] = [5, 6].map(|number| trapdoor.preimage(&zero, &seed(number)));
    assert_ne!(u.entry(0, 0), u.entry(0, 1));
    assert_ne!(u, other);
}

#[test]
fn a_trapdoor_just_over_the_singular_value_limit_is_refused() {
    for parameters in [ring(64, WIDE_PRIME, 7), toy()] {
        let shape = parameters.shape();
        // A 2 × 2 block of `c` has the singular value `2c`, in every slot.
        let accepts = |c: i64| {
            let mut t = parameters.ring().zeros(shape.trapdoor_height(), shape.width());
            (0..4).for_each(|at| *t.constant_mut(at / 2, at % 2) = c);
            Trapdoor::new(&parameters, [0; 32], &t).is_some()
        };
        let largest = (shape.s1() / 2.0) as i64;
        assert!(accepts(largest) && !accepts(largest + 1));
        // At the toy size this entry's square is small modulo `q`.
        assert!(!accepts(shape.modulus as i64 / 2) && !accepts(2281));
    }
}
