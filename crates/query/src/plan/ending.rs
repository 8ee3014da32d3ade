//! The rows that answer one statement, and how their wires stand for values.

use std::{cmp::Ordering, sync::Arc};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;
use serde::Serialize;

use super::whole;
use crate::{
    Bounds, Direction, Error, Value, Wire,
    circuit::ONE,
    error::at_most,
    label_number, limits,
    select::fraction,
    value::{DAY, MICROSECONDS},
};

/// The rows of a frame on which [`on`](Self::on) is 1 can be put in an [`order`](Self::order) in
/// which those from [`offset`](Self::offset) on, up to the [`limit`](Self::limit), have the answer's
/// rows as their [`outputs`](Self::outputs).
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// The frame.
    pub frame: usize,
    /// 1 on the rows that count, and 0 on the others.
    pub on: Wire,
    /// At least one.
    pub outputs: Vec<Output>,
    /// The keys of `ORDER BY`.
    pub order: Vec<SortKey>,
    /// How many of the first rows are left out.
    pub offset: u64,
    /// The most rows in the answer.
    pub limit: Option<u64>,
    /// If the rows are groups whose whole keys are printed: where each part is.
    pub printed_key: Option<Vec<PrintedKey>>,
    /// The outputs that are keys of `GROUP BY`. Ties go by them first.
    pub(crate) key_outputs: Vec<usize>,
    /// The size of the frame, and the gates that an answer's row needs.
    pub(crate) size: usize,
    pub(crate) gates: usize,
}

/// A part of a group's key, as an output shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum PrintedKey {
    /// 0 if this output is NULL, and otherwise 1.
    Defined(usize),
    /// The numerator of this output, or 0 if it is NULL.
    Top(usize),
}

/// What a number stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Type {
    /// Nothing: it is always NULL.
    Null,
    /// True for 1 and false for 0.
    Truth,
    /// Itself.
    Number,
    /// The square root of its magnitude, with its sign.
    Root,
    /// The label of that rank among these, which ascend.
    Label(#[serde(serialize_with = "labels")] Arc<[String]>),
    /// The label with that [number](crate::label_number). The name of a column is for messages.
    Text(String),
    /// The day that many microseconds after 1970 began.
    Date,
    /// That many microseconds after 1970 began.
    Timestamp,
}

fn labels<S: serde::Serializer>(labels: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    labels.serialize(serializer)
}

/// A value of a row, in wires of its circuit. Its number is `unit·top/bottom`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// What the number stands for.
    pub kind: Type,
    /// 0 if it is NULL, and otherwise 1.
    pub defined: Wire,
    /// The numerator.
    pub top: Wire,
    /// The denominator, which is not 0 unless the value is NULL.
    pub bottom: Wire,
    #[serde(serialize_with = "fraction")]
    pub(crate) unit: BigRational,
    /// Those of `top` and `bottom`.
    #[serde(skip)]
    pub(crate) bounds: [Bounds; 2],
}

/// One key of `ORDER BY`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SortKey {
    pub(crate) direction: Direction,
    /// An output that is this key.
    pub printed: Option<usize>,
    /// Fractions with positive denominators, by which rows ascend: first by the first, and so on.
    /// There are none for hidden text, which is then printed and decides no cut.
    pub ascending: Vec<[Wire; 2]>,
}

impl Ending {
    /// The wires of the outputs and of the order.
    pub fn shown_wires(&self) -> impl Iterator<Item = Wire> {
        let outputs = self.outputs.iter().flat_map(Output::wires);
        outputs.chain(self.order.iter().flat_map(|key| key.ascending.as_flattened()).copied())
    }

    /// Whether the answer may leave rows out. Their number must then decide nothing, not even
    /// whether the server refuses.
    pub(crate) fn may_hide_rows(&self) -> bool {
        self.on != ONE || self.offset > 0 || self.limit.is_some()
    }

    /// Refuses an answer of so many rows, if it is past the [`limits`].
    pub(crate) fn check_size(&self, rows: usize) -> Result<(), Error> {
        at_most(rows, limits::GROUPS, "rows in an answer")?;
        at_most(rows * self.outputs.len(), limits::CELLS, "cells in an answer")?;
        at_most(rows.saturating_mul(self.gates), limits::GROUP_GATES, "operations over an answer")
    }

