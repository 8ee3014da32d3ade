//! The cost of solving SIS and LWE by lattice reduction.
//!
//! These follow two attacks of the Lattice Estimator: `SIS.lattice` in the Euclidean norm, and
//! `LWE.primal_usvp` under the geometric series assumption. They treat a ring instance as a plain
//! one of the same dimension. Other attacks on LWE (BDD, dual, hybrid) are not modelled and can be
//! a few bits cheaper.
//!
//! ```
//! let hardness = hs_lattice::estimate::lwe(2048, 2048, 36028797018820609, 8.0);
//! assert!(hardness.bits() > 128.0 && hardness.core_svp_bits() < 128.0);
//! ```

use std::f64::consts::{E, PI};

use libm::{exp2, log2};

/// The formula for the root Hermite factor fails below this, and such reduction is easy anyway.
const MIN_BLOCK_SIZE: usize = 40;

/// The BKZ reduction that an attack needs. Block sizes below 40 are reported as 40, so figures
/// under about 45 bits only mean "easy".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hardness {
    block_size: usize,
    dimension: usize,
}

impl Hardness {
    /// The smallest block size that succeeds, or the lattice's dimension if none does.
    pub fn block_size(&self) -> usize {
        self.block_size
    }

    /// log₂ of the classical gate count in the Lattice Estimator's default model, MATZOV's.
    pub fn bits(&self) -> f64 {
        // That model's fit for one list-decoding sieve in dimension n: 2^(SLOPE·n + OFFSET) gates.
        const SLOPE: f64 = 0.296_135_003;
        const OFFSET: f64 = 20.387_885_985;
        let beta = self.block_size as f64;
        let free_dimensions = beta * log2(4.0 / 3.0) / log2(beta / (2.0 * PI * E));
        // Sieving and BKZ are both progressive, and each pays a geometric series for it.
        let progression = -log2(1.0 - exp2(-SLOPE));
        let calls = log2(self.dimension.saturating_sub(self.block_size).max(1) as f64);
        calls + 2.0 * progression + SLOPE * (beta - free_dimensions) + OFFSET
    }

    /// log₂ of the cost in the stricter core-SVP model: one sieve, at `0.292` bits a dimension.
    pub fn core_svp_bits(&self) -> f64 {
        0.292 * self.block_size as f64
    }
}

/// The hardness of finding a non-zero `x` with `A·x = 0 (mod q)` and `‖x‖₂ ≤ norm`, for a uniform
/// `A` of `rows × columns`. It is `None` unless `1 < norm < q/2`: past that, no hardness is claimed.
pub fn sis(rows: usize, columns: usize, q: u64, norm: f64) -> Option<Hardness> {
    if !(norm > 1.0 && norm < q as f64 / 2.0) {
        return None;
    }
    let log_volume = rows as f64 * log2(q as f64);
    // BKZ finds a vector of length δ^(d − 1)·volume^(1/d). This d asks the least of δ.
    let dimension = columns.min((2.0 * log_volume / log2(norm)) as usize);
    let d = dimension as f64;
    let block_size = first(MIN_BLOCK_SIZE, dimension, |beta| {
        (d - 1.0) * log_delta(beta) + log_volume / d <= log2(norm)
    });
    Some(Hardness { block_size, dimension })
}

/// The hardness of LWE with a secret of `dimension` entries and at most `samples` equations modulo
/// `q`, where secret and error both have the width `sigma`.
pub fn lwe(dimension: usize, samples: usize, q: u64, sigma: f64) -> Hardness {
    let (log_q, log_sigma) = (log2(q as f64), log2(sigma));
    let embedding = |equations: usize| dimension.saturating_add(equations).saturating_add(1);
    // The planted vector is found once its projection on the last block is shorter than that
    // block's first Gram-Schmidt vector.
    let succeeds = |beta: usize, equations: usize| {
        let d = embedding(equations) as f64;
        let log_volume = equations as f64 * log_q + log_sigma;
        log_sigma + log2(beta as f64) / 2.0
            <= (2.0 * beta as f64 - d - 1.0) * log_delta(beta) + log_volume / d
    };
    let best_equations = |beta: usize| {
        let d = (((dimension as f64 + 1.0) * log_q - log_sigma) / log_delta(beta)).sqrt();
        (d as usize).saturating_sub(dimension).min(samples)
    };
    let block_size =
        first(MIN_BLOCK_SIZE, embedding(samples), |beta| succeeds(beta, best_equations(beta)));
    let equations = first(0, best_equations(block_size), |m| succeeds(block_size, m));
    Hardness { block_size, dimension: embedding(equations) }
}

/// log₂ of the root Hermite factor of BKZ, by Chen's formula.
fn log_delta(block_size: usize) -> f64 {
    let beta = block_size as f64;
    (log2(beta / (2.0 * PI * E)) + log2(PI * beta) / beta) / (2.0 * (beta - 1.0))
}

/// The first number from `low` at which a monotone condition holds, stopping at `high`.
fn first(mut low: usize, mut high: usize, holds: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
