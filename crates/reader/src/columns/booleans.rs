//! A column's cells as true and false.

use super::Cells;
use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::table::{Column, Kind, Table};

#[derive(Default)]
pub struct Booleans(Vec<i64>);

fn value(cell: &str) -> Result<i64, Fault> {
    let known = ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word));
    known.map(|value| value as i64).ok_or(Fault::NotABoolean)
}

pub fn is_boolean(cell: &str) -> bool {
    value(cell).is_ok()
}

impl Cells for Booleans {
    fn is_missing(&self, cell: &str, markers: &Markers) -> Result<bool, Fault> {
        Ok(markers.has_word(cell))
    }

    fn check(&mut self, cell: &str, _: usize) -> Result<(), Fault> {
        value(cell).map(drop)
    }

    fn push(&mut self, cell: &str, _: usize) -> Result<(), Fault> {
        self.0.push(value(cell)?);
        Ok(())
    }

    fn push_null(&mut self) {
        self.0.push(0);
    }

    fn finish(self: Box<Self>, column: &mut Column, _: &mut Table) -> Result<(), Error> {
        (column.kind, column.values) = (Kind::Boolean, self.0);
        Ok(())
    }
}
