//! The clauses of one `SELECT`.
//!
//! All of them are first bound on the rows of `FROM`, with each aggregate standing for itself. If
//! there are groups, each key is then replaced by the groups' column, and no other column may be left.

use hs_query::{
    Direction, Part, limits,
    relation::{Block, Expr, Grouping, Op, Request, only},
};
use hs_text::names::folded;
use sqlparser::ast::{
    self, ExcludeSelectItem, OrderBy, OrderByExpr, OrderByKind, OrderByOptions, OrderBySort,
    SelectItem, SelectItemQualifiedWildcardKind, WildcardAdditionalOptions,
};

use super::{
    Binder,
    from::{Joined, all},
    names::{self, Named, Output, Scope},
    query::Rows,
};
use crate::{Error, error::over_limit, parse::Select, term::Term};

const UNGROUPED: &str = "reads a column that is neither in GROUP BY nor in an aggregate";
const NOT_DISTINCT: &str = "must read only the outputs of DISTINCT";

/// A key of `ORDER BY` with its direction, and with where it stands.
type SortKey<'a> = (Expr, Direction, Option<&'a ast::Expr>);

impl<'a> Binder<'a> {
    pub(super) fn select(
        &mut self,
        select: &Select<'a>,
        from: Joined,
        order_by: Option<&'a OrderBy>,
        is_outermost: bool,
    ) -> Result<Rows, Error> {
        let (Joined { items, mut conditions, columns }, id) = (from, self.item()?);
        let outputs = self.outputs(select.outputs, &columns)?;
        let count = outputs.len();
        self.scopes.push(Scope {
            columns,
            outputs,
            groups: Some(id),
            is_outermost,
            ..Scope::default()
        });

        let mut outputs: Vec<_> =
            (0..count).map(|index| self.placed_output(index)).collect::<Result<_, _>>()?;
        if let Some(test) = select.filter {
            self.place(Part::Filter, test);
            conditions.push(self.of_rows(test, Self::condition)?.expr);
        }
        let has_aggregate = |expr: &Expr| expr.items() & only(id) != 0;
        let mut keys: Vec<Expr> = match select.group_by {
            Some(keys) => keys
                .iter()
                .enumerate()
                .map(|(index, key)| self.key(index, key))
                .collect::<Result<_, _>>()?,
            None => {
                // A subquery's column may be a constant, and is a key all the same.
                let is_column = |it: &Output<'_>| {
                    matches!(
                        it.source,
                        None | Some(ast::Expr::Identifier(_) | ast::Expr::CompoundIdentifier(_))
                    )
                };
                let keys = outputs.iter().zip(&self.scope().outputs);
                let keys = keys.filter(|(term, output)| {
                    !has_aggregate(&term.expr) && (term.expr.items() != 0 || is_column(output))
                });
                keys.map(|(term, _)| term.expr.clone()).collect()
            }
        };
        let has_groups =
            !keys.is_empty() || select.having.is_some() || !self.scope().aggregates.is_empty();
        self.scope().keys = has_groups.then(|| keys.clone());
        select.having.into_iter().for_each(|test| self.place(Part::Having, test));
        let mut having =
            select.having.map(|test| self.condition(test)).transpose()?.map(|it| it.expr);
        let mut order = order_by.map_or(Ok(vec![]), |it| self.order(it, count))?;

        let scope = self.scopes.pop().expect("it was pushed");
        let columns = scope
            .outputs
            .iter()
            .zip(&outputs)
            .map(|(output, term)| (output.name.clone(), term.kind.clone()))
            .collect();
        let has_groups = has_groups || !scope.aggregates.is_empty();
        if select.is_distinct && !has_groups {
            keys = outputs.iter().map(|it| it.expr.clone()).collect();
        }
        let mut block = Block { from: items, filter: all(conditions), ..Block::default() };
        if has_groups || select.is_distinct {
            let keys = Vec::from_iter(
                keys.iter()
                    .enumerate()
                    .filter(|(at, key)| !keys[..*at].contains(key))
                    .map(|it| it.1.clone()),
            );
            let written = outputs
                .iter_mut()
                .zip(&scope.outputs)
                .map(|(term, output)| (&mut term.expr, output.source));
            let written = written.chain(having.as_mut().map(|test| (test, select.having)));
            for (expr, source) in
                written.chain(order.iter_mut().map(|(key, _, source)| (key, *source)))
            {
                regroup(expr, id, &keys);
                if expr.items() & block.own_items() != 0 {
                    return Err(source.map_or_else(
                        || {
                            hs_query::Error::BadFormula("* reads a column that is not in GROUP BY")
                                .into()
                        },
                        |it| Error::misused(it, if has_groups { UNGROUPED } else { NOT_DISTINCT }),
                    ));
                }
            }
            block.grouping = Some(Grouping { id, keys, aggregates: scope.aggregates, having });
        }
        block.outputs = outputs.into_iter().map(|it| it.expr).collect();

