//! Continuous Gaussians with covariance `a·I − c·T·T*`, through one Cholesky factor per slot.
//!
//! Plain matrices have one large real slot, and rings many small complex ones.

use hs_core::rng::Stream;
use hs_lattice::{Coins, Complex, Fft};
use zeroize::Zeroizing;

use crate::kernels::{Simd, lower_triangular_product};
use crate::matrix::Matrix;
use crate::ring::Ring;

type Reals = Zeroizing<Vec<f64>>;

/// `T·T*`.
pub(super) enum Gram {
    Plain {
        simd: Simd,
        size: usize,
        entries: Zeroizing<Matrix>,
    },
    /// For each slot, the two diagonal entries, then the real and imaginary parts of the lower one.
    Ring {
        fft: Fft,
        slots: Zeroizing<Vec<[f64; 4]>>,
    },
}

/// A lower triangular factor of the covariance, laid out like [`Gram`].
pub(super) enum Spread {
    Plain { simd: Simd, size: usize, factor: Reals },
    Ring { fft: Fft, slots: Zeroizing<Vec<[f64; 4]>> },
}

/// Slots of a secret polynomial, wiped on drop.
struct Slots(Vec<Complex>);

impl Slots {
    fn pair(fft: &Fft) -> [Self; 2] {
        [(); 2].map(|()| Self(vec![Complex::ZERO; fft.slots()]))
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        for slot in &mut self.0 {
            zeroize::Zeroize::zeroize(&mut slot.re);
            zeroize::Zeroize::zeroize(&mut slot.im);
        }
    }
}

impl Gram {
    pub fn new(ring: &Ring, t: &Matrix) -> Self {
        if ring.degree() == 1 {
            let mut transposed = Zeroizing::new(ring.zeros(t.columns, t.rows));
            for (column, out) in transposed.iter_rows_mut().enumerate() {
                out.iter_mut().zip(t.iter_rows()).for_each(|(out, row)| *out = row[column]);
            }
            let entries = Zeroizing::new(ring.mul(t, &Zeroizing::new(ring.right(&transposed))));
            return Self::Plain { simd: ring.simd(), size: t.rows, entries };
        }
        assert_eq!(t.rows, 2, "a trapdoor over a ring has two rows");
        let fft = Fft::new(ring.degree()).expect("a degree with an NTT has an FFT");
        let mut slots = Zeroizing::new(vec![[0.0; 4]; fft.slots()]);
        let [mut top, mut bottom] = Slots::pair(&fft);
        for column in 0..t.columns {
            fft.forward_integers(t.entry(0, column), &mut top.0);
            fft.forward_integers(t.entry(1, column), &mut bottom.0);
            for ((sums, top), bottom) in slots.iter_mut().zip(&top.0).zip(&bottom.0) {
                let cross = bottom * top.conj();
                let terms = [top.norm_sqr(), bottom.norm_sqr(), cross.re, cross.im];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        Self::Ring { fft, slots }
    }

    /// The factor of `diagonal·I − weight·T·T*`, if that is positive definite.
    pub fn cholesky(&self, diagonal: f64, weight: f64) -> Option<Spread> {
        let root = |x: f64| (x > 0.0).then(|| x.sqrt());
        match self {
            &Self::Plain { simd, size, ref entries } => {
                let mut factor = Zeroizing::new(vec![0.0; size * size]);
                for (i, gram) in entries.iter_rows().enumerate() {
                    let (above, row) = factor.split_at_mut(i * size);
                    for (j, earlier) in above.chunks(size).enumerate() {
                        row[j] = (-weight * gram[j] as f64 - dot(&row[..j], earlier)) / earlier[j];
                    }
                    row[i] = root(diagonal - weight * gram[i] as f64 - dot(&row[..i], row))?;
                }
                Some(Spread::Plain { simd, size, factor })
            }
            Self::Ring { fft, slots } => {
                let mut slots = slots.clone();
                for slot in &mut *slots {
                    let [top, bottom, re, im] = slot.map(|entry| -weight * entry);
                    let top = root(diagonal + top)?;
                    let cross = Complex::new(re, im) / top;
                    *slot = [top, root(diagonal + bottom - cross.norm_sqr())?, cross.re, cross.im];
                }
                Some(Spread::Ring { fft: fft.clone(), slots })
            }
        }
    }
}

/// The dot product of `a` with the start of `b`, in eight running sums so that it vectorises.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_tail), (b, b_tail)) = (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    }
    sums.into_iter().chain(a_tail.iter().zip(b_tail).map(|(a, b)| a * b)).sum()
}

impl Spread {
    /// The coefficients of `columns` independent samples, laid out like a [`Matrix`].
    pub fn sample(&self, coins: &mut Coins<Stream>, columns: usize) -> Reals {
        let mut normals = |len| {
            let mut normals = Zeroizing::new(vec![0.0; len]);
            coins.fill_normal(&mut normals);
            normals
        };
        match self {
            Self::Plain { simd, size, factor } => {
                let mut sample = Zeroizing::new(vec![0.0; size * columns]);
                let white = normals(size * columns);
                lower_triangular_product(*simd, factor, &white, columns, &mut sample);
                sample
            }
            Self::Ring { fft, slots } => {
                // The normals are coefficients. Drawing them as slots would be off by a factor `N`.
                let mut sample = normals(2 * columns * fft.degree());
                let (top_row, bottom_row) = sample.split_at_mut(columns * fft.degree());
                let [mut top, mut bottom] = Slots::pair(fft);
                for (a, b) in
                    top_row.chunks_mut(fft.degree()).zip(bottom_row.chunks_mut(fft.degree()))
                {
                    fft.forward(a, &mut top.0);
                    fft.forward(b, &mut bottom.0);
                    for ((x, y), &[l00, l11, re, im]) in
                        top.0.iter_mut().zip(&mut bottom.0).zip(&**slots)
                    {
                        (*x, *y) = (*x * l00, *x * Complex::new(re, im) + *y * l11);
                    }
                    fft.inverse(&mut top.0, a);
                    fft.inverse(&mut bottom.0, b);
                }
                sample
            }
        }
    }
}
