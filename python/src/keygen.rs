//! Making a pair's keys, and saving them in a folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use hs_table::disk::KeyFolder;
use hs_table::{KeySize, Keys, Preset, limits};
use pyo3::prelude::*;

use crate::failure::{Failure, Result};
use crate::file::{File, Object, held, write_metered};
use crate::work::{self, Draw};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    scheme: String,
    insecure: bool,
    max_values: Option<usize>,
    value_bits: Option<u32>,
    degree: Option<u32>,
    width: Option<usize>,
    outputs: Option<usize>,
    max_coefficient: Option<u64>,
    noise_bits: Option<u32>,
}

impl Options {
    fn size(&self) -> Result<KeySize> {
        let bounded =
            [("value_bits", self.value_bits, 64), ("degree", self.degree, limits::DEGREE)];
        for (keyword, value, most) in bounded {
            if value.is_some_and(|value| !(1..=most).contains(&value)) {
                return Err(Failure::argument(format!("{keyword}= goes from 1 to {most}")));
            }
        }
        Ok(KeySize {
            max_values: self.max_values,
            value_bits: self.value_bits,
            degree: self.degree,
            width: self.width,
            outputs: self.outputs,
            max_coefficient: self.max_coefficient,
            noise_bits: self.noise_bits,
        })
    }
}

/// The signing key, the evaluation key and the verifying key.
#[pyfunction]
pub fn keygen(py: Python<'_>, options: Options, draw: Draw) -> PyResult<(File, File, File)> {
    let keys = work::run(py, draw, move || {
        let preset: Preset = options.scheme.parse()?;
        let limits = options.size()?.limits(&preset);
        let limits = if options.insecure { limits.allow_insecure() } else { limits };
        Ok(work::stage("making keys", || Keys::generate(&preset, &limits))?)
    })?;
    Ok((
        File(Object::SigningKey(keys.signing)),
        File(Object::EvaluationKey(keys.evaluation)),
        File(Object::VerifyingKey(keys.verifying)),
    ))
}

#[pyfunction]
pub fn save_keys(
    py: Python<'_>,
    keys: [PyRef<File>; 3],
    folder: PathBuf,
    force: bool,
    draw: Draw,
) -> PyResult<()> {
    let [signing, evaluation, verifying] = keys;
    let signing = held!(signing, SigningKey)?;
    let (evaluation, verifying) =
        (held!(evaluation, EvaluationKey)?, held!(verifying, VerifyingKey)?);
    work::run(py, draw, move || {
        let keys = Keys::new(signing, evaluation, verifying)?;
        let cannot = format!("cannot write keys to {}", folder.display());
        install(&keys, &folder, force).map_err(|failure| failure.about(cannot))
    })
}

fn install(keys: &Keys, folder: &Path, force: bool) -> Result<()> {
    KeyFolder::check(folder, force).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Failure::file(format!(
            "{error}; give force=True to replace the keys, after which nothing signed with them \
             can be proved with the new ones"
        )),
        _ => error.into(),
    })?;
    KeyFolder::open(folder)?.install(keys, force, write_metered).map(drop)
}
