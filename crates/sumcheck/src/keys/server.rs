//! The server's key, and the checks that it passes before it meets any data.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hs_core::{Error, EvaluationKey, Limits, envelope, rng::Seed};
use hs_curve::{G1Affine, G1Projective, PointTable, normalize};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::CHUNK;
use crate::{Sumcheck, commitment::OpeningKey, parameters::Layout};

/// The server's points.
#[derive(Debug, Serialize, Deserialize)]
pub struct Server {
    pub(crate) commitment: OpeningKey,
    /// `K_0…K_64`, which anyone can recompute; reading one is a hundred times faster.
    pub(crate) pedersen: PointTable<G1Affine>,
    /// The key is known to be sound for vectors of fewer variables than this. It is 0 when read.
    #[serde(skip)]
    audited: AtomicUsize,
}

fn pedersen_bases() -> Vec<G1Affine> {
    const DOMAIN: &[u8] = b"HS-V01-PAD-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    let base = |i: usize| G1Projective::hash_to_curve(&(i as u64).to_be_bytes(), DOMAIN, &[]);
    normalize(&(0..=CHUNK).into_par_iter().map(base).collect::<Vec<_>>())
}

impl Server {
    /// A key that this process has just made, and so need not audit.
    pub(super) fn generated(commitment: OpeningKey) -> Self {
        Self {
            commitment,
            pedersen: PointTable::new(&pedersen_bases()),
            audited: usize::MAX.into(),
        }
    }

    /// The key's layout, once the tables are seen to match it.
    pub(crate) fn layout(&self, limits: &Limits) -> Result<Layout, Error> {
        let layout = Layout::of_key(limits)?;
        self.commitment.check_len(layout.variables)?;
        self.pedersen.check_len(CHUNK + 1)?;
        Ok(layout)
    }
}

/// Checks each point that a proof about vectors of `2^variables` entries may use, once for each key.
///
/// A right fingerprint shows only that the signer made the key, and a signer can make one that does
/// not hide. Nor does it suffice to verify the proof: whether that fails can depend on the data.
pub(crate) fn audit(key: &EvaluationKey<Sumcheck>, variables: usize) -> Result<(), Error> {
    let (server, limits) = (key.material(), key.info().limits());
    if variables < server.audited.load(Relaxed) {
        return Ok(());
    }
    let (bases, all) = (&server.commitment, server.layout(limits)?.variables);
    let parts = [*key.fingerprint().as_bytes(), envelope::digest(server)];
    let seed = Seed::derive("hs 2 sumcheck key audit", &[parts.as_flattened()]);

    require(
        server.pedersen.points()? == pedersen_bases(),
        "its bases for pads are not the fixed ones",
    )?;
    // Where no digest has covered the points that this proof leaves unused, their sums do.
    let summed = if key.info().evaluation_digest().is_some() { variables } else { all };
    require(bases.adds_up(summed)?, "its bases do not add up")?;
    require(bases.can_hide(variables, &seed)?, "a base is degenerate")?;

    // With no verifying key, `v1` makes the last checks, on each proof.
    if let Some(verifying) = key.verifying_key() {
        let verifier = verifying.material();
        verifier.layout(limits)?;
        let matches = bases.matches(&verifier.commitment, variables, &seed)?;
        require(matches, "its bases are not those of its verifying key")?;
        server.audited.fetch_max(variables + 1, Relaxed);
    }
    Ok(())
}

fn require(holds: bool, fault: &str) -> Result<(), Error> {
    if holds {
        return Ok(());
    }
    Err(Error::Malformed(format!(
        "the evaluation key could give the data away, as {fault}; get a sound one from the signer"
    )))
}
