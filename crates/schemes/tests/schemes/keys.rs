//! Keys that must be independent, and keys and signed values that contradict themselves under a
//! right checksum.

use ciborium::Value;
use hs_bcfl23::Bcfl23;
use hs_bfkw09::Bfkw09;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{
    DatasetId, Encoding, Error, EvaluationKey, Keys, Limits, Program, Scheme, Security,
    SignedDataset, VerifyingKey,
    envelope::{self, Header, kind},
    rng::{hash, seeded},
};
use hs_curve::{G1Affine, G2Affine, traits::*};
use hs_gvw15::Gvw15;
use hs_schemes::Visitor;

use crate::forgeries::{leave_subgroup, torsion};

fn keys<S: Scheme + Default>(seed: u64) -> Keys<S> {
    S::default().keygen(&Limits::new(3, -100..=100), &mut seeded(seed)).unwrap()
}

/// Decodes `key` with its header or its body `[info, the scheme's part]` changed.
fn edited<K: Encoding>(
    key: &K,
    change: impl FnOnce(&mut Header, &mut [Value]),
) -> Result<K, Error> {
    let (bytes, mut out) = (key.to_bytes(), Vec::new());
    let mut reader = &bytes[..];
    let mut header = Header::read(&mut reader).unwrap();
    let mut body: Vec<Value> = header.read_body(reader).unwrap();
    change(&mut header, &mut body);
    header.write(&mut out, &body).unwrap();
    K::from_bytes(&out)
}

