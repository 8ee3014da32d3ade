//! Plans for proofs of format version 1, which show the sums behind their answers. They are only
//! ever verified.

use std::sync::Arc;

use hs_core::Rejection;
use hs_query::v1::{Datum, Query};
use hs_sql::{Source, v1::Statement};
use num_traits::ToPrimitive;

use crate::answer::{Answer, Rows};
use crate::error::{Error, Result};
use crate::function::{Call, Finish};
use crate::manifest::Manifest;
use crate::plan::{self, Capacity, Outcome, Plan, Work};
use crate::proof::Said;
use crate::wording::Wording;

const SHOWS_SUMS: &str = "every group, with the sums and order statistics behind its aggregates, as the proof is of format version 1";

/// What turns the outcome into the answer.
pub enum Ending {
    Figure(Box<Finish>, Arc<Query>),
    Rows(Box<Statement>),
}

/// Whether a proof is of that version, and is not planned as a new one is. No such proof is about
/// several tables, or one that was signed later.
pub fn is_old(said: &Said) -> bool {
    let is_old_form = matches!(said.outcome, Outcome::Groups(_))
        || matches!(said.wording, Some(Wording::SpelledQuery(_)));
    is_old_form
        && matches!(&said.chains[..], [only] if only.count() == 1 && only.first.name_use.is_none())
}

pub fn query_plan(sql: &str, sources: &[Source<'_>], said: &Said, key: &Capacity) -> Result<Plan> {
    let statement =
        hs_sql::v1::bind(sql, said.wording.as_ref().map_or(sql, Wording::text), sources)?;
    let work = match said.chains[0].first.schema {
        Some(_) => Work::V1Query(statement.query.clone()),
        None => Work::Programs(statement.query.lower(key.outputs)?),
    };
    Ok(Plan { work, ending: plan::Ending::V1(Ending::Rows(statement.into())) })
}

/// The query of the function's sums and then of their row count, if there is one.
pub fn function_plan(call: &Call, table: &Manifest) -> Result<Option<Plan>> {
    let Some(schema) = &table.schema else { return Ok(None) };
    let Some((mut select, finish)) = call.summed(table, schema)? else { return Ok(None) };
    select.aggregates.push(hs_query::Function::CountRows.into());
    Ok(Query::compile(schema, &select).ok().map(Arc::new).map(|query| Plan {
        work: Work::V1Query(query.clone()),
        ending: plan::Ending::V1(Ending::Figure(finish.into(), query)),
    }))
}

impl Ending {
    pub fn answer(&self, outcome: &Outcome) -> Result<Answer> {
        match (self, outcome) {
            (Ending::Figure(finish, query), Outcome::Groups(groups)) => {
                let number = |datum: &Datum| match datum {
                    Datum::Number(number) if let Some(number) = number.rational() => Ok(number),
                    _ => Err(Error::Undefined(
                        "every row has a NULL in a column that is read".into(),
                    )),
                };
                let mut sums =
                    query.rows(groups)?[0].iter().map(number).collect::<Result<Vec<_>>>()?;
                let count =
                    sums.pop().and_then(|count| count.to_usize()).expect("the count is in range");
                let mut figure = finish.of_sums(&sums, count)?;
                figure
                    .revealed
                    .push("the sums behind it, as the proof is of format version 1".into());
                Ok(Answer::Figure(figure.into()))
            }
            (Ending::Figure(..), _) => Err(hs_core::Error::from(Rejection::ResultCount).into()),
            (Ending::Rows(statement), _) => {
                let rows = match outcome {
                    Outcome::Groups(groups) => statement.rows(groups)?,
                    _ => statement.rows(&statement.query.answer_from(&outcome.outputs()?)?)?,
                };
                let revealed = Vec::from_iter(
                    statement.query.shows_more_than_claims().then(|| SHOWS_SUMS.into()),
                );
                let (query, header) = (statement.text.clone(), statement.header.clone());
                Ok(Answer::Rows(Rows { query, header, rows, revealed }))
            }
        }
    }
}
