//! Tests of a row, as wires that are 1 where the test is true and 0 elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    nested,
    set::{CellSet, Runs, size},
};
use crate::{
    Bounds, Comparison, Digits, Error, Input, Kind, MISSING, Predicate, Schema, Value, Wire,
    circuit::{Builder, ONE, ZERO},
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
    /// The cells of hidden text that are among these labels, or else those that are not.
    Text {
        column: usize,
        labels: BTreeSet<String>,
        among: bool,
    },
    Wire(Wire),
}

/// The labels that one input tests. Each adds 1 to the degree of a proof's constraint on it.
const LABELS_AT_ONCE: usize = 4;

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
        if !self.schema.column(column)?.nullable {
            return Ok(ONE);
        }
        Ok(self.gates.input(Input::Present(column), Bounds::new(0, 1)))
    }

    /// 1 where `wire`, which is 0 or 1, is 0.
    pub fn not(&mut self, wire: Wire) -> Wire {
        let opposite = self.gates.sub(ONE, wire);
        self.gates.boolean(opposite)
    }

    /// The rows on which `predicate` is `outcome`. `NOT` only flips the outcome asked for, so a
    /// missing cell fails both a comparison and its negation.
    fn test(&mut self, predicate: &Predicate, outcome: bool, depth: usize) -> Result<Test, Error> {
        let depth = nested(depth)?;
        match predicate {
            Predicate::Compare(
                index,
                comparison @ (Comparison::Equal | Comparison::NotEqual),
                constant,
            ) if self.schema.column(*index)?.kind == Kind::Text => {
                let among = (*comparison == Comparison::Equal) == outcome;
                match constant {
                    Value::Null => Ok(Test::Wire(ZERO)),
                    Value::Label(label) => {
                        Ok(Test::Text { column: *index, labels: [label.clone()].into(), among })
                    }
                    _ => Err(Error::wrong_type(self.schema.column(*index)?, constant.noun())),
                }
            }
            Predicate::Compare(index, comparison, constant) => {
                let column = self.schema.stepped(*index)?;
                Ok(Test::Cells(*index, CellSet::comparing(column, *comparison, constant, outcome)?))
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
        let mut by_text = BTreeMap::<usize, BTreeSet<String>>::new();
        for test in tests {
            match test {
                // This is `IN` or `NOT IN`.
                Test::Text { column, labels, among } if among != every => {
                    by_text.entry(column).or_default().extend(labels);
                }
                Test::Cells(column, set) => by_column.entry(column).or_default().push(set),
                Test::Text { .. } | Test::Wire(_) => joined.push(test),
            }
        }
        let texts = by_text.into_iter();
        joined.extend(texts.map(|(column, labels)| Test::Text { column, labels, among: !every }));
        for (index, sets) in by_column {
            let column = self.schema.column(index)?;
            let set = match every {
                true => {
                    CellSet::union(sets.iter().map(|s| s.complement(column))).complement(column)
                }
                false => CellSet::union(sets),
            };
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
            Test::Text { column, labels, among } => {
                let input = |labels: &[String]| {
                    self.gates.input(Input::Among(column, labels.to_vec()), Bounds::new(0, 1))
                };
                let parts: Vec<_> =
                    Vec::from_iter(labels).chunks(LABELS_AT_ONCE).map(input).collect();
                let (inside, present) = (self.gates.sum(parts), self.present(column)?);
                let wire = if among { inside } else { self.gates.sub(present, inside) };
                Ok(self.gates.boolean(wire))
            }
            Test::Wire(wire) => Ok(wire),
        }
    }

    /// 1 where a column's cell is in `set`. Its degree is at most the column's digits.
    pub fn within(&mut self, index: usize, set: &CellSet) -> Result<Wire, Error> {
        let column = self.schema.column(index)?;
        let (values, missing) = (size(column), set.missing && column.nullable);
        if set.runs.is_empty() || set.runs == [(0, values)] {
            let present = self.present(index)?;
            return Ok(match (set.runs.is_empty(), missing) {
                (true, false) => ZERO,
                (true, true) => self.not(present),
                (false, false) => present,
                (false, true) => ONE,
            });
        }
        // No cell is above the range, so a run that ends with the range may go on for free.
        let digits = Digits::of(self.schema.stepped(index)?).count();
        let stretch = |end: u128| if end == values { 1 << (4 * digits) } else { end };
        let runs: Runs = set.runs.iter().map(|&(start, end)| (start, stretch(end))).collect();
        Ok(self.by_digits(index, digits - 1, &runs, missing))
    }

    /// 1 where the number that the digits from `position` down spell is in `runs`.
    ///
    /// Each value of the leading digit leaves a set for the lower ones. For `x ≥ 0x35` that gives
    /// `[x₁ ≥ 4] + [x₁ = 3]·[x₀ ≥ 5]`. At most one summand is 1.
    fn by_digits(&mut self, column: usize, position: u32, runs: &Runs, missing: bool) -> Wire {
        let unit = 1u128 << (4 * position);
        let everything = vec![(0, unit)];
        let mut digits_by_rest = BTreeMap::<Runs, u32>::new();
        if missing {
            digits_by_rest.insert(everything.clone(), 1 << MISSING);
        }
        for digit in 0..16 {
            let (low, high) = (digit * unit, (digit + 1) * unit);
            let inside = runs.iter().filter(|(start, end)| *start < high && low < *end);
            let rest: Runs =
                inside.map(|&(start, end)| (start.max(low) - low, end.min(high) - low)).collect();
            if !rest.is_empty() {
                *digits_by_rest.entry(rest).or_default() |= 1 << digit;
            }
        }

        let mut summands = Vec::new();
        for (rest, set) in digits_by_rest {
            let here = self.gates.input(Input::Digit { column, position, set }, Bounds::new(0, 1));
            let lower = match rest == everything {
                true => ONE,
                false => self.by_digits(column, position - 1, &rest, false),
            };
            summands.push(self.gates.mul(here, lower));
        }
        let sum = self.gates.sum(summands);
        self.gates.boolean(sum)
    }
}
