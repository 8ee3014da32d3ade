//! Conditions, as wires that are 1 where a condition has one outcome, and 0 elsewhere.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::{
    Compiler,
    common::joint,
    part::Part,
    quotient::{Quantity, Quotient, Sign},
    set::{CellSet, equal_to},
    surd::Surd,
    value::{MISUSED, Typed},
};
use crate::{
    Bounds, Comparison, Error, Field, Gate, Input, Kind, Wire,
    calendar::month_start,
    circuit::{ONE, ZERO},
    plan::{Type, whole},
    relation::{Expr, Op},
    value::{DAY, MICROSECONDS},
};

/// A compiled test. One of a signed column stays a set for as long as it can: two sets merge at no
/// cost, where two wires add their degrees.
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

impl Compiler {
    /// 1 where `condition` is `outcome`. `NOT` only flips the outcome asked for, so NULL has neither.
    pub(super) fn passing(
        &mut self,
        part: &Part,
        condition: &Expr,
        outcome: bool,
    ) -> Result<Wire, Error> {
        let test = self.test(part, condition, outcome)?;
        self.wire(part.frame, test)
    }

    fn test(&mut self, part: &Part, condition: &Expr, outcome: bool) -> Result<Test, Error> {
        self.nested(|it| {
            if let Some(linked) = part.home(condition) {
                let passes = it.passing(&linked.part, condition, outcome)?;
                return Ok(Test::Wire(it.pull(linked, passes)));
            }
            let Expr::Apply(op, operands) = condition else {
                return it.truth(part, condition, outcome);
            };
            match (op, &operands[..]) {
                (Op::Not, [inner]) => it.test(part, inner, !outcome),
                (Op::All | Op::Any, _) => {
                    let operands = gathered_by_home(part, op, operands);
                    let tests = operands.iter().map(|operand| it.test(part, operand, outcome));
                    let tests = tests.collect::<Result<_, _>>()?;
                    it.joined_tests(part.frame, tests, (*op == Op::All) == outcome)
                }
                (Op::IsNull, [inner]) => {
                    let guards = it.value(part, inner)?.number.guards();
                    Ok(it.is_null(part.frame, &guards, outcome))
                }
                (Op::Compare(comparison), [left, right]) => {
                    let sides = [it.value(part, left)?, it.value(part, right)?];
                    it.compared(part.frame, sides, *comparison, outcome)
                }
                (Op::Not | Op::IsNull | Op::Compare(_), _) => Err(MISUSED),
                _ => it.truth(part, condition, outcome),
            }
        })
    }

    fn truth(&mut self, part: &Part, condition: &Expr, outcome: bool) -> Result<Test, Error> {
        let value = self.value(part, condition)?;
        if !matches!(value.kind, Type::Truth | Type::Null) {
            return Err(Error::BadFormula("it tests something that is not true or false"));
        }
        let value = self.exact(part.frame, &value)?;
        let (yes, gates) =
            (self.masked(part.frame, value.top, &value.needs), self.gates(part.frame));
        let defined = gates.product(value.needs);
        let wire = if outcome { yes } else { gates.sub(defined, yes) };
        Ok(Test::Wire(gates.boolean(wire)))
    }

    fn is_null(&mut self, frame: usize, guards: &BTreeSet<Wire>, outcome: bool) -> Test {
        let gates = self.gates(frame);
        let defined = gates.defined(guards);
        if let Some(&Quantity::Signed(Input::Present(column))) = gates.circuit.input(defined) {
            let (null, description) =
                (CellSet::new(vec![], true), &self.plan.schemas[frame].columns()[column]);
            return Test::Cells(column, if outcome { null } else { null.complement(description) });
        }
        Test::Wire(if outcome { gates.not(defined) } else { defined })
    }

    fn compared(
        &mut self,
        frame: usize,
        sides: [Typed; 2],
        comparison: Comparison,
        outcome: bool,
    ) -> Result<Test, Error> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        for (subject, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            match (&subject.kind, &other.kind) {
                (Type::Null, _) => return Ok(Test::Wire(ZERO)),
                (Type::Text(column), Type::Text(_) | Type::Label(_)) if !is_equality => {
                    return Err(Error::HiddenOrder(column.clone()));
                }
                (Type::Text(_) | Type::Label(_), Type::Label(labels))
                    if is_equality && let [label] = &labels[..] =>
                {
                    let among = (comparison == Comparison::Equal) == outcome;
                    if let Some(test) = self.among(frame, [subject, other], label, among)? {
                        return Ok(test);
                    }
                }
                _ => {}
            }
        }

