//! Gathering one column's cells, with a file for each type.

mod booleans;
mod dates;
mod labels;
mod marks;
mod nulls;
mod numbers;
mod sentinel;

pub use self::booleans::is_boolean;
use crate::error::{Error, Fault};
use crate::missing::Markers;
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
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Numbers,
    HiddenLabels,
    PublicLabels,
    Dates,
    Booleans,
    /// Missing cells alone.
    Nulls,
}

impl Type {
    /// An empty column of this type. `point_is_usual` says whether the rest of the table lets
    /// `1.234` pass for a fraction.
    pub fn cells(self, options: &Options, point_is_usual: bool) -> Box<dyn Cells + '_> {
        match self {
            Type::Numbers => Box::new(numbers::Numbers::new(options, point_is_usual)),
            Type::HiddenLabels => Box::new(labels::Labels::new(options, false)),
            Type::PublicLabels => Box::new(labels::Labels::new(options, true)),
            Type::Dates => Box::new(dates::Dates::new(&options.date_formats)),
            Type::Booleans => Box::new(booleans::Booleans::default()),
            Type::Nulls => Box::new(nulls::Nulls),
        }
    }
}
