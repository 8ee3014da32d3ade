//! Integers of any size, as columns.
//!
//! The field tells integers apart only while they are short. So an integer is `Σ limb_k·2^(112k)`,
//! and both it and each limb have public bounds. While the whole fits the field it is one number.
//! Beyond that, sums and products work limb by limb, without carries. A limb that would grow too
//! long is first cut into short ones, which are advice, and an equation carries from limb to limb.

use std::ops::Range;

use hs_core::BigInt;
use hs_curve::{Scalar, lift, reduce, traits::*};
use hs_query::Bounds;

use crate::{
    argument::{
        shape::{FrameId, Shape, Wire},
        witness::Witness,
    },
    multilinear::powers,
};

pub(super) const LIMB_BITS: u64 = 112;
/// The most bits in a limb. That leaves room below the field's order for an equation's carries.
const MOST_BITS: u64 = 250;
/// No two integers that differ by a number of so many bits are equal in the field.
const FAITHFUL_BITS: u64 = 254;

/// An integer on each real row of a frame. **Whoever makes one answers for its bounds.**
#[derive(Clone, Debug)]
pub(crate) struct Int {
    pub frame: FrameId,
    pub limbs: Vec<(Wire, Bounds)>,
    pub bounds: Bounds,
}

fn exactly(value: &BigInt) -> Bounds {
    Bounds::new(value.clone(), value.clone())
}

/// Limb `k` of `value`, with the sign of `value`.
fn limb_of(value: &BigInt, k: u64) -> BigInt {
    let mask: BigInt = (BigInt::from(1) << LIMB_BITS) - 1;
    let magnitude = (BigInt::from(value.magnitude().clone()) >> (k * LIMB_BITS)) & mask;
    if *value < BigInt::ZERO { -magnitude } else { magnitude }
}

impl Int {
    /// The same integer, which the caller knows to be within these bounds too.
    pub fn within(mut self, bounds: &Bounds) -> Self {
        self.bounds = Bounds {
            lo: self.bounds.lo.max(bounds.lo.clone()),
            hi: self.bounds.hi.min(bounds.hi.clone()),
        };
        if let [limb] = &mut self.limbs[..] {
            limb.1 = self.bounds.clone();
        }
        self
    }

    /// Whether it is one number of the field.
    pub fn fits(&self) -> bool {
        Self::fit(&self.bounds)
    }

    /// Whether any integer within these bounds is.
    pub fn fit(bounds: &Bounds) -> bool {
        bounds.bits() <= MOST_BITS
    }

    fn longest_limb(&self) -> u64 {
        self.limbs.iter().map(|limb| limb.1.bits()).fold(0, u64::max)
    }

    /// Its value on these rows.
    pub fn values(&self, witness: &Witness<'_>, rows: Range<usize>) -> Vec<BigInt> {
        let mut limbs = self.limbs.iter().rev().map(|limb| witness.values(limb.0, rows.clone()));
        let highest = limbs.next().unwrap_or_else(|| vec![Scalar::ZERO; rows.len()]);
        limbs.fold(highest.into_iter().map(lift).collect(), |higher: Vec<BigInt>, limb| {
            higher
                .into_iter()
                .zip(limb)
                .map(|(higher, limb)| (higher << LIMB_BITS) + lift(limb))
                .collect()
        })
    }

    /// The hint that applies `function` to its value on each row.
    pub fn hint<T, F: Fn(BigInt) -> T + Send + Sync + 'static>(
        &self,
        function: F,
    ) -> impl Fn(&Witness<'_>, Range<usize>) -> Vec<T> + Send + Sync + use<T, F> {
        let own = self.clone();
        move |witness, rows| own.values(witness, rows).into_iter().map(&function).collect()
    }
}

impl Shape {
    /// The integer that a column is, given bounds that fit the field.
    pub fn int(&self, wire: Wire, bounds: Bounds) -> Int {
        Int { frame: self.frame_of(wire), limbs: vec![(wire, bounds.clone())], bounds }
    }

    /// The same, for a column that is 0 or 1.
    pub fn int_of_bit(&self, bit: Wire) -> Int {
        self.int(bit, Bounds::new(0, 1))
    }

    pub fn int_constant(&mut self, frame: FrameId, value: &BigInt) -> Int {
        let limbs = (0..value.bits().div_ceil(LIMB_BITS)).map(|k| limb_of(value, k));
        let limbs = limbs.map(|limb| (self.constant(frame, reduce(&limb)), exactly(&limb)));
        Int { frame, limbs: limbs.collect(), bounds: exactly(value) }
    }

