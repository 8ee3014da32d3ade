//! A question that has met its tables. Server and verifier make the same plan, whatever the
//! question's spelling and whatever the scheme.
//!
//! | table | a query is | a function is |
//! |---|---|---|
//! | Typed | Itself | A query if it can be one, since a query's size ignores the rows; else one program |
//! | Signed value by value | Programs, if it only sums | Programs |

use std::ops::RangeInclusive;
use std::sync::Arc;

use hs_core::wire::Integer;
use hs_core::{KeyInfo, Program, Rejection};
use hs_query::{Column, Kind, Query, Schema};
use hs_sql::{Source, Statement};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Privacy, Rows};
use crate::error::{Error, Result};
use crate::function::{Call, Finish};
use crate::list::AtMost;
use crate::manifest::Manifest;
use crate::proof::Said;
use crate::question::Question;
use crate::wording::Wording;
use crate::{limits, v1};

pub struct Plan {
    pub work: Work,
    pub ending: Ending,
}

/// What a scheme proves.
pub enum Work {
    Query(Query),
    /// Only ever verified.
    V1Query(Arc<hs_query::v1::Query>),
    /// Each has a witness of its own.
    Programs(Vec<Program>),
}

impl Work {
    /// Its programs. A proof whose outcome is theirs answers no query.
    pub fn programs(&self) -> Result<&[Program], hs_core::Error> {
        match self {
            Work::Programs(programs) => Ok(programs),
            _ => Err(Rejection::ResultCount.into()),
        }
    }

    /// The one program of a plan for a typed table, or for a key with ample room.
    pub fn program(&self) -> Result<&Program, hs_core::Error> {
        Ok(&self.programs()?[0])
    }
}

/// What turns the outcome into the answer.
pub enum Ending {
    Figure(Box<Finish>),
    Rows(Box<Statement>),
    V1(v1::Ending),
}

/// What a proof shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The outputs of the programs, in order.
    Outputs(AtMost<Integer, { limits::SUMS }>),
    /// The answer to a query.
    Rows(hs_query::Answer),
    /// The same, in format version 1.
    Groups(hs_query::v1::Answer),
}

impl Outcome {
    #[cfg(feature = "full")]
    pub fn of_outputs(outputs: Vec<BigInt>) -> Outcome {
        Outcome::Outputs(AtMost(outputs.into_iter().map(Integer).collect()))
    }

    pub fn outputs(&self) -> Result<Vec<BigInt>, hs_core::Error> {
        match self {
            Outcome::Outputs(AtMost(all)) => {
                Ok(all.iter().map(|output| output.0.clone()).collect())
            }
            _ => Err(Rejection::ResultCount.into()),
        }
    }
}

/// What a key decides of a plan for a table that is signed value by value.
pub struct Capacity {
    /// The range of every value.
    pub range: RangeInclusive<i64>,
    /// The most sums in one program.
    pub outputs: usize,
}

impl Capacity {
    /// That of `key`, for a proof with this many witnesses. A lone witness that holds the table
    /// serves any number of sums.
    pub fn of(key: &KeyInfo, privacy: Privacy, witnesses: usize) -> Capacity {
        let outputs = match (privacy, witnesses) {
            (Privacy::Public, 1) => limits::SUMS,
            _ => key.limits().outputs(),
        };
        Capacity { range: key.limits().range(), outputs }
    }

    /// That of a key which has room for any plan on values in `range`.
    #[cfg(feature = "full")]
    pub fn ample(range: RangeInclusive<i64>) -> Capacity {
        Capacity { range, outputs: limits::SUMS }
    }
}

impl Plan {
    /// The plan for `question`, whose names are looked up in `tables`. A verifier also gives what
    /// the proof in hand has `said`.
    pub fn new(
        question: &Question,
        tables: &[Manifest],
        key: &Capacity,
        said: Option<&Said>,
    ) -> Result<Plan> {
        let old = said.filter(|said| v1::is_old(said));
        match (question, tables) {
            (Question::Query(sql), _) => Plan::of_query(sql, tables, key, old),
            (Question::Function(call), [table])
                if old.is_some()
                    && let Some(plan) = v1::function_plan(call, table)? =>
            {
                Ok(plan)
            }
            (Question::Function(call), [table]) => Plan::of_function(call, table, key),
            (Question::Function(_), _) => {
                Err(Error::Undefined("a function reads one table".into()))
            }
        }
    }

