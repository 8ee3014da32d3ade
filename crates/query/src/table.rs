//! A table in memory, and its encoding.

use std::{collections::BTreeSet, fmt, ops::Range, sync::Arc};

use hs_core::{
    BigInt, Program, envelope,
    rng::hash,
    wire::{Bytes, bounded},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Column, Error, Kind, Schema, Value, labels::Labels, limits};

/// The cells of one column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    values: Vec<i64>,
    missing: Option<Vec<bool>>,
    labels: Vec<String>,
}

impl Cells {
    /// These values, but for those that `missing` marks. Rows past its end are not missing.
    pub fn with_missing(mut values: Vec<i64>, mut missing: Vec<bool>) -> Self {
        missing.resize(values.len(), false);
        for (value, &missing) in values.iter_mut().zip(&missing) {
            *value = if missing { 0 } else { *value };
        }
        Self { values, missing: missing.contains(&true).then_some(missing), labels: vec![] }
    }

    /// The cells of [hidden text](Kind::Text): each is a rank among these `labels`, which ascend.
    #[must_use]
    pub fn labelled(self, labels: Vec<String>) -> Self {
        Self { labels, ..self }
    }

    /// The labels of hidden text.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The greatest cell that `column` may have here, less its least.
    pub(crate) fn span(&self, column: &Column) -> u64 {
        span(column, &self.labels)
    }

    /// Each cell's integer, and 0 for a missing one.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// Which cells are missing, if any is.
    pub fn missing(&self) -> Option<&[bool]> {
        self.missing.as_deref()
    }

    /// The cell in a row of the table.
    #[inline]
    pub fn get(&self, row: usize) -> Option<i64> {
        let missing = self.missing.as_ref().is_some_and(|missing| missing[row]);
        (!missing).then(|| self.values[row])
    }

    fn check(&self, column: &Column, rows: usize) -> Result<(), Error> {
        if self.values.len() != rows {
            return Err(column.fault("it does not have one cell for each row"));
        }
        if self.missing.is_some() && !column.nullable {
            return Err(column.fault("it has a missing cell, and its description allows none"));
        }
        if column.kind != Kind::Text && !self.labels.is_empty() {
            return Err(column.fault("its cells have labels, and it is not text"));
        }
        if !self.labels.is_sorted_by(|a, b| a < b) {
            return Err(column.fault("its labels do not strictly ascend"));
        }
        let admitted = |cell: Option<i64>| match (&column.kind, cell) {
            (Kind::Text, Some(rank)) => (0..self.labels.len() as i64).contains(&rank),
            (Kind::Category(labels), Some(_)) if labels.is_empty() => false,
            _ => column.admits(cell),
        };
        match (0..rows).find(|&row| !admitted(self.get(row))) {
            Some(row) => Err(Error::OutOfRange { column: column.name.clone(), row }),
            None if column.unique => self.check_unique(column),
            None => Ok(()),
        }
    }

    fn check_unique(&self, column: &Column) -> Result<(), Error> {
        let mut cells: Vec<_> = self.values.iter().zip(0..).collect();
        cells.sort_unstable();
        let repeats = cells.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        match repeats.map(|pair| [pair[0].1, pair[1].1]).min_by_key(|rows| rows[1]) {
            Some(rows) => Err(Error::NotUnique { column: column.name.clone(), rows }),
            None => Ok(()),
        }
    }

    fn pack(&self, column: &Column) -> Packed {
        let (rows, width) = (self.values.len(), cell_bytes(self.span(column)));
        // Each cell is written as 8 bytes, and the next one overwrites its leading zeros.
        let mut bytes = vec![0; rows * width + 8];
        for row in 0..rows {
            let offset = self.get(row).map_or(0, |value| value.wrapping_sub(column.min));
            bytes[row * width..][..8].copy_from_slice(&offset.to_le_bytes());
        }
        bytes.truncate(rows * width);
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
        let missing = self.missing().unwrap_or(&[]).chunks(8).map(byte).collect();
        Packed(Bytes(bytes), Bytes(missing), self.labels.iter().collect())
    }

    fn unpack(Packed(Bytes(bytes), Bytes(bits), labels): Packed, column: &Column) -> Self {
        let labels = labels.to_vec();
        let value = |cell: &[u8]| {
            let offset = cell.iter().rfold(0, |offset, &byte| offset << 8 | i64::from(byte));
            offset.wrapping_add(column.min)
        };
        let values: Vec<i64> =
            bytes.chunks_exact(cell_bytes(span(column, &labels))).map(value).collect();
        if bits.is_empty() {
            return Self::from(values).labelled(labels);
        }
        let missing = bits.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
        let missing = missing.take(values.len()).collect();
        Self::with_missing(values, missing).labelled(labels)
    }
}

impl From<Vec<i64>> for Cells {
    fn from(values: Vec<i64>) -> Self {
        Self { values, missing: None, labels: vec![] }
    }
}

