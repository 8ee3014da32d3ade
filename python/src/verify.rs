//! What the verifier does.

use hs_table::{Expected, Fingerprint, Proof};
use hs_text::quoted;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::failure::{Failure, Result};
use crate::file::{File, Object, held};
use crate::question::Asked;
use crate::work::{self, Draw};

/// A dataset's name, and the count and the fingerprint that pin it.
type Dataset = (String, Option<usize>, Option<String>);

/// The answer, and the warnings.
#[pyfunction]
pub fn verify(
    py: Python<'_>,
    file: &File,
    key: Option<&File>,
    trust: Vec<String>,
    datasets: Vec<Dataset>,
    asked: Asked,
    draw: Draw,
) -> PyResult<(Answer, Vec<String>)> {
    let object = file.0.clone();
    let key = key.map(|file| held!(file, VerifyingKey)).transpose()?;
    work::run(py, draw, move || {
        let (answer, warnings) = match (object, key) {
            (Object::Bundle(bundle), key) => {
                let trusted = trust.iter().map(|text| fingerprint("trust", text));
                let mut trusted = trusted.collect::<Result<Vec<_>>>()?;
                trusted.extend(key.map(|key| key.key_fingerprint()));
                let (expected, asked) = (expected(datasets)?, asked.question_if_given()?);
                let question = asked.as_ref().unwrap_or(bundle.question());
                let check = || bundle.verify(&trusted, &expected, question);
                (work::stage("checking", check)?, unpinned(bundle.proof(), &expected))
            }
            (Object::Proof(proof), Some(key)) if trust.is_empty() => {
                let (expected, question) = (expected(datasets)?, asked.question()?);
                let check = || key.verify(&proof, &expected, &question);
                (work::stage("checking", check)?, unpinned(&proof, &expected))
            }
            _ => {
                return Err(Failure::argument(
                    "a proof that is no bundle needs the verifying key, dataset= and the question, \
                     and takes no trust=",
                ));
            }
        };
        Ok((Answer::of(&answer), warnings))
    })
}

fn fingerprint(keyword: &str, text: &str) -> Result<Fingerprint> {
    text.trim().parse().map_err(|_| {
        Failure::argument(format!("{keyword}=: a fingerprint is 64 hexadecimal digits"))
    })
}

fn expected(datasets: Vec<Dataset>) -> Result<Expected> {
    let mut expected: Option<Expected> = None;
    for (name, count, signing) in datasets {
        let signing = signing.map(|text| fingerprint("fingerprint", &text)).transpose()?;
        let named = match expected {
            Some(earlier) => earlier.and(name),
            None => Expected::dataset(name),
        };
        expected = Some(named.with_count(count).with_fingerprint(signing));
    }
    expected
        .ok_or_else(|| Failure::argument("give dataset=, the name under which the data was signed"))
}

fn unpinned(proof: &Proof, expected: &Expected) -> Vec<String> {
    let tables = proof.manifests().iter().filter(|table| !expected.pins(table));
    let warning = |dataset| {
        format!(
            "the signing of {} does not say that its name was used once, so the server may have \
             chosen among several; pin it with the signer's fingerprint=",
            quoted(dataset)
        )
    };
    tables.map(|table| warning(&table.dataset)).collect()
}
