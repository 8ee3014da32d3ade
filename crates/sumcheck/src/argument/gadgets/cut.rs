//! Which rows of a frame the answer shows, with no trace of the others.
//!
//! Each row that `WHERE` or `HAVING` keeps is *before* the answer, *shown* in it, or *after* it. As
//! many are before as `OFFSET` says, and none of them comes later than the answer's first row. There
//! are rows after it only if it is as long as `LIMIT` allows, and none comes earlier than its last.

use hs_core::BigInt;
use hs_curve::{Scalar, traits::*};
use hs_query::{Value, plan::Fate};

use super::{
    matching::Side,
    order::{Place, limbs},
};
use crate::argument::{
    lowering::{Lowering, ViewId},
    shape::{Challenge, FrameId, Shape, TOP, Wire},
};

pub(crate) const FATE: &str = "a row has a fate just if it is kept";

/// Requires that the rows `shown` are those that a statement's clauses leave of its frame. `rows`
/// is the answer.
pub(crate) fn require_cut(
    lowering: &mut Lowering<'_>,
    statement: usize,
    shown: ViewId,
    rows: &[Vec<Value>],
) {
    let ending = &lowering.plan.endings[statement];
    let (all, count) = (ending.frame, rows.len());
    let (frame, kept) = (lowering.views[all].frame, lowering.real(all, ending.on));
    let shape = &mut lowering.shape;
    let mut flag = |fate: Fate, may_occur: bool| {
        may_occur.then(|| {
            shape.bit(frame, move |witness, rows| {
                let fates = &witness.knowledge.solution().cuts[statement].fates;
                fates[rows].iter().map(|it| *it == fate).collect()
            })
        })
    };
    let before = flag(Fate::Before, ending.offset > 0);
    let after = flag(Fate::After, ending.limit == Some(count as u64));
    let in_answer = flag(Fate::Shown, before.or(after).is_some());
    if in_answer.is_some() {
        let fates = [in_answer, before, after].into_iter().flatten();
        let unaccounted = shape
            .linear(frame, fates.map(|fate| (-Scalar::ONE, fate)).chain([(Scalar::ONE, kept)]));
        shape.require_zero(FATE, unaccounted);
    }

    // The answer's rows have copies of all that decides their outputs and their order.
    let source = lowering.source(all);
    let mut copied = source.cone(ending.shown_wires(), |_| false);
    copied.retain(|&wire| {
        source
            .circuit()
            .input(wire)
            .is_some_and(|it| it.operands().is_empty() && !lowering.is_shared(it))
    });
    let [left, right] =
        [(all, in_answer.unwrap_or(kept)), (shown, lowering.live(shown))].map(|(view, on)| Side {
            on,
            key: lowering.columns(view, copied.iter().copied()),
            terms: vec![],
        });
    lowering.shape.require_match("the answer has the rows that are shown", &left, &right);

    if let Some(before) = before {
        require_skipped(&mut lowering.shape, statement, before, ending.offset, count > 0);
    }
    if count == 0 || ending.order.is_empty() || in_answer.is_none() {
        return;
    }
    let [own, of_answer] = [all, shown].map(|view| lowering.place(view, ending, rows));
    let shape = &mut lowering.shape;
    if let Some(before) = before {
        let first = place_of_row(shape, &of_answer, 0, frame);
        shape.require_ordered("no row that OFFSET skips comes later", before, &own, &first);
    }
    if let Some(after) = after {
        let last = place_of_row(shape, &of_answer, count - 1, frame);
        shape.require_ordered("no row that LIMIT cuts comes earlier", after, &last, &own);
    }
}

