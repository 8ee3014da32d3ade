//! What a query gives: the rows as they are printed, and nothing else.

use std::{cmp::Ordering, collections::HashSet};

use hs_core::{
    Rejection,
    wire::{Bytes, Integer},
};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Direction, Error, Kind, Query, Value,
    error::at_most,
    label_number, limits,
    plan::{Output, Plan, Type, ratio},
    value::{DAY, MICROSECONDS},
};

/// The result of a [`Query`]. It stays encoded until [`Query::rows`] reads it by the query's types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer(Bytes);

impl Answer {
    /// The answer that has these rows.
    pub fn new(rows: &[Vec<Value>]) -> Self {
        let mut bytes = Vec::new();
        for cell in rows.iter().flatten() {
            match cell {
                Value::Null => ciborium::into_writer(&(), &mut bytes),
                Value::Bool(truth) => ciborium::into_writer(truth, &mut bytes),
                Value::Number(it) | Value::Root(it) => {
                    ciborium::into_writer(&ratio(it), &mut bytes)
                }
                Value::Label(label) => ciborium::into_writer(label, &mut bytes),
                Value::Date(it) | Value::Timestamp(it) => ciborium::into_writer(it, &mut bytes),
            }
            .expect("writing to memory cannot fail");
        }
        Self(Bytes(bytes))
    }
}

impl Query {
    /// The exact values of each row. It rejects an answer that no table of the schema gives for its
    /// shape alone, and **does not show that the answer is true**.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Value>>, hs_core::Error> {
        let (plan, mut bytes, mut rows) = (self.plan(), &answer.0.0[..], Vec::new());
        let most = plan.most_rows();
        while !bytes.is_empty() {
            Rejection::ResultCount
                .unless(rows.len() < most && plan.check_size(rows.len() + 1).is_ok())?;
            let cells = plan.outputs.iter().map(|output| plan.read_cell(output, &mut bytes));
            rows.push(cells.collect::<Option<Vec<_>>>().ok_or(Rejection::ResultOutOfRange)?);
        }
        // An answer has one encoding, in which each fraction is in lowest terms.
        Rejection::ResultOutOfRange.unless(Answer::new(&rows) == *answer)?;

        // A proof may see only the digits of a key.
        for (key, &column) in plan.keys().iter().enumerate() {
            let column = &plan.schema().columns()[column];
            let admitted =
                |number: BigInt| i64::try_from(number).is_ok_and(|it| column.admits(Some(it)));
            let mut numbers = rows.iter().filter_map(|row| plan.printed_key(key, row));
            Rejection::ResultOutOfRange
                .unless(column.kind == Kind::Text || numbers.all(admitted))?;
        }
        // A key that stood twice could share its rows between two groups.
        if let Some(keys) = plan.printed_keys.iter().copied().collect::<Option<Vec<_>>>() {
            let distinct: HashSet<Vec<_>> =
                rows.iter().map(|row| keys.iter().map(|&key| &row[key]).collect()).collect();
            Rejection::ResultOutOfRange.unless(distinct.len() == rows.len())?;
        }
        if plan.prints_its_order() {
            let sorted = rows.is_sorted_by(|a, b| plan.printed_order(a, b).is_le());
            Rejection::ResultOutOfRange.unless(sorted)?;
        }
        Ok(rows)
    }
}

fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    ciborium::from_reader(bytes).ok()
}

impl Plan {
    /// The most groups that any table of the schema has.
    pub fn most_groups(&self) -> usize {
        let keys = self.keys().iter().map(|&key| &self.schema().columns()[key]);
        let cells = keys.map(|column| match column.kind {
            Kind::Text => usize::MAX,
            _ => usize::try_from(column.span())
                .unwrap_or(usize::MAX)
                .saturating_add(1 + usize::from(column.nullable)),
        });
        cells.fold(1, usize::saturating_mul).min(self.schema().rows())
    }

    /// Whether an answer may leave groups out. Their number must then decide nothing, not even
    /// whether the server refuses.
    pub(crate) fn may_hide_groups(&self) -> bool {
        self.having != crate::plan::ONE || self.offset > 0 || self.limit.is_some()
    }

    /// Refuses an answer of so many rows, if it is past the [`limits`].
    pub(crate) fn check_size(&self, rows: usize) -> Result<(), Error> {
        at_most(rows, limits::GROUPS, "groups in an answer")?;
        at_most(rows * self.outputs.len(), limits::CELLS, "cells in an answer")?;
        let gates = rows.saturating_mul(self.group_circuit().gates().len());
        at_most(gates, limits::GROUP_GATES, "operations on sums over all groups")
    }

    fn most_rows(&self) -> usize {
        let after_offset = (self.most_groups() as u64).saturating_sub(self.offset);
        after_offset.min(self.limit.unwrap_or(u64::MAX)) as usize
    }

    /// Whether each key of `ORDER BY` is an output, so that [`Query::rows`] checks the order.
    pub fn prints_its_order(&self) -> bool {
        self.order.iter().all(|key| key.printed.is_some())
    }

