//! The default key hides the data, and no altered file switches that off.

use ciborium::Value as Cbor;

use crate::parties::{Parties, items};

#[test]
fn a_default_proof_of_a_mean_reveals_nothing_else() {
    let parties = Parties::new("");
    parties.signer.write("data.csv", "salary\n52000\n71000\n");
    parties.sign("");
    let result = parties.proved("mean");
    assert_eq!((&result["scheme"], &result["exact"]), (&"sumcheck".into(), &"61500/1".into()));
    // With the count, that sum is the mean.
    assert_eq!(result["revealed"], serde_json::json!(["the sum of salary"]));
}

/// Every byte string in `value` that is long enough to hold a point.
fn points<'a>(value: &'a mut Cbor, found: &mut Vec<&'a mut Vec<u8>>) {
    match value {
        Cbor::Bytes(bytes) if bytes.len() >= 48 => found.push(bytes),
        Cbor::Array(all) => all.iter_mut().for_each(|item| points(item, found)),
        Cbor::Map(all) => all.iter_mut().for_each(|(_, item)| points(item, found)),
        _ => {}
    }
}

#[test]
fn an_evaluation_key_with_another_keys_points_writes_nothing() {
    let [parties, other] = [(); 2].map(|()| Parties::new("--max-values 4"));
    parties.sign("--column rain");
    let honest = parties.server.read("evaluation.key");
    let mut theirs = Vec::new();
    other.server.forge("evaluation.key", |body| {
        let mut found = Vec::new();
        body.iter_mut().for_each(|item| points(item, &mut found));
        theirs.extend(found.into_iter().map(|bytes| bytes.clone()));
    });
    assert!(theirs.len() > 2);
    for (index, replacement) in theirs.iter().enumerate() {
        parties.server.write("evaluation.key", &honest);
        parties.server.forge("evaluation.key", |body| {
            let mut found = Vec::new();
            body.iter_mut().for_each(|item| points(item, &mut found));
            found[index].clone_from(replacement);
        });
        if parties.server.read("evaluation.key") != honest {
            assert_eq!(parties.try_eval("mean").fails(2, "evaluation.key").stdout, "");
            assert!(!parties.server.path("proof").exists());
        }
    }
}

type Change = fn(&mut Vec<Cbor>);

#[test]
fn a_proof_that_fails_its_own_check_is_not_written() {
    let parties = Parties::new("--max-values 4");
    parties.sign("--column rain");
    let honest = parties.server.read("signed");
    let changes: [(Change, &str); 2] = [
        // The first cell of the first column, which stays within its range.
        (
            |body| {
                items(&mut items(&mut items(&mut body[1])[1])[0])[0].as_bytes_mut().unwrap()[0] ^= 1
            },
            "altered",
        ),
        // The rows that were skipped, which only a verifier compares with the certificate.
        (|body| items(&mut body[0])[3] = 1.into(), "fails its own check"),
    ];
    for (change, words) in changes {
        parties.server.write("signed", &honest);
        parties.server.forge("signed", change);
        assert_eq!(parties.try_eval("mean").fails(2, words).stdout, "");
        assert!(!parties.server.path("proof").exists());
    }
}
