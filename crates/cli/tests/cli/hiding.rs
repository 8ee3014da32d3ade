//! The default key hides the data, and no altered file switches that off.

use ciborium::Value as Cbor;
use serde_json::json;

use crate::parties::{Parties, items};

/// Two tables with one schema and row count. Beyond the patients with flu, they differ in their
/// labels, their number of groups, their NULLs and the size of their values.
const CLINICS: [&str; 2] = [
    "diagnosis,age,cost\nflu,30,1.50\nflu,41,2.75\nleprosy,45,870.00\nasthma,62,\nmigraine,8,3.10\n",
    "diagnosis,age,cost\nflu,35,2.00\nflu,36,2.25\nchickenpox,-7000000,0.00\n,1,4.00\n,2,5.00\n",
];
const CLINIC: &str = "--category diagnosis --column age --column cost --keep-missing";

#[test]
fn two_tables_with_one_answer_give_proofs_that_look_alike() {
    let clinics = CLINICS.map(|table| Parties::with_table(table, CLINIC));
    for (sql, rows) in [
        ("SELECT count(*) FROM t", json!([["5"]])),
        (
            "SELECT diagnosis, avg(cost) FROM t GROUP BY 1 HAVING count(diagnosis) > 1",
            json!([["flu", "2.125"]]),
        ),
        (
            "SELECT diagnosis FROM t GROUP BY 1 ORDER BY count(diagnosis) DESC LIMIT 1",
            json!([["flu"]]),
        ),
        ("SELECT median(age) FROM t WHERE diagnosis = 'flu'", json!([["35.5"]])),
        ("SELECT var_pop(age) > 1 AND NOT sum(cost) < 0 FROM t", json!([[true]])),
    ] {
        let [first, second] = clinics.each_ref().map(|parties| {
            let verdict = parties.answered(sql);
            assert_eq!((&verdict["rows"], &verdict["revealed"]), (&rows, &json!([])), "{sql}");
            let proof = String::from_utf8_lossy(&parties.verifier.read("proof")).into_owned();
            for label in ["leprosy", "asthma", "migraine", "chickenpox"] {
                assert!(!proof.contains(label), "{sql}: {label}");
            }
            let mut about = parties.verifier.sh("hs inspect proof --json").succeeds().json();
            // Who signed, and when, is no fact about the cells.
            (about["fingerprint"], about["key_fingerprint"], about["signed_at"]) =
                Default::default();
            about["as_of"].take();
            let source = &mut about["sources"][0];
            (source["fingerprint"], source["key"], source["signed_at"]) = Default::default();
            about
        });
        assert!(first["bytes"].is_u64());
        assert_eq!(first, second, "{sql}");
    }
}

#[test]
fn a_function_reveals_nothing_and_hides_how_many_rows_have_a_null() {
    let parties = Parties::with_table(CLINICS[0], CLINIC);
    for function in ["mean --column age", "stdev --column cost", "correlation"] {
        let verdict = parties.proved(function);
        assert_eq!(verdict["revealed"], json!([]), "{function}");
        assert_eq!(verdict.get("null_rows"), Some(&json!(null)), "{function}");
        assert!(parties.verify(function).stdout.contains("their number is hidden"));
    }
    parties.sign("--column age");
    assert_eq!(parties.proved("variance")["null_rows"], 0);
    // The proof does not show the sums that the two have in common.
    parties.verify("pvariance").fails(1, "another function, \"variance\"");
}

#[test]
fn eval_prints_all_that_the_verifier_learns() {
    let parties = Parties::with_table(CLINICS[0], &format!("{CLINIC} --round 1"));
    let sql = "SELECT diagnosis, sum(age) FROM t GROUP BY 1 HAVING count(*) > 1";
    let shown = parties.eval_query(sql).succeeds().stdout;
    let learnt = parties.verify_query(sql, "").succeeds().stdout;
    // These are the verifier's own question and key.
    let is_own =
        |line: &str| ["valid ", "scheme ", "caveat "].iter().any(|it| line.starts_with(it));
    let learnt: Vec<_> = learnt.lines().filter(|line| !is_own(line)).collect();
    assert_eq!(shown.lines().collect::<Vec<_>>(), learnt);
    assert!(["71", "hidden labels", "rounded"].iter().all(|it| shown.contains(it)), "{shown}");
}

#[test]
fn eval_notes_an_absent_label_and_an_exact_quotient_to_the_server_alone() {
    let parties = Parties::with_table(CLINICS[0], CLINIC);
    for (sql, note) in [
        (
            "SELECT count(*) FROM t WHERE diagnosis IN ('flu', 'Astma')",
            Some("has the label \"Astma\"; the nearest is \"asthma\""),
        ),
        ("SELECT avg(cost) FROM t", Some("gives away the sum and the count")),
        ("SELECT round(avg(cost), 2), avg(cost) > 3 FROM t WHERE diagnosis = 'flu'", None),
        ("SELECT sum(cost) / 3 FROM t", None),
    ] {
        let said = parties.eval_query(sql).succeeds().stderr;
        assert_eq!(said.matches("note: ").count(), usize::from(note.is_some()), "{said}");
        assert!(said.contains(note.unwrap_or_default()), "{said}");
        let verdict = parties.verify_query(sql, "").succeeds();
        assert!(!verdict.stderr.contains("note: ") && !verdict.stdout.contains("asthma"));
    }
}

#[test]
fn a_needless_verifying_key_is_refused() {
    let parties = Parties::with_table(CLINICS[0], "--column age");
    parties.server.write("verifying.key", parties.verifier.read("verifying.key"));
    parties.try_eval("sum --verifying-key verifying.key").fails(2, "leave out --verifying-key");
    assert!(!parties.server.path("proof").exists());
    parties.try_eval("sum").succeeds();
}

#[test]
fn a_default_proof_of_a_mean_reveals_nothing_else() {
    let parties = Parties::new("");
    parties.signer.write("data.csv", "salary\n52000\n71000\n");
    parties.sign("");
    let result = parties.proved("mean");
    assert_eq!((&result["scheme"], &result["exact"]), (&"sumcheck".into(), &"61500/1".into()));
    assert_eq!(result["revealed"], json!([]));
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
