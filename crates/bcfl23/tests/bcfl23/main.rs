//! BCFL23 through its public interface.

use hs_bcfl23::{Bcfl23, Preset};
use hs_core::{Encoding, Error, Limit, Limits, Program, Scheme, program::Builder, rng::seeded};

hs_harness::conformance!(default, Bcfl23::default());
hs_harness::conformance!(square, Bcfl23::new(Preset::Square));

/// Signs `values`, proves `program` and verifies it. Returns the proof's size.
fn prove(preset: Preset, limits: &Limits, values: &[i64], program: &Program) -> Result<u64, Error> {
    let (scheme, rng) = (Bcfl23::new(preset), &mut seeded(1));
    let keys = scheme.keygen(limits, rng)?;
    let signed = scheme.sign(&keys.signing, b"", values, rng)?;
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, program)?;
    scheme.verify(&keys.verifying, signed.id(), program, &result, &proof)?;
    Ok(proof.encoded_len())
}

#[test]
fn a_circuit_of_depth_forty_runs_under_a_key_of_width_one() {
    let mut b = Builder::new();
    let x = [0, 1].map(|slot| b.input(slot));
    let output = (0..20).fold(x[0], |wire, step| {
        let square = b.mul(wire, wire);
        b.mul(square, x[step % 2])
    });
    let (program, limits) = (b.build([output]).unwrap(), Limits::new(2, -1..=1).with_outputs(1));
    assert_eq!(program.depth(), 40);
    prove(Preset::Default, &limits, &[1, -1], &program).unwrap();
}

#[test]
fn a_wider_key_gives_a_shorter_proof() {
    let mut b = Builder::new();
    let x: Vec<_> = (0..6).map(|slot| b.input(slot)).collect();
    let cubes: Vec<_> = x.iter().map(|&x| b.pow(x, 3)).collect();
    let sum = b.sum(cubes);
    let program = b.build([sum]).unwrap();
    let size = |width| {
        let limits = Limits::new(6, -9..=9).with_width(width);
        prove(Preset::Default, &limits, &[1, -2, 3, -4, 5, 9], &program).unwrap()
    };
    assert!(size(6) < size(2));
}

#[test]
fn what_is_past_the_key_or_past_any_key_is_refused_by_name() {
    let (narrow, variance) = (Limits::new(2, 0..=9).with_outputs(1), Program::variance(2).unwrap());
    let refusal = prove(Preset::Default, &narrow, &[1, 2], &variance);
    assert!(matches!(
        refusal,
        Err(Error::OverLimit { limit: Limit::Width, needed: 2, allowed: 1 })
    ));
    prove(Preset::Square, &narrow, &[1, 2], &variance).unwrap();

    let error = prove(Preset::Square, &Limits::new(40, 0..=9), &[], &variance).unwrap_err();
    assert!(error.to_string().contains("9.37 GB"), "{error}");
}

#[test]
fn asking_for_a_powers_key_names_the_scheme_to_take() {
    let error = "powers".parse::<Preset>().unwrap_err().to_string();
    assert!(error.contains("bfl26"), "{error}");
}
