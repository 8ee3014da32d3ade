//! How an answer is printed: as text, as CSV and as JSON.

use std::slice;

use anyhow::Result;
use hs_table::{Answer, Cell, KeyInfo, Number, Proof, WeightsSummary};
use hs_text::{counted, safe, spreadsheet};
use serde_json::{Value, json};

use super::show;
use crate::terminal::{Fields, listed, print_lines, print_raw, print_table};

/// A figure on one line, or a table for each statement.
pub fn print(answer: &Answer) -> Result<()> {
    match answer {
        Answer::Figure(_) => print_lines([&*answer.to_string()]),
        Answer::Rows(result) => print_rows(&result.header, &result.rows),
        Answer::Report(report) => {
            for (number, section) in (1..).zip(&report.answers) {
                print_lines([&*format!("-- statement {number}")])?;
                print_rows(&section.header, &section.rows)?;
            }
            Ok(())
        }
    }
}

/// A table with an empty line after it. It marks a number whose digits it cuts short.
fn print_rows(header: &[String], rows: &[Vec<Cell>]) -> Result<()> {
    let text = |cell: &Cell| match cell {
        Cell::Label(label) if label == "NULL" => "'NULL'".into(),
        _ => cell.short(),
    };
    let rows = rows.iter().map(|row| row.iter().map(text).collect());
    print_table(&[header.to_vec()].into_iter().chain(rows).collect::<Vec<_>>())?;
    print_lines([""])
}

/// Each statement's result has its own header, and an empty line parts it from the next. No record
/// is an empty line, as a lone empty field is written `""`.
pub fn print_csv(answer: &Answer) -> Result<()> {
    let tables = match answer {
        Answer::Figure(figure) => {
            let value = vec![Cell::Number(figure.value.clone())];
            vec![to_csv(slice::from_ref(&figure.function), &[value])?]
        }
        _ => {
            let results = answer.results().into_iter();
            results.map(|(header, rows)| to_csv(header, rows)).collect::<Result<_>>()?
        }
    };
    print_raw(&tables.join(&b'\n'))
}

/// NULL is an empty field, which no label is.
fn to_csv(header: &[String], rows: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let as_text = |text: &String| spreadsheet(&safe(text));
    let field = |cell: &Cell| match cell {
        Cell::Null => String::new(),
        Cell::Label(label) => as_text(label),
        _ => cell.to_string(),
    };
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header.iter().map(as_text))?;
    rows.iter().try_for_each(|row| csv.write_record(row.iter().map(field)))?;
    Ok(csv.into_inner()?)
}

/// The members that `hs eval` and `hs verify` both print: all but the verdict.
pub fn proved_json(answer: &Answer, proof: &Proof, key: &KeyInfo) -> Result<Value> {
    let answer = serde_json::to_value(answer)?;
    Ok(show::merged([answer, show::key_json(proof.scheme(), key), show::proof_json(proof)]))
}

/// What a verifier has accepted.
pub fn verdict(answer: &Answer) -> Fields {
    let figure = match answer {
        Answer::Figure(figure) => figure,
        Answer::Rows(rows) => return vec![("valid", rows.query.clone())],
        Answer::Report(report) => {
            let numbered = (1..).zip(&report.answers);
            return listed("valid", numbered.map(|(number, it)| format!("{number}: {}", it.query)));
        }
    };
    let weights = |WeightsSummary { count, zeros, sum, digest, .. }: &WeightsSummary| {
        format!("count {count} ({zeros} zero), sum {}, digest {digest}", Number::from(sum.clone()))
    };
    let mut fields = vec![("valid", answer.to_string())];
    fields.extend(figure.value.fraction().map(|exact| ("exact", exact)));
    fields.extend(figure.weights.iter().map(|it| ("weights", weights(it))));
    fields
}

/// The rows that the answer leaves out, and what its proof about so many `tables` shows beyond it.
pub fn caveats(answer: &Answer, tables: usize) -> Fields {
    let mut fields = Fields::new();
    if let Answer::Figure(figure) = answer {
        match figure.nulls {
            Some(0) => {}
            Some(rows) => {
                fields.push(("NULL in", format!("{}, not counted", counted(rows, "row"))))
            }
            None => fields.push((
                "NULLs",
                "any rows with one are not counted, and their number is hidden".into(),
            )),
        }
    }
    if answer.revealed().is_empty() {
        let described = if tables > 1 { "tables' descriptions" } else { "table's description" };
        fields.push(("reveals", format!("only the answer and the {described}")));
    }
    fields.extend(listed("reveals", answer.revealed().iter().cloned()));
    fields
}

/// The one member that holds the result.
pub fn result_json(answer: &Answer) -> Value {
    match answer {
        Answer::Figure(figure) => json!({ "value": figure.value.padded() }),
        Answer::Rows(rows) => json!({ "rows": rows.rows }),
        Answer::Report(report) => json!({ "answers": report.answers }),
    }
}
