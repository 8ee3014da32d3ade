//! Runs queries in DuckDB's shell, and compares its cells with ours.

use std::{fmt::Write, fs, process::Command};

use hs_query::{Kind, Table, Value};
use hs_sql::Cell;

use crate::database::Database;

pub type Rows = Vec<Vec<String>>;

/// The result of each query. A query that DuckDB refuses has the message for its rows.
pub fn run(database: &Database, queries: &[String]) -> Vec<Rows> {
    let folder = tempfile::tempdir().unwrap();
    let mut script = String::from(".bail off\nSET ieee_floating_point_ops = false;\n");
    for (name, table) in &database.0 {
        fs::write(folder.path().join(format!("{name}.csv")), csv(table)).unwrap();
        writeln!(
            script,
            "CREATE TABLE {name} AS FROM read_csv('{name}.csv', auto_detect = false, quote = '\"',
                escape = '\"', header = false, nullstr = 'NULL', columns = {{{}}});",
            types(table)
        )
        .unwrap();
    }
    for sql in queries {
        writeln!(script, "{sql};\nSELECT 'the end';").unwrap();
    }
    fs::write(folder.path().join("script.sql"), script).unwrap();

    let printed = folder.path().join("printed");
    let file = fs::File::create(&printed).unwrap();
    let mut command = Command::new("duckdb");
    command.args(["-list", "-noheader", "-nullvalue", "NULL", "-f", "script.sql"]);
    command.current_dir(&folder).stdout(file.try_clone().unwrap()).stderr(file);
    command.status().expect("duckdb");

    let text = fs::read_to_string(printed).unwrap();
    let cells = |line: &str| line.split('|').map(String::from).collect();
    let results = text.split_terminator("the end\n");
    let results: Vec<Rows> = results.map(|result| result.lines().map(cells).collect()).collect();
    assert_eq!(results.len(), queries.len(), "{:?}", results.last());
    results
}

fn types(table: &Table) -> String {
    let declared = table.schema().columns().iter().map(|column| {
        let name = match column.kind {
            Kind::Number(0) => "BIGINT",
            Kind::Number(scale) => &format!("DECIMAL(12, {scale})"),
            Kind::Boolean => "BOOLEAN",
            Kind::Category(_) | Kind::Text => "VARCHAR",
            Kind::Date => "DATE",
            Kind::Timestamp | Kind::FineTimestamp => "TIMESTAMP",
        };
        format!("'{}': '{name}'", column.name)
    });
    Vec::from_iter(declared).join(", ")
}

fn csv(table: &Table) -> String {
    let (schema, mut text) = (table.schema(), String::new());
    for row in 0..schema.rows() {
        let cell = |column| match table.value(column, table.cells(column).get(row)) {
            Value::Label(label) => format!("\"{}\"", label.replace('"', "\"\"")),
            other => other.to_string(),
        };
        let cells: Vec<_> = (0..schema.columns().len()).map(cell).collect();
        writeln!(text, "{}", cells.join(",")).unwrap();
    }
    text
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

pub fn rows_agree(ours: &[Cell], theirs: &[String]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| agree(a, b))
}

/// For results without ties.
#[track_caller]
pub fn assert_same(ours: &[Vec<Cell>], theirs: &Rows) {
    let is_same = ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(ours, theirs)| rows_agree(ours, theirs));
    assert!(is_same, "{}", both(ours, theirs));
}

pub fn both(ours: &[Vec<Cell>], theirs: &Rows) -> String {
    let theirs = Vec::from_iter(theirs.iter().map(|row| row.join(" "))).join("; ");
    format!("ours:   {}\ntheirs: {theirs}", crate::answers::lines(ours))
}
