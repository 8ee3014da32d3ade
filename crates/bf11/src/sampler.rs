//! The Gaussian sampler. The steps are those of "Signing" in `docs/schemes/bf11.md`.
//!
//! A draw costs four FFTs and `N` discrete Gaussians. It follows Peikert, "An Efficient and Parallel
//! Gaussian Sampler for Lattices" (2010), with a covariance that is diagonal in the slots.

use hs_core::rng::Stream;
use hs_lattice::{Coins, DiscreteGaussian, ETA, Fft, round};
use zeroize::Zeroizing;

use crate::{
    coset::Reciprocal,
    flint::{Integer, Poly, Z},
    ideal::{Generator, Slots},
    params::Ring,
};

/// Draws from a coset of the ideal that `g = g_p·g_q` generates, with width `σ` in every direction.
pub(crate) struct CosetSampler {
    fft: Fft,
    /// The discrete Gaussian of width `η`.
    rounding: DiscreteGaussian,
    /// `q⁻¹ mod p`.
    q_inverse: Z,
    /// `1/g`, in fixed point.
    reciprocal: Reciprocal,
    /// The slots of `g`.
    g: Slots,
    /// `√(σ²/|ĝ|² − η²)` for each slot `ĝ` of `g`.
    widths: Zeroizing<Vec<f64>>,
}

impl CosetSampler {
    /// Takes `w = pq/g`. It is `None` unless `p` and `q` are coprime.
    pub fn new(ring: Ring, [p, q]: [&Z; 2], [g_p, g_q]: &[Generator; 2], w: &Poly) -> Option<Self> {
        let (fft, sigma) = (ring.fft(), ring.sigma());
        let mut g = g_p.slots(&fft);
        g.iter_mut().zip(&*g_q.slots(&fft)).for_each(|(slot, factor)| *slot *= factor);
        let widths = g.iter().map(|slot| (sigma * sigma / slot.norm_sqr() - ETA * ETA).sqrt());
        Some(Self {
            rounding: DiscreteGaussian::new(ETA).expect("η is a valid width"),
            q_inverse: q.inverse_mod(p)?,
            reciprocal: Reciprocal::new(w, &(p * q)),
            widths: Zeroizing::new(widths.collect()),
            fft,
            g,
        })
    }

    /// Steps 1 and 2: the fractional part `c` of `h/g`, where `h` is `value` modulo `p` and `label`
    /// modulo `q`.
    pub fn coset(&self, [p, q]: [&Z; 2], value: &Z, label: &Z) -> Zeroizing<Vec<f64>> {
        let h = (value - label) * &self.q_inverse % p * q + label;
        self.reciprocal.fractions(h)
    }

    /// Steps 3 and 4: `g·z`, rounded, for a Gaussian `z ∈ c + Z^N`.
    pub fn draw(&self, c: &[f64], coins: &mut Coins<Stream>) -> Option<Poly> {
        let mut reals = Zeroizing::new(vec![0.0; c.len()]);
        let mut integers = Zeroizing::new(vec![0; c.len()]);
        let mut slots = Slots::zero(&self.fft);

        // The continuous draw, with its own width in each slot.
        coins.fill_normal(&mut reals);
        self.fft.forward(&reals, &mut slots);
        slots.iter_mut().zip(&*self.widths).for_each(|(slot, width)| *slot *= width);
        self.fft.inverse(&mut slots, &mut reals);

        // `z`, the point of `c + Z^N` that the discrete Gaussian picks around it.
        reals.iter_mut().zip(c).for_each(|(centre, c)| *centre -= c);
        self.rounding.fill_around(coins, &reals, &mut integers).ok()?;
        reals.iter_mut().zip(c).zip(&*integers).for_each(|((z, c), &k)| *z = c + k as f64);

        // `g·z` is an integer polynomial, up to the error of the floats.
        self.fft.forward(&reals, &mut slots);
        slots.iter_mut().zip(&*self.g).for_each(|(slot, g)| *slot *= g);
        self.fft.inverse(&mut slots, &mut reals);
        integers.iter_mut().zip(&*reals).for_each(|(s, &real)| *s = round(real));
        Some(Poly::from_words(&integers))
    }
}
