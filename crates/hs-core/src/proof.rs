//! A proof.

use std::{
    fmt,
    io::{Read, Write},
};

use crate::{
    Encoding, Error, Fingerprint, Scheme,
    dataset::signing_fingerprint,
    envelope::{self, Header, kind},
};

/// Evidence that a result is a program's output on a signed dataset. The result travels beside it.
///
/// Unless its scheme is [`hiding`](crate::Description::hiding), a verifier can test guesses of the
/// values against it.
pub struct Proof<S: Scheme> {
    key: Fingerprint,
    certificate: S::Certificate,
    witness: S::Witness,
}

impl<S: Scheme> Proof<S> {
    /// Joins parts that were stored apart. Nothing is checked until verification.
    pub fn from_parts(key: Fingerprint, certificate: S::Certificate, witness: S::Witness) -> Self {
        Self { key, certificate, witness }
    }

    /// The fingerprint of the key that it claims.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.key
    }

    /// The [`fingerprint`](crate::SignedDataset::fingerprint) of the signing that it is about.
    /// Compare it with a known one to pin one of several versions signed under a name.
    pub fn fingerprint(&self) -> Fingerprint {
        signing_fingerprint::<S>(self.key, &self.certificate)
    }

    /// The dataset's certificate.
    pub fn certificate(&self) -> &S::Certificate {
        &self.certificate
    }

    /// The part that evaluation derived.
    pub fn witness(&self) -> &S::Witness {
        &self.witness
    }
}

impl<S: Scheme> Encoding for Proof<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Header::new(S::NAME, kind::PROOF, self.key)
            .write(writer, &(&self.certificate, &self.witness))
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (key, (certificate, witness)) = envelope::read(reader, S::NAME, kind::PROOF)?;
        Ok(Self { key, certificate, witness })
    }
}

impl<S: Scheme> Clone for Proof<S> {
    fn clone(&self) -> Self {
        Self::from_parts(self.key, self.certificate.clone(), self.witness.clone())
    }
}

impl<S: Scheme> fmt::Debug for Proof<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proof")
            .field("scheme", &S::NAME)
            .field("fingerprint", &self.fingerprint())
            .finish_non_exhaustive()
    }
}
