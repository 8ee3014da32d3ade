//! Honest runs must succeed, and requests past the limits must be refused by name.

use std::ops::RangeInclusive;

use hs_core::{
    DatasetId, Encoding, Error, FunctionClass, Limit, Program, Rejection, Scheme, Security,
    SignedDataset, SignedValue, program::Builder, rng::seeded,
};

use super::{
    Failure, Outcome, ensure,
    fixture::{Fixture, NAME, OTHER_VALUES, RANGE, VALUES},
    programs, refused,
};

/// The key for the widest of `ranges` that the scheme serves.
fn widest<'a, S: Scheme>(
    scheme: &'a S,
    program: &Program,
    n: usize,
    ranges: &[RangeInclusive<i64>],
) -> Outcome<Option<Fixture<'a, S>>> {
    let fits = ranges.iter().map(|range| Fixture::fit(scheme, program, n, range.clone(), 1));
    fits.filter_map(Result::transpose).next().transpose()
}

/// Random programs of the scheme's class give the plain evaluator's results, with valid proofs.
pub fn random_programs<S: Scheme>(scheme: &S) -> Outcome {
    let class = scheme.describe().class;
    let degrees = match class {
        FunctionClass::Circuits | FunctionClass::Any => [1, 2, 2, 3, 4, 8],
        FunctionClass::Polynomials | FunctionClass::PowerSums => [1, 2, 2, 2, 3, 3],
        _ => [1; 6],
    };
    let (mut rng, mut served) = (seeded(1), 0);
    for (case, degree) in degrees.into_iter().chain(degrees).enumerate() {
        let n = 2 + case % 3;
        let program = programs::random(class, n, degree, &mut rng);
        if let Some(fixture) = widest(scheme, &program, n, &[-100..=100, -2..=2])? {
            let magnitude = fixture.keys.signing.info().limits().magnitude() as i64;
            let mut value =
                || programs::below(&mut rng, 2 * magnitude as usize + 1) as i64 - magnitude;
            fixture.run(&(0..n).map(|_| value()).collect::<Vec<_>>(), 2)?;
            served += 1;
        }
    }
    ensure(served >= degrees.len(), "it refused most small programs of its own class")
}

/// Zero, negative and extreme values work, over the widest range that it serves, down to `n = 1`.
pub fn edge_values<S: Scheme>(scheme: &S) -> Outcome {
    let ranges = [i64::MIN..=i64::MAX, -(1 << 31)..=1 << 31, -255..=255, RANGE];
    for n in [1, 3] {
        let program = programs::simple(scheme.describe().class, n)?;
        let fixture = widest(scheme, &program, n, &ranges)?;
        let fixture = fixture.ok_or_else(|| Failure(format!("it serves no range for n = {n}")))?;
        let (min, max) = fixture.keys.signing.info().limits().range().into_inner();
        for values in [[0; 3], [min; 3], [max; 3], [-1, 0, 1], [max, min, 0]] {
            fixture.run(&values[..n], 1)?;
        }
    }
    Ok(())
}

/// What is past a limit is refused with the error that names it, and so is a missing opt-in.
pub fn limits<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let keys = &fixture.keys;
    expect!(fixture.sign(&[0, RANGE.end() + 1], 1), Error::ValueOutOfRange { slot: 1, .. });
    expect!(fixture.sign(&[RANGE.start() - 1], 1), Error::ValueOutOfRange { slot: 0, .. });
    expect!(fixture.sign(&[0; 4], 1), Error::OverLimit { limit: Limit::Values, .. });
    expect!(fixture.sign(&[], 1), Error::EmptyDataset);

    let (signed, short) = (fixture.sign(&VALUES, 1)?, fixture.sign(&VALUES[..2], 1)?);
    expect!(scheme.eval(&keys.evaluation, &short, &fixture.program), Error::DatasetTooShort { .. });
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, &fixture.program)?;
    expect!(fixture.verify(short.id(), &result, &proof), Error::DatasetTooShort { .. });
    let (certificate, signatures) = (signed.certificate().clone(), signed.signatures().to_vec());
    let (key, id) = (signed.key_fingerprint(), signed.id());
    let wide = SignedDataset::from_parts(key, id.clone(), vec![8; 3], certificate, signatures)?;
    expect!(scheme.check_dataset(&keys.verifying, id, &wide), Error::ValueOutOfRange { .. });
    expect!(scheme.eval(&keys.evaluation, &wide, &fixture.program), Error::ValueOutOfRange { .. });

    let (long, heavy) = (Program::weighted_sum(&[1; 4])?, Program::weighted_sum(&[1 << 20])?);
    expect!(scheme.prepare(&keys.verifying, &long), Error::OverLimit { limit: Limit::Values, .. });
    let mut over = vec![(heavy, Limit::Coefficient)];
    if matches!(scheme.describe().class, FunctionClass::Polynomials | FunctionClass::PowerSums) {
        let mut b = Builder::new();
        let x = b.input(0);
        let power = b.pow(x, keys.verifying.info().limits().degree() + 1);
        over.push((b.build([power])?, Limit::Degree));
    }
    for (program, expected) in over {
        let evaluated = scheme.eval(&keys.evaluation, &signed, &program).err();
        for error in [evaluated, scheme.prepare(&keys.verifying, &program).err()] {
            let named = matches!(error, Some(Error::OverLimit { limit, .. }) if limit == expected);
            ensure(named, format_args!("expected a refusal over {expected}, got {error:?}"))?;
        }
    }

    let (promised, info) = (scheme.describe().security, keys.verifying.info());
    let least = promised.bits().min(Security::MAX_BITS);
    ensure(info.security().bits() >= least, "the key is weaker than its preset says")?;
    if let Security::Insecure(_) = promised {
        expect!(scheme.keygen(info.limits(), &mut seeded(1)), Error::Insecure(_));
    }
    Ok(())
}

