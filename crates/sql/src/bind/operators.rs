//! Operators between two operands. A run of one precedence is bound as one, since the parser leans
//! it to the left, as deep as it is long.

use hs_query::{Comparison, relation::Op};
use sqlparser::ast::{self, BinaryOperator as Sign, DataType, Expr, UnaryOperator};

use super::Binder;
use crate::{
    Error,
    functions::{
        self,
        dates::{Interval, date, days},
        text,
    },
    term::{Term, Type},
};

pub(super) fn comparison(sign: &Sign) -> Option<Comparison> {
    Some(match sign {
        Sign::Eq => Comparison::Equal,
        Sign::NotEq => Comparison::NotEqual,
        Sign::Lt => Comparison::Less,
        Sign::LtEq => Comparison::AtMost,
        Sign::Gt => Comparison::Greater,
        Sign::GtEq => Comparison::AtLeast,
        _ => return None,
    })
}

/// The operands of a run after its first, each with the operator before it.
type Links<'a> = Vec<(&'a Sign, &'a Expr)>;

impl<'a> Binder<'a> {
    pub(super) fn binary(
        &mut self,
        source: &'a Expr,
        left: &'a Expr,
        last: &Sign,
        right: &'a Expr,
    ) -> Result<Term, Error> {
        if let Some(comparison) = comparison(last) {
            let sides = [self.term(left)?, self.term(right)?];
            return self.compare(source, sides, comparison);
        }
        let family: &[Sign] = match last {
            Sign::Plus | Sign::Minus => &[Sign::Plus, Sign::Minus],
            Sign::Multiply | Sign::Divide | Sign::Modulo | Sign::DuckIntegerDivide => {
                &[Sign::Multiply, Sign::Divide, Sign::Modulo, Sign::DuckIntegerDivide]
            }
            Sign::And | Sign::Or | Sign::StringConcat => std::slice::from_ref(last),
            Sign::BitwiseXor | Sign::PGExp => {
                return Err(Error::not_served("^ (write pow(x, 2))", source));
            }
            _ => return Err(Error::not_served("this operator", source)),
        };
        let (mut first, mut links) = (source, Vec::new());
        while let Expr::BinaryOp { left, op, right } = first
            && family.contains(op)
        {
            links.push((op, &**right));
            first = left;
        }
        links.reverse();

        let operands = [first].into_iter().chain(links.iter().map(|link| link.1));
        match last {
            Sign::And | Sign::Or => {
                let parts = operands.map(|it| self.condition(it)).collect::<Result<Vec<_>, _>>()?;
                Ok(if *last == Sign::And { Term::all(parts) } else { Term::any(parts) })
            }
            Sign::StringConcat => {
                let mut parts =
                    operands.map(|it| self.public_text(it)).collect::<Result<Vec<_>, _>>()?;
                let first = parts.remove(0);
                parts
                    .into_iter()
                    .try_fold(first, text::joined)
                    .map_err(|fault| Error::misused(source, fault))
            }
            Sign::Plus | Sign::Minus => self.sum(source, first, links),
            _ => self.product(first, links),
        }
    }

    fn product(&mut self, first: &'a Expr, links: Links<'a>) -> Result<Term, Error> {
        let mut parts = vec![self.expecting(first, &Type::Integer)?];
        for (sign, operand) in links {
            let operand = self.expecting(operand, &Type::Integer)?;
            match sign {
                Sign::Multiply => parts.push(operand),
                Sign::Divide => parts.push(operand.reciprocal()),
                _ => {
                    let divided = if *sign == Sign::Modulo {
                        functions::remainder
                    } else {
                        functions::quotient
                    };
                    let term = divided(&collapsed(Op::Product, parts), &operand);
                    parts = vec![self.copy(&term)?];
                }
            }
        }
        Ok(collapsed(Op::Product, parts))
    }

