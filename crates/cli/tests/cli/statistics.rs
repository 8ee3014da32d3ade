//! Honest runs give exact results.

use serde_json::json;

use crate::parties::{BY_VALUE, Parties};

#[test]
fn every_scheme_serves_mean_and_variance_with_a_fitted_key() {
    for scheme in ["power-sums", "plain", "cft22", "bcfl23", "bfl26", "gvw15", "sumcheck"] {
        let parties = Parties::new(&format!("--scheme {scheme} --like data.csv --column rain"));
        parties.sign("--column rain");
        assert_eq!(parties.proved("mean")["exact"], "7/4", "{scheme}");
        assert_eq!(parties.proved("variance")["exact"], "53/12", "{scheme}");
    }
}

#[test]
fn the_default_key_serves_every_function_of_one_column() {
    every_function_of_one_column("");
}

#[test]
fn so_does_one_of_power_sums() {
    every_function_of_one_column(BY_VALUE);
}

fn every_function_of_one_column(keys: &str) {
    let parties = Parties::new(keys);
    parties.sign("--column 2");
    for party in [&parties.server, &parties.verifier] {
        party.write("w.csv", "plot;area\nn;0,5\ne;1\ns;0\nw;2,5\n");
    }
    for (function, exact) in [
        ("sum", "7/1"),
        ("pvariance", "53/16"),
        ("weighted-sum --weights w.csv --weights-column area", "53/4"),
        ("weighted-mean --weights w.csv --weights-column 2", "53/16"),
        ("'x[0]*x[1] + 3*sum(x^2)'", "321/4"),
        ("-x[3]", "-4/1"),
    ] {
        assert_eq!(parties.proved(function)["exact"], exact, "{function}");
    }
    let stdev = parties.proved("stdev");
    assert!(stdev["value"].as_str().unwrap().starts_with("2.101586702153"), "{stdev}");
    assert!(stdev.get("exact").is_none());

    parties.signer.write("data.csv", format!("{}\n{}\n", i64::MAX, i64::MIN));
    parties.sign("");
    assert_eq!(parties.proved("mean")["exact"], "-1/2");
    assert_eq!(parties.proved("pstdev")["exact"], format!("{}/2", u64::MAX));
}

#[test]
fn two_columns_need_a_general_scheme() {
    let columns = "--column rain --column yield";
    let parties = Parties::new(&format!("--scheme cft22 --like data.csv {columns}"));
    parties.sign(columns);
    assert_eq!(parties.proved("covariance")["exact"], "-975/4");
    assert!(parties.proved("correlation")["value"].as_str().unwrap().starts_with("-0.9055"));
    assert_eq!(parties.proved("mean --column YIELD")["exact"], "-75/4");
    parties.verify("mean --column rain").fails(1, "not valid");
    parties.verify("mean").fails(2, "--column");

    let parties = Parties::new(BY_VALUE);
    parties.signer.write("data.csv", "a,b\n1,2\n3,1\n5,9\n2,2\n8,0\n");
    parties.sign("--column a --column b");
    parties.try_eval("covariance").fails(2, "power-sums cannot");
}

#[test]
fn a_key_fitted_to_a_function_serves_it() {
    let function = "'sum(x^3) + x[0]^4'";
    for scheme in ["cft22", "bcfl23", "bfl26"] {
        let flags =
            format!("--scheme {scheme} --like data.csv --column rain --function {function}");
        let parties = Parties::new(&flags);
        parties.sign("--column rain");
        assert_eq!(parties.proved(function)["exact"], "1393/16");
    }
}

#[test]
fn verify_prints_all_that_was_signed() {
    let parties = Parties::new(BY_VALUE);
    parties.signer.write("data.csv", "Größe;n\n1,25;1\n;2\n2,5;7\n");
    let signing = parties.sign("--column größe --column n --skip-missing");
    let result = parties.proved("mean --column 1");
    let expected = json!({
        "valid": true, "dataset": "farm", "columns": ["Größe", "n"], "scales": [2, 0], "count": 2,
        "skipped": 1, "function": "mean", "value": "1.8750000000000000000", "exact": "15/8",
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&result[name], value, "{name}");
    }
    let fingerprint = result["fingerprint"].as_str().unwrap();
    assert!(signing.stdout.contains(fingerprint));
    let words = parties.verify("mean --column 1").succeeds();
    for expected in ["mean(Größe) = 1.875\n", "(scale 2)", "skipped      1", fingerprint] {
        assert!(words.stdout.contains(expected), "{}", words.stdout);
    }
}

#[test]
fn the_steps_join_in_a_pipe() {
    let run = crate::parties::Folder::new().sh("hs keygen --out a/b >/dev/null && seq 100 \
        | hs sign - --key a/b/signing.key --dataset d --out - \
        | hs eval - --key a/b/evaluation.key --function sum --out - \
        | hs verify - --key a/b/verifying.key --dataset d --function sum --json");
    assert_eq!(run.succeeds().json()["exact"], "5050/1");
}

#[test]
fn power_sums_serve_central_moments() {
    let parties = Parties::new("--scheme power-sums --degree 3");
    parties
        .signer
        .write("data.csv", (0..500).map(|i| format!("{}.5\n", i * i % 97)).collect::<String>());
    parties.sign("");
    assert_eq!(parties.proved("'sum((x - sum(x)/n)^3) / n'")["exact"], "42647366847/62500000");
    assert_eq!(parties.proved("'sum((x - sum(x)/n)^2) / n'")["exact"], "231171131/250000");
}

#[test]
fn a_proof_that_holds_the_data_holds_it_once() {
    let parties = Parties::new("--scheme plain");
    parties.signer.write(
        "data.csv",
        (1000..3000).map(|i| format!("{i},{}\n", 9000 - 2 * i)).collect::<String>(),
    );
    parties.sign("--column 1 --column 2");
    assert_eq!(parties.proved("correlation")["exact"], "-1/1");
    // Each of the 4,000 values takes four bytes.
    assert!(parties.verifier.read("proof").len() < 17_000);
}
