//! One cell of a result.

use std::fmt;

use hs_query::{Number, Value};
use serde::Serialize;

/// One cell of a query's result. It serialises as null, a boolean, or the string that it prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// SQL's NULL.
    Null,
    /// True or false.
    Bool(bool),
    /// An exact number.
    Number(Number),
    /// A label **as it was signed**. Escape it for wherever it is printed.
    Label(String),
    /// A date, or a date and a time, in ISO 8601.
    Date(String),
}

impl Cell {
    /// The text for a table that people read, in which a number is [short](Number::short).
    pub fn short(&self) -> String {
        if let Self::Number(number) = self { number.short() } else { self.to_string() }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            Value::Number(fraction) => Self::Number(fraction.into()),
            Value::Root(square) => Self::Number(Number::root(square)),
            Value::Label(label) => Self::Label(label),
            Value::Date(_) | Value::Timestamp(_) => Self::Date(value.to_string()),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.pad("NULL"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => f.pad(&number.to_string()),
            Self::Label(text) | Self::Date(text) => f.pad(text),
        }
    }
}
