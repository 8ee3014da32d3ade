//! What the signer does.

use std::sync::Mutex;

use hs_table::{Error, NameRecord, Naming, Preset, SharedSchema, SignOptions, rng};
use hs_text::quoted_list;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::{Failure, LimitError, Result};
use crate::file::{File, Object, held};
use crate::reading::{self, Input, Keywords};
use crate::work::{self, Draw};
use crate::{advice, parts, schema};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Signing {
    dataset: String,
    again: bool,
    /// Whether the record of names is on another machine, which gets a receipt.
    elsewhere: bool,
    /// Each as `hs` takes it: `grade=0..4.0`.
    ranges: Vec<String>,
    unique: Vec<String>,
    /// In TOML.
    schema: Option<String>,
    /// As [`parts::places`] or [`parts::follow`] gave it.
    place: Option<PyBackedBytes>,
}

/// The signed table, the notes on it, and any receipt.
#[pyfunction]
pub fn sign(
    py: Python<'_>,
    data: Input,
    key: &File,
    reading: Keywords,
    signing: Signing,
    draw: Draw,
) -> PyResult<(File, Vec<String>, Option<Vec<u8>>)> {
    let key = held!(key, SigningKey)?;
    work::run(py, draw, move || {
        let Signing { dataset, again, elsewhere, ranges, unique, schema, place } = signing;
        if dataset.is_empty() {
            return Err(Failure::argument("dataset= is the name that verifiers will ask for"));
        }
        let ranges = schema::ranges(&ranges)?;
        let schema = schema.map(|text| text.parse::<SharedSchema>()).transpose()?;
        let place = place.map(|bytes| parts::decode(&bytes)).transpose()?.unwrap_or_default();
        let preset = Preset::of_scheme(key.scheme())?;
        let (path, limits) = (data.path(), preset.reading_limits());
        let table = match &schema {
            Some(schema) => reading::part(data, &reading.request_by(schema, limits)?)?,
            None => reading::table(data, &reading.request(limits)?)?,
        };

        let (record, receipt) =
            ((!again && !elsewhere).then(NameRecord::of_user).transpose()?, Mutex::default());
        let unrecorded = if again { Naming::Again } else { Naming::Elsewhere(&receipt) };
        let naming = record.as_ref().map_or(unrecorded, Naming::Once);
        let options = SignOptions {
            ranges: &ranges,
            unique: &unique,
            schema: schema.as_ref(),
            place,
            naming,
            signed_at: None,
        };
        let sign = || key.sign_with(&dataset, &table, options, &mut rng::system());
        let signed = work::stage("signing", sign).map_err(|error| match error {
            Error::NeedsTables(_) if schema.is_none() => {
                let advice = "or sign only numbers, with columns= and skip_missing=True";
                Failure::new(LimitError::new_err, format!("{}, {advice}", advice::explain(&error)))
            }
            Error::Column(_) => Failure::argument(error),
            Error::Misfit { .. } | Error::NotUnique { .. } => match &path {
                Some(path) => Failure::from(error).about(path.display()),
                None => error.into(),
            },
            _ => advice::for_key(error, key.scheme(), key.info(), |preset| {
                Ok(preset.widened(key.info().limits(), &table))
            }),
        })?;

        let labelled = table.columns.iter().filter(|column| column.has_public_labels);
        let labelled = quoted_list(labelled.map(|column| column.name.as_str()));
        let mut notes = table.notes;
        if !labelled.is_empty() {
            notes.push(format!("every proof makes public all the labels of {labelled}"));
        }
        let receipt = receipt.into_inner().unwrap_or_default();
        Ok((File(Object::SignedTable(signed)), notes, receipt.as_ref().map(parts::encode)))
    })
}

/// Records the names that were signed elsewhere.
#[pyfunction]
pub fn keep_receipts(py: Python<'_>, receipts: Vec<PyBackedBytes>) -> PyResult<()> {
    work::run(py, None, move || {
        let receipts =
            receipts.iter().map(|bytes| parts::decode(bytes)).collect::<Result<Vec<_>>>()?;
        Ok(NameRecord::of_user()?.keep(&receipts)?)
    })
}
