//! The datasets that a verifier asks about, or that a server's tables are made of.

use std::path::PathBuf;

use hs_table::{Expected, Fingerprint, Sources, Wanted, parse_time};
use pyo3::prelude::*;

use crate::failure::{Failure, Result};
use crate::file::{File, Object};
use crate::work;

/// One of them. Fingerprints and times are text.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Listed {
    dataset: String,
    table: String,
    key: Option<String>,
    count: Option<usize>,
    fingerprint: Option<String>,
    not_before: Option<String>,
}

/// The datasets of a sources file, and their signers' keys.
#[pyfunction]
pub fn load_sources(py: Python<'_>, path: PathBuf) -> PyResult<(Vec<Listed>, Vec<File>)> {
    work::run(py, None, move || {
        let sources =
            Sources::open(&path).map_err(|error| Failure::file(error).about(path.display()))?;
        let listed = sources.expected.wanted().iter().map(|wanted| Listed {
            dataset: wanted.dataset.clone(),
            table: wanted.table.clone(),
            key: wanted.key.map(|key| key.to_string()),
            count: wanted.count,
            fingerprint: wanted.fingerprint.map(|signing| signing.to_string()),
            not_before: wanted.not_before.map(|time| time.to_string()),
        });
        let listed = listed.collect();
        Ok((listed, sources.keys.into_iter().map(|key| File(Object::VerifyingKey(key))).collect()))
    })
}

pub fn fingerprint(keyword: &str, text: &str) -> Result<Fingerprint> {
    text.trim().parse().map_err(|_| {
        Failure::argument(format!("{keyword}=: a fingerprint is 64 hexadecimal digits"))
    })
}

pub fn time(text: Option<String>) -> Result<Option<hs_table::Timestamp>> {
    let time = text.map(|text| parse_time(&text)).transpose();
    time.map_err(|error| Failure::argument(error).about("not_before="))
}

/// There is none for an empty list.
pub fn expected(listed: Vec<Listed>) -> Result<Option<Expected>> {
    let wanted = |listed: Listed| {
        let mut wanted = Wanted::new(listed.dataset);
        (wanted.table, wanted.count) = (listed.table, listed.count);
        wanted.key = listed.key.map(|text| fingerprint("key", &text)).transpose()?;
        wanted.fingerprint =
            listed.fingerprint.map(|text| fingerprint("fingerprint", &text)).transpose()?;
        wanted.not_before = time(listed.not_before)?;
        Ok(wanted)
    };
    Ok(Expected::of(listed.into_iter().map(wanted).collect::<Result<_>>()?))
}
