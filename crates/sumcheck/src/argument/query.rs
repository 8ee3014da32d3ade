//! The shape of a query and its answer.
//!
//! | the answer | frames beside the table's |
//! |---|---|
//! | Has no `GROUP BY` | The one group is the top frame |
//! | Shows every group with its whole key | One, with a row for each row of the answer |
//! | Any other | That one, and one with a row for each group that the table could have |
//!
//! 1. The groups' keys, sums and order statistics are advice, which is matched with the table's rows.
//! 2. If some groups are hidden, they are shown to be distinct, and cut down to those of the answer.
//! 3. The answer's groups have its outputs, and are in its order.

use hs_curve::Scalar;
use hs_query::{
    Digits, Kind, MISSING, Value,
    plan::{ONE, Plan},
};

use super::{
    gadgets::{
        cut::require_cut, distinct::require_distinct, matching::Side, order::require_sorted,
        output::require_outputs, rank,
    },
    lowering::{Groups, TableRows},
    shape::{Challenge, Gate, Rows, Shape, TOP, Wire},
};

/// A public key of up to so many digits is matched by a product of signed forms, with no advice.
const MOST_KEY_DIGITS: usize = 4;

/// `answer` has passed `Query::rows`.
pub(crate) fn shape_of(plan: &Plan, answer: &[Vec<Value>]) -> Shape {
    let mut shape = Shape::new();
    let mut rows = TableRows::new(&mut shape, plan);
    if plan.keys().is_empty() {
        one_group(&mut shape, &mut rows, answer);
    } else {
        by_key(&mut shape, &mut rows, answer);
    }
    shape.finish()
}

fn one_group(shape: &mut Shape, rows: &mut TableRows<'_>, answer: &[Vec<Value>]) {
    let plan = rows.plan;
    let mut group = Groups::new(shape, plan, TOP, None);
    let (mut of_rows, mut of_group) = sides(shape, rows, &group);
    for index in 0..plan.ranks().len() {
        let counts = rank::against_one(shape, rows, index);
        of_rows.terms.extend(counts.terms);
        of_group.terms.extend(rank::require_rank(shape, &mut group, index, counts.cell));
    }
    require_weighted(shape, &of_rows, &of_group);

    if plan.offset == 0 && plan.limit != Some(0) {
        let (kept, shown) =
            (group.bit(shape, plan.having), shape.constant(TOP, Scalar::from(answer.len() as u64)));
        let difference = shape.sub(kept, shown);
        shape.require_zero("a group has a fate just if HAVING keeps it", difference);
    }
    if !answer.is_empty() {
        require_outputs(shape, &mut group, answer);
    }
}

fn by_key(shape: &mut Shape, rows: &mut TableRows<'_>, answer: &[Vec<Value>]) {
    let plan = rows.plan;
    let frame = shape.frame(Rows::Public, answer.len());
    let mut shown = Groups::new(shape, plan, frame, Some(answer));

    let is_cut = plan.having != ONE || plan.offset > 0 || plan.limit == Some(answer.len() as u64);
    if !is_cut && plan.printed_keys.iter().all(Option::is_some) {
        // The verifier has seen that the keys are distinct.
        require_tally(shape, rows, &mut shown, Some(answer));
    } else {
        let frame =
            shape.frame(Rows::Groups, if is_cut { plan.most_groups() } else { answer.len() });
        let mut all = Groups::new(shape, plan, frame, None);
        require_tally(shape, rows, &mut all, None);
        require_distinct(shape, &all.key_parts());
        shown.ranks =
            (0..plan.ranks().len()).map(|index| rank::given_cell(shape, &shown, index)).collect();
        require_cut(shape, &mut all, &mut shown);
    }

    if answer.is_empty() {
        return;
    }
    require_outputs(shape, &mut shown, answer);
    if !plan.prints_its_order() && answer.len() > 1 {
        let place = shown.place(shape);
        require_sorted(shape, frame, &place);
    }
}

/// The terms of the rows that count and the sums of the groups, as yet without keys.
fn sides(shape: &mut Shape, rows: &mut TableRows<'_>, groups: &Groups<'_>) -> (Side, Side) {
    let plan = rows.plan;
    let terms = plan.terms().iter().map(|term| rows.wire(shape, term.wire)).collect();
    let sums = groups.sums.iter().map(|sum| shape.residue(sum)).collect();
    let of_rows = Side { on: rows.wire(shape, plan.filter()), key: vec![], terms };
    (of_rows, Side { on: shape.live(groups.frame), key: vec![], terms: sums })
}

const HAS_ROWS: &str = "a group has rows";
const TALLY: &str = "each group has the sums of its rows";

/// Step 1, for groups with keys. If they are those of the `answer`, it prints every key.
fn require_tally(
    shape: &mut Shape,
    rows: &mut TableRows<'_>,
    groups: &mut Groups<'_>,
    answer: Option<&[Vec<Value>]>,
) {
    let plan = rows.plan;
    let (mut of_rows, mut of_groups) = sides(shape, rows, groups);
    // Sums of 0 are true of a key that no row has, so this stops an invented group.
    if answer.is_some() {
        shape.require_nonzero(HAS_ROWS, of_groups.terms[0]);
    } else {
        // Hidden keys are shown to be distinct only if they are real. So counts must not cancel:
        // invented keys could otherwise rise in a circle round the field, twice, with opposite counts.
        let others = shape.int_shift(&groups.sums[0], -1);
        shape.require_natural(HAS_ROWS, &others, others.bounds.hi.bits());
    }

    if let Some(answer) = answer.filter(|_| plan.ranks().is_empty())
        && let Some((forms, exponents)) = key_digits(plan, answer)
    {
        for form in forms {
            let form = shape.push(rows.frame, form);
            of_rows.on = shape.mul(of_rows.on, form);
        }
        of_groups.on = shape.push(groups.frame, Gate::KeyPowers(exponents));
        return require_weighted(shape, &of_rows, &of_groups);
    }

    (of_rows.key, of_groups.key) = (rows.key(shape), groups.key(shape));
    for index in 0..plan.ranks().len() {
        let (counts, cell) =
            (rank::against_own(shape, rows, index), rank::given_cell(shape, groups, index));
        let cell = shape.residue(&cell);
        of_rows.key.push(counts.cell);
        of_groups.key.push(cell);
        of_rows.terms.extend(counts.terms);
        of_groups.terms.extend(rank::require_rank(shape, groups, index, cell));
    }
    shape.require_match(TALLY, &of_rows, &of_groups);
}

