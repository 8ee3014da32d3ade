//! The Micciancio-Peikert trapdoor `T` for `A = [Ā | G − Ā·T]`, and preimage sampling.

mod klein;
mod public;
mod spread;
#[cfg(test)]
mod tests;

use hs_core::rng::{Rng, Seed, Stream};
use hs_lattice::{Coins, DiscreteGaussian, ETA};
use rayon::prelude::*;
use zeroize::Zeroizing;

use self::klein::Klein;
pub(crate) use self::public::{PackedPublic, PublicMatrix};
use self::spread::{Gram, Spread};
use crate::Parameters;
use crate::kernels::Words;
use crate::matrix::Matrix;
use crate::ring::Left;

/// Coefficients in each row of one job. Over a ring that is one column; plain matrices take many,
/// to fill the tiles of their products. Each job has its own random stream.
const JOB_WIDTH: usize = 192;

const VALID_WIDTH: &str = "valid parameters give widths that the sampler takes";
const SMALL_CENTRE: &str = "a centre is a sum of a few small samples";

/// A trapdoor with all that its sampler precomputes. The secret parts are wiped on drop.
pub struct Trapdoor {
    parameters: Parameters,
    t: Zeroizing<Left>,
    /// `Ā`.
    uniform_half: Left,
    /// `G − Ā·T`.
    gadget_half: Left,
    /// Draws `p₂`, with variance `σ² − σ_G²`.
    lower: DiscreteGaussian,
    /// `−σ_G²/(σ² − σ_G²)`: the mean of `p₁` is this times `T·p₂`.
    mean_factor: f64,
    /// Draws the continuous part of `p₁`.
    spread: Spread,
    /// Rounds `p₁` to the integers, with width `η`.
    rounding: DiscreteGaussian,
    klein: Klein,
}

impl Trapdoor {
    /// Draws `T` until it is within the public limit `s₁`. Returns it and `A` beside the trapdoor.
    pub(crate) fn generate(
        parameters: &Parameters,
        seed: &Seed,
    ) -> (Self, Zeroizing<Matrix>, PackedPublic) {
        let shape = parameters.shape();
        let public_seed = seed.bytes("public matrix");
        let mut stream = seed.stream("trapdoor", 0);
        loop {
            let mut t =
                Zeroizing::new(parameters.ring().zeros(shape.trapdoor_height(), shape.width()));
            if shape.trapdoor_width == 0 {
                t.coefficients.fill_with(|| i64::from((stream.next_u32() & 3).count_ones()) - 1);
            } else {
                let gaussian = DiscreteGaussian::new(shape.sigma_t()).expect(VALID_WIDTH);
                gaussian.fill(&mut Coins::new(&mut stream), &mut t.coefficients);
            }
            if let Some((trapdoor, public)) = Self::new(parameters, public_seed, &t) {
                return (trapdoor, t, public);
            }
        }
    }

    /// Returns `None` if a singular value of `t`, in any slot, is over `s₁`.
    pub(crate) fn new(
        parameters: &Parameters,
        public_seed: [u8; 32],
        t: &Matrix,
    ) -> Option<(Self, PackedPublic)> {
        let (shape, ring) = (parameters.shape(), parameters.ring());
        let [sigma2, gadget2, limit2] = [shape.sigma(), shape.sigma_g(), shape.s1()].map(|x| x * x);
        let lower2 = sigma2 - gadget2;
        // No entry exceeds the largest singular value, and small entries keep `T·T*` exact.
        if t.coefficients.iter().any(|entry| entry.unsigned_abs() as f64 > shape.s1()) {
            return None;
        }
        let gram = Gram::new(ring, t);
        // `s₁²·I − T·T*` has a Cholesky factor exactly when `T` is within the limit.
        let (within_limit, spread) = rayon::join(
            || gram.cholesky(limit2, 1.0),
            || gram.cholesky(sigma2 - ETA * ETA, sigma2 * gadget2 / lower2),
        );
        let spread = within_limit.and(spread)?;

        let uniform_half = ring.left(&public::uniform_half(parameters, &public_seed));
        let mut gadget_half = parameters.gadget(1);
        let masked = ring.apply(&uniform_half, &Zeroizing::new(ring.right(t)));
        ring.add_scaled(&mut gadget_half, -1, &masked);
        let trapdoor = Self {
            parameters: parameters.clone(),
            t: Zeroizing::new(ring.left(t)),
            uniform_half,
            gadget_half: ring.left(&gadget_half),
            lower: DiscreteGaussian::new(lower2.sqrt()).expect(VALID_WIDTH),
            mean_factor: -gadget2 / lower2,
            spread,
            rounding: DiscreteGaussian::new(ETA).expect(VALID_WIDTH),
            klein: Klein::new(shape),
        };
        Some((trapdoor, PackedPublic::new(ring, public_seed, &gadget_half)))
    }

    /// A matrix `U` of width `σ` with `A·U = target`, the same for one seed at any thread count.
    pub fn preimage(&self, target: &Matrix, seed: &Seed) -> Matrix {
        let step = JOB_WIDTH.div_ceil(self.parameters.degree());
        let blocks: Vec<_> = (0..target.columns.div_ceil(step))
            .into_par_iter()
            .map(|job| {
                let block = target.select_columns(job * step..target.columns.min((job + 1) * step));
                self.sample(block, &mut Coins::new(seed.stream("preimage", job as u64)))
            })
            .collect();
        Matrix::beside(&blocks)
    }

    /// `p + [T; I]·z`, for a perturbation `p` and a `z` with `G·z = target − A·p`.
    fn sample(&self, target: Matrix, coins: &mut Coins<Stream>) -> Matrix {
        let (shape, ring) = (self.parameters.shape(), self.parameters.ring());
        let (columns, mut rest) = (target.columns, Zeroizing::new(target));

        let mut lower = ring.scratch(shape.width(), columns);
        self.lower.fill(coins, &mut lower.coefficients);
        let lower_factor = Zeroizing::new(ring.right(&lower));

        let mut centres = self.spread.sample(coins, columns);
        let through_t = Zeroizing::new(ring.apply(&self.t, &lower_factor));
        for (centre, &shift) in centres.iter_mut().zip(through_t.coefficients()) {
            *centre += self.mean_factor * shift as f64;
        }
        let mut upper = ring.scratch(shape.trapdoor_height(), columns);
        self.rounding.fill_around(coins, &centres, &mut upper.coefficients).expect(SMALL_CENTRE);
        let upper_factor = Zeroizing::new(ring.right(&upper));

        for (half, p) in [(&self.uniform_half, upper_factor), (&self.gadget_half, lower_factor)] {
            ring.add_scaled(&mut rest, -1, &Zeroizing::new(ring.apply(half, &p)));
        }
        let mut z = Zeroizing::new(self.parameters.decompose(&rest));
        self.klein.randomise(coins, &rest, &mut z);

        let through_t = Zeroizing::new(ring.apply(&self.t, &Zeroizing::new(ring.right(&z))));
        ring.add_scaled(&mut upper, 1, &through_t);
        ring.add_scaled(&mut lower, 1, &z);
        let coefficients = Words::concat(&[&upper.coefficients, &lower.coefficients]);
        Matrix { rows: shape.height(), columns, coefficients }
    }
}

impl std::fmt::Debug for Trapdoor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trapdoor").finish_non_exhaustive()
    }
}
