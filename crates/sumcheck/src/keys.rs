//! The three keys.

use hs_core::{Error, Limits, rng::Seed};
use hs_curve::{G1Affine, G1Projective, Table, normalize};
use hs_lhs::{PublicKey, SecretKey};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use crate::{
    commitment::{self, CheckingKey, OpeningKey, Trapdoor},
    parameters::Layout,
};

/// The pads that one Pedersen commitment holds. Its blind has one more base.
pub(crate) const CHUNK: usize = 64;

/// The signer's secrets.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Signer {
    /// It has a `w_j` for each block.
    pub(crate) lhs: SecretKey,
    pub(crate) commitment: Trapdoor,
}

/// The server's points.
#[derive(Debug, Serialize, Deserialize)]
pub struct Server {
    pub(crate) commitment: OpeningKey,
    /// `K_0…K_64`, which anyone can recompute; reading one is a hundred times faster.
    pub(crate) pedersen: Table<G1Affine>,
}

/// The verifier's points.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verifier {
    pub(crate) lhs: PublicKey,
    pub(crate) commitment: CheckingKey,
    pub(crate) pedersen: Table<G1Affine>,
}

pub(crate) fn generate(limits: &Limits, seed: &Seed) -> Result<(Signer, Server, Verifier), Error> {
    const DOMAIN: &[u8] = b"HS-V01-PAD-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    let layout = Layout::of_key(limits)?;
    let (trapdoor, opening, checking) = commitment::setup(layout.variables, seed);
    let (secret, public) = SecretKey::generate(seed, layout.blocks());
    let base = |i: usize| G1Projective::hash_to_curve(&(i as u64).to_be_bytes(), DOMAIN, &[]);
    let bases: Vec<_> = (0..=CHUNK).into_par_iter().map(base).collect();
    let pedersen = Table::new(&normalize(&bases));
    Ok((
        Signer { lhs: secret, commitment: trapdoor },
        Server { commitment: opening, pedersen: pedersen.clone() },
        Verifier { lhs: public, commitment: checking, pedersen },
    ))
}

impl Signer {
    /// The key's layout, once the secrets are seen to match it.
    pub(crate) fn layout(&self, limits: &Limits) -> Result<Layout, Error> {
        let layout = Layout::of_key(limits)?;
        if (self.commitment.tau.len(), self.lhs.w().len()) != (layout.variables, layout.blocks()) {
            return Err(Error::Malformed("a key table does not match the key's limits".into()));
        }
        Ok(layout)
    }
}

impl Server {
    /// The key's layout, once the tables are seen to match it.
    pub(crate) fn layout(&self, limits: &Limits) -> Result<Layout, Error> {
        let layout = Layout::of_key(limits)?;
        self.commitment.check_len(layout.variables)?;
        self.pedersen.check_len(CHUNK + 1)?;
        Ok(layout)
    }
}

impl Verifier {
    /// The key's layout, once the tables are seen to match it.
    pub(crate) fn layout(&self, limits: &Limits) -> Result<Layout, Error> {
        let layout = Layout::of_key(limits)?;
        self.commitment.check_len(layout.variables)?;
        self.pedersen.check_len(CHUNK + 1)?;
        Ok(layout)
    }
}
