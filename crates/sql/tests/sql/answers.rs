//! Answers that are worked out by hand, and what their proofs would reveal.

use hs_query::{Answer, Cells, Column, Kind, Table};
use hs_sql::Statement;

pub fn table() -> Table {
    let teams = Kind::Category(vec!["east".into(), "west".into()]);
    let columns = [
        ("team", teams, [Some(1), Some(0), None, Some(1)]),
        ("Net Pay", Kind::Number(1), [Some(15), Some(-20), Some(30), Some(40)]),
        ("hours", Kind::Number(0), [Some(1), None, Some(2), Some(4)]),
        ("day", Kind::Date, [Some(19_782), Some(19_783), Some(19_783), Some(19_785)]),
    ];
    let described = columns.map(|(name, kind, cells)| {
        let cells = Cells::from_iter(cells);
        (Column::covering(name, kind, &cells), cells)
    });
    Table::new(described.into()).unwrap()
}

pub fn compiled(sql: &str) -> Statement {
    Statement::compile(sql, "payroll", table().schema()).unwrap()
}

pub fn rows(sql: &str) -> String {
    let statement = compiled(sql);
    printed(&statement, &statement.query().evaluate(&table()).unwrap())
}

pub fn printed(statement: &Statement, answer: &Answer) -> String {
    let rows = statement.rows(answer).unwrap();
    let line = |row: &Vec<_>| Vec::from_iter(row.iter().map(ToString::to_string)).join(" ");
    Vec::from_iter(rows.iter().map(line)).join("; ")
}

#[test]
fn numbers_are_exact_or_have_twenty_digits() {
    assert_eq!(rows("SELECT avg(hours) FROM t"), "2.3333333333333333333");
    assert_eq!(rows("SELECT median(\"net pay\") FROM payroll"), "2.25");
    assert_eq!(rows("SELECT stddev_samp(hours) FROM t"), "1.5275252316519466689");
    assert_eq!(rows("SELECT stddev_pop(hours) * stddev_pop(hours) * 9 FROM t"), "14");
    assert_eq!(rows("SELECT sum(hours) / 0, sum(hours) / 2 FROM t"), "NULL 3.5");
}

#[test]
fn sums_of_roots_are_printed_and_compared_exactly() {
    assert_eq!(rows("SELECT stddev_samp(hours) + 1e300 - 1e300 FROM t"), "1.5275252316519466689");
    let whole = "SELECT (stddev_pop(hours) + 1) * (stddev_pop(hours) - 1) * 9 FROM t";
    assert_eq!(rows(whole), "5");
    let by_zero =
        "SELECT 1 / (stddev_pop(2 * hours) - stddev_pop(hours) - stddev_pop(-hours)) FROM t";
    assert_eq!(rows(by_zero), "NULL");

    let (teams, shifted) = ("SELECT team FROM t GROUP BY team", "stddev_pop(hours) + 1e400");
    let root = "stddev_samp(\"net pay\") + 1e400";
    assert_eq!(rows(&format!("{teams} HAVING {root} > {shifted}")), "west");
    // Only west has two rows, and its standard deviation is √(9/2).
    let sql = "SELECT stddev_samp(hours) + 1e400 AS s FROM t WHERE team = 'west' HAVING s - 1e400";
    assert_eq!(rows(&format!("{sql} > 2.12132034355964257321")), "");
    assert!(rows(&format!("{sql} > 2.12132034355964257320")).ends_with("002"));
}

#[test]
fn sums_of_roots_are_ordered_exactly() {
    // The groups' standard deviations are √8, √2, √18 and √2.
    let columns = [("k", [0, 0, 1, 1, 2, 2, 3, 3]), ("x", [0, 4, 0, 2, 0, 6, 5, 7])];
    let columns = columns.map(|(name, cells)| {
        (Column::new(name, Kind::Number(0), 0..=9), Cells::from(cells.to_vec()))
    });
    let table = Table::new(columns.into()).unwrap();
    let sql = "SELECT k FROM t GROUP BY k ORDER BY 1 / (1e400 + stddev_samp(x)), k DESC";
    let statement = Statement::compile(sql, "t", table.schema()).unwrap();
    assert_eq!(printed(&statement, &statement.query().evaluate(&table).unwrap()), "2; 0; 3; 1");
}

#[test]
fn a_cell_is_whole_in_json_and_short_in_a_table() {
    let statement = compiled("SELECT avg(hours), min(team), min(day), count(*) > 1, NULL FROM t");
    let row = &statement.rows(&statement.query().evaluate(&table()).unwrap()).unwrap()[0];
    let json = r#"["2.3333333333333333333","east","2024-02-29",true,null]"#;
    assert_eq!(serde_json::to_string(row).unwrap(), json);
    assert_eq!([row[0].short(), row[1].short()], ["≈2.33333", "east"]);
}

#[test]
fn groups_come_in_key_order_with_null_first() {
    let sql = "SELECT team, count(*), sum(hours), max(day) FROM t GROUP BY team";
    assert_eq!(rows(sql), "NULL 1 2 2024-03-01; east 1 NULL 2024-03-01; west 2 5 2024-03-03");
    assert_eq!(compiled(sql).header(), ["team", "count(*)", "sum(hours)", "max(day)"]);
}

#[test]
fn a_claim_reveals_nothing_and_an_average_its_count() {
    let claim = "SELECT sum(\"Net Pay\" * hours) / sum(hours) >= 3.35 FROM t";
    assert_eq!((rows(claim).as_str(), compiled(claim).revealed()), ("true", &[][..]));
    assert_eq!(rows(&claim.replace("3.35", "3.36")), "false");
    for (sql, words) in [
        ("SELECT avg(hours) FROM t", "number of rows"),
        // Twenty digits of this would not show the hours, and the proof does.
        ("SELECT sum(1/3 + 1e-40 * hours) FROM t", "the sum of"),
        ("SELECT median(hours) FROM t", "middle"),
        ("SELECT count(*) FROM t GROUP BY team", "each group's team"),
        ("SELECT team FROM t GROUP BY team HAVING sum(hours) > 2", "HAVING leaves out"),
    ] {
        let revealed = compiled(sql).revealed().join("\n");
        assert!(revealed.contains(words), "{sql}: {revealed}");
    }
}

#[test]
fn an_aggregate_that_is_always_null_shows_nothing_of_its_argument() {
    let answer = |least| {
        let test = format!("CASE WHEN \"net pay\" > {least} THEN 1 ELSE 0 END");
        let statement = compiled(&format!("SELECT count(*) FROM t ORDER BY corr(1, {test})"));
        assert!(statement.revealed().is_empty());
        statement.query().evaluate(&table()).unwrap()
    };
    assert_eq!(answer(3), answer(5));
}

#[test]
fn a_query_is_bound_to_each_constant_and_not_to_its_spacing() {
    let sql = "SELECT sum(hours * 11) + 12 AS x, quantile_disc(hours, 0.13), avg(hours) > 14 FROM t \
        WHERE hours < 15 GROUP BY team HAVING count(*) < 16 ORDER BY x * 17 LIMIT 18 OFFSET 19";
    let digest = |sql: &str| compiled(sql).query().digest();
    for constant in 11..=19 {
        assert_ne!(digest(sql), digest(&sql.replace(&constant.to_string(), "99")), "{constant}");
    }
    assert_eq!(digest(sql), digest(&(sql.to_lowercase().replace(' ', "\r\n ") + "; -- done")));
}
