//! Where a table's header is, where its data starts and how wide it is.

use anyhow::{Result, bail, ensure};

use super::Request;
use super::number::{is_missing, is_number};
use super::rows::Row;
use crate::terminal::{counted, quoted};

pub struct Layout {
    pub header: Option<Row>,
    /// Rows above this line are titles or the header.
    pub first_data_line: usize,
    /// The number of cells that most rows of data have.
    width: usize,
    /// The number of columns, without empty ones at the end.
    columns: usize,
}

/// The first rows of a table, and which columns hold numbers there.
struct Sample<'a> {
    rows: &'a [Row],
    width: usize,
    numeric: Vec<usize>,
}

impl Layout {
    pub fn detect(rows: &[Row], request: &Request) -> Result<Layout> {
        let sample = Sample::new(rows);
        let header = if request.options.no_header {
            None
        } else if let Some(named) = sample.header_with_names(request) {
            Some(named)
        } else {
            sample.header_by_shape(request.options.header)?
        };
        // Without a header, only a row that cannot be data passes for a title.
        let is_data = |row: &Row| row.width() >= sample.width || sample.looks_like_data(row);
        let start = header.map_or_else(|| rows.iter().position(is_data).unwrap_or(0), |at| at + 1);
        let may_have_two_rows = header.is_some() && !request.options.header;
        if may_have_two_rows && sample.continues_header(start) {
            bail!(
                "line {line}, column {}: these years may be more of the header; leave them out \
                 with --skip-lines {line}, or give --header if they are data",
                sample.numeric[0] + 1,
                line = rows[start].line
            );
        }
        let width = if header.is_some() { usual_width(&rows[start..]) } else { sample.width };
        let header = header.map(|at| rows[at].clone());
        let widest = rows[start..].iter().chain(&header).map(Row::used_width).max().unwrap_or(1);
        Ok(Layout {
            first_data_line: header.as_ref().map_or_else(|| rows[start].line, |row| row.line + 1),
            columns: widest.min(header.as_ref().map_or(width, Row::width)).max(1),
            header,
            width,
        })
    }

    /// The columns' names. One without a name is called by its number.
    pub fn names(&self) -> Vec<String> {
        let name = |index| match self.header.as_ref().map_or("", |row| row.cell(index)) {
            "" => format!("column {}", index + 1),
            name => name.to_owned(),
        };
        (0..self.columns).map(name).collect()
    }

    /// A row of another width may have its cells under the wrong names.
    pub fn check_width(&self, row: &Row, short_rows: bool) -> Result<()> {
        let expected = self.header.as_ref().map_or(self.width, Row::width);
        let named = self.header.as_ref().map_or(self.width, Row::used_width);
        let only_padding_differs =
            row.width() == self.width && (row.used_width()..=row.width()).contains(&named);
        let short = row.width() < expected;
        if row.width() == expected || only_padding_differs || (short && short_rows) {
            return Ok(());
        }
        bail!(
            "line {line} has {} where the table has {expected}; {}, or leave the line out with \
             --skip-lines {line}",
            counted(row.width(), "cell"),
            if short {
                "give --short-rows if only its last cells are absent"
            } else {
                "put quotes around cells that hold the delimiter, check --delimiter and --decimal"
            },
            line = row.line
        )
    }
}

/// The commonest width among rows with a number, or among all if none has one.
fn usual_width(rows: &[Row]) -> usize {
    let any_number = rows.iter().any(Row::has_number);
    let counted = rows.iter().filter(|row| !any_number || row.has_number());
    let widths: Vec<usize> = counted.map(Row::width).collect();
    let frequency = |width: &usize| widths.iter().filter(|other| *other == width).count();
    widths.iter().copied().max_by_key(frequency).unwrap_or(1)
}

impl<'a> Sample<'a> {
    fn new(rows: &'a [Row]) -> Sample<'a> {
        let width = usual_width(rows);
        let body: Vec<_> = rows.iter().filter(|r| r.width() == width && r.has_number()).collect();
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
            let numbers = cells.clone().filter(|cell| is_number(cell)).count();
            numbers > 0 && 2 * numbers >= cells.count()
        };
        Sample { rows, width, numeric: (0..width).filter(is_numeric).collect() }
    }

