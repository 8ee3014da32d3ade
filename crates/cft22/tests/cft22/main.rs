//! CFT22 through its public interface.

use hs_cft22::Cft22;
use hs_core::{Encoding, Error, Limit, Limits, Program, Scheme, program::Builder, rng::seeded};

hs_harness::conformance!(conformance, Cft22::default());

#[test]
fn a_key_too_large_is_refused_with_its_size() {
    let error = Cft22::default().keygen(&Limits::new(1000, 0..=9).with_degree(3), &mut seeded(1));
    let message = error.unwrap_err().to_string();
    assert!(message.contains("864 GB") && message.contains("degree"), "{message}");
    for limits in [Limits::new(usize::MAX, 0..=9), Limits::new(2, 0..=9).with_degree(u32::MAX)] {
        let refusal = Cft22::default().keygen(&limits, &mut seeded(1));
        assert!(matches!(refusal, Err(Error::KeyTooLarge { .. })));
    }
}

#[test]
fn programs_past_the_key_are_refused_by_name() {
    let (scheme, rng) = (Cft22::default(), &mut seeded(1));
    let limits = Limits::new(2, i64::MIN..=i64::MAX).with_degree(5).with_outputs(1);
    let keys = scheme.keygen(&limits, rng).unwrap();
    let signed = scheme.sign(&keys.signing, b"", &[1, 2], rng).unwrap();
    let refusals = |program: &Program| {
        let evaluated = scheme.eval(&keys.evaluation, &signed, program).unwrap_err();
        [evaluated, scheme.prepare(&keys.verifying, program).unwrap_err()]
    };
    for error in refusals(&Program::variance(2).unwrap()) {
        assert!(matches!(error, Error::OverLimit { limit: Limit::Outputs, needed: 2, allowed: 1 }));
    }
    // 315 bits: two results in the interval would share a residue.
    let mut b = Builder::new();
    let x = b.input(0);
    let power = b.pow(x, 5);
    for error in refusals(&b.build([power]).unwrap()) {
        assert!(matches!(error, Error::ResultTooWide { bits: 316, modulus_bits: 255 }), "{error}");
    }
}

#[test]
fn expansion_is_bounded_before_it_starts() {
    let scheme = Cft22::default();
    let keys = scheme.keygen(&Limits::new(40, 0..=1), &mut seeded(1)).unwrap();
    let mut b = Builder::new();
    let x: Vec<_> = (0..40).map(|slot| b.input(slot)).collect();
    let sum = b.sum(x);
    let square = b.mul(sum, sum);
    let many = b.sum(vec![square; 50_000]);
    let error = scheme.prepare(&keys.verifying, &b.build([many]).unwrap()).unwrap_err();
    assert!(error.to_string().contains("monomials"), "{error}");
}

#[test]
fn a_sparse_program_under_a_large_key_has_a_proof_of_the_same_size() {
    let (scheme, rng) = (Cft22::default(), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(70, -99..=99), rng).unwrap();
    let signed = scheme.sign(&keys.signing, b"", &Vec::from_iter(-30..40), rng).unwrap();
    let mut b = Builder::new();
    let (x, y) = (b.input(3), b.input(60));
    let product = b.mul(x, y);
    let programs = [b.build([product]), Program::variance(2), Program::variance(70)];
    let sizes = programs.map(|program| {
        let program = program.unwrap();
        let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
        scheme.verify(&keys.verifying, signed.id(), &program, &result, &proof).unwrap();
        proof.encoded_len()
    });
    assert_eq!(sizes, [sizes[0]; 3]);
}
