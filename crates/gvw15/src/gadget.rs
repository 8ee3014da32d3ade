//! The gadget matrix `G = I_r ⊗ (1, b, …, b^(k−1))` and its inverse.

use rayon::prelude::*;

use crate::Parameters;
use crate::kernels::split_digit;
use crate::matrix::Matrix;

/// Coefficients split at a time, so that their quotients stay in the first-level cache.
const STRIP: usize = 1024;

impl Parameters {
    /// `matrix += c·G`.
    pub(crate) fn add_gadget(&self, matrix: &mut Matrix, c: i64) {
        let (modulus, k) = (self.ring().modulus(), self.digits());
        for column in 0..self.width() {
            let entry = matrix.constant_mut(column / k, column);
            *entry =
                modulus.add(*entry, modulus.mul(c, 1 << (self.log_base() * (column % k) as u32)));
        }
    }

    /// `c·G`.
    pub(crate) fn gadget(&self, c: i64) -> Matrix {
        let mut matrix = self.ring().zeros(self.rank(), self.width());
        self.add_gadget(&mut matrix, c);
        matrix
    }

    /// `G⁻¹(v)`, whose digits have mean zero: the low `k − 1` lie in `[−b/2, b/2]`, a tie takes
    /// the sign that leaves an even quotient, and the top digit takes the rest.
    pub(crate) fn decompose(&self, v: &Matrix) -> Matrix {
        let (k, len) = (self.digits(), v.row_len());
        let mut digits = self.ring().scratch(v.rows * k, v.columns);
        let blocks = digits.coefficients.chunks_mut(k * len).zip(v.iter_rows());
        let mut strips = Vec::new();
        for (block, row) in blocks {
            let mut rows: Vec<_> = block.chunks_mut(len).map(|row| row.chunks_mut(STRIP)).collect();
            for values in row.chunks(STRIP) {
                strips
                    .push((values, rows.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()));
            }
        }
        strips.into_par_iter().with_min_len(4).for_each(|(values, mut rows)| {
            let Some((rest, low)) = rows.split_last_mut() else { return };
            rest.copy_from_slice(values);
            for digits in low {
                split_digit(self.ring().simd(), self.log_base(), rest, digits);
            }
        });
        digits
    }
}
