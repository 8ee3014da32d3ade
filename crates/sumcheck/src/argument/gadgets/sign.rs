//! Whether an integer is negative, without showing which.
//!
//! For `−2^w ≤ x < 2^w`, the number `x + 2^w` has `w + 1` bits, and the highest is 1 just if `x ≥ 0`.

use hs_core::BigInt;
use hs_curve::{Scalar, traits::*};

use super::Int;
use crate::argument::shape::{Shape, Wire};

impl Shape {
    /// 1 where `number` is at least 0.
    pub fn not_negative(&mut self, number: &Int) -> Wire {
        let (frame, bounds) = (number.frame, &number.bounds);
        if bounds.lo >= BigInt::ZERO || bounds.hi < BigInt::ZERO {
            return self.constant(
                frame,
                if bounds.hi < BigInt::ZERO { Scalar::ZERO } else { Scalar::ONE },
            );
        }
        let width = bounds.hi.bits().max(BigInt::bits(&(-&bounds.lo - 1)));
        let highest = self.bit(frame, number.hint(|it| it >= BigInt::ZERO));
        let lower = self.natural(frame, width, number.hint(|it| it));

        let negative = self.not(highest);
        let negative = self.int_of_bit(negative);
        let spelled =
            self.int_sum(frame, &[(1.into(), &lower), (-(BigInt::from(1) << width), &negative)]);
        self.require_equal("a sign and digits spell their integer", number, &spelled);
        highest
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::tests::forge::{CLAIM, NONE, broken_by, claim, input, lie};

    fn sign(value: i64, claimed: i64) -> impl Fn(&mut Shape, usize) {
        move |shape, frame| {
            let number = input(shape, frame, value, 255);
            let bit = shape.not_negative(&number);
            claim(shape, &shape.int_of_bit(bit), claimed);
        }
    }

    #[test]
    fn only_the_true_sign_is_proved() {
        for (value, natural) in [(-255, 0), (-1, 0), (0, 1), (255, 1)] {
            assert_eq!(broken_by(&[], sign(value, natural)), NONE);
        }
        assert_eq!(broken_by(&[], sign(-1, 1)), [CLAIM]);
        assert_eq!(broken_by(&[lie(1, 1)], sign(-1, 1)), ["a sign and digits spell their integer"]);
        assert_eq!(broken_by(&[lie(1, 1), lie(2, -1)], sign(-1, 1)), ["a digit is 0 to 3"]);
        assert_eq!(broken_by(&[lie(1, 0), lie(2, 256)], sign(0, 0)), ["a digit is 0 to 3"]);
    }
}
