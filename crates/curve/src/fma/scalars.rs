//! Scalars in six limbs of 44 bits, each as `a·2^264 mod r`.
//!
//! That leaves room for sums to stay unreduced. A value's *size* bounds how many reduced values it
//! is the sum of: it is within `size·r`, and its limbs within `size·2^43`. A column of a product
//! is then at most `6·(size² + 1)·2^86`, of the `2^95` that are allowed.

use blstrs::Scalar;

use super::{
    limbs::{Limbs, Prime, balanced},
    reals::Reals,
};
use crate::{
    LANES, Multiplier, ScalarLanes,
    weight::ORDER,
    wide::{ORDER_INVERSE, scalar, words},
};

const BITS: usize = 44;
const R: Prime<6, BITS> = Prime::new(&ORDER, ORDER_INVERSE);
const MAX_SIZE: u32 = 9;

/// Only `with_lanes` names this type, once it has seen that the CPU has the features.
#[derive(Clone, Copy)]
pub struct Scalars {
    limbs: Limbs<6, BITS>,
    size: u32,
}

/// Calls a function of this file, all of which need the features.
macro_rules! call {
    ($call:expr) => {
        // SAFETY: `Scalars` is in use, so the features were detected.
        unsafe { $call }
    };
}

impl ScalarLanes for Scalars {
    #[inline]
    fn load(scalars: &[Scalar; LANES]) -> Self {
        call!(load(scalars))
    }

    #[inline]
    fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Self {
        call!(scaled(multiplier, integers))
    }

    #[inline]
    fn store(&self) -> [Scalar; LANES] {
        call!(store(self))
    }

    #[inline]
    fn add(&self, other: &Self) -> Self {
        let mut sum = *self;
        sum.add_assign(other);
        sum
    }

    #[inline]
    fn add_assign(&mut self, other: &Self) {
        call!(accumulate(self, 1.0, other));
    }

    #[inline]
    fn sub(&self, other: &Self) -> Self {
        let mut difference = *self;
        difference.sub_assign(other);
        difference
    }

    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        call!(accumulate(self, -1.0, other));
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        call!(mul(self, other))
    }

    #[inline]
    fn unzip(&self, next: &Self) -> [Self; 2] {
        call!(unzip(self, next))
    }
}

#[target_feature(enable = "avx2,fma")]
fn load(scalars: &[Scalar; LANES]) -> Scalars {
    let mut limbs = Limbs::load(scalars.map(words).each_ref());
    // blst's form is `a·2^256`.
    for limb in &mut limbs.0 {
        *limb = limb.mul(Reals::splat(256.0));
    }
    limbs.shrink(&R);
    Scalars { limbs, size: 1 }
}

#[target_feature(enable = "avx2,fma")]
fn store(a: &Scalars) -> [Scalar; LANES] {
    let blst_one = Limbs::splat(&[0.0, 0.0, 0.0, 0.0, 0.0, (1_u64 << (256 - 5 * BITS)) as f64]);
    a.limbs.mul(&blst_one, &R).canonical(&R).store().map(scalar)
}

/// A multiplier is `a·2^384`. Three digits divide by `2^132`, so the integers are first shifted
/// up by 12 bits, which also puts their high halves on a limb.
#[target_feature(enable = "avx2,fma")]
fn scaled(multiplier: &Multiplier, integers: &[i64; LANES]) -> Scalars {
    let [low, high] = Reals::halves(integers);
    let digits = [low.mul(Reals::splat(4096.0)), high, Reals::splat(0.0)];
    let factor = Limbs::splat(&balanced::<6, BITS>(&multiplier.0[0]));
    Scalars { limbs: factor.montgomery(&digits, &R), size: 1 }
}

/// `a += sign·b`.
#[target_feature(enable = "avx2,fma")]
fn accumulate(a: &mut Scalars, sign: f64, b: &Scalars) {
    for i in 0..6 {
        a.limbs.0[i] = b.limbs.0[i].mul_add(Reals::splat(sign), a.limbs.0[i]);
    }
    a.size += b.size;
    if a.size > MAX_SIZE {
        a.limbs.shrink(&R);
        a.size = 1;
    }
}

#[target_feature(enable = "avx2,fma")]
fn mul(a: &Scalars, b: &Scalars) -> Scalars {
    Scalars { limbs: a.limbs.mul(&b.limbs, &R), size: 1 }
}

#[target_feature(enable = "avx2,fma")]
fn unzip(first: &Scalars, next: &Scalars) -> [Scalars; 2] {
    let (mut even, mut odd, size) = (first.limbs, next.limbs, first.size.max(next.size));
    for i in 0..6 {
        [even.0[i], odd.0[i]] = first.limbs.0[i].unzip(next.limbs.0[i]);
    }
    [Scalars { limbs: even, size }, Scalars { limbs: odd, size }]
}
