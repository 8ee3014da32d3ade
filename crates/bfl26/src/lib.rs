//! BFL26: homomorphic signatures for circuits of any depth, with a key of cubic size.
//!
//! ```
//! use hs_bfl26::Bfl26;
//! use hs_core::{DatasetId, Limits, Scheme, program::Builder, rng};
//!
//! // (x₀·x₁ − x₂)⁴
//! let mut b = Builder::new();
//! let x = [0, 1, 2].map(|slot| b.input(slot));
//! let product = b.mul(x[0], x[1]);
//! let difference = b.sub(product, x[2]);
//! let power = b.pow(difference, 4);
//! let program = b.build([power])?;
//!
//! // The key limits the number of values and of outputs, and not the degree.
//! let scheme = Bfl26::default();
//! let keys = scheme.keygen(&Limits::new(50, 0..=100), &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"sides", &[4, 5, 17], &mut rng::system())?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//! scheme.verify(&keys.verifying, &DatasetId::new("sides", 3), &program, &result, &proof)?;
//! assert_eq!(result, [81.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! After Balbás, Fiore and Lai, "Pairing-based Functional Commitments for Circuits with Shorter
//! Parameters", <https://eprint.iacr.org/2026/379>, in its earlier form as chapter 5 of Balbás's
//! doctoral thesis. This crate is the commitment; [`hs_fc`] makes it a signature, with a linearly
//! homomorphic signature that is our own.
//!
//! # Equations
//!
//! A [`circuit`](hs_fc::circuit) has `n` inputs and layers of at most `ℓ` wires. Let `N = n²`. The
//! secrets are `α`, `β`, `γ_p`, `δ_p`, `γ_e` and `δ_e`. The term `x^g_i` has position `i`, and
//! `x^g_i·x^h_j` has position `i·n + j`. Among the terms that read the same layers, `z_q` is the
//! value of the one at `q`, and `f_{k,p}` is the coefficient in wire `k` of the one at `p`.
//!
//! - **Commit**: `X₀ = [Σ xᵢ·α^(i+1)]₁`.
//! - **Open**:
//!   - For each inner layer, `Y_h = [Σ x^h_k·β^(k+1)]₁`, `D_h = α^(2N+1)·Y_h`,
//!     `X_h = [Σ x^h_k·α^(k+1)]₁` and `π^X_h = γ_e·X_h + δ_e·Y_h`.
//!   - For each left factor, `S_g = [Σ x^g_i·α^(n·i)]₁`, `π^S_g = γ_p·S_g + δ_p·X_g`, and `Ŝ_g`,
//!     which is `S_g` in G2.
//!   - For each pair multiplied, `Z_{g,h} = [Σ z_q·α^(q+1)]₁`.
//!   - For each layer, `π_h = [Σ f_{k,p}·z_q·β^(k+1)·α^(N+1−p+q)]₁` over `p ≠ q`.
//! - **Verify**:
//!   1. `e(π^S_g, [1]₂) = e(S_g, [γ_p]₂) + e(X_g, [δ_p]₂)`
//!   2. `e(S_g, [1]₂) = e([1]₁, Ŝ_g)`
//!   3. `e(Z_{g,h}, [1]₂) = e(X_h, Ŝ_g)`
//!   4. `Σ e(X_g, Φ) + Σ e(Z_{g,g'}, Γ) = e(π_h, [1]₂) + e(Y_h − Θ, [α^(N+1)]₂)`
//!   5. `e(Y_h, [α^(2N+1)]₂) = e(D_h, [1]₂)`
//!   6. `e(π^X_h, [1]₂) = e(X_h, [γ_e]₂) + e(Y_h, [δ_e]₂)`
//!
//! `prepare` sums `f_{k,p}·[β^(k+1)·α^(N−p)]₂` into a `Φ` for linear terms and a `Γ` for quadratic
//! ones, and each constant times `[β^(k+1)]₁` into `Θ`. Step 4 so puts the value of wire `k` at
//! `β^(k+1)·α^(N+1)`, which the key withholds in G1.
//!
//! # Deviations
//!
//! `ℓ` is separate from `n`. Linear and constant terms have `Φ` and `Θ`, in place of an input that
//! is always 1. The last layer skips steps 5 and 6, as the verifier computes its `Y`. A point is
//! sent once for all layers, and `S` only for left factors. A full layer spills into the next.
#![forbid(unsafe_code)]

mod keys;
mod open;
mod parameters;
mod plan;
#[cfg(test)]
mod tests;
mod verify;

use hs_core::{Description, Error, FunctionClass, Limits, Program, Security, rng::Seed};
use hs_curve::{G1Projective, PairingCheck, SECURITY_BITS, Scalar};
use hs_fc::{Commitment, FcScheme, Opening, Setup};

/// The scheme. For `n` [values](Limits::max_values) and the [width](Limits::width) `ℓ`, its keys
/// have about `2·ℓ·n²` points in G1 and `ℓ·n²` in G2.
///
/// The width bounds only the outputs. An inner layer that would be wider is spread over several,
/// which makes the proof longer.
pub type Bfl26 = FcScheme<CubicCommitment>;

/// The commitment of [`Bfl26`], whose one preset is `default`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CubicCommitment;

impl Commitment for CubicCommitment {
    const NAME: &'static str = "bfl26";

    type OpeningKey = keys::OpeningKey;
    type CheckingKey = keys::CheckingKey;
    type Plan = plan::Plan;

    fn describe(&self) -> Description {
        Description::new(
            "default",
            FunctionClass::Circuits,
            Security::Bits(SECURITY_BITS),
            "its paper's three new assumptions on BLS12-381; generic groups and a random oracle \
             for the tags",
            "adaptive unforgeability",
        )
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        parameters::Parameters::new(limits).map(drop)
    }

    fn setup(&self, limits: &Limits, seed: &Seed) -> Result<Setup<Self>, Error> {
        keys::setup(limits, seed)
    }

    fn open(
        key: &keys::OpeningKey,
        limits: &Limits,
        program: &Program,
        x: &[Scalar],
    ) -> Result<Opening, Error> {
        open::open(key, limits, program, x)
    }

    fn plan(
        key: &keys::CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<plan::Plan, Error> {
        plan::Plan::new(key, limits, program)
    }

    fn check_plan(plan: &plan::Plan) -> Result<(), Error> {
        plan.layers.check()
    }

    fn shape(plan: &plan::Plan) -> [usize; 3] {
        let shape = plan.layers.shape();
        [1, verify::lengths(&shape).iter().sum(), shape.lefts.len()]
    }

    fn add_equations(
        plan: &plan::Plan,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        let equations = verify::equations(plan, commitment[0], opening, result);
        equations.into_iter().flatten().for_each(|terms| check.equation(terms));
    }
}
