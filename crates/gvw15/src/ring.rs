//! Matrix arithmetic over `R_q = Z_q[X]/(X^N + 1)`. Only products tell `N = 1` from a true ring.

use hs_core::rng::Rng;
use rayon::prelude::*;
use zeroize::Zeroize;

use crate::kernels::{Modulus, Ntt, Simd, Words, integer_product};
use crate::matrix::Matrix;

/// The fewest transforms worth handing to another thread.
const TRANSFORMS_PER_TASK: usize = 8;

/// The fewest coefficients worth handing to another thread in a single pass.
const COEFFICIENTS_PER_TASK: usize = 1 << 15;

#[derive(Debug)]
pub(crate) struct Ring {
    degree: usize,
    q: u64,
    simd: Simd,
    modulus: Modulus,
    /// Absent for `N = 1`.
    ntt: Option<Ntt>,
}

/// A matrix made ready to be the left factor of products. Over a ring it holds slots.
#[derive(Debug, Zeroize)]
pub(crate) struct Left {
    rows: usize,
    words: Words,
}

/// A matrix made ready to be the right factor. Over a ring it holds slots, column by column.
#[derive(Debug, Zeroize)]
pub(crate) struct Right {
    columns: usize,
    words: Words,
}

impl Ring {
    /// Returns `None` unless `q` is a prime that, for a degree above 1, has an NTT.
    pub fn new(degree: usize, q: u64) -> Option<Self> {
        let simd = Simd::best();
        let modulus = Modulus::new(q, simd)?;
        let ntt = if degree == 1 { None } else { Some(Ntt::new(degree, modulus)?) };
        Some(Self { degree, q, simd, modulus, ntt })
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    pub fn q(&self) -> u64 {
        self.q
    }

    pub fn simd(&self) -> Simd {
        self.simd
    }

    pub fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    pub fn zeros(&self, rows: usize, columns: usize) -> Matrix {
        Matrix { rows, columns, coefficients: Words::zeros(rows * columns * self.degree) }
    }

    /// A matrix that the caller must overwrite.
    pub fn scratch(&self, rows: usize, columns: usize) -> Matrix {
        Matrix { rows, columns, coefficients: Words::scratch(rows * columns * self.degree) }
    }

    /// A uniform matrix. Each coefficient is `w − (q − 1)/2`, for the next little-endian 64-bit
    /// word `w` of `stream` that is below `q` once cut to the bit length of `q`.
    pub fn uniform(&self, rows: usize, columns: usize, mut stream: impl Rng) -> Matrix {
        let (mut matrix, mut bytes) = (self.scratch(rows, columns), [0; 4096]);
        let (mask, mut filled) = (u64::MAX >> self.q.leading_zeros(), 0);
        let coefficients = &mut matrix.coefficients[..];
        loop {
            stream.fill_bytes(&mut bytes);
            for &word in bytes.as_chunks().0 {
                let Some(coefficient) = coefficients.get_mut(filled) else { return matrix };
                let word = u64::from_le_bytes(word) & mask;
                *coefficient = word as i64 - (self.q / 2) as i64;
                filled += usize::from(word < self.q);
            }
        }
    }

    /// `sum += c·term`.
    pub fn add_scaled(&self, sum: &mut Matrix, c: i64, term: &Matrix) {
        assert_eq!((sum.rows, sum.columns), (term.rows, term.columns));
        let sums = sum.coefficients.par_chunks_mut(COEFFICIENTS_PER_TASK);
        sums.zip(term.coefficients.par_chunks(COEFFICIENTS_PER_TASK))
            .for_each(|(sum, term)| self.modulus.add_scaled(sum, c, term));
    }

    pub fn left(&self, matrix: &Matrix) -> Left {
        let words =
            self.transform(matrix, |at| matrix.entry(at / matrix.columns, at % matrix.columns));
        Left { rows: matrix.rows, words }
    }

    pub fn right(&self, matrix: &Matrix) -> Right {
        let words = self.transform(matrix, |at| matrix.entry(at % matrix.rows, at / matrix.rows));
        Right { columns: matrix.columns, words }
    }

    fn transform<'a>(&self, matrix: &Matrix, entry: impl Fn(usize) -> &'a [i64] + Sync) -> Words {
        let mut words = Words::scratch(matrix.coefficients.len());
        match &self.ntt {
            None => words.copy_from_slice(&matrix.coefficients),
            Some(ntt) => (words.par_chunks_mut(self.degree).enumerate())
                .with_min_len(TRANSFORMS_PER_TASK)
                .for_each(|(at, slots)| ntt.forward(entry(at), slots)),
        }
        words
    }

