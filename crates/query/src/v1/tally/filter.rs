//! Tests of a row, as wires that are 1 where the test is true and 0 elsewhere.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{
    Bounds, Column, Comparison, Error, Input, Kind, Predicate, Schema, Value, Wire,
    circuit::{Builder, ONE, ZERO},
    compile::set::{CellSet, equal_to},
    error::nested,
    value::{DAY, MICROSECONDS},
};

/// A row circuit in the making. Its [`ONE`] is `live`, so every wire is 0 past the last row.
#[derive(Clone, Debug)]
pub(crate) struct RowCircuit {
    pub schema: Schema,
    pub gates: Builder<Input>,
}

/// A compiled test. One of a single column stays a set for as long as it can: two sets merge at
/// no cost, where two wires add their degrees.
enum Test {
    Cells(usize, CellSet),
    Wire(Wire),
}

impl RowCircuit {
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), gates: Builder::new(Input::Live, Bounds::new(0, 1)) }
    }

    /// 1 where `predicate` is true, or on every row if there is none.
    pub fn passing(&mut self, predicate: Option<&Predicate>) -> Result<Wire, Error> {
        let Some(predicate) = predicate else { return Ok(ONE) };
        let test = self.test(predicate, true, 0)?;
        self.wire(test)
    }

    /// 1 where `column` has a cell.
    pub fn present(&mut self, column: usize) -> Result<Wire, Error> {
        self.gates.present(&self.schema, column)
    }

    /// The rows on which `predicate` is `outcome`. `NOT` only flips the outcome asked for, so a
    /// missing cell fails both a comparison and its negation.
    fn test(&mut self, predicate: &Predicate, outcome: bool, depth: usize) -> Result<Test, Error> {
        let depth = nested(depth)?;
        match predicate {
            Predicate::Compare(index, comparison, constant) => {
                let column = self.schema.stepped(*index)?;
                Ok(Test::Cells(*index, comparing(column, *comparison, constant, outcome)?))
            }
            Predicate::IsNull(index) => {
                let column = self.schema.column(*index)?;
                let null = CellSet::new(vec![], true);
                Ok(Test::Cells(*index, if outcome { null } else { null.complement(column) }))
            }
            Predicate::Not(inner) => self.test(inner, !outcome, depth),
            Predicate::All(parts) | Predicate::Any(parts) => {
                let tests = parts.iter().map(|part| self.test(part, outcome, depth));
                let tests = tests.collect::<Result<_, _>>()?;
                self.join(tests, matches!(predicate, Predicate::All(_)) == outcome)
            }
        }
    }

    /// The rows that pass `every` test, or else those that pass any.
    fn join(&mut self, tests: Vec<Test>, every: bool) -> Result<Test, Error> {
        let (mut by_column, mut joined) = (BTreeMap::<usize, Vec<CellSet>>::new(), Vec::new());
        for test in tests {
            match test {
                Test::Cells(column, set) => by_column.entry(column).or_default().push(set),
                Test::Wire(_) => joined.push(test),
            }
        }
        for (index, sets) in by_column {
            let set = CellSet::joined(sets, every, self.schema.column(index)?);
            joined.push(Test::Cells(index, set));
        }
        if joined.len() == 1 {
            return Ok(joined.remove(0));
        }

        let mut result = if every { ONE } else { ZERO };
        for test in joined {
            let wire = self.wire(test)?;
            let both = self.gates.mul(result, wire);
            result = if every {
                both
            } else {
                let either = [(1.into(), result), (1.into(), wire), ((-1).into(), both)];
                let either = self.gates.linear(either);
                self.gates.boolean(either)
            };
        }
        Ok(Test::Wire(result))
    }

    fn wire(&mut self, test: Test) -> Result<Wire, Error> {
        match test {
            Test::Cells(column, set) => self.within(column, &set),
            Test::Wire(wire) => Ok(wire),
        }
    }

    /// 1 where a column's cell is in `set`.
    pub fn within(&mut self, index: usize, set: &CellSet) -> Result<Wire, Error> {
        self.gates.within(&self.schema, index, set)
    }
}

/// The cells of which the comparison with `constant` is `outcome`, and so is not NULL.
pub(crate) fn comparing(
    column: &Column,
    comparison: Comparison,
    constant: &Value,
    outcome: bool,
) -> Result<CellSet, Error> {
    let ratio =
        |numerator: BigInt, denominator: i64| BigRational::new(numerator, denominator.into());
    let in_cells = match (&column.kind, constant) {
        (_, Value::Null) => return Ok(CellSet::default()),
        (Kind::Number(scale), Value::Number(number)) => number * BigInt::from(10).pow(*scale),
        (Kind::Date, Value::Date(days)) => ratio((*days).into(), 1),
        (Kind::Date, Value::Timestamp(time)) => ratio((*time).into(), DAY * MICROSECONDS),
        (Kind::Timestamp, Value::Date(days)) => ratio(BigInt::from(*days) * DAY, 1),
        (Kind::Timestamp, Value::Timestamp(time)) => ratio((*time).into(), MICROSECONDS),
        (Kind::Category(labels), Value::Label(label)) => match labels.binary_search(label) {
            Ok(rank) => ratio(rank.into(), 1),
            // A label that the column lacks falls between two that it has.
            Err(next) => ratio(BigInt::from(2 * next) - 1, 2),
        },
        _ => return Err(Error::wrong_type(column, constant.noun())),
    };
    Ok(CellSet::comparing(column, equal_to(&in_cells), comparison, outcome))
}
