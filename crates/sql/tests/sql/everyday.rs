//! The queries of `everyday.sql`, with their known answers. `duckdb::fixed` confirms these.

use hs_query::{Cells, Column, Kind, Table};
use jiff::civil::{DateTime, date};

use crate::{answers::printed, database::Database, faults::Faults};

/// Each query, and the answer in the comment that follows it.
pub fn cases() -> impl Iterator<Item = (String, &'static str)> {
    let cases = include_str!("everyday.sql").split("\n\n").skip(1);
    cases.map(|case| case.split_once(";\n--").unwrap()).map(|(sql, rows)| (sql.into(), rows.trim()))
}

pub fn shop() -> Database {
    let public = |labels: [&str; 3]| Kind::Category(labels.map(String::from).into());
    let customers = [
        ("id", Kind::Number(0), "1, 2, 3, 4, 5"),
        ("name", Kind::Text, "Ada, Bo, Cy, Di, Ed"),
        ("city", public(["Bern", "Lyon", "Oslo"]), "Oslo, Lyon, Oslo, NULL, Bern"),
        ("joined", Kind::Date, "2023-01-31, 2023-06-15, 2024-02-29, 2024-03-01, 2024-12-31"),
        ("active", Kind::Boolean, "1, 1, 0, NULL, 1"),
        ("referrer", Kind::Number(0), "NULL, 1, 1, 3, NULL"),
    ];
    let placed = "2024-01-31T09:30, 2024-02-01T00:00, 2024-02-29T23:59:59.25, 2024-03-01T12:00, \
        2024-03-03T18:45:10, 2025-01-05T08:00, 2025-01-06T08:00";
    let orders = [
        ("id", Kind::Number(0), "10, 11, 12, 13, 14, 15, 16"),
        ("customer", Kind::Number(0), "1, 1, 2, 3, 3, NULL, 1"),
        ("item", Kind::Text, "tea, jam, tea, tea, rye, jam, NULL"),
        ("status", public(["open", "paid", "void"]), "paid, paid, open, paid, void, open, paid"),
        ("total", Kind::Number(2), "1050, 250, 6123, -250, NULL, 2000, 1050"),
        ("quantity", Kind::Number(0), "3, 1, 7, 1, 2, 4, 3"),
        ("placed", Kind::FineTimestamp, placed),
    ];
    let stock = [
        ("item", public(["jam", "oat", "tea"]), "tea, tea, jam, oat"),
        ("cluster", Kind::Number(0), "1, 2, 1, 2"),
        ("view", Kind::Number(0), "5, 6, 7, 8"),
        ("year", Kind::Number(0), "2024, 2025, 2024, 2024"),
        ("value", Kind::Number(1), "35, 40, 25, NULL"),
    ];
    let tables = [("customers", &customers[..]), ("orders", &orders), ("stock", &stock)];
    let table = |columns: &[_]| Table::new(columns.iter().map(column).collect()).unwrap();
    Database(tables.map(|(name, columns)| (name, table(columns))).into())
}

/// Numbers are written without their point. Each `id` is a key.
fn column((name, kind, cells): &(&str, Kind, &str)) -> (Column, Cells) {
    let written = || cells.split(", ").map(|cell| (cell != "NULL").then_some(cell));
    let mut hidden = Vec::from_iter(written().flatten().map(String::from));
    hidden.sort();
    hidden.dedup();
    let rank = |labels: &[String], cell| labels.iter().position(|it| it == cell).unwrap() as i64;
    let parse = |cell| match (kind, kind.tick()) {
        (Kind::Category(labels), _) => rank(labels, cell),
        (Kind::Text, _) => rank(&hidden, cell),
        (_, Some(tick)) => {
            let time: DateTime = str::parse(cell).unwrap();
            time.duration_since(date(1970, 1, 1).into()).as_micros() as i64 / tick
        }
        _ => str::parse(cell).unwrap(),
    };
    let cells: Cells = written().map(|cell| cell.map(parse)).collect();
    let cells = if *kind == Kind::Text { cells.labelled(hidden) } else { cells };
    (Column { unique: *name == "id", ..Column::covering(*name, kind.clone(), &cells) }, cells)
}

#[test]
fn each_has_its_known_answer() {
    let (shop, mut faults) = (shop(), Faults::default());
    for (sql, expected) in cases() {
        faults.check(&sql, || {
            let statement = shop.bind(&sql).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(printed(&statement, &shop.evaluate(&statement)), expected);
        });
    }
    faults.assert_none();
}

#[test]
fn a_report_has_one_proof_and_the_rows_of_each_statement() {
    let shop = shop();
    let sql = "SELECT count(*) AS n FROM stock; -- and then\n\
        SELECT name, sum(total) FROM orders JOIN customers c ON customer = c.id GROUP BY 1 ORDER BY 1;
        SELECT id FROM orders WHERE quantity > 100;";
    let statement = shop.bind(sql).unwrap();
    assert_eq!(statement.sources(), [2, 1, 0]);
    let headers = Vec::from_iter(statement.parts().iter().map(|part| part.header.join(" ")));
    assert_eq!(headers, ["n", "name sum(total)", "id"]);
    assert_eq!(statement.parts()[0].text, "SELECT count(*) AS n FROM stock");

    let results = statement.results(&shop.prover()(&statement).unwrap()).unwrap();
    let results = Vec::from_iter(results.iter().map(|rows| crate::answers::lines(rows)));
    assert_eq!(results, ["4", "Ada 23.5; Bo 61.23; Cy -2.5", ""]);
}
