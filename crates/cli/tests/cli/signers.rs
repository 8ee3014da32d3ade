//! One proof about the rows of several signers, and a server that leaves one out or counts one twice.

use serde_json::json;

use crate::parties::{Folder, Run, items};
use crate::several::TYPED;

const ROWS: [(&str, &str); 3] =
    [("north", "a,1\nb,2\na,4\n"), ("south", "b,8\n"), ("west", "c,16\na,32\n")];
const KEYS: &str =
    "--key north/evaluation.key --key south/evaluation.key --key west/evaluation.key";
const ALL: &str = "north.signed south.signed west.signed";

/// Each signer has keys in a folder of its name, and has signed its rows as `visits-2026`.
fn clinics(scheme: &str) -> Folder {
    let folder = Folder::new();
    for (size, (name, rows)) in [4, 64, 16].into_iter().zip(ROWS) {
        folder.write("rows.csv", format!("ward,x\n{rows}"));
        let keygen = format!("hs keygen --out {name} --scheme {scheme} --max-values {size}");
        let sign = format!("hs sign rows.csv --key {name}/signing.key --dataset visits-2026 --all");
        folder.sh(&format!("{keygen} && {sign} --out {name}.signed")).succeeds();
    }
    folder.write("all.toml", sources(&["north", "south", "west"]));
    folder.write("q.sql", "SELECT ward, sum(x) FROM visits GROUP BY 1 ORDER BY 1");
    folder
}

fn source(table: &str, signer: &str, dataset: &str) -> String {
    format!(
        "[[source]]\ntable = '{table}'\nkey = '{signer}/verifying.key'\ndataset = '{dataset}'\n"
    )
}

fn sources(signers: &[&str]) -> String {
    signers.iter().map(|signer| source("visits", signer, "visits-2026")).collect()
}

fn eval(folder: &Folder, signed: &str, flags: &str) -> Run {
    folder.sh(&format!("hs eval {signed} {KEYS} --query-file q.sql --out proof {flags}"))
}

fn verify(folder: &Folder, flags: &str) -> Run {
    folder.sh(&format!("hs verify proof --query-file q.sql {flags}"))
}

fn fingerprint(folder: &Folder, signer: &str) -> String {
    let about = folder.sh(&format!("hs inspect {signer}/verifying.key --json")).succeeds().json();
    about["key_fingerprint"].as_str().unwrap().into()
}

#[test]
fn one_proof_covers_all_signers_and_names_each() {
    for scheme in TYPED {
        let folder = clinics(scheme);
        eval(&folder, "west.signed north.signed south.signed", "--sources all.toml").succeeds();
        // The order of the sources is no part of the question, and paths start from their folder.
        folder.write("north/mine.toml", sources(&["../west", ".", "../south"]));
        let verdict = verify(&folder, "--sources north/mine.toml --json").succeeds().json();
        assert_eq!(verdict["rows"], json!([["a", "37"], ["b", "10"], ["c", "16"]]));
        let printed = verify(&folder, "--sources all.toml").succeeds().stdout;
        for (source, (name, rows)) in verdict["sources"].as_array().unwrap().iter().zip(ROWS) {
            let key = fingerprint(&folder, name);
            assert_eq!(
                [&source["table"], &source["dataset"], &source["key"]],
                ["visits", "visits-2026", &key]
            );
            assert!(source["count"] == rows.lines().count() && printed.contains(&key));
        }
    }
}

#[test]
fn the_tables_of_different_signers_join() {
    let folder = clinics("sumcheck");
    folder.write("wards.csv", "ward,beds\na,10\nb,20\n");
    folder.sh("hs sign wards.csv --key west/signing.key --dataset w --all --unique ward --out w.signed").succeeds();
    folder.write("s.toml", source("wards", "west", "w") + &sources(&["north", "south"]));
    folder.write(
        "q.sql",
        "SELECT beds, median(x) FROM visits JOIN wards USING (ward) GROUP BY 1 ORDER BY 1",
    );
    eval(&folder, "north.signed w.signed south.signed", "--sources s.toml").succeeds();
    let verdict = verify(&folder, "--sources s.toml --json").succeeds().json();
    assert_eq!(verdict["rows"], json!([["10", "2.5"], ["20", "5"]]));
    eval(&folder, "north.signed south.signed", "--sources s.toml")
        .fails(2, "lacks the dataset \"w\"");
}

#[test]
fn a_signer_is_not_left_out_added_replaced_or_counted_twice() {
    let folder = clinics("sumcheck");
    let west = &fingerprint(&folder, "west")[..16];
    folder.write("two.toml", sources(&["north", "south"]));
    eval(&folder, "north.signed south.signed", "--sources two.toml").succeeds();
    verify(&folder, "--sources all.toml")
        .fails(1, &format!("lacks the dataset \"visits-2026\" of the key {west}"));
    folder.write("other.toml", sources(&["north", "west"]));
    verify(&folder, "--sources other.toml").fails(1, "not that of a signer whom you named");
    verify(&folder, "--key north/verifying.key --dataset visits-2026").fails(1, "give --sources");

    eval(&folder, ALL, "--sources all.toml").succeeds();
    verify(&folder, "--sources two.toml").fails(1, west);
    folder.forge("proof", |body| {
        for list in [0, 2, 5] {
            let first = items(&mut body[list])[0].clone();
            items(&mut body[list]).push(first);
        }
    });
    verify(&folder, "--sources all.toml").fails(1, "\"visits-2026\" twice");
}

