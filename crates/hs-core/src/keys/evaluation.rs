//! The server's key.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use super::{KeyInfo, VerifyingKey, check_same_key, key, verifying::mismatch};
use crate::{
    Encoding, Error, Fingerprint, Scheme,
    envelope::{self, Header, kind},
    v1,
};

/// The public key with which a server derives proofs.
///
/// Under a [`hiding`](crate::Description::hiding) scheme it carries the verifying key, and reading
/// it refuses any change to either.
pub struct EvaluationKey<S: Scheme> {
    pub(super) fingerprint: Fingerprint,
    pub(super) body: Arc<(KeyInfo, S::Evaluation)>,
    pub(super) verifying: Option<VerifyingKey<S>>,
}

key!(EvaluationKey<S: Scheme>, Evaluation, verifying);

impl<S: Scheme> EvaluationKey<S> {
    /// The verifying key that has this key's fingerprint, with which a server checks its own
    /// proofs. Only a key of a hiding scheme carries it, and not one of format version 1.
    pub fn verifying_key(&self) -> Option<&VerifyingKey<S>> {
        self.verifying.as_ref()
    }

    /// The same key, carrying its verifying key, also when it is written. A hiding scheme then
    /// checks a key of format version 1 as fully as a new one.
    pub fn with_verifying_key(self, key: &VerifyingKey<S>) -> Result<Self, Error> {
        check_same_key(self.fingerprint, key.fingerprint())?;
        if self.info() != key.info() {
            return Err(mismatch());
        }
        Ok(Self { verifying: Some(key.clone()), ..self })
    }
}

impl<S: Scheme> Encoding for EvaluationKey<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let body = (self.info(), self.material(), self.verifying_key().map(VerifyingKey::material));
        Header::new(S::NAME, kind::EVALUATION_KEY, self.fingerprint).write(writer, &body)
    }

    fn read_from(mut reader: impl Read) -> Result<Self, Error> {
        let header = Header::read(&mut reader)?;
        header.expect(S::NAME, kind::EVALUATION_KEY)?;
        let (info, material, verifying): (KeyInfo, _, _) = match header.version {
            1 => v1::evaluation_key::<S>(&header, reader)?,
            _ => header.read_body(reader)?,
        };
        info.validate()?;

        // The fingerprint covers the info by way of the verifying key, and the info has the digest.
        let decode = |part| VerifyingKey::decoded(header.key, info.clone(), part);
        let verifying = verifying.map(decode).transpose()?;
        if let Some(digest) = info.evaluation_digest()
            && (verifying.is_none() || digest != envelope::digest(&material).into())
        {
            return Err(mismatch());
        }
        Ok(Self { fingerprint: header.key, body: Arc::new((info, material)), verifying })
    }
}
