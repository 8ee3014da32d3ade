//! What the verifier computes from the proved groups: outputs, `HAVING`, `ORDER BY` and `LIMIT`.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Answer, Group, Query, split::Finish, tally::Origin};
use crate::{
    Formula, Kind, Number, Value,
    compile::quotient::Quotient,
    value::{DAY, MICROSECONDS, ten_to},
};

/// One cell of a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// A number, which may be any arithmetic on square roots.
    Number(Number),
    /// Anything else.
    Other(Value),
}

const NULL: Datum = Datum::Other(Value::Null);

impl From<Value> for Datum {
    fn from(value: Value) -> Self {
        value.number().map_or(Self::Other(value), Self::Number)
    }
}

impl From<Option<bool>> for Datum {
    fn from(truth: Option<bool>) -> Self {
        Self::Other(truth.map_or(Value::Null, Value::Bool))
    }
}

impl Datum {
    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Some(a.cmp(b)),
            (Self::Other(a), Self::Other(b)) => a.compare(b),
            _ => None,
        }
    }
}

/// What a formula reads of one group.
struct Row {
    keys_and_claims: Vec<Datum>,
    aggregates: Vec<Datum>,
    outputs: Vec<Datum>,
}

impl Query {
    /// The rows of the result. It rejects an answer of the wrong shape, and **does not verify it**.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Datum>>, hs_core::Error> {
        let Finish { having, order_by, offset, limit, .. } = &self.finish;
        let mut rows: Vec<_> = self.groups(answer)?.iter().map(|group| self.row(group)).collect();
        rows.retain(|row| having.as_ref().is_none_or(|test| row.truth(test) == Some(true)));

        let keyed = |row: Row| (Vec::from_iter(order_by.iter().map(|key| row.value(&key.0))), row);
        let mut sorted: Vec<_> = rows.into_iter().map(keyed).collect();
        // The sort is stable, so ties stay in the order of the groups' keys.
        sorted.sort_by(|(a, _), (b, _)| {
            let pairs = order_by.iter().zip(a.iter().zip(b));
            let mut orders =
                pairs.map(|(key, (a, b))| key.1.order([*a == NULL, *b == NULL], a.compare(b)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });

        let count = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
        let kept = sorted.into_iter().skip(count(*offset)).take(limit.map_or(usize::MAX, count));
        Ok(kept.map(|(_, row)| row.outputs).collect())
    }

    fn row(&self, group: &Group) -> Row {
        let kind = |column: usize| &self.schema().columns()[column].kind;
        let ranked = |rank: usize| kind(self.tally.ranks[rank].column);
        // No value below reads a hidden sum, so 0 may stand in for it.
        let sums = self.known_sums(group).into_iter().map(|sum| sum.cloned().unwrap_or_default());
        let wires = self.tally.groups.circuit.on_sums(&sums.collect::<Vec<_>>());
        let (claims, zeros) = group.facts.split_at(self.facts.len() - self.null_tests.len());
        let is_zero = |guard: &usize| match self.null_tests.iter().position(|test| test == guard) {
            Some(test) => zeros[test] != Some(false),
            None => wires[*guard].is_zero(),
        };

        let value = |origin: &Origin| match origin {
            Origin::Sums(Quotient { unit, top, bottom, root, guards }) => {
                if guards.iter().any(is_zero) || wires[*bottom].is_zero() {
                    return Value::Null;
                }
                let (top, bottom) = (&wires[*top] * unit.numer(), &wires[*bottom] * unit.denom());
                let number = BigRational::new(top, bottom);
                if *root { Value::Root(number) } else { Value::Number(number) }
            }
            Origin::Rank(rank) => ranked(*rank).value(group.ranks[*rank]),
            Origin::Median(lower, upper) => match (group.ranks[*lower], group.ranks[*upper]) {
                (Some(a), Some(b)) => midway(ranked(*lower), a, b),
                _ => Value::Null,
            },
        };
        let keys = self
            .keys()
            .iter()
            .zip(&group.key)
            .map(|(&column, &cell)| kind(column).value(cell).into());
        let mut row = Row {
            keys_and_claims: keys.chain(claims.iter().map(|&claim| claim.into())).collect(),
            aggregates: self.tally.origins.iter().map(|origin| value(origin).into()).collect(),
            outputs: vec![],
        };
        for output in &self.finish.outputs {
            row.outputs.push(row.value(output));
        }
        row
    }
}

/// The median of cells whose two middle ones are these.
fn midway(kind: &Kind, lower: i64, upper: i64) -> Value {
    match kind {
        Kind::Number(scale) => {
            Value::Number(BigRational::new(BigInt::from(lower) + upper, ten_to(*scale) * 2))
        }
        Kind::Date => Value::Timestamp((lower + upper) * (DAY * MICROSECONDS / 2)),
        _ => Value::Timestamp((lower + upper) * (MICROSECONDS / 2)),
    }
}

impl Row {
    fn value(&self, formula: &Formula) -> Datum {
        let number = |part: &Formula| match self.value(part) {
            Datum::Number(number) => Some(number),
            Datum::Other(_) => None,
        };
        let fold = |parts: &[Formula], step: fn(&Number, &Number) -> Number| {
            let total = parts.iter().map(number).reduce(|a, b| Some(step(&a?, &b?)));
            total.flatten().map_or(NULL, Datum::Number)
        };
        // `decisive` in any part settles it. Otherwise NULL in any part makes it NULL.
        let connect = |parts: &[Formula], decisive: bool| {
            let truths: Vec<_> = parts.iter().map(|part| self.truth(part)).collect();
            match truths.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!truths.contains(&None)).then_some(!decisive),
            }
        };
        match formula {
            Formula::Constant(value) => value.clone().into(),
            Formula::Key(index) => self.keys_and_claims[*index].clone(),
            Formula::Aggregate(index) => self.aggregates[*index].clone(),
            Formula::Output(index) => self.outputs.get(*index).cloned().unwrap_or(NULL),
            Formula::Sum(parts) => fold(parts, |a, b| a + b),
            Formula::Product(parts) => fold(parts, |a, b| a * b),
            Formula::Reciprocal(inner) => {
                number(inner).and_then(|it| it.reciprocal()).map_or(NULL, Datum::Number)
            }
            Formula::Round(..) => unreachable!("it was refused"),
            Formula::Compare(left, comparison, right) => {
                let order = self.value(left).compare(&self.value(right));
                order.map(|order| comparison.holds(order)).into()
            }
            Formula::IsNull(inner) => Some(self.value(inner) == NULL).into(),
            Formula::Not(inner) => self.truth(inner).map(|truth| !truth).into(),
            Formula::All(parts) => connect(parts, false).into(),
            Formula::Any(parts) => connect(parts, true).into(),
        }
    }

    fn truth(&self, formula: &Formula) -> Option<bool> {
        if let Datum::Other(Value::Bool(truth)) = self.value(formula) { Some(truth) } else { None }
    }
}
