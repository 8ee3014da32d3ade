//! What the asker wanted.

use std::fmt;

use hs_query::Number;
use hs_sql::Cell;
use hs_text::quoted;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::function::WeightsSummary;
use crate::manifest::Manifest;

/// The answer to a [`Question`](crate::Question). It serialises to the members that
/// `hs verify --json` prints of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// That of a function.
    Figure(Box<Figure>),
    /// That of a query.
    Rows(Rows),
    /// That of a query with several statements.
    Report(Report),
}

/// A function's value, and what it was taken of. It prints as `mean(grade) = 82.875`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// The exact result.
    pub value: Number,
    /// The function's name or text.
    pub function: String,
    /// The columns that it read, in its order.
    pub columns: Vec<String>,
    /// The weights that it read. They decide the result as much as the data does.
    pub weights: Option<WeightsSummary>,
    /// The rows that it left out for a NULL in one of those columns, unless the proof hides that.
    pub nulls: Option<usize>,
    /// In words, what the proof shows beyond this value and the table's manifest.
    pub revealed: Vec<String>,
}

/// The result of a query.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rows {
    /// The query that was answered, on one line and without comments.
    pub query: String,
    /// The name of each output.
    pub header: Vec<String>,
    /// A cell for each output, in each row.
    pub rows: Vec<Vec<Cell>>,
    /// In words, what the proof shows beyond these rows and the tables' manifests.
    pub revealed: Vec<String>,
}

/// The results of several statements, which one proof shows together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// All the statements, on one line and without comments.
    pub query: String,
    /// The result of each, in order.
    pub answers: Vec<Section>,
    /// In words, what the proof shows beyond these results and the tables' manifests.
    pub revealed: Vec<String>,
}

/// The result of one statement of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// The statement.
    pub query: String,
    /// The name of each output.
    pub header: Vec<String>,
    /// A cell for each output, in each row.
    pub rows: Vec<Vec<Cell>>,
}

impl Answer {
    /// A function's exact value.
    pub fn value(&self) -> Option<&Number> {
        if let Answer::Figure(figure) = self { Some(&figure.value) } else { None }
    }

    /// The rows of a query with one statement.
    pub fn rows(&self) -> Option<&[Vec<Cell>]> {
        if let Answer::Rows(rows) = self { Some(&rows.rows) } else { None }
    }

    /// The header and the rows of each statement of a query, whether it has one or several. A
    /// function has none.
    pub fn results(&self) -> Vec<(&[String], &[Vec<Cell>])> {
        match self {
            Answer::Figure(_) => Vec::new(),
            Answer::Rows(Rows { header, rows, .. }) => vec![(header, rows)],
            Answer::Report(Report { answers, .. }) => {
                answers.iter().map(|section| (&section.header[..], &section.rows[..])).collect()
            }
        }
    }

    /// In words, what the proof shows beyond the answer and the tables' manifests.
    pub fn revealed(&self) -> &[String] {
        match self {
            Answer::Figure(figure) => &figure.revealed,
            Answer::Rows(rows) => &rows.revealed,
            Answer::Report(report) => &report.revealed,
        }
    }

    pub(crate) fn revealed_mut(&mut self) -> &mut Vec<String> {
        match self {
            Answer::Figure(figure) => &mut figure.revealed,
            Answer::Rows(rows) => &mut rows.revealed,
            Answer::Report(report) => &mut report.revealed,
        }
    }

    /// The answer as a proof about `tables` under such a scheme gives it. One that does not hide
    /// shows more.
    pub(crate) fn under(mut self, privacy: Privacy, tables: &[Manifest]) -> Answer {
        let revealed = self.revealed_mut();
        match privacy {
            Privacy::Hiding => {
                for old in tables.iter().filter(|table| table.name_use.is_none()) {
                    let name = if tables.len() > 1 { quoted(&old.dataset) } else { "the table".into() };
                    revealed.push(format!(
                        "each column's labels, rough size and whether it has a NULL, as {name} was \
                         signed in format version 1"
                    ));
                }
            }
            Privacy::Testable => revealed.push(
                "the sums behind it and more, as the scheme hides nothing: a guess of the table can be tested".into(),
            ),
            Privacy::Public if tables.len() > 1 => *revealed = vec!["the whole of each table".into()],
            Privacy::Public => *revealed = vec!["the whole table".into()],
        }
        self
    }
}

/// What a scheme's proofs do with the table.
#[derive(Clone, Copy, Debug)]
pub enum Privacy {
    Hiding,
    Testable,
    /// They hold it.
    Public,
}

/// A figure as `mean(grade) = 82.875`, or rows as lines of cells with tabs between them, and an empty
/// line between two statements. Text from the table is [made safe](hs_text::safe).
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Answer::Figure(figure) = self {
            return f.write_str(&hs_text::safe(&figure.to_string()));
        }
        let text = |cell: &Cell| hs_text::safe(&cell.to_string());
        let line = |row: &Vec<Cell>| row.iter().map(text).collect::<Vec<_>>().join("\t");
        let lines = |rows: &[Vec<Cell>]| rows.iter().map(line).collect::<Vec<_>>().join("\n");
        let results: Vec<_> = self.results().into_iter().map(|(_, rows)| lines(rows)).collect();
        f.write_str(&results.join("\n\n"))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Figure { value, function, .. } = self;
        let columns = self.columns.join(", ");
        match function.contains(['(', '[']) {
            true => write!(f, "{function} on {columns} = {value}")?,
            false => write!(f, "{function}({columns}) = {value}")?,
        }
        f.write_str(if value.is_rounded() { " (rounded)" } else { "" })
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_map(None)?;
        members.serialize_entry("function", &self.function)?;
        members.serialize_entry("arguments", &self.columns)?;
        members.serialize_entry("value", &self.value.padded())?;
        members.serialize_entry("rounded", &self.value.is_rounded())?;
        if let Some(exact) = self.value.fraction() {
            members.serialize_entry("exact", &exact)?;
        }
        if let Some(weights) = &self.weights {
            members.serialize_entry("weights", weights)?;
        }
        members.serialize_entry("null_rows", &self.nulls)?;
        members.serialize_entry("revealed", &self.revealed)?;
        members.end()
    }
}
