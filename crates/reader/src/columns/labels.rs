//! A column's cells as places in a sorted list of labels.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::cells::{Cells, Context};
use crate::error::{Error, Fault};
use crate::limits::{MAX_LABEL_BYTES, MAX_LABELS};
use crate::missing::{self, Markers};
use crate::note::Note;
use crate::table::{Column, Kind};

#[derive(Default)]
pub struct Labels {
    /// Each label in NFC, and how many others came before it.
    arrivals: HashMap<String, u16>,
    /// The arrival of each row's label.
    rows: Vec<u16>,
    /// The first label such as `NA`, and its line.
    doubtful: Option<(usize, String)>,
}

impl Labels {
    /// For a cell that is not known as it is spelled.
    fn admit(&mut self, cell: &str, line: usize) -> Result<u16, Fault> {
        let label: String = cell.nfc().collect();
        if let Some(&arrival) = self.arrivals.get(&label) {
            return Ok(arrival);
        }
        if label.len() > MAX_LABEL_BYTES {
            return Err(Fault::LabelTooLong);
        }
        // Labels that lost different characters would merge.
        if label.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::Undecodable);
        }
        if self.arrivals.len() == MAX_LABELS {
            return Err(Fault::TooManyLabels);
        }
        if self.doubtful.is_none() && missing::is_usual(&label) {
            self.doubtful = Some((line, label.clone()));
        }
        let arrival = u16::try_from(self.arrivals.len()).expect("the limit is 2^16");
        self.arrivals.insert(label, arrival);
        Ok(arrival)
    }
}

impl Cells for Labels {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        Ok(markers.has_label(cell))
    }

    fn check(&self, _: &str) -> Result<(), Fault> {
        Ok(())
    }

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault> {
        let arrival = match self.arrivals.get(cell) {
            Some(&known) => known,
            None => self.admit(cell, line)?,
        };
        self.rows.push(arrival);
        Ok(())
    }

    fn push_null(&mut self) {
        self.rows.push(0);
    }

    fn finish(self: Box<Self>, context: &mut Context) -> Result<Column, Error> {
        // The order of UTF-8 bytes is the order of code points.
        let mut sorted: Vec<_> = self.arrivals.into_iter().collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        for (place, (_, arrival)) in (0..).zip(&sorted) {
            places[usize::from(*arrival)] = place;
        }
        let mut values = vec![0; self.rows.len()];
        for row in context.present_rows() {
            values[row] = places[usize::from(self.rows[row])];
        }
        if let Some((line, text)) = self.doubtful {
            let column = context.name.to_owned();
            context.notes.push(Note::LabelMayBeMissing { line, column, text });
        }
        let kind = Kind::Category(sorted.into_iter().map(|(label, _)| label).collect());
        Ok(Column { kind, ..Column::new(context.name, 0, values) })
    }
}
