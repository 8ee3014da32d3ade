//! Keys and certificates.

use hs_core::{Error, rng::Seed};
use hs_curve::{
    Compressed, G1Affine, G1Projective, G2Affine, PointTable, SecretScalar, normalize, traits::*,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

/// The signer's scalars.
#[derive(Debug, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
pub struct SecretKey {
    bls: SecretScalar,
    v: SecretScalar,
    w: Vec<SecretScalar>,
}

/// The BLS public key, `V`, and `W₁…W_L`, in that order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PublicKey(pub(crate) PointTable<G2Affine>);

impl PublicKey {
    /// Refuses a key that is not for messages of `width` points.
    pub fn check_width(&self, width: usize) -> Result<(), Error> {
        self.0.check_len(2 + width)
    }
}

impl From<PointTable<G2Affine>> for PublicKey {
    fn from(points: PointTable<G2Affine>) -> Self {
        Self(points)
    }
}

/// A dataset's public key, signed by the signer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    /// `Z = [1/z]₂`.
    pub(crate) z: Compressed<G2Affine>,
    /// The BLS signature on the dataset's digest and `Z`.
    pub(crate) bls: Compressed<G1Affine>,
}

/// The secret `z` of the signing that has this seed.
pub fn dataset_key(seed: &Seed) -> SecretScalar {
    SecretScalar::derive(seed, "lhs z", 0)
}

/// The point that a certificate's BLS signature multiplies.
pub(crate) fn certified_message(dataset: &[u8; 32], z: &Compressed<G2Affine>) -> G1Projective {
    const DOMAIN: &[u8] = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
    G1Projective::hash_to_curve(&[dataset, z.as_bytes()].concat(), DOMAIN, &[])
}

impl SecretKey {
    /// A key pair for messages of `width` points.
    pub fn generate(seed: &Seed, width: usize) -> (Self, PublicKey) {
        let secret = Self {
            bls: SecretScalar::derive(seed, "lhs bls", 0),
            v: SecretScalar::derive(seed, "lhs v", 0),
            w: (0..width).map(|l| SecretScalar::derive(seed, "lhs w", l)).collect(),
        };
        let scalars: Vec<_> = [&secret.bls, &secret.v].into_iter().chain(&secret.w).collect();
        let points: Vec<_> = scalars.par_iter().map(|&s| G2Affine::generator() * **s).collect();
        (secret, PublicKey(PointTable::new(&normalize(&points))))
    }

    /// `v`, which multiplies the label.
    pub fn v(&self) -> &SecretScalar {
        &self.v
    }

    /// `w₁…w_L`, which multiply the message.
    pub fn w(&self) -> &[SecretScalar] {
        &self.w
    }

    /// Certifies `z` for the dataset with this [digest](hs_core::DatasetId::digest).
    pub fn certify(&self, z: &SecretScalar, dataset: &[u8; 32]) -> Certificate {
        let z = (G2Affine::generator() * *z.inverse()).to_affine().into();
        Certificate { z, bls: (certified_message(dataset, &z) * *self.bls).to_affine().into() }
    }
}
