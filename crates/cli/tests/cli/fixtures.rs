//! Files that a release wrote, which every later one must read, evaluate and verify.

use std::path::Path;

use serde_json::{Value, json};

use crate::parties::{Folder, TABLE};

const QUERY: &str = "--query-file staff.sql";
const WEIGHTED: &str = "--function weighted-mean --column rain --weights weights.csv";

/// A folder of files about the dataset `farm`, the question that they answer, and the answer.
struct Fixture(&'static str, &'static str, Value);

/// These have no prepared verifier, and their manifests record no edits. Between them, they pin
/// how sums, weights and expressions become programs.
fn oldest() -> [Fixture; 5] {
    let polynomial = "--function 'x[0]*y[0] - sum((x + 0.25)^2)/n'";
    [
        Fixture("v1/power-sums-variance", "--function variance --column rain", json!("53/12")),
        Fixture("v1/power-sums-weighted-mean", WEIGHTED, json!("53/16")),
        Fixture("v1/plain-mean", "--function mean --column yield", json!("-75/4")),
        Fixture("v1/cft22-covariance", "--function covariance", json!("-975/4")),
        Fixture("v1/bcfl23-powers-polynomial", polynomial, json!("483/16")),
    ]
}

/// These have a prepared verifier. They pin how SQL compiles, and how a function becomes a query.
fn typed() -> [Fixture; 3] {
    let rows = json!([["west", "2", "2.75", "2024-02-29", "1.25", true]]);
    [
        Fixture("v1/sumcheck-query", QUERY, rows.clone()),
        Fixture("v1/plain-query", QUERY, rows),
        Fixture("v1/sumcheck-variance", "--function variance", json!("331/48")),
    ]
}

/// These have a prepared verifier and their signing key.
fn whole() -> [Fixture; 14] {
    let lowered = "--query 'SELECT avg(rain) AS mean, var_pop(rain) FROM t'";
    let wettest = json!([["west", "4"], ["east, low", "2.5"]]);
    [
        Fixture("v1/power-sums-edited", "--function stdev", json!("1.1547005383792515290")),
        Fixture("v1/power-sums-weights", WEIGHTED, json!("53/16")),
        Fixture("v1/power-sums-query", lowered, json!([["1.75", "3.3125"]])),
        Fixture("v1/cft22-correlation", "--function correlation", json!("-0.90550874741451551135")),
        Fixture("v1/bcfl23-variance", "--function variance", json!("53/12")),
        Fixture("v1/plain-weights", WEIGHTED, json!("53/16")),
        Fixture("v1/sumcheck-weights", WEIGHTED, json!("53/16")),
        Fixture("v1/sumcheck-names", "--query-file named.sql", wettest.clone()),
        Fixture("v2/power-sums-weights", WEIGHTED, json!("53/16")),
        Fixture("v2/power-sums-query", lowered, json!([["1.75", "3.3125"]])),
        Fixture("v2/plain-weights", WEIGHTED, json!("53/16")),
        Fixture("v2/sumcheck-names", "--query-file named.sql", wettest.clone()),
        Fixture(
            "v2/sumcheck-hidden",
            "--query-file hidden.sql",
            json!([["east, low", "2.5", true]]),
        ),
        // Keys and a table of version 1, with a proof and a prepared verifier of version 2.
        Fixture("v2/sumcheck-old-table", "--query-file named.sql", wettest),
    ]
}

impl Fixture {
    fn copy(&self) -> Folder {
        let (folder, root) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
        let all = root.join("tests/fixtures").display().to_string();
        folder.sh(&format!("cp '{all}'/*.sql '{all}'/{}/* . && chmod 600 *", self.0)).succeeds();
        folder.write("weights.csv", "0.5\n1\n0\n2.5\n");
        folder
    }

    #[track_caller]
    fn verify(&self, folder: &Folder, with: &str) -> Value {
        let verify = format!("hs verify result.proof --dataset farm --json {with}");
        let verdict = folder.sh(&verify).succeeds().json();
        let result = ["rows", "exact", "value"].iter().find_map(|member| verdict.get(member));
        assert_eq!(result, Some(&self.2), "{}", self.0);
        verdict
    }

    fn eval(&self, folder: &Folder) {
        let eval = "hs eval table.signed --key evaluation.key --out result.proof";
        folder.sh(&format!("{eval} {}", self.1)).succeeds();
    }

    fn with_key(&self) -> String {
        format!("--key verifying.key {}", self.1)
    }
}

#[test]
fn the_oldest_files_still_work() {
    for fixture in oldest() {
        let folder = fixture.copy();
        assert!(fixture.verify(&folder, &fixture.with_key())["left_out"].is_null());
        fixture.eval(&folder);
        assert!(fixture.verify(&folder, &fixture.with_key())["left_out"].is_null());
    }
}

#[test]
fn stored_and_new_proofs_verify_with_the_key_and_with_the_stored_verifier() {
    for fixture in typed().into_iter().chain(whole()) {
        let folder = fixture.copy();
        for _ in ["stored", "new"] {
            fixture.verify(&folder, &fixture.with_key());
            fixture.verify(&folder, "--prepared verifier.prepared");
            fixture.eval(&folder);
        }
    }
}

