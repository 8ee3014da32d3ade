//! A condition as the list of conditions that must all hold, and the equalities among them.

use crate::{
    Comparison,
    relation::{Expr, Items, Op},
};

/// A conjunct that makes an expression of one side equal to one of the other.
#[derive(Clone)]
pub(super) struct Equality {
    /// Its place among the conjuncts.
    pub index: usize,
    pub left: Expr,
    pub right: Expr,
}

/// What every branch of an `OR` asks for is taken out of it: `(k AND a) OR (k AND b)` joins on `k`.
pub(super) fn conjuncts(condition: Option<&Expr>) -> Vec<Expr> {
    match condition {
        None => vec![],
        Some(Expr::Apply(Op::All, parts)) => {
            parts.iter().flat_map(|it| conjuncts(Some(it))).collect()
        }
        Some(any @ Expr::Apply(Op::Any, branches)) if !branches.is_empty() => {
            let branches: Vec<_> = branches.iter().map(|it| conjuncts(Some(it))).collect();
            let mut shared = branches[0].clone();
            shared.retain(|it| branches.iter().all(|branch| branch.contains(it)));
            if shared.is_empty() {
                return vec![any.clone()];
            }
            let rest = |branch: Vec<Expr>| {
                Op::All.of(branch.into_iter().filter(|it| !shared.contains(it)))
            };
            let rest = Op::Any.of(branches.into_iter().map(rest));
            shared.into_iter().chain([rest]).collect()
        }
        Some(other) => vec![other.clone()],
    }
}

/// Those between an expression of the `left` items and one of the `right` items.
pub(super) fn equalities(conjuncts: &[Expr], left: Items, right: Items) -> Vec<Equality> {
    let equality = |(index, conjunct): (usize, &Expr)| {
        let Expr::Apply(Op::Compare(Comparison::Equal), sides) = conjunct else { return None };
        let side = |of: Items| sides.iter().find(|it| it.items() != 0 && it.items() & !of == 0);
        Some(Equality { index, left: side(left)?.clone(), right: side(right)?.clone() })
    };
    conjuncts.iter().enumerate().filter_map(equality).collect()
}

/// Just enough of the `equalities` to fix one of the right side's `keys`, if they do.
pub(super) fn covering(keys: &[Vec<Expr>], equalities: &[Equality]) -> Option<Vec<Equality>> {
    let fixing = |column: &Expr| equalities.iter().find(|it| it.right == *column).cloned();
    keys.iter().find_map(|key| key.iter().map(fixing).collect())
}

pub(super) fn remove(conjuncts: &mut Vec<Expr>, used: &[Equality]) {
    let mut indices = 0..;
    conjuncts
        .retain(|_| indices.next().is_some_and(|index| used.iter().all(|it| it.index != index)));
}
