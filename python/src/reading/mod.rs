//! Reading a table from a file or from Arrow.

mod advice;
mod keywords;

use std::fs;
use std::path::PathBuf;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_pyarrow::FromPyArrow;
use hs_core::progress::Stage;
use hs_reader::{Column, Error, Limit, Limits, Request, Table};
use pyo3::prelude::*;
use pyo3::types::PyString;

pub use self::advice::column_literal;
pub use self::keywords::Keywords;
use crate::failure::{Failure, Result, TableError};
use crate::file::Meter;
use crate::work;

pub enum Input {
    File(PathBuf),
    Arrow(RecordBatchStreamReader),
}

impl Input {
    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Input::File(path) => Some(path.clone()),
            Input::Arrow(_) => None,
        }
    }
}

impl FromPyObject<'_, '_> for Input {
    type Error = PyErr;

    fn extract(data: Borrowed<'_, '_, PyAny>) -> PyResult<Input> {
        if data.is_instance_of::<PyString>() {
            return data.extract().map(Input::File);
        }
        RecordBatchStreamReader::from_pyarrow_bound(&data).map(Input::Arrow)
    }
}

/// The table to sign.
pub fn table(input: Input, request: &Request) -> Result<Table> {
    read(input, request, |error| advice::explain(error, request))
}

/// The same, where a schema has chosen and typed the columns.
pub fn part(input: Input, request: &Request) -> Result<Table> {
    read(input, request, |error| advice::explain_by_schema(error, request))
}

/// No keyword says how to read weights, so there is no advice but to read them oneself.
pub fn weights(input: Input) -> Result<Option<Column>> {
    let mut request = Request::default();
    request.limits = Limits::LARGE;
    let explain = |error: &_| format!("{error}; give weights= a list with a number for each row");
    Ok(read(input, &request, explain)?.columns.pop())
}

fn read(input: Input, request: &Request, explain: impl Fn(&Error) -> String) -> Result<Table> {
    let failure = |error| Failure::new(TableError::new_err, explain(&error));
    match input {
        Input::Arrow(batches) => {
            work::stage("reading", || hs_reader::read_arrow(batches, request)).map_err(failure)
        }
        Input::File(path) => {
            let read = || {
                let file = fs::File::open(&path)?;
                let (length, most) = (file.metadata()?.len(), request.limits.bytes);
                if length > most {
                    return Err(Error::OverLimit { limit: Limit::Bytes, most, line: None });
                }
                hs_reader::read_any(Meter(file, Stage::start("reading", length)), request)
            };
            read().map_err(|error| failure(error).about(path.display()))
        }
    }
}