impl FromIterator<Option<i64>> for Cells {
    fn from_iter<I: IntoIterator<Item = Option<i64>>>(cells: I) -> Self {
        let (values, missing) = cells.into_iter().map(|x| (x.unwrap_or(0), x.is_none())).unzip();
        Self::with_missing(values, missing)
    }
}

fn span(column: &Column, labels: &[String]) -> u64 {
    if column.kind == Kind::Text { labels.len().saturating_sub(1) as u64 } else { column.span() }
}

fn cell_bytes(span: u64) -> usize {
    (span | 1).ilog2() as usize / 8 + 1
}

/// A schema, and cells that keep to it. It is cheap to clone.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Table {
    schema: Schema,
    cells: Arc<[Cells]>,
}

impl Table {
    /// Refuses columns of different lengths, and a cell that its column does not admit.
    pub fn new(columns: Vec<(Column, Cells)>) -> Result<Self, Error> {
        let rows = columns.first().map_or(0, |(_, cells)| cells.values.len());
        let (columns, cells) = columns.into_iter().unzip();
        Self::of_schema(Schema::new(columns, rows)?, cells)
    }

    /// The same for a given schema, with the cells of each of its columns.
    pub fn of_schema(schema: Schema, cells: Vec<Cells>) -> Result<Self, Error> {
        if cells.len() != schema.columns().len() {
            return Err(Error::OtherSchema);
        }
        for (column, cells) in schema.columns().iter().zip(&cells) {
            cells.check(column, schema.rows())?;
        }
        Ok(Self { schema, cells: cells.into() })
    }

    /// Its public description.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The cells of a column of the schema.
    pub fn cells(&self, column: usize) -> &Cells {
        &self.cells[column]
    }

    /// These rows as a part, with only the hidden labels that they have.
    ///
    /// # Panics
    ///
    /// The table does not have them all.
    #[must_use]
    pub fn part(&self, rows: Range<usize>) -> Self {
        let cells = |all: &Cells| {
            let cells = rows.clone().map(|row| all.get(row));
            if all.labels.is_empty() {
                return cells.collect();
            }
            let ranks = Vec::from_iter(BTreeSet::from_iter(cells.clone().flatten()));
            let labels = ranks.iter().map(|&rank| all.labels[rank as usize].clone()).collect();
            let rank = |cell| ranks.partition_point(|&rank| rank < cell) as i64;
            Cells::from_iter(cells.map(|cell| cell.map(rank))).labelled(labels)
        };
        let schema = self.schema.with_rows(rows.len()).expect("it has no more rows than the table");
        Self { schema, cells: self.cells.iter().map(cells).collect() }
    }

    /// What a cell of this column stands for.
    pub fn value(&self, column: usize, cell: Option<i64>) -> Value {
        match (&self.schema.columns()[column].kind, cell) {
            (Kind::Text, Some(rank)) => {
                Value::Label(self.cells[column].labels[rank as usize].clone())
            }
            (kind, _) => kind.value(cell),
        }
    }

    /// Runs `program` on the columns, laid one after another, with 0 for a missing cell.
    pub fn run(&self, program: &Program) -> Result<Vec<BigInt>, hs_core::Error> {
        let values = self.cells.iter().flat_map(Cells::values).take(program.inputs());
        program.evaluate(&values.copied().collect::<Vec<_>>())
    }

    /// A digest of the schema and of every cell. It lets anyone test a guess of the table.
    pub fn digest(&self) -> [u8; 32] {
        let columns = self.schema.columns().par_iter().zip(&self.cells[..]);
        let digests: Vec<_> =
            columns.map(|(column, cells)| envelope::digest(&cells.pack(column))).collect();
        hash("hs 1 table cells", &[&envelope::digest(&self.schema), digests.as_flattened()])
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("schema", &self.schema).finish_non_exhaustive()
    }
}

/// Each cell less the offset, in as few little-endian bytes as the range allows, and 0 if it is
/// missing. Then a bit for each missing cell, lowest first, or nothing if none is missing. Then
/// the labels of hidden text, if there are any.
#[derive(Serialize, Deserialize)]
struct Packed(Bytes, Bytes, #[serde(default, skip_serializing_if = "Labels::is_empty")] Labels);

#[derive(Serialize, Deserialize)]
struct Stored(
    Schema,
    #[serde(deserialize_with = "bounded::<_, _, { limits::COLUMNS }>")] Vec<Packed>,
);

impl From<Table> for Stored {
    fn from(table: Table) -> Self {
        let columns = table.schema.columns().par_iter().zip(&table.cells[..]);
        Self(table.schema.clone(), columns.map(|(column, cells)| cells.pack(column)).collect())
    }
}

impl TryFrom<Stored> for Table {
    type Error = Error;

    fn try_from(Stored(schema, packed): Stored) -> Result<Self, Error> {
        if let Some(column) = schema.columns().get(packed.len()) {
            return Err(column.fault("it has no cells"));
        }
        let columns = packed.into_par_iter().zip(schema.columns());
        let cells = columns.map(|(packed, column)| Cells::unpack(packed, column)).collect();
        Self::of_schema(schema, cells)
    }
}
