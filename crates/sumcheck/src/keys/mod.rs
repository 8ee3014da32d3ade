//! The three keys. The verifier's is here.

#[cfg(feature = "prover")]
mod server;
#[cfg(feature = "prover")]
mod signer;

use hs_core::{Error, Limits};
use hs_curve::{G1Affine, PointTable};
use hs_lhs::PublicKey;
use serde::{Deserialize, Serialize};

#[cfg(feature = "prover")]
pub(crate) use self::{
    server::{Server, audit},
    signer::{Signer, generate},
};
use crate::{commitment::CheckingKey, parameters::Layout};

/// The pads that one Pedersen commitment holds. Its blind has one more base.
pub(crate) const CHUNK: usize = 64;

/// The verifier's points.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verifier {
    pub(crate) lhs: PublicKey,
    pub(crate) commitment: CheckingKey,
    pub(crate) pedersen: PointTable<G1Affine>,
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
