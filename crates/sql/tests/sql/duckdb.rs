//! Proved answers against DuckDB's. `scripts/test.sh` installs it and runs these.

use std::fmt::Write;
use std::process::Command;

use hs_core::{Limits, Scheme, rng::seeded};
use hs_harness::tables::TableWorkload;
use hs_query::{Kind, Table, TableScheme, TableVerifier};
use hs_sql::{Cell, Statement};
use hs_sumcheck::Sumcheck;

use crate::random::Random;

/// The cells of each row of each query's result.
fn duckdb(table: &Table, queries: &[String]) -> Vec<Vec<Vec<String>>> {
    let columns = table.schema().columns();
    let declared = columns.iter().map(|column| match column.kind {
        Kind::Number(0) => format!("'{}': 'BIGINT'", column.name),
        Kind::Number(scale) => format!("'{}': 'DECIMAL(12, {scale})'", column.name),
        Kind::Category(_) => format!("'{}': 'VARCHAR'", column.name),
        Kind::Date => format!("'{}': 'DATE'", column.name),
        Kind::Timestamp => format!("'{}': 'TIMESTAMP'", column.name),
    });
    let mut rows = String::new();
    for row in 0..table.schema().rows() {
        let cell =
            |index: usize| columns[index].kind.value(table.cells(index).get(row)).to_string();
        writeln!(rows, "{}", (0..columns.len()).map(cell).collect::<Vec<_>>().join(",")).unwrap();
    }
    let script = format!(
        "SET ieee_floating_point_ops = false;
        CREATE TABLE t AS FROM read_csv('t.csv', auto_detect = false, header = false,
            nullstr = 'NULL', columns = {{{}}});
        {}; SELECT 'the end';",
        declared.collect::<Vec<_>>().join(", "),
        queries.join("; SELECT 'the end';\n"),
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.csv"), rows).unwrap();
    std::fs::write(folder.path().join("script.sql"), script).unwrap();
    let flags = ["-bail", "-list", "-noheader", "-nullvalue", "NULL", "-f", "script.sql"];
    let run = Command::new("duckdb").args(flags).current_dir(&folder).output().expect("duckdb");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let cells = |line: &str| line.split('|').map(String::from).collect();
    let text = String::from_utf8(run.stdout).unwrap();
    text.split_terminator("the end\n").map(|result| result.lines().map(cells).collect()).collect()
}

/// DuckDB has floating point where we are exact, and NaN for a correlation that does not exist.
fn agree(ours: &Cell, theirs: &str) -> bool {
    match ours {
        Cell::Null => ["NULL", "nan", "-nan"].contains(&theirs),
        Cell::Number(ours) if theirs.parse::<i128>().is_ok() => ours.to_string() == theirs,
        Cell::Number(ours) => theirs.parse::<f64>().is_ok_and(|theirs| {
            (ours.to_string().parse::<f64>().unwrap() - theirs).abs()
                <= 1e-9 * theirs.abs().max(1.0)
        }),
        Cell::Date(ours) => ours.replace('T', " ") == theirs,
        _ => ours.to_string() == theirs,
    }
}

/// Proves and verifies each query. Returns how many had no rows.
fn check(table: &Table, queries: &[String]) -> usize {
    let (scheme, rng) = (Sumcheck::default(), &mut seeded(1));
    let keys = scheme.keygen(&Limits::new(table.schema().rows(), 0..=1), rng).unwrap();
    let signed = scheme.sign_table(&keys.signing, b"t", table, rng).unwrap();
    let expected = duckdb(table, queries);
    assert_eq!(expected.len(), queries.len());
    for (sql, expected) in queries.iter().zip(&expected) {
        let statement =
            Statement::compile(sql, "t", table.schema()).unwrap_or_else(|it| panic!("{sql}: {it}"));
        let query = statement.query();
        let (answer, proof) = scheme.eval_query(&keys.evaluation, &signed, query, rng).unwrap();
        scheme.verify_query(&keys.verifying, b"t", query, &answer, &proof).expect(sql);
        let rows = statement.rows(&answer).unwrap();
        let same = |(ours, theirs): (&Vec<Cell>, &Vec<String>)| {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| agree(a, b))
        };
        let is_same = rows.len() == expected.len() && rows.iter().zip(expected).all(same);
        assert!(is_same, "{sql}\nours:   {rows:?}\ntheirs: {expected:?}");
    }
    expected.iter().filter(|rows| rows.is_empty()).count()
}

#[test]
#[ignore = "needs duckdb"]
fn random_queries_on_random_tables() {
    let mut empty = 0;
    for (seed, (rows, labels)) in (1..).zip([(1, 1), (2, 2), (7, 4), (16, 1), (33, 4), (64, 3)]) {
        let mut random = Random::new(seed);
        let table = random.table(rows, labels);
        empty += check(&table, &Vec::from_iter((0..60).map(|_| random.query())));
    }
    assert!((10..150).contains(&empty), "{empty} results were empty");
}

#[test]
#[ignore = "needs duckdb"]
fn row_counts_around_a_block() {
    let sql = "SELECT k, count(*), sum(a * b), max(c) FROM t WHERE a > -7 GROUP BY k ORDER BY k";
    for rows in [16_383, 16_384, 16_385] {
        assert_eq!(check(&Random::new(7).table(rows, 4), &[sql.into()]), 0);
    }
}

#[test]
#[ignore = "needs duckdb"]
fn tpch_queries_1_and_6() {
    let queries = [TableWorkload::TpchQ1, TableWorkload::TpchQ6].map(|it| it.sql().to_owned());
    assert_eq!(check(&TableWorkload::TpchQ1.table(20_000).unwrap(), &queries), 0);
}

#[test]
#[ignore = "needs duckdb"]
fn no_keyword_of_duckdb_is_taken_for_an_alias() {
    let list = "SELECT keyword_name FROM duckdb_keywords()".to_owned();
    let table = Random::new(1).table(1, 1);
    let keywords = duckdb(&table, &[list]).concat().concat();
    assert!(keywords.len() > 400);
    for (sql, operators) in [
        ("SELECT count(*) ? FROM t", &["isnull", "notnull"][..]),
        ("SELECT count(*), 1 ? FROM t", &[]),
        // The parser skips this one. DuckDB takes it for a name that nothing uses.
        ("SELECT count(*) FROM t ?", &["global"]),
    ] {
        let bound = |word: &str| Statement::compile(&sql.replace('?', word), "t", table.schema());
        let served: Vec<_> = keywords.iter().filter(|word| bound(word).is_ok()).collect();
        assert_eq!(served, operators, "{sql}");
    }
}
