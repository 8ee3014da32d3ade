//! Past a limit, the command refuses within 1 GB of address space and names the limit.

use std::fs::File;

use crate::parties::{BY_VALUE, Folder, Parties, items, manifest, outcome};

const SMALL: &str = "ulimit -v 1000000;";

#[test]
fn tables_have_limits() {
    let signer = Parties::new(BY_VALUE).signer;
    let sign =
        |file| signer.sh(&format!("{SMALL} hs sign {file} --key signing.key --dataset d --out x"));
    File::create(signer.path("huge")).unwrap().set_len(1 << 32).unwrap();
    sign("huge").fails(2, "268435456 bytes");
    sign("/dev/zero").fails(2, "1048576 bytes");
    signer.write("long", "7\n".repeat(1_000_001));
    sign("long").fails(2, "1000000 rows");
    signer.write("wide", ",".repeat(2 << 20));
    sign("wide").fails(2, "1048576 bytes");
    signer.write("open", "\"".to_owned() + &"é\n".repeat(1 << 20));
    sign("open").fails(2, "quote left open");
    signer.write("blank", "\n".repeat(4_000_001));
    sign("blank").fails(2, "4000000 lines");
    signer.write("named", "n".repeat(257) + "\n1\n");
    sign("named").fails(2, "256 bytes");
}

#[test]
fn a_key_names_the_flag_that_it_lacks() {
    let parties = Parties::new("--scheme cft22 --max-values 4 --value-bits 6 --degree 1");
    parties.try_sign("--column rain --column yield").fails(2, "--max-values 8");
    parties
        .try_sign("--column yield")
        .fails(2, "line 4, column \"yield\"")
        .fails(2, "--value-bits 8");
    parties.sign("--column rain");
    parties.try_eval("variance").fails(2, "--degree 2");
    assert!(!parties.server.path("proof").exists());
}

#[test]
fn huge_and_insecure_keys_are_refused() {
    let folder = Folder::new();
    let keygen = |flags| folder.sh(&format!("{SMALL} hs keygen --out keys {flags}"));
    keygen("--scheme cft22 --max-values 100000").fails(2, "GB");
    keygen("--scheme bcfl23 --max-values 18446744073709551615").fails(2, "--max-values");
    keygen("--max-values 0").fails(2, "--max-values");
    keygen("--scheme gvw15/toy").fails(2, "--insecure");
    keygen("--scheme rsa").fails(2, "power-sums/default");
    assert_eq!(folder.listing(), ".\n");
}

#[test]
fn claims_in_a_proof_cost_nothing() {
    let parties = Parties::with_mean();
    let verifier = &parties.verifier;
    let verify = |function: &str| {
        verifier.sh(&format!(
            "{SMALL} hs verify proof --key verifying.key --dataset farm --function '{function}'"
        ))
    };
    // Had the function been planned first, its size would have been the complaint.
    verifier.forge("proof", |body| manifest(body)[2] = 1_000_000.into());
    verify(&format!("sum({}x)", "x+".repeat(100))).fails(1, "did not certify");
    verifier.forge("proof", |body| manifest(body)[2] = u64::MAX.into());
    verify("mean").fails(2, "1000000 rows");

    let honest = parties.server.read("proof");
    verifier.write("proof", &honest);
    verifier
        .forge("proof", |body| items(&mut items(&mut manifest(body)[1])[0])[1] = u32::MAX.into());
    verify("mean").fails(2, "decimal places");
    verifier.write("proof", &honest);
    verifier.forge("proof", |body| *outcome(body) = vec![vec![0u8].into(); 65]);
    verify("mean").fails(2, "at most 64");
    File::options().write(true).open(verifier.path("proof")).unwrap().set_len(1 << 32).unwrap();
    verify("mean").fails(2, "over the limit");
}

#[test]
fn a_function_over_the_limit_is_refused_before_the_signatures_are_read() {
    let parties = Parties::with_mean();
    // Had the file been read first, its missing rows would have been the complaint.
    parties.server.forge("signed", |body| items(&mut body[0])[2] = 1_000_000.into());
    parties.try_eval(&format!("'sum({}x)'", "x+".repeat(100))).fails(2, "limit of 16000000");
    parties.try_eval("mean").fails(2, "has 4 values");
}
