//! A bound statement as the [`Select`] that version 1 made of it.

use super::split::TOO_NEW;
use crate::{
    Aggregate, Error, Expression, Formula, Function, Predicate, Select, Value,
    relation::{self, Block, Expr, Item, Measure, Op, Origin, Request},
};

/// Refuses a statement that version 1 did not serve. The caller sets the context.
pub fn select_of(request: &Request) -> Result<Select, Error> {
    convert(request).ok_or(TOO_NEW)
}

fn convert(request: &Request) -> Option<Select> {
    let Block { from, filter, grouping, outputs } = &request.block;
    let ([Item { origin: Origin::Table(0), .. }], Some(grouping)) = (&from[..], grouping) else {
        return None;
    };
    let formula = |expr: &Expr| formula(expr, grouping.keys.len());
    let sort_key = |(key, direction): &(Expr, _)| Some((formula(key)?, *direction));
    Some(Select {
        filter: optional(filter, predicate)?,
        group_by: each(&grouping.keys, column)?,
        aggregates: grouping.aggregates.iter().map(aggregate).collect::<Option<_>>()?,
        outputs: each(outputs, formula)?,
        having: optional(&grouping.having, formula)?,
        order_by: request.order_by.iter().map(sort_key).collect::<Option<_>>()?,
        offset: request.offset,
        limit: request.limit,
        context: vec![],
    })
}

fn each<T>(parts: &[Expr], convert: impl Fn(&Expr) -> Option<T>) -> Option<Vec<T>> {
    parts.iter().map(convert).collect()
}

fn optional<T>(part: &Option<Expr>, convert: impl Fn(&Expr) -> Option<T>) -> Option<Option<T>> {
    part.as_ref().map_or(Some(None), |part| convert(part).map(Some))
}

fn column(expr: &Expr) -> Option<usize> {
    if let Expr::Column(_, column) = expr { Some(*column) } else { None }
}

fn predicate(expr: &Expr) -> Option<Predicate> {
    let truth = |truth| if truth { Predicate::All(vec![]) } else { Predicate::Any(vec![]) };
    let Expr::Apply(op, parts) = expr else {
        return if let Expr::Constant(Value::Bool(it)) = expr { Some(truth(*it)) } else { None };
    };
    Some(match (op, &parts[..]) {
        (Op::Not, [inner]) => Predicate::Not(predicate(inner)?.into()),
        (Op::All, _) => Predicate::All(each(parts, predicate)?),
        (Op::Any, _) => Predicate::Any(each(parts, predicate)?),
        (Op::IsNull, [inner]) => Predicate::IsNull(column(inner)?),
        (Op::Compare(comparison), [Expr::Constant(left), Expr::Constant(right)]) => {
            truth(comparison.holds(left.compare(right)?))
        }
        (Op::Compare(comparison), [left, Expr::Constant(right)]) => {
            Predicate::Compare(column(left)?, *comparison, right.clone())
        }
        (Op::Compare(comparison), [Expr::Constant(left), right]) => {
            Predicate::Compare(column(right)?, comparison.mirrored(), left.clone())
        }
        _ => return None,
    })
}

fn expression(expr: &Expr) -> Option<Expression> {
    Some(match expr {
        Expr::Constant(Value::Null) => Expression::Null,
        Expr::Constant(Value::Number(number)) => Expression::Constant(number.clone()),
        Expr::Column(_, column) => Expression::Column(*column),
        Expr::Apply(Op::Sum, parts) => Expression::Sum(each(parts, expression)?),
        Expr::Apply(Op::Product, parts) => Expression::Product(each(parts, expression)?),
        Expr::Apply(Op::Case, parts) => {
            let (branches, [otherwise]) = parts.as_chunks() else { return None };
            let branch = |[test, value]: &[Expr; 2]| Some((predicate(test)?, expression(value)?));
            let branches = branches.iter().map(branch).collect::<Option<_>>()?;
            Expression::Case(branches, expression(otherwise)?.into())
        }
        _ => return None,
    })
}

fn aggregate(aggregate: &relation::Aggregate) -> Option<Aggregate> {
    let function = match (&aggregate.measure, &aggregate.arguments[..]) {
        _ if aggregate.distinct => return None,
        (Measure::CountRows, []) => Function::CountRows,
        (Measure::Of(statistic), [x]) => Function::Of(*statistic, expression(x)?),
        (Measure::OfPairs(statistic), [y, x]) => {
            Function::OfPairs(*statistic, expression(y)?, expression(x)?)
        }
        (Measure::Quantile(share), [x]) => Function::Quantile(column(x)?, share.clone()),
        (Measure::Median, [x]) => Function::Median(column(x)?),
        _ => return None,
    };
    Some(Aggregate { function, filter: optional(&aggregate.filter, predicate)? })
}

fn formula(expr: &Expr, keys: usize) -> Option<Formula> {
    let (op, parts) = match expr {
        Expr::Constant(value) => return Some(Formula::Constant(value.clone())),
        Expr::Column(_, key) if *key < keys => return Some(Formula::Key(*key)),
        Expr::Column(_, index) => return Some(Formula::Aggregate(index - keys)),
        Expr::Subquery(_) => return None,
        Expr::Apply(op, parts) => (op, each(parts, |part| formula(part, keys))?),
    };
    let part = |index: usize| parts.get(index).cloned().map(Box::new);
    Some(match op {
        Op::Sum => Formula::Sum(parts),
        Op::Product => Formula::Product(parts),
        Op::All => Formula::All(parts),
        Op::Any => Formula::Any(parts),
        Op::Reciprocal => Formula::Reciprocal(part(0)?),
        Op::IsNull => Formula::IsNull(part(0)?),
        Op::Not => Formula::Not(part(0)?),
        Op::Compare(comparison) => Formula::Compare(part(0)?, *comparison, part(1)?),
        _ => return None,
    })
}
