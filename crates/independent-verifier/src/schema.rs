//! The schema of a table, and where its strands are.

use ciborium::Value;

use crate::file::map;

/// What the integers of a column stand for.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Decimal numbers, with this many places.
    Number(u32),
    /// Ranks among these labels.
    Category(Vec<String>),
    /// Labels that stay hidden.
    Text,
    /// 0 for false and 1 for true.
    Boolean,
    /// Days.
    Date,
    /// Seconds.
    Timestamp,
    /// Microseconds.
    FineTimestamp,
}

/// The `calendar-field`s of `sumcheck.cddl`, in the order of their strands.
pub(crate) const FIELDS: [&str; 8] =
    ["year", "month", "day", "day-of-year", "weekday", "days", "hour", "minute"];

/// A `typed-column` of `sumcheck.cddl`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    pub min: i64,
    pub max: i64,
    pub steps: bool,
    pub nullable: bool,
    pub unique: bool,
    pub calendar: bool,
}

impl Column {
    pub(crate) fn digits(&self) -> u32 {
        let hex_digits = format!("{:x}", self.max.abs_diff(self.min)).len();
        if self.steps { hex_digits as u32 } else { 0 }
    }

    pub(crate) fn digit(&self, cell: i64, position: u32) -> usize {
        (cell.abs_diff(self.min) / 16u64.pow(position) % 16) as usize
    }

    /// How many of its strands come before those of its calendar.
    pub(crate) fn strands_before_fields(&self) -> usize {
        1 + usize::from(self.nullable) + 15 * self.digits() as usize
    }

    fn fields(&self) -> usize {
        match (self.calendar, &self.kind) {
            (false, _) => 0,
            (true, Kind::Date) => 5,
            (true, _) => FIELDS.len(),
        }
    }

    fn encoded(&self) -> Value {
        let kind = match &self.kind {
            Kind::Number(scale) => map([("number", (*scale).into())]),
            Kind::Category(labels) => {
                map([("category", Value::Array(labels.iter().cloned().map(Value::Text).collect()))])
            }
            Kind::Text => "text".into(),
            Kind::Boolean => "boolean".into(),
            Kind::Date => "date".into(),
            Kind::Timestamp => "timestamp".into(),
            Kind::FineTimestamp => "fine-timestamp".into(),
        };
        let mut fields = vec![
            ("name", self.name.clone().into()),
            ("kind", kind),
            ("min", self.min.into()),
            ("max", self.max.into()),
            ("steps", self.steps.into()),
            ("nullable", self.nullable.into()),
        ];
        for (name, is_set) in [("unique", self.unique), ("calendar", self.calendar)] {
            if is_set {
                fields.push((name, true.into()));
            }
        }
        Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

/// A form in a table's strands: a `row-input` of `sumcheck.cddl`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Input {
    Live,
    Value(usize),
    Present(usize),
    Digit {
        column: usize,
        position: u32,
        set: u32,
    },
    /// A column, and the place of a field among the strands of its calendar.
    Field(usize, usize),
}

/// A table's columns and its number of rows.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Schema {
    pub columns: Vec<Column>,
    pub rows: usize,
}

impl Schema {
    /// The first of a column's strands. They follow `live`, and those of all earlier columns.
    pub(crate) fn value_strand(&self, column: usize) -> usize {
        let strands = |column: &Column| column.strands_before_fields() + column.fields();
        1 + self.columns[..column].iter().map(strands).sum::<usize>()
    }

    pub(crate) fn encoded_columns(&self) -> Value {
        Value::Array(self.columns.iter().map(Column::encoded).collect())
    }

    pub(crate) fn encoded(&self) -> Value {
        Value::Array(vec![self.encoded_columns(), (self.rows as u64).into()])
    }
}
