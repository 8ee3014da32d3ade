//! An expression as wires of a frame's circuit.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::{
    Compiler,
    part::{Part, Place},
    quotient::{Quantity, Quotient},
    surd::Surd,
};
use crate::{
    Bounds, Column, Error, Gate, Input, Kind, LABEL_BITS, Value, Wire,
    circuit::{ONE, ZERO, small},
    plan::{Type, whole},
    relation::{Expr, Op},
    value::{DAY, MICROSECONDS, ten_to},
};

/// A compiled expression. A date counts microseconds, a public label is its rank, and truth is 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Typed {
    pub kind: Type,
    pub number: Surd,
}

/// The number `unit·top`, whose unit is positive. It is NULL where one of the bits `needs` is 0.
#[derive(Clone, Debug)]
pub(super) struct Exact {
    pub top: Wire,
    pub unit: BigRational,
    pub needs: BTreeSet<Wire>,
}

impl Typed {
    /// `unit·top`, unless one of the `guards` is 0.
    pub fn new(kind: Type, unit: BigRational, top: Wire, guards: &[Wire]) -> Self {
        Self { kind, number: Quotient::new(unit, top, ONE, guards).into() }
    }

    pub fn of_number(number: impl Into<Surd>) -> Self {
        Self { kind: Type::Number, number: number.into() }
    }

    /// The same, but NULL where `guard` is 0.
    pub fn guarded(mut self, guard: Wire) -> Self {
        self.number.plain.guards.insert(guard);
        self
    }
}

pub(super) const MISUSED: Error =
    Error::BadFormula("an operation has the wrong number of operands");
pub(super) const NO_NUMBER: Error = Error::BadFormula("it does arithmetic on what is not a number");

impl Compiler {
    pub(super) fn value(&mut self, part: &Part, expr: &Expr) -> Result<Typed, Error> {
        self.nested(|it| {
            if let Some(linked) = part.home(expr) {
                let value = it.value(&linked.part, expr)?;
                return Ok(it.pull_value(linked, &value));
            }
            match expr {
                Expr::Constant(value) => constant(value),
                Expr::Column(item, column) => match part.place(*item)? {
                    Place::Values(values) => {
                        values.get(*column).cloned().ok_or(Error::NoColumn(*column))
                    }
                    _ => it.signed(part.frame, *column),
                },
                Expr::Subquery(block) => it.subquery(part, block),
                Expr::Apply(Op::Compare(_) | Op::IsNull | Op::Not | Op::All | Op::Any, _) => {
                    let (yes, no) = (it.passing(part, expr, true)?, it.passing(part, expr, false)?);
                    let defined = it.gates(part.frame).sum([yes, no]);
                    let defined = it.gates(part.frame).boolean(defined);
                    it.vanishing.insert((part.frame, yes, defined));
                    Ok(Typed::new(Type::Truth, One::one(), yes, &[defined]))
                }
                Expr::Apply(op, operands) => it.applied(part, op, operands),
            }
        })
    }

    fn applied(&mut self, part: &Part, op: &Op, operands: &[Expr]) -> Result<Typed, Error> {
        let frame = part.frame;
        let operand = match (op, operands) {
            (Op::Case, _) => return self.case(part, operands),
            (Op::Sum | Op::Product, _) => {
                let mut total = Quotient::constant(whole(*op == Op::Product)).into();
                for operand in operands {
                    let (next, gates) = (number(self.value(part, operand)?)?, self.gates(frame));
                    total = if *op == Op::Sum {
                        gates.add(total, next)
                    } else {
                        gates.multiply(total, next)
                    }?;
                }
                return Ok(Typed::of_number(total));
            }
            (_, [operand]) => self.value(part, operand)?,
            _ => return Err(MISUSED),
        };
        Ok(match op {
            Op::Reciprocal => {
                let divisor = number(operand)?.single().map_err(|_| Error::SeveralRoots)?;
                Typed::of_number(divisor.reciprocal())
            }
            Op::Round(places) => {
                Typed::of_number(self.gates(frame).round(number(operand)?, *places)?)
            }
            Op::Floor => Typed::of_number(self.gates(frame).rounded_down(&number(operand)?)?),
            Op::Labels(function) => self.of_labels(frame, function, operand)?,
            _ => self.of_calendar(frame, op, operand)?,
        })
    }

    /// A column of the table that has this frame.
    fn signed(&mut self, table: usize, index: usize) -> Result<Typed, Error> {
        let schema = self.plan.schemas[table].clone();
        let column = schema.column(index)?;
        let mut bounds = Bounds::new(column.min, column.max);
        let (kind, unit) = match &column.kind {
            Kind::Number(scale) => (Type::Number, whole(ten_to(*scale)).recip()),
            Kind::Category(labels) => {
                let labels = self.labels.entry((table, index)).or_insert_with(|| labels[..].into());
                (Type::Label(labels.clone()), One::one())
            }
            Kind::Text => {
                bounds.hi = (BigInt::one() << LABEL_BITS) - 1;
                (Type::Text(column.name.clone()), One::one())
            }
            Kind::Boolean => (Type::Truth, One::one()),
            Kind::Date => (Type::Date, whole(DAY * MICROSECONDS)),
            Kind::Timestamp => (Type::Timestamp, whole(MICROSECONDS)),
            Kind::FineTimestamp => (Type::Timestamp, One::one()),
        };
        let (bounds, gates) =
            (if column.nullable { bounds.or_zero() } else { bounds }, self.gates(table));
        let (top, present) =
            (gates.input(Input::Value(index).into(), bounds), gates.present(&schema, index)?);
        Ok(Typed::new(kind, unit, top, &[present]))
    }

