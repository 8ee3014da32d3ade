//! Working out what separates a table's cells.

use anyhow::{Result, bail, ensure};

use super::Request;
use super::number::{Decimal, is_number};
use super::options::Lines;
use super::rows::{Row, Rows};
use crate::terminal::quoted;

/// The delimiter of a file whose commas belong to its numbers: ASCII's unit separator.
const ONE_COLUMN: u8 = 0x1f;

/// The delimiter that a first line such as `sep=;` declares to a spreadsheet.
pub fn declared(text: &str) -> Option<u8> {
    let (line, _) = text.split_once('\n')?;
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] => Some(*delimiter),
        _ => None,
    }
}

/// The delimiter that sets numbers apart in the first rows. Commas also stand inside numbers and
/// text, so any other delimiter that does so in a good share of the rows comes first.
pub fn detect(text: &str, left_out: &[Lines], request: &Request) -> Result<u8> {
    let sample = |delimiter| Rows::new(text, delimiter, left_out).sample().0;
    let split_rows = |rows: &[Row]| rows.iter().filter(|r| r.width() > 1 && r.has_number()).count();
    let by_comma = sample(b',');
    let others = [b'|', b';', b'\t'].map(|delimiter| (delimiter, sample(delimiter)));
    let even = others.iter().rev().find(|(_, rows)| is_even(rows));
    let best = others.iter().max_by_key(|(_, rows)| split_rows(rows));
    let best = best.filter(|(_, rows)| 2 * split_rows(rows) > split_rows(&by_comma));
    match (best, even, is_even(&by_comma)) {
        // `id,scores` above `1,3;4;5`, or a title with a comma above rows with semicolons.
        (Some((other, rows)), _, true) if !is_even(rows) => {
            let names: Vec<_> = by_comma[0].cells().collect();
            let is_named = request.columns.iter().any(|column| !column.matches(&names).is_empty());
            ensure!(
                is_named,
                "line {}: both commas and {:?} could separate the cells; give --delimiter",
                by_comma[by_comma.len() - 1].line,
                char::from(*other)
            );
            Ok(b',')
        }
        (Some((other, _)), ..) | (None, Some((other, _)), false) => Ok(*other),
        _ => commas_or_one_column(&by_comma, request),
    }
}

/// Whether all rows split into the same number of cells, and into more than one.
fn is_even(rows: &[Row]) -> bool {
    rows.first().is_some_and(|first| {
        first.width() > 1 && rows.iter().all(|row| row.width() == first.width())
    })
}

/// Lines such as `1,5` hold two numbers or one.
fn commas_or_one_column(rows: &[Row], request: &Request) -> Result<u8> {
    let joined = |row: &Row| row.cells().collect::<Vec<_>>().join(",");
    let is_one_number = |row: &Row| match request.options.decimal {
        Some(mark) => Decimal::parse(&joined(row), mark).is_some(),
        None => is_number(&joined(row)),
    };
    let Some(start) = rows.iter().position(is_one_number) else { return Ok(b',') };
    let above = rows[..start].last();
    let mut split = rows[start..].iter().filter(|row| row.width() > 1);
    let Some(example) = split.clone().next() else {
        check_spaces(above, &rows[start..], request)?;
        return Ok(ONE_COLUMN);
    };
    let numbers = request.columns.iter().filter_map(|column| column.number(example.width()));
    let highest = numbers.max();
    if above.is_some_and(|row| row.width() > 1) || !split.all(is_one_number) || highest > Some(1) {
        return Ok(b',');
    }
    if request.options.decimal.is_some() || (above.is_some() && highest.is_none()) {
        return Ok(ONE_COLUMN);
    }
    bail!(
        "line {}, column 1: {} may be one number or several; for one give --decimal comma (or \
         --decimal point if commas group thousands), for several give --delimiter comma",
        example.line,
        quoted(&joined(example))
    )
}

/// Lines such as `1 500` hold two numbers or one, if the header and every other line split alike.
fn check_spaces(header: Option<&Row>, rows: &[Row], request: &Request) -> Result<()> {
    let words = |row: &Row| row.cell(0).split(' ').count();
    let (first, count) = (&rows[0], words(&rows[0]));
    let is_named = request.columns.iter().any(|column| column.number(count).is_none());
    let splits = count > 1 && rows.iter().chain(header).all(|row| words(row) == count);
    ensure!(
        !splits || is_named || request.options.decimal.is_some(),
        "line {}, column 1: {} may be one number or several; for one give --decimal point or \
         --decimal comma, for several give --delimiter space",
        first.line,
        quoted(first.cell(0))
    );
    Ok(())
}
