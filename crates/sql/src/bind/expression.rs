//! An expression, as a term with its type.

use hs_query::{Comparison, Value};
use sqlparser::ast::{
    self, CaseWhen, CastKind, CeilFloorKind, DateTimeField, Expr, InTarget, Spanned,
    TrimWhereField, TypedString, UnaryOperator,
};

use super::{Binder, operators::comparison};
use crate::{
    Error, constant,
    functions::dates,
    term::{Term, Type},
};

impl<'a> Binder<'a> {
    pub(super) fn term(&mut self, source: &'a Expr) -> Result<Term, Error> {
        match source {
            Expr::Nested(inner) => self.term(inner),
            _ => self.nested(source, |it| it.value(source)),
        }
    }

    /// A term that is NULL or of a type like `expected`. Text in quotes may stand for one.
    pub(super) fn expecting(&mut self, source: &'a Expr, expected: &Type) -> Result<Term, Error> {
        let term = self.term(source)?;
        self.expect(source, term, expected)
    }

    pub(super) fn expect(&self, source: &Expr, term: Term, expected: &Type) -> Result<Term, Error> {
        let term = self.beside(source, term, expected)?;
        let fault = match expected {
            _ if term.kind.is_like(expected) => return Ok(term),
            Type::Truth => "is not true or false",
            Type::Date | Type::Timestamp => "is not a date",
            Type::Label | Type::Text(_) => "is not text",
            _ => "is not a number, and stands in arithmetic",
        };
        Err(Error::misused(source, fault))
    }

    pub(super) fn condition(&mut self, source: &'a Expr) -> Result<Term, Error> {
        self.expecting(source, &Type::Truth)
    }