    /// Integers that the verifier knows, one for each row.
    pub fn int_public(&mut self, frame: FrameId, values: &[BigInt]) -> Int {
        let hull = |values: &[BigInt]| {
            let ends = [values.iter().min(), values.iter().max()]
                .map(|it| it.cloned().unwrap_or_default());
            Bounds { lo: ends[0].clone(), hi: ends[1].clone() }
        };
        let mut column = |values: &[BigInt]| {
            (self.public(frame, values.iter().map(reduce).collect()), hull(values))
        };
        let bounds = hull(values);
        let limbs = match bounds.bits().div_ceil(LIMB_BITS) {
            ..=1 => vec![column(values)],
            count => (0..count)
                .map(|k| column(&Vec::from_iter(values.iter().map(|it| limb_of(it, k)))))
                .collect(),
        };
        Int { frame, limbs, bounds }
    }

    /// The integer modulo the field's order.
    pub fn residue(&mut self, number: &Int) -> Wire {
        let base = reduce(&(BigInt::from(1) << LIMB_BITS));
        self.linear(number.frame, powers(base).zip(number.limbs.iter().map(|limb| limb.0)))
    }

    /// The same integer, in one limb if it fits.
    pub fn compact(&mut self, number: &Int) -> Int {
        if !number.fits() {
            return number.clone();
        }
        let residue = self.residue(number);
        self.int(residue, number.bounds.clone())
    }

    /// `Σ coefficient·number`.
    pub fn int_sum(&mut self, frame: FrameId, terms: &[(BigInt, &Int)]) -> Int {
        let bounds =
            terms.iter().fold(Bounds::new(0, 0), |sum, (c, it)| sum.plus(&it.bounds.scaled(c)));
        if bounds.bits() <= MOST_BITS {
            let terms: Vec<_> = terms.iter().map(|(c, it)| (reduce(c), self.residue(it))).collect();
            let wire = self.linear(frame, terms);
            return self.int(wire, bounds);
        }
        let mut sum = self.int_constant(frame, &BigInt::ZERO);
        for (coefficient, number) in terms {
            let coefficient = self.int_constant(frame, coefficient);
            let mut term = self.int_mul(&coefficient, number);
            while sum.longest_limb().max(term.longest_limb()) >= MOST_BITS {
                self.narrow_longer(&mut sum, &mut term);
            }
            sum = self.add_limbs(&sum, Scalar::ONE, &term);
        }
        sum
    }

    pub fn int_sub(&mut self, left: &Int, right: &Int) -> Int {
        self.int_sum(left.frame, &[(1.into(), left), ((-1).into(), right)])
    }

    /// `number + constant`.
    pub fn int_shift(&mut self, number: &Int, constant: impl Into<BigInt>) -> Int {
        let one = self.int_constant(number.frame, &1.into());
        self.int_sum(number.frame, &[(1.into(), number), (constant.into(), &one)])
    }

    /// `left + sign·right`, limb by limb.
    fn add_limbs(&mut self, left: &Int, sign: Scalar, right: &Int) -> Int {
        let signed = |bounds: &Bounds| bounds.scaled(&lift(sign));
        let limb = |k: usize| {
            let (left, right) = (left.limbs.get(k), right.limbs.get(k));
            let bounds =
                [left.map(|it| it.1.clone()), right.map(|it| signed(&it.1))].into_iter().flatten();
            let terms = [left.map(|it| (Scalar::ONE, it.0)), right.map(|it| (sign, it.0))];
            (terms.into_iter().flatten(), bounds.fold(Bounds::new(0, 0), |sum, it| sum.plus(&it)))
        };
        let limbs = (0..left.limbs.len().max(right.limbs.len())).map(limb);
        let limbs = limbs.map(|(terms, bounds)| (self.linear(left.frame, terms), bounds)).collect();
        Int { frame: left.frame, limbs, bounds: left.bounds.plus(&signed(&right.bounds)) }
    }

    pub fn int_mul(&mut self, left: &Int, right: &Int) -> Int {
        let (frame, bounds) = (left.frame, left.bounds.times(&right.bounds));
        if bounds.bits() <= MOST_BITS {
            let (left, right) = (self.residue(left), self.residue(right));
            let wire = self.mul(left, right);
            return self.int(wire, bounds);
        }
        let (mut left, mut right) = (left.clone(), right.clone());
        let pairs_bits = |a: &Int, b: &Int| {
            u64::from(a.limbs.len().min(b.limbs.len()).next_power_of_two().ilog2())
        };
        while left.longest_limb() + right.longest_limb() + pairs_bits(&left, &right) > MOST_BITS {
            self.narrow_longer(&mut left, &mut right);
        }
        let mut limbs = vec![(vec![], Bounds::new(0, 0)); left.limbs.len() + right.limbs.len() - 1];
        for (i, a) in left.limbs.iter().enumerate() {
            for (b, (terms, bounds)) in right.limbs.iter().zip(&mut limbs[i..]) {
                terms.push((Scalar::ONE, self.mul(a.0, b.0)));
                *bounds = bounds.plus(&a.1.times(&b.1));
            }
        }
        let limbs = limbs.into_iter().map(|(terms, bounds)| (self.linear(frame, terms), bounds));
        Int { frame, limbs: limbs.collect(), bounds }
    }

