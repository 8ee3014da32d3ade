//! One file to send, which never vouches for its own key.

use ciborium::Value as Cbor;
use hs_table::Timestamp;
use serde_json::json;

use crate::parties::{BY_VALUE, Folder, Parties, SMALL, items, manifest, misstate};

const QUERY: &str = "SELECT sum(rain) AS rain FROM farm";

fn fingerprint(parties: &Parties) -> String {
    let key = parties.verifier.sh("hs inspect verifying.key --json").succeeds().json();
    key["key_fingerprint"].as_str().unwrap().to_owned()
}

/// The verifier gets the bundle as `sent.hs`.
fn send(parties: &Parties, flags: &str) {
    let eval = "hs eval signed --key evaluation.key --bundle --out sent.hs";
    parties.server.sh(&format!("{eval} {flags}")).succeeds();
    parties.verifier.write("sent.hs", parties.server.read("sent.hs"));
}

/// With the fingerprint of their key.
fn sent() -> (Parties, String) {
    let parties = Parties::new(SMALL);
    parties.sign("--column rain");
    send(&parties, &format!("--query '{QUERY} -- and a comment'"));
    let fingerprint = fingerprint(&parties);
    (parties, fingerprint)
}

/// Alters one of the files inside the bundle, and mends both checksums.
fn forge_inside(
    folder: &Folder,
    file: fn(&mut Vec<Cbor>) -> &mut Cbor,
    change: impl FnOnce(&mut Vec<Cbor>),
) {
    folder.forge("sent.hs", |body| {
        folder.write("inner", file(body).as_bytes().unwrap());
        folder.forge("inner", change);
        *file(body) = folder.read("inner").into();
    });
}

#[test]
fn a_fingerprint_or_a_key_is_all_that_its_reader_needs() {
    let before = Timestamp::now().as_second();
    let (parties, key) = sent();
    for trust in [format!("--trust {key}"), "--key verifying.key".into()] {
        let verify = format!("hs verify sent.hs {trust} --json");
        let verdict = parties.verifier.sh(&verify).succeeds().json();
        assert_eq!((&verdict["query"], &verdict["rows"]), (&json!(QUERY), &json!([["7"]])));
        assert_eq!(verdict["sources"][0]["key"], key);
        let signed_at: Timestamp = verdict["signed_at"].as_str().unwrap().parse().unwrap();
        assert!((before..=Timestamp::now().as_second()).contains(&signed_at.as_second()));
    }
    let printed = parties.verifier.sh(&format!("cat sent.hs | hs verify - --trust {key}"));
    let printed = printed.succeeds().stdout;
    assert!(printed.contains(QUERY) && printed.contains(&key), "{printed}");
    assert_eq!(parties.verifier.sh("hs inspect sent.hs --json").json()["query"], QUERY);
}

#[test]
fn its_own_key_proves_nothing() {
    let ((parties, key), (_, other)) = (sent(), sent());
    let unconfirmed = parties.verifier.sh("hs verify sent.hs --json").fails(2, "--trust");
    assert!(unconfirmed.stderr.contains(&key) && unconfirmed.stderr.contains("\"farm\""));
    assert_eq!(unconfirmed.stdout, "");

    let wrong = parties.verifier.sh(&format!("hs verify sent.hs --trust {other} --json"));
    let verdict = wrong.fails(1, "not that of a signer").json();
    assert!(verdict["valid"] == false && verdict.get("rows").is_none());
    parties.verifier.sh("hs verify sent.hs --trust 12ab").fails(2, "64 hexadecimal");
}

