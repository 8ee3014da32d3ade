//! Why a query is refused.

use std::fmt;

use hs_text::{quoted, quoted_list, safe};
use sqlparser::{ast::Spanned, tokenizer::Location};

/// A refusal, and where in the text its cause stands. The message is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub cause: Cause,
    /// The line and the column, both from 1, unless the cause is the query as a whole.
    pub place: Option<(u64, u64)>,
}

/// What is wrong with a query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The text is not SQL.
    #[error("this is not valid SQL: {0}")]
    Syntax(String),

    /// It is SQL, but outside the part that can be proved.
    #[error("{what} is not served{}", part.as_ref().map_or(String::new(), |p| format!(": {}", quoted(p))))]
    NotServed {
        /// The kind of thing.
        what: &'static str,
        /// Its text, unless it is a whole clause.
        part: Option<String>,
    },

    /// A part has the wrong type or value for where it stands.
    #[error("{} {fault}", quoted(part))]
    Misused {
        /// Its text.
        part: String,
        /// What is wrong with it.
        fault: &'static str,
    },

    /// A part compares or mixes values of two types.
    #[error("{} has {one} beside {other}", quoted(part))]
    Mixed {
        /// Its text.
        part: String,
        /// One type, in a plural noun.
        one: &'static str,
        /// The other.
        other: &'static str,
    },

    /// `FROM` names none of the sources.
    #[error("there is no table {}, {}", quoted(name), only(tables))]
    NoTable {
        /// The name in the query.
        name: String,
        /// The names of the sources.
        tables: Vec<String>,
    },

    /// `FROM` names a dataset whose schema is not at hand.
    #[error("it reads the dataset {}, which the proof is not about", quoted(.0))]
    Absent(String),

    /// A keyword stands where a name without `AS` could.
    #[error("{0} is a keyword: to use it as a name, write AS \"{0}\"")]
    Keyword(String),

    /// No signed column has this name.
    #[error("there is no column {}, only {}", quoted(name), quoted_list(columns.iter().map(String::as_str)))]
    NoColumn {
        /// The name in the query.
        name: String,
        /// The names of the signed columns.
        columns: Vec<String>,
    },

    /// The query does not fit the table's schema, or passes a limit.
    #[error(transparent)]
    Query(#[from] hs_query::Error),
}

fn only(tables: &[String]) -> String {
    match tables {
        [] => "nor any other".into(),
        [dataset] => format!("only t, which is {}", quoted(dataset)),
        _ => format!("only {}", quoted_list(tables.iter().map(String::as_str))),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "in the query at line {line}, column {column}: ")?,
            None => f.write_str("in the query: ")?,
        }
        f.write_str(&safe(&self.cause.to_string()))
    }
}

impl From<hs_query::Error> for Error {
    fn from(error: hs_query::Error) -> Self {
        Self { cause: error.into(), place: None }
    }
}

impl Error {
    pub(crate) fn at(Location { line, column }: Location, cause: impl Into<Cause>) -> Self {
        Self { cause: cause.into(), place: (line > 0).then_some((line, column)) }
    }

    pub(crate) fn clause(what: &'static str, of: &impl Spanned) -> Self {
        Self::at(of.span().start, Cause::NotServed { what, part: None })
    }

    pub(crate) fn not_served(what: &'static str, part: &(impl Spanned + fmt::Display)) -> Self {
        Self::at(part.span().start, Cause::NotServed { what, part: Some(part.to_string()) })
    }

    pub(crate) fn misused(part: &(impl Spanned + fmt::Display), fault: &'static str) -> Self {
        Self::at(part.span().start, Cause::Misused { part: part.to_string(), fault })
    }
}

pub(crate) fn over_limit(what: &'static str, allowed: usize) -> hs_query::Error {
    hs_query::Error::OverLimit { what, allowed: allowed as u64 }
}