    fn of_function(call: &Call, table: &Manifest, key: &Capacity) -> Result<Plan> {
        // What is past a query's limits may still be within a program's.
        if let Some(schema) = &table.schema
            && let Some((select, finish)) = call.as_query(table, schema)?
            && let Ok(query) = Query::compile(schema, &select)
        {
            return Ok(Plan { work: Work::Query(query), ending: Ending::Figure(finish.into()) });
        }
        let outputs = if table.schema.is_some() { limits::SUMS } else { key.outputs };
        let (programs, finish) = call.lowered(table, outputs)?;
        Ok(Plan { work: Work::Programs(programs), ending: Ending::Figure(finish.into()) })
    }

    fn of_query(
        sql: &str,
        tables: &[Manifest],
        key: &Capacity,
        old: Option<&Said>,
    ) -> Result<Plan> {
        let schemas: Vec<_> =
            tables.iter().map(|table| schema(table, key)).collect::<Result<_>>()?;
        let named = tables.iter().zip(&schemas);
        let sources: Vec<_> =
            named.map(|(table, schema)| Source { name: &table.dataset, schema }).collect();
        if let Some(said) = old {
            return v1::query_plan(sql, &sources, said, key);
        }
        let statement = Statement::bind(sql, &sources)?;
        let query = statement.query();
        let work = if tables.iter().all(|table| table.schema.is_some()) {
            Work::Query(query.clone())
        } else if query.lowered_outputs() <= limits::SUMS {
            Work::Programs(query.lower(key.outputs)?)
        } else {
            return Err(Error::NeedsTables(format!("the query has over {} sums", limits::SUMS)));
        };
        Ok(Plan { work, ending: Ending::Rows(statement.into()) })
    }

    pub fn wording(&self) -> Wording {
        match &self.ending {
            Ending::Figure(finish) | Ending::V1(v1::Ending::Figure(finish, _)) => finish.wording(),
            Ending::Rows(statement) => Wording::Query(statement.text().to_owned()),
            Ending::V1(v1::Ending::Rows(statement)) => Wording::Query(statement.text.clone()),
        }
    }

    /// The answer that follows from the outcome of its work. **This verifies nothing.**
    pub fn answer(&self, outcome: &Outcome) -> Result<Answer> {
        let (statement, answer) = match (&self.ending, &self.work, outcome) {
            (Ending::V1(ending), ..) => return ending.answer(outcome),
            (Ending::Figure(finish), Work::Query(query), Outcome::Rows(answer)) => {
                return Ok(Answer::Figure(finish.of_answer(query, answer)?.into()));
            }
            (Ending::Figure(finish), ..) => {
                return Ok(Answer::Figure(finish.of_outputs(&outcome.outputs()?)?.into()));
            }
            (Ending::Rows(statement), _, Outcome::Rows(answer)) => (statement, answer.clone()),
            (Ending::Rows(statement), ..) => {
                (statement, statement.query().answer_from(&outcome.outputs()?)?)
            }
        };
        Ok(Answer::Rows(Rows {
            query: statement.text().to_owned(),
            header: statement.header().to_vec(),
            rows: statement.rows(&answer)?,
            revealed: Vec::new(),
        }))
    }
}

/// A table that is signed value by value has numbers alone, all in the key's range.
fn schema(table: &Manifest, key: &Capacity) -> Result<Schema> {
    if let Some(schema) = &table.schema {
        return Ok(schema.clone());
    }
    let columns = table.columns.iter();
    let columns =
        columns.map(|it| Column::new(&it.name, Kind::Number(it.scale), key.range.clone()));
    Ok(Schema::new(columns.collect(), table.rows)?)
}
