//! Comments, names and sources: what a query's spelling does and does not change.

use hs_query::{Cells, Column, Kind, Table};
use hs_sql::{Cause, Source, Statement, one_line};

use crate::{
    answers::{compiled, printed, rows, table},
    everyday::shop,
    refusals::refusal,
};

#[test]
fn any_line_end_ends_a_comment() {
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        let sql = format!("SELECT sum(hours) -- it's{end}FROM t -- short{end}WHERE hours < 3");
        assert_eq!(rows(&sql), "3", "{end:?}");
        assert_eq!(one_line(&sql).unwrap(), "SELECT sum(hours) FROM t WHERE hours < 3");
    }
    assert!(refusal("SELECT count(*)\rFROM t WHERE huors > 1").contains("line 2, column 14"));
}

#[test]
fn a_carriage_return_between_quotes_is_data() {
    let labels = Kind::Category(vec!["é'\n".into(), "é'\r".into()]);
    let cells = Cells::from(vec![0, 1, 1]);
    let table = Table::new(vec![(Column::covering("a\r\"", labels, &cells), cells)]).unwrap();
    let sql = "SELECT count(*) AS \"\r\"\rFROM t WHERE \"a\r\"\"\" = 'é''\r'";
    for sql in [sql, &one_line(sql).unwrap()] {
        let statement = Statement::compile(sql, "t", table.schema()).unwrap();
        assert_eq!(printed(&statement, &statement.query().evaluate(&table).unwrap()), "2");
        assert_eq!(statement.header(), ["\r"]);
    }
}

#[test]
fn the_text_on_one_line_is_the_same_query() {
    let sql = "\u{feff} /* a /* nested */ one */SELECT\tsum(hours)-/**/-1 -- minus\r\n\
        FROM t\n WHERE team <> 'two  spaces -- and /* more' ; ; -- done";
    let line = "SELECT sum(hours)- -1 FROM t WHERE team <> 'two  spaces -- and /* more'";
    assert_eq!((one_line(sql).unwrap().as_str(), compiled(sql).text()), (line, line));
    assert_eq!(compiled(line).query().digest(), compiled(sql).query().digest());
}

#[test]
fn isnull_is_an_operator() {
    let sql = "SELECT sum(hours) ISNULL, stddev_samp(hours) NOTNULL, median(hours) IS NULL, \
        team isnull FROM t GROUP BY team ORDER BY team NULLS FIRST";
    let expected = "false false false true; true false true false; false true false false";
    assert_eq!(rows(sql), expected);
    assert_eq!(rows("SELECT count(*) FROM t WHERE hours ISNULL"), "1");
}

#[test]
fn a_keyword_is_a_name_only_after_as() {
    for word in ["day", "VALUE", "verbose", "centuries"] {
        for sql in [format!("SELECT sum(hours) {word} FROM t"), format!("SELECT 1 FROM t {word}")] {
            assert!(refusal(&sql).contains(&format!("write AS \"{word}\"")), "{sql}");
        }
        let advised = format!("SELECT sum(hours) AS \"{word}\" FROM t AS \"{word}\"");
        assert_eq!(compiled(&advised).header(), [word]);
    }
    let sql = "SELECT sum(hours) AS isnull, max(hours) AS day, count(*) count FROM t p";
    assert_eq!(compiled(sql).header(), ["isnull", "day", "count"]);
}

#[test]
fn a_query_is_not_bound_to_the_names_that_it_gives() {
    let digest = |sql: &str| compiled(sql).query().digest();
    let named = |[key, a, b]: [&str; 3], used: &str| {
        digest(&format!(
            "SELECT team AS {key}, sum(hours) AS {a}, count(*) AS {b} FROM t \
            GROUP BY {key} HAVING {used} > 1 ORDER BY {used}"
        ))
    };
    let unnamed = "SELECT p.team, sum(p.hours), count(*) FROM payroll AS p \
        GROUP BY team HAVING sum(hours) > 1 ORDER BY 2";
    assert_eq!(named(["k", "a", "b"], "a"), digest(unnamed));
    assert_eq!(named(["\"The team\"", "b", "a"], "b"), digest(unnamed));
    assert_ne!(named(["k", "b", "a"], "a"), digest(unnamed));
}

