//! What is not served is refused by name, and no clause is ignored.

use hs_sql::{Statement, limits};

use crate::{
    answers::{printed, table},
    everyday::shop,
    faults::Faults,
};

#[track_caller]
pub fn refusal(sql: &str) -> String {
    Statement::compile(sql, "payroll", table().schema()).expect_err(sql).to_string()
}

/// Each query, and words that its refusal has.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    let mut faults = Faults::default();
    for (sql, words) in cases {
        faults.check(sql, || assert!(refusal(sql).contains(words), "{}", refusal(sql)));
    }
    faults.assert_none();
}

#[test]
fn each_part_that_is_not_served_is_named() {
    assert_refused(&[
        ("SELECT sum(hours) FILTER FROM t", "FILTER"),
        ("SELECT hours, count(*) FROM t", "neither in GROUP BY"),
        ("SELECT sum(sum(hours)) FROM t", "inside an aggregate"),
        ("SELECT mode(hours) FROM t", "this function"),
        ("SELECT DISTINCT ON (team) hours FROM t", "DISTINCT ON"),
        ("SELECT * REPLACE (1 AS team) FROM t", "list the columns"),
        ("SELECT count(*) FROM t a POSITIONAL JOIN t b", "POSITIONAL"),
        ("WITH RECURSIVE u AS (SELECT 1 FROM t) SELECT count(*) FROM u", "RECURSIVE"),
        ("SELECT team FROM t UNION BY NAME SELECT hours FROM t", "BY"),
        ("SELECT count(*) FROM t; DELETE FROM t", "SELECT"),
        ("SELECT count(*) FROM t GROUP BY ROLLUP (team)", "ROLLUP"),
        ("SELECT count(*) FROM t QUALIFY true", "QUALIFY"),
        ("SELECT count(*) FROM t TABLESAMPLE (10 PERCENT)", "FROM"),
        ("SELECT count(*) FROM t FETCH FIRST 1 ROWS ONLY", "FETCH"),
        ("SELECT sum(hours ORDER BY day) FROM t", "clause among"),
        ("DELETE FROM t", "does not start with SELECT"),
        ("", "it is empty"),
    ]);
}

/// A query with `§` where its fault starts, its name, the advice, and a query and rows that follow it.
const REWRITES: &[[&str; 5]] = &[
    [
        "SELECT count(*) FROM orders o FULL JOIN §stock s ON o.item = s.item",
        "FULL JOIN",
        "UNION ALL",
        "SELECT count(*) FROM (SELECT 1 FROM orders o LEFT JOIN stock s ON o.item = s.item UNION ALL
            SELECT 1 FROM stock s WHERE NOT EXISTS (SELECT 1 FROM orders WHERE item = s.item))",
        "11",
    ],
    [
        "§SELECT id FROM customers INTERSECT SELECT customer FROM orders",
        "INTERSECT",
        "EXISTS",
        "SELECT DISTINCT id FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE customer = c.id)",
        "1; 2; 3",
    ],
    [
        "§SELECT id FROM customers EXCEPT SELECT customer FROM orders",
        "EXCEPT",
        "NOT EXISTS",
        "SELECT DISTINCT id FROM customers c
            WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer = c.id)",
        "4; 5",
    ],
    [
        "SELECT view, §sum(view) OVER () FROM stock",
        "window",
        "subquery",
        "SELECT view, (SELECT sum(view) FROM stock) FROM stock WHERE view > 6",
        "7 26; 8 26",
    ],
    [
        "SELECT n FROM customers c, LATERAL (§SELECT count(*) AS n FROM orders WHERE customer = c.id)",
        "LATERAL",
        "subquery",
        "SELECT (SELECT count(*) FROM orders WHERE customer = c.id) FROM customers c",
        "0; 0; 1; 2; 3",
    ],
    [
        "SELECT sum(total) FROM (§SELECT total FROM orders ORDER BY total DESC LIMIT 1)",
        "subquery",
        "max",
        "SELECT sum(total) FROM orders WHERE total = (SELECT max(total) FROM orders)",
        "61.23",
    ],
    [
        "SELECT §sum(total / quantity) FROM orders",
        "quotient",
        "round(",
        "SELECT sum(round(total / quantity, 2)) FROM orders",
        "20.75",
    ],
    [
        "SELECT §max(total / quantity) FROM orders",
        "quotient",
        "round(",
        "SELECT max(round(total / quantity, 2)) FROM orders",
        "8.75",
    ],
    [
        "SELECT count(*) FROM orders GROUP BY §total / quantity",
        "quotient",
        "round(",
        "SELECT count(*) FROM orders GROUP BY round(total / quantity, 2)",
        "1; 1; 1; 1; 1; 2",
    ],
    [
        "SELECT count(*) FROM orders WHERE §item LIKE 't%'",
        "hidden",
        "public",
        "SELECT count(*) FROM stock WHERE item LIKE 't%'",
        "2",
    ],
    [
        "SELECT upper(§item) FROM orders",
        "hidden",
        "public",
        "SELECT DISTINCT upper(item) FROM stock",
        "JAM; OAT; TEA",
    ],
    [
        "SELECT §city || status FROM customers, orders",
        "text of two columns",
        "select each alone",
        "SELECT city, status FROM customers c, orders o WHERE c.id = customer AND o.id = 12",
        "Lyon open",
    ],
    ["SELECT §min(item) FROM orders", "hidden", "public", "SELECT min(item) FROM stock", "jam"],
    [
        "SELECT (§SELECT total FROM orders WHERE customer = c.id) FROM customers c",
        "rows",
        "max(",
        "SELECT (SELECT max(total) FROM orders WHERE customer = c.id) FROM customers c WHERE id = 2",
        "61.23",
    ],
];

