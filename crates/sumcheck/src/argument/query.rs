//! The shape of a query and its answer.
//!
//! Each frame of the plan that is used becomes one of the shape:
//!
//! | the plan's frame | the shape's |
//! |---|---|
//! | A table | Its signed rows |
//! | One group | The top frame |
//! | A public list, or groups with a row for every key | As many public rows |
//! | Groups that an answer shows all of, with their keys | That answer's rows |
//! | Any other groups, or pairs | Hidden rows |
//!
//! 1. Groups are tallied, pairs are shown to be those of their join, and links are looked up.
//! 2. Unless an answer is its whole frame, it gets a frame of its own, which is cut from that.
//! 3. The answer's rows have its outputs, and are in its order.

use hs_curve::Scalar;
use hs_query::{
    Value,
    plan::{self, Ending, Frame, ONE, Plan},
};

use super::{
    gadgets::{
        cut::{FATE, require_cut},
        lookup::require_lookup,
        order::require_sorted,
        output::require_outputs,
        pairs::require_pairs,
        tally::require_groups,
    },
    lowering::Lowering,
    shape::{Rows, Shape, TOP},
};

/// The rows of one statement's answer.
type Answered = Vec<Vec<Value>>;

/// `results` have passed `Query::results`.
pub(crate) fn shape_of(plan: &Plan, results: &[Answered]) -> Shape {
    let mut lowering = Lowering::new(plan);
    for (index, frame) in plan.frames.iter().enumerate() {
        add_view(&mut lowering, index, frame, results);
    }
    for (index, frame) in plan.used_frames() {
        match &frame.rows {
            plan::Rows::Groups(groups) => {
                let answer = lowering.views[index].shown.map(|statement| &results[statement][..]);
                require_groups(&mut lowering, index, groups, answer);
            }
            plan::Rows::Pairs(pairs) => require_pairs(&mut lowering, index, pairs),
            plan::Rows::Table | plan::Rows::Listed(_) => {}
        }
    }
    for (index, link) in plan.links.iter().enumerate() {
        if link.is_used && !link.by.is_empty() {
            require_lookup(&mut lowering, index);
        }
    }
    for (statement, rows) in results.iter().enumerate() {
        require_answer(&mut lowering, statement, rows);
    }
    lowering.shape.finish()
}

fn add_view(lowering: &mut Lowering<'_>, index: usize, frame: &Frame, results: &[Answered]) {
    let (plan, shape) = (lowering.plan, &mut lowering.shape);
    let is_whole = |(ending, rows): &(&Ending, &Answered)| {
        let is_cut =
            ending.on != ONE || ending.offset > 0 || ending.limit == Some(rows.len() as u64);
        ending.frame == index && !is_cut && plan.is_last(index)
    };
    let whole = plan.endings.iter().zip(results).position(|it| is_whole(&it));
    let (own, shown) = match (&frame.rows, whole) {
        _ if !frame.is_used() => (TOP, None),
        (plan::Rows::Table, _) => (shape.table(index, &plan.schemas[index]), None),
        (plan::Rows::Groups(groups), _) if groups.key.is_empty() => (TOP, None),
        (plan::Rows::Groups(groups), Some(statement)) if groups.is_sparse() => {
            let size = results[statement].len();
            match plan.endings[statement].printed_key {
                Some(_) => (shape.frame(Rows::Public, size), whole),
                None => (shape.frame(Rows::Hidden(index), size), None),
            }
        }
        (plan::Rows::Groups(groups), _) if groups.is_dense => {
            (shape.frame(Rows::Public, frame.size), None)
        }
        (plan::Rows::Listed(_), _) => (shape.frame(Rows::Public, frame.size), None),
        _ => (shape.frame(Rows::Hidden(index), frame.size), None),
    };
    lowering.view(index, own, shown);
}

/// Steps 2 and 3.
fn require_answer(lowering: &mut Lowering<'_>, statement: usize, rows: &[Vec<Value>]) {
    let ending = &lowering.plan.endings[statement];
    let mut view = ending.frame;
    if lowering.views[view].frame == TOP {
        if ending.offset == 0 && ending.limit != Some(0) {
            let (kept, shape) = (lowering.column(view, ending.on), &mut lowering.shape);
            let shown = shape.constant(TOP, Scalar::from(rows.len() as u64));
            let difference = shape.sub(kept, shown);
            shape.require_zero(FATE, difference);
        }
    } else if lowering.views[view].shown.is_none() {
        let frame = lowering.shape.frame(Rows::Public, rows.len());
        view = lowering.view(ending.frame, frame, Some(statement));
        require_cut(lowering, statement, view, rows);
    }

    if rows.is_empty() {
        return;
    }
    require_outputs(lowering, view, ending, rows);
    if !ending.prints_its_order() && rows.len() > 1 {
        let place = lowering.place(view, ending, rows);
        require_sorted(&mut lowering.shape, lowering.views[view].frame, &place);
    }
}
