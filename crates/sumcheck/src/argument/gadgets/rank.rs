//! Order statistics, whose values stay hidden.
//!
//! The cell `m` is the `k`-th smallest just if `count(x < m) < k ≤ count(x ≤ m)`. Both counts are
//! sums over the group's rows, so all that is needed is to compare each row with a hidden `m`.
//!
//! - With one group, the digits of `m` are secrets, and they weigh the signed steps of `x`. Nothing
//!   is committed for each row.
//! - With several, each row is told its group's `m` as advice, and proves the sign of `x − m`. One
//!   pass serves all groups.

use hs_core::BigInt;
use hs_curve::{Scalar, signed, traits::*};
use hs_query::{
    Bounds, Digits, Input,
    plan::{Plan, Rank, Ranked},
};

use super::Int;
use crate::argument::{
    knowledge::Listing,
    lowering::{Groups, TableRows},
    shape::{Shape, TOP, Wire},
    witness::Witness,
};

/// One order statistic in one frame.
pub(crate) struct Counts {
    /// `m`, which means nothing in a group that has no cells to take.
    pub cell: Wire,
    /// On a table, 1 where a cell that counts is below `m`, and where it is not above. For a
    /// group, their sums.
    pub terms: [Wire; 2],
}

fn bounds(plan: &Plan, rank: &Rank) -> Bounds {
    let column = &plan.schema().columns()[rank.column];
    Bounds::new(column.min, column.max).or_zero()
}

fn ranked(witness: &Witness<'_>, listing: Listing, row: usize, index: usize) -> Option<Ranked> {
    witness.knowledge.listed(listing, row)?.1.ranks[index]
}

/// Advice for the cell of order statistic `index` of each group.
pub(crate) fn given_cell(shape: &mut Shape, groups: &Groups<'_>, index: usize) -> Int {
    let listing = groups.listing;
    let cell = move |witness: &Witness<'_>, row| {
        signed(ranked(witness, listing, row, index).map_or(0, |it| it.cell))
    };
    let cell = shape.given(groups.frame, cell);
    shape.int(cell, bounds(groups.plan, &groups.plan.ranks()[index]))
}

/// Compares each row with the `m` of the one group, whose frame is [`TOP`].
pub(crate) fn against_one(shape: &mut Shape, rows: &mut TableRows<'_>, index: usize) -> Counts {
    let rank = &rows.plan.ranks()[index];
    let (column, frame) = (&rows.plan.schema().columns()[rank.column], rows.frame);
    let digits = Digits::of(column);
    let mut cell = vec![(signed(column.min), shape.live(TOP))];
    // Whether `x ≥ m` and whether `x > m`, going by the digits so far.
    let mut beyond: Option<[Wire; 2]> = None;

    for position in 0..digits.count() {
        let is_digit = |digit: usize| {
            let own = move |it: Ranked| digits.at(Some(it.cell), position);
            shape.bit(TOP, move |witness, _| {
                vec![ranked(witness, Listing::All, 0, index).map_or(0, own) == digit]
            })
        };
        let chosen: Vec<_> = (0..16).map(is_digit).collect();
        let count = shape.linear(TOP, chosen.iter().map(|&bit| (Scalar::ONE, bit)));
        let excess = shape.not(count);
        shape.require_zero("a hidden digit has one value", excess);
        cell.extend(
            (0..).zip(&chosen).map(|(digit, &bit)| (Scalar::from(digit << (4 * position)), bit)),
        );

        let step = |least: u32| Input::Digit {
            column: rank.column,
            position,
            set: 0xffff >> least << least,
        };
        let steps: Vec<_> = (0..16).map(|least| rows.signed(shape, step(least))).collect();
        let [at_least, above] = [0, 1].map(|shift| {
            let terms = chosen
                .iter()
                .zip(&steps[shift..])
                .map(|(&bit, &step)| (Scalar::ONE, shape.product(bit, step)));
            let terms: Vec<_> = terms.collect();
            shape.linear(frame, terms)
        });
        let equal = shape.sub(at_least, above);
        beyond = Some(beyond.map_or([at_least, above], |lower| {
            lower.map(|lower| {
                let decided_below = shape.mul(equal, lower);
                shape.add(above, decided_below)
            })
        }));
    }

    let (passing, counted) = (rows.wire(shape, rank.passing), rows.wire(shape, rank.counted));
    let terms = beyond.expect("a column with steps has a digit").map(|beyond| {
        let beyond = shape.mul(passing, beyond);
        shape.sub(counted, beyond)
    });
    Counts { cell: shape.linear(TOP, cell), terms }
}

