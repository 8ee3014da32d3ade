//! Signing: a Gaussian sample from the polynomials with two given residues.

use hs_core::{
    Error, SigningKey, implement::Signing, progress::Stage, rng::Stream, wire::ByteArray,
};
use hs_lattice::{Coins, DiscreteGaussian, ETA, Fft, round};
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::{
    Bf11, Salt, Signature,
    coset::Reciprocal,
    flint::{Integer, Poly, Z},
    ideal::{Generator, Slots},
    keys::{Ideals, Trapdoor},
    labels::Labels,
};

/// A draw is too long with probability below 2⁻⁸, so a sound key never uses these up.
const ATTEMPTS: usize = 16;

/// Draws from a coset of the ideal that `g = g_p·g_q` generates, with width `σ` in every direction.
pub(crate) struct CosetSampler {
    fft: Fft,
    rounding: DiscreteGaussian,
    /// `q⁻¹ mod p`.
    q_inverse: Z,
    reciprocal: Reciprocal,
    g: Slots,
    /// `√(σ²/|ĝ|² − η²)` for each slot `ĝ` of `g`.
    widths: Zeroizing<Vec<f64>>,
}

impl CosetSampler {
    /// Takes `w = pq/g`. It is `None` unless `p` and `q` are coprime.
    pub fn new(ideals: &Ideals, [g_p, g_q]: &[Generator; 2], w: &Poly) -> Option<Self> {
        let (p, q) = (ideals.values.prime(), ideals.labels.prime());
        let (fft, sigma) = (ideals.ring.fft(), ideals.ring.sigma());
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

    /// Returns `g·z`, rounded, for a Gaussian `z ∈ c + Z^N`.
    fn draw(&self, c: &[f64], coins: &mut Coins<Stream>) -> Option<Poly> {
        let mut reals = Zeroizing::new(vec![0.0; c.len()]);
        let mut integers = Zeroizing::new(vec![0; c.len()]);
        let mut slots = Slots::zero(&self.fft);

        coins.fill_normal(&mut reals);
        self.fft.forward(&reals, &mut slots);
        slots.iter_mut().zip(&*self.widths).for_each(|(slot, width)| *slot *= width);
        self.fft.inverse(&mut slots, &mut reals);

        reals.iter_mut().zip(c).for_each(|(centre, c)| *centre -= c);
        self.rounding.fill_around(coins, &reals, &mut integers).ok()?;
        reals.iter_mut().zip(c).zip(&*integers).for_each(|((z, c), &k)| *z = c + k as f64);

        self.fft.forward(&reals, &mut slots);
        slots.iter_mut().zip(&*self.g).for_each(|(slot, g)| *slot *= g);
        self.fft.inverse(&mut slots, &mut reals);
        integers.iter_mut().zip(&*reals).for_each(|(s, &real)| *s = round(real));
        Some(Poly::from_words(&integers))
    }
}

impl Trapdoor {
    /// A polynomial within `bound` with the residues `value` and `label`, for `0 ≤ label < q`.
    pub(crate) fn sign(&self, value: &Z, label: &Z, bound: &Z, rng: Stream) -> Result<Poly, Error> {
        let Self { ideals, sampler, .. } = self;
        let (p, q) = (ideals.values.prime(), ideals.labels.prime());
        let h = (value - label) * &sampler.q_inverse % p * q + label;
        let (c, mut coins) = (sampler.reciprocal.fractions(h), Coins::new(rng));
        // The residues are checked too, because the floats could have rounded to a wrong integer.
        (0..ATTEMPTS)
            .filter_map(|_| sampler.draw(&c, &mut coins))
            .find(|s| ideals.check(s, value, label, bound).is_ok())
            .ok_or_else(|| Error::Malformed("the signing key yields no valid signature".into()))
    }
}

pub(crate) fn sign_values(
    key: &SigningKey<Bf11>,
    signing: &Signing,
    values: &[i64],
) -> Result<(Salt, Vec<Signature>), Error> {
    let (trapdoor, seed) = (key.material(), signing.seed());
    trapdoor.ideals.check_modulus(key.info())?;
    let salt = Salt(ByteArray(seed.bytes("salt")));
    let labels = Labels::new(&trapdoor.ideals, key.fingerprint(), signing.dataset(), &salt);
    let bound = trapdoor.ideals.ring.fresh_bound().into();
    let stage = Stage::start("signing", values.len() as u64);
    let signatures = values.par_iter().enumerate().map(|(slot, &value)| {
        let rng = seed.stream("signature", slot as u64);
        let s = trapdoor.sign(&value.into(), &labels.at(slot), &bound, rng)?;
        stage.advance(1);
        Ok(Signature::pack(&s))
    });
    Ok((salt, signatures.collect::<Result<_, Error>>()?))
}
