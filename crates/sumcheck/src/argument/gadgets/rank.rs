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
use hs_query::{Digits, Input, plan::Rank};

use crate::argument::{
    lowering::{Lowering, PlanWire, ViewId},
    shape::{TOP, Wire},
};

/// An order statistic of some groups.
#[derive(Clone, Copy)]
pub(crate) struct Statistic<'a> {
    pub groups: ViewId,
    /// The rows that it takes.
    pub source: ViewId,
    /// Its input in the groups' circuit.
    pub wire: PlanWire,
    pub rank: &'a Rank,
}

/// What ties an order statistic to its rows.
pub(crate) struct Counts {
    /// `m` on each row and in each group, if those must be matched.
    pub key: Option<[Wire; 2]>,
    /// On each row, how often it counts if it is below `m`, and if it is not above.
    pub of_rows: [Wire; 2],
    /// Advice for the sums of those.
    pub of_groups: [Wire; 2],
}

/// Requires that `m` has its rank in each group that has values to take, and is 0 in any other.
pub(crate) fn require_rank(lowering: &mut Lowering<'_>, statistic: Statistic<'_>) -> Counts {
    let Statistic { groups, source, wire, rank } = statistic;
    let (cell, count) = (lowering.column(groups, wire), lowering.int(groups, rank.count));
    let empty = lowering.shape.is_zero(&count);
    let (defined, stray) = (lowering.shape.not(empty), lowering.shape.mul(empty, cell));
    lowering.shape.require_zero("an order statistic of nothing is 0", stray);

    let of = lowering.views[groups].of;
    let of_groups = [0, 1].map(|side| {
        lowering.given(groups, move |knowledge| {
            &knowledge.solution().frames[of].ranks[&wire].counts[side]
        })
    });
    let [by_count, by_before, offset] = rank.beyond.each_ref().map(|it| &it.0);
    let sides = [("few enough cells are less", 1, 0), ("enough cells are not greater", -1, -1)];
    for (before, (name, sign, shift)) in of_groups.into_iter().zip(sides) {
        let shape = &mut lowering.shape;
        let (before, one) = (shape.int(before, count.bounds.or_zero()), shape.int_of_bit(defined));
        // With no cells, both counts are 0 too, and so is this.
        let terms =
            [(by_count * sign, &count), (by_before * sign, &before), (offset * sign + shift, &one)];
        let room = shape.int_sum(count.frame, &terms);
        shape.require_natural(name, &room, room.bounds.hi.bits());
    }

    let (key, sides) = match (count.frame, rank.column) {
        (TOP, Some(column)) => {
            let (spelled, sides) = against_digits(lowering, statistic, column);
            let spelled = lowering.shape.mul(defined, spelled);
            let difference = lowering.shape.sub(cell, spelled);
            lowering.shape.require_zero("hidden digits spell their cell", difference);
            (None, sides)
        }
        (TOP, None) => {
            let told = lowering.shape.product(cell, lowering.live(source));
            (None, against_told(lowering, statistic, told))
        }
        _ => {
            let told = lowering
                .given(source, move |knowledge| &knowledge.solution().frames[of].ranks[&wire].told);
            (Some([told, cell]), against_told(lowering, statistic, told))
        }
    };
    let counted = lowering.column(source, rank.counted);
    Counts { key, of_rows: sides.map(|bit| lowering.shape.mul(counted, bit)), of_groups }
}

