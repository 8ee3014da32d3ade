//! One forgery for each check of the verifier, which only that check stops.

use hs_core::{Limits, Rejection, rng::Rng, wire::ByteArray};
use hs_lattice::packing;

use super::*;
use crate::certificate::{Binding, Labels, column_target};
use crate::keys::{StoredPublic, StoredSecret};
use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::testing::{WIDE_PRIME, ring, seed};
use crate::trapdoor::Trapdoor;
use crate::{Certificate, Parameters, Signature, Witness};

fn rejection<T>(outcome: Result<T, Error>) -> Rejection {
    match outcome.err() {
        Some(Error::Rejected(why)) => why,
        other => panic!("{other:?} is no rejection"),
    }
}

impl Run {
    fn parameters(&self) -> &Parameters {
        self.keys.evaluation.material()
    }

    fn last_output(&self) -> Matrix {
        let shape = self.parameters().shape();
        let packed = &self.proof.witness().0[1];
        packed.unpack(self.parameters().ring(), shape.height(), shape.proof_columns()).unwrap()
    }

    fn with_witness(&self, witness: Vec<Packed>) -> Proof<Gvw15> {
        Proof::from_parts(
            self.proof.key_fingerprint(),
            self.proof.certificate().clone(),
            Witness(witness),
        )
    }

    fn with_last_output(&self, u: &Matrix) -> Proof<Gvw15> {
        self.with_witness(vec![
            self.proof.witness().0[0].clone(),
            Packed::new(self.parameters().ring(), u),
        ])
    }

    fn with_certificate(&self, binding: Binding) -> Proof<Gvw15> {
        Proof::from_parts(
            self.proof.key_fingerprint(),
            Certificate(binding),
            self.proof.witness().clone(),
        )
    }

    /// `u` with `scale·[T; I]·(b, −1, 0, …)` added to its last column, which leaves `A·u` alone.
    fn lengthened(&self, u: &Matrix, scale: i64) -> Matrix {
        let (parameters, ring) = (self.parameters(), self.parameters().ring());
        let StoredSecret::Salted(_, t) = &self.keys.signing.material().stored else { panic!() };
        let t = t.unpack(ring, parameters.shape().trapdoor_height(), parameters.width()).unwrap();
        let mut z = ring.zeros(parameters.width(), u.columns);
        *z.constant_mut(0, u.columns - 1) = parameters.base() as i64;
        *z.constant_mut(1, u.columns - 1) = -1;
        let upper = ring.mul(&t, &ring.right(&z));
        let coefficients = crate::kernels::Words::concat(&[&upper.coefficients, &z.coefficients]);
        let mut longer = u.clone();
        ring.add_scaled(&mut longer, scale, &Matrix { coefficients, ..*u });
        longer
    }

    /// Two lengthenings of `u`, whose last columns have 0.99 and 1.01 times the norm `bound`.
    fn around(&self, u: &Matrix, bound: f64) -> [Matrix; 2] {
        let squared = |u: &Matrix| {
            let column = u.select_columns(u.columns - 1..u.columns);
            column.coefficients.iter().map(|&x| (x as f64).powi(2)).sum::<f64>()
        };
        let step = squared(&self.lengthened(&self.parameters().ring().zeros(u.rows, u.columns), 1));
        [0.99, 1.01].map(|share: f64| {
            self.lengthened(u, (((share * bound).powi(2) - squared(u)) / step).sqrt() as i64)
        })
    }

    fn with_last_signature(&self, value: i64, signature: Packed) -> SignedDataset<Gvw15> {
        let (old, key) = (&self.signed, self.signed.key_fingerprint());
        let signatures = vec![old.signatures()[0].clone(), Signature(signature)];
        let values = vec![old.values()[0], value];
        SignedDataset::from_parts(
            key,
            old.id().clone(),
            values,
            old.certificate().clone(),
            signatures,
        )
        .unwrap()
    }

    fn check(&self, signed: &SignedDataset<Gvw15>) -> Result<(), Error> {
        self.scheme.check_dataset(&self.keys.verifying, signed.id(), signed)
    }
}

#[test]
fn a_proof_that_satisfies_the_equation_but_is_too_long_is_rejected() {
    for run in [Preset::Ring128, Preset::Ring128Matrix, Preset::Toy].map(Run::new) {
        // Written out, so that a wrong bound in the verifier shows.
        let shape = run.parameters().shape();
        let size = ((shape.height() * shape.degree) as f64).sqrt();
        let beta = 1.2 * shape.noise_budget as f64 * shape.sigma() * size;
        let bound = if run.scheme == Gvw15::default() { beta * shape.gamma() } else { beta };
        let [within, beyond] = run.around(&run.last_output(), bound);
        run.verify(&run.result, &run.with_last_output(&within)).unwrap();
        assert_eq!(
            rejection(run.verify(&run.result, &run.with_last_output(&beyond))),
            Rejection::Norm
        );
    }
}

