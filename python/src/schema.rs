//! Shared schemas, which cross into Python as their TOML.

use std::path::PathBuf;

use hs_reader::Limits;
use hs_table::{Error, Range, SharedSchema};
use pyo3::prelude::*;

use crate::facts::Column;
use crate::failure::{Failure, Result};
use crate::file;
use crate::reading::{self, Input, Keywords};
use crate::work::{self, Draw};

/// Each is written as `hs` takes it: `grade=0..4.0`.
pub fn ranges(texts: &[String]) -> Result<Vec<Range>> {
    texts.iter().map(|text| Ok(text.parse()?)).collect()
}

/// The schema of a table, and the notes on reading it.
#[pyfunction]
pub fn schema_of(
    py: Python<'_>,
    data: Input,
    reading: Keywords,
    ranges: Vec<String>,
    unique: Vec<String>,
    draw: Draw,
) -> PyResult<(String, Vec<String>)> {
    work::run(py, draw, move || {
        let ranges = self::ranges(&ranges)?;
        let table = reading::table(data, &reading.request(Limits::LARGE)?)?;
        let schema = SharedSchema::of(&table, &ranges, &unique).map_err(|error| match error {
            Error::Column(_) => Failure::argument(error),
            _ => error.into(),
        })?;
        Ok((schema.to_string(), table.notes))
    })
}

/// The one text that equal schemas have, and the columns.
#[pyfunction]
pub fn parse_schema(py: Python<'_>, text: String) -> PyResult<(String, Vec<Column>)> {
    work::run(py, None, move || {
        let schema: SharedSchema = text.parse()?;
        Ok((schema.to_string(), Column::typed(schema.schema())))
    })
}

#[pyfunction]
pub fn load_schema(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    work::run(py, None, move || match SharedSchema::open(&path) {
        Ok(schema) => Ok(schema.to_string()),
        Err(error) => Err(Failure::file(error).about(path.display())),
    })
}

#[pyfunction]
pub fn save_schema(py: Python<'_>, text: String, path: PathBuf) -> PyResult<()> {
    work::run(py, None, move || file::save(&path, false, &|to| Ok(to.write_all(text.as_bytes())?)))
}

/// The schema that holds the tables of all these.
#[pyfunction]
pub fn widen_schemas(py: Python<'_>, first: String, others: Vec<String>) -> PyResult<String> {
    work::run(py, None, move || {
        let widen = |all: SharedSchema, text: &String| all.widened(&text.parse()?);
        let all = others.iter().try_fold(first.parse()?, widen);
        Ok(all.map_err(|error| Failure::argument(format!("{error}; give schema=")))?.to_string())
    })
}