#[test]
fn stored_bundles_verify_and_so_does_a_new_one_about_an_old_table() {
    let has_bundle = |it: &Fixture| ["v2/sumcheck-hidden", "v2/power-sums-weights"].contains(&it.0);
    for fixture in whole() {
        let folder = fixture.copy();
        if !has_bundle(&fixture) {
            let eval = "hs eval table.signed --key evaluation.key --bundle --out result.hs";
            folder.sh(&format!("{eval} {}", fixture.1)).succeeds();
        }
        folder.write("result.proof", folder.read("result.hs"));
        fixture.verify(&folder, "--key verifying.key");
    }
}

#[test]
fn stored_keys_sign_new_tables() {
    for Fixture(name, ..) in whole() {
        let fixture = Fixture(name, "--function mean", json!("7/4"));
        let folder = fixture.copy();
        folder.write("data.csv", TABLE);
        let sign = "hs sign data.csv --key signing.key --dataset farm --out table.signed";
        folder.sh(&format!("{sign} --column rain")).succeeds();
        fixture.eval(&folder);
        fixture.verify(&folder, &fixture.with_key());
    }
}

#[test]
fn a_stored_proof_can_be_written_again_and_stays_valid() {
    for fixture in oldest().into_iter().chain(whole()) {
        let folder = fixture.copy();
        let proof = hs_table::Proof::open(folder.path("result.proof")).unwrap();
        let signed = hs_table::SignedTable::open(folder.path("table.signed")).unwrap();
        folder.write("result.proof", proof.to_bytes());
        folder.write("table.signed", signed.to_bytes());
        fixture.verify(&folder, &fixture.with_key());
        fixture.eval(&folder);
        fixture.verify(&folder, &fixture.with_key());
    }
}

#[test]
fn an_old_proof_or_table_says_what_more_it_shows() {
    let (old_table, old_proof) = ("the table was signed in", "the proof is of");
    for fixture in typed().into_iter().chain(whole()) {
        let (stored, new): (&[&str], &[&str]) = match fixture.0 {
            "v1/sumcheck-names" | "v1/sumcheck-variance" => (&[old_proof, old_table], &[old_table]),
            "v2/sumcheck-old-table" => (&[old_table], &[old_table]),
            "v2/sumcheck-names" | "v2/sumcheck-hidden" => (&[], &[]),
            _ => continue,
        };
        let folder = fixture.copy();
        for causes in [stored, new] {
            let verdict = fixture.verify(&folder, &fixture.with_key());
            let revealed = verdict["revealed"].as_array().unwrap();
            assert_eq!(revealed.len(), causes.len(), "{}: {revealed:?}", fixture.0);
            for (line, cause) in revealed.iter().zip(causes) {
                assert!(line.as_str().unwrap().contains(cause), "{}: {line}", fixture.0);
            }
            fixture.eval(&folder);
        }
    }
}

#[test]
fn an_old_hiding_key_checks_its_proof_with_the_verifying_key_beside_it_or_given() {
    let folder = Fixture("v1/sumcheck-weights", "", Value::Null).copy();
    // The rows that were skipped, which only a verifier compares with the certificate.
    folder.forge("table.signed", |body| body[0].as_array_mut().unwrap()[3] = 1.into());
    let eval = |flags: &str| {
        folder.sh(&format!(
            "hs eval table.signed --key evaluation.key --function sum --out p {flags}"
        ))
    };
    eval("").fails(2, "fails its own check");
    folder.sh("mv verifying.key kept.key && hs keygen --out other --max-values 2").succeeds();
    eval("--verifying-key kept.key").fails(2, "fails its own check");
    eval("--verifying-key other/verifying.key").fails(2, "wrong key pair");
    assert!(!folder.path("p").exists());
    assert!(eval("").succeeds().stderr.contains("give --verifying-key"));
}

/// `north` signed two parts together and appended a third, and `south` signed one.
#[test]
fn stored_parts_of_two_signers_verify_and_serve_new_proofs() {
    let folder = Fixture("v2/sumcheck-parts", "", json!(null)).copy();
    let source =
        |name| format!("[[source]]\ntable = 't'\nkey = '{name}.key'\ndataset = '{name}'\n");
    folder.write("s.toml", source("north") + &source("south"));
    let keys = "--key north-evaluation.key --key south-evaluation.key";
    let query = "--query 'SELECT sum(x), count(DISTINCT x % 2) FROM t'";
    let eval = format!("hs eval *.signed {keys} --sources s.toml --bundle --out result.hs");
    for _ in ["stored", "new"] {
        folder.sh(&format!("hs verify result.proof --sources s.toml {query}")).succeeds();
        let verdict = folder.sh("hs verify result.hs --sources s.toml --json").succeeds().json();
        assert_eq!(verdict["rows"], json!([["7", "2"]]));
        assert_eq!([0, 1].map(|at| &verdict["sources"][at]["count"]), [3, 1]);
        folder.sh(&format!("{eval} {query}")).succeeds();
    }
}
