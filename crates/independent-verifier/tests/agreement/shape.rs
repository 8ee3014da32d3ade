//! A look into a shape, by which a test sees that it reached what it is about.

use std::collections::BTreeSet;

use ciborium::Value as Cbor;
use hs_query::{Answer, Query};

use crate::restate;

pub struct Shape(Cbor);

impl Shape {
    pub fn of(query: &Query, answer: &Answer) -> Self {
        Self(ciborium::from_reader(&restate::reduction(query, answer).shape[..]).unwrap())
    }

    fn field<'a>(map: &'a Cbor, name: &str) -> &'a Cbor {
        &map.as_map().unwrap().iter().find(|(key, _)| key.as_text() == Some(name)).unwrap().1
    }

    fn list(&self, name: &str) -> &[Cbor] {
        Self::field(&self.0, name).as_array().unwrap()
    }

    fn is_summed(frame: &Cbor) -> bool {
        *Self::field(frame, "direct") == false.into()
    }

    /// The size of each summed frame, ascending.
    pub fn summed(&self) -> Vec<usize> {
        let summed = self.list("frames").iter().filter(|frame| Self::is_summed(frame));
        let mut sizes: Vec<_> =
            summed.map(|frame| Self::field(frame, "size").deserialized().unwrap()).collect();
        sizes.sort_unstable();
        sizes
    }

    /// The name of each kind of gate that it has in summed frames, or in direct ones.
    pub fn gates(&self, summed: bool) -> BTreeSet<String> {
        let name = |column: &Cbor| {
            let (frame, _stage, gate): (usize, usize, Cbor) = column.deserialized().unwrap();
            let name = gate.as_map().map_or(&gate, |map| &map[0].0).as_text().unwrap().to_owned();
            (Self::is_summed(&self.list("frames")[frame]) == summed).then_some(name)
        };
        self.list("columns").iter().filter_map(name).collect()
    }

    /// The name of each calendar field that it reads from a strand.
    pub fn calendar_fields(&self) -> BTreeSet<String> {
        let name = |column: &Cbor| {
            let (_, input) = column.as_array()?[2].as_map()?.first()?;
            let (kind, content) = input.as_map()?.first()?;
            let name = content.as_array()?[1].as_text()?;
            (kind.as_text() == Some("field")).then(|| name.to_owned())
        };
        self.list("columns").iter().filter_map(name).collect()
    }
}
