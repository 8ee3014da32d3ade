//! A column's cells as integers with one decimal mark, one unit and one scale.

use super::cells::{Cells, Context};
use super::marks::Evidence;
use super::sentinel;
use crate::amount::{Amount, is_amount, is_percent};
use crate::error::{Error, Fault};
use crate::limits::MAX_SCALE;
use crate::missing::Markers;
use crate::note::Note;
use crate::number::{Decimal, Mark};
use crate::options::Options;
use crate::table::Column;

const NOT_A_NUMBER: Fault = Fault::NotANumber { may_be_units: false };

/// The last cell may be the one that shows the mark, so the cells wait as text.
pub struct Numbers<'a> {
    options: &'a Options,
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
    pub fn new(options: &'a Options) -> Numbers<'a> {
        Numbers {
            options,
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

    fn text(&self, row: usize) -> String {
        self.texts().nth(row).unwrap_or_default().to_owned()
    }

    /// The scale and the values, or a row and its fault.
    fn scale(&self, mark: Mark, context: &mut Context) -> Result<(u32, Vec<i64>), (usize, Fault)> {
        let exact =
            |row: usize, text| Amount::of(text).value(mark).ok_or((row, Fault::WrongMark { mark }));
        let round = |number: Decimal| self.options.round.map_or(number, |to| number.rounded(to));

        let (mut scale, mut finest) = (0, 0);
        for (row, text) in self.texts().enumerate() {
            let exact = exact(row, text)?;
            let number = round(exact);
            if number != exact {
                *context.rounded = self.options.round;
            }
            if number.places() > scale {
                (scale, finest) = (number.places(), row);
            }
        }
        if scale > MAX_SCALE {
            return Err((finest, Fault::TooFine));
        }

        let mut values = Vec::with_capacity(self.rows);
        for (row, text) in self.texts().enumerate() {
            let number = round(exact(row, text)?);
            values.push(number.scaled(scale).ok_or_else(|| match number.rounded(0).scaled(0) {
                None => (row, Fault::TooLarge),
                Some(_) => {
                    (row, Fault::TooLargeAtScale { scale, other_line: context.lines[finest] })
                }
            })?);
        }
        Ok((scale, values))
    }

    /// Whether the column is a bare `0` above cells that mostly have a fraction.
    fn starts_with_lone_zero(&self, mark: Mark) -> bool {
        let mut texts = self.texts();
        self.rows > 1
            && texts.next() == Some("0")
            && 2 * texts.filter(|text| text.contains(mark.symbol())).count() >= self.rows
    }
}

impl Cells for Numbers<'_> {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        markers.has_number(cell)
    }

    fn check(&self, cell: &str) -> Result<(), Fault> {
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

    fn finish(self: Box<Self>, context: &mut Context) -> Result<Column, Error> {
        let (name, lines) = (context.name, context.lines);
        let error = |(row, fault): (usize, Fault)| Error::Cell {
            line: lines[row],
            column: name.to_owned(),
            text: self.text(row),
            fault,
        };
        let unit = self.unit.as_ref().map(|(unit, _)| unit.clone()).filter(|unit| !unit.is_empty());
        // Money seldom has three places, so `1.234 €` is always in doubt.
        let point_is_usual = context.point_is_usual && unit.as_deref().is_none_or(is_percent);
        let mark = match self.options.decimal {
            Some(mark) => mark,
            None => self.evidence.mark(point_is_usual, lines).map_err(error)?,
        };
        let (scale, values) = self.scale(mark, context).map_err(error)?;

        if unit.as_deref().is_some_and(is_percent) {
            context.notes.push(Note::Percent { column: name.to_owned() });
        }
        for row in sentinel::find(&values, scale, context.present_rows()) {
            let (line, column, text) = (lines[row], name.to_owned(), self.text(row));
            context.notes.push(Note::Sentinel { line, column, text });
        }
        let may_be_name = context.first_may_be_name && context.nulls.first() != Some(&0);
        if may_be_name && self.starts_with_lone_zero(mark) {
            context.notes.push(Note::ZeroMayBeName { line: lines[0] });
        }
        Ok(Column { unit, ..Column::new(name, scale, values) })
    }
}
