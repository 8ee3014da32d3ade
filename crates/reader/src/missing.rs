//! The ways in which a cell says that there is no value.

use crate::amount::Amount;
use crate::error::Fault;
use crate::number::{Decimal, Mark, Spelling};
use crate::options::Options;

const USUAL: [&str; 15] = [
    "", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", "–", "—", ".", "?",
];

/// An empty cell, or one of the usual words for it.
pub fn is_usual(cell: &str) -> bool {
    let may_be = !cell.starts_with(|c: char| c.is_ascii_digit());
    may_be && USUAL.iter().any(|marker| cell.eq_ignore_ascii_case(marker))
}

/// The markers that the user gave.
pub struct Markers {
    words: Vec<String>,
    numbers: Vec<Decimal>,
    decimal: Option<Mark>,
}

impl Markers {
    pub fn new(options: &Options) -> Markers {
        let words: Vec<_> =
            options.missing_values.iter().map(|word| word.trim().to_owned()).collect();
        let marks = [options.decimal.unwrap_or(Mark::Point), Mark::Point, Mark::Comma];
        let value = |word: &String| marks.iter().find_map(|mark| Amount::of(word).value(*mark));
        let numbers = words.iter().filter_map(value).collect();
        Markers { words, numbers, decimal: options.decimal }
    }

    /// Whether a label is missing. `NA` and `None` are labels too, unless the user says otherwise.
    pub fn has_label(&self, cell: &str) -> bool {
        cell.is_empty() || self.words.iter().any(|word| cell.eq_ignore_ascii_case(word))
    }

    /// Whether the cell is spelled as a usual marker or as one of the user's.
    pub fn has_word(&self, cell: &str) -> bool {
        is_usual(cell) || self.has_label(cell)
    }

    /// Whether a cell in a column of numbers is missing: `-9999` also matches `-9999.0`.
    pub fn has_number(&self, cell: &str) -> Result<bool, Fault> {
        if self.has_word(cell) || self.numbers.is_empty() {
            return Ok(self.has_word(cell));
        }
        let amount = Amount::of(cell);
        let matches = |mark| amount.value(mark).is_some_and(|value| self.numbers.contains(&value));
        if let Some(mark) = self.decimal {
            return Ok(matches(mark));
        }
        let matches = matches(Mark::Point) || matches(Mark::Comma);
        match amount.spelling() {
            // `9.999` is the marker 9999 under one mark and a value under the other.
            Some(Spelling::Either(mark)) if matches => Err(Fault::AmbiguousMark { mark }),
            _ => Ok(matches),
        }
    }
}
