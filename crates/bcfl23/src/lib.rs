//! BCFL23: homomorphic signatures for circuits of any depth.
//!
//! ```
//! use hs_bcfl23::Bcfl23;
//! use hs_core::{DatasetId, Limits, Scheme, program::Builder, rng};
//!
//! // (x₀·x₁ + x₂)⁸, under a key that knows nothing of the depth.
//! let mut b = Builder::new();
//! let (x0, x1, x2) = (b.input(0), b.input(1), b.input(2));
//! let product = b.mul(x0, x1);
//! let sum = b.add(product, x2);
//! let power = b.pow(sum, 8);
//! let program = b.build([power])?;
//!
//! let scheme = Bcfl23::default();
//! let keys = scheme.keygen(&Limits::new(3, -10..=10), &mut rng::system())?;
//! let signed = scheme.sign(&keys.signing, b"data", &[2, 3, -4], &mut rng::system())?;
//! let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program)?;
//! scheme.verify(&keys.verifying, &DatasetId::new("data", 3), &program, &result, &proof)?;
//! assert_eq!(result, [256.into()]);
//! # Ok::<(), hs_core::Error>(())
//! ```
//!
//! After Balbás, Catalano, Fiore and Lai, "Chainable Functional Commitments for Unbounded-Depth
//! Circuits", <https://eprint.iacr.org/2022/1365>. This crate is the commitment; [`hs_fc`] makes it
//! a signature. `SECURITY.md` says what has been checked against a published text.
//!
//! # Equations
//!
//! The circuit is cut into layers. Layer 0 is the `n` inputs. Each later layer `h` is at most `ℓ`
//! quadratic polynomials `x^h_k` in the wires of earlier layers, and the last is the outputs.
//! The secrets are `αᵢ` and `βᵢ` for `i < n`, `γ_k` for `k < ℓ`, and `η_α`, `η_β`, `η_γ`.
//!
//! - **Commit**: `X₀ = [Σ xᵢ·αᵢ]₁`.
//! - **Open**: for each inner layer `X_h`, `Y_h = [Σ x^h_k·γ_k]₁` and `π^α_h`; for each left factor
//!   `X̂_g`, which is `X_g` in G2; for each right factor `X^β_h = [Σ x^h_i·βᵢ]₁` and `π^β_h`; for each
//!   pair multiplied `Z_{g,h} = [Σ x^g_i·x^h_j·αᵢ·βⱼ]₁`; and for each layer `π^γ_h`. Each `π` is the
//!   sum of the cross terms in its equation.
//! - **Verify**, with `B = [Σ η_β·βᵢ/αᵢ]₂` and `A = [Σ η_α·α_k/γ_k]₂`:
//!   1. `e(X_g, [1]₂) = e([1]₁, X̂_g)`
//!   2. `e(X_h, B) = e(π^β_h, [1]₂) + e(X^β_h, [η_β]₂)`
//!   3. `e(Z_{g,h}, [1]₂) = e(X^β_h, X̂_g)`
//!   4. `Σ e(X_g, Φ) + Σ e(Z_{g,g'}, Γ) + e(Θ, [η_γ]₂) = e(π^γ_h, [1]₂) + e(Y_h, [η_γ]₂)`
//!   5. `e(Y_h, A) = e(π^α_h, [1]₂) + e(X_h, [η_α]₂)`
//!
//! `prepare` sums each linear coefficient times `[η_γ·γ_k/αᵢ]₂` into a `Φ`, each quadratic one times
//! `[η_γ·γ_k/(αᵢ·βⱼ)]₂` into a `Γ`, and each constant times `[γ_k]₁` into `Θ`. Two accepted values
//! for one element give a pair `(U, η·U)` in G1, which the HiKer assumption rules out.
//!
//! # Deviations
//!
//! `ℓ` is separate from `n`. The last layer skips step 5, as the verifier computes its `Y`. The
//! cross terms of steps 2 and 5 are summed in the key, which so publishes `n` of them, not `n²`.
//! A point is sent once for all layers and only for the side of a product that needs it, and a full
//! layer spills into the next.
#![forbid(unsafe_code)]

mod keys;
mod open;
mod parameters;
mod plan;
mod v1;
mod verify;

use std::{fmt, str::FromStr};

use hs_core::implement::find_preset;
use hs_core::{Description, Error, FunctionClass, Limits, Program, Security, rng::Seed};
use hs_curve::{G1Projective, PairingCheck, SECURITY_BITS, Scalar};
use hs_fc::{Commitment, FcScheme, Opening, Setup};

/// The scheme. Its keys follow [`Limits::max_values`] and [`Limits::width`].
///
/// The width bounds only the outputs. An inner layer that would be wider is spread over several,
/// which makes the proof longer.
pub type Bcfl23 = FcScheme<Preset>;

/// The kinds of key of [`Bcfl23`], for `n` values and width `ℓ`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `default`: independent secrets, and about `ℓ·n⁴` points.
    #[default]
    Default,
    /// `square`: the same with `ℓ = n`, as in the paper, and so about `n⁵` points.
    Square,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[Self::Default, Self::Square];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Default => "default",
            Self::Square => "square",
        })
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if name == "powers" {
            let reason = "it reads `powers` keys but makes none; the published scheme bfl26 \
                          serves the same circuits with a smaller key";
            return Err(Error::Unsupported { scheme: Self::NAME, reason: reason.into() });
        }
        find_preset(Self::NAME, Self::ALL, name)
    }
}

impl Commitment for Preset {
    const NAME: &'static str = "bcfl23";

    type OpeningKey = keys::OpeningKey;
    type CheckingKey = keys::CheckingKey;
    type Plan = plan::Plan;

    fn describe(&self) -> Description {
        Description::new(
            self.to_string(),
            FunctionClass::Circuits,
            Security::Bits(SECURITY_BITS),
            "HiKer on BLS12-381; generic groups and a random oracle for the tags",
            "adaptive unforgeability",
        )
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        parameters::Parameters::new((*self).into(), limits).map(drop)
    }

    fn setup(&self, limits: &Limits, seed: &Seed) -> Result<Setup<Self>, Error> {
        keys::setup(*self, limits, seed)
    }

    fn open(
        key: &Self::OpeningKey,
        limits: &Limits,
        program: &Program,
        x: &[Scalar],
    ) -> Result<Opening, Error> {
        open::open(key, limits, program, x)
    }

    fn plan(
        key: &Self::CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self::Plan, Error> {
        plan::Plan::new(key, limits, program)
    }

    fn shape(plan: &Self::Plan) -> [usize; 3] {
        let shape = plan.layers.shape();
        [1, verify::lengths(&shape).iter().sum(), shape.lefts.len()]
    }

    fn add_equations(
        plan: &Self::Plan,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        verify::add_equations(plan, commitment[0], opening, result, check);
    }

    fn check_plan(plan: &Self::Plan) -> Result<(), Error> {
        plan.layers.check()
    }
}
