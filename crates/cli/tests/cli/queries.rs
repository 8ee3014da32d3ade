//! Typed tables and SQL, through the three parties.

use serde_json::json;

use crate::parties::{Folder, Parties, items, manifest, misstate};

const STAFF: &str = "team,pay,hired\nwest,1.5,2024-02-29\n=1+1,-2,\nNULL,,2023-12-31\n\
    west,4,2024-03-01\n\"a\u{1b}[2J,b\",3,2024-03-01\n";
const TYPED: &str = "--column pay --category team --date hired --keep-missing --literal NULL";
const BY_TEAM: &str =
    "SELECT team, avg(pay), max(hired), sum(pay) > 1 AS paid FROM t GROUP BY team";

fn signed(scheme: &str) -> Parties {
    let parties = Parties::new(&format!("--scheme {scheme} --max-values 8"));
    parties.signer.write("data.csv", STAFF);
    parties.sign(TYPED);
    parties
}

#[test]
fn labels_stay_text_in_json_csv_and_the_terminal() {
    for (scheme, category, revealed) in [
        ("sumcheck", "--category", "only the answer"),
        ("sumcheck", "--public-category", "only the answer"),
        ("plain", "--category", "the whole table"),
    ] {
        let parties = signed(scheme);
        parties.sign(&TYPED.replace("--category", category));
        assert!(parties.eval_query(BY_TEAM).succeeds().stdout.contains(revealed));
        let result = parties.verify_query(BY_TEAM, "--json").succeeds().json();
        let rows = json!([
            ["=1+1", "-2", null, false],
            ["NULL", null, "2023-12-31", null],
            ["a\u{1b}[2J,b", "3", "2024-03-01", true],
            ["west", "2.75", "2024-03-01", true],
        ]);
        assert_eq!((&result["rows"], &result["query"]), (&rows, &json!(BY_TEAM)));
        assert_eq!(result["header"], json!(["team", "avg(pay)", "max(hired)", "paid"]));
        assert_eq!(
            result["revealed"],
            json!(Vec::from_iter((scheme == "plain").then_some(revealed)))
        );

        let csv = parties.verify_query(BY_TEAM, "--csv").succeeds();
        let lines = "'=1+1,-2,,false\nNULL,,2023-12-31,\n\"a\\u{1b}[2J,b\",3,2024-03-01,true\n";
        assert!(csv.stdout.contains(lines) && csv.stderr.contains(revealed), "{}", csv.stdout);
        let table = parties.verify_query(BY_TEAM, "").succeeds().stdout;
        assert!(table.contains("'NULL'") && !table.contains('\u{1b}'), "{table}");
        assert_eq!(parties.verifier.sh("hs inspect proof --json").json()["query"], BY_TEAM);
    }
}

#[test]
fn another_constant_answer_or_description_is_not_valid() {
    for scheme in ["sumcheck", "plain"] {
        let parties = signed(scheme);
        let sql = "SELECT count(*) FROM t WHERE pay < 100";
        parties.eval_query(sql).succeeds();
        let other =
            parties.verify_query(sql.replace("100", "101"), "--json").fails(1, "another query");
        assert_eq!(other.json()["valid"], false);
        assert_eq!(other.stderr.matches("another query").count(), 1, "{}", other.stderr);

        let honest = parties.verifier.read("proof");
        let lies: [fn(&mut Vec<ciborium::Value>); 3] = [
            |body| misstate(body, 3),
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
            parties.verify_query(sql, "").fails(1, "not valid");
        }
    }
}

