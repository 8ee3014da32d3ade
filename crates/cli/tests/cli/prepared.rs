//! Verifying from what `hs prepare` saved, and nothing else.

use crate::parties::{Parties, Run, SMALL, misstate, outcome};

fn prepare(parties: &Parties, question: &str) {
    let prepare = format!("hs prepare proof --key verifying.key --out ready --function {question}");
    parties.verifier.sh(&format!("{prepare} && rm -f verifying.key w")).succeeds();
}

fn verify(parties: &Parties, flags: &str) -> Run {
    parties.verifier.sh(&format!("hs verify proof --prepared ready --dataset farm --json {flags}"))
}

#[test]
fn a_prepared_verifier_serves_every_table_of_its_shape() {
    for scheme in ["cft22", "bcfl23", "power-sums", "plain", "sumcheck"] {
        let parties = Parties::new(&format!("--scheme {scheme} --max-values 16 --value-bits 10"));
        parties.signer.sh("seq 16 > data.csv").succeeds();
        parties.sign("");
        parties.eval("variance");
        prepare(&parties, "variance");
        assert!(parties.verifier.read("ready").len() < 10_000, "{scheme}");
        assert_eq!(verify(&parties, "").succeeds().json()["exact"], "68/3");

        parties.signer.sh("seq 2 2 32 > data.csv").succeeds();
        parties.sign("");
        parties.eval("variance");
        assert_eq!(verify(&parties, "").succeeds().json()["exact"], "272/3");
        verify(&parties, "--count 15").fails(1, "row count");
        parties.verifier.forge("proof", |body| match scheme {
            "plain" | "sumcheck" => misstate(body, 71),
            _ => outcome(body)[0] = vec![71u8][..].into(),
        });
        verify(&parties, "").fails(1, "not valid");
    }
}

#[test]
fn it_refuses_another_shape_question_or_key() {
    let parties = Parties::with_mean();
    for party in [&parties.server, &parties.verifier] {
        party.write("w", "0.5\n1\n0\n2.5\n");
    }
    let question = "weighted-mean --weights w";
    parties.eval(question);
    prepare(&parties, question);
    let result = verify(&parties, "").succeeds().json();
    assert_eq!((&result["exact"], &result["weights"]["sum"]), (&"53/16".into(), &"4".into()));
    assert_eq!(parties.verifier.sh("hs inspect ready --json").json()["function"], "weighted-mean");
    verify(&parties, "--function mean").fails(2, "cannot be used with");

    parties.eval("mean");
    verify(&parties, "").fails(1, "another function");
    // The same integers at another scale would pass every equation.
    parties.signer.write("data.csv", "rain\n15\n25\n-10\n40\n");
    parties.sign("");
    parties.eval(question);
    verify(&parties, "").fails(1, "(scale 0)");
    parties.verifier.write("proof", Parties::with_mean().verifier.read("proof"));
    verify(&parties, "").fails(1, "wrong key pair");
}

#[test]
fn two_columns_of_one_name_cannot_be_prepared_for() {
    for keys in [SMALL, "--scheme cft22 --max-values 4"] {
        let parties = Parties::new(keys);
        parties.signer.write("data.csv", "x,x\n1,10\n2,30\n");
        parties.sign("--column 1 --column 2");
        assert_eq!(parties.proved("mean --column 2")["exact"], "20/1");
        let prepare = "hs prepare proof --key verifying.key --out ready --function mean --column 2";
        parties.verifier.sh(prepare).fails(2, "two columns named \"x\"");
        assert!(!parties.verifier.path("ready").exists());
    }
}
