//! The parts of a query that speak of one group. They gather the aggregates to prove.

use std::collections::HashMap;

use hs_query::{Comparison, Formula, Part, Select, Value};
use num_traits::ToPrimitive;
use sqlparser::ast::{self, Expr, Ident};

use crate::{
    Error,
    aggregate::arguments,
    error::over_limit,
    limits,
    node::{Form, Node},
    rows::{SEVERAL_COLUMNS, Scope, find},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    /// Values with this [noun](Value::noun).
    Of(&'static str),
}

impl Type {
    const NUMBER: Self = Self::Of("numbers");
    pub const TRUTH: Self = Self::Of("truth values");
}

/// What one expression counts for in [`limits::WRITTEN_OUT`].
const PART_BYTES: usize = 4;

#[derive(Debug)]
pub(crate) struct Groups<'a> {
    pub scope: Scope<'a>,
    pub select: Select,
    /// Where each part of `select` first stands.
    pub places: HashMap<Part, &'a Expr>,
    /// The name, index and type of each output that has a name. `HAVING` and `ORDER BY` may use it.
    pub aliases: Vec<(&'a str, usize, Type)>,
    /// About the bytes that have been compiled, which counts a part again each time it is used.
    pub written_out: usize,
}

impl<'a> Groups<'a> {
    pub fn alias(&self, name: &Ident) -> Result<Option<(Formula, Type)>, Error> {
        let found = find(name, self.aliases.iter().map(|alias| alias.0), SEVERAL_COLUMNS)?;
        Ok(found.map(|index| (Formula::Output(self.aliases[index].1), self.aliases[index].2)))
    }

    fn charge(&mut self, bytes: usize) -> Result<(), Error> {
        self.written_out += bytes;
        if self.written_out > limits::WRITTEN_OUT {
            let what = "bytes with each subject of IN written out";
            return Err(over_limit(what, limits::WRITTEN_OUT).into());
        }
        Ok(())
    }

    /// A formula of this type, or NULL.
    pub fn typed(&mut self, node: &Node<'a>, expected: Type) -> Result<Formula, Error> {
        let (formula, found) = self.formula(node)?;
        if found != expected && found != Type::Null {
            let fault =
                if expected == Type::NUMBER { "is not a number" } else { "is not true or false" };
            return Err(Error::misused(node.source, fault));
        }
        Ok(formula)
    }

    pub fn formula(&mut self, node: &Node<'a>) -> Result<(Formula, Type), Error> {
        self.charge(PART_BYTES)?;
        let mut each = |parts: &[Node<'a>], expected| {
            parts.iter().map(|part| self.typed(part, expected)).collect::<Result<Vec<_>, _>>()
        };
        let (number, truth) = (|it| (it, Type::NUMBER), |it| (it, Type::TRUTH));
        Ok(match &*node.form {
            Form::Constant(Value::Null) => (Formula::Constant(Value::Null), Type::Null),
            Form::Constant(value) => (Formula::Constant(value.clone()), Type::Of(value.noun())),
            Form::Sum(parts) => number(Formula::Sum(each(parts, Type::NUMBER)?)),
            Form::Product(parts) => number(Formula::Product(each(parts, Type::NUMBER)?)),
            Form::All(parts) => truth(Formula::All(each(parts, Type::TRUTH)?)),
            Form::Any(parts) => truth(Formula::Any(each(parts, Type::TRUTH)?)),
            Form::Reciprocal(inner) => {
                number(Formula::Reciprocal(self.typed(inner, Type::NUMBER)?.into()))
            }
            Form::Not(inner) => truth(Formula::Not(self.typed(inner, Type::TRUTH)?.into())),
            Form::IsNull(inner) => truth(Formula::IsNull(self.formula(inner)?.0.into())),
            Form::Compare(left, comparison, right) => {
                truth(self.compare(node, left, *comparison, right)?)
            }
            Form::Name(..) => self.name(node)?,
            Form::Call(call) if call.name.to_string().eq_ignore_ascii_case("round") => {
                number(self.round(node, call)?)
            }
            Form::Call(call) => {
                let aggregate = self.aggregate(node, call)?;
                let column = self.select.column_behind(&aggregate);
                (aggregate, column.map_or(Type::NUMBER, |column| self.type_of(column)))
            }
            Form::Case(..) => {
                return Err(Error::not_served("CASE outside an aggregate", node.source));
            }
        })
    }

    fn aggregate(&mut self, node: &Node<'a>, call: &ast::Function) -> Result<Formula, Error> {
        self.charge(call.to_string().len())?;
        let (aggregate, known) =
            (self.scope.aggregate(node.source, call)?, &mut self.select.aggregates);
        let index = known.iter().position(|it| *it == aggregate).unwrap_or(known.len());
        if index == hs_query::limits::AGGREGATES {
            return Err(over_limit("aggregates", index).into());
        }
        if index == known.len() {
            known.push(aggregate);
            self.places.insert(Part::Aggregate(index), node.source);
        }
        Ok(Formula::Aggregate(index))
    }

    fn round(&mut self, node: &Node<'a>, call: &'a ast::Function) -> Result<Formula, Error> {
        let (number, places) = match &arguments(node.source, call)?[..] {
            _ if call.filter.is_some() => {
                return Err(Error::misused(node.source, "takes no FILTER"));
            }
            [Some(number)] => (number.clone(), Some(0)),
            [Some(number), Some(places)] => match places.constant() {
                Some(Value::Number(places)) if places.is_integer() => {
                    (number.clone(), places.to_i32())
                }
                _ => (number.clone(), None),
            },
            _ => return Err(Error::misused(node.source, "needs one or two arguments")),
        };
        let places = places
            .ok_or_else(|| Error::misused(node.source, "needs a whole constant for its places"))?;
        Ok(Formula::Round(self.typed(&number, Type::NUMBER)?.into(), places))
    }

    fn type_of(&self, column: usize) -> Type {
        Type::Of(self.scope.description(column).kind.noun())
    }

    /// A key, or else an alias.
    fn name(&self, node: &Node<'a>) -> Result<(Formula, Type), Error> {
        let column = self.scope.column(node);
        if let Ok(Some(column)) = column
            && let Some(key) = self.select.group_by.iter().position(|&key| key == column)
        {
            return Ok((Formula::Key(key), self.type_of(column)));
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
    ) -> Result<Formula, Error> {
        let mut sides = [self.formula(left)?, self.formula(right)?];
        for (side, other, node) in [(0, 1, left), (1, 0, right)] {
            if let (Some(constant), Some(column)) =
                (node.constant(), self.select.column_behind(&sides[other].0))
            {
                let constant = self.scope.beside(column, constant, node.source)?;
                sides[side] = (Formula::Constant(constant), sides[other].1);
            }
        }
        let [(left, one), (right, other)] = sides;
        if one != other && one != Type::Null && other != Type::Null {
            return Err(Error::misused(whole.source, "compares values of different types"));
        }
        Ok(Formula::Compare(left.into(), comparison, right.into()))
    }
}