#[test]
fn a_refusal_has_its_name_its_place_and_advice_that_works() {
    let (shop, mut faults) = (shop(), Faults::default());
    for [marked, name, advice, rewrite, rows] in REWRITES {
        faults.check(marked, || {
            let error = shop.bind(&marked.replace('§', "")).unwrap_err();
            let (message, column) = (error.to_string(), marked.find('§').unwrap() as u64 + 1);
            assert!(message.contains(name) && message.contains(advice), "{message}");
            assert_eq!(error.place, Some((1, column)), "{message}");
            let statement = shop.bind(rewrite).unwrap();
            assert_eq!(printed(&statement, &shop.evaluate(&statement)), *rows);
        });
    }
    faults.assert_none();
}

#[test]
fn a_query_on_several_tables_must_make_sense() {
    let (shop, mut faults) = (shop(), Faults::default());
    for (sql, words) in [
        ("SELECT id FROM customers, orders", "id"),
        ("SELECT orders.id FROM orders o", "orders"),
        ("SELECT count(*) FROM orders JOIN stock USING (id)", "id"),
        ("SELECT count(*) FROM orders JOIN stock", "ON"),
        ("SELECT count(*) FROM orders JOIN stock ON placed = view", "dates"),
        ("SELECT count(*) FROM orders WHERE id IN (SELECT id, name FROM customers)", "column"),
        ("SELECT id FROM orders UNION SELECT id, name FROM customers", "UNION"),
        ("SELECT id FROM orders UNION SELECT joined FROM customers", "types"),
        ("SELECT count(*) FROM orders WHERE sum(total) > 0", "aggregate"),
        ("SELECT id FROM orders ORDER BY 2", "2"),
        ("SELECT DISTINCT status FROM orders ORDER BY total", "DISTINCT"),
    ] {
        faults.check(sql, || {
            let error = shop.bind(sql).unwrap_err();
            assert!(error.cause.to_string().contains(words) && error.place.is_some(), "{error}");
        });
    }
    faults.assert_none();
}

#[test]
fn a_wrong_name_or_type_is_named_with_its_place() {
    let wrong = refusal("SELECT count(*)\nFROM t WHERE huors > 1");
    assert!(wrong.contains("line 2, column 14") && wrong.contains("\"hours\""), "{wrong}");
    assert_refused(&[
        ("SELECT count(*) FROM other", "no table \"other\""),
        ("SELECT count(*) FROM t WHERE hours = 'one'", "text in quotes"),
        ("SELECT count(*) FROM t WHERE team = 1", "labels"),
        ("SELECT count(*) FROM t WHERE day > 5", "dates"),
        ("SELECT count(*) FROM t WHERE day > DATE '2023-02-29'", "2023-02-29"),
        ("SELECT round(sum(hours), 0.5) FROM t", "whole constant"),
        ("SELECT round(sum(hours), 1, 2) FROM t", "number of arguments"),
        ("SELECT round(sum(hours), 401) FROM t", "400 decimal places"),
        ("SELECT round(min(team)) FROM t", "not a number"),
        ("SELECT count(*) FROM t HAVING sum(hours)", "not true or false"),
        ("SELECT avg(team) FROM t", "arithmetic"),
        ("SELECT quantile_disc(hours, 1.5) FROM t", "from 0 to 1"),
        ("SELECT count(\"\u{1b}[2J\") FROM t", "\\u{1b}[2J"),
    ]);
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
        (format!("SELECT 1 FROM t HAVING {sum} IN {list}"), "over the limit"),
        (
            format!("SELECT 1 FROM t HAVING count(*) FILTER (WHERE hours IN {list}) IN {list}"),
            "over the limit",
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
