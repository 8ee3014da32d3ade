//! A column's cells as integers with one decimal mark, one unit and one scale.

use super::marks::Evidence;
use super::{Cells, sentinel};
use crate::amount::{Amount, is_amount};
use crate::error::{Error, Fault, Looks};
use crate::limits::MAX_SCALE;
use crate::missing::Markers;
use crate::number::{Decimal, Mark};
use crate::options::{Options, Percent};
use crate::table::{Column, Table};

const NOT_A_NUMBER: Fault = Fault::NotANumber { may_be_units: false, column: Looks::Numbers };

/// The last cell may be the one that shows the mark, so the cells wait as text.
pub struct Numbers<'a> {
    options: &'a Options,
    point_is_usual: bool,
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
    pub fn new(options: &'a Options, point_is_usual: bool) -> Numbers<'a> {
        Numbers {
            options,
            point_is_usual,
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

    fn is_literal(&self, number: Decimal, mark: Mark) -> bool {
        let is_it = |word: &String| {
            [mark, Mark::Point]
                .iter()
                .any(|mark| Amount::of(word.trim()).value(*mark) == Some(number))
        };
        self.options.literals.iter().any(is_it)
    }

    /// Fills in the column's unit, scale and values, or returns a row and its fault.
    fn settle(&self, column: &mut Column, table: &mut Table) -> Result<(), (usize, Fault)> {
        let Options { decimal, percent, round, .. } = *self.options;
        column.unit = self.unit.clone().map(|(unit, _)| unit).filter(|unit| !unit.is_empty());
        let is_percent = column.unit.as_deref() == Some("%");
        if is_percent && percent.is_none() {
            let row = self.texts().position(|text| text.contains('%')).unwrap_or(0);
            return Err((row, Fault::Percentage));
        }
        // Money seldom has three places, so `1.234 €` is always in doubt.
        let point_is_usual = self.point_is_usual && (column.unit.is_none() || is_percent);
        let mark = decimal.map_or_else(|| self.evidence.mark(point_is_usual, &table.lines), Ok)?;

        let written =
            |row: usize, text| Amount::of(text).value(mark).ok_or((row, Fault::WrongMark { mark }));
        let is_fraction = is_percent && percent == Some(Percent::Fraction);
        let worth = |number: Decimal| if is_fraction { number.percent() } else { number };
        let kept = |number| round.map_or(worth(number), |places| worth(number).rounded(places));

        // One pass finds the scale and the runs of nines, and another the values.
        let (mut scale, mut finest, mut suspects) = (0, 0, Vec::new());
        for (row, text) in self.texts().enumerate() {
            let written = written(row, text)?;
            if written.nines() > 1 && !self.is_literal(written, mark) {
                suspects.push((row, written.nines()));
            }
            let number = kept(written);
            let shown = written_places(Amount::of(text).figure, mark) + 2 * u32::from(is_fraction);
            column.written_places =
                column.written_places.max(shown.min(round.unwrap_or(MAX_SCALE)));
            if number.places() > scale {
                (scale, finest) = (number.places(), row);
            }
        }
        if scale > MAX_SCALE {
            return Err((finest, Fault::TooFine));
        }
        (column.scale, table.rounded) = (scale, round);
        column.written_places = column.written_places.clamp(scale, MAX_SCALE);
        column.values.reserve_exact(self.rows);
        for (row, text) in self.texts().enumerate() {
            let number = kept(written(row, text)?);
            let why_not = || match number.rounded(0).scaled(0) {
                None => (row, Fault::TooLarge),
                Some(_) => (row, Fault::TooLargeAtScale { scale, other_line: table.lines[finest] }),
            };
            column.values.push(number.scaled(scale).ok_or_else(why_not)?);
        }
        sentinel::find(column, &suspects).map_or(Ok(()), |row| Err((row, Fault::MayBeMissing)))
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
