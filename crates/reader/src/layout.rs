//! Where a table's data starts, what its columns are called and how wide it is.

use crate::amount::is_amount;
use crate::error::{Error, Looks};
use crate::header::{Sample, usual_width};
use crate::missing::Markers;
use crate::moment::usual_forms;
use crate::request::Request;
use crate::row::Row;

pub struct Layout {
    pub header: Option<Row>,
    /// Rows above this line are titles or the header.
    pub first_data_line: usize,
    /// The number of cells that most rows of data have.
    pub width: usize,
    /// The number of columns, without empty ones at the end.
    columns: usize,
    /// The first rows of data.
    data: Vec<Row>,
}

impl Layout {
    pub fn detect(rows: &[Row], request: &Request, markers: &Markers) -> Result<Layout, Error> {
        let options = &request.options;
        let rows = if options.row_names { &with_corner(rows) } else { rows };
        let sample = Sample::new(rows, markers);
        let header = if options.no_header {
            None
        } else if let Some(named) = sample.header_with_names(request) {
            Some(named)
        } else if request.all {
            sample.header_of_all(request)?
        } else {
            sample.header_by_shape(request)?
        };
        // Without a header, only a row that cannot be data passes for a title.
        let is_data = |row: &Row| row.width() >= sample.width || sample.looks_like_data(row);
        let start = header.map_or_else(|| rows.iter().position(is_data).unwrap_or(0), |at| at + 1);
        if header.is_some() && !options.header {
            sample.check_end_of_header(start)?;
        }
        let width = match header {
            // Rows with nothing in any cell are not sampled, and may be all that follows.
            Some(at) if start == rows.len() => rows[at].width(),
            Some(_) => usual_width(&rows[start..]),
            None => sample.width,
        };
        let header = header.map(|at| rows[at].clone());
        let widest = rows[start..].iter().chain(&header).map(Row::used_width).max().unwrap_or(1);
        Ok(Layout {
            first_data_line: header.as_ref().map_or_else(|| rows[start].line, |row| row.line + 1),
            columns: widest.min(header.as_ref().map_or(width, Row::width)).max(1),
            header,
            width,
            data: rows[start..].to_vec(),
        })
    }

    /// A column without a name is called by its number.
    pub fn name(&self, index: usize) -> String {
        match self.header.as_ref().map_or("", |row| row.cell(index)) {
            "" => format!("column {}", index + 1),
            name => name.to_owned(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.columns).map(|index| self.name(index)).collect()
    }

    /// Whether the first row of data is on this line, and has no number.
    pub fn may_be_units(&self, line: usize) -> bool {
        self.data.first().is_some_and(|row| row.line == line && !row.has_number())
    }

    pub fn looks(&self, column: usize, markers: &Markers) -> Looks {
        let cells = self.data.iter().map(|row| row.cell(column));
        let cells: Vec<_> = cells.filter(|cell| !markers.has_word(cell)).collect();
        let most =
            |are: fn(&str) -> bool| 2 * cells.iter().filter(|it| are(it)).count() >= cells.len();
        if most(is_amount) {
            Looks::Numbers
        } else if most(|cell| !usual_forms(cell).is_empty()) {
            Looks::Dates
        } else {
            Looks::Labels
        }
    }

    /// A row of another width may have its cells under the wrong names.
    pub fn check_width(&self, row: &Row, short_rows: bool) -> Result<(), Error> {
        let (line, cells) = (row.line, row.width());
        let expected = self.header.as_ref().map_or(self.width, Row::width);
        if cells == expected || (cells < expected && short_rows) {
            return Ok(());
        }
        let named = self.header.as_ref().map_or(self.width, Row::used_width);
        let only_padding_differs =
            cells == self.width && (row.used_width()..=cells).contains(&named);
        if only_padding_differs {
            Ok(())
        } else if row.may_have_escapes {
            Err(Error::EscapedQuote { line })
        } else if cells == self.width && cells == expected + 1 {
            Err(Error::ShortHeader { line, cells })
        } else {
            Err(Error::Width { line, cells, expected })
        }
    }
}

/// The rows, with an empty cell above the row names where the header lacks one.
fn with_corner(rows: &[Row]) -> Vec<Row> {
    // A header of numbers must not count towards the width of the data.
    let width = usual_width(&rows[rows.len().min(2) - 1..]);
    let mut rows = rows.to_vec();
    let above = rows.iter_mut().take_while(|row| row.width() < width);
    if let Some(header) = above.filter(|row| row.width() + 1 == width).last() {
        header.indent();
    }
    rows
}
