//! That two frames have the same sums for every key, by Haböck's logarithmic derivatives.
//!
//! Once keys and terms are fixed, `β` folds a key into a number `κ`, and `λ` folds the terms into
//! `F`. Each side commits to `u = on/(γ − κ)`, and the two sums of `u·F` must be equal. Fractions
//! with different poles are independent, so they are equal key by key.
//!
//! `u` has one value for each key, so committing to it costs about one addition for each row.

use hs_curve::{Scalar, traits::*};

use crate::argument::shape::{Challenge, Gate, Shape, Wire};

/// Some rows of a frame.
pub(crate) struct Side {
    /// 1 on those rows, and **0 on all others, real or not**.
    pub on: Wire,
    pub key: Vec<Wire>,
    pub terms: Vec<Wire>,
}

impl Shape {
    /// Requires that for every key, each term has the same sum on both sides.
    pub fn require_match(&mut self, name: &'static str, left: &Side, right: &Side) {
        assert_eq!((left.key.len(), left.terms.len()), (right.key.len(), right.terms.len()));
        let (left, right) = (self.fractions(left), self.fractions(right));
        let right = self.negated(right);
        self.require_sum(name, [left, right]);
    }

    /// The column `u·F`.
    fn fractions(&mut self, Side { on, key, terms }: &Side) -> Wire {
        let frame = self.frame_of(*on);
        let key = self.fold(frame, Challenge::Key, key);
        let times_pole = |shape: &mut Self, wire| {
            shape.push(frame, Gate::Fold(Challenge::Pole, vec![(1, wire)]))
        };
        let pole = times_pole(self, self.live(frame));
        let distance = self.sub(pole, key);
        let weight = self.quotient(*on, distance);

        // Not `u·distance`: off the real rows that has no `γ`, and would leave `u` free.
        let (by_pole, by_key) = (times_pole(self, weight), self.product(weight, key));
        let error = self
            .linear(frame, [(Scalar::ONE, by_pole), (-Scalar::ONE, by_key), (-Scalar::ONE, *on)]);
        self.require_zero("a row's weight is that of its key", error);
        let terms = self.fold(frame, Challenge::Term, terms);
        self.product(weight, terms)
    }
}
