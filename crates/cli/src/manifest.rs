//! What a signed table says about itself. All of it is authenticated.

use anyhow::{Result, ensure};
use hs_core::DatasetId;
use serde::{Deserialize, Serialize};

use crate::files::AtMost;
use crate::limits;
use crate::table::Table;
use crate::terminal::quoted;

/// Keeps tables apart from anything else signed with the same key.
const DOMAIN: &str = "hs table";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub name: String,
    /// A signed integer is the cell times `10^scale`.
    pub scale: u32,
}

/// The dataset's values are its columns, one after another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Manifest {
    pub dataset: String,
    pub columns: Vec<Heading>,
    pub rows: usize,
    pub skipped: usize,
}

type Stored = (String, AtMost<(String, u32), { limits::COLUMNS }>, usize, usize);

impl From<Manifest> for Stored {
    fn from(Manifest { dataset, columns, rows, skipped }: Manifest) -> Stored {
        let columns = columns.into_iter().map(|column| (column.name, column.scale));
        (dataset, AtMost(columns.collect()), rows, skipped)
    }
}

impl TryFrom<Stored> for Manifest {
    type Error = anyhow::Error;

    fn try_from((dataset, AtMost(columns), rows, skipped): Stored) -> Result<Manifest> {
        let columns = columns.into_iter().map(|(name, scale)| Heading { name, scale }).collect();
        Manifest { dataset, columns, rows, skipped }.checked()
    }
}

impl Manifest {
    pub fn new(dataset: &str, table: &Table) -> Result<Manifest> {
        let columns = table.columns.iter();
        Manifest {
            dataset: dataset.to_owned(),
            columns: columns.map(|c| Heading { name: c.name.clone(), scale: c.scale }).collect(),
            rows: table.rows(),
            skipped: table.skipped,
        }
        .checked()
    }

    fn checked(self) -> Result<Manifest> {
        for name in self.column_names().into_iter().chain([self.dataset.as_str()]) {
            let most = limits::NAME_BYTES;
            ensure!(name.len() <= most, "the name {} is over {most} bytes", quoted(name));
        }
        ensure!(self.rows > 0 && !self.columns.is_empty(), "the dataset is empty");
        ensure!(
            self.rows.saturating_add(self.skipped) <= limits::ROWS
                && self.values() <= limits::VALUES,
            "it claims more than the limit of {} rows and {} values",
            limits::ROWS,
            limits::VALUES
        );
        let scales_fit = self.columns.iter().all(|column| column.scale <= limits::SCALE);
        ensure!(scales_fit, "it claims more than {} decimal places", limits::SCALE);
        Ok(self)
    }

    pub fn values(&self) -> usize {
        self.rows * self.columns.len()
    }

    pub fn column_names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The library's identity of the dataset, whose name is this whole manifest in CBOR.
    pub fn id(&self) -> DatasetId {
        let mut name = Vec::new();
        ciborium::into_writer(&(DOMAIN, self), &mut name).expect("writing to memory cannot fail");
        DatasetId::new(name, self.values())
    }
}
