//! BFL26 through its public interface.

use hs_bfl26::Bfl26;
use hs_core::{
    Encoding, Error, Limit, Limits, Program, Scheme,
    program::{Builder, Wire},
    rng::seeded,
};

hs_harness::conformance!(default, Bfl26::default());

/// Signs `values`, proves `program` and verifies it. Returns the sizes of the evaluation key and
/// of the proof.
fn sizes(limits: &Limits, values: &[i64], program: &Program) -> Result<[u64; 2], Error> {
    let (scheme, mut rng) = (Bfl26::default(), seeded(1));
    let keys = scheme.keygen(limits, &mut rng)?;
    let signed = scheme.sign(&keys.signing, b"values", values, &mut rng)?;
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, program)?;
    scheme.verify(&keys.verifying, signed.id(), program, &result, &proof)?;
    Ok([keys.evaluation.encoded_len(), proof.encoded_len()])
}

fn program(inputs: usize, output: impl FnOnce(&mut Builder, &[Wire]) -> Wire) -> Program {
    let mut b = Builder::new();
    let x: Vec<_> = (0..inputs).map(|slot| b.input(slot)).collect();
    let output = output(&mut b, &x);
    b.build([output]).unwrap()
}

#[test]
fn the_variance_of_twenty_values_has_a_small_key_and_proof() {
    let values = Vec::from_iter((0..20).map(|i| i * i * 37 % 256));
    let variance = Program::variance(20).unwrap();
    let [key, proof] = sizes(&Limits::new(20, 0..=255), &values, &variance).unwrap();
    assert!(key <= 250_000 && proof <= 700, "{key} and {proof} bytes");
}

#[test]
fn the_smallest_key_serves_a_high_power() {
    // With one value and one wire, the key has no cross term at all.
    let power = program(1, |b, x| b.pow(x[0], 101));
    sizes(&Limits::new(1, -2..=2).with_outputs(1), &[-2], &power).unwrap();
}

#[test]
fn a_layer_spills_under_a_narrow_key_and_may_be_wider_than_the_dataset() {
    // Five squares become wires, from three values.
    let fourth_powers = program(3, |b, x| {
        let terms = (1..=5).map(|c| {
            let sum = b.linear([(c, x[0]), (-1, x[1]), (c * c, x[2])], 7);
            b.pow(sum, 4)
        });
        let terms: Vec<_> = terms.collect();
        b.sum(terms)
    });
    let [narrow, wide] = [2, 5].map(|width| {
        sizes(&Limits::new(3, -9..=9).with_width(width), &[9, -4, 0], &fourth_powers).unwrap()
    });
    assert!(narrow[0] < wide[0] && wide[1] < narrow[1], "{narrow:?} and {wide:?}");
}

#[test]
fn too_many_outputs_and_too_large_a_key_are_refused_by_name() {
    let variance = Program::variance(2).unwrap();
    let refusal = sizes(&Limits::new(2, 0..=9).with_outputs(1), &[1, 2], &variance);
    assert!(matches!(refusal, Err(Error::OverLimit { limit: Limit::Width, needed: 2, .. })));

    let blamed = |limits: Limits| match Bfl26::default().check_limits(&limits) {
        Err(Error::KeyTooLarge { limit, .. }) => limit,
        other => panic!("{other:?}"),
    };
    assert_eq!(blamed(Limits::new(2_000, 0..=9)), Limit::Values);
    assert_eq!(blamed(Limits::new(2, 0..=9).with_width(usize::MAX)), Limit::Width);
    Bfl26::default().check_limits(&Limits::new(1_800, 0..=9)).unwrap();
}
