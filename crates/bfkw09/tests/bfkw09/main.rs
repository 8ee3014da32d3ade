//! BFKW09 through its public interface.

use hs_bfkw09::Bfkw09;
use hs_core::{
    BigInt, DatasetId, Encoding, Error, Keys, Limits, Program, Proof, Rejection, Scheme,
    SignedDataset, program::Builder, rng::seeded,
};
use hs_curve::{G1Affine, G1Projective, traits::*};

hs_harness::conformance!(default, Bfkw09::default());

/// Keys, and a signing of the values `0, 1, 4, 9, …`.
struct Squares {
    scheme: Bfkw09,
    keys: Keys<Bfkw09>,
    signed: SignedDataset<Bfkw09>,
}

impl Squares {
    fn new(count: i64) -> Self {
        let (scheme, values) = (Bfkw09::default(), Vec::from_iter((0..count).map(|i| i * i)));
        let keys = scheme.keygen(&Limits::new(1000, 0..=1 << 20), &mut seeded(1)).unwrap();
        let signed = scheme.sign(&keys.signing, b"squares", &values, &mut seeded(2)).unwrap();
        Self { scheme, keys, signed }
    }

    /// The result and the proof, which is verified.
    fn prove(&self, program: &Program) -> Result<(Vec<BigInt>, Proof<Bfkw09>), Error> {
        let (result, proof) = self.scheme.eval(&self.keys.evaluation, &self.signed, program)?;
        self.scheme.verify(&self.keys.verifying, self.signed.id(), program, &result, &proof)?;
        Ok((result, proof))
    }

    /// The verdict on `witness` under the salt of this signing.
    fn verify(
        &self,
        dataset: &DatasetId,
        program: &Program,
        result: &[BigInt],
        witness: &[G1Projective],
    ) -> Result<(), Error> {
        let witness = witness.iter().map(|point| point.to_affine().into()).collect();
        let (key, salt) = (&self.keys.verifying, *self.signed.certificate());
        let proof = Proof::from_parts(key.fingerprint(), salt, witness);
        self.scheme.verify(key, dataset, program, result, &proof)
    }
}

#[test]
fn a_proof_stays_short_over_many_batches_of_signatures() {
    let squares = Squares::new(300);
    let Squares { scheme, keys, signed } = &squares;
    scheme.check_dataset(&keys.verifying, signed.id(), signed).unwrap();
    let weights = Vec::from_iter(-150..150);
    let (_, proof) = squares.prove(&Program::weighted_sum(&weights).unwrap()).unwrap();
    assert!(proof.encoded_len() <= 250, "{} bytes", proof.encoded_len());
}

#[test]
fn constant_factors_shared_gates_and_constant_outputs_are_served() {
    let mut b = Builder::new();
    let x = [1, 3].map(|slot| b.input(slot));
    // Doubling 100 times has 2¹⁰⁰ paths from the output to each input.
    let start = b.linear([(2, x[0]), (-1, x[1])], 5);
    let doubled = (0..100).fold(start, |wire, _| {
        let copy = b.linear([(1, wire)], 0);
        b.add(wire, copy)
    });
    let three = b.constant(3);
    let nine = b.mul(three, three);
    let outputs = [b.mul(nine, doubled), b.mul(start, three), nine, x[1]];
    let (result, _) = Squares::new(4).prove(&b.build(outputs).unwrap()).unwrap();
    assert_eq!(result, [BigInt::from(-18) << 100, (-6).into(), 9.into(), 9.into()]);
}

#[test]
fn a_product_of_values_is_refused_by_every_party() {
    let (Squares { scheme, keys, signed }, variance) = (Squares::new(3), Program::variance(3));
    let variance = variance.unwrap();
    let evaluated = scheme.eval(&keys.evaluation, &signed, &variance).unwrap_err();
    let fitted = scheme.limits_for(&variance, 0..=9).unwrap_err();
    for error in [fitted, evaluated, scheme.prepare(&keys.verifying, &variance).unwrap_err()] {
        assert!(error.to_string().contains("only weighted sums, and this has degree 2"), "{error}");
    }
}

/// With all weights zero modulo `r`, the identity would verify for a dataset that nobody signed.
#[test]
fn weights_that_vanish_modulo_the_order_prove_nothing() {
    let mut b = Builder::new();
    let x = b.input(0);
    let digits = hs_curve::modulus().to_u32_digits().1;
    let zero = b.constant(0);
    let times_order =
        digits.iter().rfold(zero, |sum, &digit| b.linear([(1 << 32, sum), (digit.into(), x)], 0));
    let (program, unsigned) = (b.build([times_order]).unwrap(), DatasetId::new("unsigned", 1));
    let identity = [G1Projective::identity()];
    let verdict = Squares::new(1).verify(&unsigned, &program, &[0.into()], &identity);
    assert!(matches!(verdict, Err(Error::ResultTooWide { .. })), "{verdict:?}");
}

#[test]
fn errors_in_two_outputs_do_not_cancel() {
    let (squares, mut b) = (Squares::new(3), Builder::new());
    let outputs = [1, 2].map(|slot| b.input(slot));
    let program = b.build(outputs).unwrap();
    let [first, second] = [1, 2].map(|slot| squares.signed.signatures()[slot].0.to_curve());
    let verify = |witness: &[G1Projective]| {
        squares.verify(squares.signed.id(), &program, &[1.into(), 4.into()], witness)
    };
    verify(&[first, second]).unwrap();
    let verdict = verify(&[first + G1Affine::generator(), second - G1Affine::generator()]);
    assert!(matches!(verdict, Err(Error::Rejected(Rejection::Equation))));
    assert!(matches!(verify(&[first]), Err(Error::Rejected(Rejection::Shape))));
}
