//! A whole `SELECT`, from its text to its rows.

use hs_query::{Answer, Query, Schema, Select};

use crate::{Cell, Error, parse::parse, plan::Plan, tokens::Tokens};

/// A table that a query may name in `FROM`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Its name. A query may also call it `t`, if it is the only source.
    pub name: &'a str,
    /// Its columns and its number of rows.
    pub schema: &'a Schema,
}

/// A query in SQL, bound to the tables that it reads.
#[derive(Clone, Debug)]
pub struct Statement {
    text: String,
    sources: Vec<usize>,
    query: Query,
    header: Vec<String>,
    select: Select,
}

impl Statement {
    /// Binds `sql`, whose `FROM` names `t` or `dataset`, to a table with this schema.
    pub fn compile(sql: &str, dataset: &str, schema: &Schema) -> Result<Self, Error> {
        Self::bind(sql, &[Source { name: dataset, schema }])
    }

    /// Binds `sql` to those of `sources` that it names. Its time ignores their rows.
    pub fn bind(sql: &str, sources: &[Source<'_>]) -> Result<Self, Error> {
        let tokens = Tokens::of(sql)?;
        let clauses = parse(&tokens)?;
        let mut plan = Plan::new(&clauses, sources)?;
        plan.select.context = plan.digest().into();
        let query =
            Query::compile(plan.schema, &plan.select).map_err(|error| plan.placed(error))?;
        let Plan { source, header, select, .. } = plan;
        Ok(Self { text: tokens.line, sources: vec![source], query, header, select })
    }

    /// The text as [`one_line`](crate::one_line) gives it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The indices of the sources that it reads.
    pub fn sources(&self) -> &[usize] {
        &self.sources
    }

    /// What a scheme proves. It is bound to every column, operator, constant and clause, but not
    /// to how they are spelled, nor to the names that `AS` gives.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The name of each output, unescaped.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The query, with every name looked up.
    pub fn select(&self) -> &Select {
        &self.select
    }

    /// In words, all that a proof of a hiding scheme shows beyond the rows of the result and the
    /// schema, which is nothing: a query that would show more is refused.
    pub fn revealed(&self) -> &[String] {
        &[]
    }

    /// The result. It rejects an answer of the wrong shape, and **does not verify it**.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Cell>>, hs_core::Error> {
        let rows = self.query.rows(answer)?.into_iter();
        Ok(rows.map(|row| row.into_iter().map(Cell::from).collect()).collect())
    }
}
