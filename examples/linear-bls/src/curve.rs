//! Points and scalars from bytes and integers, and linear programs on points.

use blstrs::{G1Projective, Scalar};
use ff::Field;
use group::Group;
use hs_core::program::Algebra;
use hs_core::wire::ByteArray;
use hs_core::{BigInt, Error, Program, Rejection, Scheme};

use crate::LinearBls;

/// The order of the groups.
pub fn order() -> BigInt {
    let largest = (-Scalar::ONE).to_bytes_le();
    largest.iter().rev().fold(BigInt::from(0), |n, &byte| n * 256 + byte) + 1
}

pub fn scalar(integer: impl Into<BigInt>) -> Scalar {
    let integer = integer.into();
    let digits = integer.iter_u32_digits().rev().map(|digit| Scalar::from(u64::from(digit)));
    let magnitude = digits.fold(Scalar::ZERO, |n, digit| n * Scalar::from(1 << 32) + digit);
    if integer < BigInt::from(0) { -magnitude } else { magnitude }
}

/// Decodes a point, and checks that it is in the group.
pub fn point(bytes: &ByteArray<48>) -> Result<G1Projective, Error> {
    Option::from(G1Projective::from_compressed(&bytes.0)).ok_or(Rejection::Element.into())
}

/// Runs `program` with `input(slot)` for each value and `one` for the constant 1.
pub fn combine(
    program: &Program,
    one: G1Projective,
    input: impl Fn(usize) -> Result<G1Projective, Error>,
) -> Result<Vec<G1Projective>, Error> {
    program.run(&mut Points { one, input })
}

pub fn not_linear() -> Error {
    Error::Unsupported { scheme: LinearBls::NAME, reason: "it cannot multiply values".into() }
}

struct Points<F> {
    one: G1Projective,
    input: F,
}

impl<F: Fn(usize) -> Result<G1Projective, Error>> Algebra for Points<F> {
    type Value = G1Projective;
    type Error = Error;

    fn input(&mut self, slot: usize) -> Result<G1Projective, Error> {
        (self.input)(slot)
    }

    fn linear(
        &mut self,
        terms: &[(i64, &G1Projective)],
        constant: i64,
    ) -> Result<G1Projective, Error> {
        let terms = terms.iter().copied().chain([(constant, &self.one)]);
        Ok(terms.fold(G1Projective::identity(), |sum, (c, point)| sum + point * scalar(c)))
    }

    fn product(&mut self, _: &G1Projective, _: &G1Projective) -> Result<G1Projective, Error> {
        Err(not_linear())
    }
}
