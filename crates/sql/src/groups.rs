//! The parts of a query that speak of one group. They gather the aggregates and claims to prove.

use std::{cell::Cell, collections::HashMap};

use hs_query::{
    Aggregate, Comparison, Expression, Formula, Function, Part, PrivateClaim, Select, Statistic,
    Value,
};
use sqlparser::ast::{self, Expr, Ident};

use crate::{
    Error,
    error::over_limit,
    limits,
    node::{Form, Node},
    output::Output,
    rows::{SEVERAL_COLUMNS, Scope, find},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Truth,
    /// Values with this [noun](Value::noun).
    Of(&'static str),
}

/// What one expression counts for in [`limits::WRITTEN_OUT`].
const PART_BYTES: usize = 4;

const NUMBER: Type = Type::Of("numbers");

/// An output with its type.
#[derive(Clone, Debug)]
pub(crate) struct Typed(pub Output, pub Type);

#[derive(Debug)]
pub(crate) struct Groups<'a> {
    pub scope: Scope<'a>,
    pub select: Select,
    /// Where each aggregate and claim of `select` first stands.
    pub places: HashMap<Part, &'a Expr>,
    /// The outputs that have a name. `HAVING` and `ORDER BY` may use it.
    pub aliases: Vec<(&'a str, Typed)>,
    /// About the bytes that have been compiled, which counts a part again each time it is used.
    pub written_out: Cell<usize>,
}

impl<'a> Groups<'a> {
    /// One item of the `SELECT` list, where a comparison is a private claim.
    pub fn selected(&mut self, node: &Node<'a>) -> Result<Typed, Error> {
        match &*node.form {
            Form::Compare(left, comparison, right) => {
                let claim = self.claim(left, *comparison, right)?;
                Ok(Typed(self.claimed(claim, node)?, Type::Truth))
            }
            Form::IsNull(inner) => Ok(Typed(self.is_null(inner)?, Type::Truth)),
            Form::Not(test) if let Form::IsNull(inner) = &*test.form => {
                Ok(Typed(Output::Not(self.is_null(inner)?.into()), Type::Truth))
            }
            Form::Not(_) | Form::All(_) | Form::Any(_) => {
                Err(Error::not_served("a claim that is not a single comparison", node.source))
            }
            _ => self.output(node),
        }
    }

    fn claimed(&mut self, claim: PrivateClaim, node: &Node<'a>) -> Result<Output, Error> {
        let index = index_in(&mut self.select.claims, claim)?;
        self.places.entry(Part::Claim(index)).or_insert(node.source);
        Ok(Output::Claim(index))
    }

    /// Whether `node` is NULL, as a claim that shows nothing more about it.
    fn is_null(&mut self, node: &Node<'a>) -> Result<Output, Error> {
        let comparison = Comparison::Equal;
        if let Form::Name(..) = &*node.form {
            return Ok(Output::IsNull(self.name(node)?.0.into()));
        }
        if let Form::Call(call) = &*node.form
            && let aggregate = self.aggregate(node, call)?
            && let Some(column) = ranked_column(&aggregate)
        {
            // An order statistic is NULL just where it has no cells.
            let function = Function::Of(Statistic::Count, Expression::Column(column));
            let left = Formula::Aggregate(Aggregate { function, ..aggregate }.into());
            return self
                .claimed(PrivateClaim { left, comparison, right: Formula::Sum(vec![]) }, node);
        }
        // `x = x` is true unless it is NULL.
        let claim = self.claim(node, comparison, node)?;
        Ok(Output::IsNull(self.claimed(claim, node)?.into()))
    }

    pub fn alias(&self, name: &Ident) -> Result<Option<Typed>, Error> {
        let found = find(name, self.aliases.iter().map(|alias| alias.0), SEVERAL_COLUMNS)?;
        let found = found.map(|index| &self.aliases[index].1);
        self.charge(found.map_or(0, |typed| PART_BYTES * typed.0.size()))?;
        Ok(found.cloned())
    }

    fn charge(&self, bytes: usize) -> Result<(), Error> {
        self.written_out.update(|total| total + bytes);
        if self.written_out.get() > limits::WRITTEN_OUT {
            let what = "bytes with each alias and each subject of IN written out";
            return Err(over_limit(what, limits::WRITTEN_OUT).into());
        }
        Ok(())
    }

    fn aggregate(&self, node: &Node<'a>, call: &ast::Function) -> Result<Aggregate, Error> {
        self.charge(call.to_string().len())?;
        self.scope.aggregate(node.source, call)
    }

    /// An output of this type, or NULL.
    pub fn typed(&mut self, node: &Node<'a>, expected: Type) -> Result<Output, Error> {
        let Typed(output, found) = self.output(node)?;
        if found != expected && found != Type::Null {
            let fault = if expected == NUMBER { "is not a number" } else { "is not true or false" };
            return Err(Error::misused(node.source, fault));
        }
        Ok(output)
    }

    /// An expression whose aggregates the verifier learns.
    pub fn output(&mut self, node: &Node<'a>) -> Result<Typed, Error> {
        self.charge(PART_BYTES)?;
        let mut each = |parts: &[Node<'a>], expected| {
            parts.iter().map(|part| self.typed(part, expected)).collect::<Result<Vec<_>, _>>()
        };
        let truth = |output| Typed(output, Type::Truth);
        Ok(match &*node.form {
            Form::Constant(Value::Null) => Typed(Output::Constant(Value::Null), Type::Null),
            Form::Constant(value) => Typed(Output::Constant(value.clone()), Type::Of(value.noun())),
            Form::Truth(value) => {
                truth(if *value { Output::All(vec![]) } else { Output::Any(vec![]) })
            }
            Form::Sum(parts) => Typed(Output::Sum(each(parts, NUMBER)?), NUMBER),
            Form::Product(parts) => Typed(Output::Product(each(parts, NUMBER)?), NUMBER),
            Form::All(parts) => truth(Output::All(each(parts, Type::Truth)?)),
            Form::Any(parts) => truth(Output::Any(each(parts, Type::Truth)?)),
            Form::Reciprocal(inner) => {
                Typed(Output::Reciprocal(self.typed(inner, NUMBER)?.into()), NUMBER)
            }
            Form::Not(inner) => truth(Output::Not(self.typed(inner, Type::Truth)?.into())),
            Form::IsNull(inner) => truth(Output::IsNull(self.output(inner)?.0.into())),
            Form::Compare(left, comparison, right) => {
                truth(self.compare(node, left, *comparison, right)?)
            }
            Form::Name(..) => self.name(node)?,
            Form::Call(call) => {
                let aggregate = self.aggregate(node, call)?;
                let kind = ranked_column(&aggregate).map_or(NUMBER, |column| self.type_of(column));
                let index = index_in(&mut self.select.aggregates, aggregate)?;
                self.places.entry(Part::Aggregate(index)).or_insert(node.source);
                Typed(Output::Aggregate(index), kind)
            }
            Form::Case(..) => {
                return Err(Error::not_served("CASE outside an aggregate", node.source));
            }
        })
    }

    fn type_of(&self, column: usize) -> Type {
        Type::Of(self.scope.description(column).kind.noun())
    }

    /// A key, or else an alias.
    fn name(&self, node: &Node<'a>) -> Result<Typed, Error> {
        let column = self.scope.column(node);
        if let Ok(Some(column)) = column
            && let Some(key) = self.select.group_by.iter().position(|&key| key == column)
        {
            return Ok(Typed(Output::Key(key), self.type_of(column)));
        }
        if let Form::Name(None, name) = &*node.form
            && let Some(output) = self.alias(name)?
        {
            return Ok(output);
        }
        column?;
        Err(Error::not_served(
            "a column that is neither in GROUP BY nor in an aggregate",
            node.source,
        ))
    }

    fn compare(
        &mut self,
        whole: &Node<'a>,
        left: &Node<'a>,
        comparison: Comparison,
        right: &Node<'a>,
    ) -> Result<Output, Error> {
        // A claim of the SELECT list stays private when HAVING or ORDER BY repeats it.
        if !self.select.claims.is_empty()
            && let Ok(claim) = self.claim(left, comparison, right)
            && let Some(index) = self.select.claims.iter().position(|known| *known == claim)
        {
            return Ok(Output::Claim(index));
        }
        let mut sides = [self.output(left)?, self.output(right)?];
        for (side, other, node) in [(0, 1, left), (1, 0, right)] {
            if let (Some(constant), Some(column)) =
                (node.constant(), self.column_behind(&sides[other].0))
            {
                let constant = self.scope.beside(column, constant, node.source)?;
                sides[side] = Typed(Output::Constant(constant), sides[other].1);
            }
        }
        let [Typed(left, one), Typed(right, other)] = sides;
        if one == Type::Truth || other == Type::Truth {
            return Err(Error::not_served("a comparison of truth values", whole.source));
        }
        if one != other && one != Type::Null && other != Type::Null {
            return Err(Error::misused(whole.source, "compares values of different types"));
        }
        Ok(Output::Compare(left.into(), comparison, right.into()))
    }

    /// The column of which an output is a cell, if it is one.
    fn column_behind(&self, output: &Output) -> Option<usize> {
        match *output {
            Output::Key(index) => Some(self.select.group_by[index]),
            Output::Aggregate(index) => ranked_column(&self.select.aggregates[index]),
            _ => None,
        }
    }

    fn claim(
        &self,
        left: &Node<'a>,
        comparison: Comparison,
        right: &Node<'a>,
    ) -> Result<PrivateClaim, Error> {
        // Only a quantile against a constant may be anything but a number.
        for (one, comparison, other) in
            [(left, comparison, right), (right, comparison.mirrored(), left)]
        {
            if let (Form::Call(call), Some(constant)) = (&*one.form, other.constant())
                && let aggregate = self.aggregate(one, call)?
                && let Function::Quantile(column, _) = aggregate.function
            {
                let right = Formula::Constant(self.scope.beside(column, constant, other.source)?);
                return Ok(PrivateClaim {
                    left: Formula::Aggregate(aggregate.into()),
                    comparison,
                    right,
                });
            }
        }
        if left.constant().is_some() && right.constant().is_some() {
            return Err(Error::not_served("a claim without an aggregate", left.source));
        }
        Ok(PrivateClaim { left: self.formula(left)?, comparison, right: self.formula(right)? })
    }

    fn formula(&self, node: &Node<'a>) -> Result<Formula, Error> {
        let each = |parts: &[Node<'a>]| {
            parts.iter().map(|part| self.formula(part)).collect::<Result<_, _>>()
        };
        let refuse = |what| Err(Error::not_served(what, node.source));
        match &*node.form {
            Form::Constant(value @ (Value::Null | Value::Number(_))) => {
                Ok(Formula::Constant(value.clone()))
            }
            Form::Constant(_) => Err(Error::misused(node.source, "is not a number")),
            Form::Sum(parts) => each(parts).map(Formula::Sum),
            Form::Product(parts) => each(parts).map(Formula::Product),
            Form::Reciprocal(inner) => Ok(Formula::Reciprocal(self.formula(inner)?.into())),
            Form::Call(call) => {
                let aggregate = self.aggregate(node, call)?;
                match aggregate.function {
                    Function::Median(_) => {
                        refuse("a median in a claim (write quantile_disc(x, 0.5))")
                    }
                    Function::Quantile(..) => {
                        refuse("in a claim, an order statistic against anything but a constant")
                    }
                    _ => Ok(Formula::Aggregate(aggregate.into())),
                }
            }
            _ => self
                .scope
                .column(node)
                .and(refuse("in a claim, anything but arithmetic on aggregates")),
        }
    }
}

fn ranked_column(aggregate: &Aggregate) -> Option<usize> {
    match aggregate.function {
        Function::Quantile(column, _) | Function::Median(column) => Some(column),
        _ => None,
    }
}

/// Where `item` stands in `list`, to which it is added if it is new.
fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> Result<usize, Error> {
    if let Some(index) = list.iter().position(|known| *known == item) {
        return Ok(index);
    }
    if list.len() == hs_query::limits::AGGREGATES {
        return Err(over_limit("aggregates and claims", list.len()).into());
    }
    list.push(item);
    Ok(list.len() - 1)
}
