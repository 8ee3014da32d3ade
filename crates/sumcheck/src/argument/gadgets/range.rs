//! Advice that is known to be small.
//!
//! A natural number is committed as digits `d` in base 4, which take half as many commitments as
//! bits would. With `t = d·(d − 3)`, the constraint `t·(t + 2) = 0` has just the roots 0 to 3.

use std::ops::Range;

use hs_core::BigInt;
use hs_curve::Scalar;
use hs_query::Bounds;

use super::{Int, integer::LIMB_BITS};
use crate::{
    argument::{
        shape::{FrameId, Shape, Wire},
        witness::{Held, Witness},
    },
    multilinear::powers,
};

impl Shape {
    /// Advice that is 0 or 1, and **0 off the real rows**.
    pub fn bit(
        &mut self,
        frame: FrameId,
        hint: impl Fn(&Witness<'_>, Range<usize>) -> Vec<bool> + Send + Sync + 'static,
    ) -> Wire {
        let held = move |witness: &Witness<'_>, rows| {
            vec![Held::Small(hint(witness, rows).into_iter().map(u8::from).collect())]
        };
        let bit = self.advice(frame, 0, 1, held).start;
        self.require_bit(bit);
        bit
    }

    pub fn require_bit(&mut self, bit: Wire) {
        let rest = self.not(bit);
        let both = self.product(bit, rest);
        self.require_zero("a bit is 0 or 1", both);
    }

    /// Advice from 0 to `2^bits − 1`. The server takes the low bits of what `hint` gives.
    pub fn natural(
        &mut self,
        frame: FrameId,
        bits: u64,
        hint: impl Fn(&Witness<'_>, Range<usize>) -> Vec<BigInt> + Send + Sync + 'static,
    ) -> Int {
        let count = bits.div_ceil(2) as usize;
        let digits = self.advice(frame, 0, count, move |witness, rows| {
            let mut columns = vec![Vec::with_capacity(rows.len()); count];
            let mask = (BigInt::from(1) << bits) - 1;
            for number in hint(witness, rows) {
                let bytes = BigInt::to_bytes_le(&(number & &mask)).1;
                for (place, column) in columns.iter_mut().enumerate() {
                    column
                        .push(bytes.get(place / 4).map_or(0, |byte| byte >> (2 * (place % 4)) & 3));
                }
            }
            columns.into_iter().map(Held::Small).collect()
        });

        let digits = Vec::from_iter(digits);
        for (place, &digit) in (0..).zip(&digits) {
            if 2 * place + 1 == bits { self.require_bit(digit) } else { self.require_digit(digit) }
        }
        let below = |bits: u64| Bounds::new(0, (BigInt::from(1) << bits) - 1);
        let limbs = (0..).zip(digits.chunks(LIMB_BITS as usize / 2)).map(|(limb, digits)| {
            let wire = self.linear(frame, powers(Scalar::from(4)).zip(digits.iter().copied()));
            (wire, below(LIMB_BITS.min(bits - limb * LIMB_BITS)))
        });
        Int { frame, limbs: limbs.collect(), bounds: below(bits) }
    }

    fn require_digit(&mut self, digit: Wire) {
        let mut times_shifted = |x: Wire, shift: Scalar| {
            let square = self.product(x, x);
            self.linear(self.frame_of(x), [(Scalar::from(1), square), (shift, x)])
        };
        let inner = times_shifted(digit, -Scalar::from(3));
        let outer = times_shifted(inner, Scalar::from(2));
        self.require_zero("a digit is 0 to 3", outer);
    }

    /// Requires `0 ≤ number < 2^bits`.
    pub fn require_natural(&mut self, name: &'static str, number: &Int, bits: u64) {
        let digits = self.natural(number.frame, bits, number.hint(|number| number));
        self.require_equal(name, number, &digits);
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::tests::forge::{CLAIM, NONE, broken_by, claim, lie};

    #[test]
    fn a_natural_number_has_just_its_bits() {
        let natural = |bits: u64, value: i64| {
            move |shape: &mut Shape, frame| {
                let number =
                    shape.natural(frame, bits, move |_, rows| vec![value.into(); rows.len()]);
                claim(shape, &number, value);
            }
        };
        assert_eq!(broken_by(&[], natural(8, 0b1110_0100)), NONE);
        assert_eq!(broken_by(&[], natural(7, 127)), NONE);
        assert_eq!(broken_by(&[], natural(8, 256)), [CLAIM]);
        assert_eq!(broken_by(&[lie(0, 256)], natural(8, 256)), ["a digit is 0 to 3"]);
        assert_eq!(broken_by(&[lie(0, -1)], natural(8, -1)), ["a digit is 0 to 3"]);
        assert_eq!(broken_by(&[lie(0, 128)], natural(7, 128)), ["a bit is 0 or 1"]);
    }
}
