//! `sumcheck`: a homomorphic signature that hides the data and scales to large tables.
//!
//! **It is our own composition of standard parts, and nobody has reviewed it.**
//!
//! ```
//! use hs_core::{DatasetId, Limits, Program, Scheme, rng};
//! use hs_sumcheck::Sumcheck;
//!
//! let scheme = Sumcheck::default();
//! let keys = scheme.keygen(&Limits::new(4, 0..=100), &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"grades", &[70, 80, 90, 100], &mut rng::system())?;
//!
//! let program = Program::variance(4)?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//!
//! scheme.verify(&keys.verifying, &DatasetId::new("grades", 4), &program, &result, &proof)?;
//! assert_eq!(result, [29_400.into(), 115_600.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! # How it works
//!
//! The plan, a proof system over linearly signed commitments, is that of Fiore and Tucker's HSNP.
//! `docs/schemes/sumcheck.md` gives every message.
//!
//! | step | module | equation |
//! |---|---|---|
//! | The signer commits to each block of the data | `commitment` | `M = [x̃(τ) + ρ·h]₁` |
//! | and signs each commitment | `grid` | `Λ = z·(v·M + w_j·H_s)` |
//! | The server writes its claim as a sum over rows | `program`, `argument` | `claim = Σ_i f(row i)` |
//! | reduces it to the data's value at one point | `sumcheck` | `y = x̃(r)` |
//! | with every number under a pad | `secrets`, `proof` | `s + p`, and constraints `a·b = c` |
//! | and opens the commitments there | `commitment` | `x̃(τ) − y = Σ (τ_k − r_k)·q̃_k(τ)` |
//!
//! Prover and verifier run one description of each argument, which is generic over the party.
//!
//! The signing key keeps the trapdoor `τ`, so that a commitment costs field arithmetic and one
//! multiplication. A stolen signing key therefore also forges results about datasets that a
//! verifier pinned earlier. Signing and proving take time that depends on their secrets.
//!
//! # A verifier alone
//!
//! Without the default feature `prover`, [`Sumcheck`] is only a
//! [`TableVerifier`](hs_query::TableVerifier): it reads verifying keys and checks proofs about tables.
#![forbid(unsafe_code)]
// Each argument is written once for both parties, so a verifier compiles branches that it never takes.
#![cfg_attr(not(feature = "prover"), allow(dead_code, unused_imports))]

mod argument;
mod certificate;
mod circuit;
mod commitment;
#[cfg(feature = "prover")]
mod dataset;
mod grid;
#[cfg(feature = "prover")]
#[doc(hidden)]
pub mod internals;
mod keys;
mod multilinear;
mod parameters;
mod preset;
mod program;
mod proof;
#[cfg(feature = "prover")]
mod scheme;
mod secrets;
mod sumcheck;
mod table;
#[cfg(all(test, feature = "prover"))]
mod tests;
mod transcript;
mod v1;
mod witness;

pub use preset::{Preset, Sumcheck};
#[cfg(feature = "prover")]
pub use table::Cost;
