//! Typed tables and SQL, through the three parties.

use serde_json::json;

use crate::parties::{Folder, Parties, Run, items, manifest, outcome};

const STAFF: &str = "team,pay,hired\nwest,1.5,2024-02-29\n=1+1,-2,\nNULL,,2023-12-31\n\
    west,4,2024-03-01\n\"a\u{1b}[2J,b\",3,2024-03-01\n";
const TYPED: &str = "--column pay --category team --date hired --keep-missing --literal NULL";
const BY_TEAM: &str =
    "SELECT team, avg(pay), max(hired), sum(pay) > 1 AS paid FROM t GROUP BY team";

fn signed(scheme: &str) -> Parties {
    let parties = Parties::new(&format!("--scheme {scheme} --max-values 8"));
    parties.signer.write("data.csv", STAFF);
    let run = parties.sign(TYPED);
    assert!(run.stderr.contains("public all the labels of \"team\""), "{}", run.stderr);
    parties
}

fn eval(parties: &Parties, sql: &str) -> Run {
    parties.server.write("q.sql", sql);
    let run =
        parties.server.sh("hs eval signed --key evaluation.key --out proof --query-file q.sql");
    if run.code == Some(0) {
        parties.verifier.write("proof", parties.server.read("proof"));
    }
    run
}

fn verify(parties: &Parties, sql: impl AsRef<[u8]>, flags: &str) -> Run {
    parties.verifier.write("q.sql", sql);
    let verify = "hs verify proof --key verifying.key --dataset farm --query-file q.sql";
    parties.verifier.sh(&format!("{verify} {flags}"))
}

#[test]
fn labels_stay_text_in_json_csv_and_the_terminal() {
    for (scheme, revealed) in [("sumcheck", "number of rows"), ("plain", "the whole table")] {
        let parties = signed(scheme);
        assert!(eval(&parties, BY_TEAM).succeeds().stdout.contains(revealed));
        let result = verify(&parties, BY_TEAM, "--json").succeeds().json();
        let rows = json!([
            ["=1+1", "-2", null, false],
            ["NULL", null, "2023-12-31", null],
            ["a\u{1b}[2J,b", "3", "2024-03-01", true],
            ["west", "2.75", "2024-03-01", true],
        ]);
        assert_eq!((&result["rows"], &result["query"]), (&rows, &json!(BY_TEAM)));
        assert_eq!(result["header"], json!(["team", "avg(pay)", "max(hired)", "paid"]));
        assert!(result["revealed"].to_string().contains(revealed));

        let csv = verify(&parties, BY_TEAM, "--csv").succeeds();
        let lines = "'=1+1,-2,,false\nNULL,,2023-12-31,\n\"a\\u{1b}[2J,b\",3,2024-03-01,true\n";
        assert!(csv.stdout.contains(lines) && csv.stderr.contains(revealed), "{}", csv.stdout);
        let table = verify(&parties, BY_TEAM, "").succeeds().stdout;
        assert!(table.contains("'NULL'") && !table.contains('\u{1b}'), "{table}");
        assert_eq!(parties.verifier.sh("hs inspect proof --json").json()["query"], BY_TEAM);
    }
}

#[test]
fn another_constant_answer_or_description_is_not_valid() {
    for scheme in ["sumcheck", "plain"] {
        let parties = signed(scheme);
        let sql = "SELECT count(*) FROM t WHERE pay < 100";
        eval(&parties, sql).succeeds();
        let other = verify(&parties, sql.replace("100", "101"), "--json").fails(1, "another query");
        assert_eq!(other.json()["valid"], false);
        assert_eq!(other.stderr.matches("another query").count(), 1, "{}", other.stderr);

        let honest = parties.verifier.read("proof");
        let lies: [fn(&mut Vec<ciborium::Value>); 3] = [
            |body| items(&mut items(&mut outcome(body)[0])[1])[0] = vec![3u8][..].into(),
            // The rows that were skipped, and the first column's range.
            |body| manifest(body)[3] = 1.into(),
            |body| {
                let columns = &mut items(&mut manifest(body)[5])[0];
                items(columns)[0].as_map_mut().unwrap()[3].1 = 254.into();
            },
        ];
        for lie in lies {
            parties.verifier.write("proof", &honest);
            parties.verifier.forge("proof", lie);
            verify(&parties, sql, "").fails(1, "not valid");
        }
    }
}

