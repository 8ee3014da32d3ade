//! Workloads on tables as data: a table for each n, and a query.

use std::fmt;
use std::sync::Arc;

use hs_query::{Query, Schema, Table};

use super::settings::Suite;
#[cfg(feature = "tables")]
use crate::tables::TableWorkload;

type Compile = dyn Fn(&Schema) -> Result<Query, String> + Send + Sync;

/// A workload of your own for each [`TableScheme`](hs_query::TableScheme): a table of n rows, and
/// a query.
///
/// [`Benchmark::add_table_family`](super::Benchmark::add_table_family) measures it for every preset
/// that was added [with tables](super::Entry::with_tables).
///
/// ```
/// use hs_harness::measure::{Suite, TableFamily};
/// use hs_query::{Column, Function, Kind, Query, Select, Table};
///
/// let ages = |n: usize| {
///     let cells: Vec<i64> = (0..n as i64).map(|row| row * 37 % 100).collect();
///     Table::new(vec![(Column::new("age", Kind::Number(0), 0..=255), cells.into())])
/// };
/// let select = Select { aggregates: vec![Function::Median(0).into()], ..Select::default() };
/// let family = TableFamily::new("median-age", ages, move |schema| Query::compile(schema, &select))
///     .sizes(Suite::Scale, &[1_000_000]);
/// ```
#[must_use]
pub struct TableFamily {
    pub(super) name: String,
    pub(super) plan: Vec<(Suite, usize)>,
    table: Box<dyn Fn(usize) -> Result<Table, hs_query::Error>>,
    compile: Arc<Compile>,
}

/// A family at one size.
pub(super) struct TableInstance {
    pub table: Table,
    pub query: Query,
    /// Gives `query` again, inside the verifier's time.
    pub compile: Arc<Compile>,
}

impl TableFamily {
    /// A family that runs at n = 1,000 in the default suite. `table` must give the same table for
    /// one n every time. `compile` is timed as part of `verify`.
    pub fn new<E: fmt::Display>(
        name: &str,
        table: impl Fn(usize) -> Result<Table, hs_query::Error> + 'static,
        compile: impl Fn(&Schema) -> Result<Query, E> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            plan: vec![(Suite::Default, 1000)],
            table: Box::new(table),
            compile: Arc::new(move |schema| compile(schema).map_err(|error| error.to_string())),
        }
    }

    /// Replaces the sizes at which `suite` runs it.
    pub fn sizes(mut self, suite: Suite, sizes: &[usize]) -> Self {
        self.plan.retain(|&(planned, _)| planned != suite);
        self.plan.extend(sizes.iter().map(|&n| (suite, n)));
        self
    }

    /// The standard workloads, which need the feature `tables`.
    #[cfg(not(feature = "tables"))]
    pub(super) fn standard() -> Vec<Self> {
        Vec::new()
    }

    #[cfg(feature = "tables")]
    pub(super) fn standard() -> Vec<Self> {
        use TableWorkload::*;
        let family = |workload: TableWorkload| {
            let [smoke, default, scale]: [&[usize]; 3] = match workload {
                Variance | Median => [&[], &[1000], &[10_000, 100_000, 1_000_000]],
                PrivateAverage => [&[5], &[40], &[40, 10_000]],
                // Other provers' times for query 1 are published at 240,000 rows.
                TpchQ1 => [&[], &[1000], &[60_000, 240_000, 600_000]],
                TpchQ6 => [&[], &[1000], &[60_000, 600_000]],
                TpchQ1Undeclared => [&[], &[1000], &[600_000]],
                Groups4 | Groups1000 => [&[], &[], &[100_000]],
                GroupsHaving => [&[], &[], &[100_000]],
                GroupsMedian => [&[], &[1000], &[50_000]],
            };
            Self::new(workload.name(), move |n| workload.table(n), move |s| workload.compile(s))
                .sizes(Suite::Smoke, smoke)
                .sizes(Suite::Default, default)
                .sizes(Suite::Scale, scale)
        };
        TableWorkload::ALL.map(family).into()
    }

    pub(super) fn at(&self, n: usize) -> Result<TableInstance, String> {
        let fault = |why: String| format!("the workload {:?} at n = {n}: {why}", self.name);
        let table = (self.table)(n).map_err(|error| fault(error.to_string()))?;
        let query = (self.compile)(table.schema()).map_err(fault)?;
        Ok(TableInstance { table, query, compile: self.compile.clone() })
    }
}

impl fmt::Debug for TableFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableFamily").field("name", &self.name).finish_non_exhaustive()
    }
}
