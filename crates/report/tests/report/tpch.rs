//! The section on TPC-H, and DuckDB's file.

use hs_report::record::{Case, Details, Time};
use hs_report::{Report, Results};

use crate::{P, blank, completed, draw, measure, sample};

/// Under `sumcheck`, query 1 takes 1,000 P at n = 600,000 and query 18 takes 4,000 P.
fn scale(sizes: &[u64]) -> Results {
    let mut run = blank("a", 2);
    run.suite = "scale".into();
    measure(&mut run, "sumcheck/default", "tpch-q1", sizes, |n| n / 600.0);
    measure(&mut run, "sumcheck/default", "tpch-q18", sizes, |n| 1000.0 + n / 200.0);
    measure(&mut run, "plain/default", "tpch-q1", sizes, |_| 30.0);
    measure(&mut run, "plain/default", "tpch-q18", sizes, |_| 30.0);
    completed(run)
}

fn duckdb(day: u32, pairings: f64) -> Results {
    let mut run = blank("b", day);
    run.suite = "duckdb".into();
    let case = Case::new("duckdb", "v9.9", "tpch-q1", 600_000);
    run.times.push(Time::new(case.clone(), 1, "eval", [pairings * P; 3], 11));
    run.details.push(Details::new(case, 1, 64, 0));
    run.details[0].note = Some("in some way".into());
    run
}

/// The table whose title has `title`, and its notes.
fn table<'a>(markdown: &'a str, title: &str) -> &'a str {
    let (_, rest) = markdown.split_once(&format!("{title}, 1 thread**\n\n")).expect(title);
    rest.split("\n\n**").next().unwrap()
}

#[test]
fn each_query_stands_beside_the_baselines_and_the_published_figures() {
    let files = draw([sample("a", 1), scale(&[60_000, 600_000]), duckdb(3, 7.0)]);
    let has = |title: &str, lines: &[&str]| {
        let table = table(&files["results.md"], title);
        lines.iter().for_each(|line| assert!(table.contains(line), "{line} is not in\n{table}"));
    };
    has(
        "eval at n = 600,000",
        &[
            "| query | sumcheck | in P | plain | DuckDB, no proof | TruthTable, other machine |",
            "| Q1 | 1.00 s ±5% | 1,000 | 30.0 ms ±5% | 7.00 ms† | 114 s |",
            "| Q18 | 4.00 s ±5% | 4,000 | 30.0 ms ±5% | – | – |",
            "| geometric mean | 2.00 s | 2,000 | 30.0 ms | 7.00 ms (of 1) | 114 s (of 1) |",
            "| worst | 4.00 s | 4,000 | 30.0 ms |",
            "DuckDB v9.9 ran in some way. Suite duckdb, commit b",
        ],
    );
    has("verify and proof at n = 600,000", &["| 600 B | 600 B | 16 kB |"]);
    has("eval at n = 60,000", &["| 13.7 s | 32 s |", "| 9.58 s | 25.7 s |"]);
    has("from n = 60,000 to 600,000", &["| Q1 | 10.0× | 10.0× | 1.00× |", "| Q18 | 3.08× |"]);
    assert!(files["index.html"].contains("id=\"tpch\""));
    assert!(files["tex/report.tex"].contains("\\input{tpch-growth}"));
    assert!(!files["results.csv"].contains("duckdb"), "DuckDB is no scheme");
}

#[test]
fn what_was_not_measured_has_no_column_and_no_table() {
    let files = draw([sample("a", 1), duckdb(3, 7.0)]);
    assert!(!files["results.md"].contains("TPC-H") && !files["index.html"].contains("id=\"tpch\""));

    let markdown = &draw([sample("a", 1), scale(&[600_000])])["results.md"];
    assert!(table(markdown, "eval at n = 600,000").contains("| plain | TruthTable"));
    assert!(!markdown.contains("n = 60,000"));
}

#[test]
fn a_folder_keeps_the_newest_times_of_duckdb_beside_both_suites() {
    let folder = tempfile::tempdir().unwrap();
    let (main, scale) = (sample("a", 1), scale(&[600_000]));
    for run in [main.clone(), duckdb(3, 9.0), scale.clone(), main.clone(), duckdb(4, 7.0)] {
        let report = Report::updated(folder.path(), run, |error| panic!("{error}")).unwrap();
        report.write(folder.path()).unwrap();
    }
    let report = Report::from_files(&[folder.path().join("results.json")]).unwrap();
    assert!(report.files() == Report::new(vec![main, scale, duckdb(4, 7.0)]).unwrap().files());
}
