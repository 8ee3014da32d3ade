//! From a [`Select`] to a [`Query`], which has two circuits.
//!
//! The *row circuit* gives, on each row, the filter and some *terms*. A group has a sum of each
//! term. The *group circuit* turns those sums into the values of aggregates and the subjects of
//! claims.
//!
//! 1. The filter becomes a wire of the row circuit that is 0 or 1.
//! 2. Each aggregate asks for the terms that it needs, and becomes a quotient of two wires of the
//!    group circuit, or an order statistic. Equal terms are one term.
//! 3. The sums behind those aggregates become public.
//! 4. Each private claim adds terms that stay hidden, and becomes a test of one wire's sign.
//!
//! `avg(pay) WHERE age > 30` has the filter `[age > 30]` and the terms `1` and `pay`, whose sums
//! are its denominator and its numerator.
//!
//! The cost follows the gates, and ignores the rows. **A proof is bound to both circuits gate by
//! gate, so the order in which they are made is part of its format.**

mod aggregate;
mod claim;
pub(crate) mod filter;
pub(crate) mod quotient;
pub(crate) mod set;
mod term;
mod words;

use std::collections::BTreeSet;

use self::{filter::RowCircuit, quotient::Quantity};
use crate::{
    Bounds, Comparison, Error, Gate, Part, Query, Schema, Select, Wire,
    circuit::{Builder, ONE, ZERO},
    error::at_most,
    limits,
    query::{Compiled, Fact, Origin, Rank, Term},
};

struct Compiler {
    rows: RowCircuit,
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

        let mut compiler = Compiler {
            rows: RowCircuit::new(schema),
            groups: Builder::new(Quantity::One, Bounds::new(1, 1)),
            filter: ONE,
            grouped: !select.group_by.is_empty(),
            group_size: None,
            terms: Vec::new(),
            ranks: Vec::new(),
        };

        // Step 1.
        compiler.filter =
            compiler.part(Part::Filter, |it| it.rows.passing(select.filter.as_ref()))?;
        if compiler.grouped {
            compiler.group_size = Some(compiler.total(ONE, COUNT.into()));
        }

        // Steps 2 and 3.
        let mut origins = Vec::new();
        for (index, aggregate) in select.aggregates.iter().enumerate() {
            origins.push(compiler.part(Part::Aggregate(index), |it| it.aggregate(aggregate))?);
        }
        let null_tests = compiler.publish(&mut origins);

        // Step 4.
        let mut claims = Vec::new();
        for (index, claim) in select.claims.iter().enumerate() {
            claims.push(compiler.part(Part::Claim(index), |it| it.claim(claim))?);
        }

        let query =
            Self::new(compiler.finish(select, origins, claims, null_tests)?, &select.context);
        at_most(query.shape().degree as usize, limits::DEGREE as usize, "for a query's degree")?;
        Ok(query)
    }
}

const COUNT: &str = "the number of rows";

impl Compiler {
    /// Compiles one part, and names it in any error.
    fn part<T>(
        &mut self,
        part: Part,
        compile: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let compiled = compile(self).and_then(|compiled| self.check().map(|()| compiled));
        compiled.map_err(|cause| Error::In { part, cause: cause.into() })
    }

    /// Refuses circuits that have passed a limit.
    fn check(&self) -> Result<(), Error> {
        self.rows.gates.check().and(self.groups.check())
    }

    /// Makes public the sums that the aggregates' values need. Returns the guards that still read
    /// a hidden sum: of the count behind a `SUM`, the verifier learns only whether it is zero.
    fn publish(&mut self, origins: &mut [Origin]) -> Vec<Wire> {
        let mut guards = BTreeSet::new();
        for origin in origins {
            let Origin::Sums(quotient) = origin else { continue };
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
        origins: Vec<Origin>,
        mut facts: Vec<Fact>,
        null_tests: Vec<Wire>,
    ) -> Result<Compiled, Error> {
        for &guard in &null_tests {
            facts.push(self.against_zero(guard, Comparison::Equal, BTreeSet::new()));
        }
        if self.terms.is_empty() {
            // A proof needs something to sum. The count of all rows is no secret.
            let (bounds, public) = (Bounds::new(0, self.rows.schema.rows()), self.filter == ONE);
            self.terms.push(Term { wire: ONE, bounds, public, words: COUNT.into() });
        }
        self.check()?;
        Ok(Compiled {
            rows: self.rows,
            groups: self.groups.circuit,
            filter: self.filter,
            keys: select.group_by.clone(),
            terms: self.terms,
            ranks: self.ranks,
            origins,
            facts,
            null_tests,
        })
    }
}
