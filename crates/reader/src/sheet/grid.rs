//! The filled cells of a sheet, and the rows that they make.
//!
//! A small file can put one cell in a far corner, or repeat one a billion times. So the cells are
//! kept as the file has them, and the sheet is measured before any row is written out.

use std::ops::Range;

use super::cell::{Cell, Holds};
use crate::amount::Amount;
use crate::error::{Error, Fault};
use crate::files::guard::damaged;
use crate::limits::MAX_ROW_BYTES;
use crate::number::{Mark, Spelling};
use crate::request::Request;
use crate::row::{Role, Row};

/// As in Excel and LibreOffice.
const MAX_COLUMNS: usize = 16_384;
/// What each cell up to a sheet's corner, filled or not, counts for against the limit on bytes.
const CELL_BYTES: u64 = 8;

/// Rows that are alike. They count from 0, as columns do.
struct Band {
    rows: Range<usize>,
    /// Where its runs are among those of the grid.
    runs: Range<usize>,
    text_bytes: usize,
}

/// Cells side by side that are alike.
struct Run {
    columns: Range<u16>,
    holds: Holds,
    /// Its text starts where that of the run before it ends.
    text_end: usize,
}

pub struct Grid<'a> {
    request: &'a Request,
    bands: Vec<Band>,
    runs: Vec<Run>,
    text: String,
    /// With every repeat written out.
    text_bytes: u64,
    first_column: usize,
    /// For each column, whether it has text such as `1,5` or `1.234`, whose mark is not known.
    has_marked_text: Vec<bool>,
}

impl<'a> Grid<'a> {
    pub fn new(request: &'a Request) -> Grid<'a> {
        Grid {
            request,
            bands: Vec::new(),
            runs: Vec::new(),
            text: String::new(),
            text_bytes: 0,
            first_column: MAX_COLUMNS,
            has_marked_text: Vec::new(),
        }
    }

    /// Puts the cell in each of these rows and columns, which come after all earlier ones.
    pub fn add(
        &mut self,
        rows: Range<usize>,
        columns: Range<usize>,
        cell: &Cell,
    ) -> Result<(), Error> {
        if cell.is_empty() || rows.is_empty() || columns.is_empty() {
            return Ok(());
        }
        let width = columns.end.max(self.has_marked_text.len());
        self.check_extent(rows.end, width)?;
        self.has_marked_text.resize(width, false);
        self.first_column = self.first_column.min(columns.start);
        let spelling = || Amount::of(cell.text.trim()).spelling();
        if cell.holds == Holds::Text && spelling().is_some_and(|it| it != Spelling::Neutral) {
            self.has_marked_text[columns.clone()].fill(true);
        }

        let next_column = self.runs.last().map_or(0, |run| run.columns.end.into());
        let mut band = match self.bands.pop_if(|last| last.rows == rows) {
            Some(band) if columns.start >= next_column => band,
            None if self.bands.last().is_none_or(|last| last.rows.end <= rows.start) => {
                Band { rows, runs: self.runs.len()..self.runs.len(), text_bytes: 0 }
            }
            _ => return Err(damaged("workbook", "its cells are out of order")),
        };
        let bytes = cell.text.len().saturating_mul(columns.len());
        band.text_bytes = band.text_bytes.saturating_add(bytes);
        if band.text_bytes > MAX_ROW_BYTES {
            return Err(too_large(
                band.rows.end,
                columns.end,
                MAX_ROW_BYTES as u64,
                "bytes in a row",
            ));
        }
        self.text_bytes += bytes as u64 * band.rows.len() as u64;
        if self.text_bytes > self.request.limits.bytes {
            return Err(Error::UnpacksTooLarge { most: self.request.limits.bytes });
        }

        self.text.push_str(&cell.text);
        let columns = columns.start as u16..columns.end as u16;
        self.runs.push(Run { columns, holds: cell.holds, text_end: self.text.len() });
        band.runs.end += 1;
        self.bands.push(band);
        Ok(())
    }

    fn check_extent(&self, height: usize, width: usize) -> Result<(), Error> {
        let limits = self.request.limits;
        let most_cells = limits.bytes / CELL_BYTES;
        if width > MAX_COLUMNS {
            Err(too_large(height, width, MAX_COLUMNS as u64, "columns"))
        } else if height > limits.lines {
            Err(too_large(height, width, limits.lines as u64, "rows"))
        } else if (height as u64).saturating_mul(width as u64) > most_cells {
            Err(too_large(height, width, most_cells, "cells"))
        } else {
            Ok(())
        }
    }

    /// For each column of the [`rows`](Self::rows), whether only cells of numbers have a mark.
    pub fn sure_points(&self) -> Vec<bool> {
        self.has_marked_text.iter().skip(self.first_column).map(|has| !has).collect()
    }

    /// A pass over the rows up to the last filled one. They start at the first filled column.
    pub fn rows(&self) -> Rows<'_> {
        let mut blank = Row { role: Role::Empty, ..Row::default() };
        blank.ends.resize(self.has_marked_text.len().saturating_sub(self.first_column), 0);
        Rows { grid: self, bands: &self.bands, line: 0, filled: Row::default(), blank }
    }

