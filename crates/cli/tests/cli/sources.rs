//! A server that swaps, drops, adds or repeats a table, all of which the signer did sign.

use ciborium::Value as Cbor;
use hs_core::envelope::Header;

use crate::parties::{Folder, Parties, items};
use crate::several::{BOTH, BY_TOWN, PET_COLUMNS, PETS, TYPED};

/// Places in the body of a proof.
const MANIFESTS: usize = 0;
const CERTIFICATES: usize = 2;
const WITNESSES: usize = 3;

/// Those parties, with `strays` too: the schema of `pets`, and other cells.
fn with_strays(scheme: &str) -> Parties {
    let parties = Parties::with_pets(scheme);
    parties.sign_as("strays", &PETS.replace("4.5", "9.5"), PET_COLUMNS);
    parties
}

/// The body of an honest proof, which the verifier now holds.
fn proved(parties: &Parties, sql: &str) -> Vec<Cbor> {
    parties.eval_on("owners pets strays", sql).succeeds();
    let mut file = &parties.verifier.read("proof")[..];
    Header::read(&mut file).unwrap().read_body(file).unwrap()
}

/// Hands the verifier `honest`, changed.
fn forge(parties: &Parties, honest: &[Cbor], change: impl FnOnce(&mut Vec<Cbor>)) {
    parties.verifier.forge("proof", |body| {
        *body = honest.to_vec();
        change(body);
    });
}

/// The lists with an item for each table. Under `plain` each has a witness.
fn per_table(scheme: &str) -> &'static [usize] {
    match scheme {
        "plain" => &[MANIFESTS, CERTIFICATES, WITNESSES],
        _ => &[MANIFESTS, CERTIFICATES],
    }
}

#[test]
fn one_table_cannot_stand_for_another() {
    for scheme in TYPED {
        let parties = with_strays(scheme);
        let other = proved(&parties, &BY_TOWN.replace("JOIN pets", "JOIN strays"));
        parties.verify_on(BOTH, BY_TOWN).fails(1, "reads the dataset \"strays\"");
        let all = format!("{BOTH} --dataset strays");
        parties.verify_on(&all, BY_TOWN).fails(1, "the query reads the dataset \"pets\"");

        forge(&parties, &other, |body| {
            items(&mut items(&mut body[MANIFESTS])[1])[0] = "pets".into()
        });
        parties.verify_on(BOTH, BY_TOWN).fails(1, "did not certify");

        // The answer and the witness about `strays`, under all that vouches for `pets`.
        let mut honest = proved(&parties, BY_TOWN);
        forge(&parties, &other, |body| {
            for &list in per_table(scheme) {
                items(&mut body[list])[1] = items(&mut honest[list])[1].clone();
            }
        });
        parties.verify_on(BOTH, BY_TOWN).fails(1, "not valid");
    }
}

#[test]
fn a_query_reads_only_the_datasets_that_the_verifier_names() {
    let parties = with_strays("sumcheck");
    proved(&parties, BY_TOWN);
    parties.verify_on("--dataset owners", BY_TOWN).fails(1, "named only \"owners\"");
    parties.verify_on("--dataset pets --dataset strays", BY_TOWN).fails(1, "give --dataset");
}

#[test]
fn two_tables_of_one_schema_cannot_change_places() {
    let sql = "SELECT (SELECT sum(kg) FROM pets) - sum(kg) FROM strays";
    let mirrored = "SELECT (SELECT sum(kg) FROM strays) - sum(kg) FROM pets";
    let both = "--dataset pets --dataset strays";
    for scheme in TYPED {
        let parties = with_strays(scheme);
        let other = proved(&parties, mirrored);
        parties.verify_on(both, mirrored).succeeds();
        parties.verify_on(both, sql).fails(1, "and the query reads");

        forge(&parties, &other, |body| {
            per_table(scheme).iter().for_each(|&list| items(&mut body[list]).reverse());
        });
        parties.verify_on(both, sql).fails(1, "not valid");
    }
}

#[test]
fn no_table_is_missing_added_or_repeated() {
    for scheme in TYPED {
        let parties = with_strays(scheme);
        let mut strays = proved(&parties, "SELECT count(*) FROM strays");
        let honest = proved(&parties, BY_TOWN);
        let all = format!("{BOTH} --dataset strays");
        let changed = |change: &mut dyn FnMut(usize, &mut Vec<Cbor>)| {
            forge(&parties, &honest, |body| {
                per_table(scheme).iter().for_each(|&list| change(list, items(&mut body[list])));
            });
            parties.verify_on(&all, BY_TOWN)
        };
        changed(&mut |_, _| {}).succeeds();
        changed(&mut |_, tables| tables.truncate(1)).fails(1, "\"pets\", and the proof does not");
        changed(&mut |_, tables| tables.extend_from_within(1..)).fails(1, "\"pets\" twice");
        changed(&mut |list, tables| tables.push(items(&mut strays[list])[0].clone()))
            .fails(1, "\"strays\", and the query reads \"owners\", \"pets\"");
    }
}

