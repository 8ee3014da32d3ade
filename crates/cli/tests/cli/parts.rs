//! A dataset that grows, and a server that drops, repeats, swaps or mixes its parts.

use std::sync::Mutex;

use ciborium::Value as Cbor;
use hs_core::rng::seeded;
use hs_table::reader::{self, Request};
use hs_table::{NameRecord, Naming, Place, SharedSchema, SignOptions, SigningKey, Timestamp};
use serde_json::{Value, json};

use crate::parties::{Folder, Run, items};
use crate::several::TYPED;

/// Places in the body of a proof.
const MANIFESTS: usize = 0;
const CERTIFICATES: usize = 2;
const LINKS: usize = 5;

const DAYS: [&str; 4] = ["a,1.5\nb,2.0\na,\nc,7.5\nb,0.5\n", "", "d,9.0\n", "a,3.0\nb,4.5\n"];
const QUERY: &str = "SELECT site, count(*), sum(rain), median(rain) FROM t GROUP BY 1 ORDER BY 1";
const SIGN: &str = "hs sign --key signing.key";

/// A folder with keys, and each of the [`DAYS`] as a part under its number.
fn appended(scheme: &str) -> Folder {
    let folder = Folder::new();
    folder.sh(&format!("hs keygen --out . --scheme {scheme} --max-values 16")).succeeds();
    for (day, rows) in DAYS.iter().enumerate() {
        folder.write("day.csv", format!("site,rain\n{rows}"));
        let place =
            day.checked_sub(1).map_or("--dataset rain --all".into(), |it| format!("--after {it}"));
        folder.sh(&format!("{SIGN} day.csv {place} --out {day}")).succeeds();
    }
    folder.write("q.sql", QUERY);
    folder
}

fn eval(folder: &Folder, parts: &str) -> Run {
    folder.sh(&format!("hs eval {parts} --key evaluation.key --query-file q.sql --out proof"))
}

fn verify(folder: &Folder, flags: &str) -> Run {
    folder.sh(&format!(
        "hs verify proof --key verifying.key --dataset rain --query-file q.sql {flags}"
    ))
}

fn verdict(folder: &Folder, parts: &str) -> Value {
    eval(folder, parts).succeeds();
    verify(folder, "--json").succeeds().json()
}

/// The rest of the manifest of each part after the first.
fn later(body: &mut [Cbor]) -> &mut Vec<Cbor> {
    items(&mut items(&mut items(&mut body[LINKS])[0])[2])
}

#[test]
fn parts_in_any_order_answer_as_one_table_does() {
    for scheme in TYPED {
        let folder = appended(scheme);
        folder.write("all.csv", format!("site,rain\n{}", DAYS.concat()));
        folder.sh(&format!("{SIGN} all.csv --dataset rain --all --out all")).succeeds();
        let (whole, parts) = (verdict(&folder, "all"), verdict(&folder, "2 0 3 1"));
        assert_eq!((&parts["rows"], &parts["count"]), (&whole["rows"], &json!(8)));
        let last = folder.sh("hs inspect 3 --json").succeeds().json();
        assert_eq!(
            (&parts["as_of"], &parts["fingerprint"]),
            (&last["signed_at"], &last["fingerprint"])
        );
        assert_eq!(parts["sources"][0]["parts"], 4);

        folder.sh("hs eval 0 1 2 3 --key evaluation.key --function mean --out proof").succeeds();
        let mean = folder.sh("hs verify proof --key verifying.key --dataset rain --function mean");
        assert!(mean.succeeds().stdout.contains("mean(rain) = 4"));
        folder
            .sh("hs eval 0 1 --key evaluation.key --function 'x[1]' --out p")
            .fails(2, "a table in parts");
    }
}

#[test]
fn the_server_is_told_which_part_is_amiss() {
    let folder = appended("sumcheck");
    folder.sh(&format!("{SIGN} day.csv --after 1 --out fork")).succeeds();
    eval(&folder, "0 1 3").fails(2, "part 2 of \"rain\" is missing");
    eval(&folder, "1 2 3").fails(2, "part 0 of \"rain\" is missing");
    eval(&folder, "0 1 2 2").fails(2, "part 2 of \"rain\" comes twice");
    eval(&folder, "0 1 fork 3").fails(2, "part 3 of \"rain\" was not signed to follow");
    assert!(!folder.path("proof").exists());
}