/// Stored proofs are bound to this digest, so it may change only with the version of the format.
#[test]
fn the_digest_of_a_plan_is_fixed() {
    let sql = "SELECT team, -sum(CASE WHEN day > DATE '2024-03-01' THEN hours * 0.5 END) / count(*), \
        corr(hours, hours + 1) FILTER (WHERE team IS NOT NULL), median(day), quantile_disc(hours, 0.9), \
        1 + avg(hours) / 2 <> 1 / sum(hours) FROM t WHERE team IN ('east', NULL) OR hours BETWEEN 1 AND 2 \
        GROUP BY team HAVING NOT min(hours) IS NULL AND (count(*) > 0 OR false) \
        ORDER BY 2 DESC NULLS FIRST LIMIT 3 OFFSET 1";
    assert_eq!(
        compiled(sql).query().digest().to_string(),
        "9f0c2412d96ba6561d5b5e8c2f91d7958f50eb939a2a70024a2eafd3f8e43ff7"
    );
}

#[test]
fn a_statement_says_which_source_it_reads() {
    let cells = Cells::from(vec![5]);
    let other = Table::new(vec![(Column::covering("x", Kind::Number(0), &cells), cells)]).unwrap();
    let payroll = table();
    let sources = [("payroll", &payroll), ("Other", &other), ("OTHER", &payroll)];
    let sources = sources.map(|(name, table)| Source { name, schema: table.schema() });
    let bind = |sql| Statement::bind(sql, &sources).map_err(|error| error.to_string());

    assert_eq!(bind("SELECT sum(hours) FROM PAYROLL").unwrap().sources(), [0]);
    let statement = bind("SELECT sum(x) FROM Other").unwrap();
    assert_eq!((statement.sources(), statement.query().schema()), (&[1][..], other.schema()));
    for (sql, words) in [
        ("SELECT count(*) FROM t", "only \"payroll\", \"Other\""),
        ("SELECT count(*) FROM other", "more than one table"),
        ("SELECT sum(x) FROM payroll", "no column"),
    ] {
        assert!(bind(sql).unwrap_err().contains(words), "{sql}");
    }
}

#[test]
fn the_order_of_the_sources_changes_nothing_but_their_indices() {
    let sql = "SELECT count(*) FROM stock JOIN orders a USING (item), orders b WHERE a.id = b.id";
    let mut shop = shop();
    let given = shop.bind(sql).unwrap();
    shop.0.reverse();
    let reversed = shop.bind(sql).unwrap();
    assert_eq!([given.sources(), reversed.sources()], [[2, 1], [0, 1]]);
    assert_eq!(given.query().digest(), reversed.query().digest());
}

#[test]
fn a_dataset_that_is_not_at_hand_is_named_and_counts_against_t() {
    let payroll = table();
    let sources = [Source { name: "payroll", schema: payroll.schema() }];
    let bind = |sql| Statement::bind_among(sql, &sources, &["staff"]).map_err(|error| error.cause);
    assert_eq!(bind("SELECT count(*) FROM payroll").unwrap().sources(), [0]);
    let absent = bind("SELECT count(*) FROM payroll, STAFF").unwrap_err();
    assert_eq!(absent, Cause::Absent("staff".into()));
    assert!(matches!(bind("SELECT count(*) FROM t"), Err(Cause::NoTable { .. })));
}

#[test]
fn a_join_is_bound_to_its_meaning_and_not_to_its_aliases() {
    let shop = shop();
    let digest = |sql: &str| shop.bind(sql).unwrap().query().digest();
    let sql = "SELECT count(*) FROM customers cc JOIN orders oo ON oo.customer = cc.id
        WHERE EXISTS (SELECT 1 FROM stock WHERE view > 5); SELECT sum(year) FROM stock";
    assert_eq!(digest(sql), digest(&sql.replace("cc", "buyer").replace("oo", "\"An order\"")));
    for (part, other) in [
        ("JOIN", "LEFT JOIN"),
        ("oo.customer", "oo.quantity"),
        ("EXISTS", "NOT EXISTS"),
        ("> 5", "> 6"),
        ("sum(year)", "sum(view)"),
    ] {
        assert_ne!(digest(sql), digest(&sql.replace(part, other)), "{other}");
    }
}
