//! Quotients and square roots, rounded down. The result is advice, and two inequalities fix it.

use hs_core::BigInt;
use hs_query::Bounds;

use super::Int;
use crate::argument::{shape::Shape, witness::Witness};

impl Shape {
    /// `⌊top/bottom⌋`, which is within `bounds`, for `bottom > 0`. It is the `q` with
    /// `0 ≤ top − q·bottom < bottom`.
    pub fn floor(&mut self, top: &Int, bottom: &Int, bounds: &Bounds) -> Int {
        let operands = [top.clone(), bottom.clone()];
        let quotient = self.bounded(top.frame, bounds, move |witness: &Witness<'_>, rows| {
            let [tops, bottoms] = operands.each_ref().map(|it| it.values(witness, rows.clone()));
            tops.iter().zip(&bottoms).map(|(top, bottom)| divided_down(top, bottom)).collect()
        });
        let whole = self.int_mul(&quotient, bottom);
        let remainder = self.int_sub(top, &whole);
        self.require_below(&remainder, bottom);
        quotient.within(bounds)
    }

    /// `⌊√square⌋`, which is within `bounds`, for `square ≥ 0`. It is the `r ≥ 0` with
    /// `0 ≤ square − r² < 2r + 1`.
    pub fn floor_root(&mut self, square: &Int, bounds: &Bounds) -> Int {
        let root =
            self.bounded(square.frame, bounds, square.hint(|it| it.max(BigInt::ZERO).sqrt()));
        let whole = self.int_mul(&root, &root);
        let remainder = self.int_sub(square, &whole);
        let twice = self.int_sum(square.frame, &[(2.into(), &root)]);
        let step = self.int_shift(&twice, 1);
        self.require_below(&remainder, &step);
        root.within(bounds)
    }

    /// Requires `0 ≤ remainder < step`.
    fn require_below(&mut self, remainder: &Int, step: &Int) {
        let bits = BigInt::bits(&(&step.bounds.hi - 1));
        let short = self.natural(step.frame, bits, remainder.hint(|it| it));
        self.require_equal("a floor is not too high", remainder, &short);
        if short.bounds.hi < step.bounds.lo {
            return;
        }
        let room = self.int_sub(step, &short);
        let room = self.int_shift(&room, -1);
        self.require_natural("a floor is not too low", &room, bits);
    }
}

fn divided_down(top: &BigInt, bottom: &BigInt) -> BigInt {
    let shifted = if *top < BigInt::ZERO { top - bottom + 1 } else { top.clone() };
    shifted.checked_div(bottom).unwrap_or_default()
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::tests::forge::{NONE, broken_by, claim, input, lie};

    #[test]
    fn only_the_floor_of_a_quotient_is_proved() {
        let fifths = |top: i64, claimed: i64| {
            move |shape: &mut Shape, frame| {
                let (top, bottom) = (input(shape, frame, top, 99), input(shape, frame, 5, 15));
                let floor = shape.floor(&top, &bottom, &Bounds::new(0, 99));
                claim(shape, &floor, claimed);
            }
        };
        assert_eq!([broken_by(&[], fifths(15, 3)), broken_by(&[], fifths(19, 3))], [NONE; 2]);
        assert_eq!(broken_by(&[lie(2, 4), lie(3, 0)], fifths(19, 4)), ["a floor is not too high"]);
        assert_eq!(broken_by(&[lie(2, 2)], fifths(15, 2)), ["a floor is not too low"]);
    }

    #[test]
    fn only_the_floor_of_a_root_is_proved() {
        let root = |square: i64, claimed: i64| {
            move |shape: &mut Shape, frame| {
                let square = input(shape, frame, square, 99);
                let floor = shape.floor_root(&square, &Bounds::new(0, 9));
                claim(shape, &floor, claimed);
            }
        };
        assert_eq!([broken_by(&[], root(16, 4)), broken_by(&[], root(24, 4))], [NONE; 2]);
        assert_eq!(broken_by(&[lie(1, 5), lie(2, 0)], root(24, 5)), ["a floor is not too high"]);
        assert_eq!(broken_by(&[lie(1, 3)], root(16, 3)), ["a floor is not too low"]);
    }
}
