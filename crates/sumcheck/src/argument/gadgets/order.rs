//! The order of rows.
//!
//! A row's place is a list of fractions with positive denominators. Two places are compared by the
//! first fraction in which they differ, and two fractions by multiplying across.

use hs_core::BigInt;
use hs_query::{Bounds, Value, plan::Ending};

use super::{Int, matching::Side};
use crate::argument::{
    lowering::{Lowering, ViewId},
    shape::{FrameId, Shape, Wire},
    witness::Held,
};

/// A numerator and a denominator for each thing to sort by.
pub(crate) type Place = Vec<[Int; 2]>;

impl Shape {
    /// Requires that where `on` is 1, the first of `differences` that is not zero is positive. If
    /// `strictly`, there must be one.
    pub fn require_rising(
        &mut self,
        name: &'static str,
        on: Wire,
        differences: &[Int],
        strictly: bool,
    ) {
        let Some((last, earlier)) = differences.split_last() else { return };
        let last = self.int_shift(last, -i32::from(strictly));
        let mut rises = self.not_negative(&last);
        for difference in earlier.iter().rev() {
            let (natural, tied) = (self.not_negative(difference), self.is_zero(difference));
            let (positive, later) = (self.sub(natural, tied), self.mul(tied, rises));
            rises = self.add(positive, later);
        }
        let falls = self.not(rises);
        let fault = self.mul(on, falls);
        self.require_zero(name, fault);
    }

    /// Requires that where `on` is 1, `earlier` does not come after `later`.
    pub fn require_ordered(
        &mut self,
        name: &'static str,
        on: Wire,
        earlier: &Place,
        later: &Place,
    ) {
        let difference = |([a, b], [c, d]): (&[Int; 2], &[Int; 2])| {
            let (left, right) = (self.int_mul(c, b), self.int_mul(a, d));
            self.int_sub(&left, &right)
        };
        let differences: Vec<_> = earlier.iter().zip(later).map(difference).collect();
        self.require_rising(name, on, &differences, false);
    }

    /// `number` in another frame, with each limb that is not a constant replaced by `limb` of it.
    /// Each may also be 0.
    pub fn carried(
        &mut self,
        frame: FrameId,
        number: &Int,
        mut limb: impl FnMut(&mut Self, Wire) -> Wire,
    ) -> Int {
        let mut carry = |(wire, bounds): &(Wire, Bounds)| match self.as_constant(*wire) {
            Some(constant) => (self.constant(frame, constant), bounds.clone()),
            None => (limb(self, *wire), bounds.or_zero()),
        };
        let limbs = number.limbs.iter().map(&mut carry).collect();
        Int { frame, limbs, bounds: number.bounds.or_zero() }
    }

    /// A `secret` of the top frame, on every real row of another.
    pub fn spread(&mut self, frame: FrameId, secret: &Int) -> Int {
        self.carried(frame, secret, |shape, wire| shape.product(wire, shape.live(frame)))
    }
}

impl Lowering<'_> {
    /// Each row's place by `ORDER BY`. Hidden text has the place that the verifier gives it among the
    /// `rows` of the answer, which the view must then have.
    pub fn place(&mut self, view: ViewId, ending: &Ending, rows: &[Vec<Value>]) -> Place {
        let (frame, mut place) = (self.views[view].frame, Place::new());
        for (index, key) in ending.order.iter().enumerate() {
            if key.ascending.is_empty() {
                let ranks = ending.places(index, rows).expect("hidden text is printed");
                let ranks = Vec::from_iter(ranks.into_iter().map(BigInt::from));
                place.push([
                    self.shape.int_public(frame, &ranks),
                    self.shape.int_constant(frame, &1.into()),
                ]);
            }
            for fraction in &key.ascending {
                place.push(fraction.map(|wire| {
                    let number = self.int(view, wire);
                    self.shape.compact(&number)
                }));
            }
        }
        place
    }
}

