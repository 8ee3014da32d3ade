//! A column's cells as places in a sorted list of labels.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::Cells;
use crate::error::{Error, Fault};
use crate::limits::{MAX_LABEL_BYTES, MAX_LABELS};
use crate::missing::{self, Markers};
use crate::options::Options;
use crate::table::{Column, Kind, Table};
use crate::text::has_bad_byte;

/// Ways to say "the same as above".
const DITTO_MARKS: [&str; 7] = ["\"", "''", "”", "“", "„", "〃", "ditto"];
/// They look like a space, which is what a query would have in their place.
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// The label that a cell with this text has: in NFC, and with a plain space for a no-break one.
pub fn label_of(text: &str) -> String {
    text.replace(NO_BREAK_SPACES, " ").nfc().collect()
}

pub struct Labels<'a> {
    options: &'a Options,
    are_public: bool,
    /// Each label in NFC, and how many others came before it.
    arrivals: HashMap<String, u32>,
    /// The arrival of each row's label.
    rows: Vec<u32>,
}

impl<'a> Labels<'a> {
    pub fn new(options: &'a Options, are_public: bool) -> Labels<'a> {
        Labels { options, are_public, arrivals: HashMap::new(), rows: Vec::new() }
    }

    /// Takes a label as it is, with no doubt about what it may stand for.
    #[cfg(feature = "arrow")]
    pub fn push_certain(&mut self, label: &str) -> Result<(), Fault> {
        self.push_checked(label, |_, _| Ok(()))
    }

    /// `check` sees each label once.
    fn push_checked(&mut self, cell: &str, check: Check) -> Result<(), Fault> {
        let arrival = match self.arrivals.get(cell) {
            Some(&known) => known,
            None => self.admit(cell, check)?,
        };
        self.rows.push(arrival);
        Ok(())
    }

    /// For a cell that is not known as it is spelled.
    fn admit(&mut self, cell: &str, check: Check) -> Result<u32, Fault> {
        let label = label_of(cell);
        if let Some(&arrival) = self.arrivals.get(&label) {
            return Ok(arrival);
        }
        if label.len() > MAX_LABEL_BYTES {
            return Err(Fault::LabelTooLong);
        }
        check(cell, self.options)?;
        if self.are_public && self.arrivals.len() == MAX_LABELS {
            return Err(Fault::TooManyLabels);
        }
        let arrival = u32::try_from(self.arrivals.len()).map_err(|_| Fault::TooManyLabels)?;
        self.arrivals.insert(label, arrival);
        Ok(arrival)
    }
}

type Check = fn(&str, &Options) -> Result<(), Fault>;

/// Stops at a cell that may not be the label that it spells.
fn check_meaning(cell: &str, options: &Options) -> Result<(), Fault> {
    // Labels that lost different characters would merge.
    if has_bad_byte(cell) {
        Err(Fault::Undecodable)
    } else if missing::may_be_meant_by(cell) && !options.is_literal(cell) {
        Err(Fault::MayBeMissing)
    } else if DITTO_MARKS.contains(&cell) && !options.is_literal(cell) {
        Err(Fault::MayBeDitto)
    } else {
        Ok(())
    }
}

impl Cells for Labels<'_> {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        Ok(markers.has_label(cell))
    }

    fn check(&mut self, _: &str, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn push(&mut self, cell: &str, _: usize) -> Result<(), Fault> {
        self.push_checked(cell, check_meaning)
    }

    fn push_null(&mut self) {
        self.rows.push(0);
    }

    fn finish(self: Box<Self>, column: &mut Column, _: &mut Table) -> Result<(), Error> {
        // The order of UTF-8 bytes is the order of code points.
        let mut sorted: Vec<_> = self.arrivals.into_iter().collect();
        sorted.sort_unstable();
        // A column of NULLs alone has no label, and its rows still look one up.
        let mut places = vec![0; sorted.len().max(1)];
        for (place, (_, arrival)) in (0..).zip(&sorted) {
            places[*arrival as usize] = place;
        }
        column.values = self.rows.iter().map(|arrival| places[*arrival as usize]).collect();
        column.nulls.iter().for_each(|row| column.values[*row] = 0);
        column.has_public_labels = self.are_public;
        column.kind = Kind::Category(sorted.into_iter().map(|(label, _)| label).collect());
        Ok(())
    }
}
