//! From what the reader returns to a manifest and its cells.

use std::collections::HashMap;

use hs_query::{Cells, Kind};
use hs_reader::{Column, Table};
use hs_text::names::{Selector, find_all};
use hs_text::quoted;

use super::SignOptions;
use super::range::{Range, tick};
use crate::error::{Error, Result};
use crate::manifest::{Edits, Heading, Manifest, NameUse};

/// The table as a scheme signs it. One that is not `typed` signs numbers alone, and no schema.
pub fn describe(
    dataset: &str,
    table: &Table,
    ranges: &[Range],
    typed: bool,
) -> Result<(Manifest, hs_query::Table)> {
    describe_with(dataset, table, SignOptions { ranges, ..SignOptions::default() }, typed)
}

/// As [`describe`], with all that the options say of the columns.
pub(super) fn describe_with(
    dataset: &str,
    table: &Table,
    SignOptions { ranges, unique, schema, .. }: SignOptions,
    typed: bool,
) -> Result<(Manifest, hs_query::Table)> {
    if !typed && schema.is_some() {
        return Err(Error::NeedsTables("the table is to be signed by a schema".into()));
    }
    if !typed && let Some(reason) = needs_types(table, ranges, unique) {
        return Err(Error::NeedsTables(reason));
    }
    let cells = match schema {
        None => convert(table, ranges, unique, typed)?,
        Some(schema) if ranges.is_empty() && unique.is_empty() => schema.fit(table)?,
        Some(_) => return Err(Error::Schema("ranges or keys are given beside its own".into())),
    };
    let heading = |(name, scale): (&str, u32)| Heading { name: name.into(), scale };
    let manifest = Manifest {
        dataset: dataset.to_owned(),
        columns: cells.schema().headings().map(heading).collect(),
        rows: cells.schema().rows(),
        skipped: table.skipped,
        edits: Some(Edits { left_out: table.left_out, rounded: table.rounded }),
        schema: typed.then(|| cells.schema().clone()),
        name_use: Some(NameUse::Unrecorded),
        signed_at: None,
        place: Default::default(),
    };
    Ok((manifest.checked()?, cells))
}

fn needs_types(table: &Table, ranges: &[Range], unique: &[String]) -> Option<String> {
    let beyond_numbers = table.columns.iter().find_map(|column| {
        let holds = match column.kind {
            hs_reader::Kind::Number if column.nulls.is_empty() => return None,
            hs_reader::Kind::Number => "NULLs",
            hs_reader::Kind::Category(_) => "labels",
            hs_reader::Kind::Boolean => "truth values",
            hs_reader::Kind::Date | hs_reader::Kind::DateTime | hs_reader::Kind::FineDateTime => {
                "dates"
            }
        };
        Some(format!("column {} holds {holds}", quoted(&column.name)))
    });
    beyond_numbers
        .or(ranges.first().map(|_| "a column is given a range".into()))
        .or(unique.first().map(|_| "a column is declared unique".into()))
}