        let order = order.into_iter().map(|(key, direction, _)| (key, direction)).collect();
        let request = Request { block, order_by: order, ..Request::default() };
        match (select.is_distinct && has_groups, order_by) {
            (false, _) => Ok(Rows { request, columns }),
            (true, order_by) => match (self.distinct(request)?, order_by) {
                (None, Some(order_by)) => Err(Error::misused(order_by, NOT_DISTINCT)),
                (request, _) => Ok(Rows { request: request.expect("it has no order"), columns }),
            },
        }
    }

    fn outputs(
        &self,
        items: &'a [SelectItem],
        columns: &[Named],
    ) -> Result<Vec<Output<'a>>, Error> {
        let of_column = |it: &Named| Output {
            name: it.name.clone(),
            is_alias: false,
            source: None,
            term: Some(it.term.clone()),
        };
        let mut outputs = Vec::from_iter(
            columns.iter().filter(|it| items.is_empty() && !it.is_merged).map(of_column),
        );
        for item in items {
            let written =
                |expr, name, is_alias| Output { name, is_alias, source: Some(expr), term: None };
            match item {
                SelectItem::UnnamedExpr(expr) => {
                    outputs.push(written(expr, heading(expr, columns), false))
                }
                SelectItem::ExprWithAlias { expr, alias } => {
                    self.check_alias(alias)?;
                    outputs.push(written(expr, alias.value.clone(), true));
                }
                SelectItem::Wildcard(options) => {
                    outputs.extend(
                        starred(item, options, columns.iter().filter(|it| !it.is_merged))?
                            .into_iter()
                            .map(of_column),
                    );
                }
                SelectItem::QualifiedWildcard(
                    SelectItemQualifiedWildcardKind::ObjectName(table),
                    options,
                ) if let [ast::ObjectNamePart::Identifier(table)] = &table.0[..] => {
                    let own = columns.iter().filter(|it| it.table == Some(folded(&table.value)));
                    outputs.extend(starred(item, options, own)?.into_iter().map(of_column));
                }
                _ => return Err(Error::not_served("this kind of output", item)),
            }
            if outputs.len() > limits::OUTPUTS {
                return Err(over_limit("outputs or keys to order by", limits::OUTPUTS).into());
            }
        }
        Ok(outputs)
    }

    fn placed_output(&mut self, index: usize) -> Result<Term, Error> {
        let source = self.scope().outputs[index].source;
        source.into_iter().for_each(|source| self.place(Part::Output(index), source));
        self.output(index)
    }

    /// Binds something that may have no aggregate of this `SELECT`.
    pub(super) fn of_rows(
        &mut self,
        source: &'a ast::Expr,
        bind: impl FnOnce(&mut Self, &'a ast::Expr) -> Result<Term, Error>,
    ) -> Result<Term, Error> {
        let term = bind(self, source)?;
        if self.scope().groups.is_some_and(|groups| term.expr.items() & only(groups) != 0) {
            return Err(Error::misused(
                source,
                "has an aggregate, which cannot stand in WHERE or GROUP BY, or inside an aggregate",
            ));
        }
        Ok(term)
    }

    /// The output that a number stands for in `GROUP BY` or `ORDER BY`, or else the expression.
    fn numbered(&mut self, source: &'a ast::Expr) -> Result<Term, Error> {
        let (term, outputs) = (self.term(source)?, self.scope().outputs.len() as i64);
        match (source, term.integer()) {
            (ast::Expr::Value(_), Some(number)) if (1..=outputs).contains(&number) => {
                self.output(number as usize - 1)
            }
            (ast::Expr::Value(_) | ast::Expr::UnaryOp { .. } | ast::Expr::Nested(_), _)
                if term.number().is_some() =>
            {
                Err(Error::misused(source, "is not the number of an output"))
            }
            _ => Ok(term),
        }
    }

    fn key(&mut self, index: usize, source: &'a ast::Expr) -> Result<Expr, Error> {
        self.place(Part::Key(index), source);
        Ok(self.of_rows(source, Self::numbered)?.expr)
    }

    fn order(&mut self, order_by: &'a OrderBy, outputs: usize) -> Result<Vec<SortKey<'a>>, Error> {
        let refuse = || Error::not_served("this form of ORDER BY", order_by);
        let direction = |OrderByOptions { sort, nulls_first }: &OrderByOptions| match sort {
            None | Some(OrderBySort::Asc | OrderBySort::Desc) => Ok(Direction {
                descending: *sort == Some(OrderBySort::Desc),
                nulls_first: nulls_first.unwrap_or(false),
            }),
            _ => Err(refuse()),
        };
        let keys = match order_by {
            OrderBy { kind: OrderByKind::All(options), interpolate: None } => {
                return (0..outputs)
                    .map(|index| Ok((self.output(index)?.expr, direction(options)?, None)))
                    .collect();
            }
            OrderBy { kind: OrderByKind::Expressions(keys), interpolate: None } => keys,
            _ => return Err(refuse()),
        };
        let mut order = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let OrderByExpr { expr, options, with_fill: None } = key else { return Err(refuse()) };
            self.place(Part::Order(index), expr);
            let term = match self.named_output(expr)? {
                Some(output) => self.output(output)?,
                None => self.numbered(expr)?,
            };
            order.push((term.expr, direction(options)?, Some(expr)));
        }
        Ok(order)
    }

    /// In `ORDER BY`, a name on its own is an alias, or an output, before it is any other column.
    fn named_output(&mut self, key: &ast::Expr) -> Result<Option<usize>, Error> {
        let (name, scope) = match key {
            ast::Expr::Nested(inner) => return self.named_output(inner),
            ast::Expr::Identifier(name) => (name, self.scope()),
            _ => return Ok(None),
        };
        let is_named = |it: &Output<'_>| {
            matches!(
                it.source,
                None | Some(ast::Expr::Identifier(_) | ast::Expr::CompoundIdentifier(_))
            ) && it.name == name.value
        };
        Ok(scope.alias(name)?.or_else(|| scope.outputs.iter().position(is_named)))
    }
}

