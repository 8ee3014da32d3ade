//! Queries that are written out.

use super::shell;
use crate::{database::Database, everyday, faults::Faults, random::Random};

#[test]
#[ignore = "needs duckdb"]
fn everyday_queries() {
    let (database, mut faults) = (everyday::shop(), Faults::default());
    let queries = Vec::from_iter(everyday::cases().map(|(sql, _)| sql));
    for (sql, theirs) in queries.iter().zip(shell::run(&database, &queries)) {
        faults.check(sql, || {
            let statement = database.bind(sql).unwrap();
            shell::assert_same(&statement.rows(&database.evaluate(&statement)).unwrap(), &theirs);
        });
    }
    faults.assert_none();
}

#[test]
#[ignore = "needs duckdb"]
fn row_counts_around_a_block() {
    let sql = "SELECT k, count(*), sum(a * b), max(c) FROM t WHERE a > -7 GROUP BY k ORDER BY k";
    for rows in [16_383, 16_384, 16_385] {
        let database = Database::of(Random::new(7).table(rows, 4));
        let statement = database.bind(sql).unwrap();
        let ours = statement.rows(&database.prover()(&statement).unwrap()).unwrap();
        assert_eq!(ours.len(), 5);
        shell::assert_same(&ours, &shell::run(&database, &[sql.into()])[0]);
    }
}

#[test]
#[ignore = "needs duckdb"]
fn no_keyword_of_duckdb_is_taken_for_an_alias() {
    let list = "SELECT keyword_name FROM duckdb_keywords()".to_owned();
    let database = Database::of(Random::new(1).table(1, 1));
    let keywords = shell::run(&database, &[list]).concat().concat();
    assert!(keywords.len() > 400);
    for (sql, operators) in [
        ("SELECT count(*) ? FROM t", &["isnull", "notnull"][..]),
        ("SELECT count(*), 1 ? FROM t", &["isnull", "notnull"]),
        // The parser skips this one. DuckDB takes it for a name that nothing uses.
        ("SELECT count(*) FROM t ?", &["global"]),
    ] {
        let is_served = |word: &&String| database.bind(&sql.replace('?', word)).is_ok();
        assert_eq!(Vec::from_iter(keywords.iter().filter(is_served)), operators, "{sql}");
    }
}
