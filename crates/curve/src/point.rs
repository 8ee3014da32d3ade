//! What G1 and G2 have in common, and their points on the wire.

use std::fmt;

use blstrs::{G1Affine, G2Affine, Scalar};
use group::{CurveAffine, UncompressedEncoding};
use hs_core::{Error, Rejection, wire::Bytes};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An affine point of G1 or G2.
pub trait Point: CurveAffine<Scalar = Scalar> + UncompressedEncoding + sealed::Coordinates {
    /// The bytes that one point takes in a [`PointTable`](crate::PointTable).
    const TABLE_BYTES: usize;
}

pub(crate) mod sealed {
    use group::CurveAffine;

    /// Access to blst's representation, in which the affine identity is `(0, 0)`.
    pub trait Coordinates: CurveAffine {
        type Field: crate::field::Coordinate;
        fn xy(&self) -> (&Self::Field, &Self::Field);
        fn xy_mut(&mut self) -> (&mut Self::Field, &mut Self::Field);
        fn jacobian(point: &Self::Curve) -> [&Self::Field; 3];
    }
}

macro_rules! point {
    ($affine:ty, $field:ty, $bytes:expr) => {
        impl Point for $affine {
            const TABLE_BYTES: usize = $bytes;
        }

        impl sealed::Coordinates for $affine {
            type Field = $field;

            #[inline(always)]
            fn xy(&self) -> (&$field, &$field) {
                let raw = self.as_ref();
                (&raw.x, &raw.y)
            }

            #[inline(always)]
            fn xy_mut(&mut self) -> (&mut $field, &mut $field) {
                let raw = self.as_mut();
                (&mut raw.x, &mut raw.y)
            }

            fn jacobian(point: &Self::Curve) -> [&$field; 3] {
                let raw = point.as_ref();
                [&raw.x, &raw.y, &raw.z]
            }
        }
    };
}

point!(G1Affine, blst::blst_fp, 96);
point!(G2Affine, blst::blst_fp2, 192);

/// The 48 or 96 bytes that claim to be a point. Nothing is checked until they are decoded.
#[derive(Clone, Copy)]
pub struct Compressed<P: Point>(P::Repr);

impl<P: Point> Compressed<P> {
    /// The point, if it is in the prime-order subgroup.
    pub fn decode(&self) -> Result<P, Error> {
        Option::from(P::from_bytes(&self.0)).ok_or(Rejection::Element.into())
    }

    /// The point, if it is on the curve. It may be outside the subgroup.
    pub fn decode_on_curve(&self) -> Result<P, Error> {
        Option::from(P::from_bytes_unchecked(&self.0)).ok_or(Rejection::Element.into())
    }

    /// The bytes, in the standard compressed form.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<P: Point> From<P> for Compressed<P> {
    fn from(point: P) -> Self {
        Self(point.to_bytes())
    }
}

impl<P: Point> fmt::Debug for Compressed<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl<P: Point> Serialize for Compressed<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de, P: Point> Deserialize<'de> for Compressed<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Bytes(bytes), mut repr) = (Bytes::deserialize(deserializer)?, P::Repr::default());
        if bytes.len() != repr.as_ref().len() {
            return Err(de::Error::invalid_length(bytes.len(), &"a compressed point"));
        }
        repr.as_mut().copy_from_slice(&bytes);
        Ok(Self(repr))
    }
}