    /// `left·right`, for a left factor that is used again.
    pub fn apply(&self, left: &Left, right: &Right) -> Matrix {
        let mut product = self.scratch(left.rows, right.columns);
        let Some(ntt) = &self.ntt else {
            return self.plain_product(&left.words, right, product);
        };
        for (out, row) in
            product.iter_rows_mut().zip(left.words.chunks(left.words.len() / left.rows))
        {
            self.row_product(ntt, row, right, out);
        }
        self.interpolate(&mut product);
        product
    }

    /// `left·right`.
    pub fn mul(&self, left: &Matrix, right: &Right) -> Matrix {
        let mut product = self.mul_to_slots(left, right);
        self.interpolate(&mut product);
        product
    }

    /// `left·column`, ready to be a right factor without leaving the slots.
    pub fn mul_to_right(&self, left: &Matrix, column: &Right) -> Right {
        assert_eq!(column.columns, 1);
        let mut words = self.mul_to_slots(left, column).coefficients;
        if let Some(ntt) = &self.ntt {
            ntt.make_factor(&mut words);
        }
        Right { columns: 1, words }
    }

    /// Turns the slots of [`Self::mul_to_slots`], or of a sum of such products, into coefficients.
    pub fn interpolate(&self, slots: &mut Matrix) {
        if let Some(ntt) = &self.ntt {
            let entries = slots.coefficients.par_chunks_mut(self.degree);
            entries.with_min_len(TRANSFORMS_PER_TASK).for_each(|entry| ntt.inverse(entry));
        }
    }

    /// The slots of `left·right`, which can only be scaled, added to others and interpolated.
    /// Each row of `left` is transformed as it is needed, and stays in cache.
    pub fn mul_to_slots(&self, left: &Matrix, right: &Right) -> Matrix {
        let mut product = self.scratch(left.rows, right.columns);
        let Some(ntt) = &self.ntt else {
            return self.plain_product(&left.coefficients, right, product);
        };
        let rows = product.coefficients.par_chunks_mut(right.columns * self.degree);
        rows.zip(left.coefficients.par_chunks(left.row_len())).for_each_init(
            || Words::scratch(left.row_len()),
            |slots, (out, row)| {
                for (entry, slots) in row.chunks(self.degree).zip(slots.chunks_mut(self.degree)) {
                    ntt.forward(entry, slots);
                }
                self.row_product(ntt, slots, right, out);
            },
        );
        product
    }

    fn row_product(&self, ntt: &Ntt, row: &[i64], right: &Right, out: &mut [i64]) {
        assert_eq!(row.len() * right.columns, right.words.len());
        let entries = out.par_chunks_mut(self.degree).zip(right.words.par_chunks(row.len()));
        entries.for_each(|(entry, column)| ntt.dot(row, column, entry));
    }

    fn plain_product(&self, left: &[i64], right: &Right, mut product: Matrix) -> Matrix {
        assert_eq!(left.len() * right.columns, right.words.len() * product.rows);
        integer_product(
            &self.modulus,
            left,
            &right.words,
            right.columns,
            &mut product.coefficients,
        );
        product
    }
}