#[test]
fn a_wrong_result_with_a_norm_that_overflows_a_word_is_rejected() {
    for run in [Preset::Ring128, Preset::Ring128Matrix].map(Run::new) {
        // `A` starts with the identity, so taking `t` or `G` from the top row proves `y + 1`.
        let (parameters, mut u) = (run.parameters(), run.last_output());
        let base = column_target(parameters, run.proof.key_fingerprint());
        let base = base.unwrap_or_else(|| parameters.gadget(1));
        let top = u.iter_rows_mut().next().unwrap();
        parameters.ring().modulus().add_scaled(top, -1, &base.coefficients);
        assert!(top.iter().any(|x| x.unsigned_abs() >> 32 != 0));
        let result = [run.result[0].clone(), &run.result[1] + 1];
        assert_eq!(rejection(run.verify(&result, &run.with_last_output(&u))), Rejection::Norm);
    }
}

#[test]
fn norms_that_would_wrap_to_zero_are_long() {
    let parameters = ring(256, WIDE_PRIME, 7);
    // The squares add up to exactly 2⁶⁴ and 2¹²⁸.
    for (magnitude, bound) in [(1 << 28, 4e9), (1 << 60, 1e19)] {
        let mut u = parameters.ring().zeros(1, 1);
        u.coefficients.fill(magnitude);
        assert!(!u.is_short(bound));
    }
}

#[test]
fn wrong_results_are_rejected_and_so_is_the_result_plus_the_modulus() {
    for run in Preset::ALL.iter().copied().map(Run::new) {
        let q = BigInt::from(run.parameters().modulus());
        for output in 0..2 {
            let shifted = |by: &BigInt| {
                let mut result = run.result.clone();
                result[output] += by;
                rejection(run.verify(&result, &run.proof))
            };
            assert_eq!(shifted(&1.into()), Rejection::Equation);
            assert_eq!([shifted(&q), shifted(&-&q)], [Rejection::ResultOutOfRange; 2]);
        }
    }
}

#[test]
fn a_witness_has_one_encoding_and_one_matrix_for_each_output() {
    // At the toy size a coefficient plus `q` is still within the norm bound.
    let run = Run::new(Preset::Toy);
    let (u, honest) = (run.last_output(), &run.proof.witness().0);
    let verdict = |witness| rejection(run.verify(&run.result, &run.with_witness(witness)));
    for sign in [1, -1] {
        let mut unreduced = u.clone();
        let at = u.coefficients.iter().position(|x| x * sign < 0).unwrap();
        unreduced.coefficients[at] += sign * run.parameters().modulus() as i64;
        let packed = Packed::new(run.parameters().ring(), &unreduced);
        assert_eq!(verdict(vec![honest[0].clone(), packed]), Rejection::Element);
    }
    let mut padded = Packed(honest[1].0 + 1, Default::default());
    packing::pack(&u.coefficients, padded.0.into(), &mut padded.1.0).unwrap();
    assert_eq!(verdict(vec![honest[0].clone(), padded]), Rejection::Element);

    let mut trailing = honest.clone();
    trailing[1].1.0.push(0);
    for witness in [trailing, vec![], honest[..1].to_vec(), [&honest[..], &honest[..1]].concat()] {
        assert_eq!(verdict(witness), Rejection::Shape);
    }
}

#[test]
fn a_proof_is_bound_to_its_key_name_length_and_salt() {
    for run in [Preset::Ring128, Preset::Ring128Amortised].map(Run::new) {
        let expected =
            if run.scheme.amortised() { Rejection::Certificate } else { Rejection::Equation };
        for dataset in
            [DatasetId::new("date", 2), DatasetId::new("data", 3), DatasetId::open_ended("data")]
        {
            let Run { scheme, keys, program, result, proof, .. } = &run;
            assert_eq!(
                rejection(scheme.verify(&keys.verifying, &dataset, program, result, proof)),
                expected
            );
        }
        let again = run.scheme.sign(&run.keys.signing, b"data", &[-3, 7], &mut stream(3)).unwrap();
        let mixed = run.with_certificate(again.certificate().0.clone());
        assert_eq!(rejection(run.verify(&run.result, &mixed)), Rejection::Equation);

        let (parameters, keys) = (run.parameters(), [[0; 32].into(), run.proof.key_fingerprint()]);
        let [a, b] = keys.map(|key| Labels::of(key, run.signed.id(), run.signed.certificate()));
        assert_ne!(a.get(parameters, 0), b.get(parameters, 0));
        assert_ne!(a.get(parameters, 0), a.get(parameters, 1));
        assert_ne!(column_target(parameters, keys[0]), column_target(parameters, keys[1]));
    }
}

