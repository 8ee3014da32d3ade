//! From a [`Select`] to a [`Plan`], which has two circuits over the integers.
//!
//! The *row circuit* gives, on each row, the filter and some *terms*. A group has a sum of each
//! term. The *group circuit* turns those sums, the group's key and its order statistics into its
//! outputs.
//!
//! 1. The filter becomes a wire of the row circuit that is 0 or 1.
//! 2. Each aggregate asks for the terms that it needs, and becomes a quotient of two wires of the
//!    group circuit, or an order statistic. Equal terms are one term.
//! 3. The outputs, `HAVING` and the keys of `ORDER BY` become wires of the group circuit.
//!
//! `avg(pay) WHERE age > 30` has the filter `[age > 30]` and the terms `1` and `pay`, whose sums
//! are its denominator and its numerator.
//!
//! The cost follows the gates, and ignores the rows. **A proof is bound to both circuits gate by
//! gate, so the order in which they are made is part of its format.**

pub(crate) mod aggregate;
pub(crate) mod filter;
mod formula;
mod output;
pub(crate) mod quotient;
pub(crate) mod set;
mod surd;
mod term;

use self::{
    filter::RowCircuit,
    quotient::{Quantity, Quotient},
};
use crate::{
    Aggregate, Bounds, Error, Part, Schema, Select, Wire,
    circuit::{Builder, ONE},
    error::at_most,
    limits,
    plan::{Plan, Rank, Term},
};

/// Steps 1 and 2: what is summed and ranked in each group.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub rows: RowCircuit,
    pub groups: Builder<Quantity>,
    pub filter: Wire,
    pub keys: Vec<usize>,
    /// With keys, the sum of term 0.
    group_size: Option<Wire>,
    pub terms: Vec<Term>,
    pub ranks: Vec<Rank>,
    /// One for each aggregate.
    pub origins: Vec<Origin>,
}

/// Where an aggregate's value comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Sums(Quotient),
    Rank(usize),
    Median(usize, usize),
}

/// The depth of a part of something at `depth`.
pub(crate) fn nested(depth: usize) -> Result<usize, Error> {
    at_most(depth + 1, limits::NESTING, "levels of nesting")?;
    Ok(depth + 1)
}

pub(crate) fn plan(schema: &Schema, select: &Select) -> Result<Plan, Error> {
    let plan = output::plan(Tally::new(schema, select, &select.aggregates)?, select)?;
    at_most(plan.degree(), limits::DEGREE as usize, "for a query's degree")?;
    if plan.may_hide_groups() {
        let gates = plan.most_groups().saturating_mul(plan.group_circuit().gates().len());
        let what = "operations on sums over all the groups that the table could have";
        at_most(gates, limits::HIDDEN_GROUP_GATES, what)?;
    }
    Ok(plan)
}

impl Tally {
    /// That of these `aggregates`, under the filter and the keys of `select`.
    pub fn new(schema: &Schema, select: &Select, aggregates: &[Aggregate]) -> Result<Self, Error> {
        at_most(aggregates.len(), limits::AGGREGATES, "aggregates")?;
        at_most(select.group_by.len(), limits::KEYS, "columns in a group's key")?;
        for &column in &select.group_by {
            schema.keyed(column)?;
        }
        let mut tally = Self {
            rows: RowCircuit::new(schema),
            groups: Builder::new(Quantity::One, Bounds::new(1, 1)),
            filter: ONE,
            keys: select.group_by.clone(),
            group_size: None,
            terms: Vec::new(),
            ranks: Vec::new(),
            origins: Vec::new(),
        };

        // Step 1.
        let filter = tally.rows.passing(select.filter.as_ref());
        tally.filter = tally.part(Part::Filter, filter)?;
        if !tally.keys.is_empty() {
            tally.group_size = Some(tally.total(ONE));
        }

        // Step 2.
        for (index, aggregate) in aggregates.iter().enumerate() {
            let origin = tally.aggregate(aggregate);
            tally.origins.push(tally.part(Part::Aggregate(index), origin)?);
        }
        Ok(tally)
    }

    /// What one part compiled to, unless the circuits have passed a limit. An error names the part.
    pub fn part<T>(&self, part: Part, compiled: Result<T, Error>) -> Result<T, Error> {
        let within_limits = self.rows.gates.check().and(self.groups.check());
        within_limits.and(compiled).map_err(|cause| Error::In { part, cause: cause.into() })
    }

    /// Whether a guard needs testing. A constant does not, nor does the size of a group with a key.
    pub fn may_be_zero(&self, guard: Wire) -> bool {
        let constant = self.groups.as_constant(guard);
        Some(guard) != self.group_size && constant.is_none_or(|it| it == 0.into())
    }
}
