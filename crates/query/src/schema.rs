//! What a signed table says about itself, and a query is typed against. All of it is public.
//! [`Strands`](crate::Strands) says how a scheme lays the same columns out.

use std::{
    ops::Not,
    sync::{Arc, OnceLock},
};

use hs_core::wire::bounded;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Column, Error, Kind, error::at_most, labels::Labels, limits};

/// A table's columns and its number of rows. It is cheap to clone.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Schema {
    stored: Arc<[StoredColumn]>,
    rows: usize,
    /// As strings, labels take many times their size in a file. A schema comes with a proof, so
    /// they are made only when they are first read.
    columns: Arc<OnceLock<Vec<Column>>>,
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.has_columns_of(other)
    }
}

impl Eq for Schema {}

#[derive(Deserialize)]
struct Stored(
    #[serde(deserialize_with = "bounded::<_, _, { limits::COLUMNS }>")] Vec<StoredColumn>,
    usize,
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredColumn {
    name: String,
    kind: StoredKind,
    min: i64,
    max: i64,
    steps: bool,
    nullable: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    unique: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    calendar: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredKind {
    Number(u32),
    Category(Labels),
    Text,
    Boolean,
    Date,
    Timestamp,
    FineTimestamp,
}

impl StoredColumn {
    fn of(column: &Column) -> Self {
        let Column { min, max, steps, nullable, unique, calendar, .. } = *column;
        let kind = match &column.kind {
            Kind::Number(scale) => StoredKind::Number(*scale),
            Kind::Category(labels) => StoredKind::Category(labels.iter().collect()),
            Kind::Text => StoredKind::Text,
            Kind::Boolean => StoredKind::Boolean,
            Kind::Date => StoredKind::Date,
            Kind::Timestamp => StoredKind::Timestamp,
            Kind::FineTimestamp => StoredKind::FineTimestamp,
        };
        Self { name: column.name.clone(), kind, min, max, steps, nullable, unique, calendar }
    }

    fn column(&self) -> Column {
        let Self { min, max, steps, nullable, unique, calendar, .. } = *self;
        let kind = match &self.kind {
            StoredKind::Number(scale) => Kind::Number(*scale),
            StoredKind::Category(labels) => Kind::Category(labels.to_vec()),
            StoredKind::Text => Kind::Text,
            StoredKind::Boolean => Kind::Boolean,
            StoredKind::Date => Kind::Date,
            StoredKind::Timestamp => Kind::Timestamp,
            StoredKind::FineTimestamp => Kind::FineTimestamp,
        };
        Column { name: self.name.clone(), kind, min, max, steps, nullable, unique, calendar }
    }

    fn check(&self) -> Result<(), Error> {
        let within = |bits: u32| -(1 << bits) <= self.min && self.max < 1 << bits;
        let has_dates = matches!(
            self.kind,
            StoredKind::Date | StoredKind::Timestamp | StoredKind::FineTimestamp
        );
        let reason = match &self.kind {
            _ if self.min > self.max => "its range is empty",
            _ if self.unique && self.nullable => "it is a key, and allows missing cells",
            _ if self.calendar && !has_dates => "it has a calendar, and holds no dates",
            StoredKind::Number(scale) => {
                return at_most(*scale as usize, limits::SCALE as usize, "decimal places");
            }
            StoredKind::Category(labels) if !labels.iter().is_sorted_by(|a, b| a < b) => {
                "its labels do not strictly ascend"
            }
            StoredKind::Category(labels)
                if self.min != 0 || self.max as u64 >= labels.len().max(1) as u64 =>
            {
                "its range is not that of its labels"
            }
            StoredKind::Category(labels) => {
                return at_most(labels.len(), limits::LABELS, "public labels");
            }
            StoredKind::Text if (self.min, self.max, self.steps) != (0, 0, false) => {
                "it is text, and has a range or steps"
            }
            StoredKind::Boolean if (self.min, self.max) != (0, 1) => "its range is not 0 to 1",
            StoredKind::Date if !within(24) => "its range is over 45,000 years from 1970",
            StoredKind::Timestamp if !within(40) => "its range is over 34,000 years from 1970",
            StoredKind::FineTimestamp if !within(60) => "its range is over 36,000 years from 1970",
            _ => return Ok(()),
        };
        Err(Error::BadColumn { column: self.name.clone(), reason })
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.stored[..], self.rows).serialize(serializer)
    }
}

impl TryFrom<Stored> for Schema {
    type Error = Error;

    fn try_from(Stored(columns, rows): Stored) -> Result<Self, Error> {
        if columns.is_empty() {
            return Err(Error::EmptyTable);
        }
        at_most(rows, limits::ROWS, "rows")?;
        at_most(columns.len(), limits::COLUMNS, "columns")?;
        columns.iter().try_for_each(StoredColumn::check)?;
        Ok(Self { stored: columns.into(), rows, columns: Default::default() })
    }
}

impl Schema {
    /// Refuses an empty table, one past the [`limits`], and a column that contradicts itself.
    pub fn new(columns: Vec<Column>, rows: usize) -> Result<Self, Error> {
        if rows == 0 {
            return Err(Error::EmptyTable);
        }
        Stored(columns.iter().map(StoredColumn::of).collect(), rows).try_into()
    }

    /// The columns. Everything else names one by its index here.
    pub fn columns(&self) -> &[Column] {
        self.columns.get_or_init(|| self.stored.iter().map(StoredColumn::column).collect())
    }

    /// Each column's name and decimal places.
    pub fn headings(&self) -> impl Iterator<Item = (&str, u32)> {
        self.stored.iter().map(|column| match column.kind {
            StoredKind::Number(scale) => (&*column.name, scale),
            _ => (&*column.name, 0),
        })
    }

    /// The number of rows. Only a part of a table may have none.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The same columns with another number of rows, which may be 0.
    pub fn with_rows(&self, rows: usize) -> Result<Self, Error> {
        at_most(rows, limits::ROWS, "rows").map(|()| Self { rows, ..self.clone() })
    }

    /// Whether the two differ at most in their rows.
    pub fn has_columns_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stored, &other.stored) || self.stored == other.stored
    }

    /// That of the table whose parts have these schemas. No signer has seen another part's keys, so
    /// **a column is unique only if one part has all the rows**.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let parts = Vec::from_iter(parts);
        let first = parts.first().ok_or(Error::EmptyTable)?;
        if !parts.iter().all(|part| part.has_columns_of(first)) {
            return Err(Error::OtherSchema);
        }
        let rows = parts.iter().map(|part| part.rows).fold(0, usize::saturating_add);
        let whole = first.with_rows(rows)?;
        if parts.iter().any(|part| part.rows == rows) || !whole.stored.iter().any(|it| it.unique) {
            return Ok(whole);
        }
        let stored = whole.stored.iter().map(|it| StoredColumn { unique: false, ..it.clone() });
        Ok(Self { stored: stored.collect(), rows, columns: Default::default() })
    }

    pub(crate) fn column(&self, index: usize) -> Result<&Column, Error> {
        self.columns().get(index).ok_or(Error::NoColumn(index))
    }

    /// A column that can be ordered.
    pub fn stepped(&self, index: usize) -> Result<&Column, Error> {
        match self.column(index)? {
            column if column.steps => Ok(column),
            Column { kind: Kind::Text, name, .. } => Err(Error::HiddenOrder(name.clone())),
            Column { name, .. } => Err(Error::NoSteps(name.clone())),
        }
    }
}
