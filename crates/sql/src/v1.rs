//! Statements for the proofs in files of format version 1, which are bound to a query's tokens.

use std::sync::Arc;

use hs_query::v1::{Answer, Datum, Query, select_of};
use sqlparser::tokenizer::Token;

use crate::{
    Cell, Error, Source,
    bind::{self, Catalogue},
    tokens::Tokens,
};

/// A query in SQL, as a proof of version 1 is about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Statement {
    /// The text as [`one_line`](crate::one_line) gives it.
    pub text: String,
    /// The name of each output, unescaped.
    pub header: Vec<String>,
    /// What the proof shows.
    pub query: Arc<Query>,
}

impl Statement {
    /// The result. It rejects an answer of the wrong shape, and **does not verify it**.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Cell>>, hs_core::Error> {
        let cell = |datum| match datum {
            Datum::Number(number) => Cell::Number(number),
            Datum::Other(value) => value.into(),
        };
        let rows = self.query.rows(answer)?.into_iter();
        Ok(rows.map(|row| row.into_iter().map(cell).collect()).collect())
    }
}

/// As [`Statement::bind`](crate::Statement::bind), for a proof of version 1 that says it answers the text `claimed`.
///
/// What is verified is always the query `sql`. The proof's word counts only for its spelling, and
/// only if both texts have one plan, so the verifier's `AS` names may differ from the server's.
pub fn bind(sql: &str, claimed: &str, sources: &[Source<'_>]) -> Result<Statement, Error> {
    let (tokens, catalogue) = (Tokens::of(sql)?, Catalogue { sources, absent: &[] });
    let bound = bind::bind(&tokens, catalogue, true)?;
    let ([request], &[source]) = (&bound.requests[..], &bound.sources[..]) else {
        return Err(hs_query::Error::BadFormula(
            "a proof of format version 1 is about one statement and one table",
        )
        .into());
    };
    // In version 1, a keyword could be an alias without `AS`.
    let has_this_plan = |tokens: &Vec<Tokens>| {
        bind::bind(tokens, catalogue, false).is_ok_and(|it| it.requests == bound.requests)
    };
    let spelling = Tokens::of(claimed).ok().filter(has_this_plan);
    let select = hs_query::Select {
        context: context(&spelling.as_ref().unwrap_or(&tokens)[0]),
        ..select_of(request)?
    };
    let query =
        Query::compile(sources[source].schema, &select).map_err(|error| bound.placed(error))?;
    Ok(Statement {
        text: Tokens::joined(&tokens),
        header: bound.headers.concat(),
        query: query.into(),
    })
}

/// Each token after its length, with bare words in lower case.
fn context(tokens: &Tokens) -> Vec<u8> {
    let mut bytes = Vec::new();
    for token in &tokens.list {
        let text = match &token.token {
            Token::Word(word) if word.quote_style.is_none() => word.value.to_ascii_lowercase(),
            other => other.to_string(),
        };
        bytes.extend((text.len() as u32).to_le_bytes());
        bytes.extend(text.bytes());
    }
    bytes
}
