//! From a [`Select`] to a [`Query`], which has two circuits.
//!
//! The *row circuit* gives, on each row, the filter and some *terms*. A group has a sum of each
//! term. The *group circuit* turns those sums into the values of aggregates and the subjects of
//! claims.

mod aggregate;
mod claim;
pub(crate) mod filter;
pub(crate) mod quotient;
pub(crate) mod set;
mod term;
mod words;

use std::{collections::BTreeSet, sync::Arc};

use self::{filter::Rows, quotient::Quantity};
use crate::{
    Bounds, Comparison, Error, Gate, Query, Schema, Select, Wire,
    circuit::{Builder, ONE, ZERO},
    error::at_most,
    limits,
    query::{Compiled, Fact, Rank, Source, Term},
};

struct Compiler {
    rows: Rows,
    groups: Builder<Quantity>,
    filter: Wire,
    grouped: bool,
    /// With `GROUP BY`, the sum of term 0.
    group_size: Option<Wire>,
    terms: Vec<Term>,
    ranks: Vec<Rank>,
}

/// The depth of a part of something at `depth`.
fn nested(depth: usize) -> Result<usize, Error> {
    at_most(depth + 1, limits::NESTING, "levels of nesting")?;
    Ok(depth + 1)
}

impl Query {
    /// Compiles `select` for tables with this schema, in time that ignores their rows. It refuses
    /// a column that is used against its type, and a query past the [`limits`].
    pub fn compile(schema: &Schema, select: &Select) -> Result<Self, Error> {
        let outputs = select.aggregates.len() + select.claims.len();
        at_most(outputs, limits::AGGREGATES, "aggregates and claims")?;
        at_most(select.group_by.len(), limits::KEYS, "columns in a group's key")?;
        for &column in &select.group_by {
            schema.stepped(column)?;
        }

        let mut rows = Rows::new(schema);
        let mut compiler = Compiler {
            filter: rows.passing(select.filter.as_ref())?,
            rows,
            groups: Builder::new(Quantity::One, Bounds::new(1, 1)),
            grouped: !select.group_by.is_empty(),
            group_size: None,
            terms: Vec::new(),
            ranks: Vec::new(),
        };
        if compiler.grouped {
            compiler.group_size = Some(compiler.total(ONE, COUNT.into()));
        }
        let sources = select.aggregates.iter().map(|aggregate| compiler.aggregate(aggregate));
        let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
        let null_tests = compiler.publish(&mut sources);
        let claims = select.claims.iter().map(|claim| compiler.claim(claim));
        let claims = claims.collect::<Result<Vec<_>, _>>()?;
        compiler.finish(select, sources, claims, null_tests)
    }
}

const COUNT: &str = "the number of rows";

impl Compiler {
    /// Makes public the sums that the aggregates' values need. Returns the guards that still read
    /// a hidden sum: of the count behind a `SUM`, the verifier learns only whether it is zero.
    fn publish(&mut self, sources: &mut [Source]) -> Vec<Wire> {
        let mut guards = BTreeSet::new();
        for source in sources {
            let Source::Sums(quotient) = source else { continue };
            quotient.guards.retain(|&guard| self.may_be_zero(guard));
            if quotient.guards.contains(&ZERO) {
                // It is NULL whatever the other guards are, so they must not be shown.
                quotient.guards = [ZERO].into();
            }
            // Only a guard that is one sum may stay hidden, since `revealed` can name its test.
            let is_compound =
                |guard: &Wire| !matches!(self.groups.circuit.gates()[*guard], Gate::Input(_));
            let compound = quotient.guards.iter().copied().filter(is_compound);
            for term in self.terms_behind(compound.chain([quotient.top, quotient.bottom])) {
                self.terms[term].public = true;
            }
            guards.extend(&quotient.guards);
        }
        let hidden =
            |guard: &Wire| self.terms_behind([*guard]).iter().any(|&t| !self.terms[t].public);
        guards.into_iter().filter(hidden).collect()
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

    fn finish(
        mut self,
        select: &Select,
        sources: Vec<Source>,
        mut facts: Vec<Fact>,
        null_tests: Vec<Wire>,
    ) -> Result<Query, Error> {
        for &guard in &null_tests {
            facts.push(self.against_zero(guard, Comparison::Equal, BTreeSet::new()));
        }
        if self.terms.is_empty() {
            // A proof needs something to sum. The count of all rows is no secret.
            let (bounds, public) = (Bounds::new(0, self.rows.schema.rows()), self.filter == ONE);
            self.terms.push(Term { wire: ONE, bounds, public, words: COUNT.into() });
        }
        self.rows.gates.check()?;
        self.groups.check()?;

        let mut compiled = Compiled {
            rows: self.rows,
            groups: self.groups.circuit,
            filter: self.filter,
            keys: select.group_by.clone(),
            terms: self.terms,
            ranks: self.ranks,
            sources,
            facts,
            null_tests,
            digest: [0; 32],
        };
        at_most(compiled.degree() as usize, limits::DEGREE as usize, "for a query's degree")?;
        compiled.digest = compiled.hash(&select.context);
        Ok(Query(Arc::new(compiled)))
    }
}
