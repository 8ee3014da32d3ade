//! Matrices of polynomials.

use std::ops::Range;

use zeroize::Zeroize;

use crate::kernels::{Words, squared_norm};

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
