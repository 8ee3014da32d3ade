//! That a frame has each pair of a join once, and no other.
//!
//! Lookups and the plan's faults show that each row is such a pair. The rows are distinct, and as
//! many as the left rows have matches.

use hs_query::plan::Pairs;

use super::distinct::require_distinct;
use crate::argument::lowering::{Lowering, ViewId};

const MATCHED: &str = "a pair has two rows with one key";
const COUNTED: &str = "no pair is left out";

pub(crate) fn require_pairs(lowering: &mut Lowering<'_>, view: ViewId, pairs: &Pairs) {
    for fault in lowering.columns(view, pairs.faults.iter().copied()) {
        lowering.shape.require_zero(MATCHED, fault);
    }
    if pairs.limited.is_some() {
        lowering.shape.require_within_size(lowering.views[view].frame);
    }
    let place = lowering.int(view, pairs.place);
    require_distinct(&mut lowering.shape, &[place]);

    let (expected, live) = (lowering.real(pairs.sides[0].frame, pairs.count), lowering.live(view));
    let listed = lowering.shape.negated(live);
    lowering.shape.require_sum(COUNTED, [expected, listed]);
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::plan::{Quantity, Rows};

    use super::*;
    use crate::tests::{forge::NONE, sql::Story};

    /// The pairs are 0–0, 0–1, 1–0, 1–1, 2–2, 3–3 and 4–4, of which one ascends.
    fn story() -> (Story, usize) {
        let story = Story::joined(
            "SELECT count(*) FROM sales a JOIN sales b ON a.seller = b.seller AND a.amount < b.amount",
        );
        let frame =
            story.solution.plan.frames.iter().position(|it| matches!(it.rows, Rows::Pairs(_)));
        (story, frame.unwrap())
    }

    fn listing(rows: &[usize], count: i64) -> Vec<&'static str> {
        let (mut story, frame) = story();
        story.relist(frame, rows);
        story.claim_sums(count);
        story.broken(&[])
    }

    #[test]
    fn a_pair_cannot_be_dropped_or_repeated() {
        assert_eq!(listing(&[0, 1, 2, 3, 4, 5, 6], 1), NONE);
        assert_eq!(listing(&[0, 2, 3, 4, 5, 6], 0), [COUNTED]);
        assert_eq!(listing(&[0, 1, 1, 3, 4, 5, 6], 2), ["a row names a smaller key"]);
    }

    #[test]
    fn a_pair_cannot_have_rows_with_different_keys() {
        let (mut story, frame) = story();
        let Rows::Pairs(pairs) = &story.solution.plan.frames[frame].rows else { unreachable!() };
        // The pair 1–1 becomes 1–2, with all that it looks up on the right.
        let is_right = |it: &Quantity| {
            *it == Quantity::Key(2)
                || matches!(it, Quantity::Pulled(link, _) if *link == pairs.links[1])
        };
        for wire in story.inputs(frame, is_right) {
            let of_row_2 = story.solution.frames[frame].inputs[&wire].get(4);
            story.set(frame, wire, 3, of_row_2);
        }
        story.solution.found[pairs.links[1]].as_mut().unwrap()[3] = 2;
        assert_eq!(story.broken(&[]), [MATCHED]);
    }
}
