//! Signers agree on a schema, and their tables get the same columns whatever their files are like.

use serde_json::{Value, json};

use crate::parties::{BY_VALUE, Folder, Parties, Run, SMALL};

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tables");

const VISITS: &str = r#"
[[column]]
name = "ward"
type = "category"
labels = ["surgery", "care", "births"]

[[column]]
name = "id"
type = "text"
unique = true

[[column]]
name = "dose"
type = "number"
places = 2
min = 0
max = 99.5
nullable = true

[[column]]
name = "day"
type = "date"
min = 2026-01-01

[[column]]
name = "seen"
type = "timestamp"

[[column]]
name = "paid"
type = "boolean"
"#;

const HEADER: &str = "ward,id,dose,day,seen,paid";
const ROW: &str = "care,p1,1.25,2026-03-01,2026-03-01 10:00:00,true";

fn with_visits(keys: &str) -> Parties {
    let parties = Parties::new(keys);
    parties.signer.write("s.toml", VISITS);
    parties
}

fn try_sign(parties: &Parties, table: &str, flags: &str) -> Run {
    parties.signer.write("data.csv", table);
    parties.try_sign(&format!("--schema s.toml {flags}"))
}

fn inspected(parties: &Parties) -> Value {
    parties.signer.sh("hs inspect signed --json").succeeds().json()
}

#[track_caller]
fn rows(parties: &Parties, sql: &str) -> Value {
    parties.server.write("signed", parties.signer.read("signed"));
    parties.answered(sql)["rows"].take()
}

#[test]
fn unlike_files_get_the_same_columns_and_keep_their_values() {
    let (north, south) = (with_visits(SMALL), with_visits(SMALL));
    try_sign(&north, &format!("{HEADER}\n{ROW}\n"), "").succeeds();
    let other = "Paid;note;Dose;seen;day;ID;ward\n\
        FALSE;x;7,5000;2026-01-02;2026-01-02 00:00:00;007;surgery\n\
        true;y;;2026-01-03;2026-12-31 00:00:00;8;births\n";
    try_sign(&south, other, "").succeeds();

    let schema = inspected(&north)["schema"].take();
    assert_eq!(inspected(&south)["schema"], schema);
    assert_eq!(schema[0]["labels"], json!(["births", "care", "surgery"]));
    let dose = json!({
        "name": "dose", "type": "number", "places": 2, "min": "0", "max": "99.5", "nullable": true
    });
    assert_eq!(schema[2], dose);
    assert_eq!(
        rows(&south, "SELECT * FROM t ORDER BY day"),
        json!([
            ["surgery", "007", "7.5", "2026-01-02", "2026-01-02T00:00:00", false],
            ["births", "8", null, "2026-12-31", "2026-01-03T00:00:00", true],
        ])
    );
}

#[test]
fn a_written_schema_is_that_of_the_signing_and_serves_every_format() {
    let parties = Parties::new(SMALL);
    let flags = "--all --public-category team --range age=0..120 --unique age";
    let sign = "HS_STATE=state hs sign --key signing.key --dataset farm --out signed";
    parties.signer.sh(&format!("hs schema '{TABLES}/staff.csv' {flags} --out s.toml")).succeeds();
    parties.signer.sh(&format!("{sign} '{TABLES}/staff.csv' {flags}")).succeeds();
    let expected = inspected(&parties)["schema"].take();

    // Under one record of names, a file with any other cell could not be signed.
    let names = std::fs::read_dir(TABLES).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let staff: Vec<_> = names.filter(|name| name.starts_with("staff")).collect();
    assert_eq!(staff.len(), 12);
    for name in staff {
        parties.signer.sh(&format!("{sign} '{TABLES}/{name}' --schema s.toml")).succeeds();
        assert_eq!(inspected(&parties)["schema"], expected, "{name}");
    }
}

#[test]
fn a_written_schema_does_not_depend_on_the_values() {
    let folder = Folder::new();
    let written = |table: &str| {
        folder.write("data.csv", table);
        folder.sh("hs schema data.csv --all --out -").succeeds().stdout
    };
    let first = written("name,pay,hired\nAda,10.50,2020-01-01\nBo,3.00,2021-05-05\n");
    assert_eq!(written("name,pay,hired\nCy,-70123.45,\nDi,1,1999-01-01\n"), first);
    assert!(first.contains("name = \"pay\"\ntype = \"number\"\nplaces = 2\nnullable = true\n"));
    folder.sh("hs schema data.csv --all --out data.csv").fails(2, "also an input");
}