#[test]
fn a_forgers_key_cannot_pass_under_the_signers_fingerprint() {
    let ((parties, key), (forger, _)) = (sent(), sent());
    let verify = format!("hs verify sent.hs --trust {key}");
    let honest = parties.verifier.read("sent.hs");
    let mut forged = Vec::new();
    forger.verifier.forge("sent.hs", |body| forged.clone_from(body));

    parties.verifier.forge("sent.hs", |body| body[2] = forged[2].clone());
    parties.verifier.sh(&verify).fails(2, "just the keys of its proof");
    parties.verifier.forge("sent.hs", |body| body[0] = forged[0].clone());
    parties.verifier.sh(&verify).fails(2, "another key than it names");

    let mut material = Vec::new();
    forger.verifier.forge("verifying.key", |body| material.clone_from(body));
    parties.verifier.write("sent.hs", &honest);
    forge_inside(&parties.verifier, |body| &mut items(&mut body[2])[0], |key| *key = material);
    parties.verifier.sh(&verify).fails(2, "does not match its fingerprint");

    parties.verifier.write("sent.hs", &honest);
    parties.verifier.forge("sent.hs", |body| items(&mut body[2]).extend_from_within(..));
    parties.verifier.sh(&verify).fails(2, "just the key");
}

#[test]
fn its_answer_its_question_and_its_time_are_bound() {
    let (parties, key) = sent();
    let changes: [fn(&mut Vec<Cbor>); 3] = [
        |proof| misstate(proof, 71),
        |proof| proof[4].as_map_mut().unwrap()[0].1 = "SELECT max(rain) AS rain FROM farm".into(),
        |proof| manifest(proof)[7] = 0.into(),
    ];
    for change in changes {
        parties.verifier.write("sent.hs", parties.server.read("sent.hs"));
        forge_inside(&parties.verifier, |body| &mut body[0], change);
        let run = parties.verifier.sh(&format!("hs verify sent.hs --trust {key}"));
        assert_eq!(run.fails(1, "not valid").stdout, "");
    }
    let whole = parties.server.read("sent.hs");
    parties.verifier.write("sent.hs", &whole[..whole.len() / 2]);
    parties.verifier.sh(&format!("hs verify sent.hs --trust {key}")).fails(2, "sent.hs");
}

#[test]
fn what_the_reader_states_must_match() {
    let (parties, key) = sent();
    let verify =
        |more: &str| parties.verifier.sh(&format!("hs verify sent.hs --trust {key} {more}"));
    verify("--dataset farm --count 4 --query 'select sum(rain) from t'").succeeds();
    verify("--dataset field").fails(1, "\"farm\", not \"field\"");
    verify("--query 'SELECT max(rain) FROM farm'").fails(1, "another query");
    verify("--count 5").fails(1, "row count is 4");
    verify("--column rain").fails(2, "go with --function");

    parties.eval("mean");
    parties.verifier.sh(&format!("hs verify proof --trust {key}")).fails(2, "bare proof");
}

#[test]
fn a_later_signing_needs_its_own_fingerprint_too() {
    let (parties, key) = sent();
    parties.sign("--column yield --again");
    send(&parties, "--function sum");
    let verify = format!("hs verify sent.hs --trust {key}");
    parties.verifier.sh(&verify).fails(1, "--fingerprint");
    let signing = parties.server.sh("hs inspect signed --json").json()["fingerprint"].clone();
    parties.verifier.sh(&format!("{verify} --fingerprint {signing}")).succeeds();
}

#[test]
fn a_function_travels_with_its_columns_and_weights_under_any_scheme() {
    let parties = Parties::new(BY_VALUE);
    parties.sign("--column rain --column yield");
    parties.server.write("w", "0.5\n1\n0\n2.5\n");
    let function = "weighted-mean --column rain --weights w";
    parties.try_eval(&format!("{function} --bundle")).fails(2, "give --verifying-key");
    parties.server.write("other.key", Parties::new(BY_VALUE).verifier.read("verifying.key"));
    parties
        .try_eval(&format!("{function} --bundle --verifying-key other.key"))
        .fails(2, "wrong key");

    parties.server.write("verifying.key", parties.verifier.read("verifying.key"));
    send(&parties, &format!("--function {function}"));
    let verify = format!("hs verify sent.hs --trust {} --json", fingerprint(&parties));
    assert_eq!(parties.verifier.sh(&verify).succeeds().json()["exact"], "53/16");

    let weights = |body: &mut Vec<Cbor>| items(&mut body[1].as_map_mut().unwrap()[1].1).reverse();
    parties.verifier.forge("sent.hs", weights);
    parties.verifier.sh(&verify).fails(1, "other weights");
}
