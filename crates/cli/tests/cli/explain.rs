//! `hs explain` foretells a proof.

use serde_json::json;

use crate::parties::{Parties, Run};
use crate::several::{BOTH, BY_TOWN, of_sources};

fn explain(parties: &Parties, files: &str, sql: &str) -> Run {
    parties.server.write("q.sql", sql);
    parties.server.sh(&format!("hs explain {files} --query-file q.sql"))
}

#[test]
fn it_says_what_the_verifier_will_see_and_the_cost() {
    let parties = Parties::with_pets("sumcheck");
    let about = explain(&parties, "pets owners --json", BY_TOWN).succeeds().json();
    assert_eq!(about["answers"], json!([{ "header": ["town", "pets", "kg"], "count": 2 }]));
    parties.eval_on("pets owners", BY_TOWN).succeeds();
    let verified = parties.verify_on(&format!("{BOTH} --json"), BY_TOWN).succeeds().json();
    for member in ["query", "sources", "revealed", "scheme"] {
        assert_eq!(about[member], verified[member], "{member}");
    }
    let foretold = about["cost"]["proof_bytes"].as_u64().unwrap() as usize;
    let bytes = parties.verifier.read("proof").len();
    assert!((bytes / 2..bytes * 2).contains(&foretold), "{foretold} for {bytes}");

    let text = explain(&parties, "pets owners", BY_TOWN).succeeds().stdout;
    let stages = about["stages"].as_array().unwrap().iter().map(|stage| stage.as_str().unwrap());
    for words in stages.chain(["stages", "2 rows of town, pets, kg", "one pairing"]) {
        assert!(text.contains(words), "{words} is not in {text}");
    }
}

#[test]
fn a_condition_that_a_proof_shows_is_told_to_both_sides() {
    // These could make more pairs than a proof has room for.
    let parties = Parties::new("--max-values 300");
    let rows: String = (0..300).map(|row| format!("{},{}\n", row / 2, row % 2)).collect();
    let columns = "--column owner --column kg --range owner=0..255 --range kg=0..1";
    parties.sign_as("pets", &format!("owner,kg\n{rows}"), columns);
    let sql = "SELECT count(*) FROM pets a JOIN pets b ON a.owner = b.owner AND a.kg < b.kg";
    let about = explain(&parties, "pets --json", sql).succeeds().json();
    assert!(about["revealed"][0].as_str().unwrap().contains("at most"), "{about}");
    assert_eq!(of_sources(&about, "dataset"), json!(["pets"]));
    let verified = parties.answered_on("pets", sql);
    assert_eq!((&verified["rows"], &verified["revealed"]), (&json!([["150"]]), &about["revealed"]));
}

#[test]
fn other_schemes_have_no_estimate() {
    let about = explain(&Parties::with_pets("plain"), "owners pets --json", BY_TOWN).json();
    assert_eq!(
        (&about["cost"], &about["revealed"]),
        (&json!(null), &json!(["the whole of each table"]))
    );
    let by_value = Parties::with_mean();
    explain(&by_value, "signed", "SELECT sum(rain) FROM t").fails(2, "--scheme sumcheck");
    by_value.server.sh("hs explain signed").fails(2, "--query");
}
