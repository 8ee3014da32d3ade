//! `CAST`, and text in quotes that stands for another type.

use hs_query::{BigRational, Comparison, Value};
use sqlparser::ast::{DataType, ExactNumberInfo, Expr, TimezoneInfo};

use super::Binder;
use crate::{
    Error, constant,
    functions::{dates, round},
    term::{Term, Type},
    tokens::is_listed,
};

impl Binder<'_> {
    /// `term`, as a value of the type `kind` if it is text in quotes.
    pub(super) fn beside(&self, source: &Expr, term: Term, kind: &Type) -> Result<Term, Error> {
        let Some(text) = term.text() else { return Ok(term) };
        let misfit = |fault| Error::misused(source, fault);
        Ok(Term::from(match kind {
            Type::Null | Type::Label | Type::Text(_) => return Ok(term),
            Type::Date | Type::Timestamp => {
                constant::moment(source, text, *kind == Type::Timestamp)?
            }
            Type::Truth if is_listed(text, "true t yes y 1") => Value::Bool(true),
            Type::Truth if is_listed(text, "false f no n 0") => Value::Bool(false),
            Type::Truth => return Err(misfit("has text in quotes that is not true or false")),
            Type::Integer | Type::Decimal | Type::Float => {
                let number = constant::number(source, text.trim());
                Value::Number(
                    number.map_err(|_| misfit("has text in quotes that is not a number"))?,
                )
            }
        }))
    }

    pub(super) fn cast(&mut self, source: &Expr, term: Term, to: &DataType) -> Result<Term, Error> {
        use DataType as To;
        let (kind, places) = match to {
            To::TinyInt(None)
            | To::SmallInt(None)
            | To::Int(None)
            | To::Integer(None)
            | To::BigInt(None)
            | To::HugeInt
            | To::Int2(None)
            | To::Int4(None)
            | To::Int8(None)
            | To::Int16
            | To::Int32
            | To::Int64 => (Type::Integer, 0),
            To::Decimal(size) | To::Numeric(size) | To::Dec(size) => match size {
                ExactNumberInfo::None => (Type::Decimal, 3),
                ExactNumberInfo::Precision(_) => (Type::Decimal, 0),
                ExactNumberInfo::PrecisionAndScale(_, places) => (Type::Decimal, *places),
            },
            To::Double(_)
            | To::DoublePrecision
            | To::Float(_)
            | To::Float4
            | To::Float8
            | To::Real => (Type::Float, 0),
            To::Bool | To::Boolean => (Type::Truth, 0),
            To::Date => (Type::Date, 0),
            To::Timestamp(None, TimezoneInfo::None | TimezoneInfo::WithoutTimeZone)
            | To::Datetime(None) => (Type::Timestamp, 0),
            To::Varchar(_) | To::Text | To::String(None) | To::Char(_) => (Type::Label, 0),
            _ => return Err(Error::not_served("a cast to this type", source)),
        };
        let term = self.beside(source, term, &kind)?;
        let term = if term.kind == Type::Truth && kind.is_like(&Type::Integer) {
            term.counted()
        } else {
            term
        };
        let rounded =
            |term: &Term| round(term, places).map_err(|fault| Error::misused(source, fault));
        let cast = match (&term.kind, &kind) {
            (Type::Null, _) | (Type::Text(_), Type::Label) => return Ok(term),
            (Type::Float, Type::Integer) => {
                // Only here does DuckDB round a tie to the even side.
                let (nearest, half) = (
                    rounded(&term)?,
                    Term::from(Value::Number(BigRational::new(1.into(), 2.into()))),
                );
                let is_tie =
                    Term::any([half.clone(), -half].map(|it| (nearest.clone() - &term).equals(it)));
                Term::case([(is_tie, rounded(&(term.clone() / 2))? * 2)], nearest)
            }
            (Type::Decimal | Type::Float, Type::Integer | Type::Decimal)
                if term.integer().is_none() =>
            {
                rounded(&term)?
            }
            (Type::Integer | Type::Decimal | Type::Float, Type::Truth) => {
                term.compared(Comparison::NotEqual, 0)
            }
            (Type::Timestamp, Type::Date) => dates::day_of(&term),
            (Type::Date, Type::Timestamp) => dates::as_timestamp(&term),
            (own, _) if own.is_like(&kind) => term,
            _ => {
                return Err(Error::not_served(
                    "a cast between a column of text, numbers or dates and another of those",
                    source,
                ));
            }
        };
        self.charge(cast.expr.size()).map(|()| cast.typed(kind))
    }
}
