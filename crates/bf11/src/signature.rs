//! A polynomial as it is stored and sent.

use hs_core::{Error, Rejection, wire::Bytes};
use hs_lattice::packing;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{flint::Poly, params::Ring};

/// A short polynomial: the signature on one value, or on one output of a program.
///
/// Its `N` coefficients are in two's complement, at the fewest bits that hold them all. The whole
/// 64-bit limbs below each coefficient's top 1 to 64 bits come first, then those top bits, packed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Signature(pub(crate) Bytes);

/// Eight bits a coefficient in the smallest ring, where `σ` has over 13. Refusing less keeps a
/// file of empty signatures from taking many times its size in memory.
const MIN_FRESH_BYTES: usize = 16;

/// Reads the signature on one value. A [`Witness`](crate::Witness) reads its own.
impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = Bytes::deserialize(deserializer)?;
        if bytes.0.len() < MIN_FRESH_BYTES {
            return Err(de::Error::custom("a signature is too short for any ring"));
        }
        Ok(Self(bytes))
    }
}

impl Signature {
    pub(crate) fn pack(s: &Poly) -> Self {
        let (limbs, stride) = s.to_limbs();
        let low = fewest_limbs(&limbs, stride) - 1;
        let mut bytes = Vec::with_capacity(8 * limbs.len());
        for limb in limbs.chunks_exact(stride).flat_map(|coefficient| &coefficient[..low]) {
            bytes.extend(limb.to_le_bytes());
        }
        let tops: Vec<i64> = limbs.chunks_exact(stride).map(|c| c[low] as i64).collect();
        packing::pack(&tops, packing::bits_needed(&tops), &mut bytes).expect("they fit");
        bytes.shrink_to_fit();
        Self(Bytes(bytes))
    }

    /// Reads the polynomial. One whose width shows that its norm is not below `2^norm_bits` is
    /// refused unread.
    pub(crate) fn unpack(&self, ring: Ring, norm_bits: u64) -> Result<Poly, Error> {
        let (bytes, n) = (&self.0.0, ring.degree());
        let bits = bytes.len() / (n / 8);
        Rejection::Shape.unless(bits > 0)?;
        Rejection::Norm.unless(bits as u64 <= norm_bits + 1)?;
        let low = (bits - 1) / 64;
        let (low_limbs, tops) = bytes.split_at(8 * low * n);
        let top_bits = (bits - 64 * low) as u32;
        let tops: Vec<i64> = packing::unpack(tops, top_bits, n).or(Err(Rejection::Shape))?;
        Rejection::Element.unless(packing::bits_needed(&tops) == top_bits)?;
        if low == 0 {
            return Ok(Poly::from_words(&tops));
        }
        let mut limbs = Vec::with_capacity((low + 1) * n);
        for (low_limbs, top) in low_limbs.as_chunks().0.chunks_exact(low).zip(tops) {
            limbs.extend(low_limbs.iter().copied().map(u64::from_le_bytes).chain([top as u64]));
        }
        Rejection::Element.unless(fewest_limbs(&limbs, low + 1) == low + 1)?;
        Ok(Poly::from_limbs(&limbs, low + 1))
    }
}

/// The limbs left when those that only extend every coefficient's sign are dropped.
fn fewest_limbs(limbs: &[u64], stride: usize) -> usize {
    let needed =
        |i: usize| limbs.chunks_exact(stride).any(|c| c[i] as i64 != c[i - 1] as i64 >> 63);
    (1..stride).rev().find(|&i| needed(i)).unwrap_or(0) + 1
}
