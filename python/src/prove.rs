//! What the server does.

use hs_table::{
    Bundle, EvaluationKey, Expected, Server, SignedTable, VerifyingKey, crew::Crew, rng,
};
use pyo3::prelude::*;

use crate::advice;
use crate::failure::{Failure, Result};
use crate::file::{File, Object, held};
use crate::question::Asked;
use crate::sources::{self, Listed};
use crate::work::{self, Draw};

/// The proof or its bundle, the notes on it, and the warnings.
pub type Proved = (File, Vec<String>, Vec<&'static str>);

/// All that a proof is made from, but for the signed tables.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Job {
    keys: Vec<File>,
    verifying_keys: Vec<File>,
    sources: Vec<Listed>,
    asked: Asked,
    bundle: bool,
}

#[pyfunction]
pub fn prove(py: Python<'_>, signed: Vec<File>, job: Job, draw: Draw) -> PyResult<Proved> {
    work::run(py, draw, move || {
        let tables =
            signed.iter().map(|file| held!(file, SignedTable)).collect::<Result<Vec<_>>>()?;
        Ok(job.run(&tables, Crew::Alone)?.expect("a machine alone is the lead"))
    })
}

impl Job {
    /// This machine's share. A worker gets no proof.
    pub fn run(self, tables: &[SignedTable], crew: Crew) -> Result<Option<Proved>> {
        let (keys, verifying) = self.completed()?;
        let (question, tables) = (self.asked.question()?, Vec::from_iter(tables));
        let sources: Option<Expected> = sources::expected(self.sources)?;
        let server = Server { signed: &tables, sources: sources.as_ref(), crew };
        let first = keys.first().ok_or_else(|| Failure::argument("give the evaluation key"))?;
        let advised = |error| {
            advice::for_key(error, first.scheme(), first.info(), |preset| {
                preset.limits_for_signed(&tables, &question)
            })
        };
        let notes = server.notes(&question).map_err(advised)?;
        if !crew.leads() {
            return server
                .assist(&keys, &question, &mut rng::system())
                .map(|()| None)
                .map_err(advised);
        }
        let proved =
            work::stage("evaluating", || server.eval(&keys, &question, &mut rng::system()));
        let (proof, _) = proved.map_err(advised)?;

        let warnings = Vec::from_iter(first.lacks_verifying_key()?.then_some(
            "an evaluation key of format version 1 cannot be checked in full, and an altered one \
             may not hide the data; give verifying_key=",
        ));
        let object = match self.bundle {
            true => Object::Bundle(Box::new(Bundle::new(proof, question, &verifying)?)),
            false => Object::Proof(proof),
        };
        Ok(Some((File(object), notes, warnings)))
    }

    /// The keys with all the checks that their verifying keys can add, and those verifying keys.
    fn completed(&self) -> Result<(Vec<EvaluationKey>, Vec<VerifyingKey>)> {
        let given = self.verifying_keys.iter().map(|file| held!(file, VerifyingKey));
        let (given, mut keys, mut verifying) = (given.collect::<Result<Vec<_>>>()?, vec![], vec![]);
        for file in &self.keys {
            let key = held!(file, EvaluationKey)?;
            let own =
                given.iter().find(|it| it.key_fingerprint() == key.key_fingerprint()).cloned();
            if own.is_none() && self.sources.is_empty() && !given.is_empty() && self.keys.len() == 1
            {
                return Err(Failure::argument(
                    "verifying_key= is of another pair than the evaluation key",
                ));
            }
            match own.or(key.verifying_key()?) {
                None if self.bundle => {
                    return Err(Failure::argument(
                        "a bundle holds the verifying key; give verifying_key=",
                    ));
                }
                None => keys.push(key),
                Some(own) => {
                    keys.push(if key.lacks_verifying_key()? {
                        key.with_verifying_key(&own)?
                    } else {
                        key
                    });
                    verifying.push(own);
                }
            }
        }
        Ok((keys, verifying))
    }
}