/// If the key has few digits: a form for each, whose product on a row is `β^e` for the number `e`
/// that the digits spell in base 17, and the `e` of each row of the answer.
fn key_digits(plan: &Plan, answer: &[Vec<Value>]) -> Option<(Vec<Gate>, Vec<u64>)> {
    let (mut forms, mut exponents) = (Vec::new(), vec![0; answer.len()]);
    for (key, &column) in plan.keys().iter().enumerate() {
        let description = &plan.schema().columns()[column];
        let digits = Digits::of(description);
        if description.kind == Kind::Text || forms.len() + digits.count() as usize > MOST_KEY_DIGITS
        {
            return None;
        }
        let cell =
            |row: &Vec<Value>| plan.printed_key(key, row).and_then(|number| number.try_into().ok());
        let cells: Vec<Option<i64>> = answer.iter().map(cell).collect();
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

/// Requires that each term has the same sum on both sides, with `on` as the weight of a row.
fn require_weighted(shape: &mut Shape, left: &Side, right: &Side) {
    let [left, right]: [Wire; 2] = [left, right].map(|side| {
        let terms = shape.fold(shape.frame_of(side.on), Challenge::Term, &side.terms);
        shape.mul(side.on, terms)
    });
    let right = shape.negated(right);
    shape.require_sum(TALLY, [left, right]);
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_core::BigInt;
    use hs_query::{label_number, plan::Fate};

    use super::{HAS_ROWS, TALLY};
    use crate::tests::{
        forge::{NONE, lie},
        sql::{CROWD, GROUPS, Story, label, number},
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
            let first = story.knowledge.shown[0];
            story.knowledge.groups[first].1.sums[1] = 7.into();
            story.rows[0][1] = number(7);
            assert_eq!(story.broken(&[]), [TALLY], "{sql}");

            story.rows.remove(0);
            story.knowledge.groups.remove(first);
            story.knowledge.shown.remove(0);
            story.knowledge.shown.iter_mut().for_each(|it| *it -= usize::from(*it > first));
            assert_eq!(story.broken(&[]), [TALLY], "{sql}");
        }
        let mut whole = Story::of("SELECT sum(pay) FROM t");
        (whole.knowledge.groups[0].1.sums[0], whole.rows[0][0]) = (7.into(), number(7));
        assert_eq!(whole.broken(&[]), [TALLY]);
    }

    #[test]
    fn a_group_cannot_be_invented() {
        let mut story = Story::of("SELECT name, sum(pay) FROM t GROUP BY 1");
        let mut empty = story.group("Ed").clone();
        empty.sums.fill(0.into());
        story.knowledge.groups.push((vec![Some(label_number("Zoe"))], empty));
        story.knowledge.shown.push(5);
        story.rows.push(vec![label("Zoe"), number(0)]);
        assert_eq!(story.broken(&[]), [HAS_ROWS]);
    }

    #[test]
    fn invented_groups_cannot_cancel_each_other() {
        // So many rises of 2^248 pass the field's order.
        const CIRCLE: usize = 116;
        let mut story =
            Story::on(&CROWD, "SELECT name, count(*) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 1");
        let (mut group, real) = (story.group("Ann").clone(), story.knowledge.groups.len());
        story.knowledge.groups.iter_mut().for_each(|group| group.1.fate = Fate::After);
        let key = |step: usize| label_number("Zoe") + (BigInt::from(step) << 248);
        for (sign, step) in
            [1, -1].into_iter().flat_map(|sign| (0..CIRCLE).map(move |step| (sign, step)))
        {
            group.sums = vec![BigInt::from(if step == 0 { 100 * sign } else { sign })];
            group.fate = if (sign, step) == (1, 0) { Fate::Shown } else { Fate::After };
            story.knowledge.groups.push((vec![Some(key(step))], group.clone()));
        }
        (story.knowledge.shown, story.rows) = (vec![real], vec![vec![label("Zoe"), number(100)]]);

        let (last, smaller) = (story.hints(GROUPS)[6], story.hints(GROUPS)[7]);
        let closed = [real, real + CIRCLE].map(|row| lie(smaller, key(CIRCLE - 1)).on_row(row));
        let lies = [&closed[..], &[lie(last, 0), lie(last, 1).on_row(real - 1)]].concat();
        assert_eq!(story.broken(&lies), [HAS_ROWS]);
    }

    #[test]
    fn a_group_cannot_be_split_so_that_having_drops_it() {
        let mut story = Story::of(HIDING);
        let (place, ann) = (story.place("Ann"), story.group("Ann"));
        ann.sums = vec![1.into(), 10.into()];
        ann.fate = Fate::Dropped;
        let mut rest = story.knowledge.groups[place].clone();
        rest.1.sums = vec![2.into(), 50.into()];
        story.knowledge.groups.insert(place, rest);
        assert_eq!(story.showing(&["Di"], &[]).broken(&[]), ["a row names a smaller key"]);
    }
}
