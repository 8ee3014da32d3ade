//! What only the server knows: the tables, and the frames of its query.

use std::sync::OnceLock;

use hs_curve::{Scalar, reduce};
use hs_query::{
    HeldPart, Holding,
    crew::{Crew, Lost},
    label_number,
    plan::{Solution, Vector},
};

#[derive(Default)]
pub(crate) struct Knowledge<'a> {
    pub tables: Vec<Holding<'a>>,
    /// The machines that hold the other parts.
    pub crew: Crew<'a>,
    /// How many rows each frame of the plan has.
    pub rows: Vec<usize>,
    /// Only the tests of a gadget have none.
    solution: Option<&'a Solution<'a>>,
    /// For each link, how many rows find each row.
    visits: Vec<Vector>,
    /// For each table, each of its parts at hand, and each column.
    facts: Vec<Vec<Vec<Facts>>>,
}

/// What is worked out of a column's cells when it is first needed.
#[derive(Clone, Default)]
struct Facts {
    labels: OnceLock<Vec<Scalar>>,
    largest: OnceLock<u64>,
}

impl<'a> Knowledge<'a> {
    /// That of a server which has no query.
    pub fn of_tables(tables: Vec<Holding<'a>>) -> Self {
        let of_part =
            |part: &HeldPart<'_>| vec![Facts::default(); part.table.schema().columns().len()];
        let facts =
            tables.iter().map(|table| table.parts().iter().map(of_part).collect()).collect();
        Self { facts, tables, ..Self::default() }
    }

    /// The same with no table, and one hidden frame.
    #[cfg(test)]
    pub fn of_rows(rows: usize) -> Self {
        Self { rows: vec![rows], ..Self::default() }
    }

    /// All machines call it together.
    pub fn new(solution: &'a Solution<'a>) -> Result<Self, Lost> {
        let links = 0..solution.plan.links.len();
        Ok(Self {
            crew: solution.crew,
            rows: solution.frames.iter().map(|frame| frame.rows).collect(),
            solution: Some(solution),
            visits: links.map(|link| solution.visits(link)).collect::<Result<_, _>>()?,
            ..Self::of_tables(solution.tables.clone())
        })
    }

    pub fn solution(&self) -> &'a Solution<'a> {
        self.solution.expect("a query's shape is proved from its solution")
    }

    /// How many rows find each row by this link.
    pub fn visits(&self, link: usize) -> &Vector {
        &self.visits[link]
    }

    /// The largest magnitude of a cell in a column of a part.
    pub fn largest(&self, table: usize, part: usize, column: usize) -> u64 {
        let cells = self.tables[table].parts()[part].table.cells(column).values().iter();
        let largest = &self.facts[table][part][column].largest;
        *largest.get_or_init(|| cells.map(|cell| cell.unsigned_abs()).fold(0, u64::max))
    }

    /// The number of each label that a part has in a column of hidden text.
    pub fn label_numbers(&self, table: usize, part: usize, column: usize) -> &[Scalar] {
        // Not in parallel: a thread that waited here could be handed a task that waits for it.
        self.facts[table][part][column].labels.get_or_init(|| {
            let labels = self.tables[table].parts()[part].table.cells(column).labels().iter();
            labels.map(|label| reduce(&label_number(label))).collect()
        })
    }
}