    fn sum(
        &mut self,
        source: &Expr,
        mut first: &'a Expr,
        mut links: Links<'a>,
    ) -> Result<Term, Error> {
        if *links[0].0 == Sign::Plus && is_interval(first) {
            std::mem::swap(&mut first, &mut links[0].1);
        }
        let mut parts = vec![self.term(first)?];
        for (sign, operand) in links {
            let signed = |term: Term| if *sign == Sign::Minus { -term } else { term };
            if is_interval(operand) {
                let start = self.expect(first, collapsed(Op::Sum, parts), &Type::Timestamp)?;
                let end = self.interval(operand)?.times(&signed(1.into())).after(&start);
                parts = vec![self.copy(&end.map_err(|fault| Error::misused(source, fault))?)?];
                continue;
            }
            let term = self.term(operand)?;
            if !parts[0].kind.is_date() && !term.kind.is_date() {
                parts[0] = self.expect(
                    first,
                    std::mem::replace(&mut parts[0], Term::null()),
                    &Type::Integer,
                )?;
                parts.push(signed(self.expect(operand, term, &Type::Integer)?));
                continue;
            }
            let left = collapsed(Op::Sum, parts);
            let right = if left.kind == Type::Date {
                self.beside(operand, term, &Type::Date)?
            } else {
                term
            };
            parts = vec![match (&left.kind, sign, &right.kind) {
                (Type::Date, _, Type::Integer | Type::Null) => date(days(&left) + signed(right)),
                (Type::Integer, Sign::Plus, Type::Date) => date(days(&right) + left),
                (Type::Date, Sign::Minus, Type::Date) => days(&left) - days(&right),
                _ => {
                    let what = "this arithmetic on times (add an INTERVAL, or write date_diff('second', a, b))";
                    return Err(Error::not_served(what, source));
                }
            }];
        }
        Ok(collapsed(Op::Sum, parts))
    }

    fn interval(&mut self, source: &'a Expr) -> Result<Interval, Error> {
        let refuse = || {
            Error::not_served(
                "this form of interval (write INTERVAL 3 DAY or INTERVAL '1 year 2 months')",
                source,
            )
        };
        match source {
            Expr::Nested(inner) => self.interval(inner),
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                Ok(self.interval(expr)?.times(&(-1).into()))
            }
            Expr::BinaryOp { left, op: Sign::Multiply, right } => {
                let (interval, factor) =
                    if is_interval(left) { (left, right) } else { (right, left) };
                let factor = Some(self.term(factor)?)
                    .filter(|it| it.kind == Type::Integer)
                    .ok_or_else(refuse)?;
                Ok(self.nested(source, |it| it.interval(interval))?.times(&factor))
            }
            Expr::Cast {
                expr,
                data_type: DataType::Interval { fields: None, precision: None },
                ..
            } => self.term(expr)?.text().and_then(Interval::parse).ok_or_else(refuse),
            Expr::Interval(ast::Interval {
                value,
                leading_field,
                leading_precision: None,
                last_field: None,
                fractional_seconds_precision: None,
            }) => match leading_field {
                Some(unit) => {
                    Interval::of(self.expecting(value, &Type::Integer)?, &unit.to_string())
                }
                None => self.term(value)?.text().and_then(Interval::parse),
            }
            .ok_or_else(refuse),
            _ => Err(refuse()),
        }
    }
}

fn collapsed(op: Op, mut parts: Vec<Term>) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { Term::arithmetic(op, parts) }
}

fn is_interval(source: &Expr) -> bool {
    let mut pending = vec![source];
    while let Some(part) = pending.pop() {
        match part {
            Expr::Interval(_) | Expr::Cast { data_type: DataType::Interval { .. }, .. } => {
                return true;
            }
            Expr::Nested(expr) | Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                pending.push(expr)
            }
            Expr::BinaryOp { left, op: Sign::Multiply, right } => pending.extend([&**left, right]),
            _ => {}
        }
    }
    false
}
