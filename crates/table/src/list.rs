//! Decoding lists.

use hs_core::wire::bounded;
use serde::{Deserialize, Deserializer, Serialize};

/// An array that stops decoding at its item `N + 1`, so that a small file cannot fill the memory.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct AtMost<T, const N: usize>(pub Vec<T>);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for AtMost<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        bounded::<D, T, N>(deserializer).map(AtMost)
    }
}
