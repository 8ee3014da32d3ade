//! Several sums in one sum-check.
//!
//! Each has its own stretch of the rounds, and is taken to be zero wherever a variable outside that
//! stretch is 1. So in such a round it adds `S·(1 − t)`, where `S` is what it sums to by then.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use hs_core::progress::Stage;
use hs_curve::{Scalar, traits::*};
use hs_query::crew::{Crew, Lost};

use super::{
    Rounds, Stack,
    stacked::{Stacked, unless_lost},
};
use crate::circuit::Circuit;

/// All machines run its rounds together. Only the lead's results mean anything, and only the
/// lead's challenges count.
pub(crate) struct Batch<'a> {
    parts: Vec<Part<'a>>,
    degree: usize,
    point: Vec<Scalar>,
    crew: Crew<'a>,
    lost: &'a OnceLock<Lost>,
}

struct Part<'a> {
    stretch: Range<usize>,
    circuit: &'a Circuit,
    prover: Stacked<'a>,
    /// Its first polynomial, if that was needed for `S` before its stretch began.
    first: Option<Vec<Scalar>>,
    /// `S`, once it has been needed.
    sum: Option<Scalar>,
    /// `Π (1 − r)` over the rounds outside its stretch so far.
    scale: Scalar,
}

impl<'a> Batch<'a> {
    /// No sum has a degree above `degree`. If a machine drops out, `lost` is set and all results are void.
    pub fn new(
        sums: Vec<(Range<usize>, Stack<'a>)>,
        degree: usize,
        crew: Crew<'a>,
        lost: &'a OnceLock<Lost>,
    ) -> Self {
        let rows: usize = sums.iter().map(|(_, sum)| sum.rows()).sum();
        let stage = Arc::new(Stage::start("proving", 2 * rows as u64));
        let part = |(stretch, sum): (Range<usize>, Stack<'a>)| {
            // One point more than its degree fixes its polynomial, and so its value at 0.
            let fixed = sum.circuit.degree() + 1;
            let points = if stretch.start == 0 { fixed.min(degree) } else { fixed };
            let (circuit, prover) = (sum.circuit, sum.prover(points, &stage, lost));
            Part { stretch, circuit, prover, first: None, sum: None, scale: Scalar::ONE }
        };
        Self { parts: sums.into_iter().map(part).collect(), degree, point: vec![], crew, lost }
    }

    pub fn point(&self) -> &[Scalar] {
        &self.point
    }
}

impl Part<'_> {
    /// `S` in a round outside its stretch.
    fn sum(&mut self, round: usize) -> Scalar {
        *self.sum.get_or_insert_with(|| {
            if round >= self.stretch.end || self.stretch.is_empty() {
                return self.circuit.evaluate(&self.prover.values());
            }
            let first = self.first.insert(self.prover.polynomial());
            let backwards = Vec::from_iter(first.iter().rev().copied());
            first[0] + extended(backwards, first.len() + 1)[first.len()]
        })
    }
}

impl Rounds for Batch<'_> {
    fn polynomial(&mut self) -> Vec<Scalar> {
        let (round, mut total) = (self.point.len(), vec![Scalar::ZERO; self.degree]);
        for part in &mut self.parts {
            let own = match part.stretch.contains(&round) {
                true => part.first.take().unwrap_or_else(|| part.prover.polynomial()),
                false => vec![Scalar::ZERO, -part.sum(round)],
            };
            let own = extended(own, self.degree);
            total.iter_mut().zip(own).for_each(|(total, own)| *total += own * part.scale);
        }
        total
    }

    fn bind(&mut self, challenge: Scalar) {
        let challenge = unless_lost(self.lost, || self.crew.shared(challenge)).unwrap_or(challenge);
        for part in &mut self.parts {
            if part.stretch.contains(&self.point.len()) {
                part.prover.bind(challenge);
                part.sum = None;
            } else {
                part.scale *= Scalar::ONE - challenge;
            }
        }
        self.point.push(challenge);
    }

    /// Those of each sum in turn.
    fn values(&self) -> Vec<Scalar> {
        self.parts.iter().flat_map(|part| part.prover.values()).collect()
    }
}

/// The first `count` values of the polynomial of least degree that starts with `values`.
pub(super) fn extended(mut values: Vec<Scalar>, count: usize) -> Vec<Scalar> {
    // The last difference of each order, from the highest down to the value itself.
    let mut differences = values.clone();
    for end in (1..differences.len()).rev() {
        (0..end).for_each(|at| differences[at] = differences[at + 1] - differences[at]);
    }
    while values.len() < count {
        (1..differences.len())
            .for_each(|at| differences[at] = differences[at] + differences[at - 1]);
        values.push(differences[differences.len() - 1]);
    }
    values.truncate(count);
    values
}