    /// Cuts the one that has the longer limb into limbs of at most 113 bits.
    fn narrow_longer(&mut self, one: &mut Int, other: &mut Int) {
        let number = if one.longest_limb() >= other.longest_limb() { one } else { other };
        let wires: Vec<_> = number.limbs.iter().map(|limb| limb.0).collect();
        if !self.narrowed.contains_key(&wires) {
            let short = self.bounded(number.frame, &number.bounds, number.hint(|it| it));
            self.require_equal("short limbs spell their integer", number, &short);
            self.narrowed.insert(wires.clone(), short);
        }
        *number = self.narrowed[&wires].clone().within(&number.bounds);
    }

    /// Advice that can be any integer within `bounds`, and at most twice as far above the least.
    pub fn bounded(
        &mut self,
        frame: FrameId,
        bounds: &Bounds,
        hint: impl Fn(&Witness<'_>, Range<usize>) -> Vec<BigInt> + Send + Sync + 'static,
    ) -> Int {
        let least = bounds.lo.clone();
        let above = move |witness: &Witness<'_>, rows| {
            hint(witness, rows).into_iter().map(|it| it - &least).collect()
        };
        let above = self.natural(frame, (&bounds.hi - &bounds.lo).bits(), above);
        let least = self.int_constant(frame, &bounds.lo);
        self.add_limbs(&above, Scalar::ONE, &least)
    }

    /// Requires that two integers are equal, and not only modulo the field's order.
    pub fn require_equal(&mut self, name: &'static str, left: &Int, right: &Int) {
        let difference = self.add_limbs(left, -Scalar::ONE, right);
        if difference.bounds.bits() <= FAITHFUL_BITS {
            let residue = self.residue(&difference);
            return self.require_zero(name, residue);
        }
        // Each limb, with the carry into it, is a multiple of the base. The last is zero.
        let (frame, base) = (left.frame, reduce(&(BigInt::from(1) << LIMB_BITS)));
        let mut carry = (self.constant(frame, Scalar::ZERO), Bounds::new(0, 0));
        for (k, (limb, bounds)) in difference.limbs.iter().enumerate() {
            let mut rest = self.add(*limb, carry.0);
            if k + 1 < difference.limbs.len() {
                let sum = self.int(rest, bounds.plus(&carry.1));
                let bounds =
                    Bounds { lo: &sum.bounds.lo >> LIMB_BITS, hi: &sum.bounds.hi >> LIMB_BITS };
                let next = self.bounded(frame, &bounds, sum.hint(|sum| sum >> LIMB_BITS));
                carry = (self.residue(&next), next.bounds);
                rest = self.linear(frame, [(Scalar::ONE, rest), (-base, carry.0)]);
            }
            self.require_zero(name, rest);
        }
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_curve::modulus;

    use super::*;
    use crate::{
        argument::{knowledge::Knowledge, shape::TOP},
        tests::forge::{CLAIM, Lie, NONE, broken, broken_by, claim, input, lie},
    };

    fn two_to(exponent: u32) -> BigInt {
        BigInt::from(1) << exponent
    }

    #[test]
    fn a_product_past_the_field_is_proved_over_the_integers() {
        let (a, b): (BigInt, BigInt) = (two_to(199) + 12_345, 77 - two_to(120));
        let product = |claimed: BigInt, lies: &[Lie]| {
            broken_by(lies, |shape, frame| {
                let (a, b) = (
                    input(shape, frame, a.clone(), two_to(200)),
                    input(shape, frame, b.clone(), two_to(120)),
                );
                let product = shape.int_mul(&a, &b);
                claim(shape, &product, claimed.clone());
            })
        };
        assert_eq!(product(&a * &b, &[]), NONE);
        assert_eq!(product(&a * &b + modulus(), &[]), [CLAIM]);
        // The limbs count from the least value.
        let other = lie(2, &a + 1 + two_to(200));
        assert_eq!(product((&a + 1) * &b, &[other]), ["short limbs spell their integer"]);
    }

    #[test]
    fn the_fields_order_is_not_zero() {
        let mut shape = Shape::new();
        let order = shape.natural(TOP, 256, |_, _| vec![modulus()]);
        claim(&mut shape, &order, 0);
        assert_eq!(broken(shape.finish(), &Knowledge::default(), &[]), [CLAIM]);
    }

    #[test]
    fn long_sums_and_products_of_either_sign_are_exact() {
        for (x, y) in
            [(two_to(249) - 1, 1 - two_to(249)), (-two_to(249), -two_to(249)), (0.into(), 1.into())]
        {
            let mut shape = Shape::new();
            let [a, b] = [&x, &y].map(|it| input(&mut shape, TOP, it.clone(), two_to(249)));
            let sum =
                shape.int_sum(TOP, &[(two_to(300) + 1, &a), ((-3).into(), &b), (1.into(), &a)]);
            let product = shape.int_mul(&sum, &b);
            claim(&mut shape, &product, ((two_to(300) + 2) * &x - 3 * &y) * &y);
            assert_eq!(broken(shape.finish(), &Knowledge::default(), &[]), NONE);
        }
    }
}
