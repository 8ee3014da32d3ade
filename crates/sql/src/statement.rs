//! A query in SQL, from its text to its rows.

use hs_core::envelope::digest;
use hs_query::{Answer, Query, Schema};

use crate::{
    Cell, Error,
    bind::{Catalogue, bind},
    tokens::Tokens,
};

/// A table that a query may name in `FROM`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Its name. A query may also call it `t`, if it is the only source.
    pub name: &'a str,
    /// Its columns and its number of rows.
    pub schema: &'a Schema,
}

/// A query in SQL, bound to the tables that it reads. One with several statements is a report, which
/// has one proof.
#[derive(Clone, Debug)]
pub struct Statement {
    text: String,
    sources: Vec<usize>,
    query: Query,
    parts: Vec<Heading>,
}

/// What stands above the rows of one statement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// Its text as [`one_line`](crate::one_line) gives it.
    pub text: String,
    /// The name of each output, unescaped.
    pub header: Vec<String>,
}

impl Statement {
    /// Binds `sql`, whose `FROM` names `t` or `dataset`, to a table with this schema.
    pub fn compile(sql: &str, dataset: &str, schema: &Schema) -> Result<Self, Error> {
        Self::bind(sql, &[Source { name: dataset, schema }])
    }

    /// Binds `sql` to those of `sources` that it names. Its time ignores their rows.
    pub fn bind(sql: &str, sources: &[Source<'_>]) -> Result<Self, Error> {
        Self::bind_among(sql, sources, &[])
    }

    /// The same, where there are more datasets whose schemas are `absent`. Naming one is refused.
    pub fn bind_among(sql: &str, sources: &[Source<'_>], absent: &[&str]) -> Result<Self, Error> {
        let statements = Tokens::of(sql)?;
        let bound = bind(&statements, Catalogue { sources, absent }, true)?;
        // No name is in this: a proof's certificates bind those of the tables, and an alias is its
        // output written out.
        let context = digest(&("hs 2 plan", &bound.requests));
        let schemas =
            Vec::from_iter(bound.sources.iter().map(|&source| sources[source].schema.clone()));
        let query = Query::of_requests(&schemas, &bound.requests, &context)
            .map_err(|error| bound.placed(error))?;
        let text = Tokens::joined(&statements);
        let parts = statements
            .into_iter()
            .zip(bound.headers)
            .map(|(tokens, header)| Heading { text: tokens.line, header });
        Ok(Self { text, sources: bound.sources, query, parts: parts.collect() })
    }

    /// The text as [`one_line`](crate::one_line) gives it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The indices of the sources that it reads, in the order of its query's schemas.
    pub fn sources(&self) -> &[usize] {
        &self.sources
    }

    /// What a scheme proves. It is bound to every column, operator, constant and clause, but not
    /// to how they are spelled, nor to the names that `AS` gives.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The name of each output of its first statement, unescaped.
    pub fn header(&self) -> &[String] {
        &self.parts[0].header
    }

    /// One for each statement.
    pub fn parts(&self) -> &[Heading] {
        &self.parts
    }

    /// In words, all that a proof of a hiding scheme shows beyond the rows of the result and the
    /// schemas: the query's [`conditions`](Query::conditions).
    pub fn revealed(&self) -> Vec<String> {
        self.query.conditions()
    }

    /// The [result](Self::results) of its first statement.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Cell>>, hs_core::Error> {
        Ok(self.results(answer)?.swap_remove(0))
    }

    /// The rows of each statement. It rejects an answer of the wrong shape, and **does not verify it**.
    pub fn results(&self, answer: &Answer) -> Result<Vec<Vec<Vec<Cell>>>, hs_core::Error> {
        let cells = |row: Vec<_>| row.into_iter().map(Cell::from).collect();
        Ok(self
            .query
            .results(answer)?
            .into_iter()
            .map(|rows| rows.into_iter().map(cells).collect())
            .collect())
    }
}