/// A column without one of the `ranges` gets that of its type.
pub(super) fn convert(
    table: &Table,
    ranges: &[Range],
    unique: &[String],
    typed: bool,
) -> Result<hs_query::Table> {
    let ranged = places(table, ranges.iter().map(|range| &range.column))?;
    let declared: HashMap<_, _> = ranged.into_iter().zip(ranges).collect();
    let keys = places(table, unique.iter())?;
    let line_of = |row: usize| table.lines.get(row).copied().unwrap_or(0);

    let column = |(index, read): (usize, &Column)| {
        let (range, name) = (declared.get(&index), quoted(&read.name));
        let is_numbers = read.kind == hs_reader::Kind::Number;
        let scale = match range.filter(|_| is_numbers).map(|range| range.places()).transpose()? {
            _ if !is_numbers => 0,
            Some(places) if places >= read.scale => places,
            _ if typed => written_scale(read),
            _ => read.scale,
        };
        let too_fine = || {
            Error::Range(format!(
                "{name} does not fit 64 bits with the {scale} decimal places of its range"
            ))
        };
        let (mut column, cells) = covered(read, scale).ok_or_else(too_fine)?;
        if let Some(range) = range {
            (column.min, column.max) = range.of(&column.kind)?.into_inner();
        }
        if keys.contains(&index) {
            if let Some(&row) = read.nulls.first() {
                let why = format!("its cell on line {} is missing", line_of(row));
                return Err(Error::NotUnique { column: read.name.clone(), why });
            }
            (column.unique, column.nullable) = (true, false);
        }

        let is_outside = |&row: &usize| !column.admits(cells.get(row));
        let Some(row) = (0..cells.values().len()).filter(|_| column.steps).find(is_outside) else {
            return Ok((column, cells));
        };
        let (line, value) = (line_of(row), column.kind.value(cells.get(row)));
        let bounds = range.map_or("the years 1 to 9999, and no range is declared".into(), |it| {
            format!("the range {}..{}", it.low, it.high)
        });
        Err(Error::Range(format!("line {line}, column {name}: {value} is outside {bounds}")))
    };
    let columns = table.columns.iter().enumerate().map(column).collect::<Result<_>>()?;
    hs_query::Table::new(columns).map_err(|error| with_lines(error, table))
}

/// The error about the cells of `table`, with lines in place of rows.
pub(super) fn with_lines(error: hs_query::Error, table: &Table) -> Error {
    match error {
        hs_query::Error::NotUnique { column, rows } => {
            let [first, second] = rows.map(|row| table.lines.get(row).copied().unwrap_or(0));
            Error::NotUnique {
                column,
                why: format!("lines {first} and {second} have the same value"),
            }
        }
        other => other.into(),
    }
}

/// Where the table has the columns of these names.
fn places<'a>(table: &Table, wanted: impl Iterator<Item = &'a String>) -> Result<Vec<usize>> {
    let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let wanted: Vec<_> = wanted.map(|name| Selector::from(&*format!("name:{name}"))).collect();
    Ok(find_all(&wanted, &names)?)
}

/// The places that the cells are written with, as far as 64 bits allow. The least that holds them
/// would tell a verifier whether they all end in 0.
fn written_scale(column: &Column) -> u32 {
    let largest = column.values.iter().map(|value| value.unsigned_abs()).fold(1, u64::max);
    let room = (i64::MAX as u64 / largest).checked_ilog10().unwrap_or(0);
    column.written_places.clamp(column.scale, column.scale + room)
}

/// The column's type and its cells at this `scale`, if they fit.
fn covered(column: &Column, scale: u32) -> Option<(hs_query::Column, Cells)> {
    let (kind, labels) = match &column.kind {
        hs_reader::Kind::Number => (Kind::Number(scale), vec![]),
        hs_reader::Kind::Category(labels) if column.has_public_labels => {
            (Kind::Category(labels.clone()), vec![])
        }
        hs_reader::Kind::Category(labels) => (Kind::Text, labels.clone()),
        hs_reader::Kind::Boolean => (Kind::Boolean, vec![]),
        hs_reader::Kind::Date => (Kind::Date, vec![]),
        hs_reader::Kind::DateTime if column.written_places == 0 => (Kind::Timestamp, vec![]),
        // As with decimal places, the type must not tell whether the fractions are all 0.
        hs_reader::Kind::DateTime | hs_reader::Kind::FineDateTime => (Kind::FineTimestamp, vec![]),
    };
    let factor = match (tick(column), kind.tick()) {
        (Some(read), Some(signed)) => read / signed,
        _ => 10i64.checked_pow(scale.saturating_sub(column.scale))?,
    };
    let values =
        column.values.iter().map(|value| value.checked_mul(factor)).collect::<Option<_>>()?;
    let mut missing = vec![false; column.values.len()];
    for &row in column.nulls.iter().filter(|&&row| row < column.values.len()) {
        missing[row] = true;
    }
    let cells = Cells::with_missing(values, missing).labelled(labels);
    let mut described = hs_query::Column::covering(&column.name, kind, &cells);
    described.nullable |= column.allows_nulls;
    Some((described, cells))
}
