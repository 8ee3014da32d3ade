//! The standard workloads of a [`TableScheme`](hs_query::TableScheme): a table of n rows, and a
//! query in SQL. Those on several tables are in [`tpch`].
//!
//! ```
//! use hs_harness::tables::TableWorkload;
//!
//! let table = TableWorkload::TpchQ1.table(100)?;
//! let query = TableWorkload::TpchQ1.compile(table.schema())?;
//! assert!(query.rows(&query.evaluate(&table)?)?.len() <= 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod tpch;

use std::ops::RangeInclusive;

use hs_query::{Cells, Column, Error, Kind, Query, Schema, Table, limits};
use hs_sql::Statement;

use crate::data::seeded;

const TWENTY_BITS: RangeInclusive<i64> = 0..=(1 << 20) - 1;

/// A table for each number of rows, and one query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableWorkload {
    /// The sample variance of one column of seeded 20-bit values, signed with steps.
    Variance,
    /// The median of the same column.
    Median,
    /// Whether the average of seeded grades, weighted by credits, reaches 3.5.
    PrivateAverage,
    /// Query 1 of TPC-H, on its `lineitem` of about n rows.
    TpchQ1,
    /// The same with nothing declared: hidden labels, the ranges of the types, and NULLs allowed.
    TpchQ1Undeclared,
    /// Query 6 of TPC-H, likewise.
    TpchQ6,
    /// A count and an average of 20-bit values for each of 4 labels.
    Groups4,
    /// The same for each of 1,000 labels.
    Groups1000,
    /// The top 10 of 1,000 hidden labels by their average, among those with over 90 rows.
    GroupsHaving,
    /// The median for each of 500 labels.
    GroupsMedian,
}

impl TableWorkload {
    /// Every workload.
    pub const ALL: [Self; 10] = [
        Self::Variance,
        Self::Median,
        Self::PrivateAverage,
        Self::TpchQ1,
        Self::TpchQ1Undeclared,
        Self::TpchQ6,
        Self::Groups4,
        Self::Groups1000,
        Self::GroupsHaving,
        Self::GroupsMedian,
    ];

    /// The name in results and in `HS_BENCH_ONLY`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Variance => "table-variance",
            Self::Median => "table-median",
            Self::PrivateAverage => "private-average",
            Self::TpchQ1 => "tpch-q1",
            Self::TpchQ1Undeclared => "tpch-q1-undeclared",
            Self::TpchQ6 => "tpch-q6",
            Self::Groups4 => "groups-4",
            Self::Groups1000 => "groups-1000",
            Self::GroupsHaving => "groups-having",
            Self::GroupsMedian => "groups-median",
        }
    }

    /// The query, on the table `t`, or on `lineitem` in TPC-H.
    pub fn sql(self) -> &'static str {
        match self {
            Self::Variance => "SELECT var_samp(x) FROM t",
            Self::Median => "SELECT median(x) FROM t",
            Self::PrivateAverage => "SELECT sum(grade * credits) / sum(credits) >= 3.5 FROM t",
            Self::TpchQ1 | Self::TpchQ1Undeclared => tpch::sql(1),
            Self::TpchQ6 => tpch::sql(6),
            Self::Groups4 | Self::Groups1000 => "SELECT k, count(*), avg(x) FROM t GROUP BY k",
            Self::GroupsHaving => {
                "SELECT k, avg(x) FROM t GROUP BY k HAVING count(*) > 90 ORDER BY avg(x) DESC LIMIT 10"
            }
            Self::GroupsMedian => "SELECT k, median(x) FROM t GROUP BY k",
        }
    }

    /// Parses and compiles the query, as a verifier must.
    pub fn compile(self, schema: &Schema) -> Result<Query, hs_sql::Error> {
        // The only table also answers to `t`.
        Ok(Statement::compile(self.sql(), "lineitem", schema)?.query().clone())
    }

    /// The table of `rows` rows. In TPC-H it has about as many.
    ///
    /// # Errors
    ///
    /// `rows` is 0, or more than a table may have.
    pub fn table(self, rows: usize) -> Result<Table, Error> {
        if rows > limits::ROWS {
            return Err(Error::OverLimit { what: "rows", allowed: limits::ROWS as u64 });
        }
        let column = |name, kind, range| {
            let cells = Cells::from(seeded(name, rows, &range));
            (Column::new(name, kind, range), cells)
        };
        let x = || column("x", Kind::Number(0), TWENTY_BITS);
        let labelled = |count: i64| {
            let labels = (0..count).map(|label| format!("{label:03}")).collect();
            column("k", Kind::Category(labels), 0..=count - 1)
        };
        let lineitem = |query| tpch::tables(query, rows).map(|mut tables| tables.remove(0).1);
        Table::new(match self {
            Self::Variance | Self::Median => vec![x()],
            Self::PrivateAverage => vec![
                (
                    Column::new("grade", Kind::Number(1), 0..=40),
                    seeded("grade", rows, &(30..=40)).into(),
                ),
                (
                    Column::new("credits", Kind::Number(0), 0..=15),
                    seeded("credits", rows, &(1..=6)).into(),
                ),
            ],
            Self::TpchQ1 => return lineitem(1),
            Self::TpchQ6 => return lineitem(6),
            Self::TpchQ1Undeclared => {
                let table = lineitem(1)?;
                let columns = table.schema().columns().iter().cloned().zip(0..);
                columns.map(|(it, index)| undeclared((it, table.cells(index).clone()))).collect()
            }
            Self::Groups4 => vec![labelled(4), x()],
            Self::Groups1000 => vec![labelled(1000), x()],
            Self::GroupsHaving => {
                let (column, cells) = undeclared(labelled(1000));
                vec![(Column { nullable: false, ..column }, cells), x()]
            }
            Self::GroupsMedian => vec![labelled(500), x()],
        })
    }
}

/// The column as a signer gets it who declares nothing, and allows NULLs.
fn undeclared((column, cells): (Column, Cells)) -> (Column, Cells) {
    let (kind, cells) = match column.kind {
        Kind::Category(labels) => (Kind::Text, cells.labelled(labels)),
        kind => (kind, cells),
    };
    (Column { nullable: true, ..Column::covering(column.name, kind, &cells) }, cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_workloads_have_the_groups_that_their_names_say() {
        let groups = TableWorkload::ALL.map(|workload| {
            let table = workload.table(12_000).unwrap();
            let query = workload.compile(table.schema()).unwrap();
            query.rows(&query.evaluate(&table).unwrap()).unwrap().len()
        });
        assert_eq!(groups, [1, 1, 1, 4, 4, 1, 4, 1000, 0, 500]);
    }

    #[test]
    fn enough_groups_pass_having_to_fill_the_limit() {
        let table = TableWorkload::GroupsHaving.table(100_000).unwrap();
        let query = TableWorkload::GroupsHaving.compile(table.schema()).unwrap();
        assert_eq!(query.rows(&query.evaluate(&table).unwrap()).unwrap().len(), 10);
    }

    #[test]
    fn a_size_that_does_not_exist_is_refused() {
        assert_eq!(TableWorkload::Median.table(0), Err(Error::EmptyTable));
        assert!(matches!(TableWorkload::Median.table(usize::MAX), Err(Error::OverLimit { .. })));
    }
}
