//! Klein's sampler on the lattice orthogonal to `g = (1, b, …, b^(k−1))` modulo `q`.
//!
//! The basis is `bᵢ = b·eᵢ − eᵢ₊₁` for `i < k − 1`, then the digits of `q`. With
//! `sᵢ = Σ_{l ≤ i} b^(2(l − i))` and `Pᵢ = Σ_{l ≤ i} z_l·b^(l − i)`, Gram-Schmidt has closed forms:
//!
//! ```text
//! ‖bᵢ*‖² = b²/sᵢ + 1            ⟨z, bᵢ*⟩ = (b/sᵢ)·Pᵢ − zᵢ₊₁
//! ‖b*_last‖ = q/‖g‖             ⟨z, b*_last⟩/‖b*_last‖² = ⟨z, g⟩/q
//! ```
//!
//! So a coefficient costs `O(k)`, and each step runs across a strip of coefficients.

use hs_core::rng::Stream;
use hs_lattice::{Coins, DiscreteGaussian};
use zeroize::Zeroizing;

use super::{SMALL_CENTRE, VALID_WIDTH};
use crate::matrix::Matrix;
use crate::parameters::Shape;

/// Coefficients sampled at a time.
const STRIP: usize = 256;

/// The step along one `bᵢ`, whose centre is `prefix_weight·Pᵢ − next_weight·zᵢ₊₁`.
struct Step {
    prefix_weight: f64,
    next_weight: f64,
    gaussian: DiscreteGaussian,
}

pub(super) struct Klein {
    log_base: u32,
    q: f64,
    q_digits: Vec<i64>,
    last: DiscreteGaussian,
    steps: Vec<Step>,
}

impl Klein {
    pub fn new(shape: &Shape) -> Self {
        let (b, k, q) = (shape.base(), shape.digits(), shape.modulus as f64);
        let gaussian =
            |length: f64| DiscreteGaussian::new(shape.sigma_g() / length).expect(VALID_WIDTH);
        let (mut s, mut top_power, mut steps) = (1.0, 1.0, Vec::new());
        for _ in 1..k {
            let squared = b * b / s + 1.0;
            steps.push(Step {
                prefix_weight: b / s / squared,
                next_weight: 1.0 / squared,
                gaussian: gaussian(squared.sqrt()),
            });
            (s, top_power) = (s / (b * b) + 1.0, top_power * b);
        }
        let digit =
            |i| (shape.modulus >> (i * shape.log_base)) as i64 & ((1 << shape.log_base) - 1);
        Self {
            log_base: shape.log_base,
            q,
            q_digits: (0..k as u32).map(digit).collect(),
            last: gaussian(q / (top_power * s.sqrt())),
            steps,
        }
    }

    /// Turns `z = G⁻¹(target)` into a Gaussian of width `σ_G` with the same `G·z`.
    pub fn randomise(&self, coins: &mut Coins<Stream>, target: &Matrix, z: &mut Matrix) {
        let (k, len) = (self.q_digits.len(), target.row_len());
        let inverse_base = 1.0 / f64::from(1 << self.log_base);
        let mut prefixes = Zeroizing::new(vec![[0.0; STRIP]; k]);
        let (mut centres, mut shifts) = (Zeroizing::new([0.0; STRIP]), Zeroizing::new([0; STRIP]));
        for (block, row) in z.coefficients.chunks_mut(k * len).zip(target.iter_rows()) {
            for (strip, values) in row.chunks(STRIP).enumerate() {
                let count = values.len();
                let (centres, shifts) = (&mut centres[..count], &mut shifts[..count]);
                let mut z: Vec<_> =
                    block.chunks_mut(len).map(|row| &mut row[strip * STRIP..][..count]).collect();

                for (centre, &value) in centres.iter_mut().zip(values) {
                    *centre = value as f64 / self.q;
                }
                self.last.fill_around(coins, centres, shifts).expect(SMALL_CENTRE);
                // `Pᵢ` is final here: the later steps above `i` leave `z₀ … zᵢ` alone.
                centres.fill(0.0);
                for ((z, &digit), prefix) in z.iter_mut().zip(&self.q_digits).zip(&mut *prefixes) {
                    for ((z, &shift), running) in z.iter_mut().zip(&*shifts).zip(&mut *centres) {
                        *z -= i64::from(shift as i32 * digit as i32);
                        *running = *running * inverse_base + f64::from(*z as i32);
                    }
                    prefix[..count].copy_from_slice(centres);
                }

                for (i, step) in self.steps.iter().enumerate().rev() {
                    let [this, next] = &mut z[i..i + 2] else { unreachable!() };
                    for ((centre, prefix), &next) in
                        centres.iter_mut().zip(&prefixes[i]).zip(&**next)
                    {
                        *centre =
                            step.prefix_weight * prefix - step.next_weight * f64::from(next as i32);
                    }
                    step.gaussian.fill_around(coins, centres, shifts).expect(SMALL_CENTRE);
                    for ((this, next), &shift) in this.iter_mut().zip(&mut **next).zip(&*shifts) {
                        *this -= shift << self.log_base;
                        *next += shift;
                    }
                }
            }
        }
    }
}
