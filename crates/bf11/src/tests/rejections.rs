//! Each check of the verifier, met by a proof that passes all the others.

use hs_core::{
    BigInt, DatasetId, Error, Limit, Limits, Program, Rejection, Scheme, SignedDataset,
    program::Builder,
    rng::{self, Rng},
    wire::Bytes,
};
use hs_lattice::packing;
use qfall_math::{
    integer::MatZ,
    traits::{MatrixGetEntry, MatrixSetEntry},
};

use super::{Fixture, VALUES, coefficients, recode};
use crate::{
    Bf11, Signature, Witness,
    flint::{Integer, Poly, Z},
};

#[track_caller]
fn assert_rejected(outcome: Result<(), Error>, expected: Rejection) {
    assert!(matches!(outcome, Err(Error::Rejected(found)) if found == expected), "{outcome:?}");
}

fn from_bytes(bytes: Vec<u8>) -> Signature {
    Signature(Bytes(bytes))
}

fn first_value() -> Program {
    Program::weighted_sum(&[1]).unwrap()
}

impl Fixture {
    fn plus(&self, signature: &Signature, factor: i64, offset: &Poly) -> Signature {
        let mut s = self.unpack(signature);
        s.add_multiple(factor, offset);
        Signature::pack(&s)
    }

    fn with_signature(&self, slot: usize, signature: Signature) -> SignedDataset<Bf11> {
        let (signed, mut signatures) = (&self.signed, self.signed.signatures().to_vec());
        signatures[slot] = signature;
        let (id, salt) = (signed.id().clone(), signed.certificate().clone());
        SignedDataset::from_parts(signed.key_fingerprint(), id, VALUES.to_vec(), salt, signatures)
            .unwrap()
    }

    fn check(&self, signed: &SignedDataset<Bf11>) -> Result<(), Error> {
        self.scheme.check_dataset(&self.keys.verifying, signed.id(), signed)
    }
}

#[test]
fn a_wrong_value_or_label_is_refused_in_every_output() {
    let (fixture, program) = (Fixture::new(32), Program::variance(4).unwrap());
    let (result, witness) = fixture.eval(&program).unwrap();
    for output in 0..2 {
        let shifted = |value, label| {
            let mut witness = witness.clone();
            witness[output] =
                fixture.plus(&witness[output], 1, &fixture.with_residues(value, label, 1));
            fixture.verify(&program, &result, &witness)
        };
        shifted(0, 0).unwrap();
        assert_rejected(shifted(1, 0), Rejection::Equation);
        assert_rejected(shifted(0, 1), Rejection::Equation);
    }
}

