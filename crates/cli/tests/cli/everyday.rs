//! SQL as people write it, on tables that were signed with `--all`.

use serde_json::{Value, json};

use crate::parties::{Parties, SMALL};

const BOOKS: &str = "book,shelf,price,bought,lent\n1,art,7.50,2023-03-31,TRUE\n\
    2,art,-0.50,2023-04-30,False\n3,law,19.49,2024-05-01,true\n4,,4.50,2023-05-01,\n\
    5,law,,2024-01-15,FALSE\n6,art,1.25,2022-12-31,True\n";
const LOANS: &str = "book,sequel,days\n2,5,14\n2,5,3\n2,1,9\n3,,7\n8,6,21\n";

fn assert_rows(tables: &[(&str, &str)], cases: &[(&str, Value)]) {
    let parties = Parties::new(SMALL);
    for (dataset, table) in tables {
        parties.sign_as(dataset, table, "--all");
    }
    let datasets: Vec<_> = tables.iter().map(|(dataset, _)| *dataset).collect();
    for (sql, rows) in cases {
        assert_eq!(parties.answered_on(&datasets.join(" "), sql)["rows"], *rows, "{sql}");
    }
}

#[test]
fn conditions_in_their_usual_spellings() {
    let cases = [
        ("SELECT count(*) FROM t WHERE lent = 'true'", json!([["3"]])),
        ("SELECT count(*) FILTER (price > 2) FROM t", json!([["3"]])),
        ("SELECT count(CASE WHEN price > 1 THEN 'dear' END) FROM t", json!([["4"]])),
        ("SELECT book + 10 AS code FROM t WHERE code > 14 ORDER BY code", json!([["15"], ["16"]])),
    ];
    assert_rows(&[("books", BOOKS)], &cases);
}

#[test]
fn rounding_takes_ties_away_from_zero() {
    let cases = [
        (
            "SELECT book, round(price) FROM t WHERE book <= 4 ORDER BY book",
            json!([["1", "8"], ["2", "-1"], ["3", "19"], ["4", "5"]]),
        ),
        ("SELECT sum(CAST(price AS INTEGER)) FROM t", json!([["32"]])),
    ];
    assert_rows(&[("books", BOOKS)], &cases);
}

#[test]
fn dates_have_years_and_months_of_their_own_length() {
    let cases = [
        (
            "SELECT year(bought), count(*) FROM t GROUP BY ALL ORDER BY ALL",
            json!([["2022", "1"], ["2023", "3"], ["2024", "2"]]),
        ),
        (
            "SELECT count(*) FROM t WHERE bought <= '2023-03-31'::date + INTERVAL '1 month'",
            json!([["3"]]),
        ),
    ];
    assert_rows(&[("books", BOOKS)], &cases);
}

#[test]
fn codes_keep_their_zeros_and_times_their_fractions() {
    let calls = "area,rang\n030,2025-06-01 12:00:07.125\n30,2025-06-01 12:00:07.5\n\
        030,2025-06-01 12:00:07.75\n";
    let cases = [
        (
            "SELECT area, count(*) FROM t GROUP BY area ORDER BY area",
            json!([["030", "2"], ["30", "1"]]),
        ),
        ("SELECT count(*) FROM t WHERE rang > TIMESTAMP '2025-06-01 12:00:07.4'", json!([["2"]])),
    ];
    assert_rows(&[("calls", calls)], &cases);
}

#[test]
fn columns_may_be_named_like_keywords() {
    let sql = "SELECT count(*), view, cluster FROM t GROUP BY view, cluster ORDER BY view, cluster";
    let rows = json!([["1", "3", "9"], ["2", "4", "8"]]);
    assert_rows(&[("hits", "view,cluster\n4,8\n3,9\n4,8\n")], &[(sql, rows)]);
}

#[test]
fn joins_and_subqueries_follow_the_rules_for_null() {
    let cases = [
        ("SELECT count(*) FROM books WHERE book NOT IN (SELECT sequel FROM loans)", json!([["0"]])),
        (
            "SELECT book, (SELECT count(*) FROM loans WHERE loans.book = books.book) FROM books \
             WHERE book < 5 ORDER BY book",
            json!([["1", "0"], ["2", "3"], ["3", "1"], ["4", "0"]]),
        ),
        (
            "SELECT shelf, count(*), count(days), sum(price) FROM books LEFT JOIN loans USING (book) \
             GROUP BY shelf ORDER BY shelf NULLS FIRST",
            json!([[null, "1", "0", "4.5"], ["art", "5", "3", "7.25"], ["law", "2", "1", "19.49"]]),
        ),
    ];
    assert_rows(&[("books", BOOKS), ("loans", LOANS)], &cases);
}
