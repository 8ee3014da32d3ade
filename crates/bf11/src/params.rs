//! The ring degree, and every parameter that follows from it.

use std::{fmt, str::FromStr};

use hs_core::{Error, implement::find_preset};
use hs_lattice::{ETA, Fft};
use serde::{Deserialize, Serialize};

/// The ring degrees `N` of [`Bf11`](crate::Bf11). **All are insecure**, so none is a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// `n16`
    N16 = 16,
    /// `n32`
    N32 = 32,
    /// `n64`
    N64 = 64,
    /// `n128`
    N128 = 128,
    /// `n256`
    N256 = 256,
    /// `n512`
    N512 = 512,
}

impl Preset {
    /// Every preset, the smallest first.
    pub const ALL: &[Self] = &[Self::N16, Self::N32, Self::N64, Self::N128, Self::N256, Self::N512];
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("n{}", *self as usize))
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        find_preset(crate::NAME, Self::ALL, name)
    }
}

/// The ring `Z[X]/(X^N + 1)`, for a supported `N`. It is all that evaluation needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
pub struct Ring(usize);

impl Ring {
    pub(crate) const fn of(preset: Preset) -> Self {
        Self(preset as usize)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Preset::ALL.iter().copied().map(Self::of)
    }

    /// `N`.
    pub(crate) fn degree(self) -> usize {
        self.0
    }

    pub(crate) fn fft(self) -> Fft {
        Fft::new(self.0).expect("the degrees are powers of two")
    }

    /// `L = N·√(N·(ln N + 2)/3)`, the largest slot that a generator may have. A slot's mean square
    /// is `N³/3`, and the largest of `N/2` is rarely `ln N + 2` times that.
    pub(crate) fn slot_limit(self) -> f64 {
        let n = self.0 as f64;
        n * (n * (libm::log(n) + 2.0) / 3.0).sqrt()
    }

    /// `σ = 1.05·η·L²`, the width of a signature. No slot of `g` is above `L²`, so `s/g` is wider
    /// than `η` in every direction.
    pub(crate) fn sigma(self) -> f64 {
        1.05 * ETA * self.slot_limit() * self.slot_limit()
    }

    /// `⌊1.5·σ·√N⌋`, the largest norm of a fresh signature.
    pub(crate) fn fresh_bound(self) -> u64 {
        (1.5 * self.sigma() * (self.0 as f64).sqrt()) as u64
    }

    /// The most bits in `p` or `q`, each of which is the product of a generator's `N` slots.
    pub(crate) fn max_prime_bits(self) -> u64 {
        (self.0 as f64 * libm::log2(self.slot_limit())) as u64 + 1
    }
}

impl TryFrom<usize> for Ring {
    type Error = Error;

    fn try_from(degree: usize) -> Result<Self, Error> {
        Self::all().find(|ring| ring.0 == degree).ok_or_else(|| Error::Unsupported {
            scheme: crate::NAME,
            reason: format!("the ring degree must be a power of two from 16 to 512, not {degree}"),
        })
    }
}

impl From<Ring> for usize {
    fn from(ring: Ring) -> Self {
        ring.0
    }
}
