//! Datasets that are signed value by value.

use std::{
    fmt,
    io::{Read, Write},
};

use crate::{
    Encoding, Error, Fingerprint, Scheme, SigningKey,
    abilities::SignSlot,
    envelope::{self, Header, kind},
    implement::Signing,
};

/// The signer's handle on an open-ended dataset, from [`Scheme::open_dataset`].
///
/// Two values signed at one slot would let a server forge. So the handle counts the slots itself,
/// and cannot be cloned or stored: once it is dropped, the dataset takes no more values.
pub struct OpenDataset<S: Scheme> {
    pub(crate) sign_slot: SignSlot<S>,
    pub(crate) key: SigningKey<S>,
    pub(crate) signing: Signing,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) next_slot: usize,
}

impl<S: Scheme> OpenDataset<S> {
    /// Signs `value` at the next slot. A refused value does not use the slot up.
    pub fn sign(&mut self, value: i64) -> Result<SignedValue<S>, Error> {
        let (slot, limits) = (self.next_slot, self.key.info().limits());
        limits.check_length(slot + 1)?;
        limits.check_value(slot, value)?;
        let signature = (self.sign_slot)(&self.key, &self.signing, slot, value)?;
        self.next_slot += 1;
        Ok(SignedValue {
            key: self.key.fingerprint(),
            signing: self.fingerprint,
            slot,
            value,
            signature,
        })
    }
}

impl<S: Scheme> fmt::Debug for OpenDataset<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpenDataset")
            .field("id", self.signing.dataset())
            .field("next_slot", &self.next_slot)
            .finish_non_exhaustive()
    }
}

/// One value of an open-ended dataset, on its way to [`SignedDataset::push`](crate::SignedDataset::push).
pub struct SignedValue<S: Scheme> {
    pub(crate) key: Fingerprint,
    pub(crate) signing: Fingerprint,
    pub(crate) slot: usize,
    pub(crate) value: i64,
    pub(crate) signature: S::Signature,
}

impl<S: Scheme> SignedValue<S> {
    /// Its position in the dataset, from 0.
    pub fn slot(&self) -> usize {
        self.slot
    }

    /// The value.
    pub fn value(&self) -> i64 {
        self.value
    }

    /// The [`fingerprint`](crate::SignedDataset::fingerprint) of the dataset that it extends.
    pub fn fingerprint(&self) -> Fingerprint {
        self.signing
    }
}

impl<S: Scheme> Encoding for SignedValue<S> {
    fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        let body = (self.signing, self.slot, self.value, &self.signature);
        Header::new(S::NAME, kind::SIGNED_VALUE, self.key).write(writer, &body)
    }

    fn read_from(reader: impl Read) -> Result<Self, Error> {
        let (key, (signing, slot, value, signature)) =
            envelope::read(reader, S::NAME, kind::SIGNED_VALUE)?;
        Ok(Self { key, signing, slot, value, signature })
    }
}

impl<S: Scheme> Clone for SignedValue<S> {
    fn clone(&self) -> Self {
        Self { signature: self.signature.clone(), ..*self }
    }
}

impl<S: Scheme> fmt::Debug for SignedValue<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignedValue")
            .field("slot", &self.slot)
            .field("value", &self.value)
            .finish_non_exhaustive()
    }
}