/// One preparation serves many datasets, open-ended ones too if the scheme has them.
pub fn many_datasets<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let Fixture { keys, program, .. } = &fixture;
    let prepared = scheme.prepare(&keys.verifying, program)?;
    for (name, values) in [(&b""[..], VALUES), (b"second", OTHER_VALUES)] {
        let signed = scheme.sign(&keys.signing, name, &values, &mut seeded(2))?;
        let (result, proof) = scheme.eval(&keys.evaluation, &signed, program)?;
        scheme.authenticate(&keys.verifying, signed.id(), &proof)?;
        scheme.verify_prepared(&prepared, &DatasetId::new(name, 3), &result, &proof)?;
    }

    let opened = scheme.open_dataset(&keys.signing, NAME, &mut seeded(3));
    if !scheme.describe().open_ended {
        return refused(opened, "an open-ended dataset that it does not advertise");
    }
    let ((mut handle, mut signed), id) = (opened?, DatasetId::open_ended(NAME));
    let (mut other, _) = scheme.open_dataset(&keys.signing, NAME, &mut seeded(4))?;
    refused(handle.sign(RANGE.end() + 1), "a value out of range")?;
    for value in VALUES {
        scheme.check_dataset(&keys.verifying, &id, &signed)?;
        refused(fixture.serve(&id, &signed), "a program that reads an unsigned slot")?;
        refused(signed.push(other.sign(value)?), "a value of another signing")?;
        let value = SignedValue::from_bytes(&handle.sign(value)?.to_bytes())?;
        signed.push(value.clone())?;
        refused(fixture.sign(&[0], 1)?.push(value.clone()), "a further value in a closed dataset")?;
        refused(signed.push(value), "one slot twice")?;
    }
    refused(handle.sign(0), "a value past the key's length")?;
    scheme.check_dataset(&keys.verifying, &id, &signed)?;
    let (result, proof) = scheme.eval(&keys.evaluation, &signed, program)?;
    scheme.verify_prepared(&prepared, &id, &result, &proof)?;
    let fixed = scheme.verify_prepared(&prepared, &DatasetId::new(NAME, 3), &result, &proof);
    let named = matches!(fixed, Err(Error::Rejected(Rejection::Certificate | Rejection::Equation)));
    ensure(named, "accepted an open-ended dataset as one of fixed length")
}

/// A seeded RNG gives the same bytes at any thread count, and another seed gives others.
pub fn reproducibility<S: Scheme>(scheme: &S) -> Outcome {
    let bytes = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Failure(error.to_string()))?.install(|| -> Outcome<_> {
            let fixture = Fixture::standard(scheme, seed)?;
            let (keys, run) = (&fixture.keys, fixture.run(&VALUES, seed)?);
            let keys =
                [keys.signing.to_bytes(), keys.evaluation.to_bytes(), keys.verifying.to_bytes()];
            Ok([keys.concat(), run.signed.to_bytes(), run.proof.to_bytes()])
        })
    };
    let first = bytes(1, 1)?;
    ensure(first == bytes(3, 1)?, "one seed gave different bytes on 1 and 3 threads")?;
    ensure(first.iter().zip(bytes(1, 2)?).all(|(a, b)| *a != b), "two seeds gave the same bytes")
}
