//! A column's cells as integers with one decimal mark, one unit and one scale.

use super::figures::Figures;
use super::marks::Evidence;
use super::{Cells, Notation};
use crate::amount::{Amount, is_amount};
use crate::error::{Error, Fault, Looks};
use crate::missing::Markers;
use crate::number::Mark;
use crate::options::{Options, Percent};
use crate::table::{Column, Table};

const NOT_A_NUMBER: Fault = Fault::NotANumber { may_be_units: false, column: Looks::Numbers };

/// The last cell may be the one that shows the mark, so the cells wait as text.
pub struct Numbers<'a> {
    options: &'a Options,
    notation: Notation,
    /// Each cell and a [`SEPARATOR`]. NULL is `0`.
    texts: String,
    rows: usize,
    evidence: Evidence,
    /// The sign that the cells carry, which may be none, and the first line with it.
    unit: Option<(String, usize)>,
}

/// No number contains it.
const SEPARATOR: char = ';';

impl<'a> Numbers<'a> {
    pub fn new(options: &'a Options, notation: Notation) -> Numbers<'a> {
        Numbers {
            options,
            notation,
            texts: String::new(),
            rows: 0,
            evidence: Evidence::default(),
            unit: None,
        }
    }

    fn check_unit(&mut self, amount: Amount, line: usize) -> Result<(), Fault> {
        // A bare zero is the same in every unit.
        let is_bare_zero =
            || amount.unit.is_empty() && amount.figure.bytes().all(|byte| b"0.,".contains(&byte));
        match &self.unit {
            Some((unit, _)) if unit == amount.unit => {}
            _ if is_bare_zero() => {}
            Some((unit, other_line)) => {
                return Err(Fault::MixedUnits {
                    other_line: *other_line,
                    other_unit: unit.clone(),
                });
            }
            None => self.unit = Some((amount.unit.to_owned(), line)),
        }
        Ok(())
    }

    fn push_text(&mut self, cell: &str) {
        self.texts.push_str(cell);
        self.texts.push(SEPARATOR);
        self.rows += 1;
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.split_terminator(SEPARATOR)
    }

    /// Fills in the column's unit, scale and values, or returns a row and its fault.
    fn settle(&self, column: &mut Column, table: &mut Table) -> Result<(), (usize, Fault)> {
        let (Notation { mark, point_is_usual, round }, percent) =
            (self.notation, self.options.percent);
        column.unit = self.unit.clone().map(|(unit, _)| unit).filter(|unit| !unit.is_empty());
        let is_percent = column.unit.as_deref() == Some("%");
        if is_percent && percent.is_none() {
            let row = self.texts().position(|text| text.contains('%')).unwrap_or(0);
            return Err((row, Fault::Percentage));
        }
        // Money seldom has three places, so `1.234 €` is always in doubt.
        let point_is_usual = point_is_usual && (column.unit.is_none() || is_percent);
        let mark = mark.map_or_else(|| self.evidence.mark(point_is_usual, &table.lines), Ok)?;

        let is_fraction = is_percent && percent == Some(Percent::Fraction);
        let mut figures = Figures::new(self.options, mark, round);
        for (row, text) in self.texts().enumerate() {
            let amount = Amount::of(text);
            let written = amount.value(mark).ok_or((row, Fault::WrongMark { mark }))?;
            let places = written_places(amount.figure, mark);
            if is_fraction {
                figures.push_percentage(written, places);
            } else {
                figures.push(written, places);
            }
        }
        figures.finish(column, table).map_err(|misfit| (misfit.row, misfit.fault))
    }
}

/// The digits after the mark, unless an exponent follows them.
fn written_places(figure: &str, mark: Mark) -> u32 {
    let fraction = figure.rsplit_once(mark.symbol()).map_or("", |parts| parts.1);
    if fraction.contains(['e', 'E']) {
        0
    } else {
        fraction.bytes().filter(u8::is_ascii_digit).count() as u32
    }
}

impl Cells for Numbers<'_> {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        markers.has_number(cell)
    }

    fn check(&mut self, cell: &str, _: usize) -> Result<(), Fault> {
        if is_amount(cell) { Ok(()) } else { Err(NOT_A_NUMBER) }
    }

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        let amount = Amount::of(cell);
        self.evidence.add(self.rows, amount.figure, amount.spelling().ok_or(NOT_A_NUMBER)?);
        self.check_unit(amount, line)?;
        self.push_text(cell);
        Ok(())
    }

    fn push_null(&mut self) {
        self.push_text("0");
    }

    fn finish(self: Box<Self>, column: &mut Column, table: &mut Table) -> Result<(), Error> {
        self.settle(column, table).map_err(|(row, fault)| {
            fault.at(table.lines[row], &column.name, self.texts().nth(row).unwrap_or_default())
        })
    }
}
