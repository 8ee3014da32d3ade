//! The arguments of aggregates, as wires of the row circuit.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::filter::RowCircuit;
use crate::{
    Bounds, Error, Expression, Input, Kind, Predicate, Wire,
    circuit::{ONE, ZERO, small},
    error::nested,
};

/// A number on each row, which is `unit·wire` where it is not NULL.
#[derive(Clone, Debug)]
pub(super) struct RowValue {
    wire: Wire,
    pub unit: BigRational,
    /// Wires of 0 or 1. The number is NULL where any of them is 0.
    pub needs: BTreeSet<Wire>,
    /// Those of `needs` that take `wire` to 0 with them.
    vanishes: BTreeSet<Wire>,
}

impl RowValue {
    pub fn constant(value: &BigRational) -> Self {
        let (wire, unit) = if value.is_zero() { (ZERO, One::one()) } else { (ONE, value.clone()) };
        Self { wire, unit, needs: BTreeSet::new(), vanishes: BTreeSet::new() }
    }

    /// A number that is NULL just where `defined` is 0, and whose wire is 0 there.
    fn exact(wire: Wire, unit: BigRational, defined: Wire) -> Self {
        let needs: BTreeSet<_> = [defined].into_iter().filter(|&need| need != ONE).collect();
        Self { wire, unit, vanishes: needs.clone(), needs }
    }
}

impl RowCircuit {
    pub(super) fn value(&mut self, of: &Expression, depth: usize) -> Result<RowValue, Error> {
        let depth = nested(depth)?;
        match of {
            Expression::Null => Ok(RowValue::exact(ZERO, One::one(), ZERO)),
            Expression::Constant(value) => Ok(RowValue::constant(&small(value.clone())?)),
            Expression::Column(index) => self.column(*index),
            Expression::Sum(parts) => {
                let parts = parts.iter().map(|part| self.value(part, depth));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                let (wire, unit) = self.gates.combine(parts.iter().map(|x| (&x.unit, x.wire)))?;
                let needs: BTreeSet<_> = parts.iter().flat_map(|x| &x.needs).copied().collect();
                let mut vanishes = needs.clone();
                vanishes.retain(|need| parts.iter().all(|x| x.vanishes.contains(need)));
                Ok(RowValue { wire, unit, needs, vanishes })
            }
            Expression::Product(factors) => {
                factors.iter().try_fold(RowValue::constant(&One::one()), |product, factor| {
                    let factor = self.value(factor, depth)?;
                    self.times(&product, &factor)
                })
            }
            Expression::Case(branches, otherwise) => self.case(branches, otherwise, depth),
        }
    }

    pub(super) fn times(&mut self, left: &RowValue, right: &RowValue) -> Result<RowValue, Error> {
        Ok(RowValue {
            wire: self.gates.mul(left.wire, right.wire),
            unit: small(&left.unit * &right.unit)?,
            needs: &left.needs | &right.needs,
            vanishes: &left.vanishes | &right.vanishes,
        })
    }

    /// The wire of `value`, made 0 wherever one of `needs` is.
    pub(super) fn masked(&mut self, value: &RowValue, needs: &BTreeSet<Wire>) -> Wire {
        let mask = self.gates.product(needs.difference(&value.vanishes).copied());
        self.gates.mul(value.wire, mask)
    }

    fn column(&mut self, index: usize) -> Result<RowValue, Error> {
        let column = self.schema.column(index)?;
        let Kind::Number(scale) = column.kind else {
            return Err(Error::wrong_type(column, "arithmetic"));
        };
        let bounds = Bounds::new(column.min.min(0), column.max.max(0));
        let wire = self.gates.input(Input::Value(index), bounds);
        let unit = BigRational::new_raw(One::one(), BigInt::from(10).pow(scale));
        Ok(RowValue::exact(wire, unit, self.present(index)?))
    }

    /// Only the chosen branch can make a `CASE` NULL, so each is masked by its own needs.
    fn case(
        &mut self,
        branches: &[(Predicate, Expression)],
        otherwise: &Expression,
        depth: usize,
    ) -> Result<RowValue, Error> {
        let branches = branches.iter().map(|(test, value)| (Some(test), value));
        let (mut undecided, mut values, mut defined) = (ONE, Vec::new(), Vec::new());
        for (test, value) in branches.chain([(None, otherwise)]) {
            let (passes, value) = (self.passing(test)?, self.value(value, depth)?);
            let chosen = self.gates.mul(undecided, passes);
            let rest = self.gates.sub(undecided, chosen);
            undecided = self.gates.boolean(rest);

            let masked = self.masked(&value, &value.needs);
            values.push((value.unit, self.gates.mul(chosen, masked)));
            defined.push(self.gates.product(value.needs.into_iter().chain([chosen])));
        }
        let (wire, unit) = self.gates.combine(values.iter().map(|(unit, wire)| (unit, *wire)))?;
        let defined = self.gates.sum(defined);
        Ok(RowValue::exact(wire, unit, self.gates.boolean(defined)))
    }
}
