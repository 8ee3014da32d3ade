//! The baselines through their public interface.

mod joins;
mod v1;

use hs_baselines::{Plain, PowerSums};
use hs_core::{
    Encoding, Error, Limit, Limits, Program, Scheme,
    program::{Builder, Wire},
    rng::seeded,
};

hs_harness::conformance!(plain, Plain::default());
hs_harness::table_conformance!(plain_tables, Plain::default());
hs_harness::conformance!(power_sums, PowerSums::default());

/// Proves and verifies one output under `power-sums`. Returns the proof's size.
fn prove(
    limits: &Limits,
    values: &[i64],
    output: impl Fn(&mut Builder, &[Wire]) -> Wire,
) -> Result<u64, Error> {
    let mut b = Builder::new();
    let x: Vec<_> = (0..values.len()).map(|slot| b.input(slot)).collect();
    let output = output(&mut b, &x);
    let program: Program = b.build([output])?;

    let (scheme, rng) = (PowerSums::default(), &mut seeded(1));
    let keys = scheme.keygen(limits, rng)?;
    let signed = scheme.sign(&keys.signing, b"", values, rng)?;
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
    scheme.verify(&keys.verifying, signed.id(), &program, &result, &proof)?;
    Ok(proof.encoded_len())
}

fn any_values() -> Limits {
    Limits::new(1 << 20, i64::MIN..=i64::MAX)
}

#[test]
fn power_sums_are_found_however_the_program_is_written() {
    let values = Vec::from_iter(-150..150);
    let direct = prove(&any_values(), &values, |b, x| b.sum(x.to_vec()));
    // Σ (3·x − 5)², added one term at a time, times (−2·Σx)⁴: still one weight vector.
    let roundabout = prove(&any_values(), &values, |b, x| {
        let zero = b.constant(0);
        let squares = x.iter().fold(zero, |sum, &x| {
            let centred = b.linear([(3, x)], -5);
            let square = b.mul(centred, centred);
            b.add(sum, square)
        });
        let sum = b.linear(x.iter().map(|&x| (-2, x)), 0);
        let power = b.pow(sum, 4);
        b.mul(squares, power)
    });
    assert_eq!(direct.unwrap(), roundabout.unwrap());
}

#[test]
fn power_sums_refuses_a_covariance_and_takes_four_vectors() {
    let products = |b: &mut Builder, x: &[Wire]| {
        let products: Vec<_> = x.chunks(2).map(|pair| b.mul(pair[0], pair[1])).collect();
        b.sum(products)
    };
    prove(&any_values(), &[1, 2, 3, 4], products).unwrap();
    let error = prove(&any_values(), &[1, 2, 3, 4, 5, 6], products).unwrap_err();
    assert!(matches!(&error, Error::Unsupported { reason, .. } if reason.contains("covariance")));
}

#[test]
fn a_power_sum_that_could_wrap_is_refused() {
    let cubic = any_values().with_degree(3);
    prove(&cubic, &[i64::MIN, i64::MAX], |b, x| b.pow(x[0], 3)).unwrap();
    let heavy = prove(&cubic, &[1, 2], |b, x| {
        let scaled = b.scale(i64::MAX, x[0]);
        b.linear([(1 << 10, scaled), (1, x[1])], 0)
    });
    assert!(matches!(heavy, Err(Error::ResultTooWide { .. })));
    let quartic = prove(&any_values().with_degree(4), &[1], |_, x| x[0]);
    assert!(matches!(quartic, Err(Error::Unattainable { limit: Limit::Degree, .. })));
}

#[test]
fn a_program_with_too_many_coefficients_is_refused() {
    let refusal = prove(&any_values(), &[1], |b, x| {
        let power = b.pow(x[0], 64);
        (0..240_000).fold(power, |wire, _| b.linear([(1, wire)], 1))
    });
    assert!(refusal.unwrap_err().to_string().contains("coefficients"));
}

/// `Σ (n·xᵢ − Σ x)^power`, as a central moment is written over the integers.
fn central_moment(b: &mut Builder, x: &[Wire], power: u32) -> Wire {
    let sum = b.sum(x.to_vec());
    let centre = |&value| {
        let centred = b.linear([(x.len() as i64, value), (-1, sum)], 0);
        b.pow(centred, power)
    };
    let powers: Vec<_> = x.iter().map(centre).collect();
    b.sum(powers)
}

#[test]
fn central_moments_take_one_weight_vector() {
    let (scheme, rng) = (PowerSums::default(), &mut seeded(1));
    let keys = scheme.keygen(&any_values().with_degree(3), rng).unwrap();
    // The mean is 4, so 5·x − Σx is −15, −10, −5, 0 and 30.
    let signed = scheme.sign(&keys.signing, b"", &[1, 2, 3, 4, 10], rng).unwrap();
    let mut b = Builder::new();
    let x: Vec<_> = (0..5).map(|slot| b.input(slot)).collect();
    let outputs = [2, 3].map(|power| central_moment(&mut b, &x, power));
    let program = b.build(outputs).unwrap();
    assert_eq!(scheme.limits_for(&program, 0..=10).unwrap().degree(), 3);

    let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
    assert_eq!(result, [1_250.into(), 22_500.into()]);
    let verify =
        |result: &[_]| scheme.verify(&keys.verifying, signed.id(), &program, result, &proof);
    verify(&result).unwrap();
    assert!(matches!(verify(&[1_250.into(), 22_501.into()]), Err(Error::Rejected(_))));

    let sum = Program::weighted_sum(&[1; 5]).unwrap();
    assert_eq!(
        proof.to_bytes(),
        scheme.eval(&keys.evaluation, &signed, &sum).unwrap().1.to_bytes()
    );
}

#[test]
fn central_moments_serve_any_values_and_respect_the_degree() {
    let values: Vec<_> = (-150..150).chain([i64::MIN, i64::MAX]).collect();
    prove(&any_values().with_degree(3), &values, |b, x| central_moment(b, x, 3)).unwrap();
    let over = prove(&any_values(), &values, |b, x| central_moment(b, x, 3));
    assert!(matches!(over, Err(Error::OverLimit { limit: Limit::Degree, needed: 3, allowed: 2 })));
}

#[test]
fn a_program_that_the_first_reading_serves_keeps_its_vectors() {
    // Three values need three vectors under the first reading, and would need one under the second.
    let (limits, values) = (any_values(), [1, 2, 3]);
    let centred = prove(&limits, &values, |b, x| central_moment(b, x, 2)).unwrap();
    let one_vector = prove(&limits, &values, |b, x| b.sum(x.to_vec())).unwrap();
    assert!((2 * 48..3 * 64).contains(&(centred - one_vector)), "{centred} and {one_vector}");
}

#[test]
fn a_second_reading_with_too_many_terms_is_refused() {
    let refusal = prove(&any_values(), &[1; 6], |b, x| {
        // Forty distinct shared gates in each row's factor, to the eighth power.
        let sum = b.sum(x.to_vec());
        let shared: Vec<_> = (0..40).map(|constant| b.linear([(1, sum)], constant)).collect();
        let row = |&value| {
            let factor = b.sum(shared.iter().copied().chain([value]));
            b.pow(factor, 8)
        };
        let rows: Vec<_> = x.iter().map(row).collect();
        b.sum(rows)
    });
    assert!(refusal.unwrap_err().to_string().contains("coefficients"));
}
