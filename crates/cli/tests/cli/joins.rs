//! Honest queries about several tables, and slips in asking for them.

use serde_json::json;

use crate::parties::{BY_VALUE, Parties};
use crate::several::{BOTH, BY_TOWN, PET_COLUMNS, PETS, TYPED, of_sources};

#[test]
fn a_join_is_proved_whatever_the_order_of_files_and_flags() {
    for (scheme, revealed) in
        [("sumcheck", json!([])), ("plain", json!(["the whole of each table"]))]
    {
        let parties = Parties::with_pets(scheme);
        parties.eval_on("pets owners", BY_TOWN).succeeds();
        for flags in [BOTH, "--dataset pets --dataset owners"] {
            let result = parties.verify_on(&format!("{flags} --json"), BY_TOWN).succeeds().json();
            assert_eq!(result["rows"], json!([["Ayr", "3", "28"], ["Bath", "1", "31.5"]]));
            assert_eq!((&result["revealed"], &result["unpinned"]), (&revealed, &json!([])));
            assert_eq!(of_sources(&result, "dataset"), json!(["owners", "pets"]));
        }
    }
}

#[test]
fn joins_and_subqueries_of_each_kind() {
    let parties = Parties::with_pets("sumcheck");
    for (sql, rows) in [
        (
            "SELECT town, count(kg) FROM owners o LEFT JOIN pets p ON o.owner = p.owner GROUP BY 1",
            json!([["Ayr", "3"], ["Bath", "1"], ["Cork", "0"]]),
        ),
        ("SELECT count(*) FROM pets a JOIN pets b USING (kind)", json!([["9"]])),
        (
            "SELECT town FROM owners o WHERE NOT EXISTS (SELECT 1 FROM pets WHERE owner = o.owner)",
            json!([["Cork"]]),
        ),
        (
            "WITH every AS (SELECT owner FROM owners UNION ALL SELECT owner FROM pets) \
             SELECT sum(owner) FROM every",
            json!([["24"]]),
        ),
    ] {
        assert_eq!(parties.answered_on("owners pets", sql)["rows"], rows, "{sql}");
    }
}

#[test]
fn eval_verify_and_inspect_describe_every_table() {
    let parties = Parties::with_pets("sumcheck");
    let evaluated = parties.eval_on("owners pets", BY_TOWN).succeeds().stdout;
    let verified = parties.verify_on(BOTH, BY_TOWN).succeeds().stdout;
    assert!(verified.contains("only the answer and the tables' descriptions"), "{verified}");
    let inspected = parties.verifier.sh("hs inspect proof").succeeds().stdout;
    let result = parties.verify_on(&format!("{BOTH} --json"), BY_TOWN).json();
    assert_eq!(parties.verifier.sh("hs inspect proof --json").json()["sources"], result["sources"]);

    for (index, dataset) in ["owners", "pets"].into_iter().enumerate() {
        let signed = parties.server.sh(&format!("hs inspect {dataset} --json")).json();
        let source = &result["sources"][index];
        for member in ["dataset", "count", "fingerprint", "schema"] {
            assert_eq!(source[member], signed[member], "{member}");
        }
        assert_eq!(
            (&source["table"], &source["key"]),
            (&json!(dataset), &signed["key_fingerprint"])
        );
        for printed in [&evaluated, &verified, &inspected] {
            assert!(printed.contains(signed["fingerprint"].as_str().unwrap()), "{printed}");
        }
    }
}

#[test]
fn a_table_that_the_query_does_not_read_is_not_in_the_proof() {
    let result = Parties::with_pets("plain").answered_on("owners pets", "SELECT max(kg) FROM pets");
    assert_eq!((&result["rows"], &result["dataset"]), (&json!([["31.5"]]), &json!("pets")));
    assert_eq!(of_sources(&result, "dataset"), json!(["pets"]));
}

