//! A column's cells as days, seconds or microseconds since 1970.
//!
//! The first cell gives the forms that the column may have. Every cell is read in each of them, and
//! a form that fails is dropped. So `04/03/2024` is in March if `15/02/2024` comes after it.

use hs_text::quoted;

use super::Cells;
use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::moment::{self, DAY, FRACTION, Form, SECOND};
use crate::table::{Column, Kind, Table};

pub struct Dates<'a> {
    /// The formats that the user gave.
    given: &'a [String],
    /// Each form that fits all cells so far, with the microseconds that it gives.
    readings: Vec<(Form, Vec<i64>)>,
    /// The first cell that is not missing, and its line.
    first: Option<(String, usize)>,
    rows: usize,
    has_times: bool,
    has_fractions: bool,
    /// As `has_fractions`, but a skipped row counts too.
    needs_fraction: bool,
    has_offsets: Option<bool>,
}

impl<'a> Dates<'a> {
    pub fn new(given: &'a [String]) -> Dates<'a> {
        Dates {
            given,
            readings: Vec::new(),
            first: None,
            rows: 0,
            has_times: false,
            has_fractions: false,
            needs_fraction: false,
            has_offsets: None,
        }
    }

    fn start(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        let given = self.given.iter().cloned().map(Form::Format);
        let mut forms: Vec<_> = given.filter(|form| form.fits(cell)).collect();
        if forms.is_empty() {
            forms = moment::usual_forms(cell);
        }
        self.readings = forms.into_iter().map(|form| (form, vec![0; self.rows])).collect();
        self.first = Some((cell.to_owned(), line));
        if self.readings.is_empty() { Err(moment::why_not(cell)) } else { Ok(()) }
    }

    /// Whether a format that fits the whole column may be used without the user's word. Two digits
    /// leave the century open, and an order that the user gave is not overruled.
    fn is_sure(&self, format: &String) -> bool {
        let has_an_order = format.contains("%m") && !format.starts_with("%Y");
        let is_open = format.contains("%y") || (has_an_order && !self.given.is_empty());
        self.given.contains(format) || !is_open
    }
}

impl Cells for Dates<'_> {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        Ok(markers.has_word(cell))
    }

    fn check(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        // The cell counts against the forms that it does not fit, and leaves no other trace.
        let had = (self.has_times, self.has_fractions);
        self.push(cell, line)?;
        (self.has_times, self.has_fractions) = had;
        self.rows -= 1;
        self.readings.iter_mut().for_each(|(_, times)| times.truncate(self.rows));
        Ok(())
    }

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        if self.first.is_none() {
            self.start(cell, line)?;
        }
        let other_line = self.first.as_ref().map_or(line, |(_, line)| *line);
        for (form, times) in &mut self.readings {
            let Some(moment) = form.read(cell)? else { continue };
            if *self.has_offsets.get_or_insert(moment.has_offset) != moment.has_offset {
                return Err(Fault::MixedOffsets { other_line });
            }
            self.has_times |= moment.has_time;
            self.has_fractions |= moment.has_fraction;
            self.needs_fraction |= moment.has_fraction;
            times.push(moment.microseconds);
        }
        self.rows += 1;
        self.readings.retain(|(_, times)| times.len() == self.rows);
        if self.readings.is_empty() { Err(Fault::OtherDateForm { other_line }) } else { Ok(()) }
    }

    fn push_null(&mut self) {
        self.rows += 1;
        self.readings.iter_mut().for_each(|(_, times)| times.push(0));
    }

    fn finish(mut self: Box<Self>, column: &mut Column, table: &mut Table) -> Result<(), Error> {
        let formats = self.readings.iter().filter_map(|(form, _)| match form {
            Form::Iso => None,
            Form::Format(format) if self.given.contains(format) || self.needs_fraction => {
                Some(format.clone())
            }
            Form::Format(format) => Some(format.replace(FRACTION, "")),
        });
        let formats: Vec<_> = formats.collect();
        let agree = self.readings.windows(2).all(|pair| pair[0].1 == pair[1].1);
        let is_settled = agree && formats.iter().all(|format| self.is_sure(format));
        if let Some((text, line)) = self.first.as_ref().filter(|_| !is_settled) {
            return Err(Fault::DateInDoubt { formats }.at(*line, &column.name, text));
        }

        let name = quoted(&column.name);
        if let Some(format) = formats.first().filter(|format| !self.given.contains(format)) {
            table.notes.push(format!("the dates in column {name} were read as {format}"));
        }
        column.values = self.readings.pop().map_or(vec![0; self.rows], |(_, times)| times);
        settle_unit(column, self.has_times);
        if self.has_offsets == Some(true) {
            table.notes.push(note_on_utc(column));
        }
        column.written_places = if self.has_fractions { SECOND.ilog10() } else { 0 };
        Ok(())
    }
}

/// Takes a column from microseconds to days, or to the coarsest unit of time that holds it.
pub fn settle_unit(column: &mut Column, has_times: bool) {
    let (kind, unit) = if !has_times {
        (Kind::Date, DAY)
    } else if column.values.iter().all(|value| value % SECOND == 0) {
        (Kind::DateTime, SECOND)
    } else {
        (Kind::FineDateTime, 1)
    };
    column.kind = kind;
    column.values.iter_mut().for_each(|value| *value /= unit);
}

pub fn note_on_utc(column: &Column) -> String {
    format!("the times in column {} were converted to UTC", quoted(&column.name))
}
