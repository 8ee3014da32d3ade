//! CFT22: homomorphic signatures for polynomials of bounded degree, with proofs of constant size.
//!
//! ```
//! use hs_cft22::Cft22;
//! use hs_core::{DatasetId, Limits, Program, Scheme, rng};
//!
//! let scheme = Cft22::default();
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
//! After Catalano, Fiore and Tucker, "Additive-Homomorphic Functional Commitments and Applications
//! to Homomorphic Signatures", <https://doi.org/10.1007/978-3-031-22972-5_6>. This crate is the
//! commitment; [`hs_fc`] makes it a signature. `SECURITY.md` says what has not been checked.
//!
//! # Equations
//!
//! A key serves `m` polynomials of degree at most `d` in `n` values. Let `N = n^d`, with secrets
//! `α` and `β₁…β_m`. The monomial `x_{i₀}·x_{i₁}·…` with sorted slots has position
//! `p = 1 + i₀ + i₁·n + …`, and `f_{k,δ,p}` is its coefficient in output `k` if its degree is `δ`.
//! `z^δ` is the `δ`-fold tensor power of `x`, indexed the same way for all orders of the slots.
//!
//! - **Commit**: `T₁ = [Σ xᵢ·α^(i+1)]₁`, and `S_l = [Σ xᵢ·α^(i·n^l)]₁` for `1 ≤ l < d`.
//! - **Open** a program of degree `D`: `Ŝ_l`, which is `S_l` in G2, for `l < D`;
//!   `T_δ = [Σ z^δ_p·α^p]₁` for `2 ≤ δ ≤ D`; and
//!   `π = Σ_{k,δ} Σ_{p≠p'} f_{k,δ,p}·z^δ_{p'}·[β_k·α^(N+1−p+p')]₁`.
//! - **Verify**, with `F_δ = Σ_{k,p} f_{k,δ,p}·[β_k·α^(N+1−p)]₂` from `prepare`:
//!   1. `e(S_l, [1]₂) = e([1]₁, Ŝ_l)` for `1 ≤ l < D`.
//!   2. `e(T_{l+1}, [1]₂) = e(T_l, Ŝ_l)` for `1 ≤ l < D`.
//!   3. `Σ_δ e(T_δ, F_δ) = e(π, [1]₂) + e(Σ_k (y_k − f_k(0))·[β_k·α]₁, [α^N]₂)`.
//!
//! An honest commitment fixes every `T_δ`, so a second accepted result reveals a combination of
//! the points `[β_k·α^(N+1)]₁`, which the key withholds.
//!
//! # Deviations
//!
//! The commitment stays in G1, with its G2 copies in the opening. Each degree has its own `F_δ`,
//! in place of a padded constant input.
#![forbid(unsafe_code)]

mod expand;
mod keys;
mod open;
mod parameters;
mod verify;

use std::{fmt, str::FromStr};

use hs_core::implement::find_preset;
use hs_core::{Description, Error, FunctionClass, Limits, Program, Security, rng::Seed};
use hs_curve::{G1Projective, PairingCheck, SECURITY_BITS, Scalar};
use hs_fc::{Commitment, FcScheme, Opening, Setup};

/// The scheme. Its keys follow [`Limits::max_values`], [`Limits::degree`] and [`Limits::outputs`].
pub type Cft22 = FcScheme<Preset>;

/// The parameter sets of [`Cft22`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `default`, on BLS12-381.
    #[default]
    Default,
}

impl Preset {
    /// Every preset, the default first.
    pub const ALL: &[Self] = &[Self::Default];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("default")
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_preset(Self::NAME, Self::ALL, name)
    }
}

impl Commitment for Preset {
    const NAME: &'static str = "cft22";

    type OpeningKey = keys::OpeningKey;
    type CheckingKey = keys::CheckingKey;
    type Plan = verify::Plan;

    fn describe(&self) -> Description {
        Description::new(
            self.to_string(),
            FunctionClass::Polynomials,
            Security::Bits(SECURITY_BITS),
            "Diffie-Hellman exponent on BLS12-381; generic groups and a random oracle for the tags",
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
        verify::Plan::new(key, limits, program)
    }

    fn shape(plan: &Self::Plan) -> [usize; 3] {
        plan.shape()
    }

    fn add_equations(
        plan: &Self::Plan,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    ) {
        plan.add_equations(commitment, opening, result, check);
    }

    fn check_plan(plan: &Self::Plan) -> Result<(), Error> {
        plan.check()
    }
}