#[test]
fn each_dataset_has_its_own_pins() {
    let parties = Parties::with_pets("sumcheck");
    let first = parties.sign_as("pets", PETS, PET_COLUMNS);
    parties.eval_on("owners pets", BY_TOWN).succeeds();
    let verify = |pins: &str| parties.verify_on(&format!("{BOTH} {pins}"), BY_TOWN);
    verify(&format!("--count pets=5 --count owners=4 --fingerprint pets={first}")).succeeds();
    verify("--count owners=4 --count pets=4").fails(1, "\"pets\", its row count is 5");
    verify(&format!("--fingerprint owners={first}"))
        .fails(1, "\"owners\", it is about the version");
    verify("--count 5").fails(2, "--count NAME=VALUE");
    verify("--count pet=5").fails(2, "\"pet\", which no --dataset does");
    verify("--count pets=4 --count pets=5").fails(2, "twice");

    let again =
        parties.sign_as("pets", &PETS.replace("4.5", "5.5"), &format!("{PET_COLUMNS} --again"));
    parties.eval_on("owners pets", BY_TOWN).succeeds();
    verify("").fails(1, "later signing of \"pets\"");
    verify(&format!("--fingerprint pets={first}")).fails(1, "version");
    assert!(verify(&format!("--fingerprint pets={again}")).succeeds().stdout.contains("29"));
}

#[test]
fn names_that_a_query_cannot_tell_apart_are_refused() {
    let parties = Parties::with_pets("plain");
    parties.eval_on("owners pets pets", BY_TOWN).fails(2, "\"pets\" is given twice");
    parties.eval_on("owners", BY_TOWN).fails(2, "no table \"pets\"");
    parties.eval_on("- - < pets", BY_TOWN).fails(2, "standard input holds one file");
    parties.eval_on("owners pets", BY_TOWN).succeeds();
    parties.verify_on(&format!("{BOTH} --dataset pets"), BY_TOWN).fails(2, "given twice");
    parties.verify_on(&format!("{BOTH} --dataset Pets"), BY_TOWN).fails(2, "cannot tell");
}

#[test]
fn a_file_of_another_key_is_named_and_no_input_is_overwritten() {
    let parties = Parties::with_pets("plain");
    let eval = "hs eval owners pets --key evaluation.key --query 'SELECT count(*) FROM owners'";
    parties.server.sh(&format!("{eval} --out pets")).fails(2, "also an input");
    parties.server.write("pets", Parties::with_pets("plain").server.read("pets"));
    parties.eval_on("owners pets", BY_TOWN).fails(2, "pets: wrong key pair");
}

#[test]
fn a_scheme_for_values_reads_one_table() {
    let parties = Parties::new(BY_VALUE);
    parties.sign_as("a", "x\n1\n2\n", "");
    parties.sign_as("b", "y\n5\n7\n", "");
    let refusal = parties.eval_on("a b", "SELECT sum(x * y) FROM a, b");
    refusal.fails(2, "reads 2 tables").fails(2, "--scheme sumcheck");
    assert_eq!(parties.answered_on("a b", "SELECT sum(y) FROM b")["rows"], json!([["12"]]));
    let over = parties.eval_on("a b", "SELECT sum(y * y * y) FROM b");
    over.fails(2, "generate keys with --degree 3");
}

#[test]
fn a_prepared_verifier_serves_one_table() {
    for scheme in TYPED {
        let parties = Parties::with_pets(scheme);
        let prepare = "hs prepare proof --key verifying.key --out ready --query 'SELECT count(*) FROM owners'";
        parties.eval_on("owners", "SELECT count(*) FROM owners").succeeds();
        parties.verifier.sh(prepare).succeeds();
        let verify =
            |flags| parties.verifier.sh(&format!("hs verify proof --prepared ready {flags}"));
        verify("--dataset owners").succeeds();
        verify(BOTH).fails(2, "serves one table").fails(2, "--key");

        parties.eval_on("owners pets", BY_TOWN).succeeds();
        verify("--dataset owners").fails(1, "\"pets\"");
        parties.verifier.sh(prepare).fails(2, "serves one table");
    }
}

#[test]
fn a_note_names_the_table_that_lacks_a_label() {
    let sql = "SELECT count(*) FROM owners JOIN pets USING (owner) WHERE kind = 'cats'";
    let notes = Parties::with_pets("plain").eval_on("pets owners", sql).succeeds().stderr;
    assert!(notes.contains("in \"pets\", no row of \"kind\""), "{notes}");
    assert!(notes.contains("the nearest is \"cat\""), "{notes}");
}
