//! An expression with its type, and the operations out of which functions are written.

use std::{ops, rc::Rc};

use hs_query::{
    BigRational, Column, Comparison, Kind, Value,
    relation::{Expr, Op},
};
use num_traits::{ToPrimitive, Zero};

/// All numbers are exact. DuckDB's three types of them differ only in `//` and in casts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Null,
    Integer,
    Decimal,
    Float,
    Truth,
    Date,
    Timestamp,
    /// Public labels.
    Label,
    /// Hidden ones, of the column with this name.
    Text(Rc<str>),
}

impl Type {
    pub fn of(column: &Column) -> Self {
        match column.kind {
            Kind::Number(0) => Self::Integer,
            Kind::Number(_) => Self::Decimal,
            Kind::Category(_) => Self::Label,
            Kind::Text => Self::Text(column.name.as_str().into()),
            Kind::Boolean => Self::Truth,
            Kind::Date => Self::Date,
            Kind::Timestamp | Kind::FineTimestamp => Self::Timestamp,
        }
    }

    /// Types with one noun can be compared.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Integer | Self::Decimal | Self::Float => "numbers",
            Self::Truth => "truth values",
            Self::Date | Self::Timestamp => "dates",
            Self::Label | Self::Text(_) => "labels",
        }
    }

    /// Whether it is NULL, or can be compared with `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self::Null || self.noun() == other.noun()
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::Date | Self::Timestamp)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub expr: Expr,
    pub kind: Type,
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        let kind = match &value {
            Value::Null => Type::Null,
            Value::Bool(_) => Type::Truth,
            Value::Number(number) if number.is_integer() => Type::Integer,
            Value::Number(_) | Value::Root(_) => Type::Decimal,
            Value::Label(_) => Type::Label,
            Value::Date(_) => Type::Date,
            Value::Timestamp(_) => Type::Timestamp,
        };
        Self { expr: Expr::Constant(value), kind }
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Self {
        Value::Number(BigRational::from_integer(number.into())).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl Term {
    pub fn null() -> Self {
        Value::Null.into()
    }

    pub fn new(op: Op, operands: impl IntoIterator<Item = Self>, kind: Type) -> Self {
        Self { expr: op.of(operands.into_iter().map(|it| it.expr)), kind }
    }

    pub fn apply(self, op: Op, kind: Type) -> Self {
        Self::new(op, [self], kind)
    }

    pub fn typed(self, kind: Type) -> Self {
        Self { kind, ..self }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Expr::Constant(value) = &self.expr { Some(value) } else { None }
    }

    pub fn number(&self) -> Option<&BigRational> {
        if let Value::Number(number) = self.constant()? { Some(number) } else { None }
    }

    pub fn integer(&self) -> Option<i64> {
        self.number().filter(|it| it.is_integer())?.to_i64()
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Label(text) = self.constant()? { Some(text) } else { None }
    }

    /// The sum or the product of `parts`. It is a constant if all of them are, and not too long.
    pub fn arithmetic(op: Op, parts: Vec<Self>) -> Self {
        let kind = parts.iter().map(|part| part.kind.clone()).fold(Type::Integer, Type::max);
        let start = Some(BigRational::from_integer(i32::from(op == Op::Product).into()));
        let total = parts.iter().try_fold(start, |total, part| {
            let total = match part.constant()? {
                Value::Number(number) if op == Op::Sum => total.map(|it| it + number),
                Value::Number(number) => total.map(|it| it * number),
                _ => None,
            };
            let bits = total.as_ref().map_or(0, |it| it.numer().bits().max(it.denom().bits()));
            (bits <= hs_query::limits::BITS).then_some(total)
        });
        match total {
            Some(Some(number)) => Self { expr: Expr::Constant(Value::Number(number)), kind },
            Some(None) => Self::null(),
            None => Self::new(op, parts, kind),
        }
    }

    pub fn reciprocal(self) -> Self {
        match self.constant() {
            Some(Value::Number(number)) if !number.is_zero() => {
                Self::from(Value::Number(number.recip())).typed(Type::Float)
            }
            Some(_) => Self::null(),
            None => self.apply(Op::Reciprocal, Type::Float),
        }
    }

    pub fn compared(&self, comparison: Comparison, other: impl Into<Self>) -> Self {
        Self::new(Op::Compare(comparison), [self.clone(), other.into()], Type::Truth)
    }

    pub fn equals(&self, other: impl Into<Self>) -> Self {
        self.compared(Comparison::Equal, other)
    }

    pub fn is_null(&self) -> Self {
        self.clone().apply(Op::IsNull, Type::Truth)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Op::All, parts, Type::Truth)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Op::Any, parts, Type::Truth)
    }

    /// The value of the first test that is true, and otherwise the last.
    pub fn case(branches: impl IntoIterator<Item = (Self, Self)>, otherwise: Self) -> Self {
        let (mut kind, mut operands) = (otherwise.kind.clone(), Vec::new());
        for (test, value) in branches {
            kind = kind.max(value.kind.clone());
            operands.extend([test, value]);
        }
        Self::new(Op::Case, operands.into_iter().chain([otherwise]), kind)
    }

    /// `IS TRUE`, which is never NULL.
    pub fn is_true(&self) -> Self {
        Self::case([(self.clone(), Value::Bool(true).into())], Value::Bool(false).into())
    }

    /// 1 for true and 0 for false.
    pub fn counted(&self) -> Self {
        Self::case([(self.clone(), 1.into()), (!self.clone(), 0.into())], Self::null())
    }

    pub fn floor(self) -> Self {
        let kind = self.kind.clone();
        self.apply(Op::Floor, kind)
    }

    /// Over a positive constant, rounded down.
    pub fn per(self, divisor: i64) -> Self {
        (self / divisor).floor().typed(Type::Integer)
    }

    pub fn sign(&self) -> Self {
        let side = |comparison, sign: i64| (self.compared(comparison, 0), sign.into());
        Self::case(
            [side(Comparison::Less, -1), side(Comparison::Equal, 0), side(Comparison::AtLeast, 1)],
            Self::null(),
        )
    }

    /// Rounded toward zero.
    pub fn truncated(&self) -> Self {
        let side = Self::case([(self.compared(Comparison::Less, 0), (-1).into())], 1.into());
        (side.clone() * self).floor() * side
    }
}

impl<T: Into<Term>> ops::Add<T> for Term {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self::arithmetic(Op::Sum, vec![self, other.into()])
    }
}

impl<T: Into<Term>> ops::Sub<T> for Term {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self::arithmetic(Op::Sum, vec![self, -other.into()])
    }
}

impl<T: Into<Term>> ops::Mul<T> for Term {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self::arithmetic(Op::Product, vec![self, other.into()])
    }
}

impl<T: Into<Term>> ops::Div<T> for Term {
    type Output = Self;

    fn div(self, other: T) -> Self {
        Self::arithmetic(Op::Product, vec![self, other.into().reciprocal()])
    }
}

impl ops::Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self::arithmetic(Op::Product, vec![(-1).into(), self])
    }
}

impl ops::Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        self.apply(Op::Not, Type::Truth)
    }
}