    /// The signed column whose cell `wire` is, with its index, and the wire that is 1 where it has one.
    pub(super) fn column_at(&mut self, frame: usize, wire: Wire) -> Option<(usize, &Column, Wire)> {
        let &Quantity::Signed(Input::Value(index)) = self.gates(frame).circuit.input(wire)? else {
            return None;
        };
        let schema = &self.plan.schemas[frame];
        let present = self.plan.frames[frame].gates.present(schema, index).ok()?;
        Some((index, &schema.columns()[index], present))
    }

    /// Only the chosen branch can make a `CASE` NULL.
    fn case(&mut self, part: &Part, operands: &[Expr]) -> Result<Typed, Error> {
        let (branches, [otherwise]) = operands.as_chunks() else { return Err(MISUSED) };
        let branches = branches.iter().map(|[test, value]| (Some(test), value));
        let (frame, mut undecided, mut chosen, mut values) = (part.frame, ONE, vec![], vec![]);
        for (test, value) in branches.chain([(None, otherwise)]) {
            let passes = test.map_or(Ok(ONE), |test| self.passing(part, test, true))?;
            let gates = self.gates(frame);
            let here = gates.mul(undecided, passes);
            let rest = gates.sub(undecided, here);
            undecided = gates.boolean(rest);
            chosen.push(here);
            values.push((frame, self.value(part, value)?));
        }
        let common = self.common(values)?;
        let value = common.merged(|wires| {
            let gates = self.gates(frame);
            let hull = wires.iter().map(|&it| gates.bounds(it).clone()).reduce(|a, b| a.or(&b));
            let terms: Vec<_> =
                chosen.iter().zip(wires).map(|(&bit, &wire)| gates.mul(bit, wire)).collect();
            let sum = gates.sum(terms);
            gates.narrow(sum, &hull.expect("there is a last branch"))
        });
        Ok(self.noted(frame, value))
    }

    /// Records that `value` has the numerator 0 wherever it is NULL.
    pub(super) fn noted(&mut self, frame: usize, value: Typed) -> Typed {
        for part in value.number.parts() {
            self.vanishing.extend(part.guards.iter().map(|&guard| (frame, part.top, guard)));
        }
        value
    }

    /// Refuses a value whose denominator depends on the row.
    pub(super) fn exact(&mut self, frame: usize, value: &Typed) -> Result<Exact, Error> {
        let number = value.number.single().ok().filter(|it| !it.root).ok_or(Error::Inexact)?;
        let bottom = self.gates(frame).as_constant(number.bottom).ok_or(Error::Inexact)?;
        // With the denominator 0, a guard is 0 too.
        let unit = if bottom == BigInt::ZERO { number.unit } else { number.unit / bottom };
        let top = self.gates(frame).scale(unit.numer().signum(), number.top);
        Ok(Exact { top, unit: unit.abs(), needs: self.needs(frame, &number.guards) })
    }

    /// For each guard that may be 0, the bit that says it is not.
    pub(super) fn needs(&mut self, frame: usize, guards: &BTreeSet<Wire>) -> BTreeSet<Wire> {
        let gates = self.gates(frame);
        guards.iter().map(|&guard| gates.not_zero(guard)).filter(|&bit| bit != ONE).collect()
    }

    /// `wire`, made 0 wherever one of the bits `needs` is.
    pub(super) fn masked(&mut self, frame: usize, wire: Wire, needs: &BTreeSet<Wire>) -> Wire {
        /// The gates that are looked at. Missing that a wire vanishes only costs a factor.
        const FUEL: usize = 64;
        let lacking =
            needs.iter().filter(|&&need| !self.vanishes(frame, wire, need, &mut { FUEL }));
        let lacking: Vec<_> = lacking.copied().collect();
        let mask = self.gates(frame).product(lacking);
        self.gates(frame).mul(wire, mask)
    }

    fn vanishes(&self, frame: usize, wire: Wire, need: Wire, fuel: &mut usize) -> bool {
        if wire == need || wire == ZERO || self.vanishing.contains(&(frame, wire, need)) {
            return true;
        }
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        let circuit = self.plan.frames[frame].circuit();
        match &circuit.gates()[wire] {
            Gate::Input(Quantity::Signed(Input::Value(column) | Input::Field(column, _))) => {
                circuit.input(need) == Some(&Input::Present(*column).into())
            }
            Gate::Input(_) => false,
            Gate::Linear(terms) => {
                terms.iter().all(|term| self.vanishes(frame, term.1, need, fuel))
            }
            Gate::Product(a, b) => [a, b].iter().any(|&&it| self.vanishes(frame, it, need, fuel)),
        }
    }
}

pub(super) fn number(value: Typed) -> Result<Surd, Error> {
    matches!(value.kind, Type::Number | Type::Null).then_some(value.number).ok_or(NO_NUMBER)
}

fn constant(value: &Value) -> Result<Typed, Error> {
    let plain = |number| small(number).map(Quotient::constant);
    let (kind, number) = match value {
        Value::Null => return Ok(Typed { kind: Type::Null, number: Surd::null() }),
        Value::Bool(truth) => (Type::Truth, plain(whole(*truth))?),
        Value::Number(number) => (Type::Number, plain(number.clone())?),
        Value::Root(square) => (Type::Number, plain(square.clone())?.rooted()),
        Value::Label(label) => (Type::Label([label.clone()].into()), plain(whole(0))?),
        Value::Date(days) => (Type::Date, plain(whole(*days) * whole(DAY * MICROSECONDS))?),
        Value::Timestamp(time) => (Type::Timestamp, plain(whole(*time))?),
    };
    Ok(Typed { kind, number: number.into() })
}