    /// The row's cells in the columns that hold numbers.
    fn numeric_cells(&self, row: &'a Row) -> impl Iterator<Item = &'a str> + Clone {
        self.numeric.iter().map(|&column| row.cell(column))
    }

    fn looks_like_data(&self, row: &'a Row) -> bool {
        self.numeric_cells(row).any(is_number)
    }

    /// The row that holds the names asked for. A title may repeat one, so the header is the last
    /// such row above the numbers. A row below the start of the data is not a header.
    fn header_with_names(&self, request: &Request) -> Option<usize> {
        let named = request.columns.iter().filter(|column| column.number(self.width).is_none());
        let named: Vec<_> = named.collect();
        let (mut header, mut columns) = (None, Vec::new());
        for (at, row) in self.rows.iter().enumerate() {
            if columns.iter().any(|&column| is_number(row.cell(column))) {
                break;
            }
            let cells: Vec<_> = row.cells().collect();
            let found = named.iter().map(|name| name.matches(&cells).first().copied());
            if let Some(found) = found.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
                let has_data_above = self.rows[..at].iter().any(|above| {
                    above.filled() >= row.filled()
                        && found.iter().all(|&column| is_number(above.cell(column)))
                });
                if !has_data_above {
                    (header, columns) = (Some(at), found);
                }
            }
        }
        header
    }

    /// The fullest row above the numbers that has words over them.
    fn header_by_shape(&self, promised: bool) -> Result<Option<usize>> {
        let is_full_data = |row| self.looks_like_data(row) && row.width() >= self.width;
        let Some(start) = self.rows.iter().position(is_full_data) else { return Ok(Some(0)) };
        let has_names = |row: &'a Row| {
            let names = self.numeric_cells(row).filter(|c| !is_missing(c) && !is_number(c));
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
            header => {
                ensure!(!self.may_be_names(start), self.doubt(first));
                Ok(header.copied())
            }
        }
    }

    /// A comment, or a lone cell that is set off or wordy and has a plain name below it.
    fn is_title(&self, at: usize, start: usize) -> bool {
        let row = &self.rows[at];
        let Some(below) = self.rows[at + 1..start].iter().find(|row| row.filled() > 0) else {
            return false;
        };
        let name = below.cell(0);
        let is_unit = name.starts_with(['(', '[', '%', '°']) || name.contains('/');
        let is_plain = !is_unit && !is_missing(name) && !name.split(' ').any(is_damaged_number);
        let stands_out = below.line > row.line + 1 || row.cell(0).contains(' ');
        row.cell(0).starts_with("# ") || (row.filled() == 1 && stands_out && is_plain)
    }

    /// Whether the first row of numbers could name the columns: some words among them, years over
    /// other numbers, or the numbering 0, 1, 2.
    fn may_be_names(&self, start: usize) -> bool {
        let cells = self.numeric_cells(&self.rows[start]);
        let counts_up = cells.clone().enumerate().all(|(index, cell)| cell == index.to_string());
        cells.clone().any(|cell| !is_number(cell) && !is_missing(cell))
            || self.is_row_of_years(start)
            || (self.numeric.len() > 1 && counts_up)
    }

    /// Whether the row has years and no other numbers, and no row below has a year.
    fn is_row_of_years(&self, at: usize) -> bool {
        let is_year = |cell: &str| matches!(cell.parse(), Ok(1900..=2100u32));
        let Some([row, below @ ..]) = self.rows.get(at..) else { return false };
        !below.is_empty()
            && self.looks_like_data(row)
            && self.numeric_cells(row).all(|cell| is_year(cell) || !is_number(cell))
            && !below.iter().any(|row| self.numeric_cells(row).any(is_year))
    }

    /// A lone year may well be a value, unless its row has gaps that the next one lacks.
    fn continues_header(&self, at: usize) -> bool {
        self.is_row_of_years(at)
            && (self.numeric.len() > 1 || self.rows[at].filled() < self.rows[at + 1].filled())
    }

    fn doubt(&self, row: &'a Row) -> anyhow::Error {
        let is_word = |column: &&usize| !is_number(row.cell(**column));
        let column = self.numeric.iter().find(is_word).or(self.numeric.first()).map_or(0, |at| *at);
        anyhow::anyhow!(
            "line {}, column {}: {} may be a column's name or data; give --header or --no-header",
            row.line,
            column + 1,
            quoted(row.cell(column))
        )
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
