//! From a syntax tree to a [`Request`], in which every name has been looked up and every part has a
//! type. This is done once, and nothing after it reads SQL.
//!
//! | module | binds |
//! |---|---|
//! | `query` | `WITH`, `UNION`, `LIMIT` |
//! | `from` | Tables, subqueries in `FROM`, and joins |
//! | `select` | The clauses of one `SELECT` |
//! | `names` | A column or an alias |
//! | `expression`, `operators`, `call`, `cast`, `subquery` | Values |

mod call;
mod cast;
mod expression;
mod from;
mod names;
mod operators;
mod query;
mod select;
mod subquery;

use std::collections::HashMap;

use hs_query::{Part, limits, relation::Request};
use sqlparser::{
    ast::{self, Cte, Ident, Spanned},
    tokenizer::Location,
};

use self::names::Scope;
use crate::{
    Cause, Error, Source,
    error::over_limit,
    parse::parse,
    term::Term,
    tokens::{Tokens, is_listed},
};

/// Some statements, bound.
#[derive(Default)]
pub(crate) struct Bound {
    /// The sources that they read, in the order in which they are first named.
    pub sources: Vec<usize>,
    pub requests: Vec<Request>,
    pub headers: Vec<Vec<String>>,
    /// Where each part of each request stands.
    places: Vec<HashMap<Part, Location>>,
    /// The parts of expressions that have been written out.
    parts: usize,
}

/// The tables that a statement may name.
#[derive(Clone, Copy)]
pub(crate) struct Catalogue<'a> {
    pub sources: &'a [Source<'a>],
    pub absent: &'a [&'a str],
}

struct Binder<'a> {
    catalogue: Catalogue<'a>,
    /// With none, any word may be an alias.
    tokens: Option<&'a Tokens>,
    bound: &'a mut Bound,
    places: HashMap<Part, Location>,
    /// The `SELECT`s around what is being bound, the innermost last.
    scopes: Vec<Scope<'a>>,
    /// The queries that `WITH` has named, each with the number of scopes that it sees.
    named: Vec<(&'a Cte, usize)>,
    items: usize,
    /// How many queries and expressions are being bound.
    depth: usize,
}

/// Unless it `checks_aliases`, a keyword may be an alias without `AS`.
pub(crate) fn bind(
    statements: &[Tokens],
    catalogue: Catalogue<'_>,
    checks_aliases: bool,
) -> Result<Bound, Error> {
    let mut bound = Bound::default();
    for tokens in statements {
        let query = parse(tokens)?;
        let (tokens, places) = (checks_aliases.then_some(tokens), HashMap::new());
        let mut binder = Binder {
            catalogue,
            tokens,
            bound: &mut bound,
            places,
            scopes: vec![],
            named: vec![],
            items: 0,
            depth: 0,
        };
        let (rows, places) = (binder.query(&query, true)?, binder.places);
        bound.headers.push(rows.columns.into_iter().map(|column| column.0).collect());
        bound.requests.push(rows.request);
        bound.places.push(places);
    }
    Ok(bound)
}

impl Bound {
    /// An error of the compiler, at the place of the part that it names.
    pub fn placed(&self, error: hs_query::Error) -> Error {
        use hs_query::Error::In;
        let (statement, error) = match error {
            In { part: Part::Statement(index), cause } => (index, *cause),
            error => (0, error),
        };
        let places = &self.places[statement];
        match error {
            In { part, cause } => {
                let place = places.get(&part).or(places.get(&Part::Statement(0)));
                Error::at(place.copied().unwrap_or(Location::empty()), *cause)
            }
            error => error.into(),
        }
    }
}

impl Binder<'_> {
    /// The number of a new item.
    fn item(&mut self) -> Result<usize, Error> {
        self.items += 1;
        if self.items > limits::ITEMS {
            return Err(over_limit("tables and subqueries in a statement", limits::ITEMS).into());
        }
        Ok(self.items - 1)
    }

    /// Counts so many more parts, before they are written out.
    fn charge(&mut self, parts: usize) -> Result<(), Error> {
        self.bound.parts = self.bound.parts.saturating_add(parts);
        if self.bound.parts > limits::PARTS {
            let what =
                "parts of expressions, with aliases, functions and each subject of IN written out";
            return Err(over_limit(what, limits::PARTS).into());
        }
        Ok(())
    }

    /// A copy of a term that stands in several places.
    fn copy(&mut self, term: &Term) -> Result<Term, Error> {
        self.charge(term.expr.size()).map(|()| term.clone())
    }

    fn nested<T>(
        &mut self,
        of: &impl Spanned,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // Between two brackets stand at most an OR and an AND, or a sum and a product.
        if self.depth > 2 * crate::limits::NESTING + 8 {
            return Err(Error::at(of.span().start, crate::tokens::too_deep()));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Refuses a keyword that the parser took for a name without `AS`. DuckDB gives it another
    /// meaning, or none.
    fn check_alias(&self, Ident { value, quote_style, span }: &Ident) -> Result<(), Error> {
        let is_bare =
            quote_style.is_none() && self.tokens.is_some_and(|it| !it.follows_as(span.start));
        if is_bare && is_listed(value, include_str!("../keywords.txt")) {
            return Err(Error::at(span.start, Cause::Keyword(value.clone())));
        }
        Ok(())
    }

    /// Records where a part of the outermost `SELECT` stands.
    fn place(&mut self, part: Part, source: &ast::Expr) {
        if let [Scope { is_outermost: true, .. }] = self.scopes[..] {
            self.places.entry(part).or_insert_with(|| source.span().start);
        }
    }
}
