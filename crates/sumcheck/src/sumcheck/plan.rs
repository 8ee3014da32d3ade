//! How each gate of a summand is best worked out.
//!
//! A gate whose value is known to fit 63 bits runs in machine integers. That holds for most gates
//! in the first round, before any challenge has mixed into the columns.
//!
//! Along the line, a gate of degree `k` is a polynomial that `k + 1` values fix. Its later values
//! take `k` additions each by finite differences, which is often less than running it. Its operands
//! are then not needed at those points either.

use hs_curve::{Scalar, Weight, traits::*};

use crate::circuit::{Circuit, Gate};

/// About how many additions of lanes cost as much as a product.
const PRODUCT_COST: usize = 6;

/// At how many of the first points a gate is run, and at how many its value is needed.
#[derive(Clone, Copy, Default)]
pub(super) struct Points {
    pub run: usize,
    pub needed: usize,
}

/// The bound of a column along a line, if it fits a machine integer: for `t` up to `d`,
/// `|(1 − t)·even + t·odd| ≤ (2d − 1)·bound`, and a step is at most `2·bound`.
pub(super) fn bound_on_line(bound: u64, points: usize) -> Option<u128> {
    fitting(u128::from(bound) * (2 * points as u128 - 1).max(2))
}

fn fitting(bound: u128) -> Option<u128> {
    (bound <= i64::MAX as u128).then_some(bound)
}

pub(super) fn machine_integer(scalar: Scalar) -> Option<i64> {
    let weight = Weight::from(scalar);
    let sign = if weight.is_negative() { -1 } else { 1 };
    (weight.bits() < 64).then(|| sign * weight.magnitude()[0] as i64)
}

/// The points of each gate, from the output's `points` back. `is_short` marks those that run in integers.
pub(super) fn schedule(circuit: &Circuit, is_short: &[bool], points: usize) -> Vec<Points> {
    let mut all = vec![Points::default(); circuit.gates().len()];
    all.last_mut().expect("a circuit has an output").needed = points;
    for (at, gate) in circuit.gates().iter().enumerate().rev() {
        let is_unit = |c: Scalar| c == Scalar::ONE || c == -Scalar::ONE;
        let (cost, operands) = match gate {
            Gate::Input(_) => (0, vec![]),
            Gate::Product(left, right) => (PRODUCT_COST, vec![*left, *right]),
            Gate::Linear(terms) => {
                let products = terms.iter().filter(|&&(c, at)| is_short[at] || !is_unit(c)).count();
                (terms.len() + PRODUCT_COST * products, terms.iter().map(|term| term.1).collect())
            }
        };
        let (degree, needed) = (circuit.degree_of(at), all[at].needed);
        let later = needed.saturating_sub(degree + 1);
        let pays = !is_short[at] && degree * (degree + 1) / 2 + degree * later < cost * later;
        let run = if pays { degree + 1 } else { needed };
        all[at].run = run;
        operands.into_iter().for_each(|operand| all[operand].needed = all[operand].needed.max(run));
    }
    all
}

/// Each gate's bound if it runs in integers, from those of the columns.
pub(super) fn short_bounds(circuit: &Circuit, columns: &[Option<u128>]) -> Vec<Option<u128>> {
    let mut bounds: Vec<Option<u128>> = Vec::with_capacity(circuit.gates().len());
    for gate in circuit.gates() {
        let add_term = |sum: u128, &(c, at): &(Scalar, usize)| {
            fitting(sum + bounds[at]? * u128::from(machine_integer(c)?.unsigned_abs()))
        };
        bounds.push(match *gate {
            Gate::Input(column) => columns[column],
            Gate::Product(a, b) => bounds[a].zip(bounds[b]).and_then(|(a, b)| fitting(a * b)),
            Gate::Linear(ref terms) => terms.iter().try_fold(0, add_term),
        });
    }
    bounds
}
