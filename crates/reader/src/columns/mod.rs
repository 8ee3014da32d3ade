//! Gathering one column's cells, with a file for each type.

mod cells;
mod dates;
mod labels;
mod marks;
mod numbers;
mod sentinel;

pub use self::cells::{Cells, Context};
use crate::request::Request;

/// An empty column of the type that this place among the request's columns has.
pub fn for_place(place: usize, request: &Request) -> Box<dyn Cells + '_> {
    let numbers = if request.has_no_numbers() { 0 } else { request.columns.len().max(1) };
    if place < numbers {
        Box::new(numbers::Numbers::new(&request.options))
    } else if place < numbers + request.categories.len() {
        Box::new(labels::Labels::default())
    } else {
        Box::new(dates::Dates::new(request.options.date_format.as_deref()))
    }
}
