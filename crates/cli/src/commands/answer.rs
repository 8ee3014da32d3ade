//! How an answer is printed: as text, as CSV and as JSON.

use anyhow::Result;
use hs_table::{Answer, Cell, Number, Rows, WeightsSummary};
use hs_text::{counted, safe, spreadsheet};
use serde_json::{Value, json};

use crate::terminal::{Fields, print_lines, print_raw, print_table};

/// A figure on one line, or rows in a table with an empty line after it. The table marks a
/// number whose digits it cuts short.
pub fn print(answer: &Answer) -> Result<()> {
    let Answer::Rows(Rows { header, rows, .. }) = answer else {
        return print_lines([&*answer.to_string()]);
    };
    let text = |cell: &Cell| match cell {
        Cell::Label(label) if label == "NULL" => "'NULL'".into(),
        _ => cell.short(),
    };
    let rows = rows.iter().map(|row| row.iter().map(text).collect());
    print_table(&[header.clone()].into_iter().chain(rows).collect::<Vec<_>>())?;
    print_lines([""])
}

/// NULL is an empty field, which no label is.
pub fn print_csv(answer: &Answer) -> Result<()> {
    let as_text = |text: &String| spreadsheet(&safe(text));
    let field = |cell: &Cell| match cell {
        Cell::Null => String::new(),
        Cell::Label(label) => as_text(label),
        _ => cell.to_string(),
    };
    let mut csv = csv::Writer::from_writer(Vec::new());
    match answer {
        Answer::Figure(figure) => {
            csv.write_record([as_text(&figure.function)])?;
            csv.write_record([figure.value.to_string()])?;
        }
        Answer::Rows(Rows { header, rows, .. }) => {
            csv.write_record(header.iter().map(as_text))?;
            rows.iter().try_for_each(|row| csv.write_record(row.iter().map(field)))?;
        }
    }
    print_raw(&csv.into_inner()?)
}

/// What a verifier has accepted.
pub fn verdict(answer: &Answer) -> Fields {
    let figure = match answer {
        Answer::Figure(figure) => figure,
        Answer::Rows(rows) => return vec![("valid", rows.query.clone())],
    };
    let weights = |WeightsSummary { count, zeros, sum, digest, .. }: &WeightsSummary| {
        format!("count {count} ({zeros} zero), sum {}, digest {digest}", Number::from(sum.clone()))
    };
    let mut fields = vec![("valid", answer.to_string())];
    fields.extend(figure.value.fraction().map(|exact| ("exact", exact)));
    fields.extend(figure.weights.iter().map(|it| ("weights", weights(it))));
    fields
}

/// The rows that the answer leaves out, and what its proof shows beyond it.
pub fn caveats(answer: &Answer) -> Fields {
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
        fields.push(("reveals", "only the answer and the table's description".into()));
    }
    let labels = ["reveals"].into_iter().chain(std::iter::repeat(""));
    fields.extend(labels.zip(answer.revealed().iter().cloned()));
    fields
}

/// The one member that holds the result.
pub fn result_json(answer: &Answer) -> Value {
    match answer {
        Answer::Figure(figure) => json!({ "value": figure.value.padded() }),
        Answer::Rows(rows) => json!({ "rows": rows.rows }),
    }
}
