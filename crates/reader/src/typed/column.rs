//! One column of typed values, from its first row to the finished [`Column`].

use arrow_schema::DataType;

use super::arrays::plain;
use super::choice::Picked;
use super::value::{DAY, Value};
use crate::columns::dates::{note_on_utc, settle_unit};
use crate::columns::figures::Figures;
use crate::columns::labels::Labels;
use crate::columns::{Cells, Notation, Type};
use crate::error::{Error, Fault, Looks};
use crate::missing::Markers;
use crate::moment::SECOND;
use crate::number::{Decimal, Mark};
use crate::request::{Missing, Request};
use crate::table::{Column, Kind, Table};

/// The years 1 to 9999, in nanoseconds since 1970.
const CALENDAR: std::ops::Range<i128> = -719_162 * DAY..2_932_897 * DAY;

/// What a column is stored as, and what it is read as.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub stored: &'a DataType,
    pub natural: Type,
    pub asked: Type,
}

enum Gathered<'a> {
    Numbers(Box<Figures>),
    Labels(Box<Labels<'a>>),
    Booleans(Vec<i64>),
    /// In microseconds.
    Moments {
        values: Vec<i64>,
        has_times: bool,
        has_zone: bool,
    },
    /// A column that is asked for as another type than its own is read as a CSV file spells it.
    Spelled(Box<dyn Cells + 'a>),
}

pub struct Gatherer<'a> {
    request: &'a Request,
    markers: &'a Markers<'a>,
    /// It has its name and its NULLs so far.
    column: Column,
    natural: Type,
    gathered: Gathered<'a>,
    rows: usize,
}

impl<'a> Gatherer<'a> {
    pub fn new(picked: &Picked, request: &'a Request, markers: &'a Markers<'a>) -> Gatherer<'a> {
        let Picked { types: Types { stored, natural, asked }, round, missing, .. } = *picked;
        let options = &request.options;
        let gathered = match (natural, asked) {
            (_, Type::HiddenLabels | Type::PublicLabels) => {
                Gathered::Labels(Box::new(Labels::new(options, asked == Type::PublicLabels)))
            }
            (Type::Numbers, Type::Numbers) => {
                let mark = options.decimal.unwrap_or(Mark::Point);
                Gathered::Numbers(Box::new(Figures::new(options, mark, round)))
            }
            (Type::Booleans, Type::Booleans) => Gathered::Booleans(Vec::new()),
            (Type::Dates, Type::Dates) => Gathered::Moments {
                values: Vec::new(),
                has_times: matches!(plain(stored), DataType::Timestamp(..)),
                has_zone: matches!(plain(stored), DataType::Timestamp(_, Some(_))),
            },
            _ => {
                let notation = Notation { mark: options.decimal, point_is_usual: true, round };
                Gathered::Spelled(asked.cells(options, notation))
            }
        };
        let mut column = Column::new(&picked.name, 0, Vec::new());
        column.allows_nulls = missing == Missing::Keep;
        Gatherer { request, markers, column, natural, gathered, rows: 0 }
    }

    /// Whether this value is missing where it cannot be NULL.
    pub fn is_lacking(&self, value: Value, line: usize) -> Result<bool, Error> {
        Ok(!self.column.allows_nulls && self.is_missing(value, line)?)
    }

    /// Apart from NULL, only the user's markers are missing: the file had a way to say so.
    fn is_missing(&self, value: Value, line: usize) -> Result<bool, Error> {
        Ok(match (value, &self.gathered) {
            (Value::Null, _) => true,
            (_, Gathered::Spelled(cells)) => cells
                .is_missing(value.to_string().trim(), self.markers)
                .map_err(|fault| self.error(fault, value, line))?,
            _ if self.request.options.missing_values.is_empty() => false,
            (Value::Number(number, _), _) => self.markers.declares_number(number),
            (Value::Text(text), _) => self.markers.declares(text),
            _ => self.markers.declares(&value.to_string()),
        })
    }

    /// Takes the value of a row that is kept.
    pub fn push(&mut self, value: Value, line: usize) -> Result<(), Error> {
        let outcome = if !self.is_missing(value, line)? {
            self.push_present(value, line)
        } else if self.column.allows_nulls {
            self.push_null();
            Ok(())
        } else {
            Err(Fault::Missing { may_be_units: false })
        };
        self.rows += 1;
        outcome.map_err(|fault| self.error(fault, value, line))
    }

    fn push_present(&mut self, value: Value, line: usize) -> Result<(), Fault> {
        match (&mut self.gathered, value) {
            (Gathered::Numbers(figures), Value::Number(number, places)) => {
                figures.push(number, places);
            }
            (Gathered::Booleans(values), Value::Boolean(truth)) => values.push(truth.into()),
            (Gathered::Moments { values, .. }, Value::Date(since) | Value::DateTime(since)) => {
                values.push(microseconds(since)?);
            }
            (Gathered::Labels(labels), Value::Text(text)) => labels.push_certain(text)?,
            (_, Value::Oversized(_)) => return Err(Fault::TooManyDigits),
            (Gathered::Labels(labels), _) => labels.push_certain(&value.to_string())?,
            (Gathered::Spelled(cells), _) => cells.push(value.to_string().trim(), line)?,
            _ => return Err(Fault::NotANumber { may_be_units: false, column: Looks::Numbers }),
        }
        Ok(())
    }

    fn push_null(&mut self) {
        self.column.nulls.push(self.rows);
        match &mut self.gathered {
            Gathered::Numbers(figures) => figures.push(Decimal::new(0, 0), 0),
            Gathered::Labels(labels) => labels.push_null(),
            Gathered::Booleans(values) | Gathered::Moments { values, .. } => values.push(0),
            Gathered::Spelled(cells) => cells.push_null(),
        }
    }

    pub fn error(&self, mut fault: Fault, value: Value, line: usize) -> Error {
        if let Fault::NotANumber { column, .. } = &mut fault {
            *column = match self.natural {
                Type::Numbers => Looks::Numbers,
                Type::Dates => Looks::Dates,
                _ => Looks::Labels,
            };
        }
        fault.at(line, &self.column.name, &value.to_string())
    }

    /// Adds the column to `table`, which has all its lines.
    pub fn finish(self, table: &mut Table) -> Result<(), Error> {
        let mut column = self.column;
        match self.gathered {
            Gathered::Numbers(figures) => figures.finish(&mut column, table).map_err(|misfit| {
                misfit.fault.at(table.lines[misfit.row], &column.name, &misfit.number.to_string())
            })?,
            Gathered::Labels(labels) => labels.finish(&mut column, table)?,
            Gathered::Booleans(values) => (column.kind, column.values) = (Kind::Boolean, values),
            Gathered::Moments { values, has_times, has_zone } => {
                column.values = values;
                settle_unit(&mut column, has_times);
                // The unit of a timestamp is its library's default, and says nothing of the data.
                if column.kind == Kind::FineDateTime {
                    column.written_places = SECOND.ilog10();
                }
                if has_zone {
                    table.notes.push(note_on_utc(&column));
                }
            }
            Gathered::Spelled(cells) => cells.finish(&mut column, table)?,
        }
        table.columns.push(column);
        Ok(())
    }
}

fn microseconds(nanoseconds: i128) -> Result<i64, Fault> {
    if !CALENDAR.contains(&nanoseconds) {
        Err(Fault::OutsideCalendar)
    } else if nanoseconds % 1000 != 0 {
        Err(Fault::FractionOfSecond)
    } else {
        Ok((nanoseconds / 1000) as i64)
    }
}
