//! What a query gives: the rows as they are printed, and nothing else.

use std::collections::HashSet;

use hs_core::{
    Rejection,
    wire::{Bytes, Integer},
};
use num_rational::BigRational;
use num_traits::Signed;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Query, Value, limits,
    plan::{Ending, Output, Type, ratio},
};

/// The result of a [`Query`]. It stays encoded until [`Query::rows`] reads it by the query's types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answer(Bytes);

impl Answer {
    /// The answer to one statement that has these rows.
    pub fn new(rows: &[Vec<Value>]) -> Self {
        Self::of_results(&[rows])
    }

    /// The answer that has these rows for each statement. All but the last start with their number.
    pub fn of_results(results: &[impl AsRef<[Vec<Value>]>]) -> Self {
        let mut bytes = Vec::new();
        for (index, rows) in results.iter().map(AsRef::as_ref).enumerate() {
            if index + 1 < results.len() {
                write(&rows.len(), &mut bytes);
            }
            for cell in rows.iter().flatten() {
                match cell {
                    Value::Null => write(&(), &mut bytes),
                    Value::Bool(truth) => write(truth, &mut bytes),
                    Value::Number(it) | Value::Root(it) => write(&ratio(it), &mut bytes),
                    Value::Label(label) => write(label, &mut bytes),
                    Value::Date(it) | Value::Timestamp(it) => write(it, &mut bytes),
                }
            }
        }
        Self(Bytes(bytes))
    }
}

fn write(value: &impl Serialize, bytes: &mut Vec<u8>) {
    ciborium::into_writer(value, bytes).expect("writing to memory cannot fail");
}

fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    ciborium::from_reader(bytes).ok()
}

impl Query {
    /// The [`results`](Self::results) of its first statement.
    pub fn rows(&self, answer: &Answer) -> Result<Vec<Vec<Value>>, hs_core::Error> {
        Ok(self.results(answer)?.swap_remove(0))
    }

    /// For each statement, the exact values of each row. It rejects an answer that no tables of the
    /// schemas give for its shape alone, and **does not show that the answer is true**.
    pub fn results(&self, answer: &Answer) -> Result<Vec<Vec<Vec<Value>>>, hs_core::Error> {
        let (endings, mut bytes) = (&self.plan().endings, &answer.0.0[..]);
        let (mut results, mut cells) = (Vec::new(), 0);
        for (index, ending) in endings.iter().enumerate() {
            let count: Option<usize> = match index + 1 < endings.len() {
                true => Some(read(&mut bytes).ok_or(Rejection::ResultCount)?),
                false => None,
            };
            let mut rows = Vec::new();
            while count.map_or(!bytes.is_empty(), |count| rows.len() < count) {
                cells += ending.outputs.len();
                let has_room = cells <= limits::CELLS && ending.check_size(rows.len() + 1).is_ok();
                Rejection::ResultCount.unless(has_room && rows.len() < ending.most_rows())?;
                let row = ending.outputs.iter().map(|output| output.read(&mut bytes));
                rows.push(row.collect::<Option<Vec<_>>>().ok_or(Rejection::ResultOutOfRange)?);
            }
            Rejection::ResultOutOfRange.unless(ending.admits(&rows))?;
            results.push(rows);
        }
        // An answer has one encoding, in which each fraction is in lowest terms.
        Rejection::ResultOutOfRange.unless(Answer::of_results(&results) == *answer)?;
        Ok(results)
    }
}

impl Ending {
    fn admits(&self, rows: &[Vec<Value>]) -> bool {
        // A key that stood twice could share its rows between two groups.
        let are_distinct = self.printed_key.iter().all(|parts| {
            let keys =
                rows.iter().map(|row| parts.iter().map(|&part| self.key_part(part, row)).collect());
            HashSet::<Vec<_>>::from_iter(keys).len() == rows.len()
        });
        are_distinct
            && (!self.prints_its_order()
                || rows.is_sorted_by(|a, b| self.printed_order(a, b).is_le()))
    }
}

impl Output {
    fn read(&self, bytes: &mut &[u8]) -> Option<Value> {
        let value = match self.kind {
            Type::Null | Type::Truth => read::<Option<_>>(bytes)?.map(Value::Bool),
            Type::Label(_) | Type::Text(_) => read::<Option<_>>(bytes)?.map(Value::Label),
            Type::Date => read::<Option<_>>(bytes)?.map(Value::Date),
            Type::Timestamp => read::<Option<_>>(bytes)?.map(Value::Timestamp),
            Type::Number | Type::Root => match read(bytes)? {
                Some((Integer(top), Integer(bottom))) => {
                    // This comes first, as it takes time to bring a long fraction to lowest terms.
                    let is_short = top.bits().max(bottom.bits()) <= 2 * limits::BITS;
                    let number = (is_short && bottom.is_positive())
                        .then(|| BigRational::new(top, bottom))?;
                    let is_root = self.kind == Type::Root;
                    Some(if is_root { Value::Root(number) } else { Value::Number(number) })
                }
                None => None,
            },
        };
        let value = value.unwrap_or(Value::Null);
        self.fraction(&value).map(|_| value)
    }
}
