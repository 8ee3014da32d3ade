//! Objects survive encoding, and damaged ones are refused without a panic.

use hs_core::{
    Encoding, Error, EvaluationKey, Proof, Scheme, SignedDataset, SigningKey, VerifyingKey,
    rng::seeded,
};

use super::{
    Outcome, ensure,
    fixture::{Fixture, NAME, Run, VALUES},
    programs::below,
    refused,
    tree::Tree,
};

fn round_trip<T: Encoding>(object: &T) -> Outcome<T> {
    let bytes = object.to_bytes();
    let decoded = T::from_bytes(&bytes)?;
    ensure(decoded.to_bytes() == bytes, "an object changed in decoding")?;
    ensure(object.encoded_len() == bytes.len() as u64, "an object misreports its length")?;

    refused(T::from_bytes(&[&bytes[..], &[0]].concat()), "a trailing byte")?;
    let mut rng = seeded(1);
    for _ in 0..4 {
        let (mut flipped, at) = (bytes.clone(), below(&mut rng, bytes.len()));
        flipped[at] ^= 1 << below(&mut rng, 8);
        refused(T::from_bytes(&flipped), format_args!("a flipped bit in byte {at}"))?;
        refused(T::from_bytes(&bytes[..at]), format_args!("only the first {at} bytes"))?;
    }
    Ok(decoded)
}

/// Every object works after a round trip. Truncated, extended and damaged ones are refused, a
/// damaged proof even when its checksum is made right.
pub fn encodings<S: Scheme>(scheme: &S) -> Outcome {
    let mut fixture = Fixture::standard(scheme, 1)?;
    let keys = &mut fixture.keys;
    keys.signing = round_trip(&keys.signing)?;
    keys.evaluation = round_trip(&keys.evaluation)?;
    keys.verifying = round_trip(&keys.verifying)?;
    let Run { signed, result, proof } = fixture.run(&VALUES, 1)?;
    fixture.serve(signed.id(), &round_trip(&signed)?)?;
    fixture.verify(signed.id(), &result, &round_trip(&proof)?)?;

    let prepared = round_trip(&scheme.prepare(&fixture.keys.verifying, &fixture.program)?)?;
    scheme.verify_prepared(&prepared, signed.id(), &result, &proof)?;
    let wrong: Vec<_> = result.iter().map(|y| y + 1).collect();
    let verdict = scheme.verify_prepared(&prepared, signed.id(), &wrong, &proof);
    refused(verdict, "a wrong result under a saved preparation")?;

    let confused = VerifyingKey::<S>::from_bytes(&fixture.keys.signing.to_bytes());
    ensure(matches!(confused, Err(Error::WrongKind { .. })), "a wrong kind is not named")?;

    for (what, bytes) in Tree::of(&proof)?.damaged(&mut seeded(2)) {
        let verdict =
            Proof::from_bytes(&bytes?).and_then(|p| fixture.verify(signed.id(), &result, &p));
        refused(verdict, format_args!("a proof with {what}"))?;
    }
    let tree = Tree::of(&signed)?;
    for (what, bytes) in tree.damaged(&mut seeded(3)).chain(tree.reshaped()) {
        let Ok(damaged) = SignedDataset::<S>::from_bytes(&bytes?) else { continue };
        let verdict = scheme.check_dataset(&fixture.keys.verifying, signed.id(), &damaged);
        refused(verdict, format_args!("a signed dataset with {what}"))?;
        if let Ok((claim, proof)) =
            scheme.eval(&fixture.keys.evaluation, &damaged, &fixture.program)
        {
            let sound = claim == result || fixture.verify(signed.id(), &claim, &proof).is_err();
            ensure(sound, format_args!("accepted a wrong result from a dataset with {what}"))?;
        }
    }
    Ok(())
}

/// Keys whose parts contradict each other, under a right checksum, may give any error or a useless
/// output. This check fails by the scheme's own panic.
pub fn inconsistent_keys<S: Scheme>(scheme: &S) -> Outcome {
    fn each<K: Encoding>(key: &K, mut work: impl FnMut(K) -> Result<(), Error>) -> Outcome {
        let (tree, mut refusals) = (Tree::of(key)?, 0);
        for (_, bytes) in tree.damaged(&mut seeded(1)).chain(tree.reshaped()) {
            refusals += usize::from(K::from_bytes(&bytes?).and_then(&mut work).is_err());
        }
        ensure(refusals > 0, "no inconsistent key was refused")
    }
    let fixture = Fixture::standard(scheme, 1)?;
    let Fixture { keys, program, .. } = &fixture;
    let Run { signed, result, proof } = fixture.run(&VALUES, 1)?;

    each(&keys.signing, |key: SigningKey<S>| {
        scheme.sign(&key, NAME, &VALUES[..1], &mut seeded(1)).map(drop)
    })?;
    each(&keys.evaluation, |key: EvaluationKey<S>| scheme.eval(&key, &signed, program).map(drop))?;
    each(&keys.verifying, |key: VerifyingKey<S>| {
        let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
        let proof = Proof::from_parts(key.fingerprint(), certificate, witness);
        scheme.verify(&key, signed.id(), program, &result, &proof)
    })
}
