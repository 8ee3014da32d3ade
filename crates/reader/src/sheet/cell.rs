//! A sheet's cell, spelled out.

use crate::typed::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Text, or a value that is spelled beyond doubt, such as a date in ISO 8601.
    Text,
    /// A number whose point, if it has one, starts a fraction.
    Number,
    FormulaError,
    NoResult,
}

pub struct Cell {
    pub holds: Holds,
    pub text: String,
}

/// What a number's format says about its meaning. The places that it shows say nothing.
#[derive(Clone, Copy, Default)]
pub enum Shown {
    #[default]
    Plain,
    Percent,
    /// With zeros before it up to so many digits, as a postal code is.
    Padded(usize),
}

impl Cell {
    pub fn text(text: impl ToString) -> Cell {
        Cell { holds: Holds::Text, text: text.to_string() }
    }

    pub fn number(value: Value, shown: Shown) -> Cell {
        let text = match (value, shown) {
            (Value::Number(number, _), Shown::Percent) => format!("{}%", number.hundredfold()),
            (Value::Number(number, 0), Shown::Padded(digits)) => match number.scaled(0) {
                Some(code @ 0..) => format!("{code:0digits$}"),
                _ => number.to_string(),
            },
            _ => value.to_string(),
        };
        Cell { holds: Holds::Number, text }
    }

    pub fn error(text: impl ToString) -> Cell {
        Cell { holds: Holds::FormulaError, text: text.to_string() }
    }

    pub fn without_result() -> Cell {
        Cell { holds: Holds::NoResult, text: "=...".into() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }
}