/// Advice that the server sets to `number` on the row before, or on the first row to itself.
/// **Nothing is required of it.**
pub(super) fn previous(shape: &mut Shape, number: &Int) -> Int {
    shape.carried(number.frame, number, |shape, wire| {
        let advice = shape.advice(number.frame, 0, 1, move |witness, rows| {
            let mut earlier = witness.values(wire, 0..usize::from(rows.contains(&0)));
            earlier.extend(
                witness.values(wire, rows.start.saturating_sub(1)..rows.end.saturating_sub(1)),
            );
            vec![Held::Wide(earlier)]
        });
        advice.start
    })
}

/// The limbs of a place.
pub(super) fn limbs(place: &Place) -> impl Iterator<Item = Wire> {
    place.iter().flatten().flat_map(|number| &number.limbs).map(|limb| limb.0)
}

/// Requires that the rows of a public frame are in the order of their `place`.
pub(crate) fn require_sorted(shape: &mut Shape, frame: FrameId, place: &Place) {
    let size = shape.frames[frame].size as u64;
    let before: Place =
        place.iter().map(|it| it.each_ref().map(|number| previous(shape, number))).collect();

    // Row `i` hands its place on under the number `i + 1`.
    let mut side = |without: u64, shift: u64, place: &Place| {
        let on =
            shape.public(frame, (0..size).map(|row| u64::from(row != without).into()).collect());
        let number = shape.public(frame, (0..size).map(|row| (row + shift).into()).collect());
        Side { on, key: [number].into_iter().chain(limbs(place)).collect(), terms: vec![] }
    };
    let (handing, taking) = (side(size - 1, 1, place), side(0, 0, &before));
    shape.require_match("a row has the place of the one before", &handing, &taking);
    shape.require_ordered("the rows are in order", taking.on, &before, place);
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::{
        argument::{knowledge::Knowledge, shape::Rows},
        tests::{
            forge::{Lie, NONE, broken, inputs, lie},
            sql::Story,
        },
    };

    /// Rows whose places are `top/bottom` and then `tie`.
    fn rows(parts: [&'static [u64]; 3], lies: &[Lie]) -> Vec<&'static str> {
        let mut shape = Shape::new();
        let frame = shape.frame(Rows::Public, parts[0].len());
        let [top, bottom, tie] = parts.map(|part| inputs(&mut shape, frame, part));
        let place = vec![[top, bottom], [tie, shape.int_constant(frame, &1.into())]];
        require_sorted(&mut shape, frame, &place);
        broken(shape.finish(), &Knowledge::default(), lies)
    }

    #[test]
    fn rows_ascend_by_the_first_fraction_that_differs() {
        assert_eq!(rows([&[5, 1, 2, 3], &[20, 2, 4, 6], &[9, 0, 1, 1]], &[]), NONE);
        assert_eq!(rows([&[1, 2], &[2, 5], &[0, 9]], &[]), ["the rows are in order"]);
        assert_eq!(rows([&[1, 2], &[2, 4], &[1, 0]], &[]), ["the rows are in order"]);
        let forgotten = [lie(3, 0).on_row(1)];
        assert_eq!(
            rows([&[1, 2], &[2, 5], &[0, 9]], &forgotten),
            ["a row has the place of the one before"]
        );
    }

    #[test]
    fn a_place_may_have_limbs_that_are_constants() {
        let sql = "SELECT name FROM t GROUP BY 1 ORDER BY (count(*) + 1e100) * (count(*) + 3e100) - 3e200";
        assert_eq!(Story::of(sql).broken(&[]), NONE);
    }

    #[test]
    fn an_answer_cannot_be_reordered_against_a_key_that_it_does_not_print() {
        let mut story =
            Story::of("SELECT name FROM t GROUP BY name HAVING count(*) > 1 ORDER BY avg(pay)");
        assert_eq!(story.broken(&[]), NONE);
        story.rows.swap(1, 2);
        story.cut().shown.swap(1, 2);
        assert_eq!(story.broken(&[]), ["the rows are in order"]);
    }
}
