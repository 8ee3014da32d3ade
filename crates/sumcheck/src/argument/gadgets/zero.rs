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
