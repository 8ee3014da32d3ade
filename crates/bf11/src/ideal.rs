//! Prime ideals of degree one, and the short generators behind them.

use hs_core::rng::{Rng, Stream};
use hs_lattice::{Complex, Fft};
use zeroize::Zeroizing;

use crate::{
    flint::{Integer, Poly, Z},
    params::Ring,
};

/// The ideal `(p, X − a)`: the polynomials whose value at `a` is zero modulo `p`.
#[derive(Clone)]
pub(crate) struct Ideal {
    prime: Z,
    /// `aⁱ mod p` for `i < N`.
    powers: Poly,
}

impl Ideal {
    /// Refuses unless `root` is a reduced root of `X^N + 1` modulo `prime`, which is above 2.
    pub fn new(ring: Ring, prime: Z, root: &Z) -> Result<Self, &'static str> {
        if prime <= 2 {
            return Err("a modulus is not an odd prime");
        }
        if *root < 0 || *root >= prime {
            return Err("a root is not reduced modulo its prime");
        }
        let mut power = Z::ONE;
        let mut next = || {
            let next = &power * root % &prime;
            std::mem::replace(&mut power, next)
        };
        let powers = Poly::from_integers((0..ring.degree()).map(|_| next()).collect());
        if power + 1 != prime {
            return Err("a value is not a root of X^N + 1 modulo its prime");
        }
        Ok(Self { prime, powers })
    }

    /// The ideal that `g` generates, and `p/g`. The resultant `p` is not tested for primality.
    pub fn generated_by(ring: Ring, g: &Generator) -> Result<(Self, Poly), &'static str> {
        let (prime, cofactor) = resultant_and_cofactor(g.to_poly());
        // (X − a)·(p/g) is a multiple of p, so each coefficient of p/g is a times the next.
        let inverse = cofactor.coefficient(1).inverse_mod(&prime).ok_or(NOT_PRIME)?;
        let root = cofactor.coefficient(0) * inverse % &prime;
        Ok((Self::new(ring, prime, &root)?, cofactor))
    }

    pub fn prime(&self) -> &Z {
        &self.prime
    }

    pub fn root(&self) -> Z {
        self.powers.coefficient(1)
    }

    /// Whether `s(a) ≡ residue (mod p)`.
    pub fn has_residue(&self, s: &Poly, residue: &Z) -> bool {
        ((s.dot(&self.powers) - residue) % &self.prime).is_zero()
    }
}

pub(crate) const NOT_PRIME: &str = "a modulus is not prime";

/// A polynomial `2·S + 1`, with the coefficients of `S` in `[−N/2, N/2]` and no slot above `L`.
pub(crate) struct Generator {
    half: Zeroizing<Vec<i64>>,
}

impl Generator {
    /// Takes the coefficients of `S`, or `None` if they or the slots are too large.
    pub fn new(ring: Ring, fft: &Fft, half: Zeroizing<Vec<i64>>) -> Option<Self> {
        let small = half.iter().all(|s| s.unsigned_abs() <= ring.degree() as u64 / 2);
        let limit = ring.slot_limit() * ring.slot_limit();
        let g = Self { half };
        (small && g.slots(fft).iter().all(|slot| slot.norm_sqr() <= limit)).then_some(g)
    }

    /// Draws one uniform `S`.
    pub fn draw(ring: Ring, fft: &Fft, stream: &mut Stream) -> Option<Self> {
        let choices = ring.degree() as u32 + 1;
        let half = std::iter::repeat_with(|| stream.next_u32())
            .filter(|&word| word < u32::MAX - u32::MAX % choices)
            .map(|word| i64::from(word % choices) - i64::from(choices / 2));
        let mut drawn = Zeroizing::new(Vec::with_capacity(ring.degree()));
        drawn.extend(half.take(ring.degree()));
        Self::new(ring, fft, drawn)
    }

    /// The coefficients of `S`.
    pub fn half(&self) -> &[i64] {
        &self.half
    }

    pub fn slots(&self, fft: &Fft) -> Slots {
        let mut slots = Slots::zero(fft);
        fft.forward_integers(&self.coefficients(), &mut slots);
        slots
    }

    pub fn to_poly(&self) -> Poly {
        Poly::from_words(&self.coefficients())
    }

    fn coefficients(&self) -> Zeroizing<Vec<i64>> {
        let doubled = self.half.iter().enumerate().map(|(i, s)| 2 * s + i64::from(i == 0));
        Zeroizing::new(doubled.collect())
    }
}

/// The slots of a secret polynomial, wiped on drop.
pub(crate) struct Slots(Vec<Complex>);

impl Slots {
    pub fn zero(fft: &Fft) -> Self {
        Self(vec![Complex::ZERO; fft.slots()])
    }
}

impl std::ops::Deref for Slots {
    type Target = [Complex];

    fn deref(&self) -> &[Complex] {
        &self.0
    }
}

impl std::ops::DerefMut for Slots {
    fn deref_mut(&mut self) -> &mut [Complex] {
        &mut self.0
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        use zeroize::Zeroize;
        self.0.iter_mut().flat_map(|slot| [&mut slot.re, &mut slot.im]).for_each(f64::zeroize);
    }
}

/// For `g = e(X²) + X·o(X²)`, the product `g(X)·g(−X) = e² − Y·o²` in `Y = X²`. It has half the
/// degree and the same resultant.
fn relative_norm(even: &Poly, odd: &Poly) -> Poly {
    let mut norm = even.product(even);
    norm.add_multiple(-1, &odd.product(odd).times_x());
    norm
}

/// The resultant of `g` and `X^N + 1`, in `2·log₂ N` squarings.
pub(crate) fn resultant(mut g: Poly) -> Z {
    while g.degree() > 1 {
        let (even, odd) = g.split();
        g = relative_norm(&even, &odd);
    }
    g.coefficient(0)
}

/// The resultant `p`, and the integer polynomial `p/g`.
fn resultant_and_cofactor(g: Poly) -> (Z, Poly) {
    if g.degree() == 1 {
        return (g.coefficient(0), Poly::constant(1, 1));
    }
    let (even, odd) = g.split();
    let (resultant, below) = resultant_and_cofactor(relative_norm(&even, &odd));
    (resultant, Poly::interleave(even.product(&below), odd.product(&below).negated()))
}
