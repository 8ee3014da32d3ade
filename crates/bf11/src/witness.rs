//! The part of a proof that evaluation derives.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Signature;

/// The most outputs of a program. It bounds the memory that reading a proof can take.
pub(crate) const MAX_OUTPUTS: usize = 1 << 20;

/// One signature for each output of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Witness(pub(crate) Vec<Signature>);

impl<'de> Deserialize<'de> for Witness {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Witness;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a signature for each output")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Witness, A::Error> {
        let mut signatures = Vec::new();
        while let Some(bytes) = items.next_element()? {
            if signatures.len() == MAX_OUTPUTS {
                let reason = format!("the proof has more than {MAX_OUTPUTS} outputs");
                return Err(de::Error::custom(reason));
            }
            signatures.push(Signature(bytes));
        }
        Ok(Witness(signatures))
    }
}
