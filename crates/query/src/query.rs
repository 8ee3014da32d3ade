//! A compiled query.

use std::sync::Arc;

use hs_core::Fingerprint;

use crate::{Error, Schema, Select, compile, plan::Plan};

/// A [`Select`] compiled for one [`Schema`]. Its size ignores the number of rows, and it is cheap
/// to clone.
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
        let plan = compile::plan(schema, select)?;
        Ok(Self { digest: plan.hash(&select.context).into(), plan: plan.into() })
    }

    /// The schema that it was compiled for.
    pub fn schema(&self) -> &Schema {
        self.plan.schema()
    }

    /// A digest of the schema, of the plan, and of the [`context`](Select::context).
    pub fn digest(&self) -> Fingerprint {
        self.digest
    }

    /// What a proof of it must show.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }
}
