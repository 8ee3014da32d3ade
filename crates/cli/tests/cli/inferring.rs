//! Signing with `--all`, keys, and fractions of a second.

use serde_json::{Value, json};

use crate::parties::{BY_VALUE, Folder, Parties, SMALL};

const STAFF: &str = "id,team,pay,hired,remote,zip,note\n\
                     1,red,10.50,2024-01-31,True,02110,\n\
                     2,red,-2.50,2024-02-29,false,2110,\n\
                     \n\
                     4,,,2025-12-31,,02110,\n";

/// One member of each column's description.
fn each(parties: &Parties, member: &str) -> Value {
    let about = parties.signer.sh("hs inspect signed --json").succeeds().json();
    about["schema"].as_array().unwrap().iter().map(|column| column[member].clone()).collect()
}

#[test]
fn every_column_is_signed_with_the_type_that_is_printed() {
    let parties = Parties::new(SMALL);
    parties.signer.write("data.csv", STAFF);
    let said = parties.sign("--all");
    for found in ["pay (scale 2, NULLs allowed)", "zip (hidden labels", "remote (true or false"] {
        assert!(said.stdout.contains(found), "{}", said.stdout);
    }
    assert!(said.stderr.contains("every cell of column \"note\" is missing"), "{}", said.stderr);
    assert_eq!(
        each(&parties, "type"),
        json!(["number", "text", "number", "date", "boolean", "text", "text"])
    );
    assert_eq!(each(&parties, "nullable"), json!([true; 7].to_vec()));
    let sql = "SELECT zip, count(*), sum(pay), count(note) FROM t GROUP BY zip ORDER BY 2";
    assert_eq!(
        parties.answered(sql)["rows"],
        json!([["2110", "1", "-2.5", "0"], ["02110", "2", "10.5", "0"]])
    );
}

#[test]
fn a_columns_own_flags_hold_beside_all() {
    let flags = "--all --column zip --public-category 2 --range 3=-5..20 --range ID=0..9";
    let parties = Parties::with_table(STAFF, flags);
    assert_eq!(
        each(&parties, "type"),
        json!(["number", "category", "number", "date", "boolean", "number", "text"])
    );
    let highest = each(&parties, "max");
    assert_eq!([&highest[0], &highest[2]], ["9", "20"]);

    parties.try_sign("--all --skip-missing").fails(2, "leave out --skip-missing");
    parties.signer.write("data.csv", "a,b\n1,x\n,y\n");
    parties.sign("--all --skip-missing");
    assert_eq!(each(&parties, "nullable"), json!([false, false]));
}

#[test]
fn each_piece_of_advice_gives_its_type() {
    let parties = Parties::new(SMALL);
    for (cells, advice, signed_as) in [
        ("12 closed 15", "--category x", "text"),
        ("12 closed 15", "--missing closed", "number"),
        ("kg 12 15", "--skip-lines 2", "number"),
        ("true maybe false", "--missing maybe", "boolean"),
        ("1.5 007 2.5", "--column x", "number"),
        ("1/2/2024 3/4/2024", "--date-format '%d/%m/%Y'", "date"),
        ("1.2.10 1.3.11", "--category x", "text"),
        ("12% 5%", "--percent points", "number"),
        ("1 -9999 2", "--missing -9999", "number"),
        ("NO NA", "--literal NA", "text"),
        ("2024-01-01T10:00:00.1234567", "--category x", "text"),
    ] {
        let rows: String = cells.split(' ').map(|cell| format!("{cell},a\n")).collect();
        parties.signer.write("data.csv", format!("x,name\n{rows}"));
        parties.try_sign("--all --header").fails(2, "column \"x\"").fails(2, advice);
        parties.sign(&format!("--all --header {advice}"));
        assert_eq!(each(&parties, "type")[0], signed_as, "{cells} {advice}");
    }
    parties.signer.write("data.csv", "x\n19700102\n");
    parties.try_sign("--all --date-format %Y%m%d").fails(2, "name it with --date");
    parties.sign("--all --date-format %Y%m%d --date x");
    assert_eq!(each(&parties, "type"), json!(["date"]));
}

