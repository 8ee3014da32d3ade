//! The queries of TPC-H, as DuckDB words them.

use hs_harness::tables::tpch;
use hs_query::Answer;
use hs_sql::Statement;

use super::shell;
use crate::{database::Database, faults::Faults};

/// Says whether the result has a value, since few rows may leave a query nothing to find.
fn compare(number: u8, rows: usize, answer: fn(&Database, &Statement) -> Answer) -> bool {
    let (sql, database) = (tpch::sql(number), Database(tpch::tables(number, rows).unwrap()));
    let statement = database.bind(sql).unwrap();
    let ours = statement.rows(&answer(&database, &statement)).unwrap();
    let theirs = &shell::run(&database, &[sql.into()])[0];
    shell::assert_same(&ours, theirs);
    theirs.iter().flatten().any(|cell| cell != "NULL")
}

#[test]
#[ignore = "needs duckdb"]
fn all_22_are_answered() {
    let (mut faults, mut empty) = (Faults::default(), Vec::new());
    for number in 1..=22 {
        faults.check(&format!("query {number}"), || {
            if !compare(number, 60_000, Database::evaluate) {
                empty.push(number);
            }
        });
    }
    faults.assert_none();
    assert!(empty.len() <= 2, "{empty:?} found nothing");
}

#[test]
#[ignore = "needs duckdb"]
fn some_are_proved() {
    let mut faults = Faults::default();
    for number in [1, 3, 4, 6, 12, 13, 14] {
        faults.check(&format!("query {number}"), || {
            let prove = |database: &Database, it: &Statement| database.prover()(it).unwrap();
            assert!(compare(number, 2000, prove), "it found nothing");
        });
    }
    faults.assert_none();
}
