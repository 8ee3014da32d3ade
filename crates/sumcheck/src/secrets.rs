//! Numbers that the verifier computes with and never learns.
//!
//! The prover commits to a pad `p` and a mask `a` for each secret `s`, and sends `s + p`. On the
//! last challenge `e` it sends `f = e·p + a`, from which the verifier has `ŝ = e·s − a`. Linear
//! combinations carry over to `ŝ`. For a constraint `a·b = c`, the value `â·b̂ − e·ĉ` is a
//! polynomial in `e` whose square term is `a·b − c`, and the prover has committed to the other two
//! terms before it sees `e`.
//!
//! An argument is a function over [`Party`]. It hides what is known from the start, calls
//! [`Party::commit`], goes on with messages and challenges, and ends in a claim for `proof` to open.

use std::{
    iter::Sum,
    ops::{Add, Mul, Sub},
};

use hs_core::Error;
use hs_curve::{G1Affine, G1Projective, Scalar, traits::*};

use crate::multilinear::powers;

/// The prover holds a secret's value `s` and its mask `m`. The verifier holds `e·s + m` as the
/// value, and no mask.
#[derive(Clone, Copy, Default)]
pub(crate) struct Secret {
    pub value: Scalar,
    pub mask: Scalar,
}

impl Add for Secret {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, mask: self.mask + other.mask }
    }
}

impl Sub for Secret {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, mask: self.mask - other.mask }
    }
}

impl Mul<Scalar> for Secret {
    type Output = Self;

    fn mul(self, factor: Scalar) -> Self {
        Self { value: self.value * factor, mask: self.mask * factor }
    }
}

impl Sum for Secret {
    fn sum<I: Iterator<Item = Self>>(secrets: I) -> Self {
        secrets.fold(Self::default(), Add::add)
    }
}

/// What an argument does after [`Party::commit`]. It follows from the statement alone.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The secrets that it hides.
    pub secrets: usize,
    /// The points that it sends.
    pub points: usize,
    /// The coordinates of the point that it opens at.
    pub variables: usize,
}

/// The prover or the verifier. Where a method takes an `Option`, the prover gives the value and
/// the verifier `None`.
pub(crate) trait Party {
    /// A public number as a secret.
    fn constant(&self, value: Scalar) -> Secret;

    /// A secret's value, for the prover.
    fn peek(&self, secret: Secret) -> Option<Scalar>;

    /// A new secret. Before [`commit`](Self::commit) its pad is its negative, so it needs no message.
    fn hide(&mut self, value: Option<Scalar>) -> Result<Secret, Error>;

    /// Requires `a·b = c`.
    fn constrain(&mut self, a: Secret, b: Secret, c: Secret);

    /// Commits to all pads and masks. It comes once, before any point and any challenge.
    fn commit(&mut self, rest: Shape) -> Result<(), Error>;

    /// Sends a point.
    fn send(&mut self, point: Option<G1Projective>) -> Result<G1Affine, Error>;

    /// A challenge that depends on every message so far.
    fn challenge(&mut self) -> Scalar;

    /// The product, as a new secret.
    fn times(&mut self, a: Secret, b: Secret) -> Result<Secret, Error> {
        let product = self.hide(self.peek(a).zip(self.peek(b)).map(|(a, b)| a * b))?;
        self.constrain(a, b, product);
        Ok(product)
    }

    /// Requires `a = 0`.
    fn require_zero(&mut self, a: Secret) {
        self.constrain(Secret::default(), Secret::default(), a);
    }

    /// Requires `a ≠ 0`, by a hidden inverse.
    fn require_nonzero(&mut self, a: Secret) -> Result<(), Error> {
        let inverse = self.hide(self.peek(a).map(|a| a.invert().unwrap_or(Scalar::ZERO)))?;
        self.constrain(a, inverse, self.constant(Scalar::ONE));
        Ok(())
    }

    /// Requires `0 ≤ a < 2^bits`, by hidden bits. `bits` is below 256.
    fn require_natural(&mut self, a: Secret, bits: usize) -> Result<(), Error> {
        let bytes = self.peek(a).map(|a| a.to_bytes_le());
        let mut sum = Secret::default();
        for (i, weight) in powers(Scalar::from(2)).take(bits).enumerate() {
            let bit =
                self.hide(bytes.map(|bytes| u64::from(bytes[i / 8] >> (i % 8) & 1).into()))?;
            self.constrain(bit, bit, bit);
            sum = sum + bit * weight;
        }
        self.require_zero(sum - a);
        Ok(())
    }
}
