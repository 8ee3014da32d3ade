//! The scheme's part of each key. Decoding rebuilds what is precomputed, and so checks it.

use std::fmt;

use hs_core::implement::KeyMaterial;
use hs_core::{Error, KeyInfo, Limits, Program, rng::Seed, wire::ByteArray};
use serde::{Deserialize, Serialize, Serializer};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::certificate::{Certifier, CertifierKey};
use crate::circuit::Plan;
use crate::packed::Packed;
use crate::trapdoor::{PackedPublic, PublicMatrix, Trapdoor};
use crate::{Gvw15, Parameters, parameters};

/// The trapdoor `T` in the salted mode, and the ML-DSA key in the amortised one.
#[derive(Deserialize)]
#[serde(try_from = "(Parameters, StoredSecret)")]
pub struct Secret {
    pub(crate) parameters: Parameters,
    pub(crate) stored: StoredSecret,
    pub(crate) signer: Signer,
}

#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StoredSecret {
    /// The seed of `Â`, and `T`.
    Salted(ByteArray<32>, Packed),
    /// The seed of the ML-DSA key.
    Amortised(ByteArray<32>),
}

pub(crate) enum Signer {
    Salted(Box<Trapdoor>),
    Amortised(Certifier),
}

/// The matrix `A` in the salted mode, and the ML-DSA key in the amortised one.
#[derive(Debug, Deserialize)]
#[serde(try_from = "(Parameters, StoredPublic)")]
pub struct Public {
    pub(crate) parameters: Parameters,
    pub(crate) stored: StoredPublic,
    pub(crate) anchor: Anchor,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StoredPublic {
    Salted(PackedPublic),
    Amortised(Box<ByteArray<{ CertifierKey::LEN }>>),
}

/// What the verifier trusts.
#[derive(Debug)]
pub(crate) enum Anchor {
    Salted(PublicMatrix),
    Amortised(CertifierKey),
}

pub(crate) fn generate(
    preset: Gvw15,
    limits: &Limits,
    seed: &Seed,
) -> Result<KeyMaterial<Gvw15>, Error> {
    let parameters = parameters::derive(preset, limits)?;
    let (stored, signer, public) = if preset.amortised() {
        let stored = Zeroizing::new(ByteArray(seed.bytes("certifier")));
        let certifier = Certifier::new(&stored);
        let public = StoredPublic::Amortised(Box::new(certifier.public_bytes()));
        (StoredSecret::Amortised(*stored), Signer::Amortised(certifier), public)
    } else {
        let (trapdoor, t, public) = Trapdoor::generate(&parameters, seed);
        let stored = StoredSecret::Salted(public.seed(), Packed::new(parameters.ring(), &t));
        (stored, Signer::Salted(Box::new(trapdoor)), StoredPublic::Salted(public))
    };
    let secret = Secret { parameters: parameters.clone(), stored, signer };
    let public =
        Public::try_from((parameters.clone(), public)).map_err(|e| Error::Malformed(e.into()))?;
    let (security, modulus) = (parameters.security(), parameters.modulus().into());
    Ok(KeyMaterial::new(secret, parameters, public, security, Some(modulus)))
}

/// Plans `program` for a key, or refuses it.
pub(crate) fn admit(
    parameters: &Parameters,
    info: &KeyInfo,
    program: &Program,
) -> Result<Plan, Error> {
    // Results are bounded by the modulus in the key's header, so it must be the true one.
    if info.modulus() != Some(&parameters.modulus().into()) {
        return Err(Error::Malformed("the key states another modulus than its parameters".into()));
    }
    Plan::admit(parameters.shape(), program, &info.limits().range())
}

impl TryFrom<(Parameters, StoredSecret)> for Secret {
    type Error = &'static str;

    fn try_from((parameters, stored): (Parameters, StoredSecret)) -> Result<Self, Self::Error> {
        let signer = match &stored {
            StoredSecret::Salted(seed, packed) => {
                let height = parameters.shape().trapdoor_height();
                let t = (packed.unpack(parameters.ring(), height, parameters.width()))
                    .map_err(|_| "the trapdoor does not fit the key's parameters")?;
                let (trapdoor, _) = Trapdoor::new(&parameters, seed.0, &Zeroizing::new(t))
                    .ok_or("the trapdoor is too long")?;
                Signer::Salted(Box::new(trapdoor))
            }
            StoredSecret::Amortised(seed) => Signer::Amortised(Certifier::new(seed)),
        };
        Ok(Self { parameters, stored, signer })
    }
}

impl TryFrom<(Parameters, StoredPublic)> for Public {
    type Error = &'static str;

    fn try_from((parameters, stored): (Parameters, StoredPublic)) -> Result<Self, Self::Error> {
        let anchor = match &stored {
            StoredPublic::Salted(packed) => Anchor::Salted(
                PublicMatrix::new(&parameters, packed)
                    .map_err(|_| "the public matrix does not fit the key's parameters")?,
            ),
            StoredPublic::Amortised(bytes) => Anchor::Amortised(CertifierKey::new(bytes)),
        };
        Ok(Self { parameters, stored, anchor })
    }
}

impl Public {
    pub(crate) fn parameters(&self) -> &Parameters {
        &self.parameters
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.parameters, &self.stored).serialize(serializer)
    }
}

impl Serialize for Public {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.parameters, &self.stored).serialize(serializer)
    }
}

/// Each secret field wipes itself.
impl ZeroizeOnDrop for Secret {}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").finish_non_exhaustive()
    }
}
