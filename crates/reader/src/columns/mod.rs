//! Gathering one column's cells, with a file for each type.

mod booleans;
pub mod dates;
pub mod figures;
pub mod labels;
mod marks;
mod nulls;
mod numbers;
mod sentinel;

pub use self::booleans::is_boolean;
use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::number::Mark;
use crate::options::Options;
use crate::table::{Column, Table};

/// A column while its cells come in.
pub trait Cells {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault>;

    /// Checks a cell of a row that is skipped, where a bad one still shows a misread table.
    fn check(&mut self, cell: &str, line: usize) -> Result<(), Fault>;

    fn push(&mut self, cell: &str, line: usize) -> Result<(), Fault>;

    fn push_null(&mut self);

    /// Settles what only the whole column shows, and fills in a column that has its name and NULLs.
    fn finish(self: Box<Self>, column: &mut Column, table: &mut Table) -> Result<(), Error>;
}

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Numbers,
    HiddenLabels,
    PublicLabels,
    Dates,
    Booleans,
    /// Missing cells alone.
    Nulls,
}

/// How to read one column, if it holds numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    /// The decimal mark, if the cells need not show it.
    pub mark: Option<Mark>,
    /// Whether the rest of the table lets `1.234` pass for a fraction.
    pub point_is_usual: bool,
    /// The decimal places to round to.
    pub round: Option<u32>,
}

impl Type {
    /// An empty column of this type.
    pub fn cells(self, options: &Options, notation: Notation) -> Box<dyn Cells + '_> {
        match self {
            Type::Numbers => Box::new(numbers::Numbers::new(options, notation)),
            Type::HiddenLabels => Box::new(labels::Labels::new(options, false)),
            Type::PublicLabels => Box::new(labels::Labels::new(options, true)),
            Type::Dates => Box::new(dates::Dates::new(&options.date_formats)),
            Type::Booleans => Box::new(booleans::Booleans::default()),
            Type::Nulls => Box::new(nulls::Nulls),
        }
    }
}
