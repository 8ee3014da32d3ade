//! The verifier's key.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use super::{KeyInfo, key};
use crate::{
    Encoding, Error, Fingerprint, Verifiable,
    envelope::{self, Header, kind},
    rng::hash,
};

/// The public key with which anyone checks results.
pub struct VerifyingKey<S: Verifiable> {
    fingerprint: Fingerprint,
    body: Arc<(KeyInfo, S::Key)>,
}

key!(VerifyingKey<S: Verifiable>, Key);

impl<S: Verifiable> VerifyingKey<S> {
    pub(super) fn new(info: KeyInfo, material: S::Key) -> Self {
        let body = Arc::new((info, material));
        let digest = envelope::digest(&*body);
        let fingerprint = hash("hs 1 key fingerprint", &[S::SCHEME.as_bytes(), &digest]).into();
        Self { fingerprint, body }
    }

    /// The key that a file holds, unless the file claims another fingerprint for it.
    pub(super) fn decoded(
        claimed: Fingerprint,
        info: KeyInfo,
        material: S::Key,
    ) -> Result<Self, Error> {
        let key = Self::new(info, material);
        if key.fingerprint != claimed {
            return Err(mismatch());
        }
        key.info().validate()?;
        Ok(key)
    }
}

pub(super) fn mismatch() -> Error {
    Error::Malformed("the key does not match its fingerprint; get it again from the signer".into())
}

impl<S: Verifiable> Encoding for VerifyingKey<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Header::new(S::SCHEME, kind::VERIFYING_KEY, self.fingerprint).write(writer, &*self.body)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (claimed, (info, material)) = envelope::read(reader, S::SCHEME, kind::VERIFYING_KEY)?;
        Self::decoded(claimed, info, material)
    }
}
