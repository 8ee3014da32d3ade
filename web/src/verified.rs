//! What a valid bundle shows. A member that `hs verify --json` also has means the same there.

use hs_table::{Answer, Bundle, Cell, Dataset, Expected, NameUse};
use serde::Serialize;

#[derive(Serialize)]
pub struct Verified {
    #[serde(flatten)]
    answer: Answer,
    sources: Vec<Signing>,
    as_of: Option<String>,
    tables: Vec<Table>,
}

impl Verified {
    pub fn new(answer: Answer, bundle: &Bundle, expected: &Expected) -> Verified {
        let sources =
            bundle.proof().datasets().iter().map(|it| Signing::new(it, expected.pins(it)));
        let as_of = bundle.proof().as_of().map(|time| time.to_string());
        Verified { sources: sources.collect(), as_of, tables: tables(&answer), answer }
    }
}

/// A dataset that the question reads, with all its parts.
#[derive(Serialize)]
struct Signing {
    table: String,
    dataset: String,
    parts: usize,
    key: String,
    fingerprint: String,
    signed_at: Option<String>,
    columns: Vec<String>,
    count: usize,
    skipped: usize,
    left_out: Option<usize>,
    rounded_to: Option<u32>,
    name_use: Option<NameUse>,
    pinned: bool,
}

impl Signing {
    fn new(
        Dataset { table: name, manifest: table, fingerprint, key, parts, .. }: &Dataset,
        pinned: bool,
    ) -> Signing {
        Signing {
            table: name.clone(),
            dataset: table.dataset.clone(),
            parts: *parts,
            key: key.to_string(),
            fingerprint: fingerprint.to_string(),
            signed_at: table.signed_at.map(|time| time.to_string()),
            columns: table.columns.iter().map(|column| column.name.clone()).collect(),
            count: table.rows,
            skipped: table.skipped,
            left_out: table.edits.as_ref().map(|edits| edits.left_out),
            rounded_to: table.edits.as_ref().and_then(|edits| edits.rounded),
            name_use: table.name_use,
            pinned,
        }
    }
}

/// A result as people read it. JSON alone would not tell a number from a label, nor show which
/// numbers are rounded.
#[derive(Serialize)]
struct Table {
    question: String,
    header: Vec<String>,
    numeric: Vec<bool>,
    rows: Vec<Vec<Option<String>>>,
}

impl Table {
    fn new(question: &str, header: &[String], rows: &[Vec<Cell>]) -> Table {
        let has_numbers =
            |column: usize| rows.iter().any(|row| matches!(row[column], Cell::Number(_)));
        let text = |cell: &Cell| (!matches!(cell, Cell::Null)).then(|| cell.short());
        Table {
            question: question.into(),
            header: header.into(),
            numeric: (0..header.len()).map(has_numbers).collect(),
            rows: rows.iter().map(|row| row.iter().map(text).collect()).collect(),
        }
    }
}

fn tables(answer: &Answer) -> Vec<Table> {
    match answer {
        Answer::Figure(figure) => {
            let question = format!("{} of {}", figure.function, figure.columns.join(", "));
            let row = vec![Cell::Number(figure.value.clone())];
            vec![Table::new(&question, &["value".into()], &[row])]
        }
        Answer::Rows(rows) => vec![Table::new(&rows.query, &rows.header, &rows.rows)],
        Answer::Report(report) => {
            let sections = report.answers.iter();
            sections.map(|it| Table::new(&it.query, &it.header, &it.rows)).collect()
        }
    }
}
