//! What only some schemes can do: a trait for each, and the list of those that a scheme has.

use std::fmt;

use crate::{
    DatasetId, Error, Proof, Scheme, SigningKey, VerifyingKey,
    implement::{Admitted, Saved, Signing},
};

/// A scheme that signs a dataset value by value, for [`Scheme::open_dataset`].
pub trait OpenEnded: Scheme {
    /// Signs one value at a slot that `signing` has not used.
    fn sign_slot(
        key: &SigningKey<Self>,
        signing: &Signing,
        slot: usize,
        value: i64,
    ) -> Result<Self::Signature, Error>;
}

/// A scheme whose saved [`Prepared`](crate::Prepared) needs neither the key nor the program.
pub trait Compact: Scheme {
    /// The saved form, or `None` where this key has none.
    fn save(precomputed: &Self::Precomputed) -> Option<Saved>;

    /// Reads what [`save`](Self::save) wrote, so that it would write the same again.
    fn load(saved: &Saved) -> Result<Self::Precomputed, Error>;
}

/// A scheme whose certificate is a signature, which [`Scheme::authenticate`] then checks.
pub trait Certifying: Scheme {
    /// Checks that signature alone.
    fn check_certificate(
        key: &VerifyingKey<Self>,
        dataset: &DatasetId,
        proof: &Proof<Self>,
        _: Admitted,
    ) -> Result<(), Error>;
}

pub(crate) type SignSlot<S> =
    fn(&SigningKey<S>, &Signing, usize, i64) -> Result<<S as Scheme>::Signature, Error>;
type Save<S> = fn(&<S as Scheme>::Precomputed) -> Option<Saved>;
type Load<S> = fn(&Saved) -> Result<<S as Scheme>::Precomputed, Error>;
type CheckCertificate<S> =
    fn(&VerifyingKey<S>, &DatasetId, &Proof<S>, Admitted) -> Result<(), Error>;

/// The optional traits that a scheme implements, for code that knows it only as a [`Scheme`].
/// One that has all three sets [`Scheme::ABILITIES`] to
/// `Abilities::NONE.open_ended().compact().certifying()`.
pub struct Abilities<S: Scheme> {
    pub(crate) sign_slot: Option<SignSlot<S>>,
    pub(crate) save: Option<Save<S>>,
    pub(crate) load: Option<Load<S>>,
    pub(crate) check_certificate: Option<CheckCertificate<S>>,
}

impl<S: Scheme> Abilities<S> {
    /// None of them.
    pub const NONE: Self =
        Self { sign_slot: None, save: None, load: None, check_certificate: None };
}

impl<S: OpenEnded> Abilities<S> {
    /// Adds [`OpenEnded`].
    pub const fn open_ended(self) -> Self {
        Self { sign_slot: Some(S::sign_slot), ..self }
    }
}

impl<S: Compact> Abilities<S> {
    /// Adds [`Compact`].
    pub const fn compact(self) -> Self {
        Self { save: Some(S::save), load: Some(S::load), ..self }
    }
}

impl<S: Certifying> Abilities<S> {
    /// Adds [`Certifying`].
    pub const fn certifying(self) -> Self {
        Self { check_certificate: Some(S::check_certificate), ..self }
    }
}

impl<S: Scheme> fmt::Debug for Abilities<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Abilities").finish_non_exhaustive()
    }
}

/// The error for a scheme that lacks an ability.
pub(crate) fn lacks<S: Scheme>(what: &str) -> Error {
    Error::Unsupported { scheme: S::NAME, reason: format!("it has no {what}") }
}
