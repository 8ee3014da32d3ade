//! Files that are altered inside a valid envelope.

use ciborium::Value;
use hs_core::envelope::{self, Header, kind};
use hs_core::rng::hash;
use hs_core::{EvaluationKey, SigningKey, VerifyingKey};

use super::*;

fn open(mut file: &[u8]) -> (Header, Value) {
    let header = Header::read(&mut file).unwrap();
    let body = header.read_body(file).unwrap();
    (header, body)
}

fn seal(mut header: Header, body: &Value) -> Vec<u8> {
    if header.kind == kind::VERIFYING_KEY {
        header.key = hash("hs 1 key fingerprint", &[b"gvw15", &envelope::digest(body)]).into();
    }
    let mut file = Vec::new();
    header.write(&mut file, body).unwrap();
    file
}

/// Copies of `value` with one item changed.
fn alterations(value: &Value) -> Vec<Value> {
    fn replacing<T: Clone>(items: &[T], others: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
        let with = |at: usize, other| [&items[..at], &[other], &items[at + 1..]].concat();
        (0..items.len())
            .flat_map(|at| others(&items[at]).into_iter().map(move |x| with(at, x)))
            .collect()
    }
    match value {
        Value::Integer(n) => {
            let next = u64::try_from(i128::from(*n) + 1).unwrap_or(2);
            [0, 1, next, 4096, u64::MAX].map(Value::from).into()
        }
        Value::Bool(flag) => vec![Value::Bool(!flag)],
        Value::Bytes(bytes) => {
            let flipped: Vec<u8> = bytes.iter().map(|byte| byte ^ 0x55).collect();
            [flipped, vec![0x7f; bytes.len()], bytes[1..].to_vec(), vec![]].map(Value::Bytes).into()
        }
        Value::Array(items) => {
            let resized = [items[1..].to_vec(), [&items[..], &items[..1]].concat()];
            replacing(items, alterations).into_iter().chain(resized).map(Value::Array).collect()
        }
        Value::Map(pairs) => {
            let others = |(key, value): &(Value, Value)| {
                alterations(value).into_iter().map(|value| (key.clone(), value)).collect()
            };
            replacing(pairs, others).into_iter().map(Value::Map).collect()
        }
        _ => vec![],
    }
}

/// Each alteration of `file` that still decodes.
fn altered<T: Encoding>(file: &[u8]) -> impl Iterator<Item = T> {
    let (header, body) = open(file);
    let others = alterations(&body).into_iter().filter(move |other| *other != body);
    others.filter_map(move |other| T::from_bytes(&seal(header.clone(), &other)).ok())
}

#[test]
fn no_altered_file_panics_and_no_altered_proof_or_dataset_is_accepted() {
    for run in [Preset::Toy, Preset::Ring128, Preset::Ring128Amortised].map(Run::new) {
        let Run { scheme, keys, signed, program, result, proof } = &run;
        let [signing, evaluation, verifying, signed_file, proof_file] = run.encodings();
        let mut decoded = [0; 5];
        for key in altered::<SigningKey<Gvw15>>(&signing) {
            let _ = scheme.sign(&key, b"data", &[0], &mut stream(0));
            decoded[0] += 1;
        }
        for key in altered::<EvaluationKey<Gvw15>>(&evaluation) {
            let _ = scheme.eval(&key, signed, program);
            decoded[1] += 1;
        }
        for key in altered::<VerifyingKey<Gvw15>>(&verifying) {
            let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
            let proof = Proof::from_parts(key.fingerprint(), certificate, witness);
            assert!(scheme.verify(&key, signed.id(), program, result, &proof).is_err());
            decoded[2] += 1;
        }
        for signed in altered::<SignedDataset<Gvw15>>(&signed_file) {
            assert!(scheme.check_dataset(&keys.verifying, signed.id(), &signed).is_err());
            let _ = scheme.eval(&keys.evaluation, &signed, program);
            decoded[3] += 1;
        }
        for proof in altered::<Proof<Gvw15>>(&proof_file) {
            assert!(run.verify(result, &proof).is_err());
            decoded[4] += 1;
        }
        assert!(decoded.iter().all(|&count| count >= 10), "{decoded:?}");
    }
}

#[test]
fn a_key_that_overstates_its_modulus_is_refused() {
    // Under such a key, `y + q` could lie within an output's interval.
    let run = Run::new(Preset::Ring128);
    let (header, mut body) = open(&run.keys.verifying.to_bytes());
    let info = body.as_array_mut().unwrap()[0].as_map_mut().unwrap();
    let (_, modulus) = info.iter_mut().find(|(name, _)| name.as_text() == Some("modulus")).unwrap();
    *modulus = Value::Bytes(vec![1; 20]);
    let key = VerifyingKey::from_bytes(&seal(header, &body)).unwrap();
    assert!(matches!(run.scheme.prepare(&key, &run.program), Err(Error::Malformed(_))));
}

#[test]
fn a_list_of_empty_matrices_is_refused_while_it_is_read() {
    let (header, mut body) = open(&Run::new(Preset::Ring128).proof.to_bytes());
    body.as_array_mut().unwrap()[1] =
        vec![Value::from(vec![1.into(), Value::Bytes(vec![])]); 9].into();
    assert!(matches!(Proof::<Gvw15>::from_bytes(&seal(header, &body)), Err(Error::Malformed(_))));
}
