//! The parts of a query that were proved, and those that the verifier worked out.

use crate::{
    Aggregate, Comparison, Direction, Error, Formula, Function, Select, Value, error::nested,
};

pub(super) const TOO_NEW: Error =
    Error::BadFormula("no proof of format version 1 is about such a query");

/// One side of a [`Claim`].
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Side {
    Constant(Value),
    Aggregate(Box<Aggregate>),
    Sum(Vec<Side>),
    Product(Vec<Side>),
    Reciprocal(Box<Side>),
}

/// A comparison of which a proof shows only the outcome.
#[derive(Debug, PartialEq)]
pub(super) struct Claim(pub Side, pub Comparison, pub Side);

/// The way from the proved groups to the rows. In its formulas, `Key(k)` is entry `k` of a list
/// that has a group's keys and then the outcomes of its claims.
#[derive(Debug)]
pub(super) struct Finish {
    pub outputs: Vec<Formula>,
    pub having: Option<Formula>,
    pub order_by: Vec<(Formula, Direction)>,
    pub offset: u64,
    pub limit: Option<u64>,
}

struct Splitter<'a> {
    select: &'a Select,
    /// Those of the query's aggregates that are public, in the order in which they turn up.
    public: Vec<usize>,
    claims: Vec<Claim>,
}

/// The public aggregates, the claims, and the rest.
pub(super) fn split(select: &Select) -> Result<(Vec<Aggregate>, Vec<Claim>, Finish), Error> {
    let mut it = Splitter { select, public: vec![], claims: vec![] };
    let outputs =
        select.shown().iter().map(|output| it.selected(output)).collect::<Result<_, _>>()?;
    let having = select.having.as_ref().map(|test| it.computed(test, 0)).transpose()?;
    let sort_key = |(key, direction): &(_, _)| Ok((it.computed(key, 0)?, *direction));
    let order_by = select.order_by.iter().map(sort_key).collect::<Result<_, Error>>()?;
    let aggregates = it.public.iter().map(|&index| select.aggregates[index].clone()).collect();
    let finish = Finish { outputs, having, order_by, offset: select.offset, limit: select.limit };
    Ok((aggregates, it.claims, finish))
}

/// Where `item` stands in `list`, to which it is added if it is new.
fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Splitter<'_> {
    fn aggregate(&self, index: usize) -> Result<&Aggregate, Error> {
        self.select.aggregates.get(index).ok_or(TOO_NEW)
    }

    fn claimed(&mut self, claim: Claim) -> Formula {
        Formula::Key(self.select.group_by.len() + index_in(&mut self.claims, claim))
    }

    fn selected(&mut self, output: &Formula) -> Result<Formula, Error> {
        match output {
            Formula::Compare(left, comparison, right) => {
                let claim = self.claim(left, *comparison, right)?;
                Ok(self.claimed(claim))
            }
            _ => self.computed(output, 0),
        }
    }

    /// A formula whose aggregates are public.
    fn computed(&mut self, formula: &Formula, depth: usize) -> Result<Formula, Error> {
        let depth = nested(depth)?;
        // A claim among the outputs stays one when `HAVING` or `ORDER BY` repeats it.
        if let Formula::Compare(left, comparison, right) = formula
            && let Ok(claim) = self.claim(left, *comparison, right)
            && self.claims.contains(&claim)
        {
            return Ok(self.claimed(claim));
        }
        let mut part = |part: &Formula| self.computed(part, depth);
        Ok(match formula {
            Formula::Sum(all) => Formula::Sum(all.iter().map(part).collect::<Result<_, _>>()?),
            Formula::Product(all) => {
                Formula::Product(all.iter().map(part).collect::<Result<_, _>>()?)
            }
            Formula::All(all) => Formula::All(all.iter().map(part).collect::<Result<_, _>>()?),
            Formula::Any(all) => Formula::Any(all.iter().map(part).collect::<Result<_, _>>()?),
            Formula::Reciprocal(inner) => Formula::Reciprocal(part(inner)?.into()),
            Formula::IsNull(inner) => Formula::IsNull(part(inner)?.into()),
            Formula::Not(inner) => Formula::Not(part(inner)?.into()),
            Formula::Compare(left, comparison, right) => {
                Formula::Compare(part(left)?.into(), *comparison, part(right)?.into())
            }
            Formula::Aggregate(index) => {
                self.aggregate(*index)?;
                Formula::Aggregate(index_in(&mut self.public, *index))
            }
            Formula::Key(key) if *key < self.select.group_by.len() => formula.clone(),
            Formula::Constant(_) | Formula::Output(_) => formula.clone(),
            Formula::Key(_) | Formula::Round(..) => return Err(TOO_NEW),
        })
    }

    fn claim(
        &self,
        left: &Formula,
        comparison: Comparison,
        right: &Formula,
    ) -> Result<Claim, Error> {
        // A quantile against a constant stands on the left.
        if let (Formula::Constant(_), &Formula::Aggregate(index)) = (left, right)
            && let Function::Quantile(..) = self.aggregate(index)?.function
        {
            return self.claim(right, comparison.mirrored(), left);
        }
        Ok(Claim(self.side(left, 0)?, comparison, self.side(right, 0)?))
    }

    fn side(&self, formula: &Formula, depth: usize) -> Result<Side, Error> {
        let depth = nested(depth)?;
        let each =
            |all: &[Formula]| all.iter().map(|it| self.side(it, depth)).collect::<Result<_, _>>();
        Ok(match formula {
            Formula::Constant(value) => Side::Constant(value.clone()),
            Formula::Aggregate(index) => Side::Aggregate(self.aggregate(*index)?.clone().into()),
            Formula::Sum(parts) => Side::Sum(each(parts)?),
            Formula::Product(parts) => Side::Product(each(parts)?),
            Formula::Reciprocal(inner) => Side::Reciprocal(self.side(inner, depth)?.into()),
            _ => return Err(TOO_NEW),
        })
    }
}
