//! Matrices as files hold them.

use hs_core::{Error, Rejection, wire::Bytes};
use hs_lattice::packing;
use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use crate::kernels::{extremes, unpack};
use crate::matrix::Matrix;
use crate::ring::Ring;

/// A matrix's coefficients in two's complement, at the fewest bits that hold them all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Zeroize)]
#[serde(try_from = "(u8, Bytes)")]
pub(crate) struct Packed(pub(crate) u8, pub(crate) Bytes);

impl TryFrom<(u8, Bytes)> for Packed {
    type Error = &'static str;

    /// No matrix is under 64 bytes, and a long list of empty ones would swell in memory.
    fn try_from((bits, bytes): (u8, Bytes)) -> Result<Self, Self::Error> {
        (bytes.0.len() >= 64).then_some(Self(bits, bytes)).ok_or("a matrix is too short")
    }
}

impl Packed {
    pub fn new(ring: &Ring, matrix: &Matrix) -> Self {
        let bits = packing::bits_needed(&extremes(ring.simd(), &matrix.coefficients));
        let mut bytes = Vec::new();
        packing::pack(&matrix.coefficients, bits, &mut bytes).expect("the width fits every value");
        Self(bits as u8, Bytes(bytes))
    }

    /// The matrix, if this is the one encoding of a matrix of this shape.
    pub fn unpack(&self, ring: &Ring, rows: usize, columns: usize) -> Result<Matrix, Error> {
        let (bits, mut matrix) = (u32::from(self.0), ring.scratch(rows, columns));
        let [least, greatest] = unpack(ring.simd(), &self.1.0, bits, &mut matrix.coefficients)
            .ok_or(Rejection::Shape)?;
        let half = (ring.q() / 2) as i64;
        Rejection::Element.unless(-half <= least && greatest <= half)?;
        Rejection::Element.unless(bits == packing::bits_needed(&[least, greatest]))?;
        Ok(matrix)
    }
}