#[test]
fn a_signers_rows_cannot_be_put_in_another_table() {
    let folder = clinics("sumcheck");
    let named = |tables: [&str; 3]| {
        String::from_iter(
            tables.into_iter().zip(ROWS).map(|(table, it)| source(table, it.0, "visits-2026")),
        )
    };
    folder.write("mine.toml", named(["visits", "visits", "other"]));
    folder.write("theirs.toml", named(["visits", "other", "other"]));
    folder.write("q.sql", "SELECT (SELECT sum(x) FROM visits) - (SELECT sum(x) FROM other)");
    eval(&folder, ALL, "--sources theirs.toml").succeeds();
    verify(&folder, "--sources mine.toml").fails(1, "as the table \"other\", not \"visits\"");

    // With its datasets apart, `visits` would be two tables, of which the query reads one.
    folder.write("apart.toml", named(["visits", "other", "visits"]));
    folder.forge("proof", |body| items(&mut items(&mut body[5])[2])[0] = "visits".into());
    verify(&folder, "--sources apart.toml").fails(1, "does not have the shape");
}

#[test]
fn signers_with_different_schemas_are_not_one_table() {
    let folder = clinics("sumcheck");
    folder.write("rows.csv", "ward,x\na,1.5\n");
    folder
        .sh("hs sign rows.csv --key west/signing.key --dataset tenths --all --out t.signed")
        .succeeds();
    folder.write("s.toml", sources(&["north"]) + &source("visits", "west", "tenths"));
    eval(&folder, "north.signed t.signed", "--sources s.toml").fails(2, "different schemas");

    folder.write("apart.toml", sources(&["north"]) + &source("other", "west", "tenths"));
    folder.write("q.sql", "SELECT count(*) FROM visits, other");
    eval(&folder, "north.signed t.signed", "--sources apart.toml").succeeds();
    folder.forge("proof", |body| items(&mut items(&mut body[5])[1])[0] = "visits".into());
    verify(&folder, "--sources s.toml").fails(1, "different schemas");
}

#[test]
fn a_bundle_needs_just_the_fingerprints_of_its_signers() {
    let folder = clinics("sumcheck");
    let [north, south, west] = ROWS.map(|it| format!("--trust {}", fingerprint(&folder, it.0)));
    eval(&folder, ALL, "--sources all.toml --bundle").succeeds();
    verify(&folder, &format!("{west} {north} {south}")).succeeds();
    verify(&folder, "--sources all.toml").succeeds();
    verify(&folder, &format!("{north} {south} --key west/verifying.key")).succeeds();
    verify(&folder, &format!("{north} {south}")).fails(1, "not that of a signer whom you named");
    let refusal = verify(&folder, "").fails(2, "not confirmed").stderr;
    assert!([&north, &south, &west].iter().all(|flag| refusal.contains(&flag[8..])));

    folder.write("two.toml", sources(&["north", "south"]));
    eval(&folder, "north.signed south.signed", "--sources two.toml --bundle").succeeds();
    verify(&folder, &format!("{north} {south} {west}")).fails(1, "leaves out the signer");
}

#[test]
fn a_source_can_be_pinned() {
    let folder = clinics("sumcheck");
    eval(&folder, ALL, "--sources all.toml").succeeds();
    let pinned = |pin: &str| {
        folder.write("s.toml", sources(&["north", "south", "west"]) + pin);
        verify(&folder, "--sources s.toml")
    };
    pinned("count = 2\nnot-before = 2020-01-01").succeeds();
    pinned("count = 3").fails(1, "row count is 2");
    pinned("not-before = 9000-01-01T00:00:00Z").fails(1, "may not be from before");
    pinned(&format!("fingerprint = '{}'", "0".repeat(64))).fails(1, "fingerprint");
    pinned("not-before = 5").fails(2, "a time is written as");
    pinned("not_before = 9000-01-01").fails(2, "line 13: unknown field `not_before`");
}

#[test]
fn what_is_missing_is_named() {
    let folder = clinics("sumcheck");
    let lacking = format!(
        "hs eval {ALL} --key north/evaluation.key --sources all.toml --query-file q.sql --out p"
    );
    folder.sh(&lacking).fails(2, "south.signed: \"visits-2026\" was signed with the key");
    eval(&folder, "north.signed west.signed", "--sources all.toml").fails(2, "lacks the dataset");
    eval(&folder, ALL, "").fails(2, "with --sources if several signers use its name");
    for (text, words) in [
        (sources(&["north", "south"]), "west.signed: the sources have no dataset"),
        (sources(&["north", "east"]), "east/verifying.key"),
        (sources(&["north", "north"]), "given twice"),
        (String::new(), "no [[source]]"),
    ] {
        folder.write("s.toml", text);
        eval(&folder, ALL, "--sources s.toml").fails(2, words);
    }
}

#[test]
fn a_sender_cannot_rename_the_tables_of_the_verifiers_own_query() {
    let folder = clinics("sumcheck");
    let sign = "hs sign rows.csv --key west/signing.key --dataset draft --all --out draft.signed";
    folder.sh(sign).succeeds();
    let (trust, draft) =
        (format!("--trust {}", fingerprint(&folder, "west")), source("visits", "west", "draft"));
    for (text, signed) in
        [(draft.clone(), "draft.signed"), (draft + &sources(&["west"]), "draft.signed west.signed")]
    {
        folder.write("s.toml", text);
        eval(&folder, signed, "--sources s.toml --bundle").succeeds();
        verify(&folder, &trust).fails(1, "reads \"draft\" as the table \"visits\"");
        verify(&folder, "--sources s.toml").succeeds();
        let read = folder.sh(&format!("hs verify proof {trust}")).succeeds();
        assert!(read.stdout.contains("draft") && read.stderr.contains("the sender chose"));
    }
}
