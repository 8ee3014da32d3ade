//! From tokens to a syntax tree, and the clauses of it that are served.
//!
//! Every structure of the parser is taken apart field by field, with no `..`, so that a clause
//! that a later version adds stops the build and is never ignored.

use sqlparser::{
    ast::{
        self, Cte, Distinct, DuplicateTreatment, Expr, FunctionArg, FunctionArgExpr,
        FunctionArgumentList, FunctionArguments, GroupByExpr, LimitClause, OrderBy, SelectItem,
        SetExpr, TableWithJoins, With,
    },
    dialect::DuckDbDialect,
    parser::{Parser, ParserError},
    tokenizer::Token,
};

use crate::{
    Cause, Error, limits,
    tokens::{Tokens, too_deep},
};

pub(crate) fn parse(tokens: &Tokens) -> Result<Box<ast::Query>, Error> {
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
    Ok(query)
}

/// Refuses the first of these clauses that is present.
fn absent<const N: usize>(clauses: [(bool, &'static str); N]) -> Result<(), &'static str> {
    clauses.into_iter().find(|clause| clause.0).map_or(Ok(()), |clause| Err(clause.1))
}

/// A query, with what stands around its `SELECT`s.
pub(crate) struct Query<'a> {
    pub with: &'a [Cte],
    pub body: &'a SetExpr,
    pub order_by: Option<&'a OrderBy>,
    pub limit: Option<&'a Expr>,
    pub offset: Option<&'a Expr>,
}

pub(crate) fn query(query: &ast::Query) -> Result<Query<'_>, Error> {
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
    let refuse = |what| Error::clause(what, query);
    absent([
        (fetch.is_some(), "FETCH (write LIMIT)"),
        (!locks.is_empty() || for_clause.is_some(), "FOR"),
        (settings.is_some(), "SETTINGS"),
        (format_clause.is_some(), "FORMAT"),
        (!pipe_operators.is_empty(), "a pipe"),
    ])
    .map_err(refuse)?;
    let with = match with {
        None => &[][..],
        Some(With { with_token: _, recursive: false, cte_tables }) => cte_tables,
        Some(_) => return Err(refuse("WITH RECURSIVE")),
    };
    let (limit, offset) = match limit_clause {
        None => (None, None),
        Some(LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
            (limit.as_ref(), offset.as_ref().map(|ast::Offset { value, rows: _ }| value))
        }
        Some(_) => return Err(refuse("this form of LIMIT")),
    };
    Ok(Query { with, body, order_by: order_by.as_ref(), limit, offset })
}

/// The clauses of one `SELECT`.
pub(crate) struct Select<'a> {
    pub is_distinct: bool,
    /// With none, it is `*`.
    pub outputs: &'a [SelectItem],
    pub from: &'a [TableWithJoins],
    pub filter: Option<&'a Expr>,
    /// There are none for `GROUP BY ALL`.
    pub group_by: Option<&'a [Expr]>,
    pub having: Option<&'a Expr>,
}

pub(crate) fn select(select: &ast::Select) -> Result<Select<'_>, Error> {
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
    } = select;
    let refuse = |what| Error::clause(what, select);
    absent([
        (!optimizer_hints.is_empty(), "a hint"),
        (matches!(distinct, Some(Distinct::On(_))), "DISTINCT ON"),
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
        (
            projection.is_empty() && *flavor != ast::SelectFlavor::FromFirstNoSelect,
            "a query without an output",
        ),
    ])
    .map_err(refuse)?;
    let group_by = match group_by {
        GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => Some(&keys[..]),
        GroupByExpr::All(modifiers) if modifiers.is_empty() => None,
        _ => return Err(refuse("a modifier of GROUP BY")),
    };
    let is_distinct = *distinct == Some(Distinct::Distinct);
    Ok(Select {
        is_distinct,
        outputs: projection,
        from,
        filter: selection.as_ref(),
        group_by,
        having: having.as_ref(),
    })
}

/// A plain call.
pub(crate) struct Call<'a> {
    /// In lower case.
    pub name: String,
    /// With `None` for `*`.
    pub arguments: Vec<Option<&'a Expr>>,
    pub is_distinct: bool,
    pub filter: Option<&'a Expr>,
}

pub(crate) fn call<'a>(source: &Expr, call: &'a ast::Function) -> Result<Call<'a>, Error> {
    let ast::Function {
        name,
        uses_odbc_syntax,
        parameters,
        args,
        within_group,
        filter,
        null_treatment,
        over,
    } = call;
    let refuse = |what| Error::not_served(what, source);
    absent([
        (over.is_some(), "a window (write a subquery with GROUP BY, and join it)"),
        (!within_group.is_empty(), "WITHIN GROUP (write quantile_cont(x, 0.5) or quantile_disc)"),
        (null_treatment.is_some(), "IGNORE NULLS or RESPECT NULLS"),
        (*uses_odbc_syntax || !matches!(parameters, FunctionArguments::None), "this form of call"),
    ])
    .map_err(refuse)?;
    let FunctionArguments::List(FunctionArgumentList { duplicate_treatment, args, clauses }) = args
    else {
        return Err(refuse(
            "a call with no list of arguments, such as the current time (write a constant),",
        ));
    };
    absent([(!clauses.is_empty(), "a clause among an aggregate's arguments")]).map_err(refuse)?;
    let argument = |argument: &'a FunctionArg| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Ok(Some(expr)),
        FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Ok(None),
        _ => Err(refuse("a named argument")),
    };
    Ok(Call {
        name: name.to_string().to_lowercase(),
        arguments: args.iter().map(argument).collect::<Result<_, _>>()?,
        is_distinct: *duplicate_treatment == Some(DuplicateTreatment::Distinct),
        filter: filter.as_deref(),
    })
}
