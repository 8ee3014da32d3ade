//! What an embedded verifier does. `scripts/check-verifier.sh` runs this without the feature `full`.

mod example;

use hs_table::{Error, Expected, Proof, Question, VerifyingKey};
use serde_json::{Value, json};

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn fixture(folder: &str) -> [Vec<u8>; 2] {
    ["verifying.key", "result.proof"]
        .map(|name| read(&format!("crates/cli/tests/fixtures/{folder}/{name}")))
}

#[test]
fn the_documented_verifier_checks_a_query_of_either_format() {
    let page = String::from_utf8(read("docs/library.md")).unwrap();
    assert!(page.contains(include_str!("example.rs")));
    let sql = String::from_utf8(read("crates/cli/tests/fixtures/named.sql")).unwrap();
    for folder in ["v1/sumcheck-names", "v2/sumcheck-names"] {
        let [key, proof] = fixture(folder);
        let answer = example::checked(&key, &proof, "farm", &sql).unwrap();
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(answer["header"], json!(["Where", "wet"]));
        assert_eq!(answer["rows"], json!([["west", "4"], ["east, low", "2.5"]]));

        let other =
            example::checked(&key, &proof, "farm", &sql.replace("sum(rain)", "sum(2 * rain)"));
        assert!(matches!(other, Err(Error::Invalid(_))), "{other:?}");
    }
}

#[test]
fn it_checks_hidden_text_and_groups_that_are_left_out() {
    let sql = String::from_utf8(read("crates/cli/tests/fixtures/hidden.sql")).unwrap();
    let [key, proof] = fixture("v2/sumcheck-hidden");
    let answer = example::checked(&key, &proof, "farm", &sql).unwrap();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!(answer["rows"], json!([["east, low", "2.5", true]]));
    assert_eq!(answer["revealed"], json!([]));

    for (part, other) in [("'west'", "'south'"), ("> 0", "> 1"), ("LIMIT 1", "LIMIT 2")] {
        let other = example::checked(&key, &proof, "farm", &sql.replace(part, other));
        assert!(matches!(other, Err(Error::Invalid(_))), "{part}: {other:?}");
    }
}

#[test]
fn it_checks_a_function_too() {
    let [key, proof] = fixture("v1/sumcheck-weights");
    let (key, proof) = (VerifyingKey::read(&key[..]).unwrap(), Proof::read(&proof[..]).unwrap());
    let call = hs_table::Call::new("weighted-mean").unwrap();
    let verify = |weights| {
        let question = Question::from(call.clone().with_weights(1, weights));
        key.verify(&proof, &Expected::dataset("farm"), &question)
    };
    assert_eq!(json!(verify(vec![5, 10, 0, 25]).unwrap())["exact"], "53/16");
    assert!(matches!(verify(vec![5, 10, 1, 25]), Err(Error::Invalid(_))));
}

#[test]
#[cfg(not(feature = "full"))]
fn it_names_the_scheme_that_it_lacks() {
    let [key, _] = fixture("v1/cft22-correlation");
    let error = VerifyingKey::read(&key[..]).unwrap_err().to_string();
    assert!(error.contains("cft22") && error.contains("this build has sumcheck"), "{error}");
}