    fn value(&mut self, source: &'a Expr) -> Result<Term, Error> {
        match source {
            Expr::Identifier(name) => self.name(source, None, name),
            Expr::CompoundIdentifier(names) if let [table, name] = &names[..] => {
                self.name(source, Some(table), name)
            }
            Expr::Value(literal) => {
                let term = Term::from(constant::literal(source, &literal.value)?);
                Ok(match &literal.value {
                    ast::Value::Number(text, _) if text.contains(['e', 'E']) => {
                        term.typed(Type::Float)
                    }
                    ast::Value::Number(text, _) if text.contains('.') => term.typed(Type::Decimal),
                    _ => term,
                })
            }
            Expr::TypedString(TypedString { data_type, value, uses_odbc_syntax: _ }) => {
                self.cast(source, constant::literal(source, &value.value)?.into(), data_type)
            }
            Expr::Cast {
                kind: CastKind::Cast | CastKind::DoubleColon,
                expr,
                data_type,
                format: None,
            } => {
                let term = self.term(expr)?;
                self.cast(source, term, data_type)
            }
            Expr::Function(call) => self.call(source, call),
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => Ok(!self.condition(expr)?),
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                Ok(-self.expecting(expr, &Type::Integer)?)
            }
            Expr::UnaryOp { op: UnaryOperator::Plus, expr } => {
                Ok(Term::from(1) * self.expecting(expr, &Type::Integer)?)
            }
            Expr::BinaryOp { left, op, right } => self.binary(source, left, op, right),
            Expr::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                self.case(source, operand.as_deref(), conditions, else_result.as_deref())
            }
            Expr::Subquery(query) => self.scalar(source, query),
            _ => self.test(source),
        }
    }

    /// The conditions that have a syntax of their own.
    fn test(&mut self, source: &'a Expr) -> Result<Term, Error> {
        let (term, negated) = match source {
            Expr::IsNull(expr) | Expr::IsNotNull(expr) => {
                (self.term(expr)?.is_null(), matches!(source, Expr::IsNotNull(_)))
            }
            Expr::IsUnknown(expr) | Expr::IsNotUnknown(expr) => {
                (self.condition(expr)?.is_null(), matches!(source, Expr::IsNotUnknown(_)))
            }
            Expr::IsTrue(expr) | Expr::IsNotTrue(expr) => {
                (self.condition(expr)?.is_true(), matches!(source, Expr::IsNotTrue(_)))
            }
            Expr::IsFalse(expr) | Expr::IsNotFalse(expr) => {
                ((!self.condition(expr)?).is_true(), matches!(source, Expr::IsNotFalse(_)))
            }
            Expr::IsDistinctFrom(left, right) | Expr::IsNotDistinctFrom(left, right) => {
                let sides = [self.term(left)?, self.term(right)?];
                let both_null =
                    Term::all([self.copy(&sides[0])?.is_null(), self.copy(&sides[1])?.is_null()]);
                let equal = self.compare(source, sides, Comparison::Equal)?.is_true();
                (Term::any([equal, both_null]), matches!(source, Expr::IsDistinctFrom(..)))
            }
            Expr::Between { expr, negated, low, high } => {
                let subject = self.term(expr)?;
                let ends = [
                    self.against(source, &subject, Comparison::AtLeast, low)?,
                    self.against(source, &subject, Comparison::AtMost, high)?,
                ];
                (Term::all(ends), *negated)
            }
            Expr::In { expr, target: InTarget::List(list), negated, global: false } => {
                let subject = self.term(expr)?;
                let tests =
                    list.iter().map(|item| self.against(source, &subject, Comparison::Equal, item));
                (Term::any(tests.collect::<Result<Vec<_>, _>>()?), *negated)
            }
            Expr::In { expr, target: InTarget::Subquery(query), negated, global: false } => {
                (self.any_row(source, expr, Comparison::Equal, query)?, *negated)
            }
            Expr::AnyOp { left, compare_op, right, is_some: _ }
            | Expr::AllOp { left, compare_op, right }
                if let (Some(comparison), Expr::Subquery(query)) =
                    (comparison(compare_op), &**right) =>
            {
                // All rows pass if no row fails.
                let is_all = matches!(source, Expr::AllOp { .. });
                (
                    self.any_row(
                        source,
                        left,
                        if is_all { comparison.negated() } else { comparison },
                        query,
                    )?,
                    is_all,
                )
            }
            Expr::Exists { subquery, negated } => (self.exists(subquery)?, *negated),
            Expr::Like { negated, any: false, expr, pattern, escape_char }
            | Expr::ILike { negated, any: false, expr, pattern, escape_char } => {
                let name = if matches!(source, Expr::Like { .. }) {
                    "like_escape"
                } else {
                    "ilike_escape"
                };
                let arguments =
                    Vec::from_iter([&**expr, pattern].into_iter().chain(escape_char.as_deref()));
                (self.function(source, name, &arguments)?, *negated)
            }
            _ => return self.worded_call(source),
        };
        Ok(if negated { !term } else { term })
    }

    /// The functions that have a syntax of their own.
    fn worded_call(&mut self, source: &'a Expr) -> Result<Term, Error> {
        const PLAIN: CeilFloorKind = CeilFloorKind::DateTimeField(DateTimeField::NoDateTime);
        let (name, arguments): (_, Vec<&Expr>) = match source {
            Expr::Extract { field, syntax: _, expr } => {
                let time = self.expecting(expr, &Type::Timestamp)?;
                let name = if let DateTimeField::Custom(name) = field {
                    name.value.clone()
                } else {
                    field.to_string()
                };
                let term =
                    dates::part(&name, &time).map_err(|fault| Error::misused(source, fault))?;
                return self.charge(term.expr.size()).map(|()| term);
            }
            Expr::Floor { expr, field } if *field == PLAIN => ("floor", vec![expr]),
            Expr::Ceil { expr, field } if *field == PLAIN => ("ceil", vec![expr]),
            Expr::Substring {
                expr,
                substring_from: None,
                substring_for: Some(length),
                special: _,
                shorthand: _,
            } => ("left", vec![expr, length]),
            Expr::Substring { expr, substring_from, substring_for, special: _, shorthand: _ } => (
                "substring",
                [&**expr]
                    .into_iter()
                    .chain(substring_from.as_deref())
                    .chain(substring_for.as_deref())
                    .collect(),
            ),
            Expr::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    None | Some(TrimWhereField::Both) => "trim",
                    Some(TrimWhereField::Leading) => "ltrim",
                    Some(TrimWhereField::Trailing) => "rtrim",
                };
                (
                    name,
                    [&**expr]
                        .into_iter()
                        .chain(trim_what.as_deref())
                        .chain(trim_characters.iter().flatten())
                        .collect(),
                )
            }
            _ => return Err(Error::not_served(kind(source), source)),
        };
        self.function(source, name, &arguments)
    }

    fn against(
        &mut self,
        source: &Expr,
        subject: &Term,
        comparison: Comparison,
        other: &'a Expr,
    ) -> Result<Term, Error> {
        let sides = [self.copy(subject)?, self.term(other)?];
        self.compare(source, sides, comparison)
    }

    pub(super) fn compare(
        &self,
        source: &Expr,
        mut sides: [Term; 2],
        comparison: Comparison,
    ) -> Result<Term, Error> {
        self.unify(source, &mut sides)?;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if let Some(Type::Text(column)) =
            sides.iter().map(|side| &side.kind).max().filter(|_| !is_equality)
        {
            return Err(Error::at(
                source.span().start,
                hs_query::Error::HiddenOrder(column.to_string()),
            ));
        }
        let [left, right] = sides;
        Ok(left.compared(comparison, right))
    }

    /// Refuses terms of different types. Text in quotes takes the type of the others.
    pub(super) fn unify(&self, source: &Expr, terms: &mut [Term]) -> Result<(), Error> {
        let kinds = terms.iter().filter(|term| term.text().is_none()).map(|term| term.kind.clone());
        let Some(kind) = kinds.max().filter(|kind| *kind != Type::Null) else { return Ok(()) };
        for term in terms {
            *term = self.beside(source, std::mem::replace(term, Value::Null.into()), &kind)?;
            if !term.kind.is_like(&kind) {
                let (one, other) = (kind.noun(), term.kind.noun());
                return Err(Error::at(
                    source.span().start,
                    crate::Cause::Mixed { part: source.to_string(), one, other },
                ));
            }
        }
        Ok(())
    }

    fn case(
        &mut self,
        source: &Expr,
        operand: Option<&'a Expr>,
        branches: &'a [CaseWhen],
        otherwise: Option<&'a Expr>,
    ) -> Result<Term, Error> {
        let subject = operand.map(|it| self.term(it)).transpose()?;
        let (mut tests, mut values) = (Vec::new(), Vec::new());
        for CaseWhen { condition, result } in branches {
            tests.push(match &subject {
                Some(subject) => self.against(source, subject, Comparison::Equal, condition)?,
                None => self.condition(condition)?,
            });
            values.push(self.term(result)?);
        }
        values.push(otherwise.map_or(Ok(Term::null()), |it| self.term(it))?);
        self.unify(source, &mut values)?;
        let otherwise = values.remove(tests.len());
        Ok(Term::case(tests.into_iter().zip(values), otherwise))
    }
}

/// What to call an expression that is not served.
fn kind(expr: &Expr) -> &'static str {
    match expr {
        Expr::SimilarTo { .. } | Expr::RLike { .. } => "a regular expression (write LIKE)",
        Expr::Cast { .. } | Expr::Convert { .. } => "this kind of cast (write CAST)",
        Expr::Interval(_) => "an interval that is not added to a date",
        Expr::Rollup(_) | Expr::Cube(_) | Expr::GroupingSets(_) => {
            "a set of groupings (write one statement for each)"
        }
        Expr::Tuple(_) => "a row of values (compare each column, or write EXISTS)",
        _ => "this kind of expression",
    }
}
