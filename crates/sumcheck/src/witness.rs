//! The messages of a proof, on the wire.

use hs_core::{
    Error, Rejection,
    wire::{ByteArray, Bytes},
};
use hs_curve::{G1Affine, Scalar};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) const POINT_BYTES: usize = 48;
pub(crate) const SCALAR_BYTES: usize = 32;

/// What the prover sends. Each list is its elements end to end, so that nothing is decoded before
/// its length has been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Witness {
    /// The points before `e`, in the order sent.
    pub(crate) points: Bytes,
    /// The scalars before `e`, in the order sent.
    pub(crate) scalars: Bytes,
    /// `e`, so that the verifier can replay the argument in one pass.
    pub(crate) challenge: ByteArray<SCALAR_BYTES>,
    /// `f_i` for each secret, the spare, and each chunk's blind.
    pub(crate) responses: Bytes,
    /// `Q_1…Q_m` and `Q'`.
    pub(crate) quotients: Bytes,
}

pub(crate) fn encode_points(points: &[G1Affine]) -> Bytes {
    Bytes(points.iter().flat_map(G1Affine::to_compressed).collect())
}

pub(crate) fn encode_scalars(scalars: &[Scalar]) -> Bytes {
    Bytes(scalars.iter().flat_map(Scalar::to_bytes_be).collect())
}

/// Decodes points, each with its subgroup check.
pub(crate) fn decode_points(bytes: &Bytes) -> Result<Vec<G1Affine>, Error> {
    let points = bytes.0.as_chunks::<POINT_BYTES>().0.par_iter();
    let points: Option<_> =
        points.map(|bytes| G1Affine::from_compressed(bytes).into_option()).collect();
    points.ok_or(Rejection::Element.into())
}

/// Decodes a scalar, which must be reduced.
pub(crate) fn decode_scalar(bytes: &[u8; SCALAR_BYTES]) -> Result<Scalar, Error> {
    Scalar::from_bytes_be(bytes).into_option().ok_or(Rejection::Element.into())
}

/// Decodes the scalar at `index` of a list.
pub(crate) fn scalar_at(bytes: &Bytes, index: usize) -> Result<Scalar, Error> {
    decode_scalar(bytes.0.as_chunks().0.get(index).ok_or(Rejection::Shape)?)
}
