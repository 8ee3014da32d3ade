//! Where a part stands in its dataset. The signature covers it.

use hs_core::Fingerprint;
use hs_core::wire::ByteArray;
use serde::{Deserialize, Serialize};

/// Where a part stands among those of its dataset. The default is that of a table's first signing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
#[non_exhaustive]
pub struct Place {
    /// How many parts come before it.
    pub index: usize,
    /// The signing of the last part that was signed before it, or before its batch.
    pub after: Option<Fingerprint>,
    /// The parts that were signed together with it, if any were.
    pub batch: Option<Batch>,
}

/// Parts that are signed together, and accepted only together. None names another, so they can be
/// signed side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Batch {
    /// The index of the last.
    pub last: usize,
    /// Random bytes that no other batch has.
    pub salt: ByteArray<16>,
}

type Stored = (usize, Option<Fingerprint>, Option<Batch>);

impl From<Place> for Stored {
    fn from(Place { index, after, batch }: Place) -> Stored {
        (index, after, batch)
    }
}

impl From<Stored> for Place {
    fn from((index, after, batch): Stored) -> Place {
        Place { index, after, batch }
    }
}

impl Place {
    /// Whether the dataset may end with this part.
    pub fn may_be_last(&self) -> bool {
        self.batch.is_none_or(|batch| batch.last == self.index)
    }

    /// The place of the part after this one, whose fingerprint is `signing`. Where a batch starts
    /// there, it is the caller's to add.
    pub fn next(&self, signing: Fingerprint) -> Place {
        let index = self.index.saturating_add(1);
        match self.may_be_last() {
            true => Place { index, after: Some(signing), batch: None },
            false => Place { index, ..*self },
        }
    }

    /// The places of `count` parts that are signed together, of which this is the first.
    #[cfg(feature = "full")]
    pub fn together(self, count: usize) -> Vec<Place> {
        use hs_core::rng::{self, Rng};

        let (mut salt, end) = (ByteArray([0; 16]), self.index.saturating_add(count));
        rng::system().fill_bytes(&mut salt.0);
        let batch = (count > 1).then(|| Batch { last: end - 1, salt });
        (self.index..end).map(|index| Place { index, batch, ..self }).collect()
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Place::default()
    }
}