#[test]
fn a_cell_that_does_not_fit_is_named_and_the_advice_works() {
    let parties = with_visits(SMALL);
    for (column, from, to, fault, flags) in [
        ("dose", "1.25", "1.255", "schema's 2 decimal places", "--round dose=2"),
        ("dose", "1.25", "99.51", "range 0..99.5", "--skip-lines 3"),
        ("dose", "1.25", "some", "is not a number", "--missing some"),
        ("ward", "care", "Care", "\"Care\" is not among", "--skip-lines 3"),
        ("ward", "care", "", "allows no NULL", "--skip-missing"),
        ("day", "2026-03-01,", "2025-12-31,", "range 2026-01-01..9999-12-31", "--skip-lines 3"),
        ("day", "2026-03-01,", "2026-03-01 09:00:00,", "time of day", "--skip-lines 3"),
        ("seen", "10:00:00", "10:00:00.5", "fraction of a second", "--skip-lines 3"),
        ("paid", "true", "yes", "neither true nor false", "--skip-lines 3"),
    ] {
        let table = format!("{HEADER}\n{ROW}\n{}\n", ROW.replace("p1", "p2").replace(from, to));
        let place = format!("data.csv: line 3, column \"{column}\"");
        try_sign(&parties, &table, "").fails(2, &place).fails(2, fault).fails(2, flags);
        assert!(!parties.signer.path("signed").exists());
        try_sign(&parties, &table, flags).succeeds();
        std::fs::remove_file(parties.signer.path("signed")).unwrap();
    }
    let twice = format!("{HEADER}\n{ROW}\n{ROW}\n");
    try_sign(&parties, &twice, "").fails(2, "data.csv: column \"id\"").fails(2, "lines 2 and 3");
    let renamed = format!("{}\n{ROW}\n", HEADER.replace("day", "date"));
    try_sign(&parties, &renamed, "").fails(2, "data.csv: there is no column \"day\"");
}

#[test]
fn only_a_null_that_is_not_allowed_has_its_row_skipped() {
    let parties = with_visits(SMALL);
    let table = format!(
        "{HEADER}\n,p0,,2026-03-01,2026-03-01,true\n{ROW}\nbirths,p2,,2026-03-01,2026-03-01,true\n"
    );
    try_sign(&parties, &table, "--skip-missing").succeeds();
    assert_eq!(inspected(&parties)["skipped"], 1);
    let kept = rows(&parties, "SELECT id, dose FROM t ORDER BY ward");
    assert_eq!(kept, json!([["p2", null], ["p1", "1.25"]]));
}

#[test]
fn a_header_alone_is_an_empty_part() {
    for keys in [SMALL, "--scheme plain"] {
        let parties = with_visits(keys);
        try_sign(&parties, &format!("{HEADER}\n{ROW}\n"), "").succeeds();
        let schema = inspected(&parties)["schema"].take();
        for table in [HEADER.into(), format!("{HEADER}\n"), HEADER.replace(',', ";") + "\r\n"] {
            try_sign(&parties, &table, "").succeeds();
            let empty = inspected(&parties);
            assert_eq!((&empty["count"], &empty["schema"]), (&json!(0), &schema));
        }
        try_sign(&parties, "", "").fails(2, "the file is empty");
        try_sign(&parties, "ward,id,dose\n", "").fails(2, "no column");
    }
}

#[test]
fn a_fault_in_the_schema_is_named() {
    let parties = Parties::new(SMALL);
    let rain = |rest: &str| format!("[[column]]\nname = 'rain'\n{rest}\n");
    for (text, fault) in [
        (String::new(), "no [[column]]"),
        ("plot,rain\n".into(), "line 1"),
        (rain("type = 'number'\nplace = 1"), "line 4: unknown field `place`"),
        (rain("type = 'real'"), "line 3: unknown variant `real`"),
        (rain("type = 'number'\nplaces = 4000000000"), "more than 64 places"),
        (rain("type = 'number'\nmin = 5\nmax = 1"), "is empty"),
        (rain("type = 'number'\nmax = nan"), "must be two numbers"),
        (rain("type = 'number'\nunique = true\nnullable = true"), "is a key"),
        (rain("type = 'text'\nmax = 1"), "only numbers and dates"),
        (rain("type = 'text'\nlabels = []"), "has labels"),
        (rain("type = 'date'\nplaces = 1"), "has places"),
        (rain("type = 'date'\nmicroseconds = true"), "has microseconds"),
        (rain("type = 'category'"), "needs its labels"),
        (rain("type = 'text'").repeat(2), "two columns are named \"rain\""),
    ] {
        parties.signer.write("s.toml", text);
        parties.try_sign("--schema s.toml").fails(2, "s.toml: the schema").fails(2, fault);
    }
    parties.try_sign("--schema signing.key").fails(2, "not TOML");
}

#[test]
fn a_schema_goes_with_no_flag_that_types_columns_and_needs_a_key_for_queries() {
    let (parties, table) = (with_visits(BY_VALUE), format!("{HEADER}\n{ROW}\n"));
    for flags in ["--all", "--column dose", "--range dose=0..1", "--unique id", "--keep-missing"] {
        try_sign(&parties, &table, flags).fails(2, "cannot be used with");
    }
    try_sign(&parties, &table, "").fails(2, "--scheme sumcheck");
}
