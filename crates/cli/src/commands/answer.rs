//! How an answer is printed: as text, as CSV and as JSON.

use anyhow::Result;
use hs_table::{Answer, Cell, Figure, Rows, Value as Exact, Weights};
use hs_text::{counted, safe, spreadsheet};
use serde_json::{Value, json};

use super::show::merged;
use crate::terminal::{Fields, print_lines, print_raw, print_table};

/// A figure on one line, or rows in a table with an empty line after it.
pub fn print(answer: &Answer) -> Result<()> {
    let Answer::Rows(Rows { header, rows, .. }) = answer else {
        return print_lines([&*answer.to_string()]);
    };
    let text = |cell: &Cell| match cell {
        Cell::Label(label) if label == "NULL" => "'NULL'".into(),
        _ => cell.to_string(),
    };
    let rows = rows.iter().map(|row| row.iter().map(text).collect());
    print_table(&[header.clone()].into_iter().chain(rows).chain([Vec::new()]).collect::<Vec<_>>())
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

/// What a verifier has accepted, having `asked` this.
pub fn verdict(answer: &Answer, asked: &str) -> Fields {
    let Answer::Figure(figure) = answer else {
        return vec![("valid", asked.split_whitespace().collect::<Vec<_>>().join(" "))];
    };
    let weights = |Weights { count, zeros, sum, digest, .. }: &Weights| {
        format!("count {count} ({zeros} zero), sum {}, digest {digest}", Exact::from(sum.clone()))
    };
    let mut fields = vec![("valid", answer.to_string())];
    fields.extend(figure.value.fraction().map(|exact| ("exact", exact)));
    fields.extend(figure.weights.iter().map(|it| ("weights", weights(it))));
    fields
}

/// The rows that the answer leaves out, and what its proof shows beyond it.
pub fn caveats(answer: &Answer) -> Fields {
    let (nulls, revealed) = match answer {
        Answer::Figure(figure) => (figure.nulls, figure.revealed.as_ref()),
        Answer::Rows(rows) => (0, Some(&rows.revealed)),
    };
    let mut fields = Fields::new();
    if nulls > 0 {
        fields.push(("NULL in", format!("{}, not counted", counted(nulls, "row"))));
    }
    match revealed.map(Vec::as_slice) {
        None => {}
        Some([]) => fields.push(("reveals", "only the answer and the table's description".into())),
        Some(all) => {
            let labels = ["reveals"].into_iter().chain(std::iter::repeat(""));
            fields.extend(labels.zip(all.iter().cloned()));
        }
    }
    fields
}

/// The one member that holds the result.
pub fn result_json(answer: &Answer) -> Value {
    let cell = |cell: &Cell| match cell {
        Cell::Null => Value::Null,
        Cell::Bool(truth) => (*truth).into(),
        _ => cell.to_string().into(),
    };
    match answer {
        Answer::Figure(figure) => json!({ "value": figure.value.padded() }),
        Answer::Rows(Rows { rows, .. }) => {
            let row = |row: &Vec<Cell>| Value::from_iter(row.iter().map(cell));
            json!({ "rows": Value::from_iter(rows.iter().map(row)) })
        }
    }
}

pub fn to_json(answer: &Answer, asked: &str) -> Value {
    let about = match answer {
        Answer::Figure(figure) => figure_json(figure),
        Answer::Rows(Rows { header, revealed, .. }) => {
            json!({ "query": asked, "header": header, "revealed": revealed })
        }
    };
    merged([about, result_json(answer)])
}

fn figure_json(figure: &Figure) -> Value {
    let mut object = json!({
        "function": figure.function,
        "arguments": figure.columns,
        "rounded": figure.value.is_rounded(),
        "null_rows": figure.nulls,
    });
    if let Some(exact) = figure.value.fraction() {
        object["exact"] = exact.into();
    }
    if let Some(Weights { count, zeros, sum, digest, .. }) = &figure.weights {
        let (sum, digest) = (Exact::from(sum.clone()).to_string(), digest.to_string());
        object["weights"] = json!({ "count": count, "zeros": zeros, "sum": sum, "digest": digest });
    }
    if let Some(revealed) = &figure.revealed {
        object["revealed"] = json!(revealed);
    }
    object
}
