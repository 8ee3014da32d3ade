//! Telling a header from titles and from data, by the first rows of a table.

mod all;

use crate::amount::is_amount;
use crate::error::Error;
use crate::missing::Markers;
use crate::number::is_number;
use crate::request::Request;
use crate::row::Row;

/// The first rows of a table, and which columns hold numbers there.
pub struct Sample<'a> {
    rows: &'a [Row],
    markers: &'a Markers<'a>,
    /// The number of cells that most rows of data have.
    pub width: usize,
    numeric: Vec<usize>,
    /// `25%` and `(1)` are also names, so they count only in a table without plain numbers.
    is_number: fn(&str) -> bool,
}

/// The commonest width among rows with a number, or among all if none has one.
pub fn usual_width(rows: &[Row]) -> usize {
    let any_number = rows.iter().any(Row::has_number);
    let counted = rows.iter().filter(|row| !any_number || row.has_number());
    let widths: Vec<usize> = counted.map(Row::width).collect();
    let frequency = |width: &usize| widths.iter().filter(|other| *other == width).count();
    widths.iter().copied().max_by_key(frequency).unwrap_or(1)
}

impl<'a> Sample<'a> {
    pub fn new(rows: &'a [Row], markers: &'a Markers<'a>) -> Sample<'a> {
        let plain = Sample::counting(is_number, rows, markers);
        if plain.numeric.is_empty() { Sample::counting(is_amount, rows, markers) } else { plain }
    }

    fn counting(
        is_number: fn(&str) -> bool,
        rows: &'a [Row],
        markers: &'a Markers<'a>,
    ) -> Sample<'a> {
        let width = usual_width(rows);
        let is_data = |row: &&Row| row.width() == width && row.cells().any(is_number);
        let body: Vec<_> = rows.iter().filter(is_data).collect();
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|row| row.cell(column));
            let cells = cells.filter(|cell| is_number(cell) || !markers.has_word(cell));
            let numbers = cells.clone().filter(|cell| is_number(cell)).count();
            numbers > 0 && 2 * numbers >= cells.count()
        };
        Sample { rows, markers, width, numeric: (0..width).filter(is_numeric).collect(), is_number }
    }

    /// Neither a number nor a missing value.
    fn is_word(&self, cell: &str) -> bool {
        !(self.is_number)(cell) && !self.markers.has_word(cell)
    }

    /// The row's cells in the columns that hold numbers.
    fn numeric_cells(&self, row: &'a Row) -> impl Iterator<Item = &'a str> + Clone {
        self.numeric.iter().map(|&column| row.cell(column))
    }

    pub fn looks_like_data(&self, row: &'a Row) -> bool {
        self.numeric_cells(row).any(self.is_number)
    }

    fn is_full_data(&self, row: &'a Row) -> bool {
        self.looks_like_data(row) && row.width() >= self.width
    }

    /// The row that holds the names asked for. A title may repeat one, so the header is the last
    /// such row above the numbers. A row below the start of the data is not a header.
    pub fn header_with_names(&self, request: &Request) -> Option<usize> {
        let named = request.selectors().filter(|column| column.number(self.width).is_none());
        let named: Vec<_> = named.collect();
        // Labels may equal their column's name, so there other columns must show where data starts.
        let is_data_beside_labels = |row| request.has_no_numbers() && self.looks_like_data(row);
        let (mut header, mut columns) = (None, Vec::new());
        for (at, row) in self.rows.iter().enumerate() {
            let ends_search = header.is_some_and(|header: usize| {
                let is_all_text = request.has_no_numbers() && self.numeric.is_empty();
                columns.iter().any(|&column| is_amount(row.cell(column)))
                    || is_data_beside_labels(row)
                    || (is_all_text && self.rows[header].filled() >= row.filled())
            });
            if ends_search {
                break;
            }
            let cells: Vec<_> = row.cells().collect();
            let found = named.iter().map(|name| name.matches(&cells).first().copied());
            if let Some(found) = found.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
                let has_data_above = self.rows[..at].iter().any(|above| {
                    let has_numbers = found.iter().all(|&at| (self.is_number)(above.cell(at)));
                    above.filled() >= row.filled() && (has_numbers || is_data_beside_labels(above))
                });
                if !has_data_above {
                    (header, columns) = (Some(at), found);
                }
            }
        }
        header
    }

    /// The fullest row above the numbers that has words over them.
    pub fn header_by_shape(&self, request: &Request) -> Result<Option<usize>, Error> {
        let promised = request.options.header || request.options.row_names;
        let Some(start) = self.rows.iter().position(|row| self.is_full_data(row)) else {
            // Nothing tells a first label from a name.
            let in_doubt = request.has_no_numbers() && !promised;
            return if in_doubt { Err(self.doubt(&self.rows[0])) } else { Ok(Some(0)) };
        };
        if self.heads_an_index(start) {
            return Ok(Some(start));
        }
        let has_names = |row: &'a Row| {
            let names = self.numeric_cells(row).filter(|cell| self.is_word(cell));
            let spans = row.width() >= self.rows[start].used_width() || row.filled() > 1;
            spans && !self.looks_like_data(row) && 2 * names.count() >= self.numeric.len()
        };
        let mut candidates: Vec<_> = (0..start).filter(|&at| has_names(&self.rows[at])).collect();
        let fullest = candidates.iter().map(|&at| self.rows[at].filled()).max();
        candidates.retain(|&at| Some(self.rows[at].filled()) == fullest);
        // Of equally full rows the first is the header, and the reader stops at the others as
        // units or bad cells. Only a title may stand above it.
        let header = candidates.iter().find(|&&at| !self.is_title(at, start));
        let first = &self.rows[start];
        match header.or(candidates.last()) {
            Some(&at) if self.rows[at].filled() * 2 > first.filled() || promised => {
                let row = &self.rows[at];
                if !promised && self.numeric_cells(row).all(is_damaged_number) {
                    return Err(self.doubt(row));
                }
                Ok(Some(at))
            }
            None if promised => Ok(Some(start)),
            _ if self.may_be_names(start) => Err(self.doubt(first)),
            header => Ok(header.copied()),
        }
    }

    /// Whether the first row has an empty corner above the index 0, 1, 2, as pandas writes it.
    fn heads_an_index(&self, at: usize) -> bool {
        let (row, below) = (&self.rows[at], &self.rows[at + 1..]);
        let counts_up =
            below.iter().enumerate().all(|(index, row)| row.cell(0) == index.to_string());
        let is_first = self.rows[..at].iter().all(|above| above.filled() < row.filled());
        is_first && row.cell(0).is_empty() && !below.is_empty() && counts_up
    }

    /// A comment, or a lone cell that is set off or wordy and has a plain name below it.
    fn is_title(&self, at: usize, start: usize) -> bool {
        let row = &self.rows[at];
        let Some(below) = self.rows[at + 1..start].iter().find(|row| row.filled() > 0) else {
            return false;
        };
        let name = below.cell(0);
        let is_unit = name.starts_with(['(', '[', '%', '°']) || name.contains('/');
        let is_plain =
            !is_unit && !self.markers.has_word(name) && !name.split(' ').any(is_damaged_number);
        let stands_out = below.line > row.line + 1 || row.cell(0).contains(' ');
        row.cell(0).starts_with("# ") || (row.filled() == 1 && stands_out && is_plain)
    }

    /// Whether the first row of numbers could name the columns: some words among them, years over
    /// other numbers, or the numbering 0, 1, 2, also after an empty corner.
    fn may_be_names(&self, start: usize) -> bool {
        let cells = self.numeric_cells(&self.rows[start]);
        let counts_up = cells.clone().enumerate().all(|(index, cell)| cell == index.to_string());
        let after_corner = self.rows[start].cells().skip(1).enumerate();
        let counts_from_corner = self.rows[start].cell(0).is_empty()
            && self.width > 1
            && after_corner.clone().all(|(index, cell)| cell == index.to_string());
        cells.clone().any(|cell| self.is_word(cell))
            || counts_from_corner
            || self.is_row_of_years(start)
            || (counts_up && (self.numeric.len() > 1 || self.is_lone_zero(start)))
    }

    /// Whether the only column starts with a 0, as pandas names it, that is unlike the cells below:
    /// most of them have a fraction, or they lie closer to one another than to 0.
    fn is_lone_zero(&self, start: usize) -> bool {
        let below = self.rows[start + 1..].iter().map(|row| row.cell(0));
        let below: Vec<_> = below.filter(|cell| (self.is_number)(cell)).collect();
        let fractions = below.iter().filter(|cell| cell.contains(['.', ','])).count();
        let wholes = below.iter().filter_map(|cell| cell.parse::<i64>().ok());
        let span = wholes.clone().min().zip(wholes.max()).filter(|_| below.len() > 2);
        let lie_apart = span.is_some_and(|(low, high)| low > high / 2);
        self.width == 1 && !self.numeric.is_empty() && (2 * fractions > below.len() || lie_apart)
    }

    /// Whether the row has years and no other numbers, and no row below has a year.
    fn is_row_of_years(&self, at: usize) -> bool {
        let is_year = |cell: &str| matches!(cell.parse(), Ok(1900..=2100u32));
        let Some([row, below @ ..]) = self.rows.get(at..) else { return false };
        !below.is_empty()
            && self.looks_like_data(row)
            && self.numeric_cells(row).all(|cell| is_year(cell) || !(self.is_number)(cell))
            && !below.iter().any(|row| self.numeric_cells(row).any(is_year))
    }

    /// Stops at years, or at notes such as `(1)`, in the row below the header. A lone one may well
    /// be a value, unless its row has gaps that the next one lacks.
    pub fn check_end_of_header(&self, at: usize) -> Result<(), Error> {
        let Some([row, next, ..]) = self.rows.get(at..) else { return Ok(()) };
        let has_gaps = row.filled() < next.filled();
        let is_note = |cell: &str| {
            let inside = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            cell.is_empty() || inside.is_some_and(|inside| inside.parse::<u32>().is_ok())
        };
        let what = if self.is_row_of_years(at) && (self.numeric.len() > 1 || has_gaps) {
            "years"
        } else if row.filled() > 0 && row.cells().all(is_note) && (row.filled() > 1 || has_gaps) {
            "numbers in brackets"
        } else {
            return Ok(());
        };
        let column = self.numeric.first().map_or(1, |column| column + 1);
        Err(Error::MoreHeader { line: row.line, column, what })
    }

    fn doubt(&self, row: &'a Row) -> Error {
        let is_word = |column: &&usize| !(self.is_number)(row.cell(**column));
        let column = self.numeric.iter().find(is_word).or(self.numeric.first()).map_or(0, |at| *at);
        self.doubt_at(row, column)
    }

    fn doubt_at(&self, row: &Row, column: usize) -> Error {
        Error::HeaderOrData {
            line: row.line,
            column: column + 1,
            text: row.cell(column).to_owned(),
        }
    }
}

/// `12.5kg`, `$12`, `<0.5`, `about 12` or `#DIV/0!`: more like a bad value than like a name.
fn is_damaged_number(cell: &str) -> bool {
    let after_symbols = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    let hedged = ["about ", "approx", "ca. ", "ca ", "circa "];
    let lower = cell.to_lowercase();
    after_symbols.starts_with(char::is_numeric)
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
        || ["inf", "infinity"].contains(&after_symbols.to_lowercase().as_str())
        || (hedged.iter().any(|word| lower.starts_with(word)) && cell.ends_with(char::is_numeric))
}
