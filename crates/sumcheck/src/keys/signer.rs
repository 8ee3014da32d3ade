//! The signer's key, and key generation.

use hs_core::{Error, Limits, rng::Seed};
use hs_lhs::SecretKey;
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::{Server, Verifier};
use crate::{
    commitment::{self, Trapdoor},
    parameters::Layout,
};

/// The signer's secrets.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Signer {
    /// It has a `w_j` for each block.
    pub(crate) lhs: SecretKey,
    pub(crate) commitment: Trapdoor,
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

pub(crate) fn generate(limits: &Limits, seed: &Seed) -> Result<(Signer, Server, Verifier), Error> {
    let layout = Layout::of_key(limits)?;
    let (trapdoor, opening, checking) = commitment::setup(layout.variables, seed);
    let (secret, public) = SecretKey::generate(seed, layout.blocks());
    let server = Server::generated(opening);
    let verifier =
        Verifier { lhs: public, commitment: checking, pedersen: server.pedersen.clone() };
    Ok((Signer { lhs: secret, commitment: trapdoor }, server, verifier))
}
