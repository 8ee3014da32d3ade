//! Files of format version 1, which every later release must read, evaluate and verify.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::parties::Folder;

/// Each is about `parties::TABLE`. Between them, they pin how sums, weights and expressions become
/// programs.
const PROOFS: [(&str, &str, &str); 5] = [
    ("power-sums", "variance --column rain", "53/12"),
    ("power-sums", "weighted-mean --column rain --weights weights.csv", "53/16"),
    ("plain", "mean --column yield", "-75/4"),
    ("cft22", "covariance", "-975/4"),
    ("bcfl23/powers", "'x[0]*y[0] - sum((x + 0.25)^2)/n'", "483/16"),
];
const WEIGHTS: &str = "0.5\n1\n0\n2.5\n";
const KEPT: [&str; 4] = ["evaluation.key", "verifying.key", "table.signed", "result.proof"];

fn fixture(scheme: &str, function: &str) -> std::path::PathBuf {
    let word =
        function.split(' ').next().filter(|word| !word.contains('[')).unwrap_or("polynomial");
    let name = format!("{}-{word}", scheme.replace('/', "-"));
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

fn eval(folder: &Folder, function: &str) {
    let eval = "hs eval table.signed --key evaluation.key --out result.proof";
    folder.sh(&format!("{eval} --function {function}")).succeeds();
}

#[test]
fn version_1_files_still_work() {
    for (scheme, function, exact) in PROOFS {
        let folder = Folder::new();
        folder.write("weights.csv", WEIGHTS);
        for name in KEPT {
            fs::copy(fixture(scheme, function).join(name), folder.path(name)).unwrap();
        }
        let verify = "hs verify result.proof --key verifying.key --dataset farm --json";
        let verified = || folder.sh(&format!("{verify} --function {function}")).succeeds().json();
        assert_eq!(verified()["exact"], exact, "the stored proof of {function}");
        assert!(verified()["left_out"].is_null(), "that version did not record it");
        eval(&folder, function);
        assert_eq!(verified()["exact"], exact, "a new proof of {function}");
    }
}

/// Each folder's table is `queries::STAFF`. Its query pins how SQL compiles, and the statistic how
/// a function becomes a query.
#[test]
fn typed_tables_and_their_proofs_still_work() {
    let rows = json!([["west", "2", "2.75", "2024-02-29", "1.25", true]]);
    let cases = [
        ("sumcheck-query", "--query-file q.sql", "rows", rows.clone()),
        ("plain-query", "--query-file q.sql", "rows", rows),
        ("sumcheck-variance", "--function variance", "exact", json!("331/48")),
    ];
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for (name, question, member, expected) in cases {
        let folder = Folder::new();
        fs::copy(fixtures.join("staff.sql"), folder.path("q.sql")).unwrap();
        for file in KEPT.into_iter().chain(["verifier.prepared"]) {
            fs::copy(fixtures.join("v1").join(name).join(file), folder.path(file)).unwrap();
        }
        let verified = |how: &str| {
            let verify = format!("hs verify result.proof --dataset farm --json {how}");
            assert_eq!(folder.sh(&verify).succeeds().json()[member], expected, "{name}");
        };
        verified(&format!("--key verifying.key {question}"));
        let eval = "hs eval table.signed --key evaluation.key --out result.proof";
        folder.sh(&format!("{eval} {question}")).succeeds();
        verified("--prepared verifier.prepared");
    }
}