fn member<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let mut members = map.as_map_mut().unwrap().iter_mut();
    &mut members.find(|(key, _)| key.as_text() == Some(name)).unwrap().1
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, words: &str) {
    let error = outcome.err().expect("it was accepted").to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn a_key_under_another_keys_fingerprint_is_refused() {
    let key: VerifyingKey<Cft22> = keys(1).verifying;
    assert_refused(edited(&key, |header, _| header.key = [0; 32].into()), "fingerprint");
}

#[test]
fn a_key_cannot_make_its_reader_keep_any_number_of_empty_tables() {
    let key: EvaluationKey<Cft22> = keys(1).evaluation;
    let tables = Value::Array(vec![Value::Bytes(vec![]); 65]);
    assert_refused(edited(&key, |_, body| *member(&mut body[1], "bases") = tables), "at most 64");
}

/// Under lower limits every index is in range, and names another point than it should.
fn tables_must_match_the_limits<S: Scheme + Default>() {
    let (scheme, keys, program) = (S::default(), keys::<S>(1), Program::variance(2).unwrap());
    let shrink = |header: &mut Header, body: &mut [Value]| {
        *member(member(&mut body[0], "limits"), "max-values") = 2.into();
        if header.kind == kind::VERIFYING_KEY {
            let parts = [S::NAME.as_bytes(), &envelope::digest(&body)];
            header.key = hash("hs 1 key fingerprint", &parts).into();
        }
    };
    let signed = scheme.sign(&keys.signing, b"data", &[1, 2], &mut seeded(2)).unwrap();
    let evaluation = edited(&keys.evaluation, shrink).unwrap();
    assert_refused(scheme.eval(&evaluation, &signed, &program), "does not match");
    let verifying = edited(&keys.verifying, shrink).unwrap();
    assert_refused(scheme.prepare(&verifying, &program), "does not match");
}

#[test]
fn tables_that_do_not_match_their_keys_limits_are_refused() {
    tables_must_match_the_limits::<Cft22>();
    tables_must_match_the_limits::<Bcfl23>();
    tables_must_match_the_limits::<Bfl26>();
}

/// Decodes `key` with its table at `path`, such as `opening/cross`, changed.
fn with_table<K: Encoding>(
    key: &K,
    path: &str,
    change: impl FnOnce(&mut Vec<u8>),
) -> Result<K, Error> {
    edited(key, |header, body| {
        let table = match path.split('/').fold(&mut body[1], member) {
            Value::Array(tables) => &mut tables[0],
            table => table,
        };
        change(table.as_bytes_mut().unwrap());
        if header.kind == kind::VERIFYING_KEY {
            let parts = [header.scheme.as_bytes(), &envelope::digest(&body)];
            header.key = hash("hs 1 key fingerprint", &parts).into();
        }
    })
}

/// Damages the table at `path`, whose points take `size` bytes, in each way. `work` uses the key.
fn refuses_damage<K: Encoding>(
    key: &K,
    (path, size): (&str, usize),
    work: impl Fn(K) -> Result<(), Error>,
) {
    let stray = match size {
        96 => torsion::<G1Affine>().to_affine().to_uncompressed().to_vec(),
        _ => torsion::<G2Affine>().to_affine().to_uncompressed().to_vec(),
    };
    let last_replaced = |table: &mut Vec<u8>| drop(table.splice(table.len() - size.., stray));
    assert_refused(with_table(key, path, last_replaced), "outside its subgroup");
    assert_refused(with_table(key, path, |table| table[size - 1] ^= 1), "not on the curve");
    assert_refused(with_table(key, path, |table| table.push(0)), "ends inside a point");
    let longer = with_table(key, path, |table| table.extend_from_within(..size));
    let shorter = with_table(key, path, |table| table.truncate(table.len() - size));
    for key in [longer, shorter] {
        assert_refused(key.and_then(&work), "does not match the key's limits");
    }
}

#[test]
fn every_table_of_a_bfl26_key_must_be_whole_and_in_its_subgroup() {
    let (scheme, keys) = (Bfl26::default(), keys::<Bfl26>(1));
    let signed = scheme.sign(&keys.signing, b"data", &[1], &mut seeded(2)).unwrap();
    // It reads almost none of the key.
    let program = Program::weighted_sum(&[1]).unwrap();
    for table in [("labels", 96), ("bases", 96)] {
        let sign = |key| scheme.sign(&key, b"data", &[1], &mut seeded(2)).map(drop);
        refuses_damage(&keys.signing, table, sign);
    }
    for table in [
        ("bases", 96),
        ("opening/alpha", 96),
        ("opening/twins", 192),
        ("opening/to-spaced", 96),
        ("opening/to-input", 96),
        ("opening/outputs", 96),
        ("opening/degree", 96),
        ("opening/cross", 96),
    ] {
        let eval = |key| scheme.eval(&key, &signed, &program).map(drop);
        refuses_damage(&keys.evaluation, table, eval);
    }
    for table in [
        ("lhs", 192),
        ("labels", 96),
        ("bases", 96),
        ("checking/outputs", 96),
        ("checking/fixed", 192),
        ("checking/monomials", 192),
    ] {
        refuses_damage(&keys.verifying, table, |key| scheme.prepare(&key, &program).map(drop));
    }
}

#[test]
fn a_bfkw09_key_must_be_one_point_of_its_subgroup_and_not_the_identity() {
    let key = keys::<Bfkw09>(1).verifying;
    let changed =
        |change: fn(&mut Vec<u8>)| edited(&key, |_, body| change(body[1].as_bytes_mut().unwrap()));
    assert_refused(changed(|point| leave_subgroup(point)), "not in its group");
    assert_refused(changed(|point| point.push(0)), "a compressed point");
    let identity = |point: &mut Vec<u8>| *point = G2Affine::identity().to_compressed().into();
    assert_refused(changed(identity), "the identity");
}

#[test]
fn a_value_joins_only_an_open_dataset_under_its_own_key() {
    let (scheme, keys) = (Cft22::default(), keys::<Cft22>(1));
    let (mut handle, mut open) =
        scheme.open_dataset(&keys.signing, b"data", &mut seeded(2)).unwrap();
    let value = handle.sign(7).unwrap();

    let rekeyed = edited(&value, |header, _| header.key = [0; 32].into()).unwrap();
    assert!(matches!(open.push(rekeyed), Err(Error::WrongKey { .. })));

    let (key, certificate) = (open.key_fingerprint(), open.certificate().clone());
    let closed =
        SignedDataset::from_parts(key, DatasetId::new("data", 0), vec![], certificate, vec![]);
    assert_refused(closed.unwrap().push(value.clone()), "not open-ended");
    open.push(value).unwrap();
}

/// The scheme's part of a key, as plain CBOR.
fn material(key: &impl Encoding) -> Value {
    let mut reader = &key.to_bytes()[..];
    let mut body: Vec<Value> = Header::read(&mut reader).unwrap().read_body(reader).unwrap();
    body.swap_remove(1)
}

/// With one trapdoor, the key for 8 values would publish `[β·α^17]₁`, with which anyone forges
/// under the key for 4.
#[test]
fn cft22_keys_of_two_sizes_from_one_seed_share_no_point() {
    let cross_terms = |values| {
        let keys = Cft22::default().keygen(&Limits::new(values, 0..=400), &mut seeded(1)).unwrap();
        let mut part = material(&keys.evaluation);
        member(member(&mut part, "opening"), "cross").as_bytes().unwrap().clone()
    };
    let (small, large) = (cross_terms(4), cross_terms(8));
    assert_eq!((small.len(), &small), (2 * 30 * 96, &cross_terms(4)));
    assert!(small.chunks(96).all(|point| !large.chunks(96).any(|other| other == point)));
}

#[test]
fn every_limit_enters_every_schemes_secrets() {
    struct Check;
    impl Visitor for Check {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            if ["toy", "n64", "n128", "n256", "n512"].contains(&&*scheme.describe().preset) {
                return;
            }
            let base = Limits::new(2, 0..=3).allow_insecure();
            let variants = [
                base.clone().with_max_values(3),
                Limits::new(2, 0..=4).allow_insecure(),
                base.clone().with_degree(1),
                base.clone().with_width(3),
                base.clone().with_outputs(1),
                base.clone().with_max_coefficient(7),
                base.clone().with_noise_bits(9),
                base,
            ];
            // The derivation key is the one secret that every scheme takes from the seed alike.
            let secrets = variants.map(|limits| {
                let key = scheme.keygen(&limits, &mut seeded(1)).unwrap().signing;
                let mut reader = &key.to_bytes()[..];
                let body: Vec<Value> =
                    Header::read(&mut reader).unwrap().read_body(reader).unwrap();
                body[2].as_bytes().unwrap().clone()
            });
            assert_eq!(std::collections::HashSet::from(secrets).len(), 8, "{scheme:?}");
        }
    }
    hs_schemes::for_each(&mut Check);
}

#[test]
fn a_stored_key_that_says_225_bits_shows_128_and_is_written_back_unchanged() {
    let stored = edited(&keys::<Gvw15>(1).evaluation, |_, body| {
        *member(member(&mut body[0], "security"), "bits") = 225.into();
    });
    let stored = stored.unwrap();
    assert_eq!(*stored.info().security(), Security::Bits(128));
    edited(&stored, |_, body| {
        assert_eq!(*member(member(&mut body[0], "security"), "bits"), 225.into())
    })
    .unwrap();
}
