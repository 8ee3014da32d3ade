//! What the verifier computes from a proved group: outputs, `HAVING` and the keys of `ORDER BY`.

use std::cmp::Ordering;

use hs_query::{Comparison, Number, Row, Value};
use serde::Serialize;

/// An expression in a group's keys, aggregates and claims, whose types have been checked.
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Output {
    Constant(Value),
    Key(usize),
    Aggregate(usize),
    Claim(usize),
    Sum(Vec<Output>),
    Product(Vec<Output>),
    Reciprocal(Box<Output>),
    Compare(Box<Output>, Comparison, Box<Output>),
    IsNull(Box<Output>),
    Not(Box<Output>),
    All(Vec<Output>),
    Any(Vec<Output>),
}

/// The value of an [`Output`].
#[derive(Clone, Debug)]
pub(crate) enum Datum {
    Null,
    Truth(bool),
    Number(Number),
    /// A label or a date.
    Other(Value),
}

impl Output {
    /// The expressions that it is made of.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Key(_) | Self::Aggregate(_) | Self::Claim(_) => Vec::new(),
            Self::Sum(all) | Self::Product(all) | Self::All(all) | Self::Any(all) => {
                all.iter().collect()
            }
            Self::Reciprocal(inner) | Self::IsNull(inner) | Self::Not(inner) => vec![inner],
            Self::Compare(left, _, right) => vec![left, right],
        }
    }

    /// The number of expressions in it.
    pub fn size(&self) -> usize {
        1 + self.parts().into_iter().map(Self::size).sum::<usize>()
    }

    pub fn evaluate(&self, row: &Row) -> Datum {
        let number = |output: &Self| match output.evaluate(row) {
            Datum::Number(number) => Some(number),
            _ => None,
        };
        let fold = |parts: &[Self], step: fn(&Number, &Number) -> Number| {
            let total = parts.iter().map(number).reduce(|a, b| Some(step(&a?, &b?)));
            total.flatten().map_or(Datum::Null, Datum::Number)
        };
        // `decisive` in any part settles it. Otherwise NULL in any part makes it NULL.
        let connect = |parts: &[Self], decisive: bool| {
            let truths: Vec<_> = parts.iter().map(|part| part.truth(row)).collect();
            match truths.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!truths.contains(&None)).then_some(!decisive),
            }
        };
        let truth = match self {
            Self::Constant(value) => return value.into(),
            Self::Key(index) => return (&row.key[*index]).into(),
            Self::Aggregate(index) => return (&row.aggregates[*index]).into(),
            Self::Sum(parts) => return fold(parts, |a, b| a + b),
            Self::Product(parts) => return fold(parts, |a, b| a * b),
            Self::Reciprocal(inner) => {
                return number(inner)
                    .and_then(|n| n.reciprocal())
                    .map_or(Datum::Null, Datum::Number);
            }
            Self::Claim(index) => row.claims[*index],
            Self::Compare(left, comparison, right) => left
                .evaluate(row)
                .compare(&right.evaluate(row))
                .map(|order| comparison.holds(order)),
            Self::IsNull(inner) => Some(matches!(inner.evaluate(row), Datum::Null)),
            Self::Not(inner) => inner.truth(row).map(|truth| !truth),
            Self::All(parts) => connect(parts, false),
            Self::Any(parts) => connect(parts, true),
        };
        truth.map_or(Datum::Null, Datum::Truth)
    }

    pub fn truth(&self, row: &Row) -> Option<bool> {
        if let Datum::Truth(truth) = self.evaluate(row) { Some(truth) } else { None }
    }
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            _ => value.number().map_or_else(|| Self::Other(value.clone()), Self::Number),
        }
    }
}

impl Datum {
    /// The order of two values of one type. There is none if either is NULL.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Truth(a), Self::Truth(b)) => Some(a.cmp(b)),
            (Self::Number(a), Self::Number(b)) => Some(a.cmp(b)),
            (Self::Other(a), Self::Other(b)) => a.compare(b),
            _ => None,
        }
    }
}
