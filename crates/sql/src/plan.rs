//! From clauses to a plan, in which every name has been looked up.
//!
//! 1. `FROM` picks a source. `WHERE` and `GROUP BY` are typed against its columns.
//! 2. The outputs, then `HAVING`, then `ORDER BY` become formulas, and gather their aggregates, each
//!    once. An alias stands for the output that it names.

use std::collections::HashMap;

use hs_core::envelope;
use hs_query::{Formula, Part, Schema, Select, Value, limits};
use num_traits::Signed;
use sqlparser::ast::{Expr, Ident, Spanned};

use crate::{
    Error, Source,
    error::over_limit,
    groups::{Groups, Type},
    node::{Form, Node},
    parse::Clauses,
    rows::{SEVERAL_COLUMNS, Scope, find},
};

pub(crate) struct Plan<'a> {
    pub source: usize,
    pub schema: &'a Schema,
    pub header: Vec<String>,
    pub select: Select,
    /// Where each part of `select` stands.
    places: HashMap<Part, &'a Expr>,
}

impl<'a> Plan<'a> {
    pub fn new(clauses: &'a Clauses, sources: &[Source<'a>]) -> Result<Self, Error> {
        if clauses.outputs.len().max(clauses.order_by.len()) > limits::OUTPUTS {
            return Err(over_limit("outputs or keys to order by", limits::OUTPUTS).into());
        }

        // Step 1.
        let scope = Scope::new(clauses, sources)?;
        let (source, schema) = (scope.source, sources[scope.source].schema);
        let filter = clauses.filter.as_ref().map(|test| scope.predicate(&Node::of(test)?));
        let (filter, group_by) = (filter.transpose()?, keys(clauses, &scope)?);
        let select = Select { filter, group_by, ..Select::default() };

        // Step 2.
        let places = clauses.filter.iter().map(|test| (Part::Filter, test)).collect();
        let mut groups = Groups { scope, select, places, aliases: Vec::new(), written_out: 0 };
        let (mut header, mut aliases) = (Vec::new(), Vec::new());
        for (index, (expr, alias)) in clauses.outputs.iter().enumerate() {
            let (output, kind) = groups.formula(&Node::of(expr)?)?;
            header.push(match (alias, &output) {
                (Some(alias), _) => alias.value.clone(),
                (None, Formula::Key(key)) => {
                    schema.columns()[groups.select.group_by[*key]].name.clone()
                }
                (None, _) => expr.to_string(),
            });
            aliases.extend(alias.as_ref().map(|alias| (alias.value.as_str(), index, kind)));
            groups.select.outputs.push(output);
            groups.places.insert(Part::Output(index), expr);
        }
        groups.aliases = aliases;
        if let Some(test) = &clauses.having {
            groups.select.having = Some(groups.typed(&Node::of(test)?, Type::TRUTH)?);
            groups.places.insert(Part::Having, test);
        }
        for (index, (expr, direction)) in clauses.order_by.iter().enumerate() {
            let key = sort_key(expr, &mut groups)?;
            groups.select.order_by.push((key, *direction));
            groups.places.insert(Part::Order(index), expr);
        }
        let Groups { mut select, places, .. } = groups;
        if select.aggregates.is_empty() && select.group_by.is_empty() {
            return Err(Error::clause("a query with no aggregate and no GROUP BY"));
        }
        select.offset = clauses.offset.as_ref().map_or(Ok(0), count)?;
        select.limit = clauses.limit.as_ref().map(count).transpose()?;
        Ok(Self { source, schema, header, select, places })
    }

    /// A digest of what the query means. No name is in it: a proof's certificate binds the table's,
    /// and an alias is the same as its output written out.
    pub fn digest(&self) -> [u8; 32] {
        let mut select = self.select.clone();
        let sort_keys = select.order_by.iter_mut().map(|key| &mut key.0);
        for formula in select.having.iter_mut().chain(sort_keys) {
            refer_to_outputs(formula, &self.select.outputs);
        }
        envelope::digest(&("hs 2 plan", select))
    }

    /// An error of the compiler, at the place of the part that it names.
    pub fn placed(&self, error: hs_query::Error) -> Error {
        match error {
            hs_query::Error::In { part, cause } if let Some(place) = self.places.get(&part) => {
                Error::at(place.span().start, *cause)
            }
            error => error.into(),
        }
    }
}

/// Replaces each largest part of `formula` that is one of the `outputs` by the first such output.
fn refer_to_outputs(formula: &mut Formula, outputs: &[Formula]) {
    let written = if let Formula::Output(index) = formula { &outputs[*index] } else { &*formula };
    if let Some(first) = outputs.iter().position(|output| output == written) {
        *formula = Formula::Output(first);
        return;
    }
    let refer = |part: &mut Formula| refer_to_outputs(part, outputs);
    match formula {
        Formula::Sum(all) | Formula::Product(all) | Formula::All(all) | Formula::Any(all) => {
            all.iter_mut().for_each(refer)
        }
        Formula::Reciprocal(it)
        | Formula::Round(it, _)
        | Formula::IsNull(it)
        | Formula::Not(it) => refer(it),
        Formula::Compare(left, _, right) => [left, right].into_iter().for_each(|side| refer(side)),
        Formula::Constant(_) | Formula::Key(_) | Formula::Aggregate(_) | Formula::Output(_) => {}
    }
}

/// A constant that counts something.
fn count(expr: &Expr) -> Result<u64, Error> {
    match Node::of(expr)?.constant() {
        Some(Value::Number(n)) if n.is_integer() && !n.is_negative() => {
            Ok(n.numer().try_into().unwrap_or(u64::MAX))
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
                && number <= outputs as u64 =>
        {
            Ok(Some(number as usize - 1))
        }
        _ => Err(Error::misused(node.source, "is not the number of an output")),
    }
}

/// The columns of `GROUP BY`, each given by its name, or by the number or alias of an output.
fn keys<'a>(clauses: &'a Clauses, scope: &Scope<'_>) -> Result<Vec<usize>, Error> {
    let aliased = |(expr, alias): &'a (Expr, Option<Ident>)| Some((expr, &*alias.as_ref()?.value));
    let aliased: Vec<_> = clauses.outputs.iter().filter_map(aliased).collect();
    let mut keys = Vec::new();
    for expr in &clauses.group_by {
        let mut node = Node::of(expr)?;
        let output = match &*node.form {
            Form::Name(None, name) if scope.column(&node).is_err() => {
                let found = find(name, aliased.iter().map(|output| output.1), SEVERAL_COLUMNS)?;
                found.map(|index| aliased[index].0)
            }
            _ => ordinal(&node, clauses.outputs.len())?.map(|index| &clauses.outputs[index].0),
        };
        if let Some(output) = output {
            node = Node::of(output)?;
        }
        let Some(column) = scope.column(&node)? else {
            return Err(Error::not_served("grouping by anything but a column", node.source));
        };
        if !keys.contains(&column) {
            keys.push(scope.keyed(column, node.source)?);
        }
    }
    Ok(keys)
}

/// A key of `ORDER BY`, where a name on its own is an alias before it is a column.
fn sort_key<'a>(expr: &'a Expr, groups: &mut Groups<'a>) -> Result<Formula, Error> {
    let node = Node::of(expr)?;
    if let Some(index) = ordinal(&node, groups.select.outputs.len())? {
        return Ok(Formula::Output(index));
    }
    if let Form::Name(None, name) = &*node.form
        && let Some((output, _)) = groups.alias(name)?
    {
        return Ok(output);
    }
    Ok(groups.formula(&node)?.0)
}
