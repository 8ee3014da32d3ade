//! Arithmetic modulo an odd `q < 2⁶²`, on centred residues: those in `(−q/2, q/2)`.

use super::Simd;
use super::lanes::{Lanes, Portable};
use super::residues::modular_kernel;

/// A modulus, with the instruction set that serves it.
#[derive(Clone, Copy, Debug)]
pub struct Modulus {
    pub(super) q: i64,
    pub(super) simd: Simd,
}

impl Modulus {
    /// Returns `None` unless `q` is a prime between 2 and `2⁶²`, both excluded.
    pub fn new(q: u64, simd: Simd) -> Option<Self> {
        (q > 2 && q >> 62 == 0 && primal_check::miller_rabin(q))
            .then(|| Self { q: q as i64, simd: simd.for_modulus(q as i64) })
    }

    /// The centred residue of `x`.
    pub fn centre(&self, x: i128) -> i64 {
        let residue = x.rem_euclid(self.q.into()) as i64;
        if residue > self.q / 2 { residue - self.q } else { residue }
    }

    /// The centred residue of `a·b`.
    pub fn mul(&self, a: i64, b: i64) -> i64 {
        self.centre(i128::from(a) * i128::from(b))
    }

    /// The centred residue of `a + b`.
    pub fn add(&self, a: i64, b: i64) -> i64 {
        self.centre(i128::from(a) + i128::from(b))
    }

    /// The centred residue of `base^exponent`.
    pub fn pow(&self, base: i64, exponent: u64) -> i64 {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// Sets `sum` to the centred residues of `sum + c·terms`. Entries must lie in `(−q, q)`.
    pub fn add_scaled(&self, sum: &mut [i64], c: i64, terms: &[i64]) {
        assert_eq!(sum.len(), terms.len());
        let whole = sum.len() - sum.len() % self.simd.width();
        let (head, tail) = sum.split_at_mut(whole);
        add_scaled(self, head, self.multiplier(c), terms);
        if !tail.is_empty() {
            let portable = Self { simd: Simd::PORTABLE, ..*self };
            portable.add_scaled(tail, c, &terms[whole..]);
        }
    }

    /// Whether its residues are held in doubles.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn is_real(&self) -> bool {
        self.simd.level() == super::simd::Level::Avx2 && self.q >> super::NARROW_BITS == 0
    }

    /// `w` and its ratio to `q`. In words, that is the form that [`Lanes::mul_shoup`] takes.
    pub(super) fn multiplier(&self, w: i64) -> [i64; 2] {
        #[cfg(target_arch = "x86_64")]
        if self.is_real() {
            return super::reals::multiplier(self.centre(w.into()), self.q);
        }
        let w = w.rem_euclid(self.q);
        [w, (((w as u128) << self.simd.word_bits()) / self.q as u128) as i64]
    }

    /// `1, w, w², …`, as residues in `[0, q)`.
    pub(super) fn powers(&self, w: i64) -> impl Iterator<Item = i64> {
        let (q, w) = (self.q, Self { simd: Simd::PORTABLE, ..*self }.multiplier(w));
        std::iter::successors(Some(1), move |&x| {
            Some(Portable.reduce(Portable.mul_shoup(x, w, q), q))
        })
    }
}

modular_kernel! {
    fn add_scaled(field: R, sum: &mut [i64], c: [i64; 2], terms: &[i64]) {
        let (lanes, width, c) = (field.lanes(), R::Lanes::WIDTH, field.splat(c));
        for (sum, term) in sum.chunks_exact_mut(width).zip(terms.chunks_exact(width)) {
            let scaled = field.mul(field.lift(lanes.load(term)), c);
            lanes.store(sum, field.centre(field.add(field.lift(lanes.load(sum)), scaled)));
        }
    }
}
