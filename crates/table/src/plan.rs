//! A question that has met its tables. Server and verifier make the same plan, whatever the
//! question's spelling and whatever the scheme.
//!
//! | table | a query is | a function is |
//! |---|---|---|
//! | Typed | Itself | A query if it can be one, since a query's size ignores the rows; else one program |
//! | Signed value by value | Programs, if it only sums, over one table | Programs |

use std::ops::RangeInclusive;
use std::sync::Arc;

use hs_core::wire::Integer;
use hs_core::{KeyInfo, Program, Rejection};
use hs_query::{Column, Kind, Query, Schema};
use hs_sql::{Cause, Source, Statement};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Privacy, Report, Rows, Section};
use crate::error::{Error, Invalid, Result};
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
    /// A function's value, from its sums.
    Figure(Box<Finish>),
    /// The same, from the one cell of a query, which leaves out rows if a column may have NULLs.
    Cell {
        finish: Box<Finish>,
        may_skip_rows: bool,
    },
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
    /// The plan for `question`, whose names are looked up in `tables`.
    pub fn new(question: &Question, tables: &[Manifest], key: &Capacity) -> Result<Plan> {
        Plan::among(question, tables, &[], key)
    }

    /// The same, where a query must not name the `absent` tables.
    pub fn among(
        question: &Question,
        tables: &[Manifest],
        absent: &[&str],
        key: &Capacity,
    ) -> Result<Plan> {
        match (question, tables) {
            (Question::Query(sql), _) => Plan::of_query(sql, tables, absent, key),
            (Question::Function(call), [table]) => Plan::of_function(call, table, key),
            (Question::Function(_), _) => Err(Error::FunctionOfSeveral),
        }
    }

    /// The plan by which a verifier checks a proof that has `said` this of these `tables`. The verifier also named
    /// the `absent` tables, which the proof is not about.
    pub fn for_proof(
        question: &Question,
        said: &Said,
        tables: &[Manifest],
        absent: &[&str],
        key: &Capacity,
    ) -> Result<Plan> {
        let is_old = v1::is_old(said);
        let sql = match question {
            Question::Query(sql) => sql,
            Question::Function(call)
                if is_old && let Some(plan) = v1::function_plan(call, &tables[0])? =>
            {
                return Ok(plan);
            }
            Question::Function(_) => return Plan::new(question, tables, key),
        };
        if is_old {
            // Version 1 knows of one dataset, so it would take `t` for whichever the server chose.
            if !absent.is_empty() {
                bind(sql, tables, absent, key)?;
            }
            let source = Source { name: &tables[0].dataset, schema: &schema(&tables[0], key)? };
            return v1::query_plan(sql, &[source], said, key);
        }
        let plan = Plan::of_query(sql, tables, absent, key)?;
        // The scheme takes the proof's tables by their places, so they must be the query's own.
        if !plan.reads().iter().copied().eq(0..tables.len()) {
            let found = tables.iter().map(|table| table.dataset.clone()).collect();
            let read = plan.reads().iter().map(|&index| tables[index].dataset.clone()).collect();
            return Err(Invalid::Tables { found, read }.into());
        }
        Ok(plan)
    }

    fn of_function(call: &Call, table: &Manifest, key: &Capacity) -> Result<Plan> {
        // What is past a query's limits may still be within a program's.
        if let Some(schema) = &table.schema
            && let Some((select, finish)) = call.as_query(table, schema)?
            && let Ok(query) = Query::compile(schema, &select)
        {
            let ending =
                Ending::Cell { finish: finish.into(), may_skip_rows: select.filter.is_some() };
            return Ok(Plan { work: Work::Query(query), ending });
        }
        if !table.place.is_default() {
            let why = "this function reads rows by their places, and a table in parts serves only what a query can say";
            return Err(Error::Undefined(why.into()));
        }
        let outputs = if table.schema.is_some() { limits::SUMS } else { key.outputs };
        let (programs, finish) = call.lowered(table, outputs)?;
        Ok(Plan { work: Work::Programs(programs), ending: Ending::Figure(finish.into()) })
    }

    fn of_query(sql: &str, tables: &[Manifest], absent: &[&str], key: &Capacity) -> Result<Plan> {
        let statement = bind(sql, tables, absent, key)?;
        let (query, read) = (statement.query(), statement.sources());
        let work = if read.iter().all(|&index| tables[index].schema.is_some()) {
            Work::Query(query.clone())
        } else if read.len() > 1 {
            return Err(Error::NeedsTables(format!("the query reads {} tables", read.len())));
        } else if query.lowered_outputs() <= limits::SUMS {
            Work::Programs(query.lower(key.outputs)?)
        } else {
            return Err(Error::NeedsTables(format!("the query has over {} sums", limits::SUMS)));
        };
        Ok(Plan { work, ending: Ending::Rows(statement.into()) })
    }

    /// The places of the tables that it reads, in its order, among those that it was given.
    pub fn reads(&self) -> &[usize] {
        match &self.ending {
            Ending::Rows(statement) => statement.sources(),
            _ => &[0],
        }
    }

    pub fn wording(&self) -> Wording {
        match &self.ending {
            Ending::Figure(finish)
            | Ending::Cell { finish, .. }
            | Ending::V1(v1::Ending::Figure(finish, _)) => finish.wording(),
            Ending::Rows(statement) => Wording::Query(statement.text().to_owned()),
            Ending::V1(v1::Ending::Rows(statement)) => Wording::Query(statement.text.clone()),
        }
    }

    /// The answer that follows from the outcome of its work. **This verifies nothing.**
    pub fn answer(&self, outcome: &Outcome) -> Result<Answer> {
        let (statement, answer) = match (&self.ending, &self.work, outcome) {
            (Ending::V1(ending), ..) => return ending.answer(outcome),
            (Ending::Cell { finish, may_skip_rows }, Work::Query(query), Outcome::Rows(answer)) => {
                return Ok(Answer::Figure(finish.of_answer(query, answer, *may_skip_rows)?.into()));
            }
            (Ending::Cell { .. }, ..) => {
                return Err(hs_core::Error::from(Rejection::ResultCount).into());
            }
            (Ending::Figure(finish), ..) => {
                return Ok(Answer::Figure(finish.of_outputs(&outcome.outputs()?)?.into()));
            }
            (Ending::Rows(statement), _, Outcome::Rows(answer)) => (statement, answer.clone()),
            (Ending::Rows(statement), ..) => {
                (statement, statement.query().answer_from(&outcome.outputs()?)?)
            }
        };
        let query = statement.text().to_owned();
        if statement.parts().len() == 1 {
            let (header, rows) = (statement.header().to_vec(), statement.rows(&answer)?);
            return Ok(Answer::Rows(Rows { query, header, rows, revealed: Vec::new() }));
        }
        let mut answers = Vec::new();
        for (heading, rows) in statement.parts().iter().zip(statement.results(&answer)?) {
            answers.push(Section {
                query: heading.text.clone(),
                header: heading.header.clone(),
                rows,
            });
        }
        Ok(Answer::Report(Report { query, answers, revealed: Vec::new() }))
    }

    /// The [`answer`](Self::answer), with all else that a proof under such a scheme shows of the
    /// `tables` that were read.
    pub fn shown(
        &self,
        outcome: &Outcome,
        privacy: Privacy,
        tables: &[Manifest],
    ) -> Result<Answer> {
        let mut answer = self.answer(outcome)?;
        if let Work::Query(query) = &self.work {
            answer.revealed_mut().extend(query.conditions());
        }
        Ok(answer.under(privacy, tables))
    }
}

/// Looks up the names in `sql`. A proof about `tables` is not valid if it names an `absent` dataset.
fn bind(sql: &str, tables: &[Manifest], absent: &[&str], key: &Capacity) -> Result<Statement> {
    let schemas: Vec<_> = tables.iter().map(|table| schema(table, key)).collect::<Result<_>>()?;
    let named = tables.iter().zip(&schemas);
    let sources: Vec<_> =
        named.map(|(table, schema)| Source { name: &table.dataset, schema }).collect();
    Statement::bind_among(sql, &sources, absent).map_err(|error| match &error.cause {
        Cause::Absent(dataset) => Invalid::Lacks(dataset.clone()).into(),
        _ => error.into(),
    })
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
