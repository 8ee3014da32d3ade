use std::f64::consts::PI;

use crate::Error;

/// The value of a polynomial in one slot.
pub type Complex = num_complex::Complex64;

const MAX_DEGREE: usize = 1 << 20;

/// The transform between the coefficients of a real polynomial modulo `X^N + 1` and its *slots*,
/// its values at the complex roots of `X^N + 1`.
///
/// The roots come in conjugate pairs, and only the root with `X^(N/2) = i` of each pair is kept.
/// For `N = 1` the one slot is the coefficient itself. Products of polynomials are products slot
/// by slot.
///
/// ```
/// use hs_lattice::{Complex, Fft, round};
///
/// let fft = Fft::new(4)?;
/// let mut slots = [Complex::ZERO; 2];
/// fft.forward_integers(&[1, 0, 0, 2], &mut slots);
/// let mut square = [0.0; 4];
/// fft.inverse(&mut slots.map(|slot| slot * slot), &mut square);
/// assert_eq!(square.map(round), [1, 0, -4, 4]);
/// # Ok::<(), hs_lattice::Error>(())
/// ```
///
/// The transforms panic unless they are given [`degree`](Self::degree) coefficients and
/// [`slots`](Self::slots) slots.
#[derive(Clone, Debug)]
pub struct Fft {
    degree: usize,
    /// A binary tree, with its root at 1. Node `j` splits `X^2t − w²` into `X^t − w` and `X^t + w`,
    /// for `w = twiddles[j]`.
    twiddles: Vec<Complex>,
}

impl Fft {
    /// Prepares the transform for the ring degree `N`.
    ///
    /// # Errors
    ///
    /// Unless `degree` is a power of two up to 2²⁰.
    pub fn new(degree: usize) -> Result<Self, Error> {
        if !degree.is_power_of_two() || degree > MAX_DEGREE {
            return Err(Error::Degree(degree));
        }
        // In units of π, where they are exact. The root of the tree splits X^(N/2) − i.
        let mut angles = vec![0.25; degree / 2];
        for node in 2..angles.len() {
            angles[node] = (angles[node / 2] + (node % 2) as f64) / 2.0;
        }
        let twiddles = angles
            .into_iter()
            .map(|angle| libm::sincos(PI * angle))
            .map(|(sin, cos)| Complex::new(cos, sin))
            .collect();
        Ok(Self { degree, twiddles })
    }

    /// The ring degree `N`.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The number of slots kept: `N/2`, or 1 if `N = 1`.
    pub fn slots(&self) -> usize {
        self.degree.div_ceil(2)
    }

    /// Evaluates a polynomial at the roots.
    pub fn forward(&self, coefficients: &[f64], slots: &mut [Complex]) {
        self.evaluate(coefficients, |x| x, slots);
    }

    /// Evaluates an integer polynomial at the roots.
    pub fn forward_integers(&self, coefficients: &[i64], slots: &mut [Complex]) {
        self.evaluate(coefficients, |x| x as f64, slots);
    }

    /// Recovers the coefficients, using `slots` as scratch space.
    pub fn inverse(&self, slots: &mut [Complex], coefficients: &mut [f64]) {
        self.check_lengths(coefficients.len(), slots.len());
        if self.degree == 1 {
            coefficients[0] = slots[0].re;
            return;
        }
        for depth in (0..slots.len().ilog2()).rev() {
            self.layer(slots, depth, |u, v, w| (u + v, (u - v) * w.conj()));
        }
        let scale = 1.0 / slots.len() as f64;
        let (low, high) = coefficients.split_at_mut(slots.len());
        for ((low, high), slot) in low.iter_mut().zip(high).zip(slots) {
            (*low, *high) = (slot.re * scale, slot.im * scale);
        }
    }

    fn evaluate<T: Copy>(
        &self,
        coefficients: &[T],
        real: impl Fn(T) -> f64,
        slots: &mut [Complex],
    ) {
        self.check_lengths(coefficients.len(), slots.len());
        if self.degree == 1 {
            slots[0] = real(coefficients[0]).into();
            return;
        }
        let (low, high) = coefficients.split_at(slots.len());
        for ((&low, &high), slot) in low.iter().zip(high).zip(&mut *slots) {
            *slot = Complex::new(real(low), real(high));
        }
        for depth in 0..slots.len().ilog2() {
            self.layer(slots, depth, |u, v, w| (u + v * w, u - v * w));
        }
    }

    /// Applies the butterflies of all the tree's nodes at one depth.
    #[inline(always)]
    fn layer(
        &self,
        slots: &mut [Complex],
        depth: u32,
        butterfly: impl Fn(Complex, Complex, Complex) -> (Complex, Complex),
    ) {
        let twiddles = &self.twiddles[1 << depth..];
        let mut run = |len: usize| {
            for (block, &w) in slots.chunks_exact_mut(len).zip(twiddles) {
                let (low, high) = block.split_at_mut(len / 2);
                for (u, v) in low.iter_mut().zip(high) {
                    (*u, *v) = butterfly(*u, *v, w);
                }
            }
        };
        // Constant lengths let the compiler unroll the short blocks.
        match self.slots() >> depth {
            2 => run(2),
            4 => run(4),
            len => run(len),
        }
    }

    fn check_lengths(&self, coefficients: usize, slots: usize) {
        assert_eq!((coefficients, slots), (self.degree, self.slots()), "coefficients and slots");
    }
}
