//! From a [`Select`] to two circuits over the integers.
//!
//! The *row circuit* gives, on each row, the filter and some *terms*. A group has a sum of each
//! term, and the *group circuit* computes with those.
//!
//! 1. The filter becomes a wire of the row circuit that is 0 or 1.
//! 2. Each aggregate asks for the terms that it needs, and becomes a quotient of two wires of the
//!    group circuit, or an order statistic. Equal terms are one term.

pub(super) mod aggregate;
pub(super) mod filter;
mod term;

use self::{
    aggregate::{Rank, Term},
    filter::RowCircuit,
};
use crate::{
    Aggregate, Bounds, Error, Part, Schema, Select, Wire,
    circuit::{Builder, ONE},
    compile::quotient::{Quantity, Quotient},
    error::at_most,
    limits,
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

impl Tally {
    /// That of these `aggregates`, under the filter and the keys of `select`.
    pub fn new(schema: &Schema, select: &Select, aggregates: &[Aggregate]) -> Result<Self, Error> {
        at_most(aggregates.len(), limits::AGGREGATES, "aggregates")?;
        at_most(select.group_by.len(), limits::KEYS, "columns in a group's key")?;
        for &column in &select.group_by {
            schema.stepped(column)?;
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
