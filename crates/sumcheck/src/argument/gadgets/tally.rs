//! That each group has the sums and the order statistics of its rows, and that no group is missing,
//! split or invented.

use hs_core::BigInt;
use hs_query::{
    Bounds, Digits, Input, MISSING, Value,
    plan::{self, Groups, Quantity},
};

use super::{
    distinct::{may_wrap, require_distinct},
    matching::Side,
    rank::{Statistic, require_rank},
};
use crate::argument::{
    lowering::{Lowering, PlanWire, ViewId},
    shape::{Challenge, Gate, Shape, TOP, Wire},
};

const HAS_ROWS: &str = "a group has rows";
pub(crate) const TALLY: &str = "each group has the sums of its rows";

/// A public key of up to so many digits is matched by a product of signed forms, with no advice.
const MOST_KEY_DIGITS: usize = 4;

/// If the view has the rows of an `answer`, that prints every key, and they are distinct.
pub(crate) fn require_groups(
    lowering: &mut Lowering<'_>,
    view: ViewId,
    groups: &Groups,
    answer: Option<&[Vec<Value>]>,
) {
    let mut printed = None;
    if let Some((statement, rows)) = lowering.views[view].shown.zip(answer) {
        let ending = &lowering.plan.endings[statement];
        let parts = ending.printed_key.iter().flatten();
        let key: Vec<Vec<_>> = parts
            .map(|&part| rows.iter().map(|row| ending.key_part(part, row)).collect())
            .collect();
        groups
            .key
            .iter()
            .zip(&key)
            .for_each(|(&wire, values)| lowering.publish(view, wire, values));
        printed = Some(key);
    }

    let (mut sums, mut ranks) = (vec![vec![]; groups.sources.len()], Vec::new());
    for (wire, input) in lowering.source(view).inputs() {
        match *input {
            Quantity::Sum(term) => sums[groups.terms[term].0].push((wire, groups.terms[term].1)),
            Quantity::Rank(rank) => {
                ranks.push(Statistic {
                    groups: view,
                    source: groups.sources[0].frame,
                    wire,
                    rank: &groups.ranks[rank],
                });
            }
            _ => {}
        }
    }
    if groups.is_sparse() {
        require_real_and_distinct(lowering, view, groups, sums[0][0].0, printed.is_some());
    }
    for (source, sums) in groups.sources.iter().zip(sums) {
        let ranks = std::mem::take(&mut ranks);
        if !sums.is_empty() || !ranks.is_empty() {
            require_tally(lowering, (view, groups), source, &sums, &ranks, printed.as_deref());
        }
    }
}

/// Sums of 0 are true of a key that no row has, so a group must have a `count`. Only one that is
/// there to be looked up need not.
fn require_real_and_distinct(
    lowering: &mut Lowering<'_>,
    view: ViewId,
    groups: &Groups,
    count: PlanWire,
    is_printed: bool,
) {
    let mut count = lowering.int(view, count);
    let key = Vec::from_iter(groups.key.iter().map(|&part| lowering.int(view, part)));
    if !is_printed && may_wrap(&key, lowering.source(view).size) {
        // Long keys are shown to be distinct only if they are real. So counts must not cancel:
        // invented keys could otherwise rise in a circle round the field, twice, with opposite counts.
        if let Some(link) = groups.visitor {
            let most = lowering.plan.frames[lowering.plan.links[link].from.frame].size;
            let visits = lowering.visits(link);
            let visits = lowering.shape.int(visits, Bounds::new(0, most));
            count = lowering.shape.int_sum(count.frame, &[(1.into(), &count), (1.into(), &visits)]);
        }
        let others = lowering.shape.int_shift(&count, -1);
        lowering.shape.require_natural(HAS_ROWS, &others, others.bounds.hi.bits());
    } else if groups.visitor.is_none() {
        let count = lowering.shape.residue(&count);
        lowering.shape.require_nonzero(HAS_ROWS, count);
    }
    if !is_printed {
        require_distinct(&mut lowering.shape, &key);
    }
}

