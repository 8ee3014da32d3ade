//! The parts of a query that speak of one row: columns, tests, and the arguments of aggregates.

use hs_query::{Column, Comparison, Expression, Kind, Predicate, Schema, Value};
use hs_text::names::{folded, matching};
use sqlparser::ast::{Expr, Ident, Spanned};

use crate::{
    Cause, Error, Source, constant,
    node::{Form, Node, POWER},
    parse::Clauses,
};

/// The table that `FROM` names, in which the names of columns are looked up.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    /// Its place among the sources.
    pub source: usize,
    pub schema: &'a Schema,
    /// What may stand before a column's name.
    qualifier: &'a Ident,
}

/// The index of the one of `names` that `wanted` means. Matching several is the fault `if_several`.
pub(crate) fn find<'n>(
    wanted: &Ident,
    names: impl Iterator<Item = &'n str>,
    if_several: &'static str,
) -> Result<Option<usize>, Error> {
    let found = matching(&wanted.value, &Vec::from_iter(names));
    if found.len() > 1 {
        let cause = Cause::Misused { part: wanted.value.clone(), fault: if_several };
        return Err(Error::at(wanted.span.start, cause));
    }
    Ok(found.first().copied())
}

impl<'a> Scope<'a> {
    pub fn new(clauses: &'a Clauses, sources: &[Source<'a>]) -> Result<Self, Error> {
        let (table, names) = (&clauses.table, sources.iter().map(|source| source.name));
        let only = (sources.len() == 1 && folded(&table.value) == "t").then_some(0);
        let Some(source) = find(table, names.clone(), "names more than one table")?.or(only) else {
            let tables = names.map(String::from).collect();
            let cause = Cause::NoTable { name: table.value.clone(), tables };
            return Err(Error::at(table.span.start, cause));
        };
        let qualifier = clauses.alias.as_ref().unwrap_or(table);
        Ok(Self { source, schema: sources[source].schema, qualifier })
    }

    pub fn description(&self, column: usize) -> &Column {
        &self.schema.columns()[column]
    }

    /// The column that `node` is, or nothing if it is no name at all.
    pub fn column(&self, node: &Node<'_>) -> Result<Option<usize>, Error> {
        let Form::Name(qualifier, name) = &*node.form else { return Ok(None) };
        if qualifier.is_some_and(|q| folded(&q.value) != folded(&self.qualifier.value)) {
            return Err(Error::misused(node.source, "is not in the table that FROM names"));
        }
        let names = self.schema.columns().iter().map(|column| column.name.as_str());
        find(name, names.clone(), SEVERAL_COLUMNS)?.map(Some).ok_or_else(|| {
            let columns = names.map(String::from).collect();
            Error::at(name.span.start, Cause::NoColumn { name: name.value.clone(), columns })
        })
    }

    /// Refuses a column that cannot be ordered.
    pub fn stepped(&self, column: usize, source: &Expr) -> Result<usize, Error> {
        self.schema.stepped(column).map(|_| column).map_err(|it| Error::at(source.span().start, it))
    }

    /// Refuses a column that cannot be grouped.
    pub fn keyed(&self, column: usize, source: &Expr) -> Result<usize, Error> {
        self.schema.keyed(column).map(|_| column).map_err(|it| Error::at(source.span().start, it))
    }

    fn wrong_type(&self, column: usize, used_with: &'static str, source: &Expr) -> Error {
        let error = hs_query::Error::wrong_type(self.description(column), used_with);
        Error::at(source.span().start, error)
    }

    /// A constant as a column takes it: text stands for a date beside a column of dates.
    pub fn beside(&self, column: usize, value: &Value, source: &Expr) -> Result<Value, Error> {
        match (&self.description(column).kind, value) {
            (Kind::Date, Value::Label(text)) => constant::moment(source, text, false),
            (Kind::Timestamp, Value::Label(text)) => constant::moment(source, text, true),
            (kind, _) if *value == Value::Null || kind.noun() == value.noun() => Ok(value.clone()),
            (_, Value::Label(_)) => Err(self.wrong_type(column, "text in quotes", source)),
            _ => Err(self.wrong_type(column, value.noun(), source)),
        }
    }

    pub fn predicate(&self, node: &Node<'_>) -> Result<Predicate, Error> {
        let each = |parts: &[Node]| {
            parts.iter().map(|part| self.predicate(part)).collect::<Result<_, _>>()
        };
        let truth = |truth| if truth { Predicate::All(vec![]) } else { Predicate::Any(vec![]) };
        let refuse = |what| Err(Error::not_served(what, node.source));
        match &*node.form {
            Form::Constant(Value::Bool(value)) => Ok(truth(*value)),
            Form::Name(..)
                if let Some(column) = self.column(node)?
                    && self.description(column).kind == Kind::Boolean =>
            {
                Ok(Predicate::Compare(column, Comparison::Equal, Value::Bool(true)))
            }
            Form::Not(inner) => Ok(Predicate::Not(self.predicate(inner)?.into())),
            Form::All(parts) => each(parts).map(Predicate::All),
            Form::Any(parts) => each(parts).map(Predicate::Any),
            Form::IsNull(inner) => match self.column(inner)? {
                Some(column) => Ok(Predicate::IsNull(column)),
                None => refuse("IS NULL on anything but a column"),
            },
            Form::Compare(left, comparison, right) => {
                let (column, comparison, other) = match (self.column(left)?, self.column(right)?) {
                    (Some(_), Some(_)) => return refuse("a comparison of two columns"),
                    (Some(column), None) => (column, *comparison, right),
                    (None, Some(column)) => (column, comparison.mirrored(), left),
                    (None, None) => {
                        let constants = left.constant().zip(right.constant());
                        let order = constants.and_then(|(left, right)| left.compare(right));
                        return order.map_or_else(
                            || refuse(OTHER_TEST),
                            |o| Ok(truth(comparison.holds(o))),
                        );
                    }
                };
                let Some(constant) = other.constant() else { return refuse(OTHER_TEST) };
                let constant = self.beside(column, constant, other.source)?;
                let column = match comparison {
                    Comparison::Equal | Comparison::NotEqual => self.keyed(column, node.source)?,
                    _ => self.stepped(column, node.source)?,
                };
                Ok(Predicate::Compare(column, comparison, constant))
            }
            _ => refuse(OTHER_TEST),
        }
    }

    pub fn expression(&self, node: &Node<'_>) -> Result<Expression, Error> {
        if let Some(column) = self.column(node)? {
            return match self.description(column).kind {
                Kind::Number(_) => Ok(Expression::Column(column)),
                _ => Err(self.wrong_type(column, "arithmetic", node.source)),
            };
        }
        let each = |parts: &[Node]| {
            parts.iter().map(|part| self.expression(part)).collect::<Result<_, _>>()
        };
        let refuse = |what| Err(Error::not_served(what, node.source));
        match &*node.form {
            Form::Constant(Value::Null) => Ok(Expression::Null),
            Form::Constant(Value::Number(number)) => Ok(Expression::Constant(number.clone())),
            Form::Constant(_) => Err(Error::misused(node.source, "is not a number")),
            Form::Sum(parts) => each(parts).map(Expression::Sum),
            Form::Product(parts) => each(parts).map(Expression::Product),
            Form::Case(branches, otherwise) => {
                let branch = |(test, value): &(Node, Node)| {
                    Ok((self.predicate(test)?, self.expression(value)?))
                };
                let branches = branches.iter().map(branch).collect::<Result<_, Error>>()?;
                Ok(Expression::Case(branches, self.expression(otherwise)?.into()))
            }
            Form::Reciprocal(_) => refuse("inside an aggregate, a divisor that is not a constant"),
            Form::Call(call)
                if matches!(&*call.name.to_string().to_lowercase(), "pow" | "power") =>
            {
                refuse(POWER)
            }
            Form::Call(_) => refuse("a function inside an aggregate"),
            _ => refuse("a test as a number (write CASE WHEN … THEN 1 ELSE 0 END)"),
        }
    }
}

const OTHER_TEST: &str = "a test of a row that is not of a column against constants";
pub(crate) const SEVERAL_COLUMNS: &str = "names more than one column";
