//! What the asker wanted.

use std::fmt;

use hs_query::Number;
use hs_sql::Cell;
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
    /// In words, what the proof shows beyond these rows and the table's manifest.
    pub revealed: Vec<String>,
}

impl Answer {
    /// A function's exact value.
    pub fn value(&self) -> Option<&Number> {
        if let Answer::Figure(figure) = self { Some(&figure.value) } else { None }
    }

    /// A query's rows.
    pub fn rows(&self) -> Option<&[Vec<Cell>]> {
        if let Answer::Rows(rows) = self { Some(&rows.rows) } else { None }
    }

    /// In words, what the proof shows beyond the answer and the table's manifest.
    pub fn revealed(&self) -> &[String] {
        match self {
            Answer::Figure(figure) => &figure.revealed,
            Answer::Rows(rows) => &rows.revealed,
        }
    }

    /// The answer as a proof about `table` under such a scheme gives it. One that does not hide
    /// shows more.
    pub(crate) fn under(mut self, privacy: Privacy, table: &Manifest) -> Answer {
        let revealed = match &mut self {
            Answer::Figure(figure) => &mut figure.revealed,
            Answer::Rows(rows) => &mut rows.revealed,
        };
        match privacy {
            Privacy::Hiding if table.name_use.is_none() => revealed.push(
                "each column's labels, rough size and whether it has a NULL, as the table was \
                 signed in format version 1"
                    .into(),
            ),
            Privacy::Hiding => {}
            Privacy::Testable => revealed.push(
                "the sums behind it and more, as the scheme hides nothing: a guess of the table can be tested".into(),
            ),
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

/// A figure as `mean(grade) = 82.875`, or rows as lines of cells with tabs between them. Text from
/// the table is [made safe](hs_text::safe).
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows = match self {
            Answer::Figure(figure) => return f.write_str(&hs_text::safe(&figure.to_string())),
            Answer::Rows(Rows { rows, .. }) => rows,
        };
        let text = |cell: &Cell| hs_text::safe(&cell.to_string());
        let line = |row: &Vec<Cell>| row.iter().map(text).collect::<Vec<_>>().join("\t");
        f.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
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
