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
    /// How often each row counts, and **0 on all others, real or not**.
    pub on: Wire,
    pub key: Vec<Wire>,
    /// With none, there is the one term 1.
    pub terms: Vec<Wire>,
}

impl Shape {
    /// Requires that for every key, each term has the same sum on both sides.
    pub fn require_match(&mut self, name: &'static str, left: &Side, right: &Side) {
        assert_eq!(left.key.len(), right.key.len());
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
        if terms.is_empty() {
            return weight;
        }
        let terms = self.fold(frame, Challenge::Term, terms);
        self.product(weight, terms)
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::{
        argument::{knowledge::Knowledge, shape::Rows},
        tests::forge::{Lie, NONE, broken, inputs, lie},
    };

    const WEIGHT: &str = "a row's weight is that of its key";

    /// Matches the keys 0, 2 and 0, whose terms are 1, 2 and 3, with these.
    fn against(keys: &'static [u64], sums: &'static [u64], lies: &[Lie]) -> Vec<&'static str> {
        let (mut shape, knowledge) = (Shape::new(), Knowledge::of_rows(keys.len()));
        let frames = [shape.frame(Rows::Hidden(0), 300), shape.frame(Rows::Public, 3)];
        let [right, left] = [(frames[0], keys, sums), (frames[1], &[0, 2, 0], &[1, 2, 3])].map(
            |(frame, keys, terms)| {
                let [key, terms] =
                    [keys, terms].map(|it| vec![inputs(&mut shape, frame, it).limbs[0].0]);
                Side { on: shape.live(frame), key, terms }
            },
        );
        shape.require_match("the match", &left, &right);
        broken(shape.finish(), &knowledge, lies)
    }

    #[test]
    fn sums_must_agree_key_by_key() {
        assert_eq!(against(&[2, 0], &[2, 4], &[]), NONE);
        assert_eq!(against(&[2, 0], &[3, 3], &[]), ["the match"]);
        assert_eq!(against(&[0], &[4], &[]), ["the match"]);
        assert_eq!(against(&[2, 0], &[3, 3], &[lie(5, 0), lie(6, 0)]), [WEIGHT]);
    }

    #[test]
    fn a_row_that_is_not_real_has_no_weight() {
        let unreal = lie(0, 0).on_row(2);
        assert_eq!(against(&[2, 0, 0], &[2, 4, 0], std::slice::from_ref(&unreal)), NONE);
        assert_eq!(against(&[2, 0, 0], &[2, 4, 0], &[unreal, lie(6, 1).on_row(2)]), [WEIGHT]);
    }
}
