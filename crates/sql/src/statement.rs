//! A whole `SELECT`, from its text to its rows.

use std::cmp::Ordering;

use hs_query::{Answer, Query, Schema, Select, Value};
use hs_text::safe;
use num_traits::Signed;
use sqlparser::ast::Expr;

use crate::{
    Cell, Error,
    error::over_limit,
    groups::{Groups, Type, Typed},
    limits,
    node::{Form, Node},
    output::{Datum, Output},
    parse::{Clauses, Direction, parse},
    rows::{Source, find},
};

/// A query in SQL, compiled for one table.
#[derive(Clone, Debug)]
pub struct Statement {
    query: Query,
    header: Vec<String>,
    revealed: Vec<String>,
    outputs: Vec<Output>,
    having: Option<Output>,
    order_by: Vec<(Output, Direction)>,
    offset: usize,
    limit: usize,
}

impl Statement {
    /// Compiles `sql`, whose `FROM` names `t` or `dataset`, for a table with this schema.
    pub fn compile(sql: &str, dataset: &str, schema: &Schema) -> Result<Self, Error> {
        let clauses = parse(sql)?;
        if clauses.outputs.len().max(clauses.order_by.len()) > limits::OUTPUTS {
            return Err(over_limit("outputs or keys to order by", limits::OUTPUTS).into());
        }
        let source = Source::new(&clauses, dataset, schema)?;
        let filter = clauses.filter.as_ref().map(|test| source.predicate(&Node::of(test)?));
        let (filter, group_by) = (filter.transpose()?, keys(&clauses, &source)?);
        let select =
            Select { filter, group_by, context: clauses.canonical.clone(), ..Select::default() };
        let mut groups = Groups { source, select, aliases: Vec::new(), written_out: 0.into() };

        let (mut header, mut outputs, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (expr, alias) in &clauses.outputs {
            let typed = groups.selected(&Node::of(expr)?)?;
            header.push(match (alias, &typed.0) {
                (Some(alias), _) => alias.value.clone(),
                (None, Output::Key(key)) => {
                    schema.columns()[groups.select.group_by[*key]].name.clone()
                }
                (None, _) => expr.to_string(),
            });
            aliases.extend(alias.as_ref().map(|alias| (alias.value.as_str(), typed.clone())));
            outputs.push(typed.0);
        }
        groups.aliases = aliases;
        let having =
            clauses.having.as_ref().map(|test| groups.typed(&Node::of(test)?, Type::Truth));
        let having = having.transpose()?;
        let mut order_by = Vec::new();
        for (expr, direction) in &clauses.order_by {
            order_by.push((sort_key(expr, &mut groups, &outputs)?, *direction));
        }

        let select = groups.select;
        if select.aggregates.is_empty() && select.claims.is_empty() && select.group_by.is_empty() {
            return Err(Error::clause("a query with no aggregate and no GROUP BY"));
        }
        let offset = clauses.offset.as_ref().map_or(Ok(0), count)?;
        let limit = clauses.limit.as_ref().map_or(Ok(usize::MAX), count)?;
        let query = Query::compile(schema, &select)?;
        let mut computed = outputs.iter().chain(&having).chain(order_by.iter().map(|key| &key.0));
        if computed.any(|output| output.bits(&query) > limits::OUTPUT_BITS as u64) {
            return Err(over_limit("bits in the numbers of one output", limits::OUTPUT_BITS).into());
        }
        let revealed = revealed(&query, &clauses, &outputs);
        Ok(Self { query, header, revealed, outputs, having, order_by, offset, limit })
    }

    /// What a scheme proves. It is bound to every token of the text, but not to its spacing, its
    /// comments or the case of its bare words.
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
        let mut rows = self.query.rows(answer)?;
        rows.retain(|row| self.having.as_ref().is_none_or(|test| test.truth(row) == Some(true)));
        let keys = |row| self.order_by.iter().map(|(key, _)| key.evaluate(row)).collect::<Vec<_>>();
        let mut sorted: Vec<_> = rows.iter().map(|row| (keys(row), row)).collect();
        // The sort is stable, so ties stay in the order of the groups' keys.
        sorted.sort_by(|(a, _), (b, _)| {
            let mut orders =
                self.order_by.iter().zip(a.iter().zip(b)).map(|(key, (a, b))| order(key.1, a, b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        let cells = |row| self.outputs.iter().map(|output| output.evaluate(row).into()).collect();
        Ok(sorted
            .into_iter()
            .skip(self.offset)
            .take(self.limit)
            .map(|(_, row)| cells(row))
            .collect())
    }
}

fn order(direction: Direction, a: &Datum, b: &Datum) -> Ordering {
    let (order, reversed) = match a.compare(b) {
        Some(order) => (order, direction.descending),
        None => (matches!(a, Datum::Null).cmp(&matches!(b, Datum::Null)), direction.nulls_first),
    };
    if reversed { order.reverse() } else { order }
}

/// A constant that counts something.
fn count(expr: &Expr) -> Result<usize, Error> {
    match Node::of(expr)?.constant() {
        Some(Value::Number(n)) if n.is_integer() && !n.is_negative() => {
            Ok(n.numer().try_into().unwrap_or(usize::MAX))
        }
        _ => Err(Error::misused(expr, "is not a whole number from 0 up")),
    }
}

/// The index of the output that a constant stands for in `GROUP BY` or `ORDER BY`.
fn ordinal(node: &Node<'_>, outputs: usize) -> Result<Option<usize>, Error> {
    match (node.constant(), node.source) {
        (None, _) => Ok(None),
        (_, Expr::Value(_))
            if let Ok(number @ 1..) = count(node.source)
                && number <= outputs =>
        {
            Ok(Some(number - 1))
        }
        _ => Err(Error::misused(node.source, "is not the number of an output")),
    }
}

/// The columns of `GROUP BY`, each given by its name, or by the number or alias of an output.
fn keys(clauses: &Clauses, source: &Source<'_>) -> Result<Vec<usize>, Error> {
    let aliases = clauses.outputs.iter().enumerate();
    let aliases =
        aliases.filter_map(|(index, (_, alias))| Some((index, alias.as_ref()?.value.as_str())));
    let mut keys = Vec::new();
    for expr in &clauses.group_by {
        let mut node = Node::of(expr)?;
        let output = match &*node.form {
            Form::Name(None, name) if source.column(&node).is_err() => find(name, aliases.clone())?,
            _ => ordinal(&node, clauses.outputs.len())?,
        };
        if let Some(output) = output {
            node = Node::of(&clauses.outputs[output].0)?;
        }
        let Some(column) = source.column(&node)? else {
            return Err(Error::not_served("grouping by anything but a column", node.source));
        };
        if !keys.contains(&column) {
            keys.push(source.stepped(column, node.source)?);
        }
    }
    Ok(keys)
}

/// A key of `ORDER BY`, where a name on its own is an alias before it is a column.
fn sort_key(expr: &Expr, groups: &mut Groups<'_>, outputs: &[Output]) -> Result<Output, Error> {
    let node = Node::of(expr)?;
    if let Some(index) = ordinal(&node, outputs.len())? {
        return Ok(outputs[index].clone());
    }
    if let Form::Name(None, name) = &*node.form
        && let Some(Typed(output, _)) = groups.alias(name)?
    {
        return Ok(output);
    }
    Ok(groups.output(&node)?.0)
}

fn revealed(query: &Query, clauses: &Clauses, outputs: &[Output]) -> Vec<String> {
    let (mut aggregates, mut keys) = (Vec::new(), Vec::new());
    for output in outputs {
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
    let cuts =
        [("HAVING", &clauses.having), ("LIMIT", &clauses.limit), ("OFFSET", &clauses.offset)];
    let cuts: Vec<_> = cuts.into_iter().filter(|cut| cut.1.is_some()).map(|cut| cut.0).collect();
    if !cuts.is_empty() {
        words.push(format!("the whole result for any group that {} leaves out", cuts.join(" or ")));
    }
    words
}
