//! The key pair.

use hs_core::rng::Seed;
use hs_curve::{Checked, G2Affine, SecretScalar, traits::*};
use serde::{Deserialize, Serialize};

/// `[s]₂`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "Checked<G2Affine>")]
pub struct PublicKey(pub(crate) Checked<G2Affine>);

impl TryFrom<Checked<G2Affine>> for PublicKey {
    type Error = &'static str;

    fn try_from(point: Checked<G2Affine>) -> Result<Self, Self::Error> {
        // Under that key, the identity would prove every result.
        if point.0.is_identity().into() {
            return Err("the public key is the identity");
        }
        Ok(Self(point))
    }
}

/// `s` and `[s]₂`.
pub(crate) fn generate(seed: &Seed) -> (SecretScalar, PublicKey) {
    let secret = SecretScalar::derive(seed, "bfkw09 secret", 0);
    let public = (G2Affine::generator() * *secret).to_affine();
    (secret, PublicKey(Checked(public)))
}
