//! A program on the wire: the words of its digest, and its outputs.

use std::io::{Read, Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Builder, Program, Wire};
use crate::{
    Encoding, Error,
    envelope::{self, kind},
    wire::bounded,
};

#[derive(PartialEq, Serialize, Deserialize)]
struct Stored(
    /// The gates, end to end. None takes more than three words for each unit of its size.
    #[serde(deserialize_with = "bounded::<_, _, { 3 * Program::MAX_SIZE }>")]
    Vec<i64>,
    /// The gate of each output.
    #[serde(deserialize_with = "bounded::<_, _, { Program::MAX_SIZE }>")]
    Vec<i64>,
);

impl Stored {
    fn of(program: &Program) -> Self {
        let mut all = Vec::new();
        for gate in program.gates() {
            gate.words(|words| all.extend(words.iter().map(|&word| word as i64)));
        }
        Self(all, program.outputs().iter().map(|&output| output as i64).collect())
    }

    /// Replays the gates through a builder, so that a decoded program has passed every check that
    /// a built one has.
    fn build(&self) -> Result<Program, Error> {
        let mut builder = Builder::new();
        let outputs = self.replay(&mut builder).ok_or_else(|| {
            Error::InvalidProgram("a gate is cut short, or reads no earlier gate".into())
        })?;
        let program = builder.build(outputs)?;
        // The builder sorts the inputs and drops dead gates, which would change the digest.
        if Self::of(&program) != *self {
            return Err(Error::InvalidProgram("its gates are not in their one valid order".into()));
        }
        Ok(program)
    }

    /// The wires of the outputs.
    fn replay(&self, builder: &mut Builder) -> Option<Vec<Wire>> {
        let earlier = |wires: &[Wire], gate: i64| wires.get(usize::try_from(gate).ok()?).copied();
        let (mut wires, mut rest) = (Vec::new(), &self.0[..]);
        while !rest.is_empty() {
            let (wire, length) = match *rest {
                [0, slot, ..] => (builder.input(usize::try_from(slot as u64).ok()?), 2),
                [1, constant, count, ref after @ ..] => {
                    let pairs = after.as_chunks().0.get(..usize::try_from(count).ok()?)?;
                    let terms = pairs.iter().map(|&[c, gate]| Some((c, earlier(&wires, gate)?)));
                    let terms: Vec<_> = terms.collect::<Option<_>>()?;
                    (builder.linear(terms, constant), 3 + 2 * pairs.len())
                }
                [2, left, right, ..] => {
                    (builder.mul(earlier(&wires, left)?, earlier(&wires, right)?), 3)
                }
                _ => return None,
            };
            wires.push(wire);
            rest = &rest[length..];
        }
        self.1.iter().map(|&output| earlier(&wires, output)).collect()
    }
}

impl Serialize for Program {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Program {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

/// A verifier must know what a program that it receives means, or compare its
/// [`digest`](Program::digest) with a known one: a proof is only about the program it is given.
impl Encoding for Program {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        envelope::write_keyless(writer, kind::PROGRAM, self)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        envelope::read_keyless(reader, kind::PROGRAM)
    }
}
