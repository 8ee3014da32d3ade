//! A list of labels that takes little more memory than its encoding.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// No UTF-8 text has this byte.
const END: u8 = 0xff;

/// Each label, followed by [`END`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels(Vec<u8>);

impl Labels {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let labels = self.0.split_inclusive(|&byte| byte == END);
        labels.map(|label| str::from_utf8(&label[..label.len() - 1]).expect("it was text"))
    }

    pub fn len(&self) -> usize {
        self.0.iter().filter(|&&byte| byte == END).count()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(String::from).collect()
    }

    fn push(&mut self, label: &str) {
        self.0.extend(label.bytes().chain([END]));
    }
}

impl<'a> FromIterator<&'a String> for Labels {
    fn from_iter<I: IntoIterator<Item = &'a String>>(labels: I) -> Self {
        let mut all = Self::default();
        labels.into_iter().for_each(|label| all.push(label));
        all
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut list = serializer.serialize_seq(Some(self.len()))?;
        self.iter().try_for_each(|label| list.serialize_element(label))?;
        list.end()
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Labels {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of labels")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(label) = list.next_element::<String>()? {
            self.push(&label);
        }
        self.0.shrink_to_fit();
        Ok(self)
    }
}
