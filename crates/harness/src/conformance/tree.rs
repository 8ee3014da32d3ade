//! An encoded object as a CBOR tree, and altered copies of it with valid checksums.

use ciborium::Value;
use hs_core::{
    Encoding, Error,
    envelope::{self, Header, kind},
    rng::{Stream, hash},
};

use super::programs::below;

pub(super) struct Tree {
    header: Header,
    body: Value,
}

/// What was changed, and the encoding.
type Altered = (String, Result<Vec<u8>, Error>);

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

impl Tree {
    pub fn of(object: &impl Encoding) -> Result<Self, Error> {
        let bytes = object.to_bytes();
        let mut reader = &bytes[..];
        let header = Header::read(&mut reader)?;
        Ok(Self { body: header.read_body(reader)?, header })
    }

    /// Every node with its path.
    fn nodes(&self) -> Vec<(Vec<usize>, &Value)> {
        let mut nodes = vec![(vec![], &self.body)];
        let mut next = 0;
        while let Some((path, value)) = nodes.get(next).cloned() {
            let below = children(value).into_iter().enumerate();
            nodes.extend(below.map(|(index, child)| ([&path[..], &[index]].concat(), child)));
            next += 1;
        }
        nodes
    }

    fn leaves(&self) -> impl Iterator<Item = (Vec<usize>, &Value)> {
        self.nodes().into_iter().filter(|(_, value)| !value.is_array() && !value.is_map())
    }

    fn at(&self, path: &[usize]) -> Option<&Value> {
        path.iter().try_fold(&self.body, |value, &index| children(value).get(index).copied())
    }

    /// The encoding with `value` at `path`. A verifying key gets its new fingerprint.
    fn with(&self, path: &[usize], value: Value, what: &str) -> Altered {
        let mut body = self.body.clone();
        *path.iter().fold(&mut body, |node, &index| match node {
            Value::Array(items) => &mut items[index],
            Value::Map(entries) => &mut entries[index].1,
            leaf => leaf,
        }) = value;
        let mut header = self.header.clone();
        if header.kind == kind::VERIFYING_KEY {
            let parts = [header.scheme.as_bytes(), &envelope::digest(&body)];
            header.key = hash("hs 1 key fingerprint", &parts).into();
        }
        let mut bytes = Vec::new();
        (format!("{what} at {path:?}"), header.write(&mut bytes, &body).map(|()| bytes))
    }

    /// Each leaf replaced by its counterpart in each donor, and by the next leaf of its own size.
    pub fn with_donated_elements(&self, donors: &[Self]) -> impl Iterator<Item = Altered> {
        let length = |value: &Value| value.as_bytes().map(Vec::len);
        self.leaves().flat_map(move |(path, own)| {
            let mut leaves = self.leaves().map(|(_, value)| value);
            let sibling = leaves.find(|value| *value != own && length(value) == length(own));
            let others = donors.iter().filter_map(|donor| donor.at(&path)).chain(sibling);
            let others: Vec<_> = others.filter(|value| *value != own).cloned().collect();
            others.into_iter().map(move |value| self.with(&path, value, "another valid element"))
        })
    }

    /// Each list and each byte string made shorter, longer and empty.
    pub fn reshaped(&self) -> impl Iterator<Item = Altered> {
        fn variants<T: Clone>(items: &[T], wrap: fn(Vec<T>) -> Value) -> Vec<Value> {
            let Some((last, rest)) = items.split_last() else { return vec![] };
            [rest.to_vec(), [items, std::slice::from_ref(last)].concat(), vec![]].map(wrap).to_vec()
        }
        self.nodes().into_iter().flat_map(move |(path, value)| {
            let variants = match value {
                Value::Array(items) => variants(items, Value::Array),
                Value::Bytes(bytes) => variants(bytes, Value::Bytes),
                _ => vec![],
            };
            variants.into_iter().map(move |value| self.with(&path, value, "another length"))
        })
    }

    /// Each integer made zero, larger by one and huge, and one bit flipped in each byte string.
    pub fn damaged<'a>(&'a self, rng: &'a mut Stream) -> impl Iterator<Item = Altered> {
        self.leaves().flat_map(move |(path, own)| {
            let variants = match own {
                &Value::Integer(value) => {
                    let values = [0, i128::from(value) + 1, u32::MAX.into(), i64::MAX.into()];
                    values.map(Value::from).to_vec()
                }
                Value::Bytes(bytes) if !bytes.is_empty() => {
                    let mut bytes = bytes.clone();
                    let bit = below(rng, 8 * bytes.len());
                    bytes[bit / 8] ^= 1 << (bit % 8);
                    vec![Value::Bytes(bytes)]
                }
                _ => vec![],
            };
            let changed = variants.into_iter().filter(move |value| value != own);
            changed.map(move |value| self.with(&path, value, "a damaged element"))
        })
    }
}
