//! OpenDocument workbooks.
//!
//! calamine would write out every repeat of every sheet in memory, gigabytes for a file of a
//! kilobyte, and does not say which cells are percentages. So this reads the XML as a stream.

mod xml;

use std::io::{BufReader, Cursor};
use std::ops::Range;

use jiff::SignedDuration;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use self::xml::{Xml, attribute, repeats};
use super::Workbook;
use super::cell::{Cell, Shown};
use super::grid::Grid;
use crate::error::Error;
use crate::files::guard::{contained, damaged};
use crate::typed::value::Value;

const FORMAT: &str = "ods";

pub struct Ods<'a>(ZipArchive<Cursor<&'a [u8]>>);

enum Found<'a> {
    /// The start of the sheet with this name.
    Sheet(String),
    /// A cell that is not empty, with the rows and the columns that it fills.
    Cells(Range<usize>, Range<usize>, &'a Cell),
}

impl<'a> Ods<'a> {
    pub fn new(archive: ZipArchive<Cursor<&'a [u8]>>) -> Ods<'a> {
        Ods(archive)
    }

    fn walk(&mut self, mut visit: impl FnMut(Found) -> Result<(), Error>) -> Result<(), Error> {
        let content = contained(FORMAT, || self.0.by_name("content.xml"))?;
        let mut xml = Xml::new(BufReader::new(content));
        let (mut rows, mut columns) = (0..0, 0..0);
        let mut buffer = Vec::new();
        loop {
            let element = match xml.next(&mut buffer)? {
                Event::Start(element) => element,
                Event::End(end) if end.name().as_ref() == "office:spreadsheet" => return Ok(()),
                _ => continue,
            };
            match element.name().as_ref() {
                "table:table" => {
                    rows = 0..0;
                    visit(Found::Sheet(attribute(&element, "table:name")?.unwrap_or_default()))?;
                }
                "table:table-row" => {
                    rows = following(&rows, &element, "table:number-rows-repeated")?;
                    columns = 0..0;
                }
                name @ ("table:table-cell" | "table:covered-table-cell") => {
                    columns = following(&columns, &element, "table:number-columns-repeated")?;
                    let cell = spelled(&element, xml.paragraphs()?)?;
                    // A merged cell may hide others, which nobody sees.
                    if name == "table:table-cell" && !cell.is_empty() {
                        visit(Found::Cells(rows.clone(), columns.clone(), &cell))?;
                    }
                }
                // These may hold tables that are no sheets.
                "table:shapes" | "table:dde-links" | "table:tracked-changes" => xml.skip()?,
                _ => {}
            }
        }
    }
}

impl Workbook for Ods<'_> {
    fn sheets(&mut self) -> Result<Vec<(String, bool)>, Error> {
        let mut sheets: Vec<(String, bool)> = Vec::new();
        self.walk(|found| {
            match (found, sheets.last_mut()) {
                (Found::Sheet(name), _) => sheets.push((name, false)),
                (Found::Cells(..), Some((_, has_cells))) => *has_cells = true,
                (Found::Cells(..), None) => {}
            }
            Ok(())
        })?;
        Ok(sheets)
    }

    fn fill(&mut self, sheet: usize, grid: &mut Grid) -> Result<(), Error> {
        let mut started = 0;
        self.walk(|found| {
            match found {
                Found::Sheet(_) => started += 1,
                Found::Cells(rows, columns, cell) if started == sheet + 1 => {
                    grid.add(rows, columns, cell)?;
                }
                Found::Cells(..) => {}
            }
            Ok(())
        })
    }
}

/// The rows or the columns of an element that comes after the `last` ones.
fn following(last: &Range<usize>, element: &BytesStart, name: &str) -> Result<Range<usize>, Error> {
    let end = last.end.checked_add(repeats(element, name)?);
    Ok(last.end..end.ok_or_else(|| damaged(FORMAT, "it has too many repeats to count"))?)
}

/// `shown` is the cell's text, if it has any paragraph.
fn spelled(element: &BytesStart, shown: Option<String>) -> Result<Cell, Error> {
    let get = |name| attribute(element, name);
    let needed = |name| get(name)?.ok_or_else(|| damaged(FORMAT, "a cell lacks its value"));
    let holds = get("office:value-type")?.unwrap_or_default();
    if holds == "error" || get("calcext:value-type")?.is_some_and(|it| it == "error") {
        return Ok(Cell::error(shown.filter(|it| !it.is_empty()).unwrap_or("#VALUE!".into())));
    }
    let is_bare_formula = shown.is_none() && get("table:formula")?.is_some();
    if is_bare_formula && get(value_attribute(&holds))?.is_none() {
        return Ok(Cell::without_result());
    }
    let shown = shown.unwrap_or_default();
    let value = || needed(value_attribute(&holds));
    Ok(match holds.as_str() {
        "percentage" => Cell::number(number(&value()?)?, Shown::Percent),
        "float" | "currency" => {
            let is_padded = shown.starts_with('0') && shown.bytes().all(|it| it.is_ascii_digit());
            let format = if is_padded { Shown::Padded(shown.len().min(20)) } else { Shown::Plain };
            Cell::number(number(&value()?)?, format)
        }
        "date" => Cell::text(value()?),
        "boolean" => Cell::text(value()?.to_lowercase()),
        "time" => match value()?.parse::<SignedDuration>() {
            Ok(time) => Cell::text(Value::Clock(time.as_nanos())),
            Err(_) => Cell::text(shown),
        },
        _ => Cell::text(get("office:string-value")?.unwrap_or(shown)),
    })
}

fn value_attribute(holds: &str) -> &'static str {
    match holds {
        "date" => "office:date-value",
        "time" => "office:time-value",
        "string" => "office:string-value",
        "boolean" => "office:boolean-value",
        _ => "office:value",
    }
}

/// Some programs write a float with 17 digits, which is more than it means.
fn number(text: &str) -> Result<Value<'static>, Error> {
    let whole = text.parse::<i64>().map(Value::whole);
    let number = whole.or_else(|_| text.parse::<f64>().map(Value::float));
    number.map_err(|_| damaged(FORMAT, "a cell of a number has none"))
}
