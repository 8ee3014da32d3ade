//! What `verify` prints must not mislead.

use serde_json::json;

use crate::parties::{BY_VALUE, Parties, items, manifest, outcome};

#[test]
fn lines_left_out_and_rounding_are_signed_and_printed() {
    let parties = Parties::new(BY_VALUE);
    parties.signer.write("data.csv", "grade\n1.26\n0\n0\n3.5\n");
    parties.sign("--skip-lines 3-4 --round 1");
    let result = parties.proved("mean");
    assert_eq!(
        json!([result["exact"], result["left_out"], result["rounded_to"]]),
        json!(["12/5", 2, 1])
    );
    let words = parties.verify("mean").stdout;
    assert!(words.contains("2 data lines") && words.contains("to 1 decimal place"), "{words}");

    let forgeries: [fn(&mut Vec<ciborium::Value>); 3] = [
        |manifest| manifest[4].as_map_mut().unwrap()[0].1 = 0.into(),
        |manifest| manifest[4].as_map_mut().unwrap()[1].1 = ciborium::Value::Null,
        |manifest| manifest[4] = ciborium::Value::Null,
    ];
    for forgery in forgeries {
        parties.eval("mean");
        parties.verifier.forge("proof", |body| forgery(manifest(body)));
        parties.verify("mean").fails(1, "did not certify");
    }
}

#[test]
fn the_weights_are_printed() {
    let parties = Parties::with_mean();
    let digest = |weights, exact, zeros, sum| {
        parties.server.write("w", weights);
        parties.verifier.write("w", weights);
        let result = parties.proved("weighted-mean --weights w");
        let digest = result["weights"]["digest"].as_str().unwrap().to_owned();
        assert_eq!(result["exact"], exact);
        assert_eq!(
            result["weights"],
            json!({"count": 4, "zeros": zeros, "sum": sum, "digest": digest})
        );
        let line = format!("count 4 ({zeros} zero), sum {sum}, digest {digest}");
        assert!(parties.verify("weighted-mean --weights w").stdout.contains(&line));
        digest
    };
    assert_ne!(
        digest("0\n0\n0\n1.5\n", "4/1", 3, "1.5"),
        digest("1.5\n0\n0\n0\n", "3/2", 3, "1.5")
    );
    parties.verifier.write("w", "1\n1\n1\n1\n");
    parties.verify("weighted-mean --weights w").fails(1, "other weights");
}

#[test]
fn a_rounded_value_says_so() {
    let parties = Parties::with_mean();
    for (function, line, rounded) in [
        ("mean", "= 1.75\n", false),
        ("variance", "= 4.4166666666666666667 (rounded)\n", true),
        ("stdev", " (rounded)\n", true),
    ] {
        assert_eq!(parties.proved(function)["rounded"], rounded);
        assert!(parties.verify(function).stdout.contains(line));
    }
}

#[test]
fn a_forged_manifest_under_a_salt_is_a_verdict() {
    let columns = "--column rain --column yield";
    let parties = Parties::new(&format!("--scheme gvw15 --like data.csv {columns}"));
    parties.sign(columns);
    parties.eval("variance --column rain");
    // With the signer's manifest, these are the verifier's slips.
    parties.verify("variance").fails(2, "--column");
    parties.verify("variance --column snow").fails(2, "no column");

    let forgeries: [fn(&mut Vec<ciborium::Value>); 2] = [
        |manifest| manifest[2] = 1.into(),
        |manifest| items(&mut items(&mut manifest[1])[0])[0] = "snow".into(),
    ];
    for forgery in forgeries {
        parties.eval("variance --column rain");
        parties.verifier.forge("proof", |body| forgery(manifest(body)));
        let verdict = parties.verify("variance --column rain --json").fails(1, "not valid").json();
        assert_eq!(verdict["valid"], false);
    }
}

#[test]
fn a_proof_of_another_question_is_told_from_a_forgery() {
    let columns = "--column rain --column yield";
    let parties = Parties::new(&format!("--scheme cft22 --like data.csv {columns}"));
    parties.sign(columns);
    parties.eval(&format!("covariance {columns}"));
    let swapped = "covariance --column yield --column rain";
    parties
        .verify(swapped)
        .fails(1, "about \"rain\", \"yield\", and the question is about \"yield\"");
    parties.eval("mean --column rain");
    parties.verify("'sum(x^2)' --column rain").fails(1, "another function, \"mean\"");
    assert!(parties.verifier.sh("hs inspect proof").stdout.contains("mean of rain"));

    // The same sums serve another function, whatever the proof says.
    parties.verify("'sum(x)/n' --column rain").succeeds();
    parties.verifier.forge("proof", |body| outcome(body)[0] = vec![71u8][..].into());
    parties.verify("sum --column rain").fails(1, "equation");
}