#[test]
fn no_part_is_left_out_repeated_swapped_or_taken_from_a_fork() {
    let folder = appended("sumcheck");
    folder.sh(&format!("{SIGN} day.csv --after 1 --out fork")).succeeds();
    eval(&folder, "0 1 fork").succeeds();
    let mut fork = vec![];
    folder.forge("proof", |body| {
        fork = vec![later(body)[1].clone(), items(&mut body[CERTIFICATES])[2].clone()]
    });
    eval(&folder, "0 1 2 3").succeeds();
    let honest = folder.read("proof");

    // Each change is made to the parts from the second on, and to their certificates.
    let refused = |change: &dyn Fn(&mut Vec<Cbor>, &Cbor), words| {
        folder.write("proof", &honest);
        folder.forge("proof", |body| {
            change(later(body), &fork[0]);
            let mut certificates = items(&mut body[CERTIFICATES]).split_off(1);
            change(&mut certificates, &fork[1]);
            items(&mut body[CERTIFICATES]).extend(certificates);
        });
        verify(&folder, "").fails(1, words);
    };
    refused(&|parts, _| drop(parts.remove(0)), "part 1 of \"rain\" is missing");
    refused(&|parts, _| parts.insert(1, parts[1].clone()), "part 2 of \"rain\" comes twice");
    refused(&|parts, _| parts.swap(0, 1), "part 1 of \"rain\" is out of order");
    refused(&|parts, fork| parts[1] = fork.clone(), "part 3 of \"rain\" was not signed to follow");

    // Nor can a part be said to be other than it was signed, whether it is the last or not.
    for (part, member) in [(0, 1), (1, 4), (2, 4)] {
        folder.write("proof", &honest);
        folder.forge("proof", |body| items(&mut later(body)[part])[member] = 1.into());
        verify(&folder, "").fails(1, "did not certify");
    }
    folder.write("proof", &honest);
    folder.forge("proof", |body| items(&mut items(&mut body[MANIFESTS])[0])[3] = 1.into());
    verify(&folder, "").fails(1, "did not certify");
}

/// Signs a row at this place through the library, which lets a signer choose its schema and its time.
fn sign_at(folder: &Folder, name: &str, place: Place, places: u32, signed_at: &str) {
    let schema = format!("[[column]]\nname = 'x'\ntype = 'number'\nplaces = {places}");
    let (schema, signed_at): (SharedSchema, _) = (schema.parse().unwrap(), signed_at.parse().ok());
    let table = reader::read(&b"x\n1\n"[..], &Request::default()).unwrap();
    let options = SignOptions { schema: Some(&schema), place, signed_at, ..SignOptions::default() };
    let key = SigningKey::open(folder.path("signing.key")).unwrap();
    let seed = name.bytes().map(u64::from).sum();
    folder
        .write(name, key.sign_with("rain", &table, options, &mut seeded(seed)).unwrap().to_bytes());
}

fn after(folder: &Folder, name: &str) -> Place {
    hs_table::Previous::open(folder.path(name)).unwrap().next_place()
}

fn with_keys() -> Folder {
    let folder = Folder::new();
    folder.sh("hs keygen --out . --max-values 16").succeeds();
    folder.write("q.sql", "SELECT sum(x) FROM t");
    folder
}

#[test]
fn an_answer_says_as_of_when_and_an_older_one_can_be_refused() {
    let folder = with_keys();
    sign_at(&folder, "0", Place::default(), 0, "2026-11-30T23:00:00Z");
    sign_at(&folder, "1", after(&folder, "0"), 0, "2026-12-01T00:00:00Z");
    assert_eq!(verdict(&folder, "0")["as_of"], "2026-11-30T23:00:00Z");
    verify(&folder, "--not-before 2026-12-01").fails(1, "as of 2026-11-30T23:00:00Z");
    verify(&folder, "--not-before 2026-12-01T00:00+01:00").succeeds();

    eval(&folder, "0 1").succeeds();
    let printed = verify(&folder, "--not-before 2026-12-01").succeeds().stdout;
    assert!(
        printed
            .lines()
            .any(|line| line.starts_with("as of") && line.ends_with("2026-12-01T00:00:00Z"))
    );
    verify(&folder, "--not-before 2026-12-01T00:00:01").fails(1, "may not be from before");
    verify(&folder, "--not-before yesterday").fails(2, "written as 2026-12-01");
}

#[test]
fn parts_signed_together_are_accepted_only_together() {
    let (folder, time) = (with_keys(), "2026-12-01T00:00:00Z");
    for batch in ["a", "bb"] {
        for (index, place) in Place::default().together(3).into_iter().enumerate() {
            sign_at(&folder, &format!("{batch}{index}"), place, 0, time);
        }
    }
    eval(&folder, "a0 a1").fails(2, "part 2 of \"rain\" is missing");
    eval(&folder, "a0 bb1 a2").fails(2, "part 1 of \"rain\" was not signed to follow");
    assert_eq!(verdict(&folder, "a0 a1 a2")["rows"], json!([["3"]]));
    folder.forge("proof", |body| drop((later(body).pop(), items(&mut body[CERTIFICATES]).pop())));
    verify(&folder, "").fails(1, "part 2 of \"rain\" is missing");
}

