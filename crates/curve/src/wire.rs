//! Points and public scalars as serde types that are checked as they are read.
//!
//! These suit short lists that a verifier saved itself. A proof holds [`Compressed`] points, so
//! that its shape is checked before any is decoded, and a key holds a [`PointTable`](crate::PointTable).

use blstrs::Scalar;
use hs_core::wire::ByteArray;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Compressed, Point};

/// A point of the prime-order subgroup, written in compressed form.
#[derive(Clone, Copy, Debug)]
pub struct Checked<P>(pub P);

/// A scalar that is no secret, written as 32 big-endian bytes.
#[derive(Clone, Copy, Debug)]
pub struct PublicScalar(pub Scalar);

impl<P: Point> Serialize for Checked<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Compressed::from(self.0).serialize(serializer)
    }
}

impl<'de, P: Point> Deserialize<'de> for Checked<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let point = Compressed::<P>::deserialize(deserializer)?.decode();
        point.map(Self).map_err(|_| de::Error::custom("a point is not in its group"))
    }
}

impl Serialize for PublicScalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.to_bytes_be())
    }
}

impl<'de> Deserialize<'de> for PublicScalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ByteArray(bytes) = ByteArray::<32>::deserialize(deserializer)?;
        let scalar = Option::from(Scalar::from_bytes_be(&bytes));
        scalar.map(Self).ok_or_else(|| de::Error::custom("a scalar is not reduced"))
    }
}
