//! The three keys. Each is a scheme's own material under a common [`KeyInfo`], and is cheap to clone.

use std::{
    fmt,
    io::{Read, Write},
    sync::Arc,
};

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use crate::{
    Encoding, Error, Fingerprint, Limit, Limits, Program, Scheme, Security,
    envelope::{self, Header, kind},
    implement::KeyMaterial,
    program::Interval,
    rng::{Seed, hash},
    wire::{ByteArray, Integer},
};

/// What all three keys say about themselves. None of it is secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyInfo {
    preset: String,
    limits: Limits,
    security: Security,
    modulus: Option<Integer>,
}

impl KeyInfo {
    /// The name of the preset that generated the key.
    pub fn preset(&self) -> &str {
        &self.preset
    }

    /// What the key serves.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The security estimated when the key was generated, and at most [`Security::MAX_BITS`]
    /// whatever the file says.
    pub fn security(&self) -> &Security {
        match self.security {
            Security::Bits(bits) if bits > Security::MAX_BITS => {
                const { &Security::Bits(Security::MAX_BITS) }
            }
            _ => &self.security,
        }
    }

    /// The number modulo which the scheme's equations fix a result, unless they fix it exactly.
    pub fn modulus(&self) -> Option<&BigInt> {
        self.modulus.as_ref().map(|modulus| &modulus.0)
    }

    /// Refuses decoded limits that no key generation would have taken.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.limits.validate().map_err(|error| Error::Malformed(error.to_string()))
    }

    /// Checks `program` against the common limits, and returns the interval of each output.
    pub(crate) fn admit(&self, program: &Program) -> Result<Vec<Interval>, Error> {
        self.limits.check_length(program.inputs())?;
        if let Some(allowed) = self.limits.max_coefficient() {
            Limit::Coefficient.check(program.max_coefficient(), allowed)?;
        }
        let intervals = program.intervals(self.limits.range())?;
        if let Some(modulus) = self.modulus() {
            intervals.iter().try_for_each(|interval| interval.check_below(modulus))?;
        }
        Ok(intervals)
    }
}

/// The output of key generation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Keys<S: Scheme> {
    /// For the signer alone.
    pub signing: SigningKey<S>,
    /// For the server. It is public.
    pub evaluation: EvaluationKey<S>,
    /// For verifiers. It is public, and must reach them unaltered.
    pub verifying: VerifyingKey<S>,
}

impl<S: Scheme> Keys<S> {
    pub(crate) fn new(preset: String, limits: &Limits, made: KeyMaterial<S>, seed: &Seed) -> Self {
        let modulus = made.modulus.map(Integer);
        let info = KeyInfo { preset, limits: limits.stored(), security: made.security, modulus };
        let body = (info.clone(), made.verifying);
        let fingerprint = key_fingerprint(S::NAME, &envelope::digest(&body));
        let secret = DerivationKey(ByteArray(seed.bytes("hs derivation key")));
        Self {
            signing: SigningKey {
                fingerprint,
                body: Arc::new((info.clone(), made.signing, secret)),
            },
            evaluation: EvaluationKey { fingerprint, body: Arc::new((info, made.evaluation)) },
            verifying: VerifyingKey { fingerprint, body: Arc::new(body) },
        }
    }
}

fn key_fingerprint(scheme: &str, verifying_body: &[u8; 32]) -> Fingerprint {
    hash("hs 1 key fingerprint", &[scheme.as_bytes(), verifying_body]).into()
}

/// Keys the hash from which each signing takes its randomness, so that a weak RNG reveals nothing.
#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(transparent)]
struct DerivationKey(ByteArray<32>);

/// The signer's secret key. It is wiped when the last clone is dropped, and `Debug` hides it.
pub struct SigningKey<S: Scheme> {
    fingerprint: Fingerprint,
    body: Arc<(KeyInfo, S::Signing, DerivationKey)>,
}

/// The public key with which a server derives proofs.
pub struct EvaluationKey<S: Scheme> {
    fingerprint: Fingerprint,
    body: Arc<(KeyInfo, S::Evaluation)>,
}

/// The public key with which anyone checks results.
pub struct VerifyingKey<S: Scheme> {
    fingerprint: Fingerprint,
    body: Arc<(KeyInfo, S::Verifying)>,
}

impl<S: Scheme> SigningKey<S> {
    pub(crate) fn derivation_key(&self) -> &[u8; 32] {
        &self.body.2.0.0
    }
}

macro_rules! key {
    ($key:ident, $material:ident, $kind:expr) => {
        impl<S: Scheme> $key<S> {
            /// The digest of the verifying key, which names all three keys.
            pub fn fingerprint(&self) -> Fingerprint {
                self.fingerprint
            }

            /// The preset, limits, security and modulus.
            pub fn info(&self) -> &KeyInfo {
                &self.body.0
            }

            /// The scheme's own part of the key.
            pub fn material(&self) -> &S::$material {
                &self.body.1
            }
        }

        impl<S: Scheme> Encoding for $key<S> {
            fn write_to(&self, writer: impl Write) -> Result<(), Error> {
                Header::new(S::NAME, $kind, self.fingerprint).write(writer, &*self.body)
            }

            fn read_from(mut reader: impl Read) -> Result<Self, Error> {
                let header = Header::read(&mut reader)?;
                header.expect(S::NAME, $kind)?;
                let (body, digest) = header.read_body_and_digest(reader)?;
                let key = Self { fingerprint: header.key, body: Arc::new(body) };
                check_decoded(&header, key.info(), &digest)?;
                Ok(key)
            }
        }

        impl<S: Scheme> Clone for $key<S> {
            fn clone(&self) -> Self {
                Self { fingerprint: self.fingerprint, body: Arc::clone(&self.body) }
            }
        }

        impl<S: Scheme> fmt::Debug for $key<S> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($key))
                    .field("scheme", &S::NAME)
                    .field("fingerprint", &self.fingerprint)
                    .field("info", self.info())
                    .finish_non_exhaustive()
            }
        }
    };
}

key!(SigningKey, Signing, kind::SIGNING_KEY);
key!(EvaluationKey, Evaluation, kind::EVALUATION_KEY);
key!(VerifyingKey, Verifying, kind::VERIFYING_KEY);

fn check_decoded(header: &Header, info: &KeyInfo, body: &[u8; 32]) -> Result<(), Error> {
    if header.kind == kind::VERIFYING_KEY && key_fingerprint(&header.scheme, body) != header.key {
        return Err(Error::Malformed("the key does not match its fingerprint".into()));
    }
    info.validate()
}

/// Refuses an object that was made under another key.
pub(crate) fn check_same_key(expected: Fingerprint, found: Fingerprint) -> Result<(), Error> {
    if expected != found {
        return Err(Error::WrongKey { expected, found });
    }
    Ok(())
}
