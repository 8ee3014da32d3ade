//! Answers against DuckDB's. `scripts/test.sh` installs it and runs these.

use std::fmt::Write;
use std::process::Command;

use hs_core::rng::seeded;
use hs_harness::tables::TableWorkload;
use hs_query::{Kind, Table};
use hs_sql::{Cell, Statement};

use crate::{
    answers::printed,
    proofs::prover,
    random::{Asked, Random, seeds, within_limits},
};

/// The cells of each row of each query's result.
fn duckdb(table: &Table, queries: &[String]) -> Vec<Vec<Vec<String>>> {
    let columns = table.schema().columns();
    let declared = columns.iter().map(|column| match column.kind {
        Kind::Number(0) => format!("'{}': 'BIGINT'", column.name),
        Kind::Number(scale) => format!("'{}': 'DECIMAL(12, {scale})'", column.name),
        Kind::Boolean => format!("'{}': 'BOOLEAN'", column.name),
        Kind::Category(_) | Kind::Text => format!("'{}': 'VARCHAR'", column.name),
        Kind::Date => format!("'{}': 'DATE'", column.name),
        Kind::Timestamp => format!("'{}': 'TIMESTAMP'", column.name),
    });
    let mut rows = String::new();
    for row in 0..table.schema().rows() {
        let cell = |index: usize| table.value(index, table.cells(index).get(row)).to_string();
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

fn rows_agree(ours: &[Cell], theirs: &[String]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| agree(a, b))
}

/// Proves and verifies queries that have rows, and no ties among them.
fn check(table: &Table, queries: &[String]) {
    let (mut prove, expected) = (prover(table), duckdb(table, queries));
    assert_eq!(expected.len(), queries.len());
    for (sql, expected) in queries.iter().zip(&expected) {
        let statement = Statement::compile(sql, "t", table.schema()).unwrap();
        let rows = statement.rows(&prove(statement.query()).unwrap()).unwrap();
        assert!(!rows.is_empty() && rows.len() == expected.len(), "{sql}");
        let is_same = rows.iter().zip(expected).all(|(ours, theirs)| rows_agree(ours, theirs));
        assert!(is_same, "{sql}\nours:   {rows:?}\ntheirs: {expected:?}");
    }
}

/// The query with its cut and without. Each row starts with a rank, which those that tie share.
fn ranked(Asked { body, order_by, cut }: &Asked) -> [String; 2] {
    [*cut, ""].map(|cut| format!("SELECT dense_rank() OVER ({order_by}), {body} {order_by} {cut}"))
}

#[test]
#[ignore = "needs duckdb"]
fn random_queries_on_random_tables() {
    let sizes = [(1, 1), (2, 2), (7, 4), (16, 1), (33, 4), (64, 3)];
    let (mut answered, mut empty, mut faults) = (0, 0, Vec::new());
    for (seed, &(rows, labels)) in seeds(6).zip(sizes.iter().cycle()) {
        let mut random = Random::new(seed);
        let table = random.table(rows, labels);
        let queries: Vec<_> = (0..80).map(|_| random.query()).collect();
        let results = duckdb(&table, &Vec::from_iter(queries.iter().flat_map(ranked)));
        assert_eq!(results.len(), 2 * queries.len());

        for (asked, [cut, all]) in queries.iter().zip(results.as_chunks().0) {
            let sql = asked.sql();
            let Some(statement) = within_limits(&sql, &table) else { continue };
            let answer = statement.query().evaluate_with(&table, &mut seeded(seed)).unwrap();
            let (rows, mut unused) = (statement.rows(&answer).expect(&sql), all.clone());
            // In the place of one of DuckDB's rows, ours may have any that ties with it.
            let take = |(ours, theirs): (&Vec<Cell>, &Vec<String>)| {
                let fits = |it: &Vec<String>| it[0] == theirs[0] && rows_agree(ours, &it[1..]);
                unused.iter().position(fits).map(|index| unused.remove(index)).is_some()
            };
            let is_same = rows.len() == cut.len() && rows.iter().zip(cut).all(take);
            if !is_same {
                let ours = printed(&statement, &answer);
                faults.push(format!("seed {seed}: {sql}\nours:   {ours}\ntheirs: {cut:?}"));
            }
            *(if rows.is_empty() { &mut empty } else { &mut answered }) += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(empty > 10 && answered > 250, "{empty} results were empty, and {answered} were not");
}

#[test]
#[ignore = "needs duckdb"]
fn row_counts_around_a_block() {
    let sql = "SELECT k, count(*), sum(a * b), max(c) FROM t WHERE a > -7 GROUP BY k ORDER BY k";
    for rows in [16_383, 16_384, 16_385] {
        check(&Random::new(7).table(rows, 4), &[sql.into()]);
    }
}

#[test]
#[ignore = "needs duckdb"]
fn tpch_queries_1_and_6() {
    let queries = [TableWorkload::TpchQ1, TableWorkload::TpchQ6].map(|it| it.sql().to_owned());
    check(&TableWorkload::TpchQ1.table(20_000).unwrap(), &queries);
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
        ("SELECT count(*), 1 ? FROM t", &["isnull", "notnull"]),
        // The parser skips this one. DuckDB takes it for a name that nothing uses.
        ("SELECT count(*) FROM t ?", &["global"]),
    ] {
        let bound = |word: &str| Statement::compile(&sql.replace('?', word), "t", table.schema());
        let served: Vec<_> = keywords.iter().filter(|word| bound(word).is_ok()).collect();
        assert_eq!(served, operators, "{sql}");
    }
}