/// A column is headed as its table spells it.
fn heading(output: &ast::Expr, columns: &[Named]) -> String {
    let (table, name) = match output {
        ast::Expr::Nested(inner) if matches!(**inner, ast::Expr::Identifier(_)) => {
            return heading(inner, columns);
        }
        ast::Expr::Identifier(name) => (None, name),
        ast::Expr::CompoundIdentifier(names) if let [table, name] = &names[..] => {
            (Some(table), name)
        }
        _ => return output.to_string(),
    };
    names::column(columns, table, name)
        .ok()
        .flatten()
        .map_or(&name.value, |index| &columns[index].name)
        .clone()
}

/// Those of the `columns` that a `*` keeps.
fn starred<'c>(
    item: &SelectItem,
    options: &WildcardAdditionalOptions,
    columns: impl Iterator<Item = &'c Named>,
) -> Result<Vec<&'c Named>, Error> {
    let WildcardAdditionalOptions {
        wildcard_token: _,
        opt_ilike: None,
        opt_exclude,
        opt_except: None,
        opt_replace: None,
        opt_rename: None,
        opt_alias: None,
    } = options
    else {
        return Err(Error::not_served("this form of * (list the columns)", item));
    };
    let excluded = match opt_exclude {
        None => &[][..],
        Some(ExcludeSelectItem::Single(name)) => std::slice::from_ref(name),
        Some(ExcludeSelectItem::Multiple(names)) => names,
    };
    let mut columns: Vec<_> = columns.collect();
    for name in excluded {
        let [ast::ObjectNamePart::Identifier(name)] = &name.0[..] else {
            return Err(Error::not_served("a table's name in EXCLUDE", item));
        };
        if !columns.iter().any(|it| folded(&it.name) == folded(&name.value)) {
            return Err(names::no_column(name, columns));
        }
        columns.retain(|it| folded(&it.name) != folded(&name.value));
    }
    if columns.is_empty() { Err(Error::misused(item, "stands for no column")) } else { Ok(columns) }
}

/// Writes `expr` in the columns of the groups `id`: their keys, and after those their aggregates.
fn regroup(expr: &mut Expr, id: usize, keys: &[Expr]) {
    expr.replace(&mut |part| {
        if let Some(key) = keys.iter().position(|key| key == part && key.items() != 0) {
            return Some(Expr::Column(id, key));
        }
        match part {
            Expr::Column(item, aggregate) if *item == id => {
                Some(Expr::Column(id, keys.len() + aggregate))
            }
            // `a + b + 1` is one sum, which starts with the key `a + b`.
            Expr::Apply(op @ (Op::Sum | Op::Product | Op::All | Op::Any), parts) => {
                let (key, length) = keys.iter().enumerate().find_map(|(index, key)| match key {
                    Expr::Apply(own, start) if own == op && parts.starts_with(start) => {
                        Some((index, start.len()))
                    }
                    _ => None,
                })?;
                let mut rest = parts[length..].to_vec();
                rest.iter_mut().for_each(|part| regroup(part, id, keys));
                Some(op.clone().of([Expr::Column(id, key)].into_iter().chain(rest)))
            }
            _ => None,
        }
    });
}