#[test]
fn a_part_under_another_schema_is_refused() {
    let (folder, time) = (with_keys(), "2026-12-01T00:00:00Z");
    sign_at(&folder, "0", Place::default(), 0, time);
    sign_at(&folder, "1", after(&folder, "0"), 0, time);
    sign_at(&folder, "tenths", after(&folder, "0"), 1, time);
    eval(&folder, "0 tenths").fails(2, "part 1 of \"rain\" has another schema");

    let mut certificate = Cbor::Null;
    folder.forge("tenths", |body| certificate = body[2].clone());
    eval(&folder, "0 1").succeeds();
    folder.forge("proof", |body| items(&mut body[CERTIFICATES])[1] = certificate);
    verify(&folder, "").fails(1, "did not certify");
}

#[test]
fn a_key_of_each_part_is_no_key_of_the_table() {
    let folder = with_keys();
    folder.write("ids.csv", "id,x\n1,10\n2,20\n");
    folder.sh(&format!("{SIGN} ids.csv --dataset rain --all --unique id --out 0")).succeeds();
    folder.sh(&format!("{SIGN} ids.csv --after 0 --out 1")).succeeds();
    folder.write(
        "q.sql",
        "SELECT count(*), count(DISTINCT a.id), sum(a.x * b.x) FROM t a JOIN t b USING (id)",
    );
    let verdict = verdict(&folder, "0 1");
    assert_eq!(verdict["rows"], json!([["8", "2", "2000"]]));
    assert_eq!(verdict["schema"][0].get("unique"), None);
}

#[test]
fn a_later_part_that_was_signed_again_needs_its_fingerprint() {
    let folder = appended("sumcheck");
    folder.sh(&format!("{SIGN} day.csv --after 0 --again --out again")).succeeds();
    folder.sh(&format!("{SIGN} day.csv --after again --out next")).succeeds();
    eval(&folder, "0 again next").succeeds();
    verify(&folder, "").fails(1, "a later signing");
    let last = folder.sh("hs inspect next --json").succeeds().json();
    verify(&folder, &format!("--fingerprint {}", last["fingerprint"])).succeeds();
}

#[test]
fn an_early_part_that_is_signed_again_cannot_pass_for_the_newest() {
    let folder = with_keys();
    let (key, record) = (
        SigningKey::open(folder.path("signing.key")).unwrap(),
        NameRecord::in_folder(folder.path("state")),
    );
    let table = reader::read(&b"x\n1\n"[..], &Request::default()).unwrap();
    let sign = |place, second, naming| {
        let signed_at = Timestamp::from_second(second).ok();
        let options = SignOptions { place, naming, signed_at, ..SignOptions::default() };
        key.sign_with("rain", &table, options, &mut seeded(1)).unwrap()
    };
    let stated = |place, second| {
        sign(place, second, Naming::Once(&record)).manifest().signed_at.unwrap().as_second()
    };
    let first = sign(Place::default(), 10, Naming::Once(&record));
    assert_eq!(stated(Place::default(), 20), 20);
    assert_eq!(stated(Place::default().next(first.fingerprint()), 30), 30);
    assert_eq!(stated(Place::default(), 40), 10);

    let receipt = Mutex::default();
    sign(Place::default(), 40, Naming::Elsewhere(&receipt));
    let refusal = record.keep(&[receipt.lock().unwrap().take().unwrap()]).unwrap_err();
    assert!(refusal.to_string().contains("since signed later parts"));
}

#[test]
fn a_proof_lists_its_parts_in_one_form_and_within_the_limits() {
    let folder = appended("sumcheck");
    eval(&folder, "0 1").succeeds();
    let honest = folder.read("proof");
    let refused = |change: &dyn Fn(&mut Vec<Cbor>), words| {
        folder.write("proof", &honest);
        folder.forge("proof", change);
        verify(&folder, "").fails(2, words);
    };
    let link = |body: &mut Vec<Cbor>, member: usize, value| {
        items(&mut items(&mut body[LINKS])[0])[member] = value
    };
    refused(&|body| drop(later(body).pop()), "shortest form");
    refused(&|body| items(&mut body[LINKS]).clear(), "the parts of each of its datasets");
    refused(&|body| drop(items(&mut body[CERTIFICATES]).pop()), "one certificate for each");
    refused(&|body| link(body, 0, "t".repeat(300).into()), "nobody could sign");
    refused(&|body| link(body, 1, vec![0; 32].into()), "another key than it names");
    refused(&|body| *later(body) = vec![later(body)[0].clone(); 10_000], "at most 10000 parts");
}
