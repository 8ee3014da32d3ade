//! The worked examples of `docs/schemes/pairing.md`.

use ciborium::Value;
use hs_baselines::PowerSums;
use hs_bcfl23::Bcfl23;
use hs_bfl26::Bfl26;
use hs_core::{
    BigInt, Limits, Scheme,
    program::{Builder, Wire},
    rng::seeded,
};

/// The one output on `x = (3, 5, −1)`, and its witness as plain CBOR.
fn proved<S: Scheme + Default>(output: fn(&mut Builder, [Wire; 3]) -> Wire) -> (BigInt, Value) {
    let mut b = Builder::new();
    let x = [0, 1, 2].map(|slot| b.input(slot));
    let output = output(&mut b, x);
    let (scheme, program) = (S::default(), b.build([output]).unwrap());
    let keys = scheme.keygen(&Limits::new(3, -9..=9), &mut seeded(1)).unwrap();
    let signed = scheme.sign(&keys.signing, b"", &[3, 5, -1], &mut seeded(2)).unwrap();
    let (mut result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
    scheme.verify(&keys.verifying, signed.id(), &program, &result, &proof).unwrap();
    (result.remove(0), Value::serialized(proof.witness()).unwrap())
}

fn list<'a>(map: &'a Value, name: &str) -> &'a [Value] {
    let member = map.as_map().unwrap().iter().find(|(key, _)| key.as_text() == Some(name));
    member.unwrap().1.as_array().unwrap()
}

#[test]
fn the_layers_of_bcfl23_and_bfl26() {
    let example = |b: &mut Builder, x: [Wire; 3]| {
        let (p, q, r) = (b.mul(x[0], x[1]), b.mul(x[2], x[2]), b.mul(x[0], x[2]));
        let (s, t) = (b.mul(p, q), b.mul(r, x[1]));
        b.add(s, t)
    };
    for (y, witness) in [proved::<Bcfl23>(example), proved::<Bfl26>(example)] {
        assert_eq!((y, list(&witness, "g1").len(), list(&witness, "g2").len()), (0.into(), 18, 2));
    }
}

#[test]
fn the_vectors_of_power_sums() {
    let (y, witness) = proved::<PowerSums>(|b, x| {
        let (left, squares) = (b.sum(x), [x[0], x[2]].map(|x| b.mul(x, x)));
        let right = b.linear([(2, squares[0]), (4, squares[1])], 1);
        b.mul(left, right)
    });
    let sums: Vec<_> =
        witness.as_array().unwrap().iter().map(|entry| list(entry, "sums")).collect();
    let expected = [[7, 35], [1, 11]].map(|sums| sums.map(|sum| Value::Bytes(vec![sum])));
    assert_eq!(y, 161.into());
    assert_eq!(sums, expected);
}
