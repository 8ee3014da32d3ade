//! A column's cells as days or seconds since 1970.

use super::cells::{Cells, Context};
use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::moment::{DAY, Moment};
use crate::note::Note;
use crate::table::{Column, Kind};

pub struct Dates<'a> {
    /// The format given, until the first cell shows that this column is in ISO 8601 instead.
    format: Option<&'a str>,
    seconds: Vec<i64>,
    has_times: bool,
    /// Whether the first cell has an offset from UTC, and its line.
    first: Option<(bool, usize)>,
}

impl<'a> Dates<'a> {
    pub fn new(format: Option<&'a str>) -> Dates<'a> {
        Dates { format, seconds: Vec::new(), has_times: false, first: None }
    }

    /// The cell, and the format that the rest of the column must then have.
    fn parse(&self, cell: &str) -> Result<(Moment, Option<&'a str>), Fault> {
        let Some(format) = self.format else { return Ok((Moment::from_iso(cell)?, None)) };
        match Moment::from_format(cell, format) {
            Ok(moment) => Ok((moment, self.format)),
            Err(fault) if self.first.is_some() => Err(fault),
            Err(fault) => Ok((Moment::from_iso(cell).or(Err(fault))?, None)),
        }
    }
}

impl Cells for Dates<'_> {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        Ok(markers.has_word(cell))
    }

    fn check(&self, cell: &str) -> Result<(), Fault> {
        self.parse(cell).map(drop)
    }

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        let moment;
        (moment, self.format) = self.parse(cell)?;
        let (has_offset, other_line) = *self.first.get_or_insert((moment.has_offset, line));
        if moment.has_offset != has_offset {
            return Err(Fault::MixedOffsets { other_line });
        }
        self.has_times |= moment.has_time;
        self.seconds.push(moment.seconds);
        Ok(())
    }

    fn push_null(&mut self) {
        self.seconds.push(0);
    }

    fn finish(self: Box<Self>, context: &mut Context) -> Result<Column, Error> {
        let mut values = self.seconds;
        if !self.has_times {
            values.iter_mut().for_each(|value| *value /= DAY);
        }
        if self.first.is_some_and(|(has_offset, _)| has_offset) {
            context.notes.push(Note::Utc { column: context.name.to_owned() });
        }
        let kind = if self.has_times { Kind::DateTime } else { Kind::Date };
        Ok(Column { kind, ..Column::new(context.name, 0, values) })
    }
}
