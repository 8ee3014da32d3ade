//! Sums of square roots.
//!
//! Two roots are *alike* if their ratio is rational, as that of `√8` and `√2` is. Roots that are
//! pairwise unlike are linearly independent over the rationals (Besicovitch, 1940). So once alike
//! terms are merged, a sum is 0 only if it has no terms, and rational only if it has no roots.
//! That takes an integer square root for each pair of terms, and no factoring.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

#[derive(Clone, Debug, Default)]
pub(super) struct RootSum {
    rational: BigRational,
    /// Each root's square, with the root's sign. They are irrational, and no two are alike.
    squares: Vec<BigRational>,
}

impl From<BigRational> for RootSum {
    fn from(rational: BigRational) -> Self {
        Self { rational, squares: Vec::new() }
    }
}

/// `x·|x|`.
fn signed_square(x: &BigRational) -> BigRational {
    BigRational::new_raw(x.numer() * x.numer().abs(), x.denom().pow(2))
}

/// The `x` of which this is `x·|x|`, if it is rational.
fn rational_root(square: &BigRational) -> Option<BigRational> {
    let whole_root = |n: BigInt| Some(n.sqrt()).filter(|root| root * root == n);
    let (top, bottom) = (whole_root(square.numer().abs())?, whole_root(square.denom().clone())?);
    Some(BigRational::new_raw(top * square.numer().signum(), bottom))
}

impl RootSum {
    pub fn root(square: BigRational) -> Self {
        let mut sum = Self::default();
        sum.add_root(square);
        sum
    }

    pub fn is_zero(&self) -> bool {
        self.as_rational().is_some_and(Zero::is_zero)
    }

    pub fn as_rational(&self) -> Option<&BigRational> {
        self.squares.is_empty().then_some(&self.rational)
    }

    /// Its square with its sign, if it has at most one term.
    pub fn signed_square(&self) -> Option<BigRational> {
        match &self.squares[..] {
            [] => Some(signed_square(&self.rational)),
            [square] if self.rational.is_zero() => Some(square.clone()),
            _ => None,
        }
    }

    pub fn negated(self) -> Self {
        let squares = self.squares.into_iter().map(|square| -square).collect();
        Self { rational: -self.rational, squares }
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.rational += other.rational;
        other.squares.into_iter().for_each(|square| self.add_root(square));
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::from(&self.rational * &other.rational);
        for square in &self.squares {
            product.add_root(square * signed_square(&other.rational));
            other.squares.iter().for_each(|factor| product.add_root(square * factor));
        }
        for square in &other.squares {
            product.add_root(square * signed_square(&self.rational));
        }
        product
    }

    /// One over a sum that is not 0, if it has a single term.
    pub fn reciprocal_of_one_term(&self) -> Option<Self> {
        self.signed_square().map(|square| Self::root(square.recip()))
    }

    /// `self / other`, if that is rational, for an `other` that has a root.
    pub fn ratio(&self, other: &Self) -> Option<BigRational> {
        // Only the ratio of two alike terms can be that of the whole sums.
        let candidate = self.alike(&other.squares[0]).map_or(Zero::zero(), |(_, ratio)| ratio);
        let remainder = other.times(&Self::from(-&candidate)).plus(self.clone());
        remainder.is_zero().then_some(candidate)
    }

    /// Integers below and above `2^bits` times the sum.
    pub fn enclosure(&self, bits: u64) -> [BigInt; 2] {
        // Each term is cut to an integer, which moves it by less than 1.
        let mut middle = (self.rational.numer() << bits).div_floor(self.rational.denom());
        for square in &self.squares {
            let magnitude = ((square.numer().abs() << (2 * bits)) / square.denom()).sqrt();
            middle += magnitude * square.numer().signum();
        }
        let terms = self.squares.len() + 1;
        [&middle - terms, middle + terms]
    }

    /// The place of the term that is like the root of `square`, and that term over the root.
    fn alike(&self, square: &BigRational) -> Option<(usize, BigRational)> {
        let ratios = self.squares.iter().map(|own| rational_root(&(own / square)));
        ratios.enumerate().find_map(|(index, ratio)| Some((index, ratio?)))
    }

    fn add_root(&mut self, square: BigRational) {
        if let Some(rational) = rational_root(&square) {
            self.rational += rational;
        } else if let Some((index, ratio)) = self.alike(&square) {
            // For example, √8 + √2 = (2 + 1)·√2 = √18.
            self.squares[index] = signed_square(&(ratio + BigRational::one())) * square;
            self.squares.retain(|square| !square.is_zero());
        } else {
            self.squares.push(square);
        }
    }
}
