//! Whether a number is zero, without showing which.
//!
//! The advice is the outcome `z` and an inverse `y`, with `x·z = 0` and `x·y = on − z`. Where `x` is
//! not zero, the first makes `z` 0. Where it is, the second makes `z` equal to `on`.

use hs_core::BigInt;
use hs_curve::{Scalar, traits::*};

use super::Int;
use crate::argument::{
    shape::{Shape, Wire},
    witness::Held,
};

impl Shape {
    /// Advice that the server sets to `on/number`, or to 0. **Nothing is required of it.**
    pub fn quotient(&mut self, on: Wire, number: Wire) -> Wire {
        let stage = self.nodes[on].stage.max(self.nodes[number].stage);
        let advice = self.advice(self.frame_of(on), stage, 1, move |witness, rows| {
            let (mut quotients, numbers) =
                (witness.values(on, rows.clone()), witness.values(number, rows));
            let wanted = quotients.iter_mut().zip(numbers).filter(|(on, _)| !on.is_zero_vartime());
            let (wanted, mut inverses): (Vec<_>, Vec<_>) = wanted.unzip();
            inverses.iter_mut().batch_invert();
            wanted.into_iter().zip(inverses).for_each(|(on, inverse)| *on *= inverse);
            vec![Held::Wide(quotients)]
        });
        advice.start
    }

    /// 1 where `on`, which is 0 or 1, is 1 and `number` is zero in the field.
    pub fn vanishes(&mut self, number: Wire, on: Wire) -> Wire {
        let outcome = self.advice(self.frame_of(on), 0, 1, move |witness, rows| {
            let pairs =
                witness.values(number, rows.clone()).into_iter().zip(witness.values(on, rows));
            vec![Held::Small(pairs.map(|it| u8::from(it == (Scalar::ZERO, Scalar::ONE))).collect())]
        });
        let (outcome, inverse) = (outcome.start, self.quotient(on, number));

        let both = self.mul(number, outcome);
        self.require_zero("what is called zero is zero", both);
        let (unit, others) = (self.mul(number, inverse), self.sub(on, outcome));
        let difference = self.sub(unit, others);
        self.require_zero("what is not called zero has an inverse", difference);
        outcome
    }

    /// 1 where an integer is zero.
    pub fn is_zero(&mut self, number: &Int) -> Wire {
        if !number.bounds.contains(&BigInt::ZERO) {
            return self.constant(number.frame, Scalar::ZERO);
        }
        if number.fits() {
            let residue = self.residue(number);
            return self.vanishes(residue, self.live(number.frame));
        }
        // A longer one can be a multiple of the field's order.
        let less = self.int_shift(number, -1);
        let (natural, positive) = (self.not_negative(number), self.not_negative(&less));
        self.sub(natural, positive)
    }

    /// Requires that `number` is not zero on any real row.
    pub fn require_nonzero(&mut self, name: &'static str, number: Wire) {
        let live = self.live(self.frame_of(number));
        let inverse = self.quotient(live, number);
        let unit = self.mul(number, inverse);
        let difference = self.sub(unit, live);
        self.require_zero(name, difference);
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_curve::modulus;

    use super::*;
    use crate::{
        argument::{knowledge::Knowledge, shape::TOP},
        tests::forge::{NONE, broken, broken_by, claim, input, lie},
    };

    fn test(value: i64, claimed: i64) -> impl Fn(&mut Shape, usize) {
        move |shape, frame| {
            let number = input(shape, frame, value, 9);
            let bit = shape.is_zero(&number);
            claim(shape, &shape.int_of_bit(bit), claimed);
        }
    }

    #[test]
    fn only_zero_is_called_zero() {
        assert_eq!([broken_by(&[], test(0, 1)), broken_by(&[], test(-5, 0))], [NONE; 2]);
        assert_eq!(broken_by(&[lie(1, 1), lie(2, 0)], test(5, 1)), ["what is called zero is zero"]);
        assert_eq!(broken_by(&[lie(1, 0)], test(0, 0)), ["what is not called zero has an inverse"]);
    }

    #[test]
    fn a_multiple_of_the_fields_order_is_not_called_zero() {
        for (value, outcome) in [(modulus(), 0), (BigInt::ZERO, 1)] {
            let mut shape = Shape::new();
            let number = shape.natural(TOP, 256, move |_, _| vec![value.clone()]);
            let bit = shape.is_zero(&number);
            let bit = shape.int_of_bit(bit);
            claim(&mut shape, &bit, outcome);
            assert_eq!(broken(shape.finish(), &Knowledge::default(), &[]), NONE);
        }
    }
}
