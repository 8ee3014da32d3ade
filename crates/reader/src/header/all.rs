//! Finding the header when every column is read, so that no name and no number need show it.

use std::cmp::Ordering;

use super::Sample;
use crate::all::is_typed;
use crate::error::Error;
use crate::request::Request;
use crate::row::Row;

/// Words that often end the name of a column of text, and are seldom its cells.
const NAMES: &str = "address author brand category city class code color colour comment company \
    country currency customer department description email firstname gender group id key kind \
    label language lastname location name note notes owner phone product region role sex state \
    status street surname tag team text title town type url user username value";

impl<'a> Sample<'a> {
    /// The header of a table in which any column may hold text.
    pub fn header_of_all(&self, request: &Request) -> Result<Option<usize>, Error> {
        let promised = request.options.header || request.options.row_names;
        let full = || self.rows.iter().filter(|row| row.width() >= self.width);
        let has_numbers = |&column: &usize| self.balance(self.is_number, column, full()).is_ge();
        let start = self.rows.iter().position(|row| self.is_full_data(row));
        let Some(start) = start.filter(|_| self.numeric.iter().any(has_numbers)) else {
            return self.header_of_text(promised);
        };
        let header = self.header_by_shape(request)?;

        // A header may name only the columns of text, as above the index of a data frame.
        let names_text = |&at: &usize| {
            let row = &self.rows[at];
            let is_named = |column| self.numeric.contains(&column) || !row.cell(column).is_empty();
            row.width() >= self.width
                && self.numeric.len() < self.width
                && (0..self.width).all(is_named)
        };
        let is_open = header.is_none_or(|at| at == start) && !self.may_be_names(start);
        match start.checked_sub(1).filter(|at| is_open && names_text(at)) {
            Some(above) if promised || self.heads_an_index(above) => Ok(Some(above)),
            Some(above) => Err(self.doubt_at(&self.rows[above], self.first_filled(above))),
            None => Ok(header),
        }
    }

    /// Without numbers, dates or booleans show where the data starts, or else usual names do.
    fn header_of_text(&self, promised: bool) -> Result<Option<usize>, Error> {
        let is_no_title = |row: &Row| 2 * row.filled() > self.width;
        let at = self.rows.iter().position(is_no_title).unwrap_or(0);
        let (row, below) = (&self.rows[at], &self.rows[at + 1..]);
        let is_typed_below = |&column: &usize| self.balance(is_typed, column, below.iter()).is_gt();
        let typed: Vec<_> = (0..self.width).filter(is_typed_below).map(|it| row.cell(it)).collect();

        let is_name = |cell: &&str| !is_typed(cell) && !self.markers.has_word(cell);
        let has_names = match typed.is_empty() {
            true => has_usual_names(row) && !below.first().is_some_and(has_usual_names),
            false => typed.iter().all(is_name),
        };
        // A row with gaps above it may be the true header, or data.
        let is_first = self.rows[..at].iter().all(|above| above.filled() == 1);
        if has_names && is_first {
            Ok(Some(at))
        } else if promised {
            Ok(Some(0))
        } else if !typed.is_empty() && typed.iter().all(|cell| is_typed(cell)) && at == 0 {
            Ok(None)
        } else {
            Err(self.doubt_at(&self.rows[0], self.first_filled(0)))
        }
    }

    /// How a column's cells that pass the test compare in number with the others that are there.
    fn balance(
        &self,
        test: fn(&str) -> bool,
        column: usize,
        rows: impl Iterator<Item = &'a Row>,
    ) -> Ordering {
        let cells = rows.map(|row| row.cell(column)).filter(|cell| !self.markers.has_word(cell));
        let (passing, others): (Vec<_>, Vec<_>) = cells.partition(|cell| test(cell));
        passing.len().cmp(&others.len())
    }

    fn first_filled(&self, at: usize) -> usize {
        self.rows[at].cells().position(|cell| !cell.is_empty()).unwrap_or(0)
    }
}

/// Whether most cells are such as `city`, `First name` or `user_id`. Data has such cells too, as
/// in `Kansas City,Penn State`, so one must be the word alone or follow an underscore.
fn has_usual_names(row: &Row) -> bool {
    let ends_in_name = |cell: &str, separators: &[char]| {
        let last = cell.rsplit(separators).next().unwrap_or(cell);
        NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(last))
    };
    let usual = row.cells().filter(|cell| ends_in_name(cell, &['_', ' '])).count();
    2 * usual > row.filled() && row.cells().any(|cell| ends_in_name(cell, &['_']))
}
