//! A dataset's identity, and a dataset with its signatures.

use std::{
    fmt,
    io::{Read, Write},
};

use crate::{
    Encoding, Error, Fingerprint, Program, Scheme, SignedValue,
    envelope::{self, Header, kind},
    keys::check_same_key,
    rng::hash,
    wire::Bytes,
};

/// The dataset that a verifier asks about: a name and a length, both authenticated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DatasetId {
    name: Bytes,
    length: Option<usize>,
}

impl DatasetId {
    /// The dataset of exactly `length` values that was signed under `name`.
    pub fn new(name: impl AsRef<[u8]>, length: usize) -> Self {
        Self { name: Bytes(name.as_ref().to_vec()), length: Some(length) }
    }

    /// The open-ended dataset that was signed under `name`. A proof about it shows the values that
    /// the program reads were signed, and says nothing of whether more follow.
    pub fn open_ended(name: impl AsRef<[u8]>) -> Self {
        Self { name: Bytes(name.as_ref().to_vec()), length: None }
    }

    /// The name.
    pub fn name(&self) -> &[u8] {
        &self.name.0
    }

    /// The number of values, unless the dataset is open-ended.
    pub fn length(&self) -> Option<usize> {
        self.length
    }

    /// Binds the scheme, the key, the name and the length in one digest, for a scheme to certify
    /// or to expand labels from.
    pub fn digest(&self, scheme: &str, key: Fingerprint) -> [u8; 32] {
        let length = self.length.map(|length| (length as u64).to_le_bytes());
        let length = length.as_ref().map_or(&[][..], |bytes| bytes);
        hash("hs 1 dataset", &[scheme.as_bytes(), key.as_bytes(), self.name(), length])
    }
}

/// Refuses a program that reads past `length` values.
pub(crate) fn check_reach(program: &Program, length: usize) -> Result<(), Error> {
    if program.inputs() > length {
        return Err(Error::DatasetTooShort { needed: program.inputs(), length });
    }
    Ok(())
}

/// Names one signing of a dataset by its certificate.
pub(crate) fn signing_fingerprint<S: Scheme>(
    key: Fingerprint,
    certificate: &S::Certificate,
) -> Fingerprint {
    hash("hs 1 signing fingerprint", &[key.as_bytes(), &envelope::digest(certificate)]).into()
}

/// What the server holds: the values in the clear, a certificate, and a signature per value.
pub struct SignedDataset<S: Scheme> {
    key: Fingerprint,
    id: DatasetId,
    values: Vec<i64>,
    certificate: S::Certificate,
    signatures: Vec<S::Signature>,
}

impl<S: Scheme> SignedDataset<S> {
    /// Joins parts that were stored apart. Only their counts are checked here;
    /// [`Scheme::check_dataset`] checks the signatures.
    pub fn from_parts(
        key: Fingerprint,
        id: DatasetId,
        values: Vec<i64>,
        certificate: S::Certificate,
        signatures: Vec<S::Signature>,
    ) -> Result<Self, Error> {
        let length = id.length.unwrap_or(values.len());
        if values.len() != length || signatures.len() != length {
            return Err(Error::Malformed(format!(
                "a dataset of length {length} has {} values and {} signatures",
                values.len(),
                signatures.len()
            )));
        }
        Ok(Self { key, id, values, certificate, signatures })
    }

    /// Adds the next value of an open-ended dataset. Its signature is not checked here.
    pub fn push(&mut self, value: SignedValue<S>) -> Result<(), Error> {
        check_same_key(self.key, value.key)?;
        let (slot, next) = (value.slot, self.values.len());
        let fault = if self.id.length.is_some() {
            "the dataset is not open-ended".into()
        } else if value.signing != self.fingerprint() {
            "the value belongs to another signing".into()
        } else if slot != next {
            format!("the value is for slot {slot}, but slot {next} comes next")
        } else {
            self.values.push(value.value);
            self.signatures.push(value.signature);
            return Ok(());
        };
        Err(Error::Malformed(fault))
    }

    /// The fingerprint of the key that signed it.
    pub fn key_fingerprint(&self) -> Fingerprint {
        self.key
    }

    /// Tells this signing from any other under the same name. Its proofs have the same one.
    pub fn fingerprint(&self) -> Fingerprint {
        signing_fingerprint::<S>(self.key, &self.certificate)
    }

    /// The identity that it claims.
    pub fn id(&self) -> &DatasetId {
        &self.id
    }

    /// The values.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// The part that all its signatures share.
    pub fn certificate(&self) -> &S::Certificate {
        &self.certificate
    }

    /// One signature per value.
    pub fn signatures(&self) -> &[S::Signature] {
        &self.signatures
    }
}

impl<S: Scheme> Encoding for SignedDataset<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let Self { key, id, values, certificate, signatures } = self;
        let body = (&id.name, id.length, values, certificate, signatures);
        Header::new(S::NAME, kind::SIGNED_DATASET, *key).write(writer, &body)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (key, (name, length, values, certificate, signatures)) =
            envelope::read(reader, S::NAME, kind::SIGNED_DATASET)?;
        Self::from_parts(key, DatasetId { name, length }, values, certificate, signatures)
    }
}

impl<S: Scheme> Clone for SignedDataset<S> {
    fn clone(&self) -> Self {
        Self {
            key: self.key,
            id: self.id.clone(),
            values: self.values.clone(),
            certificate: self.certificate.clone(),
            signatures: self.signatures.clone(),
        }
    }
}

impl<S: Scheme> fmt::Debug for SignedDataset<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignedDataset")
            .field("scheme", &S::NAME)
            .field("id", &self.id)
            .field("fingerprint", &self.fingerprint())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_binds_every_field() {
        let (id, key) = (DatasetId::new("a", 0), Fingerprint::from([0; 32]));
        let digests = [
            id.digest("s", key),
            id.digest("t", key),
            id.digest("s", [1; 32].into()),
            DatasetId::new("b", 0).digest("s", key),
            DatasetId::new("a", 1).digest("s", key),
            DatasetId::open_ended("a").digest("s", key),
        ];
        assert_eq!(std::collections::HashSet::from(digests).len(), digests.len());
    }
}
