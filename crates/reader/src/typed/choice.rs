//! Which columns of an Arrow schema a request asks for, and as what.

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Schema;
use hs_text::names::find_all;
use hs_text::quoted;

use super::arrays::type_of;
use super::column::Types;
use crate::columns::Type;
use crate::error::Error;
use crate::limits::Limit;
use crate::request::{Missing, Request};
use crate::rounding::Rounding;

/// How pandas starts the name of an index that has none.
const UNNAMED_INDEX: &str = "__index_level_";

pub struct Choice<'a> {
    /// In the order of the result.
    pub columns: Vec<Picked<'a>>,
    pub notes: Vec<String>,
}

pub struct Picked<'a> {
    /// The column's place in the schema, from 0.
    pub index: usize,
    pub name: String,
    pub types: Types<'a>,
    pub round: Option<u32>,
    pub missing: Missing,
}

impl<'a> Choice<'a> {
    pub fn new(schema: &'a Schema, request: &Request) -> Result<Choice<'a>, Error> {
        let names = names(schema);
        let (wanted, notes) = wanted(&names, request)?;
        if wanted.len() > request.limits.columns {
            return Err(Limit::Columns.passed(request.limits.columns, None));
        }
        let rounding = Rounding::new(&request.options, &names)?;
        let missing = request.missing_in(&Vec::from_iter(names.iter().map(String::as_str)))?;
        let mut columns = Vec::new();
        for (index, asked) in wanted {
            let (field, name) = (schema.field(index), names[index].clone());
            let refusal = |found| Error::ColumnType { column: name.clone(), found };
            let natural = type_of(field).map_err(refusal)?;
            let types =
                Types { stored: field.data_type(), natural, asked: asked.unwrap_or(natural) };
            let (round, missing) = (rounding.places(index), missing[index]);
            columns.push(Picked { index, name, types, round, missing });
        }
        let typed: Vec<_> = columns.iter().map(|it| (it.index, it.types.asked)).collect();
        rounding.check(&typed)?;
        Ok(Choice { columns, notes })
    }

    /// An array for each column, from a batch that has the whole schema.
    pub fn arrays(&self, batch: &RecordBatch) -> Result<Vec<ArrayRef>, Error> {
        self.arrays_by(batch, |index| index)
    }

    /// As [`arrays`](Self::arrays), where `place` says where the batch has a column of the schema.
    pub fn arrays_by(
        &self,
        batch: &RecordBatch,
        place: impl Fn(usize) -> usize,
    ) -> Result<Vec<ArrayRef>, Error> {
        let array = |column: &Picked| match batch.columns().get(place(column.index)) {
            Some(array) if array.data_type() == column.types.stored => Ok(array.clone()),
            _ => Err(unlike_schema()),
        };
        self.columns.iter().map(array).collect()
    }
}

pub fn unlike_schema() -> Error {
    Error::Damaged { format: "Arrow", cause: "a batch is unlike its schema".into() }
}

fn names(schema: &Schema) -> Vec<String> {
    let name = |(index, name): (usize, &str)| match name {
        "" => format!("column {}", index + 1),
        name => name.to_owned(),
    };
    schema.fields().iter().map(|field| field.name().trim()).enumerate().map(name).collect()
}

/// A column's index, and its type unless it keeps its own.
type Wanted = (usize, Option<Type>);

/// The columns to read, and a note on each that is passed over.
fn wanted(names: &[String], request: &Request) -> Result<(Vec<Wanted>, Vec<String>), Error> {
    let borrowed: Vec<_> = names.iter().map(String::as_str).collect();
    let indices = find_all(request.selectors(), &borrowed)?;
    let declared: Vec<Wanted> = indices.into_iter().zip(request.types().map(Some)).collect();
    if let Some(indices) = request.narrowed(&borrowed)? {
        let asked = |index| declared.iter().find(|(at, _)| *at == index).copied();
        let wanted = indices.into_iter().map(|index| asked(index).unwrap_or((index, None)));
        return Ok((wanted.collect(), Vec::new()));
    }
    if !request.all && !declared.is_empty() {
        return Ok((declared, Vec::new()));
    }

    let (mut wanted, mut notes) = (Vec::new(), Vec::new());
    for (index, name) in names.iter().enumerate() {
        match declared.iter().find(|(at, _)| *at == index) {
            Some(&column) => wanted.push(column),
            None if name.starts_with(UNNAMED_INDEX) => notes.push(format!(
                "column {} is a data frame's index, and is left out unless it is chosen by name",
                quoted(name)
            )),
            None => wanted.push((index, None)),
        }
    }
    match wanted[..] {
        [] => Err(Error::Empty),
        _ if request.all => Ok((wanted, notes)),
        // The column of a one-column table, which needs no choosing, holds numbers.
        [(only, _)] => Ok((vec![(only, Some(Type::Numbers))], notes)),
        _ => Err(Error::NoneChosen { names: names.to_vec() }),
    }
}
