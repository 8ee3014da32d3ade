//! Quotients and square roots, rounded down. The result is advice, and two inequalities fix it.

use hs_core::BigInt;
use hs_query::Bounds;

use super::Int;
use crate::argument::{shape::Shape, witness::Witness};

impl Shape {
    /// `⌊top/bottom⌋`, which is within `bounds`, for `top ≥ 0` and `bottom > 0`. It is the `q` with
    /// `0 ≤ top − q·bottom < bottom`.
    pub fn floor(&mut self, top: &Int, bottom: &Int, bounds: &Bounds) -> Int {
        let operands = [top.clone(), bottom.clone()];
        let quotient = self.bounded(top.frame, bounds, move |witness: &Witness<'_>, rows| {
            let [tops, bottoms] = operands.each_ref().map(|it| it.values(witness, rows.clone()));
            tops.iter()
                .zip(&bottoms)
                .map(|(top, bottom)| top.checked_div(bottom).unwrap_or_default())
                .collect()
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
        let bits = step.bounds.hi.bits();
        let short = self.natural(step.frame, bits, remainder.hint(|it| it));
        self.require_equal("a floor is not too high", remainder, &short);
        let room = self.int_sub(step, &short);
        let room = self.int_shift(&room, -1);
        self.require_natural("a floor is not too low", &room, bits);
    }
}
