//! Which columns are rounded, and to how many decimal places.

use hs_text::names::find_all;

use crate::columns::Type;
use crate::error::Error;
use crate::options::Options;

pub struct Rounding {
    /// The places of every column that has none of its own.
    others: Option<u32>,
    single: Vec<Rounded>,
}

struct Rounded {
    /// The column's place in the file, from 0.
    index: usize,
    name: String,
    places: u32,
}

impl Rounding {
    /// For a table whose columns have these names.
    pub fn new(options: &Options, names: &[String]) -> Result<Rounding, Error> {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let indices = find_all(options.round_columns.iter().map(|(column, _)| column), &names)?;
        let single = indices.into_iter().zip(&options.round_columns).map(|(index, (_, places))| {
            Rounded { index, name: names[index].to_owned(), places: *places }
        });
        Ok(Rounding { others: options.round, single: single.collect() })
    }

    pub fn places(&self, index: usize) -> Option<u32> {
        let own = self.single.iter().find(|column| column.index == index);
        own.map(|column| column.places).or(self.others)
    }

    /// Stops at a column that is named to no effect. `chosen` has each index and its type.
    pub fn check(&self, chosen: &[(usize, Type)]) -> Result<(), Error> {
        let may_hold_numbers = |index| {
            [Type::Numbers, Type::Nulls].into_iter().any(|holds| chosen.contains(&(index, holds)))
        };
        match self.single.iter().find(|column| !may_hold_numbers(column.index)) {
            Some(column) => Err(Error::NotRoundable { column: column.name.clone() }),
            None => Ok(()),
        }
    }
}
