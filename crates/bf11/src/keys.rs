//! The keys, their generation, and the checks on reading them.

use std::fmt;

use hs_core::{
    Error, KeyInfo,
    rng::Seed,
    wire::{self, Bytes},
};
use hs_lattice::packing;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::{
    flint::{Integer, Z},
    ideal::{Generator, Ideal, NOT_PRIME},
    params::Ring,
    sampler::CosetSampler,
    search,
};

/// BF11's part of a verifying key: the ideals `(p, X − a)` and `(q, X − b)`.
#[derive(Clone)]
pub struct Ideals {
    pub(crate) ring: Ring,
    /// Modulo this ideal, a signature is the value.
    pub(crate) values: Ideal,
    /// Modulo this ideal, a signature is the label.
    pub(crate) labels: Ideal,
}

/// BF11's part of a signing key: a short generator of each ideal.
pub struct Trapdoor {
    generators: [Generator; 2],
    pub(crate) ideals: Ideals,
    pub(crate) sampler: CosetSampler,
}

impl Ideals {
    fn new(ring: Ring, values: Ideal, labels: Ideal) -> Result<Self, &'static str> {
        if values.prime() == labels.prime() {
            return Err("the two primes are equal");
        }
        Ok(Self { ring, values, labels })
    }

    /// `p` and `q`.
    pub(crate) fn primes(&self) -> [&Z; 2] {
        [self.values.prime(), self.labels.prime()]
    }

    fn both_primes(&self, test: fn(&Z) -> bool) -> Result<(), &'static str> {
        match rayon::join(|| test(self.values.prime()), || test(self.labels.prime())) {
            (true, true) => Ok(()),
            _ => Err(NOT_PRIME),
        }
    }

    /// Results are kept from wrapping by the modulus that the key states, so that must be `p`.
    pub(crate) fn check_modulus(&self, info: &KeyInfo) -> Result<(), Error> {
        if info.modulus() != Some(&self.values.prime().to_big()) {
            return Err(Error::Malformed("the key's stated modulus is not its prime p".into()));
        }
        Ok(())
    }

    fn from_stored((ring, p, a, q, b): StoredIdeals) -> Result<Self, &'static str> {
        if [&p, &a, &q, &b].iter().any(|integer| integer.0.bits() > ring.max_prime_bits()) {
            return Err("an integer is too large for the ring degree");
        }
        let [p, a, q, b] = [p, a, q, b].map(|integer| Z::from_big(&integer.0));
        let ideals = Self::new(ring, Ideal::new(ring, p, &a)?, Ideal::new(ring, q, &b)?)?;
        ideals.both_primes(Z::is_strong_probable_prime)?;
        Ok(ideals)
    }
}

impl Trapdoor {
    pub(crate) fn generate(ring: Ring, seed: &Seed) -> Self {
        let mut start = 0;
        loop {
            let generators;
            (generators, start) = search::two_generators(ring, seed, start);
            // Only equal primes or a pseudoprime fail here.
            if let Ok(trapdoor) = Self::new(ring, generators, Z::is_probable_prime) {
                return trapdoor;
            }
        }
    }

    fn new(
        ring: Ring,
        generators: [Generator; 2],
        is_prime: fn(&Z) -> bool,
    ) -> Result<Self, &'static str> {
        let expand = |i: usize| Ideal::generated_by(ring, &generators[i]);
        let (first, second) = rayon::join(|| expand(0), || expand(1));
        let ((values, p_over_g), (labels, q_over_g)) = (first?, second?);
        let ideals = Ideals::new(ring, values, labels)?;
        let (sampler, primes) = rayon::join(
            || CosetSampler::new(ring, ideals.primes(), &generators, &p_over_g.product(&q_over_g)),
            || ideals.both_primes(is_prime),
        );
        primes?;
        Ok(Self { generators, ideals, sampler: sampler.ok_or(NOT_PRIME)? })
    }

    fn from_stored((ring, first, second): StoredTrapdoor) -> Result<Self, String> {
        let fft = ring.fft();
        let [first, second] = [first, second].map(Zeroizing::new).map(|packed| {
            let half = packing::unpack(&packed.0, generator_bits(ring), ring.degree())
                .map_err(|error| error.to_string())?;
            Generator::new(ring, &fft, Zeroizing::new(half))
                .ok_or_else(|| "a generator is too long".to_owned())
        });
        Ok(Self::new(ring, [first?, second?], Z::is_strong_probable_prime)?)
    }
}

/// Holds the integers from `−N/2` to `N/2`.
fn generator_bits(ring: Ring) -> u32 {
    ring.degree().ilog2() + 1
}

type StoredIdeals = (Ring, wire::Integer, wire::Integer, wire::Integer, wire::Integer);
type StoredTrapdoor = (Ring, Bytes, Bytes);

impl Serialize for Ideals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [(p, a), (q, b)] = [&self.values, &self.labels].map(|ideal| {
            (wire::Integer(ideal.prime().to_big()), wire::Integer(ideal.root().to_big()))
        });
        (self.ring, p, a, q, b).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ideals {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_stored(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Serialize for Trapdoor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ring = self.ideals.ring;
        let mut packed = Zeroizing::new([Bytes::default(), Bytes::default()]);
        for (g, bytes) in self.generators.iter().zip(packed.iter_mut()) {
            packing::pack(g.half(), generator_bits(ring), &mut bytes.0)
                .map_err(ser::Error::custom)?;
        }
        (ring, &packed[0], &packed[1]).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trapdoor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_stored(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

// The generators and the sampler's tables each wipe themselves.
impl ZeroizeOnDrop for Trapdoor {}

impl fmt::Debug for Ideals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ideals").field("ring", &self.ring).finish_non_exhaustive()
    }
}

impl fmt::Debug for Trapdoor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trapdoor").field("ring", &self.ideals.ring).finish_non_exhaustive()
    }
}
