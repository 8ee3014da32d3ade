//! A column whose cells are all missing, so that nothing shows its type.

use hs_text::quoted;

use super::Cells;
use crate::error::{Error, Fault};
use crate::missing::Markers;
use crate::table::{Column, Kind, Table};

pub struct Nulls;

impl Cells for Nulls {
    fn is_missing(&self, _: &str, _: &Markers) -> Result<bool, Fault> {
        Ok(true)
    }

    fn check(&mut self, _: &str, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn push(&mut self, _: &str, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn push_null(&mut self) {}

    fn finish(self: Box<Self>, column: &mut Column, table: &mut Table) -> Result<(), Error> {
        column.kind = Kind::Category(Vec::new());
        column.values = vec![0; table.rows()];
        let name = quoted(&column.name);
        table.notes.push(format!("every cell of column {name} is missing, so it is all NULL"));
        Ok(())
    }
}