        let [left, right] = self.comparable(frame, sides)?;
        let gates = self.gates(frame);
        let difference = gates.add(left, right.negated())?;
        let sign = gates.signed(&difference)?;
        let needs = self.needs(frame, &difference.guards());
        if let Some(test) = self.against_digits(frame, sign, &needs, comparison, outcome)? {
            return Ok(test);
        }
        let gates = self.gates(frame);
        let passes = match comparison {
            Comparison::Equal | Comparison::NotEqual => gates.test(Sign::Zero, sign),
            Comparison::AtLeast | Comparison::Less => gates.test(Sign::NotNegative, sign),
            Comparison::AtMost | Comparison::Greater => {
                let opposite = gates.scale(-1, sign);
                gates.test(Sign::NotNegative, opposite)
            }
        };
        let passes =
            if comparison.holds(Ordering::Equal) == outcome { passes } else { gates.not(passes) };
        let defined = gates.product(needs);
        Ok(Test::Wire(gates.mul(defined, passes)))
    }

    /// Two numbers that are ordered as the values are.
    fn comparable(&mut self, frame: usize, [left, right]: [Typed; 2]) -> Result<[Surd; 2], Error> {
        // One label that a list lacks falls between two that it has.
        let among = |value: &Typed, labels: &[String], label: &String| {
            let rank = labels
                .binary_search(label)
                .map_or_else(|next| whole(next) - whole(2).recip(), whole);
            Quotient { guards: value.number.guards(), ..Quotient::constant(rank) }.into()
        };
        Ok(match (&left.kind, &right.kind) {
            (Type::Label(labels), Type::Label(one)) if let [label] = &one[..] => {
                [left.number.clone(), among(&right, labels, label)]
            }
            (Type::Label(one), Type::Label(labels)) if let [label] = &one[..] => {
                [among(&left, labels, label), right.number.clone()]
            }
            _ => {
                let kind = joint(left.kind.clone(), &right.kind)?;
                [self.converted(frame, left, &kind)?, self.converted(frame, right, &kind)?]
            }
        })
    }

    /// The test of a signed column of hidden text for one `label`, if that is what the sides are.
    fn among(
        &mut self,
        frame: usize,
        sides: [&Typed; 2],
        label: &str,
        among: bool,
    ) -> Result<Option<Test>, Error> {
        let (subject, constant) = (self.exact(frame, sides[0])?, self.exact(frame, sides[1])?);
        let defined = self.gates(frame).product(subject.needs);
        let Some((column, description, present)) = self.column_at(frame, subject.top) else {
            return Ok(None);
        };
        if !constant.needs.is_empty() || defined != present {
            return Ok(None);
        }
        let is_own = match (&description.kind, &sides[0].kind) {
            (Kind::Category(own), Type::Label(labels)) => {
                own.len() > 1 && own.first() == labels.first()
            }
            (kind, _) => *kind == Kind::Text,
        };
        let is_hidden = description.kind == Kind::Text;
        self.plan.mentions.extend(is_own.then(|| (frame, column, label.to_owned())));
        Ok(is_hidden.then(|| Test::Text { column, labels: [label.to_owned()].into(), among }))
    }

    /// Compares `sign` with 0 by signed digits, if it is `a·x + b` for a cell `x`, its year or its day.
    fn against_digits(
        &mut self,
        frame: usize,
        sign: Wire,
        needs: &BTreeSet<Wire>,
        comparison: Comparison,
        outcome: bool,
    ) -> Result<Option<Test>, Error> {
        let circuit = self.plan.frames[frame].circuit();
        let (a, x, b) = match &circuit.gates()[sign] {
            Gate::Linear(terms) => match &terms[..] {
                [(a, x)] => (a.clone(), *x, BigInt::ZERO),
                [(b, ONE), (a, x)] => (a.clone(), *x, b.clone()),
                _ => return Ok(None),
            },
            _ => (1.into(), sign, BigInt::ZERO),
        };
        let (index, field) = match circuit.input(x) {
            Some(&Quantity::Signed(Input::Value(index))) => (index, None),
            Some(&Quantity::Signed(Input::Field(index, field @ (Field::Year | Field::Days)))) => {
                (index, Some(field))
            }
            _ => return Ok(None),
        };
        let schema = self.plan.schemas[frame].clone();
        let column = &schema.columns()[index];
        if !column.steps {
            return Ok(None);
        }
        let first_cell = |bound: BigInt| {
            let (Some(field), Some(tick)) = (field, column.kind.tick()) else { return bound };
            // No column reaches these years.
            let year =
                || bound.clone().clamp((-99_999).into(), 99_999.into()).to_i64().unwrap_or(0);
            let days = if field == Field::Year { month_start(12 * year()).into() } else { bound };
            days * (DAY * MICROSECONDS / tick)
        };
        let equal = equal_to(&BigRational::new(-&b, a.clone())).map(first_cell);
        let turned = if a.is_negative() { comparison.mirrored() } else { comparison };
        let mut set = CellSet::comparing(column, equal, turned, outcome);

        // A missing cell is 0, which counts unless it makes the value NULL.
        let (mut others, gates) = (needs.clone(), self.gates(frame));
        let present = gates.present(&schema, index)?;
        set.missing = !others.remove(&present) && comparison.holds(b.cmp(&BigInt::ZERO)) == outcome;
        if others.is_empty() {
            return Ok(Some(Test::Cells(index, set)));
        }
        others.insert(gates.within(&schema, index, &set)?);
        Ok(Some(Test::Wire(gates.product(others))))
    }

    /// The rows that pass `every` test, or else those that pass any.
    fn joined_tests(&mut self, frame: usize, tests: Vec<Test>, every: bool) -> Result<Test, Error> {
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
        joined.extend(by_text.into_iter().map(|(column, labels)| Test::Text {
            column,
            labels,
            among: !every,
        }));
        joined.extend(by_column.into_iter().map(|(index, sets)| {
            Test::Cells(
                index,
                CellSet::joined(sets, every, &self.plan.schemas[frame].columns()[index]),
            )
        }));
        if joined.len() == 1 {
            return Ok(joined.remove(0));
        }

        let mut result = if every { ONE } else { ZERO };
        for test in joined {
            let (wire, gates) = (self.wire(frame, test)?, self.gates(frame));
            let both = gates.mul(result, wire);
            result = if every {
                both
            } else {
                let either =
                    gates.linear([(1.into(), result), (1.into(), wire), ((-1).into(), both)]);
                gates.boolean(either)
            };
        }
        Ok(Test::Wire(result))
    }

    fn wire(&mut self, frame: usize, test: Test) -> Result<Wire, Error> {
        let (schemas, gates) = (&self.plan.schemas, &mut self.plan.frames[frame].gates);
        match test {
            Test::Cells(column, set) => gates.within(&schemas[frame], column, &set),
            Test::Text { column, labels, among } => {
                let input = |labels: &[String]| {
                    gates.input(Input::Among(column, labels.to_vec()).into(), Bounds::new(0, 1))
                };
                let parts: Vec<_> =
                    Vec::from_iter(labels).chunks(LABELS_AT_ONCE).map(input).collect();
                let (inside, present) = (gates.sum(parts), gates.present(&schemas[frame], column)?);
                let wire = if among { inside } else { gates.sub(present, inside) };
                Ok(gates.boolean(wire))
            }
            Test::Wire(wire) => Ok(wire),
        }
    }
}

/// The operands of `AND` or `OR`, with those of each linked part as one, so that one bit is looked up.
fn gathered_by_home(part: &Part, op: &Op, operands: &[Expr]) -> Vec<Expr> {
    let (mut own, mut by_link) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for operand in operands.iter().cloned() {
        match part.home(&operand) {
            Some(linked) => by_link.entry(linked.link).or_default().push(operand),
            None => own.push(operand),
        }
    }
    own.extend(by_link.into_values().map(|operands| op.clone().of(operands)));
    own
}