#[test]
fn every_manifest_is_authenticated_before_the_query_meets_it() {
    for scheme in TYPED {
        let parties = with_strays(scheme);
        let honest = proved(&parties, BY_TOWN);
        let unfit = BY_TOWN.replace("sum(kg)", "sum(pounds)");
        parties.verify_on(BOTH, &unfit).fails(2, "no column");
        for table in 0..2 {
            // The rows that were skipped.
            forge(&parties, &honest, |body| {
                items(&mut items(&mut body[MANIFESTS])[table])[3] = 1.into()
            });
            parties.verify_on(BOTH, &unfit).fails(1, "did not certify");
        }
    }
}

#[test]
fn each_table_has_one_certificate() {
    for scheme in TYPED {
        let parties = with_strays(scheme);
        let honest = proved(&parties, BY_TOWN);
        let changes: [fn(&mut Vec<Cbor>); 2] =
            [|all| all.truncate(1), |all| all.extend_from_within(1..)];
        for change in changes {
            forge(&parties, &honest, |body| change(items(&mut body[CERTIFICATES])));
            parties.verify_on(BOTH, BY_TOWN).fails(2, "one certificate for each");
        }
        forge(&parties, &honest, |body| items(&mut body[CERTIFICATES]).reverse());
        parties.verify_on(BOTH, BY_TOWN).fails(1, "did not certify");
    }
}

#[test]
fn a_proof_has_just_the_witnesses_of_its_scheme() {
    let repeat_last = |body: &mut Vec<Cbor>| {
        let witnesses = items(&mut body[WITNESSES]);
        witnesses.extend_from_within(witnesses.len() - 1..);
    };
    for scheme in TYPED {
        let parties = with_strays(scheme);
        for sql in [BY_TOWN, "SELECT count(*) FROM pets"] {
            forge(&parties, &proved(&parties, sql), repeat_last);
            parties.verify_on(BOTH, sql).fails(1, "not valid");
        }

        // This function is a program.
        let function = "--function 'x[0] + x[1]' --column kg";
        let eval = format!("hs eval pets --key evaluation.key --out proof {function}");
        parties.server.sh(&eval).succeeds();
        parties.verifier.write("proof", parties.server.read("proof"));
        let verify = format!("hs verify proof --key verifying.key --dataset pets {function}");
        parties.verifier.sh(&verify).succeeds();
        parties.verifier.forge("proof", repeat_last);
        parties.verifier.sh(&verify).fails(1, "not valid");
    }

    let parties = with_strays("plain");
    let honest = proved(&parties, BY_TOWN);
    forge(&parties, &honest, |body| items(&mut body[WITNESSES]).truncate(1));
    parties.verify_on(BOTH, BY_TOWN).fails(1, "not valid");
    forge(&parties, &honest, |body| {
        let question = &mut items(&mut items(&mut body[WITNESSES])[1])[0];
        question.as_bytes_mut().unwrap()[0] ^= 1;
    });
    parties.verify_on(BOTH, BY_TOWN).fails(1, "not valid");
}

#[test]
fn a_proof_by_value_has_one_table() {
    let parties = Parties::with_mean();
    parties.verifier.forge("proof", |body| {
        items(&mut body[MANIFESTS]).extend_from_within(..);
        items(&mut body[CERTIFICATES]).extend_from_within(..);
        items(&mut items(&mut body[MANIFESTS])[1])[0] = "field".into();
    });
    let verify = parties.verify_on("--dataset farm --dataset field", "SELECT sum(rain) FROM field");
    verify.fails(2, "nothing about several tables");
}

#[test]
fn a_question_that_names_no_dataset_leaves_the_server_no_choice() {
    let parties = with_strays("sumcheck");
    let (both, sql) = ("--dataset pets --dataset strays", "SELECT sum(kg) FROM t");
    parties.eval_on("pets strays", sql).fails(2, "no table \"t\"");
    parties.eval_on("strays", sql).succeeds();
    parties.verify_on(both, sql).fails(2, "no table \"t\"");

    let function = "--function sum --column kg";
    let eval = |files| format!("hs eval {files} --key evaluation.key --out proof {function}");
    parties.server.sh(&eval("pets strays")).fails(2, "a function reads one table");
    parties.server.sh(&eval("strays")).succeeds();
    parties.verifier.write("proof", parties.server.read("proof"));
    let verify = format!("hs verify proof --key verifying.key {both} {function}");
    parties.verifier.sh(&verify).fails(2, "a function reads one table");
}

#[test]
fn nor_does_it_with_a_proof_of_format_version_1() {
    let (folder, fixtures) =
        (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    let files = format!("{fixtures}/v1/sumcheck-names");
    let sql = std::fs::read_to_string(format!("{fixtures}/named.sql")).unwrap();
    let verify = |table: &str| {
        folder.write("q.sql", sql.replace("FROM farm", &format!("FROM {table}")));
        folder.sh(&format!(
            "hs verify '{files}/result.proof' --key '{files}/verifying.key' --query-file q.sql \
             --dataset farm --dataset field"
        ))
    };
    assert!(verify("farm").succeeds().stderr.contains("the signing of \"farm\" does not say"));
    verify("t").fails(2, "no table \"t\"");
    verify("field").fails(1, "the query reads the dataset \"field\"");
}
