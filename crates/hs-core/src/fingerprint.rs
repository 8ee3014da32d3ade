//! Short names for keys, signings and programs.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, wire::ByteArray};

/// A 256-bit BLAKE3 digest, shown and parsed as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(ByteArray<32>);

impl Fingerprint {
    /// The digest.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0.0
    }
}

impl From<[u8; 32]> for Fingerprint {
    fn from(bytes: [u8; 32]) -> Self {
        Self(ByteArray(bytes))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0.0).to_hex())
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(hex: &str) -> Result<Self, Error> {
        let hash = blake3::Hash::from_hex(hex)
            .map_err(|_| Error::Malformed("a fingerprint is 64 hexadecimal digits".into()))?;
        Ok((*hash.as_bytes()).into())
    }
}
