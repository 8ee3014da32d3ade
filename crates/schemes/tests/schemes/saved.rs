//! Verifying from a saved `Prepared` alone.

use ciborium::Value;
use hs_baselines::PowerSums;
use hs_bcfl23::Bcfl23;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{
    BigInt, DatasetId, Encoding, Error, FunctionClass, Limits, Prepared, Program, Proof, Rejection,
    Scheme, envelope::Header, program::Builder, rng::seeded,
};
use hs_gvw15::Gvw15;
use hs_schemes::Visitor;

/// The file that a verifier saved, and a true statement with its proof.
struct Case<S: Scheme> {
    scheme: S,
    saved: Vec<u8>,
    dataset: DatasetId,
    result: Vec<BigInt>,
    proof: Proof<S>,
}

impl<S: Scheme> Case<S> {
    fn new(scheme: S, program: &Program, values: &[i64]) -> Self {
        let (limits, rng) = (scheme.limits_for(program, -3..=3).unwrap(), &mut seeded(1));
        let keys = scheme.keygen(&limits.allow_insecure(), rng).unwrap();
        let signed = scheme.sign(&keys.signing, b"data", values, rng).unwrap();
        let (result, proof) = scheme.eval(&keys.evaluation, &signed, program).unwrap();
        let saved = scheme.prepare(&keys.verifying, program).unwrap().to_bytes();
        Self { scheme, saved, dataset: signed.id().clone(), result, proof }
    }

    fn verify(&self, saved: &[u8], dataset: &DatasetId, result: &[BigInt]) -> Result<(), Error> {
        self.scheme.verify_prepared(&Prepared::from_bytes(saved)?, dataset, result, &self.proof)
    }
}

#[test]
fn every_preset_verifies_and_rejects_from_its_saved_file() {
    struct Check;
    impl Visitor for Check {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            if ["n128", "n256", "n512"].contains(&&*scheme.describe().preset) {
                return;
            }
            // Either gives `[5, 1]`.
            let program = match scheme.describe().class {
                FunctionClass::Linear => {
                    let mut b = Builder::new();
                    let (x, y) = (b.input(0), b.input(1));
                    let outputs = [b.linear([(2, x), (-1, y)], 0), b.add(x, y)];
                    b.build(outputs).unwrap()
                }
                _ => Program::variance(2).unwrap(),
            };
            let case = Case::new(scheme, &program, &[2, -1]);
            let Case { saved, dataset, result, proof, .. } = &case;
            assert_eq!(*result, [5.into(), 1.into()]);
            case.verify(saved, dataset, result).unwrap();

            let prepared = Prepared::<S>::from_bytes(saved).unwrap();
            assert_eq!(prepared.to_bytes(), *saved);
            assert_eq!((prepared.program_digest(), prepared.inputs()), (program.digest(), 2));
            assert_eq!(prepared.key_fingerprint(), proof.key_fingerprint());

            let rejection = |dataset: &DatasetId, result: &[BigInt]| match case
                .verify(saved, dataset, result)
            {
                Err(Error::Rejected(why)) => why,
                other => panic!("{:?}: {other:?}", case.scheme),
            };
            assert_eq!(rejection(dataset, &[4.into(), 1.into()]), Rejection::Equation);
            assert_eq!(rejection(dataset, &[19.into(), 1.into()]), Rejection::ResultOutOfRange);
            assert_eq!(rejection(dataset, &result[..1]), Rejection::ResultCount);
            rejection(&DatasetId::new("other", 2), result);
            let short = case.verify(saved, &DatasetId::new("data", 1), result);
            assert!(matches!(short, Err(Error::DatasetTooShort { needed: 2, length: 1 })));

            let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
            let foreign = Proof::from_parts([0; 32].into(), certificate, witness);
            let verdict = case.scheme.verify_prepared(&prepared, dataset, result, &foreign);
            assert!(matches!(verdict, Err(Error::WrongKey { .. })));
        }
    }
    hs_schemes::for_each(&mut Check);
}

