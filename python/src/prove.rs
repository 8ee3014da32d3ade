//! What the server does.

use hs_table::{Bundle, EvaluationKey, VerifyingKey};
use pyo3::prelude::*;

use crate::advice;
use crate::failure::{Failure, Result};
use crate::file::{File, Object, held};
use crate::question::Asked;
use crate::work::{self, Draw};

/// The proof or its bundle, the notes on it, and the warnings.
#[pyfunction]
pub fn prove(
    py: Python<'_>,
    signed: Vec<PyRef<File>>,
    key: &File,
    asked: Asked,
    bundle: bool,
    verifying_key: Option<&File>,
    draw: Draw,
) -> PyResult<(File, Vec<String>, Vec<&'static str>)> {
    let tables = signed.iter().map(|file| held!(file, SignedTable)).collect::<Result<Vec<_>>>()?;
    let key = held!(key, EvaluationKey)?;
    let verifying = verifying_key.map(|file| held!(file, VerifyingKey)).transpose()?;
    work::run(py, draw, move || {
        let question = asked.question()?;
        let key = completed(key, verifying.as_ref())?;
        let packed = if bundle { Some(key_to_pack(&key, verifying)?) } else { None };
        let tables: Vec<_> = tables.iter().collect();
        let proved = work::stage("evaluating", || key.eval_tables(&tables, &question));
        let (proof, _) = proved.map_err(|error| {
            advice::for_key(error, key.scheme(), key.info(), |preset| {
                preset.limits_for_signed(&tables, &question)
            })
        })?;

        let notes = question.notes(&tables)?;
        let warnings = Vec::from_iter(key.lacks_verifying_key()?.then_some(
            "an evaluation key of format version 1 cannot be checked in full, and an altered one \
             may not hide the data; give verifying_key=",
        ));
        let object = match packed {
            Some(key) => Object::Bundle(Box::new(Bundle::new(proof, question, key)?)),
            None => Object::Proof(proof),
        };
        Ok((File(object), notes, warnings))
    })
}

/// The key with all the checks that a `verifying` key can add to it.
fn completed(key: EvaluationKey, verifying: Option<&VerifyingKey>) -> Result<EvaluationKey> {
    let Some(verifying) = verifying else { return Ok(key) };
    if verifying.key_fingerprint() != key.key_fingerprint() {
        return Err(Failure::argument("verifying_key= is of another pair than the evaluation key"));
    }
    Ok(if key.lacks_verifying_key()? { key.with_verifying_key(verifying)? } else { key })
}

fn key_to_pack(key: &EvaluationKey, given: Option<VerifyingKey>) -> Result<VerifyingKey> {
    given
        .or(key.verifying_key()?)
        .ok_or_else(|| Failure::argument("a bundle holds the verifying key; give verifying_key="))
}
