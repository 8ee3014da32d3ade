//! Bringing the cells that were read to the types of a schema.

use hs_query::{Cells, Column, Kind, Value};
use hs_reader::{Kind as Read, Table, find_all};
use hs_text::{counted, quoted};

use super::{SharedSchema, selector};
use crate::error::{Error, Result};
use crate::signer::convert::with_lines;
use crate::signer::range::tick;

/// Why a cell does not fit its column in a [`SharedSchema`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// It has more decimal places than these.
    #[error("has more than the schema's {}", counted(*.0 as usize, "decimal place"))]
    Places(u32),
    /// It has a time of day, in a column of dates.
    #[error("has a time of day, and the schema has dates alone")]
    TimeOfDay,
    /// It has a fraction of a second, in a column without microseconds.
    #[error("has a fraction of a second, and the schema has whole seconds")]
    FractionOfSecond,
    /// It is outside the range with these ends.
    #[error("is outside the schema's range {0}..{1}")]
    Range(String, String),
    /// It is none of the public labels.
    #[error("is not among the schema's labels")]
    Label,
    /// It is NULL.
    #[error("is not allowed by the schema")]
    Null,
}

impl SharedSchema {
    /// The columns of `table` that this schema names, in its order.
    pub(in crate::signer) fn find<'a>(
        &self,
        table: &'a Table,
    ) -> Result<Vec<&'a hs_reader::Column>> {
        let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
        let wanted: Vec<_> = self.0.columns().iter().map(selector).collect();
        Ok(find_all(&wanted, &names)?.into_iter().map(|index| &table.columns[index]).collect())
    }

    /// The cells of `table` under this schema.
    pub(in crate::signer) fn fit(&self, table: &Table) -> Result<hs_query::Table> {
        let columns = self.0.columns().iter().zip(self.find(table)?);
        let cells = columns.map(|(column, read)| cells(column, read, &table.lines));
        let cells = cells.collect::<Result<_>>()?;
        hs_query::Table::of_schema(self.0.with_rows(table.rows())?, cells)
            .map_err(|error| with_lines(error, table))
    }
}

/// How an integer as it was read becomes one as it is signed.
enum Conversion {
    Same,
    /// For each label that was read, its rank among the schema's.
    Ranks(Vec<Option<usize>>),
    Times(i128),
    /// The misfit is that of a cell which leaves a remainder.
    Over(i128, Misfit),
}

impl Conversion {
    fn between(read: &hs_reader::Column, column: &Column) -> Option<Conversion> {
        // Any higher power takes every cell but 0 out of 64 bits, as this one does.
        let ten_to = |exponent: u32| 10i128.pow(exponent.min(19));
        Some(match (&read.kind, &column.kind) {
            (Read::Boolean, Kind::Boolean) | (Read::Category(_), Kind::Text) => Conversion::Same,
            (Read::Category(found), Kind::Category(labels)) => {
                Conversion::Ranks(found.iter().map(|it| labels.binary_search(it).ok()).collect())
            }
            (Read::Number, &Kind::Number(places)) if read.scale <= places => {
                Conversion::Times(ten_to(places - read.scale))
            }
            (Read::Number, &Kind::Number(places)) => {
                Conversion::Over(ten_to(read.scale - places), Misfit::Places(places))
            }
            (_, kind) => match (i128::from(tick(read)?), i128::from(kind.tick()?)) {
                (from, to) if from >= to => Conversion::Times(from / to),
                (from, to) if *kind == Kind::Date => Conversion::Over(to / from, Misfit::TimeOfDay),
                (from, to) => Conversion::Over(to / from, Misfit::FractionOfSecond),
            },
        })
    }

    fn apply(&self, value: i64, column: &Column) -> Result<i64, Misfit> {
        let converted = match self {
            Conversion::Same => return Ok(value),
            Conversion::Ranks(ranks) => {
                let rank = ranks.get(value as usize).copied().flatten();
                return rank.map(|rank| rank as i64).ok_or(Misfit::Label);
            }
            Conversion::Times(factor) => i128::from(value) * factor,
            Conversion::Over(divisor, _) if i128::from(value) % divisor == 0 => {
                i128::from(value) / divisor
            }
            Conversion::Over(_, misfit) => return Err(misfit.clone()),
        };
        let end = |end| column.kind.value(Some(end)).to_string();
        let admitted = i64::try_from(converted).ok().filter(|&cell| column.admits(Some(cell)));
        admitted.ok_or_else(|| Misfit::Range(end(column.min), end(column.max)))
    }
}

fn cells(column: &Column, read: &hs_reader::Column, lines: &[usize]) -> Result<Cells> {
    let conversion = Conversion::between(read, column).ok_or_else(|| {
        let (name, noun) = (quoted(&column.name), column.kind.noun());
        Error::Schema(format!("column {name} holds {noun}, and was read as another type"))
    })?;
    let mut nulls = read.nulls.iter().peekable();
    let cell = |(row, &value): (usize, &i64)| {
        let value = nulls.next_if_eq(&&row).is_none().then_some(value);
        let fitted = match value {
            Some(value) => conversion.apply(value, column).map(Some),
            None if column.nullable => Ok(None),
            None => Err(Misfit::Null),
        };
        fitted.map_err(|why| Error::Misfit {
            line: lines.get(row).copied().unwrap_or(0),
            column: read.name.clone(),
            cell: value.map_or("NULL".into(), |value| shown(read, value)),
            why,
        })
    };
    let cells: Cells = read.values.iter().enumerate().map(cell).collect::<Result<_>>()?;
    Ok(match (&read.kind, &column.kind) {
        (Read::Category(labels), Kind::Text) => cells.labelled(labels.clone()),
        _ => cells,
    })
}

/// A cell as it was read, for a message.
fn shown(read: &hs_reader::Column, value: i64) -> String {
    let value = match &read.kind {
        Read::Category(labels) => {
            return quoted(labels.get(value as usize).map_or("", String::as_str));
        }
        Read::Number => Kind::Number(read.scale).value(Some(value)),
        Read::Boolean => Value::Bool(value != 0),
        Read::Date => Value::Date(value),
        Read::DateTime => Kind::Timestamp.value(Some(value)),
        Read::FineDateTime => Value::Timestamp(value),
    };
    value.to_string()
}