/// The size of the saved file for the variance of `n` values.
fn saved_size<S: Scheme>(scheme: &S, n: usize) -> u64 {
    let keys = scheme.keygen(&Limits::new(n, 0..=255), &mut seeded(1)).unwrap();
    scheme.prepare(&keys.verifying, &Program::variance(n).unwrap()).unwrap().encoded_len()
}

#[test]
fn an_amortised_schemes_file_does_not_grow_with_the_dataset() {
    fn check<S: Scheme>(scheme: S, most: u64) {
        let (small, large) = (saved_size(&scheme, 2), saved_size(&scheme, 30));
        // Only the lengths of a few integers differ.
        assert!(large < small + 16 && large < most, "{scheme:?}: {small} and {large} bytes");
    }
    check(Cft22::default(), 2_000);
    check(Bfl26::default(), 2_500);
    check(PowerSums::default(), 2_000);
    assert!(saved_size(&Gvw15::new(hs_gvw15::Preset::Ring128Amortised), 30) < 50_000);
}

/// `value` with one list shortened or lengthened, or one number changed, at each place in turn.
/// It looks inside the byte strings that hold a scheme's part.
fn variants(value: &Value) -> Vec<Value> {
    let encoded = |value: &Value| {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).unwrap();
        bytes
    };
    let mut all = Vec::new();
    match value {
        Value::Integer(_) => all.extend([0, 1, 2, u64::MAX].map(Value::from)),
        Value::Array(items) => {
            if let Some((last, rest)) = items.split_last() {
                all.extend(
                    [vec![], rest.into(), [items, &[last.clone()][..]].concat()].map(Value::Array),
                );
            }
            for (i, item) in items.iter().enumerate() {
                let with =
                    |variant| Value::Array([&items[..i], &[variant], &items[i + 1..]].concat());
                all.extend(variants(item).into_iter().map(with));
            }
        }
        Value::Map(fields) => {
            for (i, (name, field)) in fields.iter().enumerate() {
                let with = |variant| {
                    Value::Map(
                        [&fields[..i], &[(name.clone(), variant)], &fields[i + 1..]].concat(),
                    )
                };
                all.extend(variants(field).into_iter().map(with));
            }
        }
        Value::Bytes(bytes) => match ciborium::from_reader(&bytes[..]) {
            Ok(inner @ (Value::Array(_) | Value::Map(_))) if encoded(&inner) == *bytes => {
                all.extend(variants(&inner).iter().map(|variant| Value::Bytes(encoded(variant))));
            }
            _ => all.push(Value::Bytes(bytes[1..].into())),
        },
        _ => {}
    }
    all
}

#[test]
fn a_saved_file_that_contradicts_itself_gives_an_error_and_no_panic() {
    fn check<S: Scheme>(scheme: S, program: &Program) {
        let case = Case::new(scheme, program, &[2, -1]);
        let mut reader = &case.saved[..];
        let header = Header::read(&mut reader).unwrap();
        let mut damaged = 0;
        for body in variants(&header.read_body(reader).unwrap()) {
            let mut file = Vec::new();
            header.write(&mut file, &body).unwrap();
            let verdict = case.verify(&file, &case.dataset, &case.result);
            damaged += usize::from(matches!(verdict, Err(Error::Malformed(_))));
        }
        assert!(damaged > 20, "{:?}: {damaged}", case.scheme);
    }
    // Of degree 3, so that it has an inner layer and a second tensor.
    let mut b = Builder::new();
    let (x, y) = (b.input(0), b.input(1));
    let square = b.mul(x, x);
    let cubic = b.mul(square, y);
    let program = b.build([cubic]).unwrap();
    check(Cft22::default(), &program);
    check(Bcfl23::default(), &program);
    check(Bfl26::default(), &program);
    check(PowerSums::default(), &program);
    check(Gvw15::new(hs_gvw15::Preset::Ring128Amortised), &Program::weighted_sum(&[1, 2]).unwrap());
}
