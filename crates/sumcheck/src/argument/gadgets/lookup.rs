//! That each row has the numbers of the row with its key in another frame.
//!
//! Those numbers are advice. With the key they make a tuple, and the other frame says as advice how
//! often each of its own tuples is taken. A match of the two shows that every tuple is a real row's.
//! There is one such row, as keys are distinct there.

use hs_query::plan::{ONE, Quantity};

use super::matching::Side;
use crate::argument::{lowering::Lowering, shape::Challenge};

pub(crate) const FOUND: &str = "a row finds a real row with its key";
pub(crate) const OFF: &str = "a row that does not look finds nothing";

/// For a link that has a key.
pub(crate) fn require_lookup(lowering: &mut Lowering<'_>, index: usize) {
    let link = &lowering.plan.links[index];
    let (from, to) = (link.from.frame, link.to);
    let pulled = lowering.source(from).inputs().filter_map(|(wire, input)| match *input {
        Quantity::Pulled(link, theirs) if link == index => Some((wire, theirs)),
        _ => None,
    });
    let (own, theirs): (Vec<_>, Vec<_>) = pulled.unzip();

    let (mut looking, own) = (lowering.side(&link.from), lowering.columns(from, own));
    if link.from.on != ONE && !own.is_empty() {
        let shape = &mut lowering.shape;
        let found = shape.fold(lowering.views[from].frame, Challenge::Key, &own);
        let if_on = shape.product(looking.on, found);
        let stray = shape.sub(found, if_on);
        shape.require_zero(OFF, stray);
    }
    looking.key.extend(own);

    let (live, visits) = (lowering.live(to), lowering.visits(index));
    let key = lowering.columns(to, link.by.iter().copied().chain(theirs));
    let found = Side { on: lowering.shape.product(live, visits), key, terms: vec![] };
    lowering.shape.require_match(FOUND, &looking, &found);
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::plan::Quantity;

    use super::{FOUND, OFF};
    use crate::{
        argument::gadgets::tally::TALLY,
        tests::{
            forge::NONE,
            sql::{Story, number},
        },
    };

    /// The first two sales are Ann's, whose rate is 2, and the others add up to 67.
    const GATHERED: &str = "SELECT sum(amount * rate) FROM sales JOIN rates ON seller = id";

    /// Says that the first sale finds `count` rows, with this `rate`.
    fn first_sale_finds(sql: &str, count: i64, rate: i64, total: i64) -> Story {
        let mut story = Story::joined(sql);
        for (wire, value) in
            story.inputs(0, |it| matches!(it, Quantity::Pulled(..))).into_iter().zip([count, rate])
        {
            story.set(0, wire, 0, value);
        }
        story.claim_sums(total);
        story
    }

    #[test]
    fn a_joined_row_cannot_be_dropped_repeated_or_rematched() {
        assert_eq!(first_sale_finds(GATHERED, 1, 2, 127).broken(&[]), NONE);
        for (count, rate, total) in [(0, 0, 107), (2, 2, 147), (1, 3, 137)] {
            let story = first_sale_finds(GATHERED, count, rate, total);
            assert_eq!(story.rows[0][0], number(total));
            assert_eq!(story.broken(&[]), [FOUND], "{count} rows at {rate}");
        }
    }

    #[test]
    fn a_key_cannot_be_called_absent_from_the_other_table() {
        let mut story = first_sale_finds(GATHERED, 0, 0, 67);
        let link = story.solution.plan.links.iter().position(|link| link.is_used).unwrap();
        let (keys, row) =
            (story.solution.plan.links[link].to, story.solution.found[link].as_ref().unwrap()[0]);
        for wire in story.inputs(keys, |it| matches!(it, Quantity::Sum(_))) {
            story.set(keys, wire, row as usize, 0);
        }
        for wire in story.inputs(0, |it| matches!(it, Quantity::Pulled(..))) {
            story.set(0, wire, 1, 0);
        }
        story.claim_sums(67);
        assert_eq!(story.broken(&[]), [TALLY]);
    }

    #[test]
    fn a_null_key_matches_nothing() {
        let mut story = Story::joined(GATHERED);
        for wire in story.inputs(0, |it| matches!(it, Quantity::Pulled(..))) {
            story.set(0, wire, 5, 1);
        }
        story.claim_sums(127 + 50);
        assert_eq!(story.broken(&[]), [OFF]);
    }
}
