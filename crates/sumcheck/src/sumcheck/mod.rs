//! The sum-check protocol, on a secret claim.
//!
//! It reduces `claim = Σ_rows circuit(row)` to a claim about the circuit at one random point. In
//! each round the prover hides the sum with one variable set to `1…d`. The value at 0 is the claim
//! less that at 1, so a round needs no check of its own: a false claim stays false to the end.

#[cfg(feature = "prover")]
mod batch;
mod column;
#[cfg(feature = "prover")]
pub(crate) mod plain;
#[cfg(feature = "prover")]
mod plan;
#[cfg(feature = "prover")]
mod rounds;
#[cfg(feature = "prover")]
mod stacked;
#[cfg(feature = "prover")]
mod summand;

use std::ops::Range;

#[cfg(feature = "prover")]
pub(crate) use batch::Batch;
pub(crate) use column::{Column, fold, powers_at};
use hs_core::Error;
use hs_curve::{Scalar, traits::*};
#[cfg(feature = "prover")]
pub(crate) use rounds::{Sum, prover};
#[cfg(feature = "prover")]
pub(crate) use stacked::{Layer, Stack};

use crate::{
    circuit::Circuit,
    secrets::{Party, Secret},
};

/// The prover's arithmetic.
pub(crate) trait Rounds: Send {
    /// The sum over the later variables, with the next one set to each of `1…d`.
    fn polynomial(&mut self) -> Vec<Scalar>;
    /// Fixes the next variable.
    fn bind(&mut self, challenge: Scalar);
    /// Each column's value, once every variable is fixed.
    fn values(&self) -> Vec<Scalar>;
}

/// What is left to show: the circuit gives `claim` on the columns' values at `point`.
pub(crate) struct Reduced {
    pub claim: Secret,
    pub point: Vec<Scalar>,
    /// Those values, which only the prover has.
    values: Option<Vec<Scalar>>,
}

impl Reduced {
    /// Hides these columns' values at the point.
    pub fn hide(
        &self,
        party: &mut impl Party,
        columns: Range<usize>,
    ) -> Result<Vec<Secret>, Error> {
        columns.map(|c| party.hide(self.values.as_ref().map(|values| values[c]))).collect()
    }
}

/// Runs `rounds` rounds, each of which hides as many secrets as the circuit's degree. Only the
/// prover has the `columns`.
pub(crate) fn reduce(
    party: &mut impl Party,
    claim: Secret,
    rounds: usize,
    circuit: &Circuit,
    columns: Option<&[Column<'_>]>,
) -> Result<Reduced, Error> {
    let mut prover: Option<Box<dyn Rounds + '_>> = match columns {
        #[cfg(feature = "prover")]
        Some(columns) => Some(prover(circuit, columns)),
        _ => None,
    };
    let (claim, point) =
        rounds_of(party, claim, rounds, circuit.degree(), prover.as_deref_mut().map(|it| it as _))?;
    Ok(Reduced { claim, point, values: prover.map(|prover| prover.values()) })
}

/// The rounds themselves, for any `prover`. Returns the last claim and its point.
pub(crate) fn rounds_of(
    party: &mut impl Party,
    mut claim: Secret,
    rounds: usize,
    degree: usize,
    mut prover: Option<&mut dyn Rounds>,
) -> Result<(Secret, Vec<Scalar>), Error> {
    let interpolation = Interpolation::new(degree);
    let mut point = Vec::with_capacity(rounds);
    for _ in 0..rounds {
        let polynomial = prover.as_mut().map(|prover| prover.polynomial());
        let hide = |t: usize| party.hide(polynomial.as_ref().map(|values| values[t]));
        let mut values = (0..degree).map(hide).collect::<Result<Vec<_>, _>>()?;
        values.insert(0, claim - values[0]);

        let challenge = party.challenge();
        claim = interpolation.evaluate(&values, challenge);
        if let Some(prover) = &mut prover {
            prover.bind(challenge);
        }
        point.push(challenge);
    }
    Ok((claim, point))
}

/// Lagrange's formula on the nodes `0…d`.
struct Interpolation {
    /// `1/Π (i − j)` over the other nodes `j`, for each node `i`.
    scales: Vec<Scalar>,
    nodes: Vec<Scalar>,
}

impl Interpolation {
    fn new(degree: usize) -> Self {
        let nodes: Vec<_> = (0..=degree as u64).map(Scalar::from).collect();
        let scale = |i: &Scalar| {
            let differences = nodes.iter().filter(|&j| j != i).map(|j| i - j);
            differences.product::<Scalar>().invert().expect("the nodes differ")
        };
        Self { scales: nodes.iter().map(scale).collect(), nodes }
    }

    /// The value at `x` of the polynomial that has `values` at the nodes.
    fn evaluate(&self, values: &[Secret], x: Scalar) -> Secret {
        // After node `i`, each earlier term has been multiplied by the factors `x − j` of the
        // nodes after its own, and `before` is the product of the factors so far.
        let (mut sum, mut before) = (Secret::default(), Scalar::ONE);
        for ((&value, node), scale) in values.iter().zip(&self.nodes).zip(&self.scales) {
            sum = sum * (x - node) + value * (before * scale);
            before *= x - node;
        }
        sum
    }
}
