//! What a verifier must not accept, and how it says so.

use ciborium::Value as Cbor;

use crate::parties::{BY_VALUE, Parties, items, manifest, outcome};

#[test]
fn the_verifier_states_the_dataset_and_the_function() {
    let parties = Parties::with_mean();
    let other = "hs verify proof --key verifying.key --dataset field --function mean --json";
    let verdict = parties.verifier.sh(other).fails(1, "dataset \"farm\", not \"field\"").json();
    assert_eq!(verdict["valid"], false);
    assert!(verdict.get("value").is_none() && verdict.get("exact").is_none());
    parties.verify("variance").fails(1, "another function");
    assert_eq!(parties.verify("'sum(x^2)'").fails(1, "not valid").stdout, "");

    parties.server.write("w", "1\n2\n3\n5\n");
    parties.verifier.write("w", "1\n2\n3\n4\n");
    parties.eval("weighted-sum --weights w");
    parties.verify("weighted-sum --weights w").fails(1, "not valid");
}

#[test]
fn a_version_can_be_pinned() {
    let parties = Parties::with_mean();
    let first = parties.proved("mean")["fingerprint"].as_str().unwrap().to_owned();
    parties.verify(&format!("mean --count 4 --fingerprint {first}")).succeeds();
    parties.verify("mean --count 5").fails(1, "row count is 4");
    parties.sign("--column rain");
    parties.eval("mean");
    parties.verify(&format!("mean --fingerprint {first}")).fails(1, "version");
    parties.verify("mean --fingerprint abc").fails(2, "64 hexadecimal");
}

#[test]
fn every_part_of_a_proof_is_authenticated() {
    fn heading(body: &mut [Cbor]) -> &mut Vec<Cbor> {
        items(&mut items(&mut manifest(body)[1])[0])
    }
    let forgeries: [fn(&mut Vec<Cbor>); 12] = [
        |body| heading(body)[0] = "yield".into(),
        |body| heading(body)[1] = 0.into(),
        |body| manifest(body)[2] = 3.into(),
        |body| manifest(body)[3] = 1.into(),
        |body| outcome(body)[0] = Cbor::Bytes(vec![71]),
        |body| outcome(body).push(Cbor::Bytes(vec![1])),
        |body| outcome(body).clear(),
        |body| manifest(body)[6] = "unrecorded".into(),
        |body| manifest(body)[6] = Cbor::Null,
        |body| manifest(body)[7] = 0.into(),
        |body| manifest(body)[7] = Cbor::Null,
        |body| items(&mut body[3]).extend_from_within(..),
    ];
    for scheme in ["power-sums", "cft22", "gvw15"] {
        let parties = Parties::new(&format!("--scheme {scheme} --like data.csv --column rain"));
        parties.sign("--column rain");
        parties.eval("mean");
        for forgery in forgeries {
            parties.verifier.write("proof", parties.server.read("proof"));
            parties.verifier.forge("proof", forgery);
            parties.verify("mean").fails(1, "not valid");
        }
        parties.verifier.write("proof", parties.server.read("proof"));
        parties.verifier.forge("proof", |body| manifest(body)[0] = "field".into());
        let renamed = "hs verify proof --key verifying.key --dataset field --function mean";
        parties.verifier.sh(renamed).fails(1, "not valid");
        parties.verifier.forge("proof", |body| items(&mut body[3]).clear());
        parties.verifier.sh(renamed).fails(2, "no witness");
    }
}

#[test]
fn every_witness_is_checked() {
    let parties = Parties::new("--scheme cft22 --max-values 4 --outputs 1");
    parties.sign("--column rain");
    assert_eq!(parties.proved("variance")["exact"], "53/12");
    parties.verifier.forge("proof", |body| outcome(body)[1] = Cbor::Bytes(vec![10, 0]));
    parties.verify("variance").fails(1, "not valid");
    parties.eval("variance");
    parties.verifier.forge("proof", |body| items(&mut body[3]).truncate(1));
    parties.verify("variance").fails(1, "not valid");
}

#[test]
fn a_server_that_changes_a_value_is_caught() {
    let parties = Parties::with_mean();
    parties.server.forge("signed", |body| items(&mut body[1])[0] = 16.into());
    parties.eval("mean");
    parties.verify("mean").fails(1, "not valid");
}

#[test]
fn wrong_files_are_named_as_such() {
    let parties = Parties::with_mean();
    let Parties { signer, server, verifier } = &parties;
    let verify = |proof, key| {
        verifier.sh(&format!("hs verify {proof} --key {key} --dataset farm --function mean"))
    };
    verifier
        .sh("hs keygen --out other --scheme power-sums && hs keygen --out plain --scheme plain")
        .succeeds();
    verify("proof", "other/verifying.key").fails(1, "wrong key pair");
    verify("proof", "plain/verifying.key").fails(1, "wrong scheme");
    verify("proof", "other/signing.key")
        .fails(2, "it is a signing key, and this needs a verifying key");
    verify("verifying.key", "verifying.key").fails(2, "this needs a proof");
    verify("proof", "other").fails(2, "folder");
    verify("absent", "verifying.key").fails(2, "absent");
    server.write("evaluation.key", verifier.read("other/evaluation.key"));
    parties.try_eval("mean").fails(2, "wrong key pair");
    signer.sh("hs inspect data.csv").fails(2, "not an hs file");
    signer.sh("hs sign signed --key signing.key --dataset d --out x").fails(2, "not a table");
}

#[test]
fn damage_is_no_verdict() {
    let parties = Parties::with_mean();
    let proof = parties.verifier.read("proof");
    let changed = |at: usize, byte| [&proof[..at], &[byte], &proof[at + 1..]].concat();
    for (file, words) in [
        (vec![], "empty"),
        (proof[..proof.len() / 2].to_vec(), "ends too early"),
        ([&proof[..], b"\n"].concat(), "after its end"),
        (changed(40, !proof[40]), "checksum"),
        (changed(4, 3), "newer"),
    ] {
        parties.verifier.write("proof", file);
        assert_eq!(parties.verify("mean --json").fails(2, words).stdout, "");
    }
}

#[test]
fn text_from_files_cannot_drive_the_terminal() {
    let hostile = "a\u{1b}[2J\u{9b}\u{7f}\u{202e}\nvalid";
    let parties = Parties::new(BY_VALUE);
    parties.signer.write("data.csv", format!("\"{hostile}\",b\n1,\"{hostile}\"\n2,3\n"));
    let mut runs = vec![parties.sign("--column 1 --header"), parties.try_eval("sum").succeeds()];
    assert_eq!(parties.proved("sum")["columns"][0], hostile);
    runs.extend([
        parties.verify("sum"),
        parties.verify("sum --json"),
        parties.verify("sum --column q"),
    ]);
    runs.extend([parties.try_sign("--column b"), parties.verifier.sh("hs inspect proof")]);
    parties.verifier.forge("proof", |body| manifest(body)[0] = hostile.into());
    runs.push(parties.verify("sum").fails(1, "dataset"));
    for run in runs {
        let text = run.stdout + &run.stderr;
        assert!(text.contains("[2J") && text.is_ascii() && !text.contains("\nvalid"), "{text:?}");
        assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    }
}