#[test]
fn other_commands_take_all_too() {
    let folder = Folder::new();
    folder.write("data.csv", STAFF);
    folder.sh("hs keygen --out keys --all").fails(2, "--like");
    let keys = folder.sh("hs keygen --out keys --like data.csv --all").succeeds();
    assert!(keys.stdout.contains("any query on 3 rows"), "{}", keys.stdout);
    let compare = "hs compare data.csv --all --scheme plain --json --query";
    let run = folder.sh(&format!("{compare} 'SELECT sum(pay) FROM t WHERE remote'"));
    assert_eq!(run.succeeds().json()["rows"], json!([["10.5"]]));
}

#[test]
fn times_keep_their_fractions() {
    let table = "seen\n2026-01-01 00:00:00.200\n2026-01-01 00:00:00.300001\n2026-01-01\n";
    let range = "--all --range seen=2026-01-01..2026-01-01T00:00";
    let parties = Parties::with_table(table, &format!("{range}:00.5"));
    assert_eq!(each(&parties, "microseconds"), json!([true]));
    assert_eq!(each(&parties, "max"), json!(["2026-01-01T00:00:00.5"]));
    parties.try_sign(&format!("{range}:00.3")).fails(2, "line 3").fails(2, "is outside");

    // The type follows from how the cells are written, and not from their values.
    for (cell, is_fine) in [("00:00:07.000", json!(true)), ("00:00:07", Value::Null)] {
        parties.signer.write("data.csv", format!("seen\n2026-01-01 {cell}\n"));
        parties.sign("--date seen --range seen=2026-01-01T00:00:07..2026-01-01T00:00:08");
        assert_eq!(each(&parties, "microseconds")[0], is_fine);
        assert_eq!(each(&parties, "min"), json!(["2026-01-01T00:00:07"]));
    }
}

#[test]
fn a_query_tells_times_within_a_second_apart() {
    let table = "seen\n2026-01-01 00:00:00.200\n2026-01-01 00:00:00.300001\n";
    let parties = Parties::with_table(table, "--all");
    let sql = "SELECT count(*), max(seen) FROM t WHERE seen > TIMESTAMP '2026-01-01 00:00:00.25'";
    assert_eq!(parties.answered(sql)["rows"], json!([["1", "2026-01-01T00:00:00.300001"]]));
}

#[test]
fn a_key_is_checked_and_signed() {
    let parties = Parties::with_table(STAFF, "--all --unique id --unique 4");
    assert_eq!(each(&parties, "unique"), json!([true, null, null, true, null, null, null]));
    assert_eq!(each(&parties, "nullable"), json!([false, true, true, false, true, true, true]));
    let shown = parties.signer.sh("hs inspect signed").succeeds().stdout;
    assert!(shown.contains("id (scale 0, unique)"), "{shown}");
    assert_eq!(parties.answered("SELECT sum(id) FROM t")["schema"][0]["unique"], true);

    let refused = parties.try_sign("--all --unique zip");
    refused.fails(2, "\"zip\" is not unique: lines 2 and 5").fails(2, "--unique");
    parties.try_sign("--all --unique pay").fails(2, "its cell on line 5 is missing");
    parties.try_sign("--column id --unique zip").fails(2, "no column \"zip\"");
    parties.sign("--date 4 --unique 4");
    assert_eq!(each(&parties, "unique"), json!([true]));
}

#[test]
fn a_scheme_without_types_takes_all_numbers_and_no_key() {
    let parties = Parties::new(BY_VALUE);
    parties.try_sign("--all").fails(2, "\"plot\" holds labels");
    parties.signer.write("data.csv", "id,rain\n1,2\n2,5\n");
    parties.try_sign("--all --unique id").fails(2, "declared unique").fails(2, "--scheme");
    parties.sign("--all");
    assert_eq!(parties.proved("sum --column rain")["exact"], "7/1");
}
