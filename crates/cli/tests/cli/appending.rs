//! New rows are signed after the last part of their dataset, and no dataset forks.

use hs_table::{
    Error, NameRecord, Naming, Place, Previous, SharedSchema, SignOptions, SigningKey, limits,
    reader, rng,
};
use serde_json::{Value, json};

use crate::parties::{BY_VALUE, Folder, Parties, Run, SMALL};

const MONDAY: &str = "plot,rain,day\nnorth,1.50,2026-03-02\nsouth,2.25,2026-03-02\n";
const TUESDAY: &str = "day,plot,rain\n2026-03-03,south,4\n";
const WEDNESDAY: &str = "plot,rain,day\nnorth,,2026-03-04\n";

/// Signs `table` with a record that lasts from one command to the next.
fn sign(signer: &Folder, table: &str, flags: &str) -> Run {
    signer.write("data.csv", table);
    signer.sh(&format!("HS_STATE=state hs sign data.csv --key signing.key {flags}"))
}

/// A signer who has signed Monday as `0.signed`, and described that in `0.json`.
fn on_monday(keys: &str) -> Folder {
    let signer = Parties::new(keys).signer;
    let flags = "--all --public-category plot --range rain=0..50 --dataset farm --out 0.signed";
    sign(&signer, MONDAY, flags).succeeds();
    signer.sh("hs inspect 0.signed --json > 0.json").succeeds();
    signer
}

fn inspected(signer: &Folder, file: &str) -> Value {
    signer.sh(&format!("hs inspect {file} --json")).succeeds().json()
}

#[test]
fn a_part_follows_the_signed_file_or_its_description() {
    for keys in [SMALL, "--scheme plain"] {
        let signer = on_monday(keys);
        let mut last = inspected(&signer, "0.signed");
        assert_eq!(last["part"], json!({ "index": 0, "after": null, "may_be_last": true }));
        for (index, table, count) in [(1, TUESDAY, 1), (2, "plot,rain,day\n", 0), (3, MONDAY, 2)] {
            let part = json!({ "index": index, "after": last["fingerprint"], "may_be_last": true });
            for form in ["signed", "json"] {
                let flags = format!("--after {}.{form} --out {index}.signed", index - 1);
                assert!(sign(&signer, table, &flags).succeeds().stdout.contains("\npart "));
                let next = inspected(&signer, &format!("{index}.signed"));
                assert_eq!((&next["part"], &next["count"]), (&part, &json!(count)));
                assert_eq!((&next["dataset"], &next["schema"]), (&json!("farm"), &last["schema"]));
            }
            last = inspected(&signer, &format!("{index}.signed"));
            signer.write(&format!("{index}.json"), format!("\u{feff}{last:#}"));
        }
    }
}

#[test]
fn a_lone_row_of_nulls_is_not_taken_for_an_empty_part() {
    let (signer, nulls) = (on_monday(SMALL), "plot,rain,day\n,,\n");
    sign(&signer, nulls, "--after 0.signed --out 1.signed").fails(2, "--empty-rows keep");
    sign(&signer, nulls, "--after 0.signed --empty-rows keep --out 1.signed").succeeds();
    assert_eq!(inspected(&signer, "1.signed")["count"], 1);
}

#[test]
fn these_members_of_a_description_suffice() {
    let signer = on_monday(SMALL);
    let (key, signing) =
        (inspected(&signer, "0.signed")["key_fingerprint"].take(), "5a".repeat(32));
    let stored = json!({
        "kind": "signed-table", "dataset": "old", "key_fingerprint": key, "fingerprint": signing,
        "signed_at": "2026-03-02T00:00:00Z", "part": { "index": 7, "may_be_last": true },
        "schema": [
            { "name": "rain", "type": "number", "places": 1, "min": "0", "max": "9", "nullable": false }
        ],
    });
    signer.write("stored.json", stored.to_string());
    sign(&signer, TUESDAY, "--after - --out 8.signed < stored.json").succeeds();
    let next = inspected(&signer, "8.signed");
    assert_eq!(next["part"], json!({ "index": 8, "after": signing, "may_be_last": true }));
    assert_eq!(next["schema"], stored["schema"]);
}

#[test]
fn other_rows_at_a_taken_place_stop_and_the_advice_works() {
    let signer = on_monday(SMALL);
    sign(&signer, TUESDAY, "--all --dataset farm --out 1.signed").fails(2, "--after");
    sign(&signer, TUESDAY, "--after 0.signed --out 1.signed").succeeds();
    sign(&signer, WEDNESDAY, "--after 0.signed --out 2.signed")
        .fails(2, "other rows as part 1 of \"farm\"")
        .fails(2, "--after the newest part");
    assert!(!signer.path("2.signed").exists());
    sign(&signer, WEDNESDAY, "--after 1.signed --out 2.signed").succeeds();
    sign(&signer, WEDNESDAY, "--after 0.signed --again --out fork.signed").succeeds();
    assert_eq!(inspected(&signer, "fork.signed")["name_use"], "again");
}

