//! The numbers that a key stores, and the formulas on them.
//!
//! Every width is a standard deviation. The formulas use only operations that IEEE 754 rounds
//! exactly, so all machines agree on each bound.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use hs_lattice::ETA;
use hs_lattice::estimate::{self, Hardness};
use serde::{Deserialize, Serialize};

use crate::kernels::EXACT_BITS;

/// Degree 1024 reaches 128 bits only with a modulus too small for any proof, and 4096 already
/// reaches them with every modulus that fits a word.
pub(super) const DEGREES: [usize; 2] = [2048, 4096];
pub(super) const MODULUS_BITS: RangeInclusive<u32> = 30..=62;
pub(super) const LOG_BASES: RangeInclusive<u32> = 1..=12;
pub(super) const TRAPDOOR_WIDTHS: RangeInclusive<u32> = 1..=128;

const TOY_RANK: usize = 16;
const TOY_TRAPDOOR_HEIGHT: usize = 368;
const TOY_MODULUS: u64 = 2_601_023;
// No sum in a product of plain matrices has more than `m = 720` terms.
const _: () = assert!((720 * (TOY_MODULUS / 2).pow(2)) >> EXACT_BITS == 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Shape {
    /// The degree `N` of the ring `Z_q[X]/(X^N + 1)`, or 1 for plain matrices.
    pub degree: usize,
    /// The prime `q`.
    pub modulus: u64,
    /// `log₂ b`, for the gadget's base `b`.
    pub log_base: u32,
    /// The width `σ_T` of the trapdoor. Zero stands for the `toy` size's entries: 0 half of the time, and otherwise ±1.
    pub trapdoor_width: u32,
    /// `ν_max/σ`: the factor by which a program may amplify the noise of a fresh signature.
    pub noise_budget: u64,
    /// Whether a proof is the one column `U·G⁻¹(t)` in place of the matrix `U`.
    pub column_proofs: bool,
}

impl Shape {
    pub const fn toy(noise_budget: u64) -> Self {
        Self {
            degree: 1,
            modulus: TOY_MODULUS,
            log_base: 1,
            trapdoor_width: 0,
            noise_budget,
            column_proofs: false,
        }
    }

    /// Whether key generation could have chosen it, as far as sizes and overflow are concerned.
    pub fn is_valid(&self) -> bool {
        let ring = DEGREES.contains(&self.degree)
            && MODULUS_BITS.contains(&self.modulus_bits())
            && LOG_BASES.contains(&self.log_base)
            && TRAPDOOR_WIDTHS.contains(&self.trapdoor_width)
            && self.sis().is_some();
        ring || *self == Self::toy(self.noise_budget.max(1))
    }

    pub fn modulus_bits(&self) -> u32 {
        u64::BITS - self.modulus.leading_zeros()
    }

    /// `r`, the number of rows of `A` and of each `V`.
    pub fn rank(&self) -> usize {
        if self.degree == 1 { TOY_RANK } else { 1 }
    }

    /// `m̄`, the number of rows of the trapdoor `T`.
    pub fn trapdoor_height(&self) -> usize {
        if self.degree == 1 { TOY_TRAPDOOR_HEIGHT } else { 2 }
    }

    /// `k = ⌈log_b q⌉`, the number of digits in a coefficient.
    pub fn digits(&self) -> usize {
        self.modulus_bits().div_ceil(self.log_base) as usize
    }

    /// `rk`, the number of columns of `G` and of a signature.
    pub fn width(&self) -> usize {
        self.rank() * self.digits()
    }

    /// `m = m̄ + rk`, the number of rows of a signature.
    pub fn height(&self) -> usize {
        self.trapdoor_height() + self.width()
    }

    pub fn base(&self) -> f64 {
        f64::from(1u32 << self.log_base)
    }

    pub fn sigma_t(&self) -> f64 {
        if self.trapdoor_width == 0 { FRAC_1_SQRT_2 } else { self.trapdoor_width.into() }
    }

    /// `s₁ = σ_T·√N·(√m̄ + √(rk) + 1.5)`, the limit on the singular values of `T`.
    pub fn s1(&self) -> f64 {
        let [n, height, width] =
            [self.degree, self.trapdoor_height(), self.width()].map(|x| (x as f64).sqrt());
        self.sigma_t() * n * (height + width + 1.5)
    }

    /// `σ_G = η·√(b² + 1)`.
    pub fn sigma_g(&self) -> f64 {
        ETA * (self.base() * self.base() + 1.0).sqrt()
    }

    /// `σ = 1.05·σ_G·s₁`, the width of a fresh signature.
    pub fn sigma(&self) -> f64 {
        1.05 * self.sigma_g() * self.s1()
    }

    /// `γ = √(rk·N·(b² + 2)/12)`, the factor by which `G⁻¹` of a uniform matrix amplifies noise.
    pub fn gamma(&self) -> f64 {
        ((self.width() * self.degree) as f64 * (self.base() * self.base() + 2.0) / 12.0).sqrt()
    }

    /// `k·b/2`, the largest sum of magnitudes in a column of `G⁻¹(c·G)`.
    pub fn gadget_gain(&self) -> u64 {
        (self.digits() as u64) << (self.log_base - 1)
    }

    /// The largest `|c|` for which "times `c`" is `c·U`. Above it, it is `U·G⁻¹(c·G)`, which costs
    /// as much as a product.
    pub fn direct_limit(&self) -> u64 {
        self.gadget_gain().max(256)
    }

    /// `1.2·growth·σ·√(m·N)`, the bound on each column of a signature with this much noise.
    pub fn norm_bound(&self, growth: u64) -> f64 {
        1.2 * growth as f64 * self.sigma() * ((self.height() * self.degree) as f64).sqrt()
    }

    /// `β` for a matrix proof, and `β·γ` for a column proof.
    pub fn proof_bound(&self) -> f64 {
        self.norm_bound(self.noise_budget) * if self.column_proofs { self.gamma() } else { 1.0 }
    }

    pub fn proof_columns(&self) -> usize {
        if self.column_proofs { 1 } else { self.width() }
    }

    /// The size of a packed signature, if no coefficient is over `6σ`.
    pub fn signature_bytes(&self) -> u64 {
        let bits = ((6.0 * self.sigma()) as u64).ilog2() + 2;
        (self.height() * self.width() * self.degree) as u64 * u64::from(bits) / 8
    }

    /// Two openings to different values give an SIS solution of norm about `2·β·γ`.
    pub fn sis(&self) -> Option<Hardness> {
        let norm = 2.0 * self.norm_bound(self.noise_budget) * self.gamma();
        let [rows, columns] = [self.rank(), self.height()].map(|x| x * self.degree);
        estimate::sis(rows, columns, self.modulus, norm).filter(|_| self.degree > 1)
    }

    /// `Ā·T` is a batch of LWE samples with secret and error of width `σ_T`.
    pub fn lwe(&self) -> Hardness {
        estimate::lwe(self.degree, self.degree, self.modulus, self.sigma_t())
    }
}
