//! The types that only the implementer of a [`Scheme`] meets.
//!
//! Only the trait's provided methods make a [`Signing`], a [`Statement`] or an [`Admitted`]. So no
//! caller reaches a hook that signs or accepts without the common checks:
//!
//! ```compile_fail,E0423
//! use hs_core::{Scheme, SignedDataset, VerifyingKey, implement::Admitted};
//!
//! fn accepts<S: Scheme>(scheme: &S, key: &VerifyingKey<S>, signed: &SignedDataset<S>) -> bool {
//!     scheme.check_signatures(key, signed, Admitted(())).is_ok()
//! }
//! ```

use std::fmt;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use crate::abilities::{Abilities, Certifying, Compact, OpenEnded};
use crate::{
    DatasetId, Error, Fingerprint, Scheme, Security, SigningKey, envelope,
    rng::{CryptoRng, Seed},
    wire::Bytes,
};

/// A scheme's part of a key, a signed dataset or a proof. It must serialise without error, and
/// the same way every time. Use the types of [`wire`](crate::wire) for bytes and large integers.
pub trait Part: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Part for T {}

/// What [`Scheme::generate`] returns.
pub struct KeyMaterial<S: Scheme> {
    pub(crate) signing: S::Signing,
    pub(crate) evaluation: S::Evaluation,
    pub(crate) verifying: S::Verifying,
    pub(crate) security: Security,
    pub(crate) modulus: Option<BigInt>,
}

impl<S: Scheme> KeyMaterial<S> {
    /// `security` is the estimate for these very keys. `modulus` is the number modulo which the
    /// verifier's equations fix a result; give `None` only if they fix it exactly.
    pub fn new(
        signing: S::Signing,
        evaluation: S::Evaluation,
        verifying: S::Verifying,
        security: Security,
        modulus: Option<BigInt>,
    ) -> Self {
        Self { signing, evaluation, verifying, security, modulus }
    }
}

impl<S: Scheme> fmt::Debug for KeyMaterial<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyMaterial").field("security", &self.security).finish_non_exhaustive()
    }
}

/// One signing of one dataset.
#[derive(Debug)]
pub struct Signing {
    dataset: DatasetId,
    seed: Seed,
}

impl Signing {
    pub(crate) fn new<S: Scheme, R: CryptoRng + ?Sized>(
        key: &SigningKey<S>,
        dataset: DatasetId,
        values: &[i64],
        rng: &mut R,
    ) -> Self {
        let identity = dataset.digest(S::NAME, key.fingerprint());
        let values: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let seed = Seed::fresh("hs 1 signing", rng, &[key.derivation_key(), &identity, &values]);
        Self { dataset, seed }
    }

    /// The identity to authenticate; see [`DatasetId::digest`].
    pub fn dataset(&self) -> &DatasetId {
        &self.dataset
    }

    /// The source of every dataset key, salt and sample of this signing. It is hashed from a secret
    /// of the signing key, fresh random bytes, the identity and the values.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }
}

/// Shows a hook that its arguments have passed the common checks, and so belong to one key.
#[derive(Debug)]
pub struct Admitted(pub(crate) ());

/// What a proof must show. The result has one number per output, each within its interval, and
/// the program is within the common limits and the dataset's length.
///
/// It has only digests of the key and the program. A scheme that needs more of them keeps that in
/// its [`Precomputed`](Scheme::Precomputed); both are cheap to clone.
#[derive(Debug)]
#[non_exhaustive]
pub struct Statement<'a> {
    /// The fingerprint of the verifier's key.
    pub key: Fingerprint,
    /// The dataset that the verifier asks about.
    pub dataset: &'a DatasetId,
    /// The digest of the program that the verifier asks about.
    pub program: Fingerprint,
    /// The claimed outputs.
    pub result: &'a [BigInt],
}

/// A scheme's part of a saved [`Prepared`](crate::Prepared): any [`Part`], as CBOR in a byte string.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Saved(Bytes);

impl Saved {
    /// Encodes `part`.
    pub fn new(part: &impl Serialize) -> Self {
        Self(Bytes(envelope::to_vec(part)))
    }

    /// Decodes the part, from its one valid encoding alone.
    pub fn open<T: Part>(&self) -> Result<T, Error> {
        let part = envelope::decode(&self.0.0[..])?;
        if envelope::to_vec(&part) != self.0.0 {
            return Err(Error::Malformed("it is not in the one valid encoding".into()));
        }
        Ok(part)
    }
}

/// For a preset's `FromStr`: the one of `presets` whose name is `wanted`, or an error that lists them.
pub fn find_preset<P: Copy + fmt::Display>(
    scheme: &str,
    presets: &[P],
    wanted: &str,
) -> Result<P, Error> {
    let known: Vec<_> = presets.iter().map(P::to_string).collect();
    match known.iter().position(|name| name == wanted) {
        Some(index) => Ok(presets[index]),
        None => Err(Error::UnknownPreset { scheme: scheme.into(), found: wanted.into(), known }),
    }
}