#[test]
fn a_long_polynomial_with_both_residues_right_is_refused() {
    let fixture = Fixture::new(32);
    let ideals = fixture.keys.verifying.material();
    let (p, q) = (ideals.values.prime(), ideals.labels.prime());
    let (result, witness) = fixture.eval(&first_value()).unwrap();

    // Anyone can add a constant that is 1 modulo p and 0 modulo q.
    let mut offset = vec![Z::ZERO; 32];
    offset[0] = q.inverse_mod(p).unwrap() * q;
    let forged = fixture.plus(&witness[0], 1, &Poly::from_integers(offset));
    assert!(ideals.values.has_residue(&fixture.unpack(&forged), &(VALUES[0] + 1).into()));
    assert_rejected(fixture.verify(&first_value(), &[&result[0] + 1], &[forged]), Rejection::Norm);

    // Close to the bound, where every coefficient is narrow enough and only the norm can tell.
    let bound = Z::from(fixture.scheme.ring.fresh_bound());
    let mut seen = [false; 2];
    for seed in 0..40 {
        let near = fixture.plus(&witness[0], 1, &fixture.with_residues(0, 0, seed));
        let squares = coefficients(&fixture.unpack(&near)).into_iter().map(|c| &c * &c);
        let short = squares.fold(Z::ZERO, |sum, square| sum + square) <= &bound * &bound;
        seen[usize::from(short)] = true;
        let checked = fixture.check(&fixture.with_signature(0, near.clone()));
        for outcome in [checked, fixture.verify(&first_value(), &result, &[near])] {
            if short { outcome.unwrap() } else { assert_rejected(outcome, Rejection::Norm) }
        }
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn each_output_has_its_own_bound() {
    let fixture = Fixture::new(32);
    for linear in 0..2 {
        let mut b = Builder::new();
        let x = b.input(0);
        let mut outputs = [b.mul(x, x); 2];
        outputs[linear] = x;
        let program = b.build(outputs).unwrap();
        let (result, mut witness) = fixture.eval(&program).unwrap();
        witness[linear] = fixture.plus(&witness[linear], 2, &fixture.with_residues(0, 0, 1));
        assert_rejected(fixture.verify(&program, &result, &witness), Rejection::Norm);
    }
}

#[test]
fn a_result_that_is_off_by_p_is_refused() {
    let (fixture, program) = (Fixture::new(16), first_value());
    let (result, witness) = fixture.eval(&program).unwrap();
    let p = fixture.keys.verifying.info().modulus().unwrap();
    for wrapped in [&result[0] + p, &result[0] - p] {
        let outcome = fixture.verify(&program, &[wrapped], &witness);
        assert_rejected(outcome, Rejection::ResultOutOfRange);
    }
}

#[test]
fn a_result_too_large_for_p_is_refused_by_name() {
    let fixture = Fixture::with_limits(16, Limits::new(4, i64::MIN..=i64::MAX));
    let program = Program::variance(4).unwrap();
    let prepared = fixture.scheme.prepare(&fixture.keys.verifying, &program);
    for error in [fixture.eval(&program).unwrap_err(), prepared.unwrap_err()] {
        assert!(matches!(error, Error::ResultTooWide { .. }), "{error}");
    }
}

#[test]
fn programs_over_the_degree_or_the_size_limit_are_refused() {
    let fixture = Fixture::new(16);
    let refusals = |program: Program| {
        let prepared = fixture.scheme.prepare(&fixture.keys.verifying, &program);
        [fixture.eval(&program).unwrap_err(), prepared.unwrap_err()]
    };
    let mut b = Builder::new();
    let x = b.input(0);
    let fourth = b.pow(x, 4);
    for error in refusals(b.build([fourth]).unwrap()) {
        assert!(matches!(error, Error::OverLimit { limit: Limit::Degree, needed: 4, allowed: 3 }));
    }

    // The second output is zero, but its norm bound grows with each product or scaling.
    for by_products in [true, false] {
        let mut b = Builder::new();
        let (x, big) = (b.input(0), b.constant(i64::MAX));
        let zero = b.sub(big, big);
        let grown = match by_products {
            true => b.pow(zero, 1 << 9),
            false => (0..300).fold(zero, |wire, _| b.mul(wire, big)),
        };
        for error in refusals(b.build([x, grown]).unwrap()) {
            assert!(error.to_string().contains("16384 bits a coefficient"), "{error}");
        }
    }

    let mut b = Builder::new();
    let x = b.input(0);
    for error in refusals(b.build(vec![x; (1 << 20) + 1]).unwrap()) {
        assert!(matches!(error, Error::OverLimit { limit: Limit::Outputs, .. }), "{error}");
    }

    let limits = Limits::new(4, 0..=1).allow_insecure();
    let outcome = fixture.scheme.keygen(&limits.clone().with_outputs(1 << 21), &mut rng::seeded(1));
    assert!(matches!(outcome, Err(Error::Unattainable { limit: Limit::Outputs, .. })));
    let keygen = |d| fixture.scheme.keygen(&limits.clone().with_degree(d), &mut rng::seeded(1));
    assert!(keygen(256).is_ok());
    assert!(matches!(keygen(257), Err(Error::Unattainable { limit: Limit::Degree, .. })));
}

#[test]
fn a_witness_of_the_wrong_shape_or_size_is_refused() {
    let (fixture, program) = (Fixture::new(32), Program::variance(4).unwrap());
    let (result, witness) = fixture.eval(&program).unwrap();
    for count in [0, 1, 3] {
        let witness: Vec<_> = witness.iter().cycle().take(count).cloned().collect();
        assert_rejected(fixture.verify(&program, &result, &witness), Rejection::Shape);
    }
    let honest = recode::<Bytes>(&witness[0]).unwrap().0;
    for (bytes, rejection) in [
        (vec![], Rejection::Shape),
        (vec![1; 3], Rejection::Shape),
        ([&honest[..], &[0]].concat(), Rejection::Shape),
        // It would be refused as padded, if it were read.
        (vec![0; 1 << 24], Rejection::Norm),
    ] {
        let witness = [from_bytes(bytes), witness[1].clone()];
        assert_rejected(fixture.verify(&program, &result, &witness), rejection);
    }
}

#[test]
fn decoding_bounds_what_a_small_file_can_allocate() {
    let empties = |count| recode::<Witness>(&vec![Bytes::default(); count]);
    assert_eq!(empties(1 << 20).unwrap().0.len(), 1 << 20);
    assert!(empties((1 << 20) + 1).unwrap_err().contains("more than 1048576 outputs"));
    assert!(recode::<Signature>(&Bytes(vec![1; 16])).is_ok());
    assert!(recode::<Signature>(&Bytes(vec![1; 15])).unwrap_err().contains("too short"));
}

#[test]
fn a_polynomial_at_more_bits_than_it_needs_is_refused() {
    let (fixture, mut b) = (Fixture::new(32), Builder::new());
    let x = b.input(0);
    // The bound is large, and the signature is still the fresh one.
    let y = b.linear([(1 << 60, x), (1, x), (-1 << 60, x)], 0);
    let program = b.build([y]).unwrap();
    let (result, witness) = fixture.eval(&program).unwrap();
    let s = coefficients(&fixture.unpack(&witness[0]));
    let s: Vec<i64> = s.iter().map(|c| c.try_into().unwrap()).collect();
    let signs: Vec<i64> = s.iter().map(|c| c >> 63).collect();
    let verify = |planes: &[(&[i64], u32)]| {
        let mut bytes = Vec::new();
        planes.iter().for_each(|(plane, bits)| packing::pack(plane, *bits, &mut bytes).unwrap());
        fixture.verify(&program, &result, &[from_bytes(bytes)])
    };
    verify(&[(&s, packing::bits_needed(&s))]).unwrap();
    assert_rejected(verify(&[(&s, packing::bits_needed(&s) + 1)]), Rejection::Element);
    assert_rejected(verify(&[(&s, 64), (&signs, 1)]), Rejection::Element);
}

#[test]
fn labels_bind_the_name_the_length_the_salt_and_the_slot() {
    let (fixture, program) = (Fixture::new(32), first_value());
    let Fixture { scheme, keys, signed } = &fixture;
    let (result, witness) = fixture.eval(&program).unwrap();
    for id in [DatasetId::new("date", 4), DatasetId::new("data", 5), DatasetId::open_ended("data")]
    {
        let outcome =
            scheme.verify(&keys.verifying, &id, &program, &result, &fixture.proof(&witness));
        assert_rejected(outcome, Rejection::Equation);
    }
    let again = scheme.sign(&keys.signing, b"data", &VALUES, &mut rng::seeded(9)).unwrap();
    assert_rejected(
        fixture.verify(&program, &result, &again.signatures()[..1]),
        Rejection::Equation,
    );
    let moved = fixture.verify(&program, &[VALUES[1].into()], &signed.signatures()[1..2]);
    assert_rejected(moved, Rejection::Equation);
}

#[test]
fn a_dataset_with_one_bad_signature_is_refused() {
    let fixture = Fixture::new(32);
    fixture.check(&fixture.signed).unwrap();
    for (slot, (value, label)) in [(1, 0), (0, 1)].into_iter().cycle().take(4).enumerate() {
        let honest = &fixture.signed.signatures()[slot];
        let shifted = |seed| fixture.plus(honest, 1, &fixture.with_residues(value, label, seed));
        let bound = Z::from(fixture.scheme.ring.fresh_bound());
        let is_short = |s: &Signature| fixture.unpack(s).dot(&fixture.unpack(s)) <= &bound * &bound;
        let signed = fixture.with_signature(slot, (0..).map(shifted).find(is_short).unwrap());
        assert_rejected(fixture.check(&signed), Rejection::Equation);
    }
    let (key, salt) = (fixture.signed.key_fingerprint(), fixture.signed.certificate().clone());
    let never_signed =
        SignedDataset::from_parts(key, DatasetId::open_ended("x"), vec![], salt, vec![]);
    assert_rejected(fixture.check(&never_signed.unwrap()), Rejection::Dataset);
}

#[test]
fn arbitrary_bytes_as_a_signature_are_refused_without_a_panic() {
    let (fixture, program, mut rng) =
        (Fixture::new(16), Program::variance(4).unwrap(), rng::seeded(2));
    let result = program.evaluate(&VALUES).unwrap();
    for len in 0..400 {
        let mut bytes = vec![0; len];
        rng.fill_bytes(&mut bytes);
        let junk = from_bytes(bytes);
        let signed = fixture.with_signature(2, junk.clone());
        assert!(fixture.check(&signed).is_err());
        assert!(fixture.verify(&program, &result, &[junk.clone(), junk]).is_err());
        match fixture.scheme.eval(&fixture.keys.evaluation, &signed, &program) {
            Ok((_, proof)) => {
                assert!(len <= 2 * 18, "a fresh signature has at most 18 bits");
                assert!(fixture.verify(&program, &result, &proof.witness().0).is_err());
            }
            Err(error) => assert!(error.to_string().contains("slot 2"), "{error}"),
        }
    }
}

/// Why every preset is marked insecure.
#[test]
fn lattice_reduction_on_the_public_key_forges_a_proof() {
    const N: usize = 32;
    let (fixture, program) = (Fixture::new(N), Program::variance(4).unwrap());
    let ideals = fixture.keys.verifying.material();
    let (p, q) = (ideals.values.prime(), ideals.labels.prime());
    let crt = |mod_p: Z, mod_q: Z| (mod_p - &mod_q) * q.inverse_mod(p).unwrap() % p * q + mod_q;

    // The rows (v, weight·d) with v(a) ≡ d (mod p) and v(b) ≡ 0 (mod q).
    let (root, weight) = (crt(ideals.values.root(), ideals.labels.root()), 1_i64 << 30);
    let (mut basis, mut power) = (MatZ::identity(N as u64 + 1, N as u64 + 1), Z::ONE);
    basis.set_entry(0, 0, p * q).unwrap();
    for i in 1..N as u64 {
        power = power * &root % (p * q);
        basis.set_entry(i, 0, &power * -1).unwrap();
    }
    basis.set_entry(N as u64, 0, crt(Z::ONE, Z::ZERO)).unwrap();
    basis.set_entry(N as u64, N as u64, weight).unwrap();
    let reduced = basis.transpose().lll(0.99, 0.51).transpose();
    let row =
        |i: u64| -> Vec<Z> { (0..=N as u64).map(|j| reduced.get_entry(i, j).unwrap()).collect() };
    let mut v = (0..=N as u64).map(row).find(|v| !v[N].is_zero()).unwrap();
    let d = i64::try_from(v.pop().unwrap()).unwrap() / weight;

    let (mut result, mut witness) = fixture.eval(&program).unwrap();
    result[0] += BigInt::from(d);
    witness[0] = fixture.plus(&witness[0], 1, &Poly::from_integers(v));
    assert_ne!(result, program.evaluate(&VALUES).unwrap());
    fixture.verify(&program, &result, &witness).unwrap();
}
