//! The scalar field: integers in, and secrets on the wire.

use std::{fmt, ops::Deref};

use blstrs::Scalar;
use ff::Field;
use hs_core::{BigInt, rng::Seed, wire::ByteArray};
use num_bigint::Sign;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

/// The order `r` of both groups.
pub fn modulus() -> BigInt {
    BigInt::from_bytes_le(Sign::Plus, &Scalar::char())
}

/// A machine integer modulo `r`.
pub fn signed(value: i64) -> Scalar {
    let magnitude = Scalar::from(value.unsigned_abs());
    if value < 0 { -magnitude } else { magnitude }
}

/// An integer of any size modulo `r`.
pub fn reduce(value: &BigInt) -> Scalar {
    let (sign, bytes) = value.to_bytes_be();
    let magnitude = Scalar::from_be_bytes_mod_order(&bytes);
    if sign == Sign::Minus { -magnitude } else { magnitude }
}

/// The integer of least magnitude that is `scalar` modulo `r`.
pub fn lift(scalar: Scalar) -> BigInt {
    let weight = crate::Weight::from(scalar);
    let bytes = weight.magnitude().map(u64::to_le_bytes);
    BigInt::from_bytes_le(
        if weight.is_negative() { Sign::Minus } else { Sign::Plus },
        bytes.as_flattened(),
    )
}

/// A non-zero scalar that is wiped on drop and hidden from `Debug`.
#[derive(Clone, Zeroize, ZeroizeOnDrop)]
pub struct SecretScalar(Scalar);

impl SecretScalar {
    /// The uniform non-zero scalar of `seed` with this label and number.
    pub fn derive(seed: &Seed, label: &str, index: usize) -> Self {
        let mut stream = seed.stream(label, index as u64);
        loop {
            let scalar = Self(Scalar::random(&mut stream));
            if !scalar.0.is_zero_vartime() {
                return scalar;
            }
        }
    }

    /// The inverse, in constant time.
    pub fn inverse(&self) -> Self {
        Self(self.0.invert().unwrap_or(Scalar::ZERO))
    }
}

impl Deref for SecretScalar {
    type Target = Scalar;

    fn deref(&self) -> &Scalar {
        &self.0
    }
}

impl std::ops::Mul for &SecretScalar {
    type Output = SecretScalar;

    fn mul(self, other: Self) -> SecretScalar {
        SecretScalar(self.0 * other.0)
    }
}

impl fmt::Debug for SecretScalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretScalar").finish_non_exhaustive()
    }
}

impl Serialize for SecretScalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&*Zeroizing::new(self.0.to_bytes_be()))
    }
}

impl<'de> Deserialize<'de> for SecretScalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = Zeroizing::new(ByteArray::<32>::deserialize(deserializer)?);
        Option::from(Scalar::from_bytes_be(&bytes.0))
            .map(Self)
            .filter(|scalar| !scalar.0.is_zero_vartime())
            .ok_or_else(|| de::Error::custom("a secret scalar is zero or not reduced"))
    }
}