/// Requires that `offset` rows are `before` the answer, or at most so many if it has no rows.
fn require_skipped(shape: &mut Shape, statement: usize, before: Wire, offset: u64, has_rows: bool) {
    let offset = offset.min(shape.frames[shape.frame_of(before)].size as u64);
    let bits = if has_rows { 0 } else { BigInt::from(offset).bits() };
    let lacking = shape.natural(TOP, bits, move |witness, _| {
        vec![BigInt::from(offset) - witness.knowledge.solution().cuts[statement].skipped()]
    });
    let excess = shape.int_shift(&lacking, -BigInt::from(offset));
    let excess = shape.residue(&excess);
    shape.require_sum("OFFSET skips as many rows as it says", [before, excess]);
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

    secret.iter().map(|it| it.each_ref().map(|number| shape.spread(frame, number))).collect()
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::plan::Fate::{After, Before, Dropped};

    use super::TOP;
    use crate::tests::{
        forge::{NONE, lie},
        sql::{ANSWER, Story, number},
    };

    const FATE: [&str; 1] = [super::FATE];
    const SKIPS: [&str; 1] = ["OFFSET skips as many rows as it says"];
    const SHOWN: [&str; 1] = ["the answer has the rows that are shown"];

    /// `HAVING` drops Cy, and leaves Di, Bo, Ann and Ed in that order.
    fn story(cut: &str) -> Story {
        Story::of(&format!(
            "SELECT name, sum(pay) FROM t GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC {cut}"
        ))
    }

    #[test]
    fn having_can_neither_lose_a_group_nor_gain_one() {
        assert_eq!(story("").showing(&["Di", "Bo", "Ann", "Ed"], &[]).broken(&[]), NONE);
        let all = ["Di", "Bo", "Ann", "Cy", "Ed"];
        assert_eq!(story("").showing(&["Di", "Ann", "Ed"], &[]).broken(&[]), SHOWN);
        assert_eq!(story("").showing(&all, &[]).broken(&[]), SHOWN);
        assert_eq!(
            story("LIMIT 3").showing(&["Di", "Ann", "Ed"], &[("Bo", Dropped)]).broken(&[]),
            FATE
        );
        assert_eq!(story("LIMIT 5").showing(&all, &[]).broken(&[]), FATE);

        let mut whole = Story::of("SELECT sum(pay) FROM t HAVING count(*) > 1");
        whole.rows.clear();
        assert_eq!(whole.broken(&[]), FATE);
    }

    #[test]
    fn a_row_of_the_answer_has_the_sums_of_its_group() {
        let mut story = story("LIMIT 9");
        story.rows[3][1] = number(4);
        assert_eq!(story.broken(&[lie(story.hints(ANSWER)[1], 4).on_row(3)]), SHOWN);
    }

    #[test]
    fn a_group_cannot_be_shown_in_two_rows() {
        let mut story = Story::of("SELECT sum(pay) FROM t GROUP BY name HAVING sum(pay) = 120");
        story.rows = vec![vec![number(120)]; 2];
        story.cut().shown = vec![story.place("Bo"); 2];
        assert_eq!(story.broken(&[]), SHOWN);
    }

    #[test]
    fn limit_shows_the_first_groups_and_as_many_as_it_can() {
        assert_eq!(story("LIMIT 2").showing(&["Di", "Bo"], &[]).broken(&[]), NONE);
        assert_eq!(story("LIMIT 2").showing(&["Di"], &[("Bo", After)]).broken(&[]), SHOWN);
        let passed_over = story("LIMIT 2").showing(&["Di", "Ann"], &[("Bo", After)]);
        assert_eq!(passed_over.broken(&[]), ["no row that LIMIT cuts comes earlier"]);
        // The place descends, so it is minus the sum.
        let threshold = lie(*passed_over.hints(TOP).last().unwrap(), -121);
        assert_eq!(
            passed_over.broken(&[threshold]),
            ["a threshold is the place of a row of the answer"]
        );
    }

    #[test]
    fn offset_skips_the_first_groups_and_as_many_as_it_says() {
        let page = || story("LIMIT 2 OFFSET 1");
        assert_eq!(page().showing(&["Bo", "Ann"], &[]).broken(&[]), NONE);
        assert_eq!(page().showing(&["Di", "Bo"], &[("Ann", After)]).broken(&[]), SKIPS);
        assert_eq!(page().showing(&["Ann", "Ed"], &[("Bo", Before)]).broken(&[]), SKIPS);
        let last_skipped = page().showing(&["Di", "Bo"], &[("Ann", After), ("Ed", Before)]);
        assert_eq!(last_skipped.broken(&[]), ["no row that OFFSET skips comes later"]);

        assert_eq!([story("OFFSET 4").broken(&[]), story("OFFSET 7").broken(&[])], [NONE; 2]);
        assert_eq!(story("OFFSET 3").showing(&[], &[("Ed", Before)]).broken(&[]), SKIPS);
    }
}
