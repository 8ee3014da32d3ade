//! Gathering one column's cells, with a file for each type.

mod booleans;
mod dates;
mod labels;
mod marks;
mod numbers;
mod sentinel;

use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::request::Request;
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

/// An empty column of the type that this place among the request's columns has. `point_is_usual`
/// says whether the rest of the table lets `1.234` pass for a fraction.
pub fn for_place(place: usize, request: &Request, point_is_usual: bool) -> Box<dyn Cells + '_> {
    let numbers = if request.has_no_numbers() { 0 } else { request.columns.len().max(1) };
    let hidden = numbers + request.categories.len();
    let labels = hidden + request.public_categories.len();
    if place < numbers {
        Box::new(numbers::Numbers::new(&request.options, point_is_usual))
    } else if place < labels {
        Box::new(labels::Labels::new(&request.options, place >= hidden))
    } else if place < labels + request.dates.len() {
        Box::new(dates::Dates::new(&request.options.date_formats))
    } else {
        Box::new(booleans::Booleans::default())
    }
}
