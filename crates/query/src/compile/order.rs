//! The order of a block's joins. It follows from the statement and the schemas alone.
//!
//! Until one part is left, the first of these that applies is done.
//!
//! 1. The smallest part that is joined on a unique key is *gathered* by the other side.
//! 2. The largest part that hangs on one other, and is only summed, is *folded* into it.
//! 3. The two parts with the fewest pairs are *paired*.

use super::{
    conjuncts::{Equality, covering, equalities, remove},
    pairs::room,
    part::{Way, is_within},
};
use crate::relation::{Expr, Items, Op, items_of};

/// What the order knows of a part.
#[derive(Clone)]
pub(super) struct Node {
    pub items: Items,
    pub keys: Vec<Vec<Expr>>,
    /// Products of sizes choose the order, which must not depend on the width of `usize`.
    pub size: u64,
    /// The conjuncts of its `LEFT JOIN`, until it is joined.
    pub left_on: Option<Vec<Expr>>,
}

/// What a block that only aggregates reads of the joined rows.
pub(super) struct Needs<'a> {
    /// The items that must be on the rows that are grouped.
    pub together: Items,
    /// The expressions that are summed.
    pub summed: Vec<&'a Expr>,
}

/// Joins the part with the `child` items to the one that has the `parent` items.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub way: Way,
    pub parent: Items,
    pub child: Items,
}

struct Order<'a> {
    nodes: Vec<Node>,
    /// For each node, the items that are folded into it.
    folded: Vec<Items>,
    conjuncts: Vec<Expr>,
    needs: Option<&'a Needs<'a>>,
    /// An item that is never gathered or folded.
    root: Items,
    /// The items that have been gathered, and those that may not be.
    gathered: Items,
    barred: Items,
}

/// The steps, with the folds last. With no `needs`, nothing is folded.
pub(super) fn steps(
    nodes: &[Node],
    conjuncts: &[Expr],
    needs: Option<&Needs<'_>>,
    root: Items,
) -> Vec<Step> {
    let mut barred = 0;
    loop {
        let (nodes, conjuncts, folded) = (nodes.to_vec(), conjuncts.to_vec(), vec![0; nodes.len()]);
        match (Order { nodes, folded, conjuncts, needs, root, gathered: 0, barred }).run() {
            Ok(steps) => return steps,
            Err(more) => barred |= more,
        }
    }
}

impl Order<'_> {
    /// Fails with gathered items whose columns a large pairing needs. It needs them unfiltered.
    fn run(mut self) -> Result<Vec<Step>, Items> {
        let mut steps = Vec::new();
        while self.nodes.len() > 1 {
            let (way, parent, child, used) =
                self.gather().or_else(|| self.fold()).unwrap_or_else(|| self.pair());
            let (size, other) = (self.nodes[parent].size, self.nodes[child].clone());
            steps.push(Step { way, parent: self.nodes[parent].items, child: other.items });
            match way {
                Way::Gathered => self.gathered |= other.items,
                Way::Folded => self.folded[parent] |= other.items,
                Way::Paired => {
                    let all = size.saturating_mul(other.size);
                    let room = room(size.saturating_add(other.size));
                    let read = items_of(used.iter().flat_map(|it| [&it.left, &it.right]));
                    if all > room && read & self.gathered != 0 {
                        return Err(read & self.gathered);
                    }
                    (self.nodes[parent].size, self.nodes[parent].keys) = (all.min(room), vec![]);
                }
            }
            self.nodes[parent].items |= if way == Way::Folded { 0 } else { other.items };
            self.folded[parent] |= self.folded[child];
            if other.left_on.is_none() {
                remove(&mut self.conjuncts, &used);
            }
            self.nodes.remove(child);
            self.folded.remove(child);
        }
        steps.sort_by_key(|step| step.way == Way::Folded);
        Ok(steps)
    }

    /// Each parent and child that could be joined now, with the equalities between them.
    fn edges(&self) -> impl Iterator<Item = (usize, usize, Vec<Equality>)> {
        let indices = 0..self.nodes.len();
        let pairs = indices
            .clone()
            .flat_map(move |parent| indices.clone().map(move |child| (parent, child)));
        pairs.filter_map(|(parent, child)| {
            let (one, other) = (&self.nodes[parent], &self.nodes[child]);
            let rest = self.nodes.iter().fold(0, |all, node| all | node.items)
                & !(one.items | other.items);
            let is_ready = other.left_on.iter().all(|on| items_of(on) & rest == 0);
            let conjuncts = other.left_on.as_ref().unwrap_or(&self.conjuncts);
            (parent != child && one.left_on.is_none() && is_ready)
                .then(|| (parent, child, equalities(conjuncts, one.items, other.items)))
        })
    }

    fn gather(&self) -> Option<(Way, usize, usize, Vec<Equality>)> {
        let edges =
            self.edges().filter(|edge| self.nodes[edge.1].items & (self.root | self.barred) == 0);
        let gathers = edges.filter_map(|(parent, child, equalities)| {
            Some((Way::Gathered, parent, child, covering(&self.nodes[child].keys, &equalities)?))
        });
        gathers.min_by_key(|it| (self.nodes[it.2].size, self.nodes[it.1].size))
    }

    fn fold(&self) -> Option<(Way, usize, usize, Vec<Equality>)> {
        let needs = self.needs?;
        let is_foldable = |(parent, child, used): &(usize, usize, Vec<Equality>)| {
            let (node, own) = (&self.nodes[*child], self.nodes[*parent].items);
            let (items, is_outer) = (node.items | self.folded[*child], node.left_on.is_some());
            let mut rest = node.left_on.as_ref().unwrap_or(&self.conjuncts).clone();
            remove(&mut rest, used);
            let mut others =
                self.nodes.iter().filter(|it| it.items != node.items).flat_map(|it| &it.left_on);
            let is_one_sided = |it: &Expr| it.items() & !node.items == 0 || it.items() & !own == 0;
            let conditions = if is_outer { &self.conjuncts } else { &rest };
            items & (needs.together | self.root) == 0
                && (!is_outer || rest.iter().all(is_one_sided))
                && others.all(|on| items_of(on) & items == 0)
                && conditions
                    .iter()
                    .chain(needs.summed.iter().copied())
                    .all(|it| separates(it, items, is_outer))
        };
        let (parent, child, used) =
            self.edges().filter(is_foldable).max_by_key(|it| self.nodes[it.1].size)?;
        Some((Way::Folded, parent, child, used))
    }

    fn pair(&self) -> (Way, usize, usize, Vec<Equality>) {
        let cost = |(parent, child, used): &(usize, usize, Vec<Equality>)| {
            (used.is_empty(), self.nodes[*parent].size.saturating_mul(self.nodes[*child].size))
        };
        let (parent, child, used) =
            self.edges().min_by_key(cost).expect("a left join follows what it reads");
        (Way::Paired, parent, child, used)
    }
}

/// Whether `expr` is a polynomial in values that read only `items`, and values that read none of them.
fn separates(expr: &Expr, items: Items, may_lack: bool) -> bool {
    let read = expr.items();
    match expr {
        _ if read & items == 0 || is_within(expr, read, items, may_lack) => true,
        Expr::Apply(
            Op::Sum | Op::Product | Op::Case | Op::IsNull | Op::Not | Op::All | Op::Any,
            operands,
        ) => operands.iter().all(|operand| separates(operand, items, may_lack)),
        _ => false,
    }
}
