//! A schema holds types, and no facts about cells.

use serde_json::{Value, json};

use crate::parties::{Parties, SMALL};

/// The description of the first column that the signer has signed.
fn column(parties: &Parties) -> Value {
    parties.signer.sh("hs inspect signed --json").succeeds().json()["schema"][0].clone()
}

fn signed_column(parties: &Parties, cells: &str, flags: &str) -> Value {
    parties.signer.write("data.csv", format!("x\n{}\n", cells.replace(' ', "\n")));
    parties.sign(flags);
    column(parties)
}

#[test]
fn labels_are_public_only_if_the_signer_says_so() {
    let parties = Parties::new(SMALL);
    assert!(!parties.sign("--category plot").stderr.contains("note"));
    assert_eq!(column(&parties), json!({ "name": "plot", "type": "text", "nullable": false }));
    let hidden = parties.answered("SELECT plot FROM t WHERE plot <> 'north' GROUP BY plot");
    assert_eq!(hidden["rows"], json!([["east, low"], ["south"], ["west"]]));

    let said = parties.sign("--public-category plot").stderr;
    assert!(said.contains("public all the labels of \"plot\""), "{said}");
    let public = parties.answered("SELECT count(*) FROM t");
    assert_eq!(public["schema"][0]["labels"], json!(["east, low", "north", "south", "west"]));
}

#[test]
fn only_public_labels_are_limited_in_number() {
    let parties = Parties::new("--max-values 65537");
    let labels: String = (0..=65_536).map(|id| format!("p{id}\n")).collect();
    parties.signer.write("data.csv", format!("id\n{labels}"));
    parties.try_sign("--public-category id").fails(2, "65536").fails(2, "with --category");
    parties.sign("--category id");
    assert_eq!(parties.answered("SELECT count(id) FROM t")["rows"], json!([["65537"]]));
}

#[test]
fn booleans_are_tested_and_grouped() {
    let table = "paid,due\ntrue,1\nFALSE,20\nTrue,4\n,300\n";
    let parties = Parties::with_table(table, "--boolean paid --column due --keep-missing");
    let grouped = parties.answered("SELECT paid, sum(due) FROM t GROUP BY paid");
    assert_eq!(grouped["rows"], json!([[null, "300"], [false, "20"], [true, "5"]]));
    assert_eq!(
        grouped["schema"][1],
        json!({ "name": "paid", "type": "boolean", "nullable": true })
    );
    let tested = "SELECT sum(due) FILTER (WHERE paid), sum(due) FILTER (WHERE NOT paid) FROM t";
    assert_eq!(parties.answered(tested)["rows"], json!([["5", "20"]]));

    parties.try_sign("--column paid --keep-missing").fails(2, "choose it with --boolean");
    parties.try_sign("--boolean due").fails(2, "neither true nor false").fails(2, "--category");
}

#[test]
fn a_column_has_the_range_of_its_type() {
    let parties = Parties::new(SMALL);
    let narrow = [i32::MIN, i32::MAX].map(|end| end.to_string());
    let wide = [i64::MIN, i64::MAX].map(|end| end.to_string());
    for (cells, flags, range) in [
        ("3 1", "", json!(narrow)),
        ("-2147483648 2147483647", "", json!(narrow)),
        ("3 2147483648", "", json!(wide)),
        ("3 -2147483649", "", json!(wide)),
        ("0.25 1", "", json!(["-21474836.48", "21474836.47"])),
        ("2024-02-29 2024-03-01", "--date x", json!(["0001-01-01", "9999-12-31"])),
        ("3 1", "--range x=0..10", json!(["0", "10"])),
    ] {
        let column = signed_column(&parties, cells, flags);
        assert_eq!(json!([column["min"], column["max"]]), range, "{cells} {flags}");
    }
}

#[test]
fn decimal_places_are_as_written_and_at_least_those_of_the_range() {
    let parties = Parties::new(SMALL);
    for (cells, flags, scale) in [
        ("1.50 2.00", "", 2),
        ("1.5 2", "", 1),
        ("1.504 2", "--round 2", 2),
        ("1.5 2", "--range x=0..4.000", 3),
        ("1.5 2", "--range x=0..4", 1),
        ("1.50 2.00", "--range x=0..4", 2),
        ("1.50 2.00", "--range x=0..4.0", 1),
    ] {
        signed_column(&parties, cells, flags);
        let verdict = parties.proved("sum");
        assert_eq!(verdict["scales"], json!([scale]), "{cells} {flags}");
        assert_eq!(verdict["exact"], "7/2", "{cells} {flags}");
    }
}

#[test]
fn flags_and_not_cells_decide_what_is_nullable_and_rounded() {
    let parties = Parties::new(SMALL);
    for (cells, flags, is_nullable) in [
        ("3 1", "--keep-missing", true),
        ("3 NA", "--keep-missing", true),
        ("3 NA", "--skip-missing", false),
        ("up down", "--category x --keep-missing", true),
        ("3 1", "--round 2", false),
    ] {
        assert_eq!(signed_column(&parties, cells, flags)["nullable"], is_nullable, "{flags}");
    }
    assert_eq!(parties.proved("sum")["rounded_to"], 2);
}