/// Compares each cell of a column with the `m` of the one group. Returns the `m` that it is compared
/// with, and the bits for a cell that is below and one that is not above.
fn against_digits(
    lowering: &mut Lowering<'_>,
    statistic: Statistic<'_>,
    index: usize,
) -> (Wire, [Wire; 2]) {
    let Statistic { groups, source, wire, .. } = statistic;
    let (column, frame) =
        (&lowering.plan.schemas[source].columns()[index], lowering.views[source].frame);
    let digits = Digits::of(column);
    let mut cell = vec![(signed(column.min), lowering.shape.live(TOP))];
    // Whether `x ≥ m` and whether `x > m`, going by the digits so far.
    let mut beyond: Option<[Wire; 2]> = None;

    for position in 0..digits.count() {
        let step =
            |least: u32| Input::Digit { column: index, position, set: 0xffff >> least << least };
        let steps: Vec<_> = (0..16).map(|least| lowering.signed(source, step(least))).collect();
        let shape = &mut lowering.shape;
        let is_digit = |digit: usize| {
            shape.bit(TOP, move |witness, _| {
                let cell = witness.knowledge.solution().frames[groups].inputs[&wire].get(0);
                vec![digits.at(Some(cell.try_into().unwrap_or(0)), position) == digit]
            })
        };
        let chosen: Vec<_> = (0..16).map(is_digit).collect();
        let count = shape.linear(TOP, chosen.iter().map(|&bit| (Scalar::ONE, bit)));
        let excess = shape.not(count);
        shape.require_zero("a hidden digit has one value", excess);
        cell.extend(
            (0..).zip(&chosen).map(|(digit, &bit)| (Scalar::from(digit << (4 * position)), bit)),
        );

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

    let sides = beyond.expect("a column with steps has a digit").map(|it| lowering.shape.not(it));
    (lowering.shape.linear(TOP, cell), sides)
}

/// The same bits, where each row is `told` its `m`.
fn against_told(lowering: &mut Lowering<'_>, statistic: Statistic<'_>, told: Wire) -> [Wire; 2] {
    let own = lowering.int(statistic.source, statistic.rank.value);
    let (shape, frame) = (&mut lowering.shape, own.frame);
    let told = shape.int(told, own.bounds.or_zero());
    let difference = shape.int_sub(&own, &told);
    let at_least = shape.not_negative(&difference);

    // A server that calls an equal cell unequal only lowers a count that must be high enough.
    let equal = shape.bit(frame, difference.hint(|it| it == BigInt::ZERO));
    let difference = shape.residue(&difference);
    let fault = shape.mul(equal, difference);
    shape.require_zero("a cell that is called equal is equal", fault);

    let less = shape.not(at_least);
    [less, shape.add(less, equal)]
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::plan::Vector;

    use super::*;
    use crate::tests::{
        forge::{NONE, lie},
        sql::{Story, TABLE, number},
    };

    const LESS: [&str; 1] = ["few enough cells are less"];
    const GREATER: [&str; 1] = ["enough cells are not greater"];
    const TALLY: [&str; 1] = ["each group has the sums of its rows"];

    /// Says that the middle of Ann's 10, 20 and 30 is `cell`, with these counts.
    fn middle(grouped: bool, cell: i64, below: i64, at_most: i64) -> Story {
        let clause = if grouped { "GROUP BY name" } else { "" };
        let mut story = Story::of(&format!(
            "SELECT quantile_disc(pay, 0.5) FROM t WHERE name = 'Ann' {clause}"
        ));
        let solved = &mut story.solution.frames[1];
        let (&wire, ranked) = solved.ranks.iter_mut().next().unwrap();
        ranked.counts = [below, at_most].map(|count| Vector::Short(vec![count]));
        ranked.told = Vector::Short(vec![cell; 3]);
        story.set(1, wire, 0, cell);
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
        let story = middle(false, 0x23, 1, 2);
        let bits = story.hints(TOP);
        let first = bits.len() - 32;
        let lies = [(3, 0), (4, 1), (15, 1), (16 + 2, 0), (16 + 1, 1)]
            .map(|(bit, it)| lie(bits[first + bit], it));
        assert_eq!(story.broken(&lies), ["a hidden digit has one value"]);
        assert_eq!(
            story.broken(&[&lies[..2], &lies[3..]].concat()),
            ["hidden digits spell their cell"]
        );
    }

    #[test]
    fn an_order_statistic_of_nothing_is_zero() {
        let mut story = Story::of("SELECT max(pay + 1) FROM t WHERE pay > 200");
        let wire = *story.solution.frames[1].ranks.keys().next().unwrap();
        story.set(1, wire, 0, 7);
        assert_eq!(story.broken(&[]), ["an order statistic of nothing is 0"]);
    }
}
