//! A compiled query.

use std::{collections::BTreeSet, sync::Arc};

use hs_core::Fingerprint;

use crate::{
    Error, Schema, Select, compile,
    plan::{Plan, Type},
    relation::Request,
};

/// Some statements, compiled for the [`Schema`]s of their tables. Its size ignores the number of
/// rows, and it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Query {
    plan: Arc<Plan>,
    digest: Fingerprint,
}

impl Query {
    /// Compiles `select` for tables with this schema, in time that ignores their rows. It refuses
    /// a column that is used against its type, an output that cannot be proved without showing
    /// more, and a query past the [`limits`](crate::limits).
    pub fn compile(schema: &Schema, select: &Select) -> Result<Self, Error> {
        Self::of_requests(std::slice::from_ref(schema), &[select.unfolded()?], &select.context)
    }

    /// The same for one or more statements on several tables. A proof is also bound to `context`.
    pub fn of_requests(
        schemas: &[Schema],
        requests: &[Request],
        context: &[u8],
    ) -> Result<Self, Error> {
        if schemas.iter().any(|schema| schema.rows() == 0) {
            return Err(Error::EmptyTable);
        }
        let plan = compile::plan(schemas, requests)?;
        Ok(Self { digest: plan.hash(context).into(), plan: plan.into() })
    }

    /// The schema of its first table.
    pub fn schema(&self) -> &Schema {
        &self.schemas()[0]
    }

    /// Those of all its tables. Wherever tables or their names are given, they are in this order.
    pub fn schemas(&self) -> &[Schema] {
        &self.plan.schemas
    }

    /// A digest of the schemas, of the plan, and of the [`context`](Select::context).
    pub fn digest(&self) -> Fingerprint {
        self.digest
    }

    /// What a proof of it must show.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Each label that it tests a column for being equal to, after the table and that column.
    pub fn labels(&self) -> &BTreeSet<(usize, usize, String)> {
        &self.plan.mentions
    }

    /// Whether an output is a fraction whose denominator depends on the cells.
    pub fn has_exact_quotient(&self) -> bool {
        let mut outputs = self.plan.endings.iter().flat_map(|ending| &ending.outputs);
        outputs.any(|output| {
            matches!(output.kind, Type::Number | Type::Root)
                && output.bounds[1].lo != output.bounds[1].hi
        })
    }

    /// Its plan in words, given the `names` of its tables.
    pub fn stages(&self, names: &[&str]) -> Vec<String> {
        self.plan.stages(names)
    }

    /// In words, what a proof shows beyond the answer and the schemas. Only a large join whose keys
    /// may repeat on both sides shows anything.
    pub fn conditions(&self) -> Vec<String> {
        self.plan.conditions()
    }
}
