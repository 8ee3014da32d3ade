//! All that a proof of version 1 makes public.

use std::fmt;

use hs_core::wire::{Bytes, Integer, bounded};
use num_bigint::BigInt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeSeq};

use crate::limits;

/// A list of [`Group`]s. Decoded, they would take many times their size in a file, so each stays
/// encoded until a query has bounded it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    count: usize,
    encoded: Vec<u8>,
}

/// What is public about one group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Group {
    /// Its cell in each of the query's [`keys`](super::Query::keys).
    pub key: Vec<Option<i64>>,
    /// Each public sum.
    pub sums: Vec<BigInt>,
    /// Each order statistic, as a cell of its column.
    pub ranks: Vec<Option<i64>>,
    /// The outcome of each claim, and then whether each hidden count behind a `SUM` is zero.
    pub facts: Vec<Option<bool>>,
}

/// An aggregate has at most six sums.
const MOST: usize = 6 * limits::AGGREGATES + 1;

#[derive(Serialize, Deserialize)]
struct Stored(
    #[serde(deserialize_with = "bounded::<_, _, { limits::KEYS }>")] Vec<Option<i64>>,
    #[serde(deserialize_with = "sums")] Vec<Integer>,
    #[serde(deserialize_with = "bounded::<_, _, MOST>")] Vec<Option<i64>>,
    #[serde(deserialize_with = "bounded::<_, _, MOST>")] Vec<Option<bool>>,
);

/// Refuses a sum that no query has before converting it, which takes several times its size.
fn sums<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Integer>, D::Error> {
    let sum = |Bytes(bytes)| match bytes.len() as u64 <= limits::BITS / 8 + 1 {
        true => Ok(Integer(BigInt::from_signed_bytes_be(&bytes))),
        false => Err(de::Error::custom("a sum is too long")),
    };
    bounded::<_, _, MOST>(deserializer)?.into_iter().map(sum).collect()
}

impl From<Stored> for Group {
    fn from(Stored(key, sums, ranks, facts): Stored) -> Self {
        Self { key, sums: sums.into_iter().map(|sum| sum.0).collect(), ranks, facts }
    }
}

impl From<Group> for Stored {
    fn from(Group { key, sums, ranks, facts }: Group) -> Self {
        Self(key, sums.into_iter().map(Integer).collect(), ranks, facts)
    }
}

impl Answer {
    /// The answer that has these groups.
    pub fn new(groups: &[Group]) -> Self {
        let mut answer = Self::default();
        groups.iter().for_each(|group| answer.push(group));
        answer
    }

    fn push(&mut self, group: &Group) {
        ciborium::into_writer(group, &mut self.encoded).expect("writing to memory cannot fail");
        self.count += 1;
    }

    /// Decodes each group in turn.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group> {
        let mut rest = &self.encoded[..];
        (0..self.count).map(move |_| ciborium::from_reader(&mut rest).unwrap_or_default())
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.count))?;
        self.groups().try_for_each(|group| list.serialize_element(&group))?;
        list.end()
    }
}

impl<'de> Deserialize<'de> for Answer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Reader)
    }
}

struct Reader;

impl<'de> de::Visitor<'de> for Reader {
    type Value = Answer;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of at most {} groups", limits::GROUPS)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Answer, A::Error> {
        let mut answer = Answer::default();
        while let Some(group) = list.next_element()? {
            if answer.count == limits::GROUPS {
                return Err(de::Error::invalid_length(answer.count + 1, &self));
            }
            answer.push(&group);
        }
        Ok(answer)
    }
}
