//! Answers that are worked out by hand.

use hs_query::{Answer, BigRational, Cells, Column, Kind, Table, Value};
use hs_sql::{Cell, Statement};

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
    lines(&statement.rows(answer).unwrap())
}

pub fn lines(rows: &[Vec<Cell>]) -> String {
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
fn a_root_plus_a_fraction_is_rounded_and_compared_exactly() {
    // Only west has two rows, and its standard deviation is √(9/2).
    let west = |output: &str| rows(&format!("SELECT {output} FROM t WHERE team = 'west'"));
    assert_eq!(west("round(1 - stddev_samp(hours), 22)"), "-1.1213203435596425732025");
    let above = "stddev_samp(hours) + 1e40 > 1e40 + 2.1213203435596425732";
    assert_eq!(west(&format!("{above}0, {above}1")), "true false");
    assert_eq!(west("round(avg(hours)), round(-avg(hours)), round(sum(hours), -1)"), "3 -3 10");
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
fn a_claim_is_any_condition_on_aggregates() {
    let claim = "SELECT sum(\"Net Pay\" * hours) / sum(hours) >= 3.35 FROM t";
    assert_eq!([rows(claim), rows(&claim.replace("3.35", "3.36"))], ["true", "false"]);
    let sql = "SELECT sum(hours) > 2 AND count(*) = 1, NOT (sum(hours) > 2 OR count(*) = 1), \
        sum(hours) > 2 AND count(*) = 2, sum(hours) > 2 OR count(*) = 2 FROM t WHERE team = 'east'";
    assert_eq!(rows(sql), "NULL false false NULL");
}

#[test]
fn an_answer_holds_its_rows_and_nothing_else() {
    let answer = |sql| compiled(sql).query().evaluate(&table()).unwrap();
    let five = answer("SELECT count(*) + 1 FROM t");
    for sql in [
        "SELECT avg(hours) * 15 / 7 FROM t",
        "SELECT median(hours) + 3 FROM t",
        "SELECT sum(hours) FROM t GROUP BY team HAVING count(*) > 1",
        "SELECT sum(hours) FROM t GROUP BY team ORDER BY max(day) DESC LIMIT 1",
    ] {
        assert_eq!(answer(sql), five, "{sql}");
    }
}

#[test]
fn an_answer_cannot_split_a_group_by_an_output_that_holds_more_than_its_key() {
    let names = Cells::from(vec![0, 0, 0]).labelled(vec!["Cy".into()]);
    let late = (Column::new("late", Kind::Boolean, 0..=1), vec![1, 1, 1].into());
    let table = Table::new(vec![(Column::new("name", Kind::Text, 0..=0), names), late]).unwrap();
    let sql = "SELECT name, CASE WHEN late THEN n END FROM \
        (SELECT name, late, count(*) AS n FROM t GROUP BY 1, 2) GROUP BY late, 1, 2";
    let statement = Statement::compile(sql, "t", table.schema()).unwrap();
    let row = |(name, n): (&str, i64)| {
        vec![Value::Label(name.into()), Value::Number(BigRational::from_integer(n.into()))]
    };
    let admits = |rows: [_; 2]| statement.query().results(&Answer::new(&rows.map(row))).is_ok();
    assert!(admits([("Cy", 1), ("Di", 2)]));
    assert!(!admits([("Cy", 1), ("Cy", 2)]));
}

#[test]
fn a_join_past_its_room_has_no_answer_that_the_room_would_decide() {
    let ones = Cells::from(vec![1; 1000]);
    let column = |name| (Column::new(name, Kind::Number(0), 0..=1), ones.clone());
    let table = Table::new(vec![column("k"), column("x")]).unwrap();
    let sql = "SELECT count(*) > 100000 FROM t a JOIN t b ON a.k = b.k AND a.x <= b.x";
    let statement = Statement::compile(sql, "t", table.schema()).unwrap();
    let answer = statement.query().evaluate(&table);
    assert!(matches!(answer, Err(hs_query::Error::JoinTooLarge { .. })), "{answer:?}");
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
