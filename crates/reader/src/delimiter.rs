//! Working out what separates a table's cells.

use crate::amount::{Amount, is_amount};
use crate::error::{Error, Fault};
use crate::number::{Mark, Spelling, spelling};
use crate::options::Delimiter;
use crate::request::Request;
use crate::row::Row;
use crate::rows::{Dialect, Rows};
use crate::text::Text;

/// The delimiter of a file whose commas belong to its numbers: ASCII's unit separator.
const ONE_COLUMN: u8 = 0x1f;

/// The delimiter that is given, or else declared, or else detected, with the rest of the options.
pub fn dialect<'a>(text: &mut Text, request: &'a Request) -> Result<Dialect<'a>, Error> {
    let options = &request.options;
    let declared = declared(text.ahead(0)?).map(Delimiter::Byte);
    let with = |delimiter| Dialect {
        delimiter,
        quote: options.quote_byte(),
        is_declared: declared.is_some(),
        options,
    };
    if let Some(delimiter) = options.delimiter.or(declared) {
        return Ok(with(delimiter));
    }
    let sample = |byte| Ok(Rows::new(text, &with(Delimiter::Byte(byte))).sample()?.rows);
    Ok(with(Delimiter::Byte(detect(sample, request)?)))
}

/// The delimiter that a first line such as `sep=;` declares to a spreadsheet.
fn declared(text: &str) -> Option<u8> {
    let (line, _) = text.split_once('\n')?;
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] => Some(*delimiter),
        _ => None,
    }
}

/// The delimiter that sets numbers apart in the first rows. Commas also stand inside numbers and
/// text, so any other delimiter that does so in a good share of the rows comes first.
fn detect(
    mut sample: impl FnMut(u8) -> Result<Vec<Row>, Error>,
    request: &Request,
) -> Result<u8, Error> {
    let split_rows = |rows: &[Row]| rows.iter().filter(|r| r.width() > 1 && r.has_number()).count();
    let by_comma = sample(b',')?;
    let others = [(b'|', sample(b'|')?), (b';', sample(b';')?), (b'\t', sample(b'\t')?)];
    let even = others.iter().rev().find(|(_, rows)| is_even(rows));
    let best = others.iter().max_by_key(|(_, rows)| split_rows(rows));
    let best = best.filter(|(_, rows)| 2 * split_rows(rows) > split_rows(&by_comma));
    match (best, even, is_even(&by_comma)) {
        // `id,scores` above `1,3;4;5`, or a title with a comma above rows with semicolons.
        (Some((other, rows)), _, true) if !is_even(rows) => {
            let names: Vec<_> = by_comma[0].cells().collect();
            let is_named = request.selectors().any(|column| !column.matches(&names).is_empty());
            let line = by_comma[by_comma.len() - 1].line;
            if is_named {
                Ok(b',')
            } else {
                Err(Error::TwoDelimiters { line, other: char::from(*other) })
            }
        }
        // A wrong split would pass for columns of text.
        (None, Some((other, _)), true) if request.all => {
            Err(Error::TwoDelimiters { line: by_comma[0].line, other: char::from(*other) })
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
fn commas_or_one_column(rows: &[Row], request: &Request) -> Result<u8, Error> {
    let joined = |row: &Row| row.cells().collect::<Vec<_>>().join(",");
    let is_one_number = |row: &Row| match request.options.decimal {
        Some(mark) => Amount::of(&joined(row)).value(mark).is_some(),
        None => is_amount(&joined(row)),
    };
    let Some(start) = rows.iter().position(is_one_number) else { return Ok(b',') };
    let above = rows[..start].last();
    let mut split = rows[start..].iter().filter(|row| row.width() > 1);
    let Some(example) = split.clone().next() else {
        check_spaces(above, &rows[start..], request)?;
        return Ok(ONE_COLUMN);
    };
    let numbers = request.selectors().filter_map(|column| column.number(example.width()));
    let highest = numbers.max();
    if above.is_some_and(|row| row.width() > 1) || !split.all(is_one_number) || highest > Some(1) {
        return Ok(b',');
    }
    if request.options.decimal.is_some() || (above.is_some() && highest.is_none()) {
        return Ok(ONE_COLUMN);
    }
    Err(Error::OneNumberOrSeveral { line: example.line, text: joined(example), separator: ',' })
}

/// Lines such as `1 500` hold two numbers or one, if the header and every other line split alike.
fn check_spaces(header: Option<&Row>, rows: &[Row], request: &Request) -> Result<(), Error> {
    let words = |row: &Row| row.cell(0).split(' ').count();
    let (first, count) = (&rows[0], words(&rows[0]));
    let is_named = request.selectors().any(|column| column.number(count).is_none());
    let splits = count > 1 && rows.iter().chain(header).all(|row| words(row) == count);
    if !splits || is_named || request.options.decimal.is_some() {
        return Ok(());
    }
    let text = first.cell(0).to_owned();
    Err(Error::OneNumberOrSeveral { line: first.line, text, separator: ' ' })
}

/// Adds the likely cause to an error that came of taking lines of spaced columns for one cell each.
pub fn blame_spaces(error: Error, rows: &[Row], request: &Request) -> Error {
    let may_follow = matches!(
        error,
        Error::Column(hs_text::names::Error::NoSuchColumn { .. })
            | Error::HeaderOrData { .. }
            | Error::Width { .. }
            | Error::NoRows
            | Error::Cell { fault: Fault::NotANumber { .. }, .. }
    );
    let words = |row: &Row| row.cell(0).split_whitespace().count();
    let numbers = |row: &Row| row.cell(0).split_whitespace().filter(|w| is_amount(w)).count();
    let is_spaced = |row: &&Row| row.width() == 1 && words(row) > 1 && !row.has_number();
    let spaced: Vec<_> = rows.iter().filter(is_spaced).collect();
    let most_numbers = spaced.iter().map(|row| numbers(row)).max().unwrap_or(0);
    // `12 kg` under `mass` is one column with a unit.
    let are_columns = most_numbers > 1 || (most_numbers == 1 && words(&rows[0]) > 1);
    let is_likely = are_columns && 2 * spaced.len() >= rows.len();
    if may_follow && is_likely && request.options.delimiter.is_none() {
        Error::SpacedColumns { cause: Box::new(error) }
    } else {
        error
    }
}

/// Semicolons, or decimal commas in other columns, come from places where `1.234` is over a thousand.
pub fn point_is_usual(sample: &[Row], delimiter: Option<Delimiter>) -> bool {
    let shows = |mark| {
        sample.iter().flat_map(Row::cells).any(|cell| spelling(cell) == Some(Spelling::Only(mark)))
    };
    !shows(Mark::Comma) && (delimiter != Some(Delimiter::Byte(b';')) || shows(Mark::Point))
}