/// Ties the `sums`, each with its term, and the `ranks` to one source.
fn require_tally(
    lowering: &mut Lowering<'_>,
    (view, groups): (ViewId, &Groups),
    source: &plan::Side,
    sums: &[(PlanWire, PlanWire)],
    ranks: &[Statistic<'_>],
    printed: Option<&[Vec<BigInt>]>,
) {
    let (frame, terms) = (lowering.views[view].frame, sums.iter().map(|it| it.1));
    let mut of_rows =
        Side { terms: lowering.columns(source.frame, terms.clone()), ..lowering.side(source) };
    let mut of_groups = Side {
        on: lowering.live(view),
        key: lowering.columns(view, groups.key.iter().copied()),
        terms: lowering.columns(view, sums.iter().map(|it| it.0)),
    };
    for &statistic in ranks {
        let counts = require_rank(lowering, statistic);
        of_rows.key.extend(counts.key.map(|key| key[0]));
        of_groups.key.extend(counts.key.map(|key| key[1]));
        of_rows.terms.extend(counts.of_rows);
        of_groups.terms.extend(counts.of_groups);
    }

    let by_digits =
        printed.filter(|_| ranks.is_empty()).and_then(|key| key_digits(lowering, source, key));
    let is_loose =
        lowering.is_loose(source.frame, terms.chain(ranks.iter().map(|it| it.rank.counted)));
    let shape = &mut lowering.shape;
    if let Some((forms, exponents)) = by_digits {
        for form in forms {
            let form = shape.push(shape.frame_of(of_rows.on), form);
            of_rows.on = shape.mul(of_rows.on, form);
        }
        of_groups.on = shape.push(frame, Gate::KeyPowers(exponents));
    } else if frame != TOP {
        // With the sums in the weight, a group that has no rows costs nothing to commit to.
        let sums = weighted(shape, &of_groups, true);
        return shape.require_match(
            TALLY,
            &of_rows,
            &Side { on: sums, terms: vec![], ..of_groups },
        );
    }
    let (left, right) = (weighted(shape, &of_rows, is_loose), weighted(shape, &of_groups, false));
    let right = shape.negated(right);
    shape.require_sum(TALLY, [left, right]);
}

/// The folded terms times `on`. If they are loose, not even `live` may be left out as a factor.
fn weighted(shape: &mut Shape, side: &Side, is_loose: bool) -> Wire {
    let terms = shape.fold(shape.frame_of(side.on), Challenge::Term, &side.terms);
    if is_loose { shape.product(side.on, terms) } else { shape.mul(side.on, terms) }
}

/// If the key is signed columns with few digits: a form for each digit, whose product on a row is
/// `β^e` for the number `e` that the digits spell in base 17, and the `e` of each `printed` key.
fn key_digits(
    lowering: &Lowering<'_>,
    source: &plan::Side,
    printed: &[Vec<BigInt>],
) -> Option<(Vec<Gate>, Vec<u64>)> {
    let (schema, circuit) =
        (lowering.plan.schemas.get(source.frame)?, lowering.source(source.frame).circuit());
    let mut parts = source.key.iter().map(|&wire| circuit.input(wire)).zip(printed);
    let (mut forms, mut exponents) = (Vec::new(), vec![0; printed[0].len()]);
    while let Some(first) = parts.next() {
        let (present, (value, numbers)) = match first {
            (Some(&Quantity::Signed(Input::Present(column))), flags) => {
                (Some((column, flags)), parts.next()?)
            }
            _ => (None, first),
        };
        let &Quantity::Signed(Input::Value(column)) = value? else { return None };
        let description = &schema.columns()[column];
        let digits = Digits::of(description);
        let has_own_nulls = present.map(|it| it.0) == description.nullable.then_some(column);
        if !description.steps
            || !has_own_nulls
            || forms.len() + digits.count() as usize > MOST_KEY_DIGITS
        {
            return None;
        }
        // A cell outside its column's range could have the digits of one inside.
        let cell = |row: usize| match present {
            Some((_, flags)) if flags[row] == 0.into() => Some(None),
            _ => {
                i64::try_from(&numbers[row]).ok().map(Some).filter(|&cell| description.admits(cell))
            }
        };
        let cells: Vec<_> = (0..numbers.len()).map(cell).collect::<Option<_>>()?;
        for position in 0..digits.count() {
            let place = (MISSING as u64 + 1).pow(forms.len() as u32);
            forms.push(Gate::KeyDigit { column, position, place });
            exponents
                .iter_mut()
                .zip(&cells)
                .for_each(|(sum, &cell)| *sum += place * digits.at(cell, position) as u64);
        }
    }
    Some((forms, exponents))
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_core::BigInt;
    use hs_query::{label_number, plan::Fate};

    use super::{HAS_ROWS, TALLY};
    use crate::tests::{
        forge::{NONE, lie},
        sql::{CROWD, HIDDEN, Story, label, number},
    };

    const HIDING: &str = "SELECT name, sum(pay) FROM t GROUP BY 1 HAVING count(*) > 2";

    #[test]
    fn a_group_cannot_be_left_out_or_given_other_sums() {
        // Matched by digits, matched by advice, and among hidden groups.
        for sql in [
            "SELECT pay, sum(pay) FROM t GROUP BY 1",
            "SELECT name, sum(pay) FROM t GROUP BY 1",
            HIDING,
        ] {
            let mut story = Story::of(sql);
            assert_eq!(story.broken(&[]), NONE);
            let first = story.cut().shown[0];
            story.set_sum(first, 1, 7);
            story.rows[0][1] = number(7);
            assert_eq!(story.broken(&[]), [TALLY], "{sql}");

            story.rows.remove(0);
            story.relist(
                1,
                &Vec::from_iter((0..story.solution.frames[1].rows).filter(|&it| it != first)),
            );
            assert_eq!(story.broken(&[]), [TALLY], "{sql}");
        }
        let mut whole = Story::of("SELECT sum(pay) FROM t");
        whole.set_sum(0, 0, 7);
        whole.rows[0][0] = number(7);
        assert_eq!(whole.broken(&[]), [TALLY]);
    }

    #[test]
    fn a_group_cannot_be_invented() {
        let mut story = Story::of("SELECT name, sum(pay) FROM t GROUP BY 1");
        story.relist(1, &[0, 1, 2, 3, 4, usize::MAX]);
        story.cut().shown.push(5);
        story.rows.push(vec![label("Zoe"), number(0)]);
        assert_eq!(story.broken(&[]), [HAS_ROWS]);

        // Among hidden groups with short keys, the group 0 sorts first.
        let mut story = Story::of("SELECT count(*) FROM (SELECT pay FROM t GROUP BY 1)");
        story.relist(
            1,
            &Vec::from_iter([usize::MAX].into_iter().chain(0..story.solution.frames[1].rows)),
        );
        story.claim_sums(11);
        assert_eq!(story.broken(&[]), [HAS_ROWS]);
    }

    #[test]
    fn invented_groups_cannot_cancel_each_other() {
        // So many rises of 2^248 pass the field's order.
        const CIRCLE: usize = 116;
        const REAL: usize = 5;
        let mut story =
            Story::on(&[&CROWD], "SELECT name, count(*) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 1");
        story.relist(1, &Vec::from_iter(0..REAL + 2 * CIRCLE));
        story.cut().fates.fill(Fate::After);
        let (key, wire) =
            (|step: usize| label_number("Zoe") + (BigInt::from(step) << 248), story.key());
        let steps = [1, -1].into_iter().flat_map(|sign| (0..CIRCLE).map(move |step| (sign, step)));
        for (row, (sign, step)) in (REAL..).zip(steps) {
            story.set_sum(row, 0, if step == 0 { 100 * sign } else { sign });
            story.set(1, wire, row, key(step));
        }
        story.cut().fates[REAL] = Fate::Shown;
        (story.cut().shown, story.rows) = (vec![REAL], vec![vec![label("Zoe"), number(100)]]);

        let (last, smaller) = (story.hints(HIDDEN)[5], story.hints(HIDDEN)[6]);
        let closed = [REAL, REAL + CIRCLE].map(|row| lie(smaller, key(CIRCLE - 1)).on_row(row));
        let lies = [&closed[..], &[lie(last, 0), lie(last, 1).on_row(REAL - 1)]].concat();
        assert_eq!(story.broken(&lies), [HAS_ROWS]);
    }

    #[test]
    fn a_group_cannot_be_split_so_that_having_drops_it() {
        let mut story = Story::of(HIDING);
        let ann = story.place("Ann");
        story.relist(1, &Vec::from_iter((0..=ann).chain(ann..5)));
        for (row, count, sum) in [(ann, 1, 10), (ann + 1, 2, 50)] {
            story.set_sum(row, 0, count);
            story.set_sum(row, 1, sum);
        }
        assert_eq!(story.showing(&["Di"], &[]).broken(&[]), ["a row names a smaller key"]);
    }
}
