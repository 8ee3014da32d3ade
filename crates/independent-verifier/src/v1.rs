//! What a query and its answer reduce to, for a proof of format version 1.

use ciborium::Value;
use num_bigint::BigInt;

use crate::{
    Checked, Input, Schema,
    file::{digest, hash, integer, map},
    require,
};

/// A gate of a row circuit. Operands are indices of earlier gates.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum RowGate {
    Input(Input),
    Linear(Vec<(BigInt, usize)>),
    Product(usize, usize),
}

/// One number of an argument. Operands are indices of earlier steps.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Step {
    Known(BigInt),
    Hidden,
    Linear(Vec<(BigInt, usize)>),
    Product(usize, usize),
}

/// What must hold of a step.
#[derive(Clone, Copy, Debug)]
pub enum Check {
    /// It is zero.
    Zero(usize),
    /// It is not zero.
    NotZero(usize),
    /// It has this many bits.
    Bits(usize, usize),
}

/// One group of a `typed-answer-v1`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Group {
    pub key: Vec<Option<i64>>,
    pub sums: Vec<BigInt>,
    pub ranks: Vec<Option<i64>>,
    pub facts: Vec<Option<bool>>,
}

/// The argument of an answer. It is the verifier's own statement, so **it is trusted**: nothing
/// here shows that it means what a query says, and an index out of range panics.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The digest of the query.
    pub query_digest: [u8; 32],
    /// The groups.
    pub answer: Vec<Group>,
    /// The row circuit.
    pub circuit: Vec<RowGate>,
    /// The wire that is 1 on the rows that count, unless all do.
    pub filter: Option<usize>,
    /// The wires that each group sums.
    pub terms: Vec<usize>,
    /// The columns of a group's key.
    pub keys: Vec<usize>,
    /// The sums of each group in turn, and then what the checks need.
    pub steps: Vec<Step>,
    /// What must hold of the steps.
    pub checks: Vec<Check>,
}

fn index(index: usize) -> Value {
    (index as u64).into()
}

fn nullable<T: Copy + Into<Value>>(items: &[Option<T>]) -> Value {
    Value::Array(items.iter().map(|item| item.map_or(Value::Null, T::into)).collect())
}

impl RowGate {
    fn encoded(&self) -> Value {
        map([match self {
            Self::Input(Input::Live) => ("input", "live".into()),
            Self::Input(Input::Value(column)) => ("input", map([("value", index(*column))])),
            Self::Input(Input::Present(column)) => ("input", map([("present", index(*column))])),
            &Self::Input(Input::Digit { column, position, set }) => {
                let fields =
                    [("column", index(column)), ("position", position.into()), ("set", set.into())];
                ("input", map([("digit", map(fields))]))
            }
            Self::Input(Input::Field(..)) => panic!("version 1 has no calendars"),
            Self::Linear(terms) => {
                let terms = terms.iter().map(|(c, wire)| vec![integer(c), index(*wire)].into());
                ("linear", Value::Array(terms.collect()))
            }
            Self::Product(left, right) => ("product", vec![index(*left), index(*right)].into()),
        }])
    }
}

impl Argument {
    /// A repeated key would let a group be split. One out of range has the digits of another.
    pub(crate) fn check_keys(&self, schema: &Schema) -> Checked {
        require(self.answer.is_sorted_by(|a, b| a.key < b.key), "key order")?;
        for group in &self.answer {
            require(group.key.len() == self.keys.len(), "key range")?;
            for (cell, &column) in group.key.iter().zip(&self.keys) {
                let column = &schema.columns[column];
                let range = column.min..=column.max;
                require(cell.map_or(column.nullable, |cell| range.contains(&cell)), "key range")?;
            }
        }
        Ok(())
    }

    pub(crate) fn answer_digest(&self) -> [u8; 32] {
        let encoded = |Group { key, sums, ranks, facts }: &Group| {
            let sums = Value::Array(sums.iter().map(integer).collect());
            Value::Array(vec![nullable(key), sums, nullable(ranks), nullable(facts)])
        };
        digest(&Value::Array(self.answer.iter().map(encoded).collect()))
    }

    pub(crate) fn digest(&self) -> [u8; 32] {
        let circuit = digest(&Value::Array(self.circuit.iter().map(RowGate::encoded).collect()));
        let terms = Value::Array(self.terms.iter().copied().map(index).collect());
        let roots = digest(&Value::Array(vec![self.filter.map_or(Value::Null, index), terms]));
        hash("hs 1 argument", &[&self.query_digest, &self.answer_digest(), &circuit, &roots])
    }
}
