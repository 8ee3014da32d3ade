//! Where new parts go in their dataset. A place crosses into Python as bytes that mean nothing there.

use std::fs;
use std::path::PathBuf;

use hs_core::progress::Stage;
use hs_table::{Error, Place, Previous, SharedSchema, SignedTable, limits};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, LimitError, Result};
use crate::file::{File, Meter, held};
use crate::work::{self, Draw};

/// The part that new ones follow.
pub enum After {
    Signed(Box<SignedTable>),
    /// Of a signed table, or of its `hs inspect --json`.
    Path(PathBuf),
}

impl FromPyObject<'_, '_> for After {
    type Error = PyErr;

    fn extract(after: Borrowed<'_, '_, PyAny>) -> PyResult<After> {
        if let Ok(file) = after.cast::<File>() {
            return Ok(After::Signed(Box::new(held!(file.get(), SignedTable)?)));
        }
        let wrong = |_| Failure::argument("after= is a signed table, or a path").into();
        after.extract().map(After::Path).map_err(wrong)
    }
}

impl After {
    /// Its description, if that passes `check`.
    fn read(&self, check: impl Fn(&Previous) -> hs_table::Result<()>) -> Result<Previous> {
        let checked = |previous: Previous| check(&previous).map(|()| previous);
        match self {
            After::Signed(signed) => Ok(Previous::try_from(&**signed).and_then(checked)?),
            After::Path(path) => {
                let read = || {
                    let file = fs::File::open(path)?;
                    let stage = Stage::start("reading", file.metadata()?.len());
                    checked(Previous::read(Meter(file, stage))?)
                };
                read().map_err(|error: Error| Failure::from(error).about(path.display()))
            }
        }
    }
}

/// The dataset's name, the schema and the place of the rows that the key pair with the fingerprint
/// `key` signs after a part. A `dataset` or a `schema` that is given must be the part's.
#[pyfunction]
pub fn follow(
    py: Python<'_>,
    after: After,
    key: String,
    dataset: Option<String>,
    schema: Option<String>,
    draw: Draw,
) -> PyResult<(String, String, Vec<u8>)> {
    work::run(py, draw, move || {
        let key = key.parse().map_err(Failure::argument)?;
        let schema = schema.map(|text| text.parse::<SharedSchema>()).transpose()?;
        let previous = after.read(|previous| {
            previous.check_key(key)?;
            previous.check(dataset.as_deref(), schema.as_ref())
        })?;
        let place = encode(&previous.next_place());
        Ok((previous.dataset, previous.schema.to_string(), place))
    })
}

/// The places of `count` parts that are signed together, at the start of a dataset or after a part.
#[pyfunction]
pub fn places(py: Python<'_>, count: usize, after: Option<After>) -> PyResult<Vec<Vec<u8>>> {
    work::run(py, None, move || {
        let previous = after.map(|after| after.read(|_| Ok(()))).transpose()?;
        let first = previous.map_or_else(Place::default, |previous| previous.next_place());
        if first.index.saturating_add(count) > limits::PARTS {
            let message =
                format!("a dataset has at most {} parts; sign larger ones", limits::PARTS);
            return Err(Failure::new(LimitError::new_err, message));
        }
        Ok(first.together(count).iter().map(encode).collect())
    })
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|_| Failure::argument("these bytes are not from homsig"))
}
