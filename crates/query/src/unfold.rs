//! A [`Select`] as the [`Request`] that it stands for.

use crate::{
    Error, Expression, Formula, Function, Predicate, Select, Value,
    error::{at_most, nested},
    limits,
    relation::{Aggregate, Block, Expr, Grouping, Item, Measure, Op, Origin, Request},
};

const TABLE: usize = 0;
const GROUPS: usize = 1;

struct Unfolder<'a> {
    select: &'a Select,
    outputs: Vec<Expr>,
    parts: usize,
}

impl Select {
    pub(crate) fn unfolded(&self) -> Result<Request, Error> {
        let mut unfolder = Unfolder { select: self, outputs: vec![], parts: 0 };
        for formula in self.shown() {
            let output = unfolder.formula(&formula, 0)?;
            unfolder.outputs.push(output);
        }
        let grouping = Grouping {
            id: GROUPS,
            keys: self.group_by.iter().map(|&key| column(key)).collect(),
            aggregates: self.aggregates.iter().map(aggregate).collect::<Result<_, _>>()?,
            having: self.having.as_ref().map(|test| unfolder.formula(test, 0)).transpose()?,
        };
        let sort_key = |(key, direction): &(_, _)| Ok((unfolder.formula(key, 0)?, *direction));
        let order_by = self.order_by.iter().map(sort_key).collect::<Result<_, Error>>()?;
        let block = Block {
            from: vec![Item { id: TABLE, origin: Origin::Table(0), left_on: None }],
            filter: self.filter.as_ref().map(|test| predicate(test, 0)).transpose()?,
            grouping: Some(grouping),
            outputs: unfolder.outputs,
        };
        Ok(Request { block, order_by, offset: self.offset, limit: self.limit })
    }
}

fn column(index: usize) -> Expr {
    Expr::Column(TABLE, index)
}

fn applied(op: Op, operands: impl IntoIterator<Item = Result<Expr, Error>>) -> Result<Expr, Error> {
    Ok(Expr::Apply(op, operands.into_iter().collect::<Result<_, _>>()?))
}

fn predicate(test: &Predicate, depth: usize) -> Result<Expr, Error> {
    let depth = nested(depth)?;
    let part = |part| predicate(part, depth);
    match test {
        Predicate::Compare(index, comparison, value) => {
            Ok(Op::Compare(*comparison).of([column(*index), Expr::Constant(value.clone())]))
        }
        Predicate::IsNull(index) => Ok(Op::IsNull.of([column(*index)])),
        Predicate::Not(inner) => applied(Op::Not, [part(inner)]),
        Predicate::All(parts) => applied(Op::All, parts.iter().map(part)),
        Predicate::Any(parts) => applied(Op::Any, parts.iter().map(part)),
    }
}

fn expression(number: &Expression, depth: usize) -> Result<Expr, Error> {
    let depth = nested(depth)?;
    let part = |part| expression(part, depth);
    match number {
        Expression::Null => Ok(Expr::Constant(Value::Null)),
        Expression::Constant(value) => Ok(Expr::Constant(Value::Number(value.clone()))),
        Expression::Column(index) => Ok(column(*index)),
        Expression::Sum(parts) => applied(Op::Sum, parts.iter().map(part)),
        Expression::Product(parts) => applied(Op::Product, parts.iter().map(part)),
        Expression::Case(branches, otherwise) => {
            let branches = branches.iter().flat_map(|it| [predicate(&it.0, depth), part(&it.1)]);
            applied(Op::Case, branches.chain([part(otherwise)]))
        }
    }
}

fn aggregate(aggregate: &crate::Aggregate) -> Result<Aggregate, Error> {
    let (measure, arguments) = match &aggregate.function {
        Function::CountRows => (Measure::CountRows, vec![]),
        Function::Of(statistic, x) => (Measure::Of(*statistic), vec![expression(x, 0)?]),
        Function::OfPairs(statistic, y, x) => {
            (Measure::OfPairs(*statistic), vec![expression(y, 0)?, expression(x, 0)?])
        }
        Function::Quantile(x, share) => (Measure::Quantile(share.clone()), vec![column(*x)]),
        Function::Median(x) => (Measure::Median, vec![column(*x)]),
    };
    let filter = aggregate.filter.as_ref().map(|test| predicate(test, 0)).transpose()?;
    Ok(Aggregate { measure, arguments, filter, distinct: false })
}

impl Unfolder<'_> {
    fn formula(&mut self, formula: &Formula, depth: usize) -> Result<Expr, Error> {
        let (depth, keys) = (nested(depth)?, self.select.group_by.len());
        let (op, parts): (_, Vec<&Formula>) = match formula {
            Formula::Constant(value) => return Ok(Expr::Constant(value.clone())),
            Formula::Key(key) if *key < keys => return Ok(Expr::Column(GROUPS, *key)),
            Formula::Aggregate(index) if *index < self.select.aggregates.len() => {
                return Ok(Expr::Column(GROUPS, keys + index));
            }
            Formula::Output(index) if let Some(output) = self.outputs.get(*index) => {
                nested(depth + output.depth())?;
                self.parts += output.size();
                at_most(self.parts, limits::PARTS, "parts of expressions")?;
                return Ok(output.clone());
            }
            Formula::Key(_) | Formula::Aggregate(_) | Formula::Output(_) => {
                let fault = "it names a key, an aggregate or an output that is not there";
                return Err(Error::BadFormula(fault));
            }
            Formula::Sum(parts) => (Op::Sum, parts.iter().collect()),
            Formula::Product(parts) => (Op::Product, parts.iter().collect()),
            Formula::All(parts) => (Op::All, parts.iter().collect()),
            Formula::Any(parts) => (Op::Any, parts.iter().collect()),
            Formula::Reciprocal(inner) => (Op::Reciprocal, vec![inner]),
            Formula::Round(inner, places) => (Op::Round(*places), vec![inner]),
            Formula::IsNull(inner) => (Op::IsNull, vec![inner]),
            Formula::Not(inner) => (Op::Not, vec![inner]),
            Formula::Compare(left, comparison, right) => {
                (Op::Compare(*comparison), vec![left, right])
            }
        };
        applied(op, parts.into_iter().map(|part| self.formula(part, depth)))
    }
}
