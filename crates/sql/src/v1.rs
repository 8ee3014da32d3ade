//! Statements for the proofs in files of format version 1, which are bound to a query's tokens.

use sqlparser::tokenizer::Token;

use crate::{
    Error, Source, Statement,
    parse::{parse, parse_with_any_alias},
    plan::Plan,
    tokens::Tokens,
};

/// As [`Statement::bind`], for a proof of version 1 that says it answers the text `claimed`.
///
/// What is verified is always the query `sql`. The proof's word counts only for its spelling, and
/// only if both texts have one plan, so the verifier's `AS` names may differ from the server's.
pub fn bind(sql: &str, claimed: &str, sources: &[Source<'_>]) -> Result<Statement, Error> {
    let tokens = Tokens::of(sql)?;
    let clauses = parse(&tokens)?;
    let plan = Plan::new(&clauses, sources)?;
    let has_this_plan = |tokens: &Tokens| {
        let digest = |clauses| Plan::new(&clauses, sources).map(|plan| plan.digest());
        // In version 1, a keyword could be an alias without `AS`.
        parse_with_any_alias(tokens).and_then(digest) == Ok(plan.digest())
    };
    let spelling = Tokens::of(claimed).ok().filter(has_this_plan);
    let context = context(spelling.as_ref().unwrap_or(&tokens));
    Statement::new(tokens.line, plan, context)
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
