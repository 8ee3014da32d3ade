//! Excel's workbooks.

use std::io::Cursor;
use std::iter;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Style, XlsxError};

use super::Workbook;
use super::cell::{Cell, Shown};
use super::grid::Grid;
use crate::error::Error;
use crate::files::guard::{contained, each_contained};
use crate::typed::value::{DAY, SECOND, Value};

const FORMAT: &str = "xlsx";

pub struct Xlsx<'a> {
    book: calamine::Xlsx<Cursor<&'a [u8]>>,
    /// The sheets of cells, without those of charts.
    names: Vec<String>,
    /// Whether the writer left the formulas to be worked out on opening. XlsxWriter does, and saves
    /// 0 as every result.
    awaits_calculation: bool,
}

impl<'a> Xlsx<'a> {
    /// `settings` is the text of the part `workbook.xml`.
    pub fn open(file: &'a [u8], settings: &str) -> Result<Xlsx<'a>, Error> {
        let book = contained(FORMAT, || calamine::Xlsx::new(Cursor::new(file)))?;
        let sheets = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let names = sheets.map(|sheet| sheet.name.clone()).collect();
        Ok(Xlsx { book, names, awaits_calculation: settings.contains("fullCalcOnLoad=\"1\"") })
    }

    fn has_cells(&mut self, sheet: usize) -> Result<bool, XlsxError> {
        let mut cells = self.book.worksheet_cells_reader(&self.names[sheet])?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let is_filled = spelled(&cell.value, Format::default(), false).is_some();
            if is_filled || cell.formula.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether each cell in turn is a formula without a result. The library gives a cell's formula
    /// or its style, and not both, so this is a pass of its own.
    fn lacking_results(&mut self, sheet: usize) -> Result<Vec<bool>, XlsxError> {
        let mut cells = self.book.worksheet_cells_reader(&self.names[sheet])?;
        let mut lacking = Vec::new();
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let is_placeholder = match cell.value {
                DataRef::Empty => true,
                DataRef::Float(number) => self.awaits_calculation && number == 0.0,
                DataRef::DateTime(moment) => self.awaits_calculation && moment.as_f64() == 0.0,
                _ => false,
            };
            lacking.push(is_placeholder && cell.formula.is_some());
        }
        Ok(lacking)
    }
}

impl Workbook for Xlsx<'_> {
    fn sheets(&mut self) -> Result<Vec<(String, bool)>, Error> {
        let mut sheets = Vec::new();
        for (index, name) in self.names.clone().into_iter().enumerate() {
            sheets.push((name, contained(FORMAT, || self.has_cells(index))?));
        }
        Ok(sheets)
    }

    fn fill(&mut self, sheet: usize, grid: &mut Grid) -> Result<(), Error> {
        let lacking = contained(FORMAT, || self.lacking_results(sheet))?;
        let is_1904 = self.book.has_1904_epoch();
        let (book, name) = (&mut self.book, &self.names[sheet]);
        let mut reader = contained(FORMAT, move || book.worksheet_cells_reader(name))?;
        let formats: Vec<_> = reader.styles().iter().map(Format::of).collect();
        let cells = iter::from_fn(|| reader.next_cell_with_style_id().transpose());
        for (found, lacks_result) in each_contained(FORMAT, cells).zip(lacking) {
            let (found, style) = found?;
            let format = formats.get(style).copied().unwrap_or_default();
            let value = spelled(found.get_value(), format, is_1904);
            if let Some(cell) = lacks_result.then(Cell::without_result).or(value) {
                let (row, column) = found.get_position();
                let (row, column) = (row as usize, column as usize);
                grid.add(row..row + 1, column..column + 1, &cell)?;
            }
        }
        Ok(())
    }
}

/// Nothing, if the cell is empty.
fn spelled(value: &DataRef, format: Format, is_1904: bool) -> Option<Cell> {
    let cell = match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => Cell::number(Value::whole(*number), format.shown),
        DataRef::Float(number) => Cell::number(Value::float(*number), format.shown),
        DataRef::Bool(truth) => Cell::text(truth),
        DataRef::SharedString(text) => Cell::text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Cell::text(text)
        }
        DataRef::DateTime(serial) => Cell::text(moment(serial, format, is_1904)),
        DataRef::Error(error) => Cell::error(error),
    };
    Some(cell).filter(|cell| !cell.is_empty())
}

/// Excel counts days in a float, which holds a time to the millisecond.
fn moment(serial: &ExcelDateTime, format: Format, is_1904: bool) -> Value<'static> {
    let days = serial.as_f64();
    let elapsed = i128::from((days * 86_400_000.0).round() as i64) * (SECOND / 1000);
    if serial.is_duration() || (!format.has_date && (0.0..1.0).contains(&days)) {
        return Value::Clock(elapsed);
    }
    let days_to_1970 = match days {
        _ if is_1904 => 24_107,
        // Excel takes 1900 for a leap year.
        1.0..60.0 => 25_568,
        _ => 25_569,
    };
    let since = elapsed - days_to_1970 * DAY;
    if format.has_time || since % DAY != 0 { Value::DateTime(since) } else { Value::Date(since) }
}

/// What a number format such as `0.0%` or `yyyy-mm-dd hh:mm` shows.
#[derive(Clone, Copy, Default)]
struct Format {
    shown: Shown,
    has_date: bool,
    has_time: bool,
}

impl Format {
    fn of(style: &Style) -> Format {
        let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
        let signs = signs_of(code);
        let shown = match signs.len() {
            _ if signs.contains('%') => Shown::Percent,
            digits @ 2..=20 if signs.bytes().all(|sign| sign == b'0') => Shown::Padded(digits),
            _ => Shown::Plain,
        };
        Format { shown, has_date: signs.contains(['d', 'y']), has_time: signs.contains(['h', 's']) }
    }
}

/// The part of a format for positive numbers, in lower case and without its literal text.
fn signs_of(code: &str) -> String {
    let (mut signs, mut rest) = (String::new(), code.chars());
    while let Some(sign) = rest.next() {
        match sign {
            ';' => break,
            '"' => _ = rest.find(|next| *next == '"'),
            '[' => _ = rest.find(|next| *next == ']'),
            '\\' | '_' | '*' => _ = rest.next(),
            _ => signs.push(sign.to_ascii_lowercase()),
        }
    }
    signs
}
