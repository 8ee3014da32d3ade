//! Several statements under one proof, and `hs eval --json`.

use serde_json::json;

use crate::parties::Parties;
use crate::several::{BOTH, TYPED, of_sources};

const STATEMENTS: [&str; 3] = [
    "SELECT kind, sum(kg) AS kg FROM pets GROUP BY kind",
    "SELECT max(kg) AS most FROM pets WHERE kg > 99",
    "SELECT count(*) AS owners FROM owners",
];

fn report() -> String {
    format!("-- Weekly; for the board\n{};\n", STATEMENTS.join(";\n\n"))
}

#[test]
fn one_proof_answers_every_statement() {
    for scheme in TYPED {
        let result = Parties::with_pets(scheme).answered_on("owners pets", &report());
        let by_kind = json!([["cat", "8"], ["dog", "51.5"], ["hen", "2"]]);
        let answers = json!([
            { "query": STATEMENTS[0], "header": ["kind", "kg"], "rows": by_kind },
            { "query": STATEMENTS[1], "header": ["most"], "rows": [[null]] },
            { "query": STATEMENTS[2], "header": ["owners"], "rows": [["4"]] },
        ]);
        assert_eq!(result["answers"], answers);
        assert_eq!(of_sources(&result, "dataset"), json!(["pets", "owners"]));
        assert!(result.get("rows").is_none());
    }
}

#[test]
fn text_and_csv_keep_the_results_apart() {
    let parties = Parties::with_pets("sumcheck");
    let tables = "-- statement 2\nmost\nNULL\n\n-- statement 3\nowners\n4\n\n";
    let evaluated = parties.eval_on("owners pets", &report()).succeeds().stdout;
    let verified = parties.verify_on(BOTH, &report()).succeeds().stdout;
    assert!(evaluated.contains(tables) && verified.contains(tables), "{verified}");
    assert!(verified.contains(&format!("3: {}\n", STATEMENTS[2])), "{verified}");

    let csv = parties.verify_on(&format!("{BOTH} --csv"), &report()).succeeds().stdout;
    assert_eq!(csv, "kind,kg\ncat,8\ndog,51.5\nhen,2\n\nmost\n\"\"\n\nowners\n4\n");
}

#[test]
fn a_proof_is_bound_to_all_its_statements_in_order() {
    let [first, second, _] = STATEMENTS;
    for scheme in TYPED {
        let parties = Parties::with_pets(scheme);
        parties.eval_on("pets", &format!("{first}; {second}")).succeeds();
        for other in [
            first.to_owned(),
            format!("{second}; {first}"),
            format!("{first}; {second}; {second}"),
            format!("{first}; {}", second.replace("99", "98")),
        ] {
            parties.verify_on("--dataset pets", &other).fails(1, "another query");
        }
    }
}

#[test]
fn a_report_on_one_table_can_be_prepared() {
    let (parties, sql) = (Parties::with_pets("sumcheck"), STATEMENTS[..2].join(";"));
    let with_key = parties.answered_on("pets", &sql);
    let prepare = "hs prepare proof --key verifying.key --query-file q.sql --out ready";
    parties.verifier.sh(prepare).succeeds();
    let verify = "hs verify proof --prepared ready --dataset pets --json";
    assert_eq!(parties.verifier.sh(verify).succeeds().json(), with_key);
}

#[test]
fn eval_prints_the_json_of_verify_without_its_verdict() {
    let parties = Parties::with_pets("sumcheck");
    for question in [
        "--function mean --column kg".to_owned(),
        format!("--query '{}'", STATEMENTS[0]),
        format!("--query '{}'", STATEMENTS[..2].join(";")),
    ] {
        let eval = format!("hs eval pets --key evaluation.key {question} --json --out");
        let mut evaluated = parties.server.sh(&format!("{eval} proof")).succeeds().json();
        parties.verifier.write("proof", parties.server.read("proof"));
        let verify =
            format!("hs verify proof --key verifying.key --dataset pets {question} --json");
        assert!(evaluated.get("valid").is_none());
        (evaluated["valid"], evaluated["unpinned"]) = (json!(true), json!([]));
        assert_eq!(evaluated, parties.verifier.sh(&verify).succeeds().json());

        for stream in ["-", "/dev/stdout"] {
            let run = parties.server.sh(&format!("{eval} {stream}")).fails(2, "must name a file");
            assert_eq!(run.stdout, "");
        }
    }
}