    fn write_row(&self, band: &Band, row: &mut Row) {
        row.text.clear();
        row.ends.clear();
        row.failed_formulas.clear();
        let mut start = band.runs.start.checked_sub(1).map_or(0, |last| self.runs[last].text_end);
        for run in &self.runs[band.runs.clone()] {
            let text = &self.text[start..run.text_end];
            start = run.text_end;
            for column in run.columns.clone().map(usize::from) {
                let place = column - self.first_column;
                row.ends.resize(place, row.text.len());
                match run.holds {
                    Holds::Number => self.write_number(text, column, &mut row.text),
                    _ => row.text.push_str(text),
                }
                match run.holds {
                    Holds::FormulaError => row.failed_formulas.push((place, Fault::FormulaError)),
                    Holds::NoResult => row.failed_formulas.push((place, Fault::NoResult)),
                    _ => {}
                }
                row.ends.push(row.text.len());
            }
        }
        row.ends.resize(self.has_marked_text.len() - self.first_column, row.text.len());
    }

    /// Spells a number so that the text beside it cannot change its value.
    fn write_number(&self, number: &str, column: usize, text: &mut String) {
        let amount = Amount::of(number);
        match self.request.options.decimal {
            Some(Mark::Comma) => text.push_str(&number.replace('.', ",")),
            // Beside the text `1.234,5`, the number 1.234 would pass for a thousand times as much.
            None if self.has_marked_text[column]
                && matches!(amount.spelling(), Some(Spelling::Either(_))) =>
            {
                text.extend([amount.figure, "0", amount.unit]);
            }
            _ => text.push_str(number),
        }
    }
}

fn too_large(height: usize, width: usize, most: u64, what: &'static str) -> Error {
    // Columns are called A to Z, then AA to ZZ, and so on.
    let (mut letters, mut rest) = (String::new(), width);
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    Error::SheetTooLarge { corner: format!("{letters}{height}"), most, what }
}

pub struct Rows<'a> {
    grid: &'a Grid<'a>,
    /// Those that have rows still to come.
    bands: &'a [Band],
    line: usize,
    filled: Row,
    blank: Row,
}

impl Rows<'_> {
    pub fn next(&mut self) -> Option<&Row> {
        let (band, later) = self.bands.split_first()?;
        let index = self.line;
        self.line += 1;
        if index < band.rows.start {
            self.blank.line = self.line;
            return Some(&self.blank);
        }
        if index == band.rows.start {
            self.grid.write_row(band, &mut self.filled);
        }
        if self.line == band.rows.end {
            self.bands = later;
        }
        let is_left_out = self.grid.request.options.leaves_out(self.line);
        self.filled.role = if is_left_out { Role::LeftOut } else { Role::Content };
        self.filled.line = self.line;
        Some(&self.filled)
    }
}