#[test]
fn a_query_file_may_be_saved_in_any_usual_way() {
    let (parties, sql) = (signed("sumcheck"), "SELECT count(pay) FROM farm");
    eval(&parties, sql).succeeds();
    let windows = format!("\u{feff}-- Zählung\r\n{};\r\n", sql.replace(' ', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [windows.as_bytes(), &utf16] {
        assert_eq!(verify(&parties, file, "--json").succeeds().json()["rows"], json!([["4"]]));
    }
    verify(&parties, b"-- Z\xe4hlung", "").fails(2, "q.sql: it is not UTF-8");
    parties
        .server
        .sh("hs eval signed --key evaluation.key --query-file q.sql --out q.sql")
        .fails(2, "also an input");
}

#[test]
fn a_function_skips_nulls_and_a_prepared_verifier_holds_its_query() {
    let parties = signed("sumcheck");
    let mean = parties.proved("mean");
    assert_eq!((&mean["exact"], &mean["null_rows"]), (&json!("13/8"), &json!(1)));
    parties.try_eval("mean --column team").fails(2, "holds none");

    let sql = "SELECT median(pay) FROM t";
    eval(&parties, sql).succeeds();
    let prepare = format!("hs prepare proof --key verifying.key --out ready --query '{sql}'");
    parties.verifier.sh(&format!("{prepare} && rm verifying.key")).succeeds();
    let verify = || parties.verifier.sh("hs verify proof --prepared ready --dataset farm --json");
    assert_eq!(verify().succeeds().json()["rows"], json!([["2.25"]]));
    eval(&parties, "SELECT max(pay) FROM t").succeeds();
    verify().fails(1, "another query");
}

#[test]
fn other_schemes_serve_a_query_that_is_a_program_and_name_sumcheck_otherwise() {
    for scheme in ["power-sums", "cft22 --max-values 4"] {
        let parties = Parties::new(&format!("--scheme {scheme}"));
        parties.try_sign("--column rain --category plot").fails(2, "--scheme sumcheck");
        parties.sign("--column rain");
        eval(&parties, "SELECT sum(rain) FROM t WHERE rain > 0").fails(2, "--scheme sumcheck");
        eval(&parties, "SELECT sum(rain) > 0 FROM t").fails(2, "--scheme sumcheck");
        let sql = "SELECT avg(rain), var_pop(rain), count(*) FROM t";
        eval(&parties, sql).succeeds();
        let result = verify(&parties, sql, "--json").succeeds().json();
        assert_eq!(result["rows"], json!([["1.75", "3.3125", "4"]]));
        assert!(result["revealed"].to_string().contains("guess"));
        verify(&parties, sql.replace("avg(rain)", "avg(rain + 1)"), "").fails(1, "not valid");
    }
}

#[test]
fn a_range_is_public_and_must_hold_every_cell() {
    let parties = signed("sumcheck");
    let ranges = "--range pay=-2..10.25 --range hired=2020-01-01..2029-12-31";
    let printed = parties.sign(&format!("{TYPED} {ranges}")).stdout;
    assert!(printed.contains("pay=-2..10.2, hired=2020-01-01..2029-12-31"), "{printed}");
    parties.sign("--column 2 --skip-missing --range 2=-5..5");
    for (range, words) in [
        ("pay=0..10", "line 3, column \"pay\": -2 is outside"),
        ("pay=9..1", "is empty"),
        ("team=0..9", "labels"),
        ("hired=0..9", "two dates"),
        ("bonus=0..9", "bonus"),
    ] {
        parties.try_sign(&format!("{TYPED} --range {range}")).fails(2, words);
    }
    parties.try_sign("--column pay").fails(2, "--skip-missing").fails(2, "--keep-missing");
}

#[test]
fn compare_runs_a_query_under_the_schemes_that_serve_it() {
    let folder = Folder::new();
    folder.write("staff.csv", STAFF);
    let flags = format!("{TYPED} --scheme sumcheck --scheme plain --scheme cft22 --json");
    let query = "--query \"SELECT sum(pay) FROM staff WHERE team = 'west'\"";
    let result = folder.sh(&format!("hs compare staff.csv {flags} {query}")).succeeds().json();
    assert_eq!(
        (&result["rows"], &result["results"][1]["rows"]),
        (&json!([["5.5"]]), &json!([["5.5"]]))
    );
    assert_eq!(result["skipped"][0]["scheme"], "cft22");
}

#[test]
fn a_key_for_queries_counts_rows_and_not_cells() {
    let parties = Parties::new("--scheme sumcheck --max-values 4");
    parties.signer.write("data.csv", STAFF);
    parties.try_sign(TYPED).fails(2, "--max-values 5 ");
    for question in ["", "--query 'SELECT count(*) FROM t'"] {
        let like = format!("--scheme sumcheck --like data.csv {TYPED} {question}");
        let run = parties.signer.sh(&format!("hs keygen --out fitted --force {like}")).succeeds();
        assert!(run.stdout.contains("any query on 5 rows"), "{}", run.stdout);
    }
}

#[test]
fn a_range_ends_with_the_calendar_and_a_semicolon_starts_no_formula() {
    let parties = Parties::new("--scheme sumcheck --max-values 8");
    let rows = "0001-01-01,0001-01-01 00:00,a;=1\n9999-12-31,9999-12-31 23:59,a;=1\n";
    parties.signer.write("data.csv", format!("day,at,k\n{rows}"));
    let signed = parties.sign("--date day --date at --category k").stdout;
    let ranges = "day=0001-01-01..9999-12-31, at=0001-01-01T00:00:00..9999-12-31T23:59:59";
    assert!(signed.contains(ranges), "{signed}");
    let sql = "SELECT k, min(day), max(at) FROM t GROUP BY k";
    eval(&parties, sql).succeeds();
    let csv = verify(&parties, sql, "--csv").succeeds().stdout;
    assert!(csv.contains("\na;'=1,0001-01-01,9999-12-31T23:59:00\n"), "{csv}");
}

#[test]
fn comments_are_neither_printed_nor_sent() {
    let parties = signed("sumcheck");
    let sql = "SELECT sum(pay) FROM t -- all but Jo's\rWHERE pay < 4 /* Jo earns 4 */;";
    let proved = "SELECT sum(pay) FROM t WHERE pay < 4";
    eval(&parties, sql).succeeds();
    assert!(!parties.verifier.read("proof").windows(4).any(|bytes| bytes == b"Jo's"));
    assert_eq!(parties.verifier.sh("hs inspect proof --json").json()["query"], proved);
    let printed = verify(&parties, sql, "").succeeds().stdout;
    assert!(printed.starts_with("sum(pay)\n2.5\n"), "{printed}");
    assert!(printed.contains(&format!(" {proved}\n")), "{printed}");
}

#[test]
fn names_of_outputs_are_the_verifiers_own() {
    let parties = signed("sumcheck");
    let sql =
        |name| format!("SELECT team, count(*) AS {name} FROM t GROUP BY 1 ORDER BY {name}, 1");
    eval(&parties, &sql("n")).succeeds();
    let result = verify(&parties, sql("staff"), "--json").succeeds().json();
    assert_eq!(
        (&result["header"][1], &result["rows"][3]),
        (&json!("staff"), &json!(["west", "2"]))
    );
}

#[test]
fn only_the_terminal_cuts_a_quotient_short() {
    let (parties, sql) = (signed("sumcheck"), "SELECT sum(pay) / 3 AS third FROM t");
    eval(&parties, sql).succeeds();
    assert!(verify(&parties, sql, "").succeeds().stdout.starts_with("third\n≈2.16667\n"));
    for format in ["--csv", "--json"] {
        assert!(verify(&parties, sql, format).succeeds().stdout.contains("2.1666666666666666667"));
    }
}
