//! The baselines through their public interface.

use hs_baselines::{Plain, PowerSums};
use hs_core::{
    Encoding, Error, Limit, Limits, Program, Scheme,
    program::{Builder, Wire},
    rng::seeded,
};

hs_harness::conformance!(plain, Plain::default());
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
