//! Queries as the proofs of format version 1 are about them. **Nothing here makes a proof.**
//!
//! Such a proof shows every group, with the sums and order statistics behind each aggregate that
//! is not in a claim. The verifier works out the outputs and applies `HAVING`, `ORDER BY` and
//! `LIMIT`. It is bound to both circuits gate by gate, so this module must not change.

mod answer;
mod argument;
mod claim;
mod conditions;
mod evaluate;
mod finish;
mod group;
mod select;
mod shape;
mod split;
mod tally;

use std::collections::BTreeSet;

use hs_core::{Fingerprint, Program, VerifyingKey, envelope::digest, rng::hash};
use num_bigint::BigInt;
use serde::Serialize;

pub use self::{
    answer::{Answer, Group},
    argument::Argument,
    conditions::{Check, Step},
    finish::Datum,
    select::select_of,
    shape::KeyDigit,
};
use self::{
    split::Finish,
    tally::{
        Origin, Tally,
        aggregate::{Rank, Term},
    },
};
use crate::{
    Bounds, Comparison, Error, Gate, Kind, Obstacle, Part, Schema, Select, TableId, TableVerifier,
    Wire,
    circuit::{ONE, ZERO},
    compile::quotient::{Quantity, Sign},
    lower::Summands,
    plan::ratio,
};

/// What a proof of version 1 must show. The groups have the query's shape.
#[derive(Debug)]
#[non_exhaustive]
pub struct Statement<'a, S: TableVerifier> {
    /// The verifier's key.
    pub key: &'a VerifyingKey<S>,
    /// The table that the verifier asks about.
    pub table: &'a TableId,
    /// The query.
    pub query: &'a Query,
    /// Its answer.
    pub groups: &'a [Group],
}

/// A [`Select`], compiled as version 1 did.
#[derive(Debug)]
pub struct Query {
    tally: Tally,
    /// The terms whose sums are in the answer.
    public: Vec<usize>,
    /// The claims, and then that each of `null_tests` is zero.
    facts: Vec<Fact>,
    /// The guards of aggregates that read a hidden sum.
    null_tests: Vec<Wire>,
    finish: Finish,
    context: Vec<u8>,
}

/// A test of a wire of the group circuit, whose outcome is public.
#[derive(Debug, Serialize)]
struct Fact {
    subject: Wire,
    test: Sign,
    negated: bool,
    /// The outcome is NULL if any of these is 0.
    guards: Vec<Wire>,
}

impl Query {
    /// Compiles `select`. An output that is one comparison is a claim.
    pub fn compile(schema: &Schema, select: &Select) -> Result<Self, Error> {
        if schema
            .columns()
            .iter()
            .any(|column| matches!(column.kind, Kind::Text | Kind::Boolean | Kind::FineTimestamp))
        {
            return Err(split::TOO_NEW);
        }
        let (aggregates, claims, finish) = split::split(select)?;
        let mut tally = Tally::new(schema, select, &aggregates)?;
        let (mut public, null_tests) = tally.publish();

        let mut facts = Vec::new();
        for (index, claim) in claims.iter().enumerate() {
            let fact = tally.claim(claim);
            facts.push(tally.part(Part::Output(index), fact)?);
        }
        for &guard in &null_tests {
            facts.push(tally.against_zero(guard, Comparison::Equal, BTreeSet::new()));
        }
        if tally.terms.is_empty() {
            // A proof needs something to sum. The count of all rows is no secret.
            tally.terms.push(Term { wire: ONE, bounds: Bounds::new(0, schema.rows()) });
            public.extend((tally.filter == ONE).then_some(0));
        }
        let (public, context) = (Vec::from_iter(public), select.context.clone());
        Ok(Self { tally, public, facts, null_tests, finish, context })
    }

    /// The schema that it was compiled for.
    pub fn schema(&self) -> &Schema {
        &self.tally.rows.schema
    }

    /// The columns of a group's key.
    pub fn keys(&self) -> &[usize] {
        &self.tally.keys
    }