#[test]
fn the_same_rows_can_all_be_signed_again_by_a_wider_schema() {
    let signer = on_monday(SMALL);
    sign(&signer, TUESDAY, "--after 0.signed --out 1.signed").succeeds();
    let flood = "plot,rain,day\nnorth,70,2026-03-04\n";
    sign(&signer, flood, "--after 1.signed --out 2.signed")
        .fails(2, "data.csv: line 2, column \"rain\": 70 is outside")
        .fails(2, "sign every part again");

    signer.write("monday.csv", MONDAY);
    signer.sh("hs schema monday.csv --all --out wide.toml").succeeds();
    sign(&signer, TUESDAY, "--after 0.signed --schema wide.toml --out 1.signed")
        .fails(2, "leave out --schema");
    sign(&signer, MONDAY, "--dataset farm --schema wide.toml --out 0.signed").succeeds();
    sign(&signer, TUESDAY, "--after 0.signed --schema wide.toml --out 1.signed").succeeds();
    sign(&signer, flood, "--after 1.signed --dataset farm --out 2.signed").succeeds();
}

#[test]
fn what_cannot_be_followed_is_refused_in_both_forms() {
    let signer = on_monday(SMALL);
    let by_value = Parties::new(BY_VALUE);
    by_value.sign("--column rain");
    signer.write("values.signed", by_value.signer.read("signed"));
    signer.write("stranger.signed", on_monday(SMALL).read("0.signed"));
    signer.write("old.signed", include_bytes!("../fixtures/v1/sumcheck-query/table.signed"));
    for (part, flags, why) in [
        ("values", "", "value by value"),
        ("stranger", "", "give the --key that signed it"),
        ("old", "", "format version 1"),
        ("0", "--dataset barn", "leave out --dataset"),
    ] {
        signer.sh(&format!("hs inspect {part}.signed --json > {part}.json")).succeeds();
        for file in [format!("{part}.signed"), format!("{part}.json")] {
            let run = sign(&signer, TUESDAY, &format!("--after {file} {flags} --out next"));
            run.fails(2, &format!("{file}: these rows cannot follow")).fails(2, why);
        }
    }

    let mut last = inspected(&signer, "0.signed");
    last["part"]["index"] = json!(limits::PARTS - 1);
    signer.write("last.json", last.to_string());
    sign(&signer, TUESDAY, "--after last.json --out next").fails(2, "at most 10000 parts");
    assert!(!signer.path("next").exists());
}

#[test]
fn a_damaged_or_mistaken_file_is_refused() {
    let signer = on_monday(SMALL);
    let whole = signer.read("0.signed");
    signer.write("cut", &whole[..whole.len() / 2]);
    let mut flipped = whole.clone();
    flipped[whole.len() - 30] ^= 1;
    signer.write("flipped", flipped);
    signer.sh("hs inspect signing.key --json > key.json; hs inspect 0.signed > words").succeeds();
    for (flags, why) in [
        ("--after cut", "ends too early"),
        ("--after flipped", "checksum"),
        ("--after signing.key", "it is a signing key"),
        ("--after key.json", "it describes a signing key"),
        ("--after words", "`hs inspect --json`"),
        ("--after 0.signed --all", "cannot be used with"),
        ("--all", "--dataset"),
    ] {
        sign(&signer, TUESDAY, &format!("{flags} --out next")).fails(2, why);
    }
    sign(&signer, TUESDAY, "--after 0.signed --out 0.signed").fails(2, "also an input");
    assert_eq!(signer.read("0.signed"), whole);
}

#[test]
fn a_batch_is_followed_only_at_its_end_and_keeps_its_length() {
    let signer = on_monday(SMALL);
    let key = SigningKey::open(signer.path("signing.key")).unwrap();
    let schema: SharedSchema = Previous::open(signer.path("0.json")).unwrap().schema;
    let record = NameRecord::in_folder(signer.path("state"));
    let table = reader::read(MONDAY.as_bytes(), &schema.request()).unwrap();
    let sign_at = |place| {
        let (schema, naming) = (Some(&schema), Naming::Once(&record));
        let options = SignOptions { schema, place, naming, ..SignOptions::default() };
        key.sign_with("barn", &table, options, &mut rng::system())
    };
    // The second time round, the batch has another salt.
    for place in [(); 2].into_iter().flat_map(|()| Place::default().together(2)) {
        signer.write(&format!("b{}.signed", place.index), sign_at(place).unwrap().to_bytes());
    }
    let longer = Place::default().together(3);
    assert!(matches!(sign_at(longer[0]), Err(Error::NameTaken(_))));
    assert!(matches!(sign_at(longer[1]), Err(Error::PlaceTaken { index: 1, .. })));
    assert!(matches!(sign_at(Place::default()), Err(Error::NameTaken(_))));

    signer.sh("hs inspect b0.signed --json > b0.json").succeeds();
    for first in ["b0.signed", "b0.json"] {
        sign(&signer, TUESDAY, &format!("--after {first} --out next")).fails(2, "last of them");
    }
    sign(&signer, TUESDAY, "--after b1.signed --out next").succeeds();
    let after = inspected(&signer, "b1.signed")["fingerprint"].take();
    let part = json!({ "index": 2, "after": after, "may_be_last": true });
    assert_eq!(inspected(&signer, "next")["part"], part);
}
