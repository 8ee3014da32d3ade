//! What only the server knows: the tables, and the frames of its query.

use std::sync::OnceLock;

use hs_curve::{Scalar, reduce};
use hs_query::{
    Table, label_number,
    plan::{Solution, Vector},
};

#[derive(Default)]
pub(crate) struct Knowledge<'a> {
    pub tables: Vec<&'a Table>,
    /// How many rows each frame of the plan has.
    pub rows: Vec<usize>,
    /// Only the tests of a gadget have none.
    solution: Option<&'a Solution<'a>>,
    /// For each link, how many rows find each row.
    visits: Vec<Vector>,
    /// For each table and column, the number of each hidden label.
    labels: Vec<Vec<OnceLock<Vec<Scalar>>>>,
    /// For each table and column, the largest magnitude of a cell.
    largest: Vec<Vec<OnceLock<u64>>>,
}

impl<'a> Knowledge<'a> {
    /// That of a server which has no query.
    pub fn of_tables(tables: Vec<&'a Table>) -> Self {
        let widths = tables.iter().map(|table| table.schema().columns().len());
        let labels = widths.clone().map(|width| vec![OnceLock::new(); width]).collect();
        let largest = widths.map(|width| vec![OnceLock::new(); width]).collect();
        Self { labels, largest, tables, ..Self::default() }
    }

    /// The same with no table, and one hidden frame.
    #[cfg(test)]
    pub fn of_rows(rows: usize) -> Self {
        Self { rows: vec![rows], ..Self::default() }
    }

    pub fn new(solution: &'a Solution<'a>) -> Self {
        let rows: Vec<_> = solution.frames.iter().map(|frame| frame.rows).collect();
        let visits = solution.plan.links.iter().zip(&solution.found).map(|(link, found)| {
            let mut visits = vec![0; found.as_ref().map_or(0, |_| rows[link.to])];
            for &row in found.iter().flatten() {
                visits.get_mut(row as usize).into_iter().for_each(|count| *count += 1);
            }
            Vector::Short(visits)
        });
        let visits = visits.collect();
        Self { rows, solution: Some(solution), visits, ..Self::of_tables(solution.tables.clone()) }
    }

    pub fn solution(&self) -> &'a Solution<'a> {
        self.solution.expect("a query's shape is proved from its solution")
    }

    /// How many rows find each row by this link.
    pub fn visits(&self, link: usize) -> &Vector {
        &self.visits[link]
    }

    /// The largest magnitude of a cell in a column.
    pub fn largest(&self, table: usize, column: usize) -> u64 {
        let cells = self.tables[table].cells(column).values().iter();
        *self.largest[table][column]
            .get_or_init(|| cells.map(|cell| cell.unsigned_abs()).fold(0, u64::max))
    }

    /// The number of each label in a column of hidden text.
    pub fn label_numbers(&self, table: usize, column: usize) -> &[Scalar] {
        // Not in parallel: a thread that waited here could be handed a task that waits for it.
        self.labels[table][column].get_or_init(|| {
            let labels = self.tables[table].cells(column).labels().iter();
            labels.map(|label| reduce(&label_number(label))).collect()
        })
    }
}
