//! The ways in which a cell says that there is no value.

use hs_text::quoted;

use crate::amount::Amount;
use crate::error::{Error, Fault};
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

/// Whether a label may stand for a missing value. `NONE` is one choice among others in capitals, as
/// in TPC-H: the programs that write the word for no value spell it `None` or `none`.
pub fn may_be_meant_by(label: &str) -> bool {
    is_usual(label) && label != "NONE"
}

/// The markers that the user gave.
pub struct Markers<'a> {
    options: &'a Options,
    numbers: Vec<Decimal>,
}

impl<'a> Markers<'a> {
    pub fn new(options: &'a Options) -> Result<Markers<'a>, Error> {
        let marks = [options.decimal.unwrap_or(Mark::Point), Mark::Point, Mark::Comma];
        let value = |word: &String| marks.iter().find_map(|it| Amount::of(word.trim()).value(*it));
        let numbers: Vec<_> = options.missing_values.iter().filter_map(value).collect();
        for word in &options.literals {
            let is_number = value(word).is_some_and(|number| numbers.contains(&number));
            if is_number || options.missing_values.contains(word) {
                let both = format!("{} is said both to be missing and to be data", quoted(word));
                return Err(Error::BadOption(both));
            }
        }
        Ok(Markers { options, numbers })
    }

    /// Whether a label is missing: it is empty, or one of the user's markers.
    pub fn has_label(&self, cell: &str) -> bool {
        cell.is_empty() || self.declares(cell)
    }

    /// Whether the cell is spelled as one of the user's markers.
    pub fn declares(&self, cell: &str) -> bool {
        let is_marker = |word: &String| cell.eq_ignore_ascii_case(word.trim());
        self.options.missing_values.iter().any(is_marker) && !self.options.is_literal(cell)
    }

    /// Whether the number is one of the user's markers.
    pub fn declares_number(&self, number: Decimal) -> bool {
        self.numbers.contains(&number)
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
        let matches = |mark| amount.value(mark).is_some_and(|value| self.declares_number(value));
        if let Some(mark) = self.options.decimal {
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