/// Compares each row with advice for the `m` of its group. The caller makes that part of its key.
pub(crate) fn against_own(shape: &mut Shape, rows: &mut TableRows<'_>, index: usize) -> Counts {
    let (rank, keys, frame) = (&rows.plan.ranks()[index], rows.plan.keys().to_vec(), rows.frame);
    let cell = shape.given(frame, move |witness, row| {
        let key: Vec<_> =
            keys.iter().map(|&column| witness.knowledge.tables[0].cells(column).get(row)).collect();
        let ranked = witness.knowledge.group_of(&key).and_then(|group| group.ranks[index]);
        signed(ranked.map_or(0, |it| it.cell))
    });
    let own = rows.signed(shape, Input::Value(rank.column));
    let [own, told] = [own, cell].map(|wire| shape.int(wire, bounds(rows.plan, rank)));
    let difference = shape.int_sub(&own, &told);
    let at_least = shape.not_negative(&difference);

    // A server that calls an equal cell unequal only lowers a count that must be high enough.
    let equal = shape.bit(frame, difference.hint(|it| it == BigInt::ZERO));
    let difference = shape.residue(&difference);
    let fault = shape.mul(equal, difference);
    shape.require_zero("a cell that is called equal is equal", fault);

    let (counted, less) = (rows.wire(shape, rank.counted), shape.not(at_least));
    let at_most = shape.add(less, equal);
    Counts { cell, terms: [less, at_most].map(|bit| shape.mul(counted, bit)) }
}

/// Requires that `cell` has its rank in each group that has cells to take, and adds it to the
/// groups' ranks. Returns the advice for the two counts, which the caller ties to the rows.
pub(crate) fn require_rank(
    shape: &mut Shape,
    groups: &mut Groups<'_>,
    index: usize,
    cell: Wire,
) -> [Wire; 2] {
    let (plan, frame, listing) = (groups.plan, groups.frame, groups.listing);
    let (rank, rows) = (&plan.ranks()[index], plan.schema().rows());
    let counts = [|it: Ranked| it.below, |it: Ranked| it.at_most].map(|count| {
        shape.given(frame, move |witness, row| {
            (ranked(witness, listing, row, index).map_or(0, count) as u64).into()
        })
    });

    let count = groups.int(shape, rank.count);
    let empty = shape.is_zero(&count);
    let defined = shape.not(empty);
    let [by_count, by_before, offset] = rank.position.beyond();
    let sides = [("few enough cells are less", 1, 0), ("enough cells are not greater", -1, -1)];
    for (before, (name, sign, shift)) in counts.into_iter().zip(sides) {
        let (before, one) = (shape.int(before, Bounds::new(0, rows)), shape.int_of_bit(defined));
        // With no cells, both counts are 0 too, and so is this.
        let terms = [
            (&by_count * sign, &count),
            (&by_before * sign, &before),
            (&offset * sign + shift, &one),
        ];
        let room = shape.int_sum(frame, &terms);
        shape.require_natural(name, &room, room.bounds.hi.bits());
    }

    let cell = shape.mul(defined, cell);
    groups.ranks.push(shape.int(cell, bounds(plan, rank)));
    counts
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use super::*;
    use crate::tests::{
        forge::{NONE, lie},
        sql::{Story, TABLE, number},
    };

    const LESS: [&str; 1] = ["few enough cells are less"];
    const GREATER: [&str; 1] = ["enough cells are not greater"];
    const TALLY: [&str; 1] = ["each group has the sums of its rows"];

    /// Says that the middle of Ann's 10, 20 and 30 is `cell`, with these counts.
    fn middle(grouped: bool, cell: i64, below: usize, at_most: usize) -> Story {
        let clause = if grouped { "GROUP BY name" } else { "" };
        let mut story = Story::of(&format!(
            "SELECT quantile_disc(pay, 0.5) FROM t WHERE name = 'Ann' {clause}"
        ));
        story.knowledge.groups[0].1.ranks[0] = Some(Ranked { cell, below, at_most });
        story.rows[0][0] = number(cell);
        story
    }

    #[test]
    fn only_the_cell_of_that_rank_is_proved() {
        for grouped in [false, true] {
            assert_eq!(middle(grouped, 20, 1, 2).broken(&[]), NONE);
            assert_eq!(middle(grouped, 21, 2, 2).broken(&[]), LESS);
            assert_eq!(middle(grouped, 30, 2, 3).broken(&[]), LESS);
            assert_eq!(middle(grouped, 19, 1, 1).broken(&[]), GREATER);
            assert_eq!(middle(grouped, 19, 1, 2).broken(&[]), TALLY);
        }
    }

    #[test]
    fn a_row_is_compared_with_its_groups_cell_and_no_other() {
        // The first two hints test the name. Then come `m`, its sign, its digits and `equal`.
        let story = middle(true, 19, 1, 2);
        let hints = story.hints(TABLE);
        assert_eq!(story.broken(&[lie(hints[2], 20)]), TALLY);
        assert_eq!(
            story.broken(&[lie(hints[5], 1).on_row(1)]),
            ["a cell that is called equal is equal"]
        );
    }

    #[test]
    fn a_hidden_digit_is_one_digit() {
        // With the low digits 4 and 15 at once, the rows are compared with 0x14, and `m` is 0x23.
        let mut story = middle(false, 0x14, 1, 2);
        story.rows[0][0] = number(0x23);
        let lies = [lie(story.hints(TOP)[1 + 15], 1)];
        assert_eq!(story.broken(&lies), ["a hidden digit has one value"]);
    }
}
