//! Workloads on tables as data: tables for each n, and a query.

use std::fmt;
use std::sync::Arc;

use hs_query::{Query, Schema, Table};

use super::settings::Suite;

/// The name under which the table of [`TableFamily::new`] is signed.
const NAME: &str = "benchmark";

type Named = (&'static str, Table);
type Compile = dyn Fn(&[Named]) -> Result<Query, String> + Send + Sync;

/// A workload of your own for each [`TableScheme`](hs_query::TableScheme): tables for each n, and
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
    pub(super) is_serial: bool,
    split: Split,
    /// In the order in which the query reads them.
    tables: Box<dyn Fn(usize) -> Result<Vec<Named>, String>>,
    compile: Arc<Compile>,
}

/// How each table is signed: in so many parts of about one length, which the signers take in turn.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub parts: usize,
    pub signers: usize,
}

/// A family at one size.
pub(super) struct TableInstance {
    /// In the order of the query's schemas.
    pub tables: Vec<Named>,
    pub split: Split,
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
        Self::of(
            name,
            move |n| Ok(vec![(NAME, table(n).map_err(|error| error.to_string())?)]),
            move |tables| compile(tables[0].1.schema()).map_err(|error| error.to_string()),
        )
    }

    /// As [`Self::new`], for a query in SQL on several tables, each with its name. One key signs
    /// those that `sql` reads, and binding `sql` is timed as part of `verify`.
    ///
    /// ```
    /// use hs_harness::{measure::TableFamily, tables::tpch};
    ///
    /// let family = TableFamily::in_sql("tpch-q9", |n| tpch::tables(9, n), tpch::sql(9));
    /// ```
    #[cfg(feature = "tables")]
    pub fn in_sql(
        name: &str,
        tables: impl Fn(usize) -> Result<Vec<(&'static str, Table)>, hs_query::Error> + 'static,
        sql: &str,
    ) -> Self {
        use hs_sql::{Source, Statement};

        let sql = sql.to_owned();
        let bind = move |tables: &[Named]| {
            let sources =
                tables.iter().map(|(name, table)| Source { name, schema: table.schema() });
            Statement::bind(&sql, &Vec::from_iter(sources)).map_err(|error| error.to_string())
        };
        let compile = bind.clone();
        let in_order = move |n| {
            let tables = tables(n).map_err(|error| error.to_string())?;
            Ok(bind(&tables)?.sources().iter().map(|&source| tables[source].clone()).collect())
        };
        Self::of(name, in_order, move |tables| Ok(compile(tables)?.query().clone()))
    }

    fn of(
        name: &str,
        tables: impl Fn(usize) -> Result<Vec<Named>, String> + 'static,
        compile: impl Fn(&[Named]) -> Result<Query, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            plan: vec![(Suite::Default, 1000)],
            is_serial: false,
            split: Split { parts: 1, signers: 1 },
            tables: Box::new(tables),
            compile: Arc::new(compile),
        }
    }

    /// Replaces the sizes at which `suite` runs it.
    pub fn sizes(mut self, suite: Suite, sizes: &[usize]) -> Self {
        self.plan.retain(|&(planned, _)| planned != suite);
        self.plan.extend(sizes.iter().map(|&n| (suite, n)));
        self
    }

    /// Runs it on one thread only, unless `HS_BENCH_THREADS` says otherwise.
    pub fn one_thread(self) -> Self {
        Self { is_serial: true, ..self }
    }

    /// Signs each table as so many `parts` of about one length, which the `signers` take in turn.
    /// `keygen` and `sign` then time the work of all signers. No column may be unique.
    pub fn in_parts(self, parts: usize, signers: usize) -> Self {
        Self {
            split: Split { parts: parts.max(1), signers: signers.clamp(1, parts.max(1)) },
            ..self
        }
    }

    pub(super) fn at(&self, n: usize) -> Result<TableInstance, String> {
        let fault = |why: String| format!("the workload {:?} at n = {n}: {why}", self.name);
        let tables = (self.tables)(n).map_err(fault)?;
        let query = (self.compile)(&tables).map_err(fault)?;
        Ok(TableInstance { tables, split: self.split, query, compile: self.compile.clone() })
    }
}

impl fmt::Debug for TableFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableFamily").field("name", &self.name).finish_non_exhaustive()
    }
}
