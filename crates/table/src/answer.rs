//! From what a proof shows to what the asker wanted.

use std::fmt;

use hs_core::wire::Integer;
use hs_core::{Description, Rejection};
use hs_query::Query;
use hs_sql::{Cell, Statement};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::claim::Claim;
use crate::error::Result;
use crate::exact::Value;
use crate::function::{Figure, Finish};
use crate::limits;
use crate::list::AtMost;

/// The answer to a [`Question`](crate::Question).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// That of a function.
    Figure(Box<Figure>),
    /// That of a query.
    Rows(Rows),
}

/// The result of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rows {
    /// The name of each output.
    pub header: Vec<String>,
    /// A cell for each output, in each row.
    pub rows: Vec<Vec<Cell>>,
    /// In words, what the proof shows beyond these rows and the table's manifest.
    pub revealed: Vec<String>,
}

impl Answer {
    /// A function's exact value.
    pub fn value(&self) -> Option<&Value> {
        if let Answer::Figure(figure) = self { Some(&figure.value) } else { None }
    }

    /// A query's rows.
    pub fn rows(&self) -> Option<&[Vec<Cell>]> {
        if let Answer::Rows(rows) = self { Some(&rows.rows) } else { None }
    }
}

/// A figure as `mean(grade) = 82.875`, or rows as lines of cells with tabs between them. Text from
/// the table is [made safe](hs_text::safe).
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rows = match self {
            Answer::Figure(figure) => return f.write_str(&hs_text::safe(&figure.to_string())),
            Answer::Rows(Rows { rows, .. }) => rows,
        };
        let text = |cell: &Cell| hs_text::safe(&cell.to_string());
        let line = |row: &Vec<Cell>| row.iter().map(text).collect::<Vec<_>>().join("\t");
        f.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// What a proof shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The outputs of programs, in order.
    Outputs(AtMost<Integer, { limits::SUMS }>),
    Groups(hs_query::Answer),
}

impl Outcome {
    pub fn outputs(outputs: Vec<BigInt>) -> Outcome {
        Outcome::Outputs(AtMost(outputs.into_iter().map(Integer).collect()))
    }
}

pub fn integers(list: &[Integer]) -> Vec<BigInt> {
    list.iter().map(|integer| integer.0.clone()).collect()
}

/// The last step of answering a question.
pub enum Ending {
    /// A function whose sums are the outputs of programs.
    Outputs(Finish),
    /// A function whose sums are the aggregates of a query.
    Sums(Finish, Query),
    /// A query, with its text.
    Rows(String, Statement),
}

impl Ending {
    pub fn claim(&self) -> Claim {
        match self {
            Ending::Outputs(finish) | Ending::Sums(finish, _) => finish.claim(),
            Ending::Rows(sql, _) => Claim::Query(sql.clone()),
        }
    }

    /// The answer, given what `scheme` proved. With no scheme it was worked out in the clear.
    pub fn answer(&self, outcome: &Outcome, scheme: Option<&Description>) -> Result<Answer> {
        let mut figure = match (self, outcome) {
            (Ending::Rows(_, statement), _) => return rows(statement, outcome, scheme),
            (Ending::Outputs(finish), Outcome::Outputs(outputs)) => {
                finish.answer(&integers(&outputs.0))?
            }
            (Ending::Sums(finish, query), Outcome::Groups(groups)) => {
                finish.answer_of(query, groups)?
            }
            _ => return Err(hs_core::Error::from(Rejection::ResultCount).into()),
        };
        if !scheme.is_some_and(|scheme| scheme.hiding) {
            figure.revealed = None;
        }
        Ok(Answer::Figure(figure.into()))
    }
}

fn rows(statement: &Statement, outcome: &Outcome, scheme: Option<&Description>) -> Result<Answer> {
    let rows = match outcome {
        Outcome::Groups(groups) => statement.rows(groups)?,
        Outcome::Outputs(sums) => {
            statement.rows(&statement.query().answer_from(&integers(&sums.0))?)?
        }
    };
    let mut revealed = statement.revealed().to_vec();
    match scheme {
        Some(Description { succinct: false, .. }) => revealed = vec!["the whole table".into()],
        Some(Description { hiding: false, .. }) => {
            revealed.push(
                "more, as the scheme hides nothing: a guess of the table can be tested".into(),
            );
        }
        _ => {}
    }
    Ok(Answer::Rows(Rows { header: statement.header().to_vec(), rows, revealed }))
}
