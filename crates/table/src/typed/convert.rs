//! From what the reader returns to a table with a public schema.

use hs_query::{Cells, Kind};
use hs_reader::{Column, Selector, Table, find_all};
use hs_text::quoted;

use super::range::Range;
use crate::error::{Error, Result};

/// A column without one of the `ranges` gets one that is rounded outwards to a power of 16.
pub fn convert(table: &Table, ranges: &[Range]) -> Result<hs_query::Table> {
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
