//! Matrices of polynomials, and their packed form in files.

use std::ops::Range;

use hs_core::{Error, Rejection, wire::Bytes};
use hs_lattice::packing;
use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use crate::kernels::{Words, extremes, squared_norm, unpack};
use crate::ring::Ring;

/// A row-major matrix over `R_q`, with centred coefficients, lowest degree first.
#[derive(Clone, Debug, PartialEq, Eq, Zeroize)]
pub struct Matrix {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) coefficients: Words,
}

impl Matrix {
    /// Every coefficient, row by row and entry by entry.
    pub fn coefficients(&self) -> &[i64] {
        &self.coefficients
    }

    /// Coefficients in one row.
    pub(crate) fn row_len(&self) -> usize {
        self.coefficients.len() / self.rows
    }

    pub(crate) fn degree(&self) -> usize {
        self.row_len() / self.columns
    }

    pub(crate) fn iter_rows(&self) -> std::slice::Chunks<'_, i64> {
        self.coefficients.chunks(self.row_len())
    }

    pub(crate) fn iter_rows_mut(&mut self) -> std::slice::ChunksMut<'_, i64> {
        let len = self.row_len();
        self.coefficients.chunks_mut(len)
    }

    pub(crate) fn entry(&self, row: usize, column: usize) -> &[i64] {
        &self.coefficients[(row * self.columns + column) * self.degree()..][..self.degree()]
    }

    /// The constant coefficient of an entry.
    pub(crate) fn constant_mut(&mut self, row: usize, column: usize) -> &mut i64 {
        let at = (row * self.columns + column) * self.degree();
        &mut self.coefficients[at]
    }

    /// A copy of some columns.
    pub(crate) fn select_columns(&self, columns: Range<usize>) -> Self {
        let span = columns.start * self.degree()..columns.end * self.degree();
        let rows: Vec<_> = self.iter_rows().map(|row| &row[span.clone()]).collect();
        Self { rows: self.rows, columns: columns.len(), coefficients: Words::concat(&rows) }
    }

    /// The matrices side by side.
    pub(crate) fn beside(blocks: &[Self]) -> Self {
        let rows = blocks[0].rows;
        let pieces: Vec<_> = (0..rows)
            .flat_map(|row| blocks.iter().filter_map(move |block| block.iter_rows().nth(row)))
            .collect();
        let columns = blocks.iter().map(|block| block.columns).sum();
        Self { rows, columns, coefficients: Words::concat(&pieces) }
    }

    /// Whether every column has a Euclidean norm of at most `bound`. Sums saturate.
    pub(crate) fn is_short(&self, bound: f64) -> bool {
        let mut squares = vec![0; self.columns];
        for row in self.iter_rows() {
            for (sum, entry) in squares.iter_mut().zip(row.chunks(self.degree())) {
                *sum = squared_norm(*sum, entry);
            }
        }
        let allowed = (bound * bound) as u128;
        squares.into_iter().all(|sum| sum <= allowed)
    }
}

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
