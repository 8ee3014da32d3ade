//! Advice works when it is followed, and an error names its cause.

use crate::parties::{Folder, Parties, Run};

fn advised(run: Run) -> String {
    let run = run.fails(2, "generate keys with ");
    run.stderr.rsplit("generate keys with ").next().unwrap().trim().to_owned()
}

#[test]
fn the_key_that_eval_advises_serves_the_function() {
    let fourth = ("'sum(x^4)'", "2409/8");
    for (scheme, flags, (function, exact)) in [
        ("power-sums", "", fourth),
        ("cft22", "--max-values 4", fourth),
        ("bcfl23", "--max-values 4", ("'sum(x^5)'", "4513/4")),
        ("gvw15", "--like data.csv --column rain --function sum", ("variance", "53/12")),
    ] {
        let first = format!("--scheme {scheme} {flags}");
        let parties = Parties::new(&first);
        parties.sign("--column rain");
        let advice = advised(parties.try_eval(function));
        let parties = Parties::new(&format!("--scheme {scheme} {advice}"));
        parties.sign("--column rain");
        assert_eq!(parties.proved(function)["exact"], exact, "{first}: {advice}");
    }
}

#[test]
fn a_degree_alone_gets_defaults_that_suit_it() {
    for scheme in ["power-sums", "cft22 --outputs 1 --value-bits 8"] {
        let degree = if scheme == "power-sums" { 4 } else { 7 };
        let parties = Parties::new(&format!("--scheme {scheme} --degree {degree}"));
        parties.sign("--column rain");
        assert_eq!(parties.proved("'sum(x^4)'")["exact"], "2409/8");
    }
    Folder::new()
        .sh("hs keygen --out k --scheme power-sums --degree 4 --value-bits 64")
        .fails(2, "modulus");
}

#[test]
fn the_key_that_sign_advises_takes_the_table() {
    let flags = "--scheme cft22 --max-values 4 --value-bits 3";
    let advice = advised(Parties::new(flags).try_sign("--column rain --column yield"));
    Parties::new(&format!("{flags} {advice}")).sign("--column rain --column yield");
}

#[test]
fn no_key_is_advised_where_there_is_none() {
    let parties = Parties::new("--scheme gvw15 --max-values 4");
    parties.signer.sh("seq 50000 > data.csv").succeeds();
    let keygen = |flags| parties.signer.sh(&format!("hs keygen --out k --scheme gvw15 {flags}"));
    for run in [
        parties.try_sign(""),
        keygen("--like data.csv"),
        keygen("--like data.csv --function variance"),
    ] {
        let run = run.fails(2, "choose another --scheme");
        assert!(!run.stderr.contains("lower it") && !run.stderr.contains("generate"));
    }
    let refusal = keygen("--max-values 50000").fails(2, "lower it to ").stderr;
    let most = refusal.split("lower it to ").nth(1).unwrap().split(',').next().unwrap();
    keygen(&format!("--max-values {most}")).succeeds();
}
