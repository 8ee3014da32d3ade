//! The conditions that one group's claims and order statistics put on its sums.

use hs_core::Error;
use num_bigint::BigInt;

use super::{
    Fact,
    conditions::Conditions,
    tally::{Tally, aggregate::Rank},
};
use crate::{
    Gate, Wire,
    compile::quotient::{Quantity, Sign},
};

pub(super) struct GroupConditions<'a> {
    query: &'a Tally,
    conditions: &'a mut Conditions,
    /// The step that is this group's sum of term 0. The other terms follow it.
    first_sum: usize,
    /// The step of each wire of the group circuit that has been needed.
    steps: Vec<Option<usize>>,
}

impl<'a> GroupConditions<'a> {
    pub fn new(query: &'a Tally, conditions: &'a mut Conditions, first_sum: usize) -> Self {
        Self { query, conditions, first_sum, steps: vec![None; query.groups.circuit.gates().len()] }
    }

    /// Requires that `fact` has this outcome.
    pub fn fact(&mut self, fact: &Fact, outcome: Option<bool>) -> Result<(), Error> {
        let guards = fact.guards.iter().map(|&guard| self.step(guard));
        let guards = guards.collect::<Result<Vec<_>, _>>()?;
        // One product stands for all guards, so that a NULL does not show which of them is zero.
        let one = self.conditions.constant(1);
        let defined = guards.into_iter().fold(one, |all, guard| self.conditions.mul(all, guard));
        self.conditions.require_zero(defined, outcome.is_none())?;
        let Some(outcome) = outcome else { return Ok(()) };

        let (subject, bounds) =
            (self.step(fact.subject)?, self.query.groups.circuit.bounds(fact.subject));
        match (fact.test, outcome != fact.negated) {
            (Sign::Zero, passes) => self.conditions.require_zero(subject, passes),
            (Sign::NotNegative, true) => self.conditions.require_natural(subject, &bounds.hi),
            (Sign::NotNegative, false) => {
                let opposite = self.conditions.affine(vec![((-1).into(), subject)], -1);
                self.conditions.require_natural(opposite, &(-&bounds.lo - 1))
            }
        }
    }

    /// Requires that `rank` has no cells to take.
    pub fn no_rank(&mut self, rank: &Rank) -> Result<(), Error> {
        let count = self.step(rank.count)?;
        self.conditions.require_zero(count, true)
    }

    /// Requires `count(x < m) < k ≤ count(x ≤ m)`, which no `m` satisfies among no cells. The two
    /// counts are the sums of these terms, or 0 for want of a term.
    pub fn rank(&mut self, rank: &Rank, terms: [Option<usize>; 2]) -> Result<(), Error> {
        let count = self.step(rank.count)?;
        let [below, at_most] = terms.map(|term| match term {
            Some(term) => self.first_sum + term,
            None => self.conditions.constant(0),
        });
        let [by_count, by_before, offset] = rank.position.beyond();
        let rows = BigInt::from(self.query.rows.schema.rows());

        let terms = vec![(by_count.clone(), count), (by_before.clone(), below)];
        let beyond = self.conditions.affine(terms, offset.clone());
        self.conditions.require_natural(beyond, &(&by_count * &rows))?;

        // The same form is negative at `at_most`, which is at most the count.
        let most = (-&by_before - &by_count) * rows;
        let terms = vec![(-by_count, count), (-by_before, at_most)];
        let within = self.conditions.affine(terms, -offset - 1);
        self.conditions.require_natural(within, &most)
    }

    /// The step of a wire, made with all that it depends on when it is first needed.
    fn step(&mut self, root: Wire) -> Result<usize, Error> {
        let circuit = &self.query.groups.circuit;
        let mut pending = vec![root];
        while let Some(&wire) = pending.last() {
            let gate = &circuit.gates()[wire];
            let operands = match gate {
                Gate::Input(Quantity::Outcome(_, subject)) => vec![*subject],
                Gate::Input(_) => vec![],
                Gate::Linear(terms) => terms.iter().map(|term| term.1).collect(),
                Gate::Product(left, right) => vec![*left, *right],
            };
            let Some(steps) = operands.iter().map(|&w| self.steps[w]).collect::<Option<Vec<_>>>()
            else {
                pending
                    .extend(operands.into_iter().filter(|&operand| self.steps[operand].is_none()));
                continue;
            };
            pending.pop();
            if self.steps[wire].is_some() {
                continue;
            }
            self.steps[wire] = Some(match gate {
                Gate::Input(Quantity::One) => self.conditions.constant(1),
                Gate::Input(Quantity::Sum(term)) => self.first_sum + term,
                Gate::Input(Quantity::Outcome(test, subject)) => {
                    self.conditions.outcome(*test, steps[0], circuit.bounds(*subject).bits())?
                }
                Gate::Input(_) => unreachable!("a claim reads only sums"),
                Gate::Linear(terms) => {
                    let terms = terms.iter().map(|term| term.0.clone()).zip(steps);
                    self.conditions.affine(terms.collect(), 0)
                }
                Gate::Product(..) => self.conditions.mul(steps[0], steps[1]),
            });
        }
        Ok(self.steps[root].expect("it was made last"))
    }
}
