//! Wrong variants of a valid case. Each altered file has a right checksum.

use bls12_381::{G1Affine, G1Projective, G2Affine, G2Projective, Scalar};
use ciborium::Value;
use hs_core::{BigInt, DatasetId, envelope::Header};
use num_bigint::Sign;

use crate::{Case, NAME, VALUES, programs};

/// Every variant of a case that reads all four values, each with what was changed.
pub fn all(case: &Case) -> Vec<(String, Case)> {
    let mut cases = Vec::new();
    let mut add = |what: &str, change: &dyn Fn(&mut Case)| {
        let mut altered = case.clone();
        change(&mut altered);
        cases.push((what.to_owned(), altered));
    };
    let length = VALUES.len();
    add("another name", &|case| case.dataset = DatasetId::new("reading", length));
    add("a longer dataset", &|case| case.dataset = DatasetId::new(NAME, length + 1));
    add("a shorter dataset", &|case| case.dataset = DatasetId::new(NAME, length - 1));
    add("an open-ended dataset", &|case| case.dataset = DatasetId::open_ended(NAME));
    add("another program", &|case| case.program = programs::cubic_with(3));
    add("a missing output", &|case| drop(case.result.pop()));
    add("an extra output", &|case| case.result.push(BigInt::ZERO));
    for k in 0..case.result.len() {
        add("an output plus 1", &|case| case.result[k] += 1);
        add("an output plus r", &|case| case.result[k] += order());
    }

    for (what, proof) in proofs(&case.proof) {
        add(&what, &|case| case.proof = proof.clone());
    }
    cases
}

/// Every variant of a proof's file, each with what was changed.
pub fn proofs(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let (header, body) = open(file);
    let foreign = Header::new(&header.scheme, &header.kind, [0; 32].into());
    let mut files = vec![("another key".into(), seal(&foreign, &body))];
    files.extend(variants(&body).into_iter().map(|(what, body)| (what, seal(&header, &body))));
    files
}

/// The file after the steps that an altered one takes, with nothing altered.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let (header, body) = open(file);
    seal(&header, &body)
}

pub fn open(mut file: &[u8]) -> (Header, Value) {
    let header = Header::read(&mut file).unwrap();
    let body = header.read_body(file).unwrap();
    (header, body)
}

pub fn seal(header: &Header, body: &Value) -> Vec<u8> {
    let mut file = Vec::new();
    header.write(&mut file, body).unwrap();
    file
}

fn order() -> BigInt {
    BigInt::from_signed_bytes_le(&(-Scalar::one()).to_bytes()) + 1
}

/// `value` with one change, at each place in turn.
fn variants(value: &Value) -> Vec<(String, Value)> {
    let mut all = Vec::new();
    match value {
        Value::Array(items) => {
            all.push(("shortened".into(), items[..items.len() - 1].into()));
            all.push(("lengthened".into(), [items, &items[items.len() - 1..]].concat().into()));
            for (i, item) in items.iter().enumerate() {
                for (what, altered) in variants(item) {
                    let mut items = items.clone();
                    items[i] = altered;
                    all.push((format!("item {i}: {what}"), items.into()));
                }
            }
        }
        Value::Map(fields) => {
            all.push(("reordered".into(), Value::Map(fields.iter().rev().cloned().collect())));
            for (i, (name, field)) in fields.iter().enumerate() {
                let altered = match (name.as_text(), field) {
                    (Some("points" | "quotients"), Value::Bytes(list)) => packed_variants(list, 48),
                    (Some("scalars" | "challenge" | "responses"), Value::Bytes(list)) => {
                        packed_variants(list, 32)
                    }
                    _ => variants(field),
                };
                for (what, altered) in altered {
                    let mut fields = fields.clone();
                    fields[i].1 = altered;
                    all.push((format!("{name:?}: {what}"), fields.into()));
                }
            }
        }
        Value::Bytes(bytes) => {
            let others = replacements(bytes).into_iter().filter(|(_, other)| other != bytes);
            all.extend(others.map(|(what, other)| (what.into(), other.into())));
        }
        Value::Null => all.push(("not null".into(), 0.into())),
        _ => panic!("no proof holds {value:?}"),
    }
    all
}

/// The same for elements of `size` bytes that are stored end to end.
fn packed_variants(list: &[u8], size: usize) -> Vec<(String, Value)> {
    let mut all = vec![
        ("less an element".into(), list[size..].into()),
        ("with an element twice".into(), [list, &list[list.len() - size..]].concat().into()),
        ("with a stray byte".into(), [list, &[0]].concat().into()),
    ];
    for (i, element) in list.chunks(size).enumerate() {
        for (what, other) in replacements(element).into_iter().filter(|(_, it)| it != element) {
            let altered = [&list[..i * size], &other, &list[(i + 1) * size..]].concat();
            all.push((format!("element {i}: {what}"), altered.into()));
        }
    }
    all
}

/// What to put in place of a point, a scalar, a digest or an integer.
fn replacements(bytes: &[u8]) -> [(&'static str, Vec<u8>); 3] {
    macro_rules! points {
        ($affine:ident, $projective:ident, $bytes:ident) => {{
            let point = $affine::from_compressed($bytes).unwrap();
            let outside = (1..).find_map(|x| {
                let mut bytes = $bytes.map(|_| 0);
                (bytes[0], bytes[$bytes.len() - 1]) = (0x80, x);
                $affine::from_compressed_unchecked(&bytes).into_option()
            });
            // r times a point of the curve. In G1, adding it changes no pairing.
            let torsion = outside.unwrap() * -Scalar::one() + outside.unwrap();
            [
                ("plus the generator", point + $projective::generator()),
                ("outside the subgroup", point + torsion),
                ("the identity", $projective::identity()),
            ]
            .map(|(what, point)| (what, $affine::from(point).to_compressed().to_vec()))
        }};
    }
    if let Ok(bytes) = <&[u8; 48]>::try_from(bytes) {
        points!(G1Affine, G1Projective, bytes)
    } else if let Ok(bytes) = <&[u8; 96]>::try_from(bytes) {
        points!(G2Affine, G2Projective, bytes)
    } else if bytes.len() == 32 {
        let plus = |offset: BigInt| {
            let sum = BigInt::from_bytes_be(Sign::Plus, bytes) + offset;
            let padded = [vec![0; 32], sum.to_bytes_be().1].concat();
            padded[padded.len() - 32..].to_vec()
        };
        [("plus 1", plus(1.into())), ("plus r", plus(order())), ("zero", vec![0; 32])]
    } else {
        let plus =
            |offset: BigInt| (BigInt::from_signed_bytes_be(bytes) + offset).to_signed_bytes_be();
        let sign = if bytes[0] < 0x80 { 0 } else { 0xff };
        [
            ("plus 1", plus(1.into())),
            ("plus r", plus(order())),
            ("padded", [&[sign], bytes].concat()),
        ]
    }
}
