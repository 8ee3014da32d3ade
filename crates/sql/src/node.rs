//! Expressions in the few forms that are served, with chains flattened and constants worked out.

use std::rc::Rc;

use hs_query::{BigRational, Comparison, Value};
use num_traits::Zero;
use sqlparser::ast::{
    self, BinaryOperator as Op, CaseWhen, Expr, Ident, InTarget, Spanned, UnaryOperator,
};

use crate::{Error, constant, error::over_limit, limits, tokens::too_deep};

/// An expression, and the part of the query that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub source: &'a Expr,
    pub form: Rc<Form<'a>>,
}

#[derive(Debug)]
pub(crate) enum Form<'a> {
    Constant(Value),
    /// A column or an alias, perhaps after the table's name.
    Name(Option<&'a Ident>, &'a Ident),
    Call(&'a ast::Function),
    Sum(Vec<Node<'a>>),
    Product(Vec<Node<'a>>),
    Reciprocal(Node<'a>),
    Case(Vec<(Node<'a>, Node<'a>)>, Node<'a>),
    Compare(Node<'a>, Comparison, Node<'a>),
    IsNull(Node<'a>),
    Not(Node<'a>),
    All(Vec<Node<'a>>),
    Any(Vec<Node<'a>>),
}

impl<'a> Node<'a> {
    pub fn of(source: &'a Expr) -> Result<Self, Error> {
        Self::nested(source, 0)
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Form::Constant(value) = &*self.form { Some(value) } else { None }
    }

    fn new(source: &'a Expr, form: Form<'a>) -> Self {
        Self { source, form: Rc::new(form) }
    }

    fn nested(source: &'a Expr, depth: usize) -> Result<Self, Error> {
        // Between two brackets stand at most an OR and an AND, or a sum and a product.
        if depth > 2 * limits::NESTING {
            return Err(Error::at(source.span().start, too_deep()));
        }
        let part = |expr: &'a Expr| Self::nested(expr, depth + 1);
        let node = |form| Self::new(source, form);
        let negated_if = |negated, form| if negated { Form::Not(node(form)) } else { form };
        Ok(node(match source {
            Expr::Nested(inner) => return Self::nested(inner, depth),
            Expr::Identifier(name) => Form::Name(None, name),
            Expr::CompoundIdentifier(names) if names.len() == 2 => {
                Form::Name(Some(&names[0]), &names[1])
            }
            Expr::Value(literal) => match &literal.value {
                ast::Value::Boolean(truth) => Form::Constant(Value::Bool(*truth)),
                literal => Form::Constant(constant::literal(source, literal)?),
            },
            Expr::TypedString(typed) => Form::Constant(constant::typed(source, typed)?),
            Expr::Function(function) => Form::Call(function),
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => Form::Not(part(expr)?),
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                return part(expr)?.times(source, -1);
            }
            Expr::UnaryOp { op: UnaryOperator::Plus, expr } => return part(expr)?.times(source, 1),
            Expr::BinaryOp { left, op, right } => match comparison(op) {
                Some(comparison) => Form::Compare(part(left)?, comparison, part(right)?),
                None => return Self::chain(source, op, depth),
            },
            Expr::IsNull(expr) => Form::IsNull(part(expr)?),
            Expr::IsNotNull(expr) => negated_if(true, Form::IsNull(part(expr)?)),
            Expr::Between { expr, negated, low, high } => {
                let subject = part(expr)?;
                let low = Form::Compare(subject.clone(), Comparison::AtLeast, part(low)?);
                let high = Form::Compare(subject, Comparison::AtMost, part(high)?);
                negated_if(*negated, Form::All(vec![node(low), node(high)]))
            }
            Expr::In { expr, target: InTarget::List(list), negated, global: false } => {
                let subject = part(expr)?;
                let equal =
                    |item| Ok(node(Form::Compare(subject.clone(), Comparison::Equal, part(item)?)));
                negated_if(
                    *negated,
                    Form::Any(list.iter().map(equal).collect::<Result<_, Error>>()?),
                )
            }
            Expr::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                let subject = operand.as_deref().map(part).transpose()?;
                let mut branches = Vec::new();
                for CaseWhen { condition, result } in conditions {
                    let mut test = part(condition)?;
                    if let Some(subject) = subject.clone() {
                        test = node(Form::Compare(subject, Comparison::Equal, test));
                    }
                    branches.push((test, part(result)?));
                }
                let otherwise = else_result.as_deref().map(part).transpose()?;
                Form::Case(branches, otherwise.unwrap_or_else(|| node(Form::Constant(Value::Null))))
            }
            _ => return Err(Error::not_served(kind(source), source)),
        }))
    }

    /// A run of operators of one precedence. The parser leans it to the left, as deep as it is long.
    fn chain(source: &'a Expr, last: &Op, depth: usize) -> Result<Self, Error> {
        let family: &[Op] = match last {
            Op::Plus | Op::Minus => &[Op::Plus, Op::Minus],
            Op::Multiply | Op::Divide => &[Op::Multiply, Op::Divide],
            Op::And => &[Op::And],
            Op::Or => &[Op::Or],
            Op::BitwiseXor | Op::PGExp => return Err(Error::not_served(POWER, source)),
            _ => return Err(Error::not_served("this operator", source)),
        };
        let (mut first, mut links) = (source, Vec::new());
        while let Expr::BinaryOp { left, op, right } = first
            && family.contains(op)
        {
            links.push((op, &**right));
            first = left;
        }

        let mut parts = vec![Self::nested(first, depth + 1)?];
        for (op, operand) in links.into_iter().rev() {
            if let (Expr::Interval(by), Op::Plus | Op::Minus, [start]) =
                (operand, op, &mut parts[..])
            {
                let (sign, date) = (if *op == Op::Plus { 1 } else { -1 }, start.constant());
                let moved = constant::moved(source, date.unwrap_or(&Value::Null), sign, by)?;
                *start = Self::new(source, Form::Constant(moved));
                continue;
            }
            let part = Self::nested(operand, depth + 1)?;
            parts.push(match op {
                Op::Minus => part.times(operand, -1)?,
                Op::Divide => part.reciprocal(),
                _ => part,
            });
        }
        match last {
            Op::And => Ok(Self::new(source, Form::All(parts))),
            Op::Or => Ok(Self::new(source, Form::Any(parts))),
            _ if parts.len() == 1 => Ok(parts.remove(0)),
            _ => Self::arithmetic(source, parts, matches!(last, Op::Plus | Op::Minus)),
        }
    }

    fn times(self, source: &'a Expr, sign: i32) -> Result<Self, Error> {
        let sign = Form::Constant(Value::Number(BigRational::from_integer(sign.into())));
        Self::arithmetic(source, vec![Self::new(source, sign), self], false)
    }

    fn reciprocal(self) -> Self {
        let source = self.source;
        Self::new(
            source,
            match self.constant() {
                Some(Value::Number(number)) if !number.is_zero() => {
                    Form::Constant(Value::Number(number.recip()))
                }
                Some(Value::Number(_) | Value::Null) => Form::Constant(Value::Null),
                _ => Form::Reciprocal(self),
            },
        )
    }

    /// The sum of `parts`, or else their product: a constant, if all of them are.
    fn arithmetic(source: &'a Expr, parts: Vec<Self>, sum: bool) -> Result<Self, Error> {
        let mut total = Some(BigRational::from_integer(i32::from(!sum).into()));
        for part in &parts {
            total = match part.constant() {
                Some(Value::Number(number)) => {
                    total.map(|t| if sum { t + number } else { t * number })
                }
                Some(Value::Null) => None,
                _ => {
                    return Ok(Self::new(
                        source,
                        if sum { Form::Sum(parts) } else { Form::Product(parts) },
                    ));
                }
            };
            let most = hs_query::limits::BITS;
            if total.as_ref().is_some_and(|t| t.numer().bits().max(t.denom().bits()) > most) {
                return Err(Error::at(
                    source.span().start,
                    over_limit("bits in a number", most as usize),
                ));
            }
        }
        Ok(Self::new(source, Form::Constant(total.map_or(Value::Null, Value::Number))))
    }
}

pub(crate) const POWER: &str = "a power (write x * x)";

fn comparison(op: &Op) -> Option<Comparison> {
    Some(match op {
        Op::Eq => Comparison::Equal,
        Op::NotEq => Comparison::NotEqual,
        Op::Lt => Comparison::Less,
        Op::LtEq => Comparison::AtMost,
        Op::Gt => Comparison::Greater,
        Op::GtEq => Comparison::AtLeast,
        _ => return None,
    })
}

/// What to call an expression that is not served.
fn kind(expr: &Expr) -> &'static str {
    match expr {
        Expr::Subquery(_) | Expr::Exists { .. } => "a subquery",
        Expr::Like { .. } | Expr::ILike { .. } | Expr::SimilarTo { .. } | Expr::RLike { .. } => {
            "a pattern (list the labels with IN)"
        }
        Expr::Cast { .. } | Expr::Convert { .. } => "a cast",
        Expr::Interval(_) => "an interval that is not added to a constant date",
        Expr::Rollup(_) | Expr::Cube(_) | Expr::GroupingSets(_) => "a set of groupings",
        _ => "this kind of expression",
    }
}
