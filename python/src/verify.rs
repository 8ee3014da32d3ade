//! What the verifier does.

use hs_table::{Expected, Proof, VerifyingKey};
use hs_text::quoted;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::failure::{Failure, Result};
use crate::file::{File, Object, held};
use crate::question::Asked;
use crate::sources::{self, Listed};
use crate::work::{self, Draw};

/// What the verifier brings.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Expectation {
    keys: Vec<File>,
    trust: Vec<String>,
    datasets: Vec<Listed>,
    /// Whether those come from sources, which name each one's key.
    has_sources: bool,
    not_before: Option<String>,
    asked: Asked,
}

/// The answer, and the warnings.
#[pyfunction]
pub fn verify(
    py: Python<'_>,
    file: File,
    expectation: Expectation,
    draw: Draw,
) -> PyResult<(Answer, Vec<String>)> {
    work::run(py, draw, move || {
        let Expectation { keys, trust, datasets, has_sources, not_before, asked } = expectation;
        let keys = keys.iter().map(|file| held!(file, VerifyingKey)).collect::<Result<Vec<_>>>()?;
        let expected = || -> Result<Expected> {
            let lacking =
                || Failure::argument("give dataset=, the name under which the data was signed");
            Ok(sources::expected(datasets)?
                .ok_or_else(lacking)?
                .not_before(sources::time(not_before)?))
        };
        let (answer, warnings) = match file.0 {
            Object::Bundle(bundle) => {
                let trusted = trust.iter().map(|text| sources::fingerprint("trust", text));
                let mut trusted = trusted.collect::<Result<Vec<_>>>()?;
                trusted.extend(keys.iter().map(VerifyingKey::key_fingerprint));
                let (mut expected, asked) = (expected()?, asked.question_if_given()?);
                if asked.is_some() && !has_sources {
                    expected = expected.by_signed_names();
                }
                let question = asked.as_ref().unwrap_or(bundle.question());
                let check = || match has_sources {
                    true => expected.verify(&keys, bundle.proof(), question),
                    false => bundle.verify(&trusted, &expected, question),
                };
                (work::stage("checking", check)?, unpinned(bundle.proof(), &expected))
            }
            Object::Proof(proof) if trust.is_empty() && (has_sources || keys.len() == 1) => {
                let (expected, question) = (expected()?, asked.question()?);
                let check = || expected.verify(&keys, &proof, &question);
                (work::stage("checking", check)?, unpinned(&proof, &expected))
            }
            _ => {
                return Err(Failure::argument(
                    "a proof that is no bundle needs the verifying key and dataset=, or sources=, and \
                     the question, and takes no trust=",
                ));
            }
        };
        Ok((Answer::of(&answer), warnings))
    })
}

fn unpinned(proof: &Proof, expected: &Expected) -> Vec<String> {
    let datasets = proof.datasets().iter().filter(|dataset| !expected.pins(dataset));
    let warning = |dataset| {
        format!(
            "the signing of {} does not say that its name was used once, so the server may have \
             chosen among several; pin it with the signer's fingerprint=",
            quoted(dataset)
        )
    };
    datasets.map(|dataset| warning(&dataset.manifest.dataset)).collect()
}
