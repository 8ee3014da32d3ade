//! A linearly homomorphic signature on vectors of G1 points.
//!
//! `[a]₁` and `[a]₂` are `a` times the generators, and the pairing `e` is written additively.
//!
//! - **Keys.** Secret: `v`, `w₁…w_L` and a BLS key. Public: `V = [v]₂`, `W_l = [w_l]₂` and the BLS
//!   public key. `H_i` is the [`label`] of slot `i`, the same for every dataset.
//! - **Per dataset.** A fresh secret `z`. The [`Certificate`] is `Z = [1/z]₂` with a BLS signature
//!   on the dataset's digest and `Z`.
//! - **Sign** `M₁…M_L` at slot `i`: the [`Tag`] is `Λ_i = z·(v·H_i + Σ w_l·M_l)`.
//! - **Eval.** `Λ = Σ c_i·Λ_i` signs `M = Σ c_i·M_i`.
//! - **Verify** the certificate, that `Z` is not the identity, and
//!   `e(Λ, Z) = e(Σ c_i·H_i, V) + Σ e(M_l, W_l)`.
//!
//! For generic groups and a random oracle, the monomial `z·v·H_i` occurs only in `Λ_i`. So the
//! verifier's weights fix how much of each `Λ_i` a forger uses, and nothing else carries a `w_l`.
//! This needs `v` and the `w_l` independent, and never published in G1. The instance is our own.
//!
//! ```
//! use hs_core::rng::Seed;
//! use hs_curve::{G1Projective, PairingCheck, traits::*};
//! use hs_lhs::{SecretKey, label};
//!
//! let seed = Seed::derive("an example; real seeds are secret", &[]);
//! let (secret, public) = SecretKey::generate(&seed, 1);
//! let (dataset, message) = ([7; 32], G1Projective::generator());
//! let z = hs_lhs::dataset_key(&seed);
//! let certificate = secret.certify(&z, &dataset);
//! let tag = (label(0) * **secret.v() + message * *secret.w()[0]) * *z;
//!
//! // A real verifier hashes the proof into the seed of the check.
//! let mut check = PairingCheck::new(&Seed::derive("example", &[]));
//! let verifier = public.for_dataset(&certificate)?;
//! verifier.require_signed(&mut check, tag, label(0), &[message])?;
//! verifier.require_certified(&mut check, &dataset);
//! assert!(check.holds());
//! # Ok::<(), hs_core::Error>(())
//! ```
#![forbid(unsafe_code)]

mod keys;
mod tag;
mod verify;

use hs_curve::G1Projective;
pub use keys::{Certificate, PublicKey, SecretKey, dataset_key};
pub use tag::{Batch, Tag};
pub use verify::DatasetVerifier;

/// `H_i`: the hash to G1 of the slot number, as 8 big-endian bytes.
pub fn label(slot: usize) -> G1Projective {
    const DOMAIN: &[u8] = b"HS-V01-SLOT-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    G1Projective::hash_to_curve(&(slot as u64).to_be_bytes(), DOMAIN, &[])
}
