//! Which groups the answer shows, with no trace of the others.
//!
//! Each group that `HAVING` keeps is *before* the answer, *shown* in it, or *after* it. As many
//! are before as `OFFSET` says, and none of them comes later than the answer's first row. There
//! are groups after it only if it is as long as `LIMIT` allows, and none comes earlier than its last.

use hs_core::BigInt;
use hs_curve::{Scalar, traits::*};
use hs_query::plan::Fate;

use super::{
    matching::Side,
    order::{Place, limbs},
};
use crate::argument::{
    lowering::Groups,
    shape::{Challenge, FrameId, Shape, TOP, Wire},
    witness::Witness,
};

/// Requires that the groups `shown` are those that the query's clauses leave of `all`.
pub(crate) fn require_cut(shape: &mut Shape, all: &mut Groups<'_>, shown: &mut Groups<'_>) {
    let (plan, frame, count) = (all.plan, all.frame, shape.frames[shown.frame].size);
    let mut flag = |fate: Fate, may_occur: bool| {
        let has_fate =
            move |witness: &Witness<'_>, row: usize| witness.knowledge.groups[row].1.fate == fate;
        may_occur.then(|| {
            shape.bit(frame, move |witness, rows| rows.map(|row| has_fate(witness, row)).collect())
        })
    };
    let in_answer = flag(Fate::Shown, true).expect("it may occur");
    let before = flag(Fate::Before, plan.offset > 0);
    let after = flag(Fate::After, plan.limit == Some(count as u64));

    let kept = all.bit(shape, plan.having);
    let fates = [Some(in_answer), before, after].into_iter().flatten();
    let unaccounted =
        shape.linear(frame, fates.map(|fate| (-Scalar::ONE, fate)).chain([(Scalar::ONE, kept)]));
    shape.require_zero("a group has a fate just if HAVING keeps it", unaccounted);

    // The term `live` counts groups, so that none is shown in two rows.
    let [left, right] =
        [(&*all, in_answer), (&*shown, shape.live(shown.frame))].map(|(groups, on)| {
            let terms = groups.sums.iter().chain(&groups.ranks).map(|number| shape.residue(number));
            let terms =
                terms.collect::<Vec<_>>().into_iter().chain([shape.live(groups.frame)]).collect();
            Side { on, key: groups.key(shape), terms }
        });
    shape.require_match("the answer has the groups that are shown", &left, &right);

    if let Some(before) = before {
        require_skipped(shape, before, plan.offset, count > 0);
    }
    if count == 0 || plan.order.is_empty() || before.or(after).is_none() {
        return;
    }
    let (own, of_answer) = (all.place(shape), shown.place(shape));
    if let Some(before) = before {
        let first = place_of_row(shape, &of_answer, 0, frame);
        shape.require_ordered("no group that OFFSET skips comes later", before, &own, &first);
    }
    if let Some(after) = after {
        let last = place_of_row(shape, &of_answer, count - 1, frame);
        shape.require_ordered("no group that LIMIT cuts comes earlier", after, &last, &own);
    }
}

/// Requires that `offset` groups are `before` the answer, or at most so many if it has no rows.
fn require_skipped(shape: &mut Shape, before: Wire, offset: u64, has_rows: bool) {
    let offset = offset.min(shape.frames[shape.frame_of(before)].size as u64);
    let bits = if has_rows { 0 } else { BigInt::from(offset).bits() };
    let lacking = shape.natural(TOP, bits, move |witness, _| {
        let skipped = witness.knowledge.groups.iter().filter(|group| group.1.fate == Fate::Before);
        vec![BigInt::from(offset) - skipped.count()]
    });
    let excess = shape.int_shift(&lacking, -BigInt::from(offset));
    let excess = shape.residue(&excess);
    shape.require_sum("OFFSET skips as many groups as it says", [before, excess]);
}

/// The place of one row of a public frame, on every row of `frame`.
fn place_of_row(shape: &mut Shape, place: &Place, row: usize, frame: FrameId) -> Place {
    let source = place[0][0].frame;
    let copy =
        |shape: &mut Shape, wire| shape.given(TOP, move |witness, _| witness.value(wire, row));
    let secret: Place = place
        .iter()
        .map(|it| it.each_ref().map(|number| shape.carried(TOP, number, copy)))
        .collect();

    let picked = (0..shape.frames[source].size).map(|it| u64::from(it == row).into()).collect();
    let picked = shape.public(source, picked);
    let original = shape.fold(source, Challenge::Term, &Vec::from_iter(limbs(place)));
    let copied = shape.fold(TOP, Challenge::Term, &Vec::from_iter(limbs(&secret)));
    let sides = [shape.product(picked, original), shape.negated(copied)];
    shape.require_sum("a threshold is the place of a row of the answer", sides);

    let spread = |shape: &mut Shape, wire| shape.product(wire, shape.live(frame));
    secret
        .iter()
        .map(|it| it.each_ref().map(|number| shape.carried(frame, number, spread)))
        .collect()
}
