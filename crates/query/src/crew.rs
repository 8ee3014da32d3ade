//! The machines that prove one query together.
//!
//! All run the same code, each on the parts that it holds, and they meet wherever one needs a sum
//! over the rows of all. One is the *lead*, which writes the proof. The others are *workers*, which
//! talk only to the lead. **All are one server: they trust each other, and their messages are secret.**

use std::fmt;

use hs_core::wire::Bytes;
use serde::{Serialize, de::DeserializeOwned};

/// Another machine has stopped answering, or has answered out of turn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a machine has dropped out of the proof: {0}")]
pub struct Lost(pub String);

impl From<Lost> for hs_core::Error {
    fn from(lost: Lost) -> Self {
        std::io::Error::other(lost).into()
    }
}

/// The lead's line to its workers. It calls the two methods in turn, starting with the first.
pub trait Workers: Sync {
    /// Waits for the next message of each, in the order of their numbers.
    fn gather(&self) -> Result<Vec<Vec<u8>>, Lost>;
    /// Gives all the same reply. It must not wait for their next messages.
    fn reply(&self, reply: Vec<u8>) -> Result<(), Lost>;
}

/// A worker's line to the lead.
pub trait Lead: Sync {
    /// Sends a message, and waits for the reply.
    fn exchange(&self, message: Vec<u8>) -> Result<Vec<u8>, Lost>;
}

/// This machine's role.
#[derive(Clone, Copy, Default)]
pub enum Crew<'a> {
    /// It holds every part, and encodes no message.
    #[default]
    Alone,
    /// It is the lead, with the number 0.
    Lead(&'a dyn Workers),
    /// It is the worker with this number, from 1.
    Worker(usize, &'a dyn Lead),
}

/// What machines send each other.
pub trait Message: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Message for T {}

impl Crew<'_> {
    /// Whether there is no other machine.
    pub fn is_alone(self) -> bool {
        matches!(self, Self::Alone)
    }

    /// This machine's number.
    pub fn number(self) -> usize {
        if let Self::Worker(number, _) = self { number } else { 0 }
    }

    /// Whether this machine writes the proof.
    pub fn leads(self) -> bool {
        self.number() == 0
    }

    /// The lead's `own`, on every machine.
    pub fn shared<T: Message>(self, own: T) -> Result<T, Lost> {
        match self {
            Self::Alone => Ok(own),
            Self::Lead(workers) => {
                workers.gather()?;
                workers.reply(encoded(&own)).map(|()| own)
            }
            Self::Worker(_, lead) => decoded(&lead.exchange(vec![])?),
        }
    }

    /// Every machine's `own` merged in the order of their numbers, on the lead. A worker keeps its own.
    pub fn gathered<T: Message>(self, own: T, merge: impl Fn(T, T) -> T) -> Result<T, Lost> {
        match self {
            Self::Alone => Ok(own),
            Self::Lead(workers) => {
                let messages = workers.gather()?;
                workers.reply(vec![])?;
                messages.iter().try_fold(own, |all, message| Ok(merge(all, decoded(message)?)))
            }
            Self::Worker(_, lead) => lead.exchange(encoded(&own)).map(|_| own),
        }
    }

    /// The same, on every machine.
    pub fn merged<T: Message>(self, own: T, merge: impl Fn(T, T) -> T) -> Result<T, Lost> {
        self.shared(self.gathered(own, merge)?)
    }

    /// Every machine's `own`, by their numbers, on every machine.
    pub fn each<T: Message>(self, own: T) -> Result<Vec<T>, Lost> {
        if self.is_alone() {
            return Ok(vec![own]);
        }
        let all = self.merged(vec![Bytes(encoded(&own))], joined)?;
        all.iter().map(|message| decoded(&message.0)).collect()
    }
}

/// One list after the other, as a way to merge.
pub fn joined<T>(mut all: Vec<T>, more: Vec<T>) -> Vec<T> {
    all.extend(more);
    all
}

fn encoded(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Lost> {
    ciborium::from_reader(bytes).map_err(|_| Lost("its message is not the one that is due".into()))
}

impl fmt::Debug for Crew<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crew").field("number", &self.number()).finish_non_exhaustive()
    }
}
