//! An answer as dictionaries and lists.

use std::slice;

use hs_table::{BigRational, Cell};
use pyo3::prelude::*;

/// A cell, which `homsig/_values.py` finishes.
#[derive(IntoPyObject)]
pub enum Value {
    /// `None` is NULL.
    Truth(Option<bool>),
    Label(String),
    /// One whose decimal digits do not end.
    Fraction(BigRational),
    /// What it is, and its text.
    Written(&'static str, String),
}

impl Value {
    pub fn of(cell: &Cell) -> Value {
        match cell {
            Cell::Null => Value::Truth(None),
            Cell::Bool(truth) => Value::Truth(Some(*truth)),
            Cell::Label(label) => Value::Label(label.clone()),
            Cell::Date(text) => Value::Written("moment", text.clone()),
            Cell::Number(number) if !number.is_rounded() => {
                Value::Written("decimal", number.to_string())
            }
            Cell::Number(number) => match number.rational() {
                Some(fraction) => Value::Fraction(fraction),
                None => Value::Written("irrational", number.to_string()),
            },
        }
    }
}

/// The result of one statement, or of a function.
#[derive(IntoPyObject)]
struct Rows {
    query: String,
    header: Vec<String>,
    rows: Vec<Vec<Value>>,
    /// Each cell as `hs` prints it in a table.
    shown: Vec<Vec<String>>,
}

impl Rows {
    fn new(query: &str, header: &[String], rows: &[Vec<Cell>]) -> Rows {
        let shown = |cell: &Cell| match cell {
            Cell::Label(label) if label == "NULL" => "'NULL'".into(),
            _ => cell.short(),
        };
        Rows {
            query: query.to_owned(),
            header: header.to_vec(),
            rows: rows.iter().map(|row| row.iter().map(Value::of).collect()).collect(),
            shown: rows.iter().map(|row| row.iter().map(shown).collect()).collect(),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Answer {
    query: String,
    results: Vec<Rows>,
    revealed: Vec<String>,
    /// What else decides a function's value, in words.
    remarks: Vec<String>,
}

impl Answer {
    pub fn of(answer: &hs_table::Answer) -> Answer {
        let mut remarks = Vec::new();
        let (query, results) = match answer {
            hs_table::Answer::Rows(it) => {
                (it.query.clone(), vec![Rows::new(&it.query, &it.header, &it.rows)])
            }
            hs_table::Answer::Report(report) => {
                let sections = report.answers.iter();
                let results = sections.map(|it| Rows::new(&it.query, &it.header, &it.rows));
                (report.query.clone(), results.collect())
            }
            hs_table::Answer::Figure(figure) => {
                remarks.extend(figure.weights.iter().map(|weights| {
                    let (count, zeros, digest) = (weights.count, weights.zeros, weights.digest);
                    format!("it has {count} weights ({zeros} zero), with digest {digest}")
                }));
                if figure.nulls != Some(0) {
                    remarks.push("any rows with a NULL are not counted".into());
                }
                let asked = format!("{} of {}", figure.function, figure.columns.join(", "));
                let value = vec![Cell::Number(figure.value.clone())];
                let result = Rows::new(&asked, slice::from_ref(&figure.function), &[value]);
                (asked, vec![result])
            }
        };
        Answer { query, results, revealed: answer.revealed().to_vec(), remarks }
    }
}
