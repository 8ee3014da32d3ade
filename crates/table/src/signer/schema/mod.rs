//! The columns that several signers, or one signer on several days, agree on.

mod column;
mod fit;
mod widen;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use hs_query::{Column, Kind, Schema};
use hs_reader::{Missing, Request, Selector, Table};
use hs_text::quoted;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::column::ColumnDescription;
pub use self::fit::Misfit;
use super::convert::convert;
use super::range::Range;
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::Manifest;

/// The longest text that is read as a schema, or as the description of a part.
const TEXT_BYTES: u64 = 256 << 20;

const PREAMBLE: &str = "\
# A schema for hs. Tables that are signed by it can be parts of one table.
#
# Without min and max, a column of numbers has 32 bits once its point is dropped: with 2 places it
# reaches 21474836.47. Signed parts keep their schema, so leave room for the rows to come.
";

/// The names and types of a table's columns, without its rows. Tables that are signed by one schema
/// can be parts of one table.
///
/// Its text is TOML, with a `[[column]]` for each column.
///
/// ```
/// use hs_table::{Keys, Limits, SharedSchema, SignOptions, reader, rng};
///
/// let schema: SharedSchema = "[[column]]\nname = 'dose'\ntype = 'number'\nplaces = 2".parse()?;
/// let table = reader::read("ward,dose\nA,1.5\n".as_bytes(), &schema.request())?;
///
/// let keys = Keys::generate(&"sumcheck".parse()?, &Limits::new(2, 0..=1000))?;
/// let options = SignOptions { schema: Some(&schema), ..SignOptions::default() };
/// let signed = keys.signing.sign_with("north", &table, options, &mut rng::system())?;
/// assert_eq!(SharedSchema::try_from(signed.manifest())?, schema);
/// # Ok::<(), hs_table::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedSchema(Schema);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "column")]
    columns: Vec<ColumnDescription>,
}

impl SharedSchema {
    /// The schema that `table` would be signed with, under these
    /// [ranges](crate::SignOptions::ranges) and [keys](crate::SignOptions::unique).
    pub fn of(table: &Table, ranges: &[Range], unique: &[String]) -> Result<SharedSchema> {
        SharedSchema::new(convert(table, ranges, unique, true)?.schema())
    }

    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<SharedSchema> {
        SharedSchema::read(std::fs::File::open(path)?)
    }

    /// Reads all of `reader`.
    pub fn read(reader: impl Read) -> Result<SharedSchema> {
        read_text(reader)?.ok_or_else(|| bad("it is not TOML text in UTF-8"))?.parse()
    }

    /// The columns, as a schema with no rows.
    pub fn schema(&self) -> &Schema {
        &self.0
    }

    /// What to read of a table that is to be signed by this schema. The caller may add options and
    /// limits.
    pub fn request(&self) -> Request {
        self.request_with(Missing::Stop)
    }

    /// As [`request`](Self::request), but a row is left out if it lacks a cell that cannot be NULL.
    pub fn request_skipping(&self) -> Request {
        self.request_with(Missing::Skip)
    }

    fn request_with(&self, missing: Missing) -> Request {
        let mut request = Request::default();
        request.may_be_empty = true;
        for column in self.0.columns() {
            let of_its_type = match column.kind {
                Kind::Number(_) => &mut request.columns,
                Kind::Text => &mut request.categories,
                Kind::Category(_) => &mut request.public_categories,
                Kind::Boolean => &mut request.booleans,
                Kind::Date | Kind::Timestamp | Kind::FineTimestamp => &mut request.dates,
            };
            of_its_type.push(selector(column));
            request.nullable.extend(column.nullable.then(|| selector(column)));
        }
        // Only then may an empty line be a row of NULLs, which the reader asks about.
        let all_are_nullable = request.nullable.len() == self.0.columns().len();
        request.missing = if all_are_nullable { Missing::Keep } else { missing };
        request
    }

    pub(super) fn of_descriptions(columns: &[ColumnDescription]) -> Result<SharedSchema> {
        if columns.is_empty() {
            return Err(bad("it has no [[column]]"));
        }
        let columns = columns.iter().map(ColumnDescription::column).collect::<Result<_>>()?;
        SharedSchema::new(&Schema::new(columns, 1).map_err(bad)?)
    }

    fn new(schema: &Schema) -> Result<SharedSchema> {
        if schema.columns().len() > limits::COLUMNS {
            return Err(bad(format!("it has more than {} columns", limits::COLUMNS)));
        }
        let names: Vec<_> = schema.headings().map(|(name, _)| name).collect();
        for (index, name) in names.iter().enumerate() {
            if name.is_empty() || name.len() > limits::NAME_BYTES {
                let (name, most) = (quoted(name), limits::NAME_BYTES);
                return Err(bad(format!("the name {name} does not have 1 to {most} bytes")));
            }
            // A table's columns are found by their names.
            if names[..index].contains(name) {
                return Err(bad(format!("two columns are named {}", quoted(name))));
            }
        }
        Ok(SharedSchema(schema.with_rows(0)?))
    }
}

impl TryFrom<&Manifest> for SharedSchema {
    type Error = Error;

    fn try_from(manifest: &Manifest) -> Result<SharedSchema> {
        let untyped = || Error::NeedsTables("the table has no schema".into());
        SharedSchema::new(manifest.schema.as_ref().ok_or_else(untyped)?)
    }
}

impl FromStr for SharedSchema {
    type Err = Error;

    fn from_str(text: &str) -> Result<SharedSchema> {
        let file: File = from_toml(text).map_err(bad)?;
        SharedSchema::of_descriptions(&file.columns)
    }
}

impl fmt::Display for SharedSchema {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let columns = self.0.columns().iter().map(ColumnDescription::brief).collect();
        let text = toml::to_string_pretty(&File { columns }).map_err(|_| fmt::Error)?;
        write!(f, "{PREAMBLE}\n{text}")
    }
}

fn selector(column: &Column) -> Selector {
    Selector::from(&*format!("name:{}", column.name))
}

fn bad(why: impl fmt::Display) -> Error {
    Error::Schema(why.to_string())
}

/// The library's own message takes several lines, and quotes the file at any length.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|byte| **byte == b'\n').count();
        format!("line {line}: {:.300}", error.message())
    })
}

/// All of `reader`, if it is UTF-8 text of a likely length.
pub fn read_text(reader: impl Read) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    if reader.take(TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > TEXT_BYTES {
        return Ok(None);
    }
    Ok(String::from_utf8(bytes).ok())
}

#[cfg(test)]
mod tests;
