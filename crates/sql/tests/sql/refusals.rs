//! What is not served is refused by name, and no clause is ignored.

use hs_sql::{Statement, limits};

use crate::answers::table;

#[track_caller]
pub fn refusal(sql: &str) -> String {
    Statement::compile(sql, "payroll", table().schema()).expect_err(sql).to_string()
}

#[test]
fn each_part_that_is_not_served_is_named() {
    for (sql, words) in [
        ("SELECT count(*) FROM t JOIN u ON t.a = u.a", "a join"),
        ("SELECT count(*) FROM t, t", "a join"),
        ("SELECT count(*) FROM (SELECT 1)", "subquery"),
        ("SELECT count(*) FROM t WHERE hours IN (SELECT 1)", "subquery"),
        ("SELECT count(*) FROM t WHERE hours < \"net pay\"", "two columns"),
        ("SELECT count(DISTINCT team) FROM t", "DISTINCT"),
        ("SELECT DISTINCT count(*) FROM t", "DISTINCT"),
        ("SELECT sum(hours) OVER () FROM t", "window"),
        ("SELECT sum(hours) FILTER FROM t", "FILTER without"),
        ("SELECT sum(hours) FILTER (hours > 1) FROM t", "FILTER without"),
        ("SELECT hours FROM t", "neither in GROUP BY"),
        ("SELECT * FROM t", "*"),
        ("SELECT sum(sum(hours)) FROM t", "inside an aggregate"),
        ("SELECT sum(1 / hours) FROM t", "divisor"),
        ("SELECT mode(hours) FROM t", "this function"),
        ("SELECT count(*) FROM t WHERE team LIKE 'e%'", "LIKE"),
        ("WITH u AS (SELECT 1) SELECT count(*) FROM t", "WITH"),
        ("SELECT count(*) FROM t UNION SELECT 1", "UNION"),
        ("SELECT count(*) FROM t; SELECT 1", "a second statement"),
        ("SELECT count(*) FROM t GROUP BY ROLLUP (team)", "ROLLUP"),
        ("SELECT count(*) FROM t QUALIFY true", "QUALIFY"),
        ("SELECT count(*) FROM t TABLESAMPLE (10 PERCENT)", "FROM"),
        ("SELECT count(*) FROM t FETCH FIRST 1 ROWS ONLY", "FETCH"),
        ("SELECT sum(hours ORDER BY day) FROM t", "clause among"),
        ("DELETE FROM t", "does not start with SELECT"),
        ("", "it is empty"),
    ] {
        assert!(refusal(sql).contains(words), "{sql}: {}", refusal(sql));
    }
}

#[test]
fn a_wrong_name_or_type_is_named_with_its_place() {
    let wrong = refusal("SELECT count(*)\nFROM t WHERE huors > 1");
    assert!(wrong.contains("line 2, column 14") && wrong.contains("\"hours\""), "{wrong}");
    for (sql, words) in [
        ("SELECT count(*) FROM other", "no table \"other\""),
        ("SELECT count(*) FROM t WHERE hours = 'one'", "text in quotes"),
        ("SELECT count(*) FROM t WHERE team = 1", "labels"),
        ("SELECT count(*) FROM t WHERE day > 5", "dates"),
        ("SELECT count(*) FROM t WHERE day > DATE '2023-02-29'", "2023-02-29"),
        ("SELECT round(sum(hours), 0.5) FROM t", "whole constant"),
        ("SELECT round(sum(hours), 1, 2) FROM t", "one or two arguments"),
        ("SELECT round(sum(hours), 401) FROM t", "400 decimal places"),
        ("SELECT round(min(team)) FROM t", "not a number"),
        ("SELECT count(*) FROM t HAVING sum(hours)", "not true or false"),
        ("SELECT avg(team) FROM t", "arithmetic"),
        ("SELECT quantile_disc(hours, 1.5) FROM t", "from 0 to 1"),
        ("SELECT count(\"\u{1b}[2J\") FROM t", "\\u{1b}[2J"),
    ] {
        assert!(refusal(sql).contains(words), "{sql}: {}", refusal(sql));
    }
}

#[test]
fn a_fault_that_only_compiling_finds_has_its_place() {
    for (output, words) in [
        ("stddev_pop(hours) + 1", "put it in round("),
        ("round(stddev_pop(hours) + stddev_samp(hours))", "put each in round("),
        ("var_pop(hours * 1e400 + 1e-400)", "bits in a number"),
    ] {
        let message = refusal(&format!("SELECT count(*), count(*) > 1,\n  {output} FROM t"));
        assert!(message.contains("line 2, column 3") && message.contains(words), "{message}");
    }
}

#[test]
fn a_short_query_cannot_ask_for_endless_work() {
    let list = format!("({})", ["1"; 10_000].join(","));
    let sum = ["sum(hours)"; 50].join("+");
    for (sql, words) in [
        (format!("SELECT sum(hours){} FROM t", "*1e499".repeat(100)), "bits"),
        (format!("SELECT sum(hours*1e499) AS a FROM t HAVING {} > 0", ["a"; 99].join("*")), "bits"),
        (
            format!("SELECT {} FROM t", ["(stddev_pop(hours) + 1)"; 7].join("*")),
            "put each in round(",
        ),
        (format!("SELECT 1 FROM t HAVING {sum} IN {list}"), "written out"),
        (
            format!("SELECT 1 FROM t HAVING count(*) FILTER (WHERE hours IN {list}) IN {list}"),
            "written out",
        ),
    ] {
        assert!(refusal(&sql).contains(words), "{}", refusal(&sql));
    }
}

#[test]
fn a_query_past_a_limit_is_refused() {
    let nested = format!("{}hours{}", "(".repeat(10_000), ")".repeat(10_000));
    for (argument, limit) in [
        (" ".repeat(limits::BYTES) + "hours", limits::BYTES),
        (nested, limits::NESTING),
        (["hours"; 5000].join("+"), limits::CHAIN),
        ("1e999999999".into(), limits::DIGITS),
        (["hours"; 130].join("*"), hs_query::limits::DEGREE as usize),
    ] {
        let message = refusal(&format!("SELECT sum({argument}) FROM t"));
        assert!(message.contains(&limit.to_string()), "{limit}: {message}");
    }
}
