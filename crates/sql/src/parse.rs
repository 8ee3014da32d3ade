//! From tokens to the clauses of one `SELECT`.
//!
//! Every structure of the parser is taken apart field by field, with no `..`, so that a clause
//! that a later version adds stops the build and is never ignored.

use hs_query::Direction;
use sqlparser::{
    ast::{
        self, Expr, GroupByExpr, Ident, LimitClause, OrderBy, OrderByExpr, OrderByKind,
        OrderByOptions, OrderBySort, SelectFlavor, SelectItem, SetExpr, TableAlias, TableFactor,
        TableWithJoins,
    },
    dialect::DuckDbDialect,
    parser::{Parser, ParserError},
    tokenizer::Token,
};

use crate::{
    Cause, Error, limits,
    tokens::{Tokens, too_deep},
};

/// The clauses that are served.
#[derive(Debug)]
pub(crate) struct Clauses {
    pub outputs: Vec<(Expr, Option<Ident>)>,
    pub table: Ident,
    pub alias: Option<Ident>,
    pub filter: Option<Expr>,
    pub group_by: Vec<Expr>,
    pub having: Option<Expr>,
    pub order_by: Vec<(Expr, Direction)>,
    pub limit: Option<Expr>,
    pub offset: Option<Expr>,
}

pub(crate) fn parse(tokens: &Tokens) -> Result<Clauses, Error> {
    let clauses = parse_with_any_alias(tokens)?;
    clauses.check_aliases(tokens)?;
    Ok(clauses)
}

pub(crate) fn parse_with_any_alias(tokens: &Tokens) -> Result<Clauses, Error> {
    // The parser spends a level on each operator of a higher precedence too.
    let parser = Parser::new(&DuckDbDialect).with_recursion_limit(2 * limits::NESTING + 8);
    let mut parser = parser.with_tokens_with_locations(tokens.list.clone());
    let query = parser.parse_query().map_err(|error| match error {
        ParserError::RecursionLimitExceeded => too_deep().into(),
        ParserError::ParserError(reason) | ParserError::TokenizerError(reason) => {
            Error { cause: Cause::Syntax(reason.chars().take(300).collect()), place: None }
        }
    })?;
    let next = parser.next_token();
    if next.token != Token::EOF {
        let reason = format!("{} cannot stand here", hs_text::quoted(&next.to_string()));
        return Err(Error::at(next.span.start, Cause::Syntax(reason)));
    }
    clauses(*query)
}

impl Clauses {
    /// Refuses a keyword that the parser took for a name without `AS`. DuckDB gives it another
    /// meaning, or none.
    fn check_aliases(&self, tokens: &Tokens) -> Result<(), Error> {
        let aliases = self.outputs.iter().map(|output| &output.1).chain([&self.alias]).flatten();
        for Ident { value, span, .. } in aliases.filter(|alias| alias.quote_style.is_none()) {
            if !tokens.follows_as(span.start) && is_keyword(value) {
                return Err(Error::at(span.start, Cause::Keyword(value.clone())));
            }
        }
        Ok(())
    }
}

