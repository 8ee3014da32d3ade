//! The three keys. Each is a scheme's own material under a common [`KeyInfo`], and is cheap to clone.

mod evaluation;
mod info;
mod signing;
mod verifying;

use std::sync::Arc;

use self::signing::DerivationKey;
pub use self::{
    evaluation::EvaluationKey, info::KeyInfo, signing::SigningKey, verifying::VerifyingKey,
};
use crate::{
    Description, Error, Fingerprint, Limits, Scheme, envelope,
    implement::KeyMaterial,
    rng::Seed,
    wire::{ByteArray, Integer},
};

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
    pub(crate) fn new(
        about: Description,
        limits: &Limits,
        made: KeyMaterial<S>,
        seed: &Seed,
    ) -> Self {
        // A wrong evaluation key could take the blinds off a proof. So where proofs hide, the
        // fingerprint covers that key, and the key carries the verifying key to show it.
        let info = KeyInfo {
            preset: about.preset,
            limits: limits.stored(),
            security: made.security,
            modulus: made.modulus.map(Integer),
            evaluation: about.hiding.then(|| envelope::digest(&made.evaluation).into()),
        };
        let verifying = VerifyingKey::new(info.clone(), made.verifying);
        let fingerprint = verifying.fingerprint();
        let evaluation = EvaluationKey {
            fingerprint,
            body: Arc::new((info.clone(), made.evaluation)),
            verifying: about.hiding.then(|| verifying.clone()),
        };
        let secret = DerivationKey(ByteArray(seed.bytes("hs derivation key")));
        let signing = SigningKey { fingerprint, body: Arc::new((info, made.signing, secret)) };
        Self { signing, evaluation, verifying }
    }
}

/// What the three keys have in common. The `body` of each starts with its info and its material.
macro_rules! key {
    ($key:ident<S: $bound:ident>, $material:ident $(, $more:ident)?) => {
        impl<S: $bound> $key<S> {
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

        impl<S: $bound> Clone for $key<S> {
            fn clone(&self) -> Self {
                let body = Arc::clone(&self.body);
                Self { fingerprint: self.fingerprint, body $(, $more: self.$more.clone())? }
            }
        }

        impl<S: $bound> std::fmt::Debug for $key<S> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($key))
                    .field("scheme", &<S as crate::Verifiable>::SCHEME)
                    .field("fingerprint", &self.fingerprint)
                    .field("info", self.info())
                    .finish_non_exhaustive()
            }
        }
    };
}
use key;

/// Refuses an object that was made under another key.
pub(crate) fn check_same_key(expected: Fingerprint, found: Fingerprint) -> Result<(), Error> {
    if expected != found {
        return Err(Error::WrongKey { expected, found });
    }
    Ok(())
}
