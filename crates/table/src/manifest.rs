//! What a signed table says about itself. All of it is authenticated.

use std::fmt;

use hs_core::DatasetId;
use hs_query::{Kind, Schema, TableId};
use hs_reader::Table;
use hs_text::{counted, quoted};
use serde::de::{self, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::limits;
use crate::list::{AtMost, item};

/// Keeps tables apart from anything else signed with the same key.
const DOMAIN: &str = "hs table";

/// A signed column.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// Its name in the table.
    pub name: String,
    /// A signed integer is the cell times `10^scale`.
    pub scale: u32,
}

/// What the signer changed in reading the file, beyond skipping rows with a missing cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edits {
    /// The lines of data that were left out by their number.
    pub left_out: usize,
    /// The decimal places that cells were rounded to, if that changed any.
    pub rounded: Option<u32>,
}

/// What was signed, apart from the values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The name that verifiers ask for.
    pub dataset: String,
    /// At least one.
    pub columns: Vec<Heading>,
    /// At least one.
    pub rows: usize,
    /// The rows that were left out for a missing cell.
    pub skipped: usize,
    /// Absent from a table that version 0.1.0 signed, which did not record them.
    pub edits: Option<Edits>,
    /// The type, range and labels of each column of a typed table. Any other table is signed value
    /// by value, one column of numbers after another.
    pub schema: Option<Schema>,
}

impl Manifest {
    /// For a table that is signed value by value.
    pub(crate) fn new(dataset: &str, table: &Table) -> Result<Manifest> {
        for column in &table.columns {
            let holds = match column.kind {
                hs_reader::Kind::Number if column.nulls.is_empty() => continue,
                hs_reader::Kind::Number => "NULLs",
                hs_reader::Kind::Category(_) => "labels",
                hs_reader::Kind::Date | hs_reader::Kind::DateTime => "dates",
            };
            return Err(Error::NeedsTables(format!(
                "column {} holds {holds}",
                quoted(&column.name)
            )));
        }
        Manifest::of(dataset, table, None)
    }

    pub(crate) fn typed(dataset: &str, table: &Table, schema: &Schema) -> Result<Manifest> {
        Manifest::of(dataset, table, Some(schema.clone()))
    }

    fn of(dataset: &str, table: &Table, schema: Option<Schema>) -> Result<Manifest> {
        let rows = table.rows();
        if let Some(column) = table.columns.iter().find(|column| column.values.len() != rows) {
            let (name, cells) = (quoted(&column.name), counted(column.values.len(), "cell"));
            return Err(Error::Undefined(format!("column {name} has {cells} for {rows} rows")));
        }
        let columns = table.columns.iter();
        let manifest = Manifest {
            dataset: dataset.to_owned(),
            columns: columns.map(|c| Heading { name: c.name.clone(), scale: c.scale }).collect(),
            rows,
            skipped: table.skipped,
            edits: Some(Edits { left_out: table.left_out, rounded: table.rounded }),
            schema,
        };
        manifest.check().map(|()| manifest)
    }

    fn check(&self) -> Result<()> {
        use limits::{COLUMNS, NAME_BYTES, SCALE};
        let (rows, values) = match self.schema {
            None => (limits::ROWS, limits::VALUES),
            Some(_) => (limits::TYPED.rows, limits::TYPED.values),
        };
        let mut names = self.columns.iter().map(|column| &column.name).chain([&self.dataset]);
        let mut places = self.columns.iter().map(|column| column.scale);
        let rounded = self.edits.and_then(|edits| edits.rounded);
        let problem = if let Some(name) = names.find(|name| name.len() > NAME_BYTES) {
            format!("the name {} is over {NAME_BYTES} bytes", quoted(name))
        } else if self.rows == 0 || self.columns.is_empty() {
            return Err(hs_core::Error::EmptyDataset.into());
        } else if self.columns.len() > COLUMNS {
            format!("at most {COLUMNS} columns can be signed together")
        } else if self.rows.saturating_add(self.skipped) > rows || self.values() > values {
            format!("it has more than the limit of {rows} rows and {values} values")
        } else if places.any(|scale| scale > SCALE) || rounded > Some(SCALE) {
            format!("it claims more than {SCALE} decimal places")
        } else if !self.schema.iter().all(|schema| self.fits(schema)) {
            "its schema is that of other rows or columns".into()
        } else {
            return Ok(());
        };
        Err(Error::Limit(problem))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let heading = |column: &hs_query::Column| Heading {
            name: column.name.clone(),
            scale: if let Kind::Number(scale) = column.kind { scale } else { 0 },
        };
        let columns: Vec<_> = schema.columns().iter().map(heading).collect();
        (schema.rows(), &columns) == (self.rows, &self.columns)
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

    /// The name that the scheme signs, which is this whole manifest in CBOR.
    pub(crate) fn name(&self) -> Vec<u8> {
        let mut name = Vec::new();
        ciborium::into_writer(&(DOMAIN, self), &mut name).expect("writing to memory cannot fail");
        name
    }

    pub(crate) fn id(&self) -> DatasetId {
        DatasetId::new(self.name(), self.values())
    }

    pub(crate) fn table_id(&self) -> TableId {
        TableId::new(self.name(), self.schema.as_ref().expect("the table is typed"))
    }
}

impl Serialize for Manifest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Manifest { dataset, columns, rows, skipped, edits, schema } = self;
        let columns: Vec<_> = columns.iter().map(|column| (&column.name, column.scale)).collect();
        match (edits.map(|edits| (edits.left_out, edits.rounded)), schema) {
            (None, _) => (dataset, columns, rows, skipped).serialize(serializer),
            (Some(edits), None) => (dataset, columns, rows, skipped, edits).serialize(serializer),
            (Some(edits), Some(schema)) => {
                (dataset, columns, rows, skipped, edits, schema).serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Manifest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Manifest, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Manifest;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a manifest")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Manifest, A::Error> {
                let dataset = item(&mut list)?;
                let columns: AtMost<_, { limits::COLUMNS }> = item(&mut list)?;
                let columns = columns.0.into_iter().map(|(name, scale)| Heading { name, scale });
                let (rows, skipped) = (item(&mut list)?, item(&mut list)?);
                let edits =
                    list.next_element()?.map(|(left_out, rounded)| Edits { left_out, rounded });
                let (columns, schema) = (columns.collect(), list.next_element()?);
                let manifest = Manifest { dataset, columns, rows, skipped, edits, schema };
                manifest.check().map(|()| manifest).map_err(de::Error::custom)
            }
        }

        deserializer.deserialize_seq(Visitor)
    }
}