    /// The order of two rows by the keys of `ORDER BY` that they show. Ties go by the group's key
    /// and then by the other outputs, so the order tells nothing that the rows do not.
    pub(crate) fn printed_order(&self, a: &[Value], b: &[Value]) -> Ordering {
        let asked = self.order.iter().filter_map(|key| Some((key.printed?, key.direction)));
        let others = self.printed_keys.iter().flatten().copied().chain(0..self.outputs.len());
        let nulls_first = Direction { descending: false, nulls_first: true };
        let columns = asked.chain(others.map(|output| (output, nulls_first)));
        let mut orders = columns.map(|(output, direction)| direction.of(&a[output], &b[output]));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// For a sort key that is printed, how many of the `rows` come before each by that key alone.
    pub fn places(&self, key: usize, rows: &[Vec<Value>]) -> Option<Vec<usize>> {
        let (output, direction) = (self.order[key].printed?, self.order[key].direction);
        let mut sorted: Vec<_> = rows.iter().map(|row| &row[output]).collect();
        sorted.sort_by(|a, b| direction.of(a, b));
        let place =
            |row: &Vec<_>| sorted.partition_point(|it| direction.of(it, &row[output]).is_lt());
        Some(rows.iter().map(place).collect())
    }

    /// What stands for a key in a `row` of the answer, if it is printed and is not NULL.
    pub fn printed_key(&self, key: usize, row: &[Value]) -> Option<BigInt> {
        let output = self.printed_keys[key]?;
        let [number, present] = self.fraction(&self.outputs[output], &row[output])?;
        (!present.is_zero()).then_some(number)
    }

    fn read_cell(&self, output: &Output, bytes: &mut &[u8]) -> Option<Value> {
        let value = match output.kind {
            Type::Truth => read::<Option<_>>(bytes)?.map(Value::Bool),
            Type::Label(_) | Type::Text(_) | Type::Constant(_) => {
                read::<Option<_>>(bytes)?.map(Value::Label)
            }
            Type::Date => read::<Option<_>>(bytes)?.map(Value::Date),
            Type::Timestamp => read::<Option<_>>(bytes)?.map(Value::Timestamp),
            Type::Number | Type::Root => match read(bytes)? {
                Some((Integer(top), Integer(bottom))) => {
                    // This comes first, as it takes time to bring a long fraction to lowest terms.
                    let is_short = top.bits().max(bottom.bits()) <= 2 * limits::BITS;
                    let number = (is_short && bottom.is_positive())
                        .then(|| BigRational::new(top, bottom))?;
                    Some(if output.kind == Type::Root {
                        Value::Root(number)
                    } else {
                        Value::Number(number)
                    })
                }
                None => None,
            },
        };
        let value = value.unwrap_or(Value::Null);
        self.fraction(output, &value).map(|_| value)
    }

    /// `top/bottom` in lowest terms, if `output` is to have this `value`, and `[0, 0]` for NULL.
    /// There is none if the wires' bounds rule the value out.
    pub fn fraction(&self, output: &Output, value: &Value) -> Option<[BigInt; 2]> {
        let whole = |number: BigInt| BigRational::from_integer(number);
        let number = match (&output.kind, value) {
            (_, Value::Null) => return (output.defined != crate::plan::ONE).then(Default::default),
            (Type::Truth, Value::Bool(truth)) => whole((*truth).into()),
            (Type::Number, Value::Number(it)) | (Type::Root, Value::Root(it)) => it.clone(),
            (Type::Label(column), Value::Label(label)) => {
                match &self.schema().columns()[*column].kind {
                    Kind::Category(labels) => whole(labels.binary_search(label).ok()?.into()),
                    _ => return None,
                }
            }
            (Type::Text(_), Value::Label(label)) => whole(label_number(label)),
            (Type::Date, Value::Date(days)) => whole(BigInt::from(*days) * (DAY * MICROSECONDS)),
            (Type::Timestamp, Value::Timestamp(time)) => whole((*time).into()),
            (Type::Constant(constant), _) if constant == value => Zero::zero(),
            _ => return None,
        };
        let (top, bottom) = (number / &output.unit).into_raw();
        let [of_top, of_bottom] =
            [output.top, output.bottom].map(|it| self.group_circuit().bounds(it));
        let fits = match output.bottom {
            crate::plan::ONE => of_top.contains(&top) && of_bottom.contains(&bottom),
            _ => top.bits() <= of_top.bits() && bottom.bits() <= of_bottom.bits(),
        };
        fits.then_some([top, bottom])
    }

    /// The value of `output`, given the `wires` of a group and the value of each of its keys.
    pub(crate) fn value(
        &self,
        output: &Output,
        wires: &[BigInt],
        key: impl Fn(usize) -> Value,
    ) -> Value {
        let Output { kind, defined, top, bottom, unit } = output;
        if wires[*defined].is_zero() || wires[*bottom].is_zero() {
            return Value::Null;
        }
        let number =
            || BigRational::new(&wires[*top] * unit.numer(), &wires[*bottom] * unit.denom());
        let whole = |per: i64| i64::try_from(number().to_integer() / per).unwrap_or(i64::MAX);
        match kind {
            Type::Truth => Value::Bool(whole(1) != 0),
            Type::Number => Value::Number(number()),
            Type::Root => Value::Root(number()),
            Type::Label(column) => self.schema().columns()[*column].kind.value(Some(whole(1))),
            Type::Text(index) => key(*index),
            Type::Date => Value::Date(whole(DAY * MICROSECONDS)),
            Type::Timestamp => Value::Timestamp(whole(1)),
            Type::Constant(value) => value.clone(),
        }
    }
}

impl Direction {
    /// The order of two values of one output.
    pub(crate) fn of(self, a: &Value, b: &Value) -> Ordering {
        let order = match (a, b) {
            (Value::Number(a), Value::Number(b)) | (Value::Root(a), Value::Root(b)) => {
                Some(a.cmp(b))
            }
            _ => a.compare(b),
        };
        self.order([a, b].map(|value| *value == Value::Null), order)
    }
}