    pub(crate) fn most_rows(&self) -> usize {
        let after_offset = (self.size as u64).saturating_sub(self.offset);
        after_offset.min(self.limit.unwrap_or(u64::MAX)) as usize
    }

    /// Whether each key of `ORDER BY` is an output, so that reading an answer checks its order.
    pub fn prints_its_order(&self) -> bool {
        self.order.iter().all(|key| key.printed.is_some())
    }

    /// The order of two rows by the keys of `ORDER BY` that they show. Ties go by the group's key
    /// and then by the other outputs, so the order tells nothing that the rows do not.
    pub(crate) fn printed_order(&self, a: &[Value], b: &[Value]) -> Ordering {
        let asked = self.order.iter().filter_map(|key| Some((key.printed?, key.direction)));
        let others = self.key_outputs.iter().copied().chain(0..self.outputs.len());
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

    /// A part of the key of a `row` that has been read from an answer.
    pub fn key_part(&self, part: PrintedKey, row: &[Value]) -> BigInt {
        let (PrintedKey::Defined(output) | PrintedKey::Top(output)) = part;
        let [top, bottom] = self.outputs[output].fraction(&row[output]).expect("it was checked");
        if let PrintedKey::Top(_) = part { top } else { bottom }
    }
}

impl Output {
    pub(crate) fn wires(&self) -> [Wire; 3] {
        [self.defined, self.top, self.bottom]
    }

    /// `top/bottom` in lowest terms, if it is to have this `value`, and `[0, 0]` for NULL. There is
    /// none if the wires' bounds rule the value out.
    pub fn fraction(&self, value: &Value) -> Option<[BigInt; 2]> {
        let number = match (&self.kind, value) {
            (_, Value::Null) => return (self.defined != ONE).then(Default::default),
            (Type::Truth, Value::Bool(truth)) => whole(*truth),
            (Type::Number, Value::Number(it)) | (Type::Root, Value::Root(it)) => it.clone(),
            (Type::Label(labels), Value::Label(label)) => whole(labels.binary_search(label).ok()?),
            (Type::Text(_), Value::Label(label)) => whole(label_number(label)),
            (Type::Date, Value::Date(days)) => whole(BigInt::from(*days) * (DAY * MICROSECONDS)),
            (Type::Timestamp, Value::Timestamp(time)) => whole(*time),
            _ => return None,
        };
        let (top, bottom) = (number / &self.unit).into_raw();
        let [of_top, of_bottom] = &self.bounds;
        let fits = match self.bottom {
            ONE => of_top.contains(&top) && of_bottom.contains(&bottom),
            _ => top.bits() <= of_top.bits() && bottom.bits() <= of_bottom.bits(),
        };
        fits.then_some([top, bottom])
    }

    /// Its value, given those of its [`wires`](Self::wires), and the label of a number.
    pub(crate) fn value(
        &self,
        [defined, top, bottom]: [BigInt; 3],
        label: impl Fn(&BigInt) -> String,
    ) -> Result<Value, Error> {
        if defined.is_zero() || bottom.is_zero() {
            return Ok(Value::Null);
        }
        let number = BigRational::new(top * self.unit.numer(), bottom * self.unit.denom());
        let count = |per: i64| {
            let count = i64::try_from(number.to_integer() / per);
            count.map_err(|_| Error::BadFormula("a date in the answer is outside the calendar"))
        };
        Ok(match &self.kind {
            Type::Null => Value::Null,
            Type::Truth => Value::Bool(!number.is_zero()),
            Type::Number => Value::Number(number),
            Type::Root => Value::Root(number),
            Type::Label(labels) => Value::Label(labels[count(1)? as usize].clone()),
            Type::Text(_) => Value::Label(label(number.numer())),
            Type::Date => Value::Date(count(DAY * MICROSECONDS)?),
            Type::Timestamp => Value::Timestamp(count(1)?),
        })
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
