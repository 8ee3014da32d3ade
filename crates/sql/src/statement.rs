//! A whole `SELECT`, from its text to its rows.

use std::cmp::Ordering;

use hs_query::{Answer, Query, Schema, Select};
use hs_text::safe;
use sqlparser::ast::Spanned;

use crate::{
    Cell, Error,
    output::{Datum, Output},
    parse::{Direction, parse},
    plan::{Finish, Plan},
    size,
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

/// A query in SQL, bound to the tables that it reads.
#[derive(Clone, Debug)]
pub struct Statement {
    text: String,
    sources: Vec<usize>,
    query: Query,
    header: Vec<String>,
    revealed: Vec<String>,
    finish: Finish,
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
        let plan = Plan::new(&clauses, sources)?;
        let context = plan.digest().into();
        Self::new(tokens.line, plan, context)
    }

    /// Compiles `plan` to a query that is also bound to `context`.
    pub(crate) fn new(text: String, plan: Plan<'_>, context: Vec<u8>) -> Result<Self, Error> {
        let Plan { source, schema, header, select, places, finish } = plan;
        let placed = |error| match error {
            hs_query::Error::In { part, cause } if let Some(place) = places.get(&part) => {
                Error::at(place.span().start, *cause)
            }
            error => error.into(),
        };
        let query = Query::compile(schema, &Select { context, ..select }).map_err(placed)?;
        finish.computed().try_for_each(|output| size::check(output, &query))?;
        let revealed = revealed(&query, &finish);
        Ok(Self { text, sources: vec![source], query, header, revealed, finish })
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

    /// In words, all that a proof of a hiding scheme shows beyond the rows of the result.
    pub fn revealed(&self) -> &[String] {
        &self.revealed
    }

    /// The result, after `HAVING`, `ORDER BY` and `LIMIT`. It rejects an answer of the wrong
    /// shape, and **does not verify it**.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Cell>>, hs_core::Error> {
        let Finish { outputs, having, order_by, offset, limit } = &self.finish;
        let mut rows = self.query.rows(answer)?;
        rows.retain(|row| having.as_ref().is_none_or(|test| test.truth(row) == Some(true)));

        let keys = |row| Vec::from_iter(order_by.iter().map(|(key, _)| key.evaluate(row)));
        let mut sorted: Vec<_> = rows.iter().map(|row| (keys(row), row)).collect();
        // The sort is stable, so ties stay in the order of the groups' keys.
        sorted.sort_by(|(a, _), (b, _)| {
            let pairs = order_by.iter().zip(a.iter().zip(b));
            let mut orders = pairs.map(|(key, (a, b))| order(key.1, a, b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });

        let count = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
        let kept =
            sorted.into_iter().skip(offset.map_or(0, count)).take(limit.map_or(usize::MAX, count));
        let cells = |row| outputs.iter().map(|output| output.evaluate(row).into()).collect();
        Ok(kept.map(|(_, row)| cells(row)).collect())
    }
}

fn order(direction: Direction, a: &Datum, b: &Datum) -> Ordering {
    let (order, reversed) = match a.compare(b) {
        Some(order) => (order, direction.descending),
        None => (matches!(a, Datum::Null).cmp(&matches!(b, Datum::Null)), direction.nulls_first),
    };
    if reversed { order.reverse() } else { order }
}

fn revealed(query: &Query, finish: &Finish) -> Vec<String> {
    let (mut aggregates, mut keys) = (Vec::new(), Vec::new());
    for output in &finish.outputs {
        match *output {
            Output::Aggregate(index) => aggregates.push(index),
            Output::Key(index) => keys.push(index),
            _ => {}
        }
    }
    let mut words = query.revealed(&aggregates);
    for (_, &column) in query.keys().iter().enumerate().filter(|(key, _)| !keys.contains(key)) {
        words.push(format!("each group's {}", safe(&query.schema().columns()[column].name)));
    }
    let cuts = [
        ("HAVING", finish.having.is_some()),
        ("LIMIT", finish.limit.is_some()),
        ("OFFSET", finish.offset.is_some()),
    ];
    let cuts: Vec<_> = cuts.into_iter().filter(|cut| cut.1).map(|cut| cut.0).collect();
    if !cuts.is_empty() {
        words.push(format!("the whole result for any group that {} leaves out", cuts.join(" or ")));
    }
    words
}
