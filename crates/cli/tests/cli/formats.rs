//! Tables in other formats than CSV. Each file in `fixtures/tables` is named after its writer.

use serde_json::{Value, json};

use crate::parties::{Parties, Run, SMALL};

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tables");

/// The signer's file is called `data.csv` whatever it holds, as its name does not matter.
fn try_sign(parties: &Parties, table: &str, flags: &str) -> Run {
    parties.signer.write("data.csv", std::fs::read(format!("{TABLES}/{table}")).unwrap());
    parties.try_sign(flags)
}

fn schema(parties: &Parties) -> Value {
    parties.signer.sh("hs inspect signed --json").succeeds().json()["schema"].take()
}

#[test]
fn one_table_in_every_format_gives_the_same_columns_and_answers() {
    let parties = Parties::new(SMALL);
    let sql = "SELECT team, sum(pay), max(age), min(hired), max(seen), count(remote) \
               FROM t GROUP BY team ORDER BY 3";
    let rows = json!([
        [null, null, "29", "2025-12-31", null, "1"],
        ["red", "8.25", "41", "2024-01-31", "2024-03-01T08:15:30", "2"],
        ["blé", "1200", "57", null, "1999-12-31T23:59:59", "0"],
    ]);
    try_sign(&parties, "staff.csv", "--all").succeeds();
    let expected = schema(&parties);
    // Under one record of names, a file with any other cell could not be signed.
    let sign = "HS_STATE=state hs sign - --key signing.key --dataset farm --all --out signed";
    let mut tried = 0;
    for entry in std::fs::read_dir(TABLES).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.starts_with("staff") {
            parties.signer.sh(&format!("cat '{TABLES}/{name}' | {sign}")).succeeds();
            assert_eq!(schema(&parties), expected, "{name}");
            parties.server.write("signed", parties.signer.read("signed"));
            assert_eq!(parties.answered(sql)["rows"], rows, "{name}");
            tried += 1;
        }
    }
    assert_eq!(tried, 12);
}

#[test]
fn the_advice_on_a_typed_file_works() {
    let parties = Parties::new(SMALL);
    let sign = |flags| try_sign(&parties, "awkward-pandas.parquet", flags);
    sign("--all").fails(2, "column \"tags\" has the type List").fails(2, "in place of --all");
    sign("--column ratio").fails(2, "give --round ratio=14 or fewer places");
    sign("--column ratio --round code=2").fails(2, "choose it with --column code");
    sign("--column ratio --round rate=2").fails(2, "there is no column \"rate\"");
    sign("--column ratio --round ratio=x").fails(2, "--round price=2");
    sign("--column ratio --sheet A").fails(2, "leave out --sheet");
    sign("--column speed").fails(2, "give --missing inf with --skip-missing");
    sign("--column speed --missing inf --skip-missing").succeeds();

    parties.sign("--column ratio --round ratio=14 --category code --keep-missing");
    let sql = "SELECT code, sum(ratio) FROM t GROUP BY code ORDER BY 2";
    assert_eq!(parties.answered(sql)["rows"], json!([["NA", "0.3"], [null, "2"], ["", "1234.5"]]));
}

#[test]
fn the_advice_on_a_workbook_works() {
    let parties = Parties::new(SMALL);
    let sign = |flags| try_sign(&parties, "books-openpyxl.xlsx", flags);
    sign("--column net").fails(2, "\"Takings\", \"Notes\"; choose one, as with --sheet Takings");
    sign("--sheet Takings --column net").fails(2, "--skip-lines 7");
    sign("--sheet Takings --skip-lines 7 --column tax").fails(2, "recalculate it and save it");
    sign("--sheet Takings --skip-lines 7 --column share").fails(2, "--percent points");
    parties.sign("--sheet Takings --skip-lines 7 --column net --column share --percent points");
    let sums = parties.answered("SELECT sum(net), sum(share) FROM t");
    assert_eq!(sums["rows"], json!([["2185.4", "100"]]));
}

#[test]
fn other_commands_read_these_files_too() {
    let parties = Parties::new(&format!("--like '{TABLES}/staff-polars.parquet' --column age"));
    try_sign(&parties, "staff-pandas.xlsx", "--column age").succeeds();
    parties.server.write("signed", parties.signer.read("signed"));
    let weights = format!("--weights '{TABLES}/staff-pandas.ods' --weights-column age");
    let proved = parties.proved(&format!("weighted-sum {weights}"));
    // The squares of 30, 41, 57 and 29.
    assert_eq!(proved["value"], "6671.0000000000000000");
}

#[test]
fn a_damaged_file_gets_one_line_and_leaves_nothing() {
    let parties = Parties::new(SMALL);
    let file = std::fs::read(format!("{TABLES}/staff-pandas.parquet")).unwrap();
    parties.signer.write("data.csv", &file[..file.len() / 2]);
    let before = parties.signer.listing();
    let run = parties.try_sign("--all").fails(2, "the Parquet data is damaged or cut short");
    assert_eq!((run.stderr.lines().count(), parties.signer.listing()), (1, before));
}
