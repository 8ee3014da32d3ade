//! A query, or a function with its columns and weights.

use hs_table::{Call, Question};
use pyo3::prelude::*;

use crate::failure::{Failure, Result};
use crate::reading::{self, Input};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    query: Option<String>,
    function: Option<String>,
    columns: Vec<String>,
    weights: Option<Input>,
}

impl Asked {
    pub fn question(self) -> Result<Question> {
        self.question_if_given()?.ok_or_else(|| Failure::argument("give query= or function="))
    }

    pub fn question_if_given(self) -> Result<Option<Question>> {
        let Some(function) = self.function else {
            if !self.columns.is_empty() || self.weights.is_some() {
                return Err(Failure::argument("columns= and weights= go with function="));
            }
            return Ok(self.query.as_deref().map(Question::query).transpose()?);
        };
        if self.query.is_some() {
            return Err(Failure::argument("give query= or function=, and not both"));
        }
        let call = Call::new(&function)?.on(self.columns.iter().map(String::as_str));
        let weights = self.weights.map(reading::weights).transpose()?.flatten();
        Ok(Some(call.weighted(weights).into()))
    }
}
