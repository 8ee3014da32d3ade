//! What a signed table says about itself. All of it is authenticated.

use std::collections::HashMap;

use hs_query::{Kind, Schema};
use hs_text::names::folded;
use hs_text::quoted;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::list::AtMost;
use crate::place::Place;
use crate::stored::malformed;
use crate::{limits, v1};

/// A signed column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "(String, u32)", from = "(String, u32)")]
#[non_exhaustive]
pub struct Heading {
    /// Its name in the table.
    pub name: String,
    /// A signed integer is the cell times `10^scale`.
    pub scale: u32,
}

impl From<Heading> for (String, u32) {
    fn from(Heading { name, scale }: Heading) -> Self {
        (name, scale)
    }
}

impl From<(String, u32)> for Heading {
    fn from((name, scale): (String, u32)) -> Self {
        Heading { name, scale }
    }
}

pub type Headings = AtMost<Heading, { limits::COLUMNS }>;

/// What the signer changed in reading the file, beyond skipping rows with a missing cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Edits {
    /// The lines of data that were left out by their number.
    pub left_out: usize,
    /// The decimal places that cells were rounded to, if they were.
    pub rounded: Option<u32>,
}

/// What the signer says of the dataset's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NameUse {
    /// The key has signed no other data under it, so the name alone pins this table.
    First,
    /// The key has signed other data under it. Only a verifier who gives this signing's
    /// fingerprint accepts it.
    Again,
    /// The signer kept no record.
    Unrecorded,
}

/// What was signed, apart from the values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
#[non_exhaustive]
pub struct Manifest {
    /// The name that verifiers ask for.
    pub dataset: String,
    /// At least one.
    pub columns: Vec<Heading>,
    /// Only a part of a typed table may have none.
    pub rows: usize,
    /// The rows that were left out for a missing cell.
    pub skipped: usize,
    /// Absent if the signer did not record them, which format version 1 allows.
    pub edits: Option<Edits>,
    /// The type of each column of a typed table. Any other table is signed value
    /// by value, one column of numbers after another.
    pub schema: Option<Schema>,
    /// Absent from a table that was signed in format version 1.
    pub name_use: Option<NameUse>,
    /// When it was signed, to the second, by the signer's own clock. Absent in format version 1.
    pub signed_at: Option<Timestamp>,
    /// Where these rows stand among the parts of their dataset.
    pub place: Place,
}

#[derive(Serialize, Deserialize)]
struct Stored(
    String,
    Headings,
    usize,
    usize,
    Option<Edits>,
    Option<Schema>,
    Option<NameUse>,
    Option<i64>,
    #[serde(default, skip_serializing_if = "Place::is_default")] Place,
);

impl From<Manifest> for Stored {
    fn from(it: Manifest) -> Stored {
        let Manifest { dataset, rows, skipped, edits, schema, name_use, place, .. } = it;
        let seconds = it.signed_at.map(Timestamp::as_second);
        Stored(dataset, AtMost(it.columns), rows, skipped, edits, schema, name_use, seconds, place)
    }
}

impl TryFrom<Stored> for Manifest {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Manifest> {
        let Stored(dataset, columns, rows, skipped, edits, schema, name_use, seconds, place) =
            stored;
        let (columns, signed_at) = (columns.0, seconds.map(time_of).transpose()?);
        Manifest { dataset, columns, rows, skipped, edits, schema, name_use, signed_at, place }
            .checked()
    }
}

/// A time of signing, from its seconds since 1970.
pub fn time_of(seconds: i64) -> Result<Timestamp> {
    Ok(Timestamp::from_second(seconds).map_err(|_| malformed("its time of signing is no date"))?)
}

impl Manifest {
    /// Refuses one that is past a limit, or contradicts itself.
    pub(crate) fn checked(self) -> Result<Manifest> {
        use limits::{COLUMNS, NAME_BYTES, SCALE};
        let (rows, values) = match self.schema {
            None => (limits::ROWS, limits::VALUES),
            Some(_) => (limits::TYPED_ROWS, limits::TYPED_VALUES),
        };
        let long_name = self
            .columns
            .iter()
            .map(|column| &column.name)
            .chain([&self.dataset])
            .find(|name| name.len() > NAME_BYTES);
        let mut places = self.columns.iter().map(|column| column.scale);
        let rounded = self.edits.and_then(|edits| edits.rounded);
        let problem = if let Some(name) = long_name {
            format!("the name {} is over {NAME_BYTES} bytes", quoted(name))
        } else if (self.rows == 0 && self.schema.is_none()) || self.columns.is_empty() {
            return Err(hs_core::Error::EmptyDataset.into());
        } else if self.columns.len() > COLUMNS {
            format!("at most {COLUMNS} columns can be signed together")
        } else if self.rows.saturating_add(self.skipped) > rows || self.values() > values {
            format!("it has more than the limit of {rows} rows and {values} values")
        } else if places.any(|scale| scale > SCALE) || rounded > Some(SCALE) {
            format!("it claims more than {SCALE} decimal places")
        } else if self.place.batch.map_or(0, |it| it.last).max(self.place.index) >= limits::PARTS {
            format!("a dataset has at most {} parts", limits::PARTS)
        } else if !self.place.is_default() && (self.schema.is_none() || self.signed_at.is_none()) {
            "only a typed table has parts".into()
        } else if !self.schema.iter().all(|schema| self.fits(schema)) {
            "its schema is that of other rows or columns".into()
        } else {
            return Ok(self);
        };
        Err(Error::Limit(problem))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let columns = self.columns.iter().map(|column| (&*column.name, column.scale));
        schema.rows() == self.rows && schema.headings().eq(columns)
    }

    pub(crate) fn holds_numbers(&self, column: usize) -> bool {
        self.schema.iter().all(|schema| matches!(schema.columns()[column].kind, Kind::Number(_)))
    }

    /// Rows times columns.
    pub fn values(&self) -> usize {
        self.rows * self.columns.len()
    }

    /// The columns' names, in order.
    pub fn column_names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The name that the scheme signs, which is this whole manifest in CBOR. The text before it
    /// keeps tables apart from anything else that the key signs.
    pub(crate) fn signed_name(&self) -> Vec<u8> {
        let mut name = Vec::new();
        match (self.name_use, self.signed_at) {
            (None, None) => {
                ciborium::into_writer(&("hs table", v1::Described::of(self)), &mut name)
            }
            _ => ciborium::into_writer(&("hs 2 table", self), &mut name),
        }
        .expect("writing to memory cannot fail");
        name
    }
}

/// Refuses two datasets that one name in a query could stand for.
pub fn check_distinct<'a>(datasets: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashMap::new();
    for name in datasets {
        if let Some(earlier) = seen.insert(folded(name), name) {
            return Err(Error::SameDataset([earlier.to_owned(), name.to_owned()]));
        }
    }
    Ok(())
}
