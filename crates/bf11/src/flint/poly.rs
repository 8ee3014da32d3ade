use flint3_sys as sys;

use super::{Z, integer::raw, release_pool_at_thread_exit};

/// An element of `Z[X]/(X^N + 1)`, as its `N ≥ 1` coefficients.
///
/// It stands in for qfall-math's `PolyOverZ`, which cannot cross threads. Each word is an
/// initialised FLINT integer that this vector alone owns, and every `unsafe` block below rests on
/// that. Operations on two elements panic unless they have the same `N`.
pub(crate) struct Poly(Vec<sys::fmpz>);

impl Poly {
    pub fn zero(degree: usize) -> Self {
        assert!(degree > 0, "the ring has a positive degree");
        release_pool_at_thread_exit();
        Self(vec![0; degree])
    }

    pub fn constant(degree: usize, value: i64) -> Self {
        let mut poly = Self::zero(degree);
        set_word(&mut poly.0[0], value);
        poly
    }

    pub fn from_words(coefficients: &[i64]) -> Self {
        let mut poly = Self::zero(coefficients.len());
        poly.0.iter_mut().zip(coefficients).for_each(|(slot, &value)| set_word(slot, value));
        poly
    }

    pub fn from_integers(coefficients: Vec<Z>) -> Self {
        let mut poly = Self::zero(coefficients.len());
        for (slot, mut value) in poly.0.iter_mut().zip(coefficients) {
            // SAFETY: both are initialised, and each keeps one owner.
            unsafe { sys::fmpz_swap(slot, raw(&mut value)) };
        }
        poly
    }

    /// Reads `stride ≥ 1` limbs of two's complement for each coefficient.
    pub fn from_limbs(limbs: &[u64], stride: usize) -> Self {
        let mut poly = Self::zero(limbs.len() / stride);
        for (slot, limbs) in poly.0.iter_mut().zip(limbs.chunks_exact(stride)) {
            // SAFETY: it reads `stride` words, and `chunks_exact` has refused zero.
            unsafe { sys::fmpz_set_signed_ui_array(slot, limbs.as_ptr(), stride as i64) };
        }
        poly
    }

    /// The inverse of [`Self::from_limbs`], with a stride that holds every coefficient.
    pub fn to_limbs(&self) -> (Vec<u64>, usize) {
        // SAFETY: the length is the vector's.
        let bits = unsafe { sys::_fmpz_vec_max_bits(self.0.as_ptr(), self.len()) }.unsigned_abs();
        let stride = bits as usize / 64 + 1;
        let mut limbs = vec![0; self.degree() * stride];
        for (value, limbs) in self.0.iter().zip(limbs.chunks_exact_mut(stride)) {
            // SAFETY: it writes `stride` words, which hold the value and its sign.
            unsafe { sys::fmpz_get_signed_ui_array(limbs.as_mut_ptr(), stride as i64, value) };
        }
        (limbs, stride)
    }

    /// The ring's degree `N`.
    pub fn degree(&self) -> usize {
        self.0.len()
    }

    pub fn coefficient(&self, index: usize) -> Z {
        release_pool_at_thread_exit();
        let mut value = Z::default();
        // SAFETY: both are initialised.
        unsafe { sys::fmpz_set(raw(&mut value), &self.0[index]) };
        value
    }

    /// Adds `factor·other`.
    pub fn add_multiple(&mut self, factor: i64, other: &Self) {
        let len = self.common_len(other);
        // SAFETY: both have `len` integers.
        unsafe {
            sys::_fmpz_vec_scalar_addmul_si(self.0.as_mut_ptr(), other.0.as_ptr(), len, factor);
        }
    }

    /// The product in the ring. FLINT squares if both operands are the same object.
    pub fn product(&self, other: &Self) -> Self {
        let len = self.common_len(other);
        let mut full = Self::zero(2 * self.degree());
        let low = full.0.as_mut_ptr();
        // SAFETY: the product has 2·len − 1 coefficients, in a vector of 2·len apart from the
        // operands. The subtraction's output may alias its input.
        unsafe {
            sys::_fmpz_poly_mul(low, self.0.as_ptr(), len, other.0.as_ptr(), len);
            sys::_fmpz_vec_sub(low, low, low.add(self.degree()), len);
        }
        drop(Self(full.0.split_off(self.degree())));
        full
    }

    /// The inner product of the coefficients.
    pub fn dot(&self, other: &Self) -> Z {
        release_pool_at_thread_exit();
        let (len, mut sum) = (self.common_len(other), Z::default());
        // SAFETY: both have `len` integers.
        unsafe { sys::_fmpz_vec_dot(raw(&mut sum), self.0.as_ptr(), other.0.as_ptr(), len) };
        sum
    }

    pub fn negated(mut self) -> Self {
        let (len, all) = (self.len(), self.0.as_mut_ptr());
        // SAFETY: the length is the vector's, and the output may alias the input.
        unsafe { sys::_fmpz_vec_neg(all, all, len) };
        self
    }

    pub fn times_x(mut self) -> Self {
        self.0.rotate_right(1);
        let wrapped = self.0.as_mut_ptr();
        // SAFETY: there is a first integer, and the output may alias the input.
        unsafe { sys::_fmpz_vec_neg(wrapped, wrapped, 1) };
        self
    }

    /// The `e` and `o` of half the degree with `self = e(X²) + X·o(X²)`.
    pub fn split(mut self) -> (Self, Self) {
        assert!(self.degree().is_multiple_of(2), "only an even degree splits");
        let all = std::mem::take(&mut self.0);
        let (even, odd) = all.chunks_exact(2).map(|pair| (pair[0], pair[1])).unzip();
        (Self(even), Self(odd))
    }

    /// The inverse of [`Self::split`].
    pub fn interleave(mut even: Self, mut odd: Self) -> Self {
        even.common_len(&odd);
        Self(even.0.drain(..).zip(odd.0.drain(..)).flat_map(<[_; 2]>::from).collect())
    }

    fn len(&self) -> i64 {
        self.degree() as i64
    }

    fn common_len(&self, other: &Self) -> i64 {
        assert_eq!(self.degree(), other.degree(), "both operands are in one ring");
        self.len()
    }
}

/// FLINT stores integers below 2⁶² in magnitude as themselves, and others behind a tagged pointer.
fn is_inline(word: i64) -> bool {
    word.unsigned_abs() < 1 << 62
}

/// Sets an integer that is zero.
fn set_word(zero: &mut sys::fmpz, value: i64) {
    if is_inline(value) {
        *zero = value;
    } else {
        // SAFETY: zero is an initialised integer.
        unsafe { sys::fmpz_set_si(zero, value) };
    }
}

impl Clone for Poly {
    fn clone(&self) -> Self {
        let mut copy = Self::zero(self.degree());
        // SAFETY: both have `len` integers.
        unsafe { sys::_fmpz_vec_set(copy.0.as_mut_ptr(), self.0.as_ptr(), self.len()) };
        copy
    }
}

impl Drop for Poly {
    fn drop(&mut self) {
        for value in self.0.iter_mut().filter(|value| !is_inline(**value)) {
            // SAFETY: it is initialised and not used again. Any thread may free an integer.
            unsafe { sys::fmpz_clear(value) };
        }
    }
}