/// Whether DuckDB's `duckdb_keywords()` lists the word.
fn is_keyword(word: &str) -> bool {
    include_str!("keywords.txt").split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// Refuses the first of these clauses that is present.
pub(crate) fn absent<const N: usize>(
    clauses: [(bool, &'static str); N],
) -> Result<(), &'static str> {
    clauses.into_iter().find(|clause| clause.0).map_or(Ok(()), |clause| Err(clause.1))
}

fn clauses(query: ast::Query) -> Result<Clauses, Error> {
    let ast::Query {
        with,
        body,
        order_by,
        limit_clause,
        fetch,
        locks,
        for_clause,
        settings,
        format_clause,
        pipe_operators,
    } = query;
    let SetExpr::Select(select) = *body else {
        return Err(Error::clause("anything but a single SELECT"));
    };
    let ast::Select {
        select_token: _,
        optimizer_hints,
        distinct,
        select_modifiers,
        top,
        top_before_distinct: _,
        projection,
        exclude,
        into,
        from,
        lateral_views,
        prewhere,
        selection,
        connect_by,
        group_by,
        cluster_by,
        distribute_by,
        sort_by,
        having,
        named_window,
        qualify,
        window_before_qualify: _,
        value_table_mode,
        flavor,
    } = *select;
    absent([
        (with.is_some(), "WITH"),
        (fetch.is_some(), "FETCH"),
        (!locks.is_empty() || for_clause.is_some(), "FOR"),
        (settings.is_some(), "SETTINGS"),
        (format_clause.is_some(), "FORMAT"),
        (!pipe_operators.is_empty(), "a pipe"),
        (!optimizer_hints.is_empty(), "a hint"),
        (!matches!(distinct, None | Some(ast::Distinct::All)), "DISTINCT"),
        (select_modifiers.is_some() || value_table_mode.is_some(), "a modifier of SELECT"),
        (top.is_some(), "TOP"),
        (exclude.is_some(), "EXCLUDE"),
        (into.is_some(), "INTO"),
        (!lateral_views.is_empty(), "LATERAL VIEW"),
        (prewhere.is_some(), "PREWHERE"),
        (!connect_by.is_empty(), "CONNECT BY"),
        (!cluster_by.is_empty(), "CLUSTER BY"),
        (!distribute_by.is_empty(), "DISTRIBUTE BY"),
        (!sort_by.is_empty(), "SORT BY"),
        (!named_window.is_empty(), "WINDOW"),
        (qualify.is_some(), "QUALIFY"),
        (flavor != SelectFlavor::Standard, "FROM before SELECT"),
        (projection.is_empty(), "a query without an output"),
    ])
    .map_err(Error::clause)?;

    let (table, alias) = table(from)?;
    let group_by = match group_by {
        GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => keys,
        GroupByExpr::Expressions(..) => return Err(Error::clause("a modifier of GROUP BY")),
        GroupByExpr::All(_) => return Err(Error::clause("GROUP BY ALL")),
    };
    let (limit, offset) = match limit_clause {
        None => (None, None),
        Some(LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
            (limit, offset.map(|ast::Offset { value, rows: _ }| value))
        }
        Some(_) => return Err(Error::clause("this form of LIMIT")),
    };
    let outputs = projection.into_iter().map(output).collect::<Result<_, _>>()?;
    let order_by = order_by.map_or(Ok(vec![]), order)?;
    let filter = selection;
    Ok(Clauses { outputs, table, alias, filter, group_by, having, order_by, limit, offset })
}

fn output(item: SelectItem) -> Result<(Expr, Option<Ident>), Error> {
    match item {
        SelectItem::UnnamedExpr(expr) => Ok((expr, None)),
        SelectItem::ExprWithAlias { expr, alias } => Ok((expr, Some(alias))),
        _ => Err(Error::not_served("an output that is not one aggregate or key", &item)),
    }
}

fn table(mut from: Vec<TableWithJoins>) -> Result<(Ident, Option<Ident>), Error> {
    let Some(TableWithJoins { relation, joins }) = from.pop() else {
        return Err(Error::clause("a query without FROM t"));
    };
    if let Some(join) = joins.first() {
        return Err(Error::not_served("a join", &join.relation));
    }
    if !from.is_empty() {
        return Err(Error::not_served("a join", &relation));
    }
    if let TableFactor::Table {
        name,
        alias,
        args: None,
        with_hints,
        version: None,
        with_ordinality: false,
        partitions,
        json_path: None,
        sample: None,
        index_directives,
        inheritance: None,
    } = &relation
        && with_hints.is_empty()
        && partitions.is_empty()
        && index_directives.is_empty()
        && let [ast::ObjectNamePart::Identifier(name)] = &name.0[..]
    {
        match alias {
            None => return Ok((name.clone(), None)),
            Some(TableAlias { explicit: _, name: alias, columns, at: None })
                if columns.is_empty() =>
            {
                return Ok((name.clone(), Some(alias.clone())));
            }
            Some(_) => {}
        }
    }
    Err(Error::not_served("anything in FROM but the table's name", &relation))
}

fn order(order_by: OrderBy) -> Result<Vec<(Expr, Direction)>, Error> {
    let OrderBy { kind: OrderByKind::Expressions(keys), interpolate: None } = order_by else {
        return Err(Error::not_served("this form of ORDER BY", &order_by));
    };
    let key = |key| match key {
        OrderByExpr {
            expr,
            options:
                OrderByOptions {
                    sort: sort @ (None | Some(OrderBySort::Asc | OrderBySort::Desc)),
                    nulls_first,
                },
            with_fill: None,
        } => {
            let descending = matches!(sort, Some(OrderBySort::Desc));
            Ok((expr, Direction { descending, nulls_first: nulls_first.unwrap_or(false) }))
        }
        _ => Err(Error::not_served("this form of ORDER BY", &key)),
    };
    keys.into_iter().map(key).collect()
}
