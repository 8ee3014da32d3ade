//! Functions of public labels. Both parties apply one to every label, which makes it a function of
//! a label's rank.

use std::collections::{BTreeMap, BTreeSet};

use hs_core::wire::Integer;
use num_bigint::BigInt;
use num_traits::One;

use super::{
    Compiler,
    quotient::Quantity,
    set::{CellSet, size},
    surd::Surd,
    value::Typed,
};
use crate::{
    Bounds, Error, Value, Wire,
    circuit::{ONE, ZERO},
    label_number,
    plan::{Rows, Side, Type},
    relation::LabelFunction,
};

/// A function of a signed column that changes its value no more often than this is a polynomial in
/// the column's digits. Any other is looked up.
const MOST_RUNS: usize = 64;

impl Compiler {
    pub(super) fn of_labels(
        &mut self,
        frame: usize,
        function: &LabelFunction,
        operand: Typed,
    ) -> Result<Typed, Error> {
        let labels = match &operand.kind {
            Type::Label(labels) if !labels.is_empty() => labels.clone(),
            Type::Label(_) | Type::Null => {
                return Ok(Typed { kind: Type::Null, number: Surd::null() });
            }
            Type::Text(column) => return Err(Error::HiddenText(column.clone())),
            _ => return Err(Error::BadFormula("it takes for text what is not")),
        };
        let mut known = self.mapped.iter();
        if let Some(known) = known.find(|it| (it.0, &it.1, &it.2) == (frame, function, &operand)) {
            return Ok(known.3.clone());
        }

        self.spend(labels.len())?;
        let values: Vec<_> = labels.iter().map(|label| function.of(label)).collect();
        let texts =
            values.iter().filter_map(|it| if let Value::Label(it) = it { Some(it) } else { None });
        let texts: Vec<_> = BTreeSet::from_iter(texts).into_iter().cloned().collect();
        let kind = match values[0] {
            Value::Label(_) => Type::Label(texts[..].into()),
            Value::Bool(_) => Type::Truth,
            _ => Type::Number,
        };
        let number = |value: &Value| match value {
            Value::Label(label) => Ok(texts.partition_point(|it| it < label).into()),
            Value::Bool(truth) => Ok(BigInt::from(*truth)),
            Value::Number(number) if number.is_integer() => Ok(number.to_integer()),
            _ => Err(Error::BadFormula(
                "a function of labels gives no label, truth value or integer",
            )),
        };
        let numbers = values.iter().map(number).collect::<Result<_, _>>()?;
        let value = self.by_rank(frame, &operand, numbers, kind)?;
        self.mapped.push((frame, function.clone(), operand, value.clone()));
        Ok(value)
    }

    /// The number of `value` as one of the type `kind`, which holds it.
    pub(super) fn converted(
        &mut self,
        frame: usize,
        value: Typed,
        kind: &Type,
    ) -> Result<Surd, Error> {
        let numbers = match (&value.kind, kind) {
            (Type::Label(own), Type::Label(all)) if own != all => {
                own.iter().map(|label| all.partition_point(|it| it < label).into()).collect()
            }
            (Type::Label(own), Type::Text(_)) => {
                self.plan.hashed.extend(own.iter().cloned());
                own.iter().map(|label| label_number(label)).collect()
            }
            _ => return Ok(value.number),
        };
        Ok(self.by_rank(frame, &value, numbers, kind.clone())?.number)
    }

    /// The one of `numbers` that stands at the rank of the label `value`.
    fn by_rank(
        &mut self,
        frame: usize,
        value: &Typed,
        numbers: Vec<BigInt>,
        kind: Type,
    ) -> Result<Typed, Error> {
        self.spend(numbers.len())?;
        let rank = self.exact(frame, value)?;
        let top = self.masked(frame, rank.top, &rank.needs);
        let top = match self.by_digits(frame, top, &rank.needs, &numbers)? {
            Some(wire) => wire,
            None => self.looked_up(frame, top, numbers),
        };
        Ok(Typed::new(kind, One::one(), top, &Vec::from_iter(rank.needs)))
    }

    /// The same with no advice, if that is cheap.
    fn by_digits(
        &mut self,
        frame: usize,
        rank: Wire,
        needs: &BTreeSet<Wire>,
        numbers: &[BigInt],
    ) -> Result<Option<Wire>, Error> {
        let Some(first) = numbers.first() else { return Ok(Some(ZERO)) };
        let step = numbers.get(1).map_or(BigInt::ZERO, |second| second - first);
        if numbers.windows(2).all(|pair| &pair[1] - &pair[0] == step) {
            return Ok(Some(self.gates(frame).linear([(first.clone(), ONE), (step, rank)])));
        }
        let Some((index, column, present)) = self.column_at(frame, rank) else { return Ok(None) };
        // The type may have labels past the column's last.
        let runs: Vec<_> =
            numbers[..numbers.len().min(size(column) as usize)].chunk_by(|a, b| a == b).collect();
        if !column.steps || runs.len() > MOST_RUNS || !(present == ONE || needs.contains(&present))
        {
            return Ok(None);
        }

        let (mut by_number, mut start) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for run in runs {
            by_number.entry(&run[0]).or_default().push((start, start + run.len() as u128));
            start += run.len() as u128;
        }
        by_number.remove(&BigInt::ZERO);
        let (schema, mut terms) = (self.plan.schemas[frame].clone(), Vec::new());
        let gates = self.gates(frame);
        for (number, runs) in by_number {
            terms.push((number.clone(), gates.within(&schema, index, &CellSet::new(runs, false))?));
        }
        let sum = gates.linear(terms);
        Ok(Some(gates.narrow(sum, &hull(numbers).or_zero())))
    }

    fn looked_up(&mut self, frame: usize, rank: Wire, numbers: Vec<BigInt>) -> Wire {
        let (bounds, size) = (hull(&numbers), numbers.len());
        let list = self.frame(Rows::Listed(numbers.into_iter().map(Integer).collect()), size);
        let (entry, by) = (self.gates(list).input(Quantity::Listed, bounds), self.row_number(list));
        let link = self.link(Side { frame, on: ONE, key: vec![rank] }, list, vec![by]);
        self.pulled(link, entry)
    }
}

fn hull(numbers: &[BigInt]) -> Bounds {
    let [lo, hi] =
        [numbers.iter().min(), numbers.iter().max()].map(|it| it.cloned().unwrap_or_default());
    Bounds { lo, hi }
}
