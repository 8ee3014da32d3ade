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
#[derive(Clone, Copy, Default)]
pub(crate) struct Lengths {
    /// The secrets that it hides.
    pub secrets: usize,
    /// The points that it sends.
    pub points: usize,
    /// The commitments that it opens.
    pub openings: usize,
    /// The coordinates of all the points that it opens those at.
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

    /// Requires `Σ a·b = c`.
    fn constrain_sum(&mut self, products: &[[Secret; 2]], c: Secret);

    /// Commits to all pads and masks. It comes once, before any point and any challenge.
    fn commit(&mut self, rest: Lengths) -> Result<(), Error>;

    /// Sends a point.
    fn send(&mut self, point: Option<G1Projective>) -> Result<G1Affine, Error>;

    /// A challenge that depends on every message so far.
    fn challenge(&mut self) -> Scalar;

    /// Requires `a·b = c`.
    fn constrain(&mut self, a: Secret, b: Secret, c: Secret) {
        self.constrain_sum(&[[a, b]], c);
    }

    /// Requires `a = 0`.
    fn require_zero(&mut self, a: Secret) {
        self.constrain_sum(&[], a);
    }
}

/// A party that only counts what an argument sends after [`Party::commit`].
#[derive(Default)]
pub(crate) struct Counter {
    pub lengths: Lengths,
    /// The secrets that it hid before that.
    pub early: usize,
}

impl Party for Counter {
    fn constant(&self, _value: Scalar) -> Secret {
        Secret::default()
    }

    fn peek(&self, _secret: Secret) -> Option<Scalar> {
        None
    }

    fn hide(&mut self, _value: Option<Scalar>) -> Result<Secret, Error> {
        self.lengths.secrets += 1;
        Ok(Secret::default())
    }

    fn constrain_sum(&mut self, _products: &[[Secret; 2]], _c: Secret) {}

    fn commit(&mut self, _rest: Lengths) -> Result<(), Error> {
        self.early = std::mem::take(&mut self.lengths).secrets;
        Ok(())
    }

    fn send(&mut self, _point: Option<G1Projective>) -> Result<G1Affine, Error> {
        self.lengths.points += 1;
        Ok(G1Affine::identity())
    }

    fn challenge(&mut self) -> Scalar {
        Scalar::ZERO
    }
}
