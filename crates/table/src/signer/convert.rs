//! From what the reader returns to a manifest and its cells.

use hs_query::{Cells, Kind};
use hs_reader::{Column, Table};
use hs_text::names::{Selector, find_all};
use hs_text::quoted;

use super::range::Range;
use crate::error::{Error, Result};
use crate::manifest::{Edits, Heading, Manifest, NameUse};

/// The table as a scheme signs it. One that is not `typed` signs numbers alone, and no schema.
pub fn describe(
    dataset: &str,
    table: &Table,
    ranges: &[Range],
    typed: bool,
) -> Result<(Manifest, hs_query::Table)> {
    if !typed && let Some(reason) = needs_types(table, ranges) {
        return Err(Error::NeedsTables(reason));
    }
    let cells = convert(table, ranges)?;
    let heading = |column: &Column| Heading { name: column.name.clone(), scale: column.scale };
    let manifest = Manifest {
        dataset: dataset.to_owned(),
        columns: table.columns.iter().map(heading).collect(),
        rows: cells.schema().rows(),
        skipped: table.skipped,
        edits: Some(Edits { left_out: table.left_out, rounded: table.rounded }),
        schema: typed.then(|| cells.schema().clone()),
        name_use: Some(NameUse::Unrecorded),
    };
    Ok((manifest.checked()?, cells))
}

fn needs_types(table: &Table, ranges: &[Range]) -> Option<String> {
    let beyond_numbers = table.columns.iter().find_map(|column| {
        let holds = match column.kind {
            hs_reader::Kind::Number if column.nulls.is_empty() => return None,
            hs_reader::Kind::Number => "NULLs",
            hs_reader::Kind::Category(_) => "labels",
            hs_reader::Kind::Date | hs_reader::Kind::DateTime => "dates",
        };
        Some(format!("column {} holds {holds}", quoted(&column.name)))
    });
    beyond_numbers.or(ranges.first().map(|_| "a column is given a range".into()))
}

/// A column without one of the `ranges` gets one that is rounded outwards to a power of 16.
fn convert(table: &Table, ranges: &[Range]) -> Result<hs_query::Table> {
    let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let named: Vec<_> =
        ranges.iter().map(|it| Selector::from(&*format!("name:{}", it.column))).collect();
    let mut columns: Vec<_> = table.columns.iter().map(covered).collect();
    for (index, range) in find_all(&named, &names)?.into_iter().zip(ranges) {
        let (column, cells) = &mut columns[index];
        (column.min, column.max) = range.of(&table.columns[index])?.into_inner();
        if let Some(row) = (0..cells.values().len()).find(|&row| !column.admits(cells.get(row))) {
            let (line, name) = (table.lines.get(row).unwrap_or(&0), quoted(&column.name));
            let (value, Range { low, high, .. }) = (column.kind.value(cells.get(row)), range);
            return Err(Error::Range(format!(
                "line {line}, column {name}: {value} is outside the range {low}..{high}"
            )));
        }
    }
    Ok(hs_query::Table::new(columns)?)
}

fn covered(column: &Column) -> (hs_query::Column, Cells) {
    let kind = match &column.kind {
        hs_reader::Kind::Number => Kind::Number(column.scale),
        hs_reader::Kind::Category(labels) => Kind::Category(labels.clone()),
        hs_reader::Kind::Date => Kind::Date,
        hs_reader::Kind::DateTime => Kind::Timestamp,
    };
    let mut missing = vec![false; column.values.len()];
    for &row in column.nulls.iter().filter(|&&row| row < column.values.len()) {
        missing[row] = true;
    }
    let cells = Cells::with_missing(column.values.clone(), missing);
    (hs_query::Column::covering(&column.name, kind, &cells), cells)
}