    /// A digest of the schema, of both circuits with all that is read from them, and of the context.
    pub fn digest(&self) -> Fingerprint {
        let Tally { rows, groups, filter, keys, terms, ranks, origins, .. } = &self.tally;
        let term = |(index, term): (usize, &Term)| (term.wire, self.public.contains(&index));
        let terms: Vec<_> = terms.iter().enumerate().map(term).collect();
        let ranks: Vec<_> = ranks.iter().map(Rank::stored).collect();
        let origins = origins.iter().map(|origin| match origin {
            Origin::Sums(q) => digest(&(ratio(&q.unit), q.top, q.bottom, q.root, &q.guards)),
            Origin::Rank(rank) => digest(&[rank]),
            Origin::Median(lower, upper) => digest(&[lower, upper]),
        });
        let parts: [&[u8]; 6] = [
            &digest(&rows.schema),
            &rows.gates.circuit.digest(),
            &groups.circuit.digest(),
            &digest(&(filter, keys, terms, ranks, &self.facts)),
            &origins.flatten().collect::<Vec<u8>>(),
            &self.context,
        ];
        hash("hs 1 query", &parts).into()
    }

    /// Whether its proofs show anything but the outcomes of claims about all rows.
    pub fn shows_more_than_claims(&self) -> bool {
        !self.tally.origins.is_empty() || !self.keys().is_empty()
    }

    /// As [`crate::Query::lower`].
    pub fn lower(&self, most_outputs: usize) -> Result<Vec<Program>, Error> {
        if !self.facts.is_empty() {
            return Err(Error::NotAProgram(Obstacle::Claim));
        }
        self.summands()?.programs(most_outputs)
    }

    fn summands(&self) -> Result<Summands<'_, crate::Input>, Error> {
        let Tally { rows, filter, keys, terms, ranks, .. } = &self.tally;
        let obstacles = [
            (!keys.is_empty(), Obstacle::Groups),
            (*filter != ONE, Obstacle::Filter),
            (!ranks.is_empty(), Obstacle::OrderStatistic),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            return Err(Error::NotAProgram(obstacle));
        }
        let terms = terms.iter().map(|term| (term.wire, term.bounds.clone())).collect();
        Ok(Summands { schema: &rows.schema, gates: &rows.gates, signed: |it| Some(it), terms })
    }

    /// As [`crate::Query::answer_from`].
    pub fn answer_from(&self, outputs: &[BigInt]) -> Result<Answer, hs_core::Error> {
        let summands = self.summands().map_err(|_| hs_core::Rejection::ResultCount)?;
        Ok(Answer::new(&[Group { sums: summands.sums_from(outputs)?, ..Group::default() }]))
    }
}

impl Tally {
    /// The terms that the aggregates' values need, and the guards that still read another: of the
    /// count behind a `SUM`, the verifier learns only whether it is zero.
    fn publish(&mut self) -> (BTreeSet<usize>, Vec<Wire>) {
        let (mut public, mut guards) = (BTreeSet::new(), BTreeSet::new());
        let mut origins = std::mem::take(&mut self.origins);
        for origin in &mut origins {
            let Origin::Sums(quotient) = origin else { continue };
            quotient.guards.retain(|&guard| self.may_be_zero(guard));
            if quotient.guards.contains(&ZERO) {
                quotient.guards = [ZERO].into();
            }
            let is_compound =
                |guard: &Wire| !matches!(self.groups.circuit.gates()[*guard], Gate::Input(_));
            let compound = quotient.guards.iter().copied().filter(is_compound);
            public.extend(self.terms_behind(compound.chain([quotient.top, quotient.bottom])));
            guards.extend(&quotient.guards);
        }
        self.origins = origins;
        let hidden = |guard: &Wire| self.terms_behind([*guard]).iter().any(|t| !public.contains(t));
        let null_tests = guards.into_iter().filter(hidden).collect();
        (public, null_tests)
    }

    fn terms_behind(&self, wires: impl IntoIterator<Item = Wire>) -> Vec<usize> {
        let circuit = &self.groups.circuit;
        let gates = circuit.gates().iter().zip(circuit.reach(wires));
        let term = |(gate, reached)| match gate {
            &Gate::Input(Quantity::Sum(term)) if reached => Some(term),
            _ => None,
        };
        gates.filter_map(term).collect()
    }
}
