//! Signing a typed table, answering a question about it and checking the proof.

use hs_core::{Description, Limit};
use hs_reader::{Kind, Table};

use super::backend::TypedBackend;
use super::convert::convert;
use super::range::Range;
use crate::answer::Answer;
use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::question::Question;
use crate::stored::{Dataset, Key};
use crate::verdict::{explained, verdict};

/// A scheme that signs typed tables.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub backend: &'a dyn TypedBackend,
    pub description: &'a Description,
}

impl Typed<'_> {
    pub fn sign(
        self,
        key: &Key,
        dataset: &str,
        table: &Table,
        ranges: &[Range],
    ) -> Result<Dataset> {
        let cells = convert(table, ranges)?;
        let manifest = Manifest::typed(dataset, table, cells.schema())?;
        let limits = key.about.limits();
        Limit::Values.check(table.rows() as u64, limits.max_values() as u64)?;
        let range = limits.range();
        for column in table.columns.iter().filter(|column| column.kind == Kind::Number) {
            if let Some(row) = column.values.iter().position(|value| !range.contains(value)) {
                return Err(Error::out_of_range(table, column, row, range));
            }
        }
        Ok(self.backend.sign(key, manifest, &cells)?)
    }

    pub fn eval(
        self,
        key: &Key,
        signed: &Dataset,
        question: &Question,
    ) -> Result<(Dataset, Answer)> {
        let (work, ending) = question.work(&signed.about.manifest)?;
        let proof = self.backend.prove(key, signed, &work, ending.claim()).map_err(refusal)?;
        let answer = ending.answer(self.backend.outcome(&proof), Some(self.description))?;
        Ok((proof, answer))
    }

    pub fn verify(self, key: &Key, proof: &Dataset, question: &Question) -> Result<Answer> {
        question.check()?;
        // The schema came with the proof. Nothing is compiled for it until the signer vouches for it.
        self.backend.authenticate(key, proof).map_err(verdict)?;
        let (work, ending) = question.work(&proof.about.manifest)?;
        self.backend.check(key, proof, &work).map_err(|error| match error {
            hs_core::Error::Rejected(_) => {
                explained(error, proof.about.claim.as_ref(), &ending.claim())
            }
            _ => refusal(error),
        })?;
        ending.answer(self.backend.outcome(proof), Some(self.description))
    }
}

/// A scheme's refusal in the words of a table, whose columns and not the key have the ranges.
fn refusal(error: hs_core::Error) -> Error {
    match error {
        hs_core::Error::ResultTooWide { bits, modulus_bits } => {
            Error::TooWide { bits, modulus_bits }
        }
        hs_core::Error::InvalidProgram(why) => {
            Error::Limit(format!("this cannot be proved: {why}"))
        }
        _ => error.into(),
    }
}
