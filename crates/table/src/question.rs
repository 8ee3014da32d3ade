//! What the server computes and the verifier asks for.

use std::ops::RangeInclusive;

use hs_core::Program;
use hs_query::{Column, Kind, Query, Schema};
use hs_reader::Table;
use hs_sql::Statement;

use crate::answer::{Answer, Ending, Outcome};
use crate::claim::Claim;
use crate::error::{Error, Result};
use crate::function::Call;
use crate::manifest::Manifest;
use crate::{limits, typed};

/// A function of columns, or a query in SQL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Question {
    /// A named statistic or a polynomial.
    Function(Call),
    /// One `SELECT`. [`Question::query`] refuses bad syntax before any table is at hand.
    Query(String),
}

impl From<Call> for Question {
    fn from(call: Call) -> Question {
        Question::Function(call)
    }
}

/// What a scheme for typed tables proves.
pub(crate) enum Work {
    Query(Query),
    Program(Program),
}

impl Question {
    /// A function of all the signed columns of numbers. A [`Call`] also chooses columns and weights.
    pub fn function(text: &str) -> Result<Question> {
        Call::new(text).map(Question::Function)
    }

    /// A query, whose `FROM` names `t` or the dataset.
    pub fn query(sql: &str) -> Result<Question> {
        hs_sql::one_line(sql)?;
        Ok(Question::Query(sql.to_owned()))
    }

    /// The function's name or text, or the query's text.
    pub fn text(&self) -> &str {
        match self {
            Question::Function(call) => call.function().name(),
            Question::Query(sql) => sql,
        }
    }

    /// "function" or "query".
    pub fn noun(&self) -> &'static str {
        if matches!(self, Question::Query(_)) { "query" } else { "function" }
    }

    /// The answer on a table in the clear, with no scheme and no proof.
    pub fn answer(&self, dataset: &str, table: &Table) -> Result<Answer> {
        let cells = typed::convert(table, &[])?;
        let (work, ending) = self.work(&Manifest::typed(dataset, table, cells.schema())?)?;
        let outcome = match work {
            Work::Query(query) => Outcome::Groups(query.evaluate(&cells)?),
            Work::Program(program) => Outcome::outputs(cells.run(&program)?),
        };
        ending.answer(&outcome, None)
    }

    /// Refuses what no table could make right.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Question::Function(call) => call.check(),
            Question::Query(_) => Ok(()),
        }
    }

    /// The question about a typed table. A function becomes a query where it can, since the size
    /// of a query ignores the rows.
    pub(crate) fn work(&self, manifest: &Manifest) -> Result<(Work, Ending)> {
        let schema = manifest.schema.as_ref().expect("the table is typed");
        Ok(match self {
            Question::Query(sql) => {
                let statement = Statement::compile(sql, &manifest.dataset, schema)?;
                (Work::Query(statement.query().clone()), Ending::Rows(sql.clone(), statement))
            }
            Question::Function(call) => match call.summed(manifest, schema)? {
                Some((query, finish)) => (Work::Query(query.clone()), Ending::Sums(finish, query)),
                None => {
                    let mut plan = call.plan(manifest, limits::SUMS)?;
                    (Work::Program(plan.programs.remove(0)), Ending::Outputs(plan.finish))
                }
            },
        })
    }

    /// The question about a table that was signed value by value under a key with this `range`, as
    /// programs of at most `most_outputs` sums.
    pub(crate) fn programs(
        &self,
        manifest: &Manifest,
        range: RangeInclusive<i64>,
        most_outputs: usize,
    ) -> Result<(Vec<Program>, Ending)> {
        let sql = match self {
            Question::Query(sql) => sql,
            Question::Function(call) => {
                let plan = call.plan(manifest, most_outputs)?;
                return Ok((plan.programs, Ending::Outputs(plan.finish)));
            }
        };
        let columns = manifest.columns.iter();
        let columns =
            columns.map(|it| Column::new(&it.name, Kind::Number(it.scale), range.clone()));
        let schema = Schema::new(columns.collect(), manifest.rows)?;
        let statement = Statement::compile(sql, &manifest.dataset, &schema)?;
        let sums = statement.query().lowered_outputs();
        if sums > limits::SUMS {
            let most = limits::SUMS;
            return Err(Error::NeedsTables(format!("the query has {sums} sums, over {most}")));
        }
        Ok((statement.query().lower(most_outputs)?, Ending::Rows(sql.clone(), statement)))
    }
}

impl Claim {
    /// The question that the server says it answered, without any weights.
    pub(crate) fn question(&self) -> Result<Question> {
        match self {
            Claim::Query(sql) => Question::query(sql),
            Claim::Function { function, columns, .. } => {
                let columns = columns.iter().map(|name| format!("name:{name}")).collect::<Vec<_>>();
                Ok(Call::new(function)?.on(columns.iter().map(String::as_str)).into())
            }
        }
    }
}