/// Anyone can open the fixed labels to any values under a matrix whose trapdoor they know.
fn forged_dataset(run: &Run, trapdoor: &Trapdoor, binding: Binding) -> SignedDataset<Gvw15> {
    let (parameters, key) = (run.parameters(), run.proof.key_fingerprint());
    let signatures = (0..2).map(|slot| {
        let mut target = Labels::fixed(key).get(parameters, slot);
        parameters.add_gadget(&mut target, -1);
        Signature(Packed::new(parameters.ring(), &trapdoor.preimage(&target, &seed(slot as u64))))
    });
    let (id, signatures) = (run.signed.id().clone(), signatures.collect());
    SignedDataset::from_parts(key, id, vec![1, 1], Certificate(binding), signatures).unwrap()
}

fn assert_uncertified(run: &Run, forged: &SignedDataset<Gvw15>) {
    let (result, proof) = run.scheme.eval(&run.keys.evaluation, forged, &run.program).unwrap();
    assert_eq!(rejection(run.verify(&result, &proof)), Rejection::Certificate);
    assert_eq!(rejection(run.check(forged)), Rejection::Certificate);
    let authentic = run.scheme.authenticate(&run.keys.verifying, forged.id(), &proof);
    assert_eq!(rejection(authentic), Rejection::Certificate);
}

#[test]
fn a_matrix_that_the_signer_did_not_certify_is_rejected() {
    let run = Run::new(Preset::Ring128Amortised);
    let Binding::Amortised(_, genuine) = run.proof.certificate().0.clone() else { panic!() };
    let (trapdoor, _, matrix) = Trapdoor::generate(run.parameters(), &seed(7));
    let mut undecodable = genuine.clone();
    stream(8).fill_bytes(&mut undecodable.0);
    for signature in [genuine, undecodable] {
        let binding = Binding::Amortised(matrix.clone(), signature);
        assert_uncertified(&run, &forged_dataset(&run, &trapdoor, binding));
    }
    let salted = run.with_certificate(Binding::Salted(ByteArray([0; 32])));
    assert_eq!(rejection(run.verify(&run.result, &salted)), Rejection::Certificate);
}

#[test]
fn a_salted_key_takes_no_amortised_certificate() {
    // Such a certificate selects labels that name no dataset.
    let run = Run::new(Preset::Ring128);
    let StoredPublic::Salted(matrix) = &run.keys.verifying.material().stored else { panic!() };
    let crate::keys::Signer::Salted(trapdoor) = &run.keys.signing.material().signer else {
        panic!()
    };
    let binding = Binding::Amortised(matrix.clone(), Box::new(ByteArray([0; 3309])));
    assert_uncertified(&run, &forged_dataset(&run, trapdoor, binding));
}

#[test]
fn a_dataset_is_checked_against_its_values_and_the_bound_for_fresh_signatures() {
    let run = Run::new(Preset::Ring128);
    let (shape, ring) = (run.parameters().shape(), run.parameters().ring());
    let honest = run.signed.signatures()[1].0.clone();
    let u = honest.unpack(ring, shape.height(), shape.width()).unwrap();
    assert_eq!(rejection(run.check(&run.with_last_signature(8, honest))), Rejection::Equation);

    let with = |u: &Matrix| run.with_last_signature(7, Packed::new(ring, u));
    let bound = 1.2 * shape.sigma() * ((shape.height() * shape.degree) as f64).sqrt();
    let [within, beyond] = run.around(&u, bound);
    run.check(&with(&within)).unwrap();
    assert_eq!(rejection(run.check(&with(&beyond))), Rejection::Norm);

    // Evaluation returns no proof that is too long, even from a dataset that nobody checked.
    let far = with(&run.lengthened(&u, 1 << 30));
    assert_eq!(
        rejection(run.scheme.eval(&run.keys.evaluation, &far, &run.program)),
        Rejection::Norm
    );
}

#[test]
fn the_verifier_refuses_a_program_over_the_budget() {
    let scheme = Gvw15::default();
    let keys = scheme.keygen(&Limits::new(2, 0..=9).with_noise_bits(4), &mut stream(1)).unwrap();
    let refusal = scheme.prepare(&keys.verifying, &Program::variance(2).unwrap());
    assert!(matches!(refusal, Err(Error::OverLimit { limit: hs_core::Limit::Noise, .. })));
}