#[test]
fn a_query_file_may_be_saved_in_any_usual_way() {
    let (parties, sql) = (signed("sumcheck"), "SELECT count(pay) FROM farm");
    parties.eval_query(sql).succeeds();
    let windows = format!("\u{feff}-- Zählung\r\n{};\r\n", sql.replace(' ', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [windows.as_bytes(), &utf16] {
        assert_eq!(parties.verify_query(file, "--json").succeeds().json()["rows"], json!([["4"]]));
    }
    parties.verify_query(b"-- Z\xe4hlung", "").fails(2, "q.sql: it is not UTF-8");
    parties
        .server
        .sh("hs eval signed --key evaluation.key --query-file q.sql --out q.sql")
        .fails(2, "also an input");
}

#[test]
fn a_function_skips_nulls_and_a_prepared_verifier_holds_its_query() {
    let parties = signed("sumcheck");
    let mean = parties.proved("mean");
    assert_eq!((&mean["exact"], &mean["null_rows"]), (&json!("13/8"), &json!(null)));
    parties.try_eval("mean --column team").fails(2, "holds none");

    let sql = "SELECT median(pay) FROM t";
    parties.eval_query(sql).succeeds();
    let prepare = format!("hs prepare proof --key verifying.key --out ready --query '{sql}'");
    parties.verifier.sh(&format!("{prepare} && rm verifying.key")).succeeds();
    let verify = || parties.verifier.sh("hs verify proof --prepared ready --dataset farm --json");
    assert_eq!(verify().succeeds().json()["rows"], json!([["2.25"]]));
    parties.eval_query("SELECT max(pay) FROM t").succeeds();
    verify().fails(1, "another query");
}

#[test]
fn other_schemes_serve_a_query_that_is_a_program_and_name_sumcheck_otherwise() {
    for scheme in ["power-sums", "cft22 --max-values 4"] {
        let parties = Parties::new(&format!("--scheme {scheme}"));
        parties.try_sign("--column rain --category plot").fails(2, "--scheme sumcheck");
        parties.sign("--column rain");
        parties.eval_query("SELECT sum(rain) FROM t WHERE rain > 0").fails(2, "--scheme sumcheck");
        parties.eval_query("SELECT sum(rain) > 0 FROM t").fails(2, "--scheme sumcheck");
        let sql = "SELECT avg(rain), var_pop(rain), count(*) FROM t";
        parties.eval_query(sql).succeeds();
        let result = parties.verify_query(sql, "--json").succeeds().json();
        assert_eq!(result["rows"], json!([["1.75", "3.3125", "4"]]));
        assert!(result["revealed"].to_string().contains("guess"));
        parties.verify_query(sql.replace("avg(rain)", "avg(rain + 1)"), "").fails(1, "not valid");
    }
}

#[test]
fn a_range_is_public_and_must_hold_every_cell() {
    let parties = signed("sumcheck");
    let ranges = "--range pay=-2..10.25 --range hired=2020-01-01..2029-12-31";
    let printed = parties.sign(&format!("{TYPED} {ranges}")).stdout;
    assert!(printed.contains("pay=-2..10.25, hired=2020-01-01..2029-12-31"), "{printed}");
    parties.sign("--column 2 --skip-missing --range 2=-5..5");
    for (range, words) in [
        ("pay=0..10", "line 3, column \"pay\": -2 is outside"),
        ("pay=9..1", "is empty"),
        ("team=0..9", "only numbers and dates"),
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
    parties.eval_query(sql).succeeds();
    let csv = parties.verify_query(sql, "--csv").succeeds().stdout;
    assert!(csv.contains("\na;'=1,0001-01-01,9999-12-31T23:59:00\n"), "{csv}");
}

#[test]
fn comments_are_neither_printed_nor_sent() {
    let parties = signed("sumcheck");
    let sql = "SELECT sum(pay) FROM t -- all but Jo's\rWHERE pay < 4 /* Jo earns 4 */;";
    let proved = "SELECT sum(pay) FROM t WHERE pay < 4";
    parties.eval_query(sql).succeeds();
    assert!(!parties.verifier.read("proof").windows(4).any(|bytes| bytes == b"Jo's"));
    assert_eq!(parties.verifier.sh("hs inspect proof --json").json()["query"], proved);
    let printed = parties.verify_query(sql, "").succeeds().stdout;
    assert!(printed.starts_with("sum(pay)\n2.5\n"), "{printed}");
    assert!(printed.contains(&format!(" {proved}\n")), "{printed}");
}

#[test]
fn names_of_outputs_are_the_verifiers_own() {
    let parties = signed("sumcheck");
    let sql =
        |name| format!("SELECT team, count(*) AS {name} FROM t GROUP BY 1 ORDER BY {name}, 1");
    parties.eval_query(&sql("n")).succeeds();
    let result = parties.verify_query(sql("staff"), "--json").succeeds().json();
    assert_eq!(
        (&result["header"][1], &result["rows"][3]),
        (&json!("staff"), &json!(["west", "2"]))
    );
}

#[test]
fn only_the_terminal_cuts_a_quotient_short() {
    let (parties, sql) = (signed("sumcheck"), "SELECT sum(pay) / 3 AS third FROM t");
    parties.eval_query(sql).succeeds();
    assert!(parties.verify_query(sql, "").succeeds().stdout.starts_with("third\n≈2.16667\n"));
    for format in ["--csv", "--json"] {
        assert!(
            parties.verify_query(sql, format).succeeds().stdout.contains("2.1666666666666666667")
        );
    }
}
