//! What the server computes and the verifier asks for.

use crate::error::Result;
use crate::function::{Call, Weights};

/// A function of columns, or a query in SQL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Question {
    /// A named statistic or a polynomial.
    Function(Call),
    /// One `SELECT`, or a report of several with `;` between them. [`Question::query`] refuses bad
    /// syntax before any table is at hand.
    Query(String),
}

impl From<Call> for Question {
    fn from(call: Call) -> Question {
        Question::Function(call)
    }
}

impl Question {
    /// A function of all the signed columns of numbers. A [`Call`] also chooses columns and weights.
    pub fn function(text: &str) -> Result<Question> {
        Call::new(text).map(Question::Function)
    }

    /// A query, whose `FROM` names datasets, or `t` if there is only one. Its comments are dropped.
    pub fn query(sql: &str) -> Result<Question> {
        Ok(Question::Query(hs_sql::one_line(sql)?))
    }

    /// The function's name or text, or the query's text.
    pub fn text(&self) -> &str {
        match self {
            Question::Function(call) => call.function().name(),
            Question::Query(sql) => sql,
        }
    }

    pub(crate) fn weights(&self) -> Option<&Weights> {
        if let Question::Function(call) = self { call.weights.as_ref() } else { None }
    }

    /// "function" or "query".
    pub fn noun(&self) -> &'static str {
        if matches!(self, Question::Query(_)) { "query" } else { "function" }
    }
}
