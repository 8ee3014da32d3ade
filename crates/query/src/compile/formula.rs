//! A [`Formula`] as wires of the group circuit.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::{
    Origin, Tally, nested,
    quotient::{Quantity, Quotient, Sign},
    surd::Surd,
};
use crate::{
    Bounds, Comparison, Error, Formula, Kind, LABEL_BITS, Value, Wire,
    circuit::{ONE, ZERO, small},
    label_number,
    plan::Type,
    value::{DAY, MICROSECONDS, ten_to},
};

/// A compiled formula. A date counts microseconds, a public label is its rank, and truth is 1.
#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub kind: Type,
    pub number: Surd,
}

/// A truth value as two wires, which are 1 if it is true and if it is false.
#[derive(Clone, Copy)]
pub(super) struct Truth {
    pub yes: Wire,
    no: Wire,
}

impl Truth {
    fn opposite(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

fn whole(number: impl Into<BigInt>) -> BigRational {
    BigRational::from_integer(number.into())
}

const MISSING_PART: Error =
    Error::BadFormula("it names a key, an aggregate or an output that is not there");

impl Tally {
    /// `outputs` are those that it may read.
    pub(super) fn formula(
        &mut self,
        formula: &Formula,
        outputs: &[Typed],
        depth: usize,
    ) -> Result<Typed, Error> {
        let depth = nested(depth)?;
        let part = |tally: &mut Self, part| tally.formula(part, outputs, depth);
        let number = |tally: &mut Self, formula| match part(tally, formula)? {
            Typed { kind: Type::Number | Type::Constant(Value::Null), number } => Ok(number),
            _ => Err(Error::BadFormula("it computes with something that is not a number")),
        };
        let truth =
            |tally: &mut Self, formula| part(tally, formula).and_then(|it| tally.truth(&it));
        let of_number = |number| Ok(Typed { kind: Type::Number, number });

        let outcome = match formula {
            Formula::Constant(value) => return constant(value),
            Formula::Key(key) => return self.key(*key),
            Formula::Aggregate(index) => return self.origin(*index),
            Formula::Output(index) => return outputs.get(*index).cloned().ok_or(MISSING_PART),
            Formula::Sum(parts) | Formula::Product(parts) => {
                let is_sum = matches!(formula, Formula::Sum(_));
                let mut total = Quotient::constant(whole(!is_sum)).into();
                for part in parts {
                    let part = number(self, part)?;
                    total =
                        if is_sum { self.add(total, part) } else { self.multiply(total, part) }?;
                }
                return of_number(total);
            }
            Formula::Reciprocal(inner) => {
                let divisor = number(self, inner)?.single().map_err(|_| Error::SeveralRoots)?;
                return of_number(divisor.reciprocal().into());
            }
            Formula::Round(inner, places) => {
                let inner = number(self, inner)?;
                return of_number(self.round(inner, *places)?);
            }
            Formula::Compare(left, comparison, right) => {
                let (left, right) = (part(self, left)?, part(self, right)?);
                self.compare(left, *comparison, right)?
            }
            Formula::IsNull(inner) => {
                let guards = part(self, inner)?.number.guards();
                let defined = self.defined(&guards);
                Truth { yes: self.not(defined), no: defined }
            }
            Formula::Not(inner) => truth(self, inner)?.opposite(),
            Formula::All(parts) | Formula::Any(parts) => {
                // `OR` is the opposite of `AND` of the opposites.
                let turned =
                    |it: Truth| if let Formula::Any(_) = formula { it.opposite() } else { it };
                let (mut all_true, mut none_false) = (ONE, ONE);
                for part in parts {
                    let Truth { yes, no } = turned(truth(self, part)?);
                    let not_false = self.not(no);
                    all_true = self.groups.mul(all_true, yes);
                    none_false = self.groups.mul(none_false, not_false);
                }
                turned(Truth { yes: all_true, no: self.not(none_false) })
            }
        };
        let defined = self.groups.sum([outcome.yes, outcome.no]);
        let number = Quotient::new(One::one(), outcome.yes, ONE, &[self.groups.boolean(defined)]);
        Ok(Typed { kind: Type::Truth, number: number.into() })
    }

    pub(super) fn truth(&mut self, value: &Typed) -> Result<Truth, Error> {
        if !matches!(value.kind, Type::Truth | Type::Constant(Value::Null)) {
            return Err(Error::BadFormula("it tests something that is not true or false"));
        }
        // A truth value that is NULL has the numerator 0.
        let Quotient { top: yes, guards, .. } = value.number.single()?;
        let defined = self.defined(&guards);
        let no = self.groups.sub(defined, yes);
        Ok(Truth { yes, no: self.groups.boolean(no) })
    }

    /// A cell of `column`, which is NULL if `guard` is 0.
    fn cell(&mut self, column: usize, quantity: Quantity, guard: Wire) -> (Type, Quotient) {
        let description = &self.rows.schema.columns()[column];
        let mut bounds = Bounds::new(description.min, description.max).or_zero();
        let (kind, unit) = match (&description.kind, quantity) {
            (Kind::Number(scale), _) => (Type::Number, whole(ten_to(*scale)).recip()),
            (Kind::Text, Quantity::Key(key)) => {
                bounds.hi = (BigInt::one() << LABEL_BITS) - 1;
                (Type::Text(key), One::one())
            }
            (Kind::Category(_) | Kind::Text, _) => (Type::Label(column), One::one()),
            (Kind::Boolean, _) => (Type::Truth, One::one()),
            (Kind::Date, _) => (Type::Date, whole(DAY * MICROSECONDS)),
            (Kind::Timestamp, _) => (Type::Timestamp, whole(MICROSECONDS)),
            (Kind::FineTimestamp, _) => (Type::Timestamp, One::one()),
        };
        (kind, Quotient::new(unit, self.groups.input(quantity, bounds), ONE, &[guard]))
    }

    fn key(&mut self, key: usize) -> Result<Typed, Error> {
        let column = *self.keys.get(key).ok_or(MISSING_PART)?;
        let guard = match self.rows.schema.columns()[column].nullable {
            true => self.groups.input(Quantity::HasKey(key), Bounds::new(0, 1)),
            false => ONE,
        };
        let (kind, number) = self.cell(column, Quantity::Key(key), guard);
        Ok(Typed { kind, number: number.into() })
    }

    fn origin(&mut self, aggregate: usize) -> Result<Typed, Error> {
        let ranked = |tally: &mut Self, index: usize| {
            let (column, count) = (tally.ranks[index].column, tally.ranks[index].count);
            tally.cell(column, Quantity::Rank(index), count)
        };
        let (kind, number) = match self.origins.get(aggregate).ok_or(MISSING_PART)?.clone() {
            Origin::Sums(quotient) => (Type::Number, quotient),
            Origin::Rank(rank) => ranked(self, rank),
            Origin::Median(lower, upper) => {
                let ((kind, lower), (_, upper)) = (ranked(self, lower), ranked(self, upper));
                let (top, unit) = (self.groups.sum([lower.top, upper.top]), upper.unit / whole(2));
                // Midway between two days is noon.
                let kind = if kind == Type::Date { Type::Timestamp } else { kind };
                (kind, Quotient { top, unit, ..lower })
            }
        };
        Ok(Typed { kind, number: number.into() })
    }

    /// `value` as one of the kind `like`, if it is a label.
    fn beside(&self, value: Typed, like: &Type) -> Typed {
        let number = match (&value.kind, like) {
            (Type::Constant(Value::Label(label)), Type::Text(_)) => whole(label_number(label)),
            (Type::Constant(Value::Label(label)), Type::Label(column))
                if let Kind::Category(labels) = &self.rows.schema.columns()[*column].kind =>
            {
                // A label that the column lacks falls between two that it has.
                let between = |next| whole(next) - whole(2).recip();
                labels.binary_search(label).map_or_else(between, whole)
            }
            _ => return value,
        };
        Typed { kind: like.clone(), number: Quotient::constant(number).into() }
    }

    fn compare(
        &mut self,
        left: Typed,
        comparison: Comparison,
        right: Typed,
    ) -> Result<Truth, Error> {
        let left = self.beside(left, &right.kind);
        let right = self.beside(right, &left.kind);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match (&left.kind, &right.kind) {
            (Type::Constant(Value::Null), _) | (_, Type::Constant(Value::Null)) => {
                return Ok(Truth { yes: ZERO, no: ZERO });
            }
            (Type::Constant(a), Type::Constant(b)) => {
                let holds = a.compare(b).is_some_and(|order| comparison.holds(order));
                let always = Truth { yes: ONE, no: ZERO };
                return Ok(if holds { always } else { always.opposite() });
            }
            (Type::Text(key), Type::Text(_)) if !is_equality => {
                self.rows.schema.stepped(self.keys[*key])?;
            }
            (Type::Text(_), Type::Text(_))
            | (Type::Date | Type::Timestamp, Type::Date | Type::Timestamp) => {}
            (a, b) if a == b => {}
            _ => {
                return Err(Error::BadFormula(
                    "it compares values of different types, or labels of two columns",
                ));
            }
        }

        let difference = self.add(left.number, right.number.negated())?;
        let (defined, sign) = (self.defined(&difference.guards()), self.signed(&difference)?);
        let (test, subject) = match comparison {
            Comparison::Equal | Comparison::NotEqual => (Sign::Zero, sign),
            Comparison::AtLeast | Comparison::Less => (Sign::NotNegative, sign),
            Comparison::AtMost | Comparison::Greater => {
                (Sign::NotNegative, self.groups.scale(-1, sign))
            }
        };
        let passes = self.test(test, subject);
        let yes = self.groups.mul(defined, passes);
        let no = self.groups.sub(defined, yes);
        let outcome = Truth { yes, no: self.groups.boolean(no) };
        Ok(if comparison.holds(std::cmp::Ordering::Equal) { outcome } else { outcome.opposite() })
    }
}

fn constant(value: &Value) -> Result<Typed, Error> {
    let plain = |number| small(number).map(Quotient::constant);
    let (kind, number) = match value {
        Value::Null => {
            return Ok(Typed { kind: Type::Constant(Value::Null), number: Surd::null() });
        }
        Value::Bool(truth) => (Type::Truth, plain(whole(*truth))?),
        Value::Number(number) => (Type::Number, plain(number.clone())?),
        Value::Root(square) => (Type::Number, plain(square.clone())?.rooted()),
        Value::Label(_) => (Type::Constant(value.clone()), plain(Zero::zero())?),
        Value::Date(days) => (Type::Date, plain(whole(*days) * whole(DAY * MICROSECONDS))?),
        Value::Timestamp(time) => (Type::Timestamp, plain(whole(*time))?),
    };
    Ok(Typed { kind, number: number.into() })
}
