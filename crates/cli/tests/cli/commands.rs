//! The commands beside the four steps.

use crate::parties::{Folder, Parties, TABLE};

#[test]
fn inspect_describes_every_kind_of_file() {
    let Parties { signer, server, verifier } = Parties::with_mean();
    let inspect = |party: &Folder, file, kind| {
        let about = party.sh(&format!("hs inspect {file} --json")).succeeds().json();
        assert_eq!((&about["kind"], &about["scheme"]), (&kind, &"power-sums".into()));
        assert_eq!(about["bytes"], party.read(file).len());
        assert!(
            party
                .sh(&format!("hs inspect - < {file}"))
                .stdout
                .contains(&about["bytes"].to_string())
        );
        about
    };
    let mut secret = inspect(&signer, "signing.key", "signing-key".into());
    let public = inspect(&verifier, "verifying.key", "verifying-key".into());
    assert_eq!(
        (&public["security_bits"], &public["limits"]["max"]),
        (&100.into(), &i64::MAX.into())
    );
    // The signing key shows nothing that the public one does not.
    (secret["kind"], secret["bytes"]) = (public["kind"].clone(), public["bytes"].clone());
    assert_eq!(secret, public);

    let signed = inspect(&server, "signed", "signed-table".into());
    let proof = inspect(&verifier, "proof", "table-proof".into());
    assert_eq!((&proof["count"], &proof["fingerprint"]), (&4.into(), &signed["fingerprint"]));
    assert_eq!(proof["key_fingerprint"], public["key_fingerprint"]);
}

#[test]
fn compare_measures_what_fits_and_explains_the_rest() {
    let folder = Folder::new();
    folder.write("data.csv", format!("{TABLE}hill,2,3\n"));
    let compare = "hs compare data.csv --column rain --column yield --function covariance \
        --scheme cft22 --scheme plain --scheme power-sums";
    let outcome = folder.sh(&format!("{compare} --json")).succeeds().json();
    let results = outcome["results"].as_array().unwrap();
    assert_eq!(results.len(), 2);
    for result in results {
        assert_eq!(result["value"], "-181.72500000000000000");
        assert!(result["times_ns"]["verify"].as_u64() > Some(0));
        assert!(result["bytes"]["proof"].as_u64() > Some(100));
    }
    assert_eq!(outcome["skipped"][0]["scheme"], "power-sums");
    let words = folder.sh(compare).succeeds().stdout;
    assert!(words.contains("cft22/default") && words.contains("skipped power-sums/default: "));
    assert_eq!(folder.listing(), ".\n./data.csv\n");
}

#[test]
fn lines_and_rounding_apply_to_the_weights_only_in_the_same_file() {
    let folder = Folder::new();
    folder.write("data.csv", "v,w\nkg,-\n1.2,2\n5,3\n");
    folder.write("w.csv", "w\n0.5\n3\n");
    let value = |weights| {
        let flags = "--column v --skip-lines 2 --round 0 --function weighted-sum --scheme plain";
        let run = folder.sh(&format!("hs compare data.csv {flags} --json --weights {weights}"));
        run.succeeds().json()["value"].as_str().unwrap().parse::<f64>().unwrap()
    };
    assert_eq!([value("w.csv"), value("./data.csv --weights-column w")], [15.5, 17.0]);
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let parties = Parties::with_mean();
    parties.try_eval("mean --skip-lines 2").fails(2, "--weights");
    parties.verify("mean --round 0").fails(2, "--weights");
    let folder = Folder::new();
    folder.sh("hs keygen --out keys --round 2").fails(2, "--like");
    folder.sh("hs keygen --out -").fails(2, "folder");
    assert_eq!(folder.listing(), ".\n");
}

#[test]
fn compare_gives_up_on_a_slow_preset() {
    let slow = "seq 1000 | hs compare - --function variance --scheme cft22 --timeout 1";
    assert!(Folder::new().sh(slow).succeeds().stdout.contains("--timeout"));
}

#[test]
fn insecure_keys_say_so_at_every_step() {
    let parties =
        Parties::new("--scheme gvw15/toy --insecure --max-values 2 --value-bits 3 --degree 1");
    parties.signer.write("data.csv", "3\n4\n");
    let runs = [parties.sign(""), parties.try_eval("sum").succeeds()];
    parties.eval("sum");
    for run in runs.into_iter().chain([parties.verify("sum").succeeds()]) {
        assert!(run.stderr.contains("INSECURE"), "{}", run.stderr);
    }
}

#[test]
fn help_lists_and_completions() {
    let folder = Folder::new();
    let commands =
        "keygen sign eval verify explain prepare inspect compare schemes report diff completions";
    for command in commands.split(' ') {
        let help = folder.sh(&format!("hs {command} --help")).succeeds().stdout;
        assert!(help.contains("\nExample"), "{help}");
    }
    folder.sh("hs").fails(2, "Usage");
    assert!(folder.sh("hs completions zsh").succeeds().stdout.contains("--skip-missing"));
    let schemes = folder.sh("hs schemes").succeeds().stdout;
    assert!(["power-sums/default", "100 bits", "INSECURE"].iter().all(|it| schemes.contains(it)));
    let bf11 = folder.sh("hs keygen --scheme bf11 --out keys");
    bf11.fails(2, if cfg!(feature = "bf11") { "--insecure" } else { "--features bf11" });
}

#[test]
fn report_draws_and_diff_judges() {
    let results = |nanoseconds: u64, bytes: u64| {
        let case = r#""scheme": "cft22", "preset": "default", "workload": "variance", "n": 20"#;
        format!(
            r#"{{"format": 1, "suite": "default", "commit": "abc", "date": "2026-01-01T00:00:00Z",
            "machine": {{"cpu": "any", "cores": 2, "rustc": "1.95"}}, "pairing_ns": 1000000,
            "presets": [{{"scheme": "cft22", "preset": "default", "security_bits": 100, "assumption": "DHE"}}],
            "times": [{{{case}, "threads": 1, "operation": "eval", "samples": 50,
                "median_ns": {nanoseconds}, "min_ns": {nanoseconds}, "max_ns": {nanoseconds}}}],
            "sizes": [{{{case}, "object": "proof", "bytes": {bytes}}}], "skipped": []}}"#
        )
    };
    let folder = Folder::new();
    folder.write("old.json", results(10_000_000, 500));
    folder.write("slower.json", results(15_000_000, 500));
    folder.write("larger.json", results(10_000_000, 501));
    folder.write("empty.json", "");
    folder.sh("hs diff old.json old.json").succeeds();
    assert!(
        folder.sh("hs diff old.json slower.json").fails(1, "regression").stdout.contains("eval")
    );
    folder.sh("hs diff old.json larger.json").fails(1, "regression");
    folder.sh("hs diff old.json empty.json").fails(2, "empty.json");
    folder.sh("hs report old.json --out page").succeeds();
    assert!(String::from_utf8(folder.read("page/index.html")).unwrap().contains("cft22"));
    folder.sh("hs report empty.json --out none").fails(2, "empty.json");
}
