//! The signer's key.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::{KeyInfo, key};
use crate::{
    Encoding, Error, Fingerprint, Scheme,
    envelope::{self, Header, kind},
    wire::ByteArray,
};

/// Keys the hash from which each signing takes its randomness, so that a weak RNG reveals nothing.
#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(transparent)]
pub(super) struct DerivationKey(pub ByteArray<32>);

/// The signer's secret key. It is wiped when the last clone is dropped, and `Debug` hides it.
pub struct SigningKey<S: Scheme> {
    pub(super) fingerprint: Fingerprint,
    pub(super) body: Arc<(KeyInfo, S::Signing, DerivationKey)>,
}

key!(SigningKey<S: Scheme>, Signing);

impl<S: Scheme> SigningKey<S> {
    pub(crate) fn derivation_key(&self) -> &[u8; 32] {
        &self.body.2.0.0
    }
}

impl<S: Scheme> Encoding for SigningKey<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Header::new(S::NAME, kind::SIGNING_KEY, self.fingerprint).write(writer, &*self.body)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (fingerprint, body) = envelope::read(reader, S::NAME, kind::SIGNING_KEY)?;
        let key = Self { fingerprint, body: Arc::new(body) };
        key.info().validate()?;
        Ok(key)
    }
}
