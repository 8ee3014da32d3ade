//! A scheme as a verifier knows it.

use crate::{Description, Scheme, implement::Part};

/// All that a [`VerifyingKey`](crate::VerifyingKey) needs of its scheme.
///
/// Every [`Scheme`] has this. Implement it only in a build that leaves out the signer and the
/// prover, and so has no `Scheme`.
pub trait Verifiable: Clone + std::fmt::Debug + Send + Sync + 'static {
    /// The scheme's [`NAME`](Scheme::NAME).
    const SCHEME: &'static str;

    /// The scheme's part of a verifying key.
    type Key: Part;

    /// What [`Scheme::describe`] gives.
    fn description(&self) -> Description;
}

impl<S: Scheme> Verifiable for S {
    const SCHEME: &'static str = S::NAME;

    type Key = S::Verifying;

    fn description(&self) -> Description {
        self.describe()
    }
}
