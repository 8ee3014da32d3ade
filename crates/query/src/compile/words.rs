//! Parts of a query as text, to say what a proof reveals. They have compiled already.

use hs_text::safe;
use num_traits::{One, Signed};

use crate::{Comparison, Expression, Predicate, Schema, Value};

pub(super) fn column(schema: &Schema, index: usize) -> String {
    safe(&schema.columns()[index].name)
}

/// " where …", or nothing.
pub(super) fn filter(schema: &Schema, filter: Option<&Predicate>) -> String {
    filter.map_or(String::new(), |filter| format!(" where {}", predicate(schema, filter)))
}

pub(super) fn expression(schema: &Schema, of: &Expression) -> String {
    match of {
        Expression::Null => "NULL".into(),
        Expression::Constant(number) => Value::Number(number.clone()).to_string(),
        Expression::Column(index) => column(schema, *index),
        Expression::Sum(parts) => {
            let parts: Vec<_> = parts.iter().map(|part| expression(schema, part)).collect();
            let joined = parts.into_iter().reduce(|sum, part| match part.strip_prefix('-') {
                Some(subtracted) => sum + " - " + subtracted,
                None => sum + " + " + &part,
            });
            format!("({})", joined.as_deref().unwrap_or("0"))
        }
        Expression::Product(factors) => match &factors[..] {
            [] => "1".into(),
            [Expression::Constant(sign), other] if sign.is_negative() && sign.abs().is_one() => {
                format!("-{}", expression(schema, other))
            }
            _ => factors.iter().map(|x| expression(schema, x)).collect::<Vec<_>>().join(" * "),
        },
        Expression::Case(branches, otherwise) => {
            let branch = |(test, value): &(Predicate, Expression)| {
                format!(" WHEN {} THEN {}", predicate(schema, test), expression(schema, value))
            };
            let branches: String = branches.iter().map(branch).collect();
            format!("CASE{branches} ELSE {} END", expression(schema, otherwise))
        }
    }
}

fn predicate(schema: &Schema, of: &Predicate) -> String {
    let joined = |parts: &[Predicate], word: &str, if_none: &str| {
        let parts: Vec<_> = parts.iter().map(|part| predicate(schema, part)).collect();
        if parts.is_empty() { if_none.into() } else { format!("({})", parts.join(word)) }
    };
    match of {
        Predicate::Compare(index, comparison, constant) => {
            let sign = match comparison {
                Comparison::Equal => "=",
                Comparison::NotEqual => "<>",
                Comparison::Less => "<",
                Comparison::AtMost => "<=",
                Comparison::Greater => ">",
                Comparison::AtLeast => ">=",
            };
            let constant = match constant {
                Value::Null | Value::Number(_) => constant.to_string(),
                _ => format!("'{}'", safe(&constant.to_string()).replace('\'', "''")),
            };
            format!("{} {sign} {constant}", column(schema, *index))
        }
        Predicate::IsNull(index) => format!("{} IS NULL", column(schema, *index)),
        Predicate::Not(inner) => format!("NOT {}", predicate(schema, inner)),
        Predicate::All(parts) => joined(parts, " AND ", "TRUE"),
        Predicate::Any(parts) => joined(parts, " OR ", "FALSE"),
    }
}
